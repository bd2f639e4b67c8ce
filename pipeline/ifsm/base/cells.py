"""Cells for files that a spreadsheet or another program may open."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

# In a file of text. JSON has every digit.
DECIMALS = 6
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


def delimited_lines(
    columns: Sequence[str],
    rows: Iterable[Mapping[str, Any]],
    separator: str,
    decimals: int = DECIMALS,
) -> Iterator[str]:
    """The header and each row, with their line ends."""
    # A writer returns what its file's `write` does.
    writer = csv.writer(SimpleNamespace(write=str), delimiter=separator, lineterminator="\n")
    yield writer.writerow(map(as_text_cell, columns))
    for row in rows:
        yield writer.writerow([_cell(row[column], decimals) for column in columns])


def _cell(value: Any, decimals: int) -> str:
    if isinstance(value, float):
        # What is too small for that many places must not look like 0.
        is_tiny = abs(value) < 10 ** (1 - decimals)
        return f"{value:.2g}" if is_tiny else f"{round(value, decimals):.15g}"
    return str(value) if isinstance(value, int) else as_text_cell(joined(value))


def joined(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return "" if value is None else str(value)


def without_nan(value: Any) -> Any:
    """JSON has no NaN, so a missing score becomes null."""
    if isinstance(value, Mapping):
        return {key: without_nan(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
