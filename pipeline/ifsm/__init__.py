"""How similar two words, concepts or collections are, and why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ifsm.errors import IfsmError as IfsmError
from ifsm.errors import InputError as InputError
from ifsm.errors import UnknownTermError as UnknownTermError

if TYPE_CHECKING:
    pass

# Each name is imported on first use, so that a query does not pay for spaCy or Polars.
_MODULE_OF: dict[str, str] = {}

__all__ = ["IfsmError", "InputError", "UnknownTermError"]
__all__ += _MODULE_OF


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'ifsm' has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name]), name)


def __dir__() -> list[str]:
    return sorted(__all__)
