"""A row of a table, whatever the file's format."""

from collections.abc import Iterable
from dataclasses import dataclass

BLANKS = " \t\n\r\f\v\xa0\u2007\u202f\u2009\u3000\u200b\ufeff\x1a"


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: tuple[str, ...]


def tidy_cells(cells: Iterable[str]) -> tuple[str, ...]:
    """The cells stripped, without the empty ones at the end."""
    stripped = [cell.strip(BLANKS) for cell in cells]
    while stripped and not stripped[-1]:
        stripped.pop()
    return tuple(stripped)


def count_filled(cells: tuple[str, ...]) -> int:
    return len(cells) - cells.count("")
