"""A row of a table, whatever the file's format."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

SAMPLE_ROWS = 1000
SAMPLE_CHARACTERS = 500_000
_BLANKS = " \t\n\r\f\v\0\x1a"
_ODD_SPACES = str.maketrans("\xa0\u2007\u2009\u202f\u3000", " " * 5, "\u200b\ufeff")


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: tuple[str, ...]

    def size(self) -> int:
        return sum(map(len, self.cells))


def first_rows(rows: Iterable[T], size_of: Callable[[T], int]) -> list[T]:
    """Enough rows, lines or records to tell what each column holds."""
    top, size = [], 0
    for row in rows:
        top.append(row)
        size += size_of(row)
        if len(top) == SAMPLE_ROWS or (size > SAMPLE_CHARACTERS and len(top) > 2):
            break
    return top


def tidy_cells(cells: Iterable[str]) -> tuple[str, ...]:
    """The cells stripped, without the empty ones at the end."""
    stripped = [(cell if cell.isascii() else _plain(cell)).strip(_BLANKS) for cell in cells]
    while stripped and not stripped[-1]:
        stripped.pop()
    return tuple(stripped)


def _plain(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.translate(_ODD_SPACES))


def count_filled(cells: Sequence[str]) -> int:
    return len(cells) - cells.count("")


def as_name(value: object) -> str:
    """An id as text. A data frame's 7.0 is "7", and its missing value is ""."""
    if isinstance(value, str):
        # As in a table's cells, so that a name is the same in every format.
        is_plain = value.isascii() and value.isprintable()
        return value.strip() if is_plain else "".join(tidy_cells([value])).strip()
    if value is None or (isinstance(value, float) and value != value):
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
