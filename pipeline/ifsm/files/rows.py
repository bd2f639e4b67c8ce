"""A row of a table, whatever the file's format."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

_BLANKS = " \t\n\r\f\v\0\x1a"
_ODD_SPACES = str.maketrans("\xa0\u2007\u2009\u202f\u3000", " " * 5, "\u200b\ufeff")


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: tuple[str, ...]


def tidy_cells(cells: Iterable[str]) -> tuple[str, ...]:
    """The cells stripped, without the empty ones at the end."""
    stripped = [(cell if cell.isascii() else _plain(cell)).strip(_BLANKS) for cell in cells]
    while stripped and not stripped[-1]:
        stripped.pop()
    return tuple(stripped)


def _plain(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.translate(_ODD_SPACES))


def count_filled(cells: tuple[str, ...]) -> int:
    return len(cells) - cells.count("")
