"""What a view gives: a template with its values, and the tables that it offers for download."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

Rows = Iterable[Mapping[str, Any]]


class Page(NamedTuple):
    template: str
    values: dict[str, Any]
    tables: dict[str, Rows]
    """Those that are long are made only as they are read."""
