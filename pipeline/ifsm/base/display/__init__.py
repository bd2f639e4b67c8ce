"""HTML for reports and notebooks. Every value that a template prints is escaped."""

import math
from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from numbers import Integral
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def render(template: str, **values: Any) -> str:
    return _environment().get_template(f"{template}.html").render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__name__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(cell=_cell, decimals=_decimals, signed=_signed, base64=_base64)
    return environment


def _decimals(values: Iterable[float]) -> int:
    """One number of decimals for a whole column."""
    return 1 if any(abs(value) >= 10 for value in values) else 3


def _cell(value: Any, decimals: int = 3) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "\u2013"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Integral):
        return f"{value:,}"
    if isinstance(value, float):
        return f"{value:,.{decimals}f}"
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def _signed(value: float, decimals: int = 3) -> str:
    sign = "+" if value > 0 else "\u2212" if value < 0 else ""
    return sign + _cell(abs(value), decimals)


def _base64(content: bytes) -> str:
    return b64encode(content).decode()
