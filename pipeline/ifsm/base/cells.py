"""Cells for files that a spreadsheet or another program may open."""

import math
import re
from collections.abc import Mapping
from typing import Any

FORMULA_STARTS = ("=", "+", "-", "@")
_SIGNED_NUMBER = re.compile(r"[+-](\.?\d[\d., ]*([eE][+-]?\d+)?)?", re.ASCII)


def as_text_cell(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would run it as a formula."""
    start = text.lstrip()
    is_formula = start.startswith(FORMULA_STARTS) and not _SIGNED_NUMBER.fullmatch(start)
    return f"'{text}" if is_formula else text


def from_text_cell(cell: str) -> str:
    """The text that `as_text_cell` was given."""
    return cell[1:] if as_text_cell(cell[1:]) == cell else cell


def without_nan(value: Any) -> Any:
    """JSON has no NaN, so a missing score becomes null."""
    if isinstance(value, Mapping):
        return {key: without_nan(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
