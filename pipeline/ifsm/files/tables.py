"""The one reader of users' tables: CSV and its relatives, Excel workbooks and Parquet."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import dropwhile
from os import PathLike
from pathlib import Path
from typing import Any, cast

from ifsm.base.errors import InputError
from ifsm.files.columns import Choice, column_key, find_column, pick_column
from ifsm.files.delimited import delimited_rows, find_separator
from ifsm.files.faults import broken_record
from ifsm.files.frames import frame_rows, is_frame
from ifsm.files.layout import find_start
from ifsm.files.numbers import readings
from ifsm.files.rows import Row as Row
from ifsm.files.rows import first_rows
from ifsm.files.text import PARQUET_SIGNATURE, ZIP_SIGNATURE, first_bytes, format_suffix


class Table:
    """A table's data rows, streamed. Every cell is text, and every row has `width` cells."""

    def __init__(
        self,
        path: Path,
        is_expected: Callable[[str], bool],
        header: bool | None,
        list_separator: str,
        rows: list[Row] | None = None,
    ) -> None:
        """With `rows`, the path only names the table in messages."""
        self.path = path
        self._rows: Callable[[], Iterator[Row]]
        self._unit = "row"
        if rows is not None:
            self._rows = rows.__iter__
        elif (kind := binary_format(path)) == "parquet":
            from ifsm.files.parquet import parquet_rows

            self._rows = partial(parquet_rows, path, list_separator)
        elif kind == "xlsx":
            from ifsm.files.workbook import workbook_rows

            self._rows = workbook_rows(path, is_expected).__iter__
        else:
            separator, skipped = find_separator(path, is_expected)
            self._rows = partial(delimited_rows, path, separator, skipped, self._broken)
            self._unit = "line"
        self._broken_lines: set[int] = set()
        self._decimal_marks: dict[int, set[str]] = {}

        top = first_rows(self._rows(), Row.size)
        if top and top[0].line == 0:  # Column names that the format keeps apart from the rows.
            start, has_header = 0, True
        else:
            start, has_header = find_start(top, is_expected, header)
        top = top[start:]
        if not top or not top[0].cells:
            raise InputError(f"{path} holds no table: it is empty. Check the path.")
        self._first_line = top[0].line + has_header

        names = top[0].cells if has_header else ()
        self._columns = _filled_columns(top)
        if self._columns != list(range(len(names))):
            # With no header that names every column, only the whole file shows which are used.
            self._columns = _filled_columns(row for row in self._rows() if row.line >= top[0].line)
        self.width = len(self._columns)
        self.header: tuple[str, ...] | None = self._used(names) if has_header else None
        self.names = self.header or ("",) * self.width
        self.keys = list(map(column_key, self.names))

    def __iter__(self) -> Iterator[Row]:
        span = self._columns[-1] + 1
        for row in dropwhile(lambda row: row.line < self._first_line, self._rows()):
            if len(row.cells) > span:
                self._broken(
                    row.line,
                    f"there are {len(row.cells)} cells, but the header has {span}. "
                    "Put quotes around a cell that holds the separator.",
                )
                continue
            is_regular = len(row.cells) == span == self.width
            cells = row.cells if is_regular else self._used(row.cells)
            # Files that were joined repeat their header.
            if cells != self.header or self.width == 1:
                yield row if is_regular else Row(row.line, cells)

    def _broken(self, line: int, fault: str) -> None:
        """The rows are read several times, but a fault is reported once."""
        if line not in self._broken_lines:
            broken_record(self.error(Row(line, ()), fault))
            self._broken_lines.add(line)

    def _used(self, cells: tuple[str, ...]) -> tuple[str, ...]:
        padded = cells + ("",) * (self._columns[-1] + 1 - len(cells))
        return padded if len(padded) == self.width else tuple(padded[i] for i in self._columns)

    def sample(self) -> list[Row]:
        """The first data rows: enough to tell what each column holds."""
        return first_rows(self, Row.size)

    def sampled(self) -> list[list[str]]:
        """The sample, by column."""
        rows = self.sample()
        return [[row.cells[column] for row in rows] for column in range(self.width)]

    def values(self, column: int) -> set[str]:
        """The distinct cells of a column, apart from the empty one."""
        return {row.cells[column] for row in self} - {""}

    def find(self, *names: str) -> int | None:
        """The column with the earliest of these names, whatever its case, spaces, "_" and "-"."""
        return find_column(self.header or (), names)

    def pick(self, names: Iterable[str], choice: Choice) -> int | None:
        """The column that a user chose, or else the one with the earliest of `names`."""
        return pick_column(self.names, names, choice, self.path)

    def column(self, choice: str | int) -> int:
        return cast(int, self.pick((), choice))

    def require(self, *, taken: Iterable[int | None] = (), **roles: int | None) -> list[int]:
        """A column for each role. Those without one get the spare columns, from the left."""
        used = {*roles.values(), *taken}
        spare = (column for column in range(self.width) if column not in used)
        columns = [next(spare, -1) if column is None else column for column in roles.values()]
        if -1 in columns or len(set(columns)) < len(columns):
            raise InputError(f"{self.path} needs a column for each of: {', '.join(roles)}.")
        return columns

    def number(self, row: Row, column: int) -> float:
        """A cell's finite value. The rest of its column settles what "1,234" means."""
        text = row.cells[column]
        values = readings(text)
        if len(set(values.values())) > 1:
            marks = self._decimal_marks_of(column) or {"."} & set(text)
            if len(marks) != 1:
                raise self.error(
                    row,
                    f"{text!r} could mean {values['.']:g} or {values[',']:g}. "
                    "Write it with a decimal point and no thousands separator.",
                )
            values = {mark: values[mark] for mark in marks}
        value = next(iter(values.values()), math.nan)
        if not math.isfinite(value):
            name = repr(self.names[column]) if self.names[column] else column + 1
            found = repr(text[:60]) if text else "nothing"
            raise self.error(row, f"column {name} needs a number, but holds {found}.")
        return value

    def _decimal_marks_of(self, column: int) -> set[str]:
        if column not in self._decimal_marks:
            cells = (readings(row.cells[column]) for row in self)
            self._decimal_marks[column] = {
                mark for values in cells if len(values) == 1 for mark in values
            }
        return self._decimal_marks[column]

    def roles(self, **columns: int | None) -> dict[str, str]:
        """Each role that has a column, by that column's name or number."""
        used = ((role, column) for role, column in columns.items() if column is not None)
        return {self.names[i] or f"column {i + 1}": role.replace("_", " ") for role, i in used}

    def place(self, row: Row) -> str:
        """Where a row is: "line 3" in a text file, "row 3" in a workbook or Parquet."""
        return f"{self._unit} {row.line}"

    def where(self, row: Row) -> str:
        return f"{self.path}, {self.place(row)}"

    def error(self, row: Row, message: str) -> InputError:
        return InputError(f"{self.where(row)}: {message}")


def read_table(
    path: Path,
    *,
    names: Iterable[Choice] = (),
    header: bool | None = None,
    list_separator: str = ",",
    rows: list[Row] | None = None,
) -> Table:
    """The table in a file, below any comments and titles, without empty rows and columns.

    `names` are the usual names of the columns, and the user's choices. The first row is a header if
    it holds one of them, or has text above a column of numbers; `header` overrides that. A
    table that is in memory has its `rows`.
    """
    keys = {column_key(name) for name in names if isinstance(name, str) and not name.isdecimal()}
    keys.discard("")

    def is_expected(cell: str) -> bool:
        return len(cell) < 200 and column_key(cell) in keys

    return Table(path, is_expected, header, list_separator, rows)


def source_of(given: Any) -> tuple[Path, list[Row] | None]:
    """The path of a file, or a name and the rows of a data frame or series."""
    if is_frame(given) or hasattr(given, "to_frame"):
        return Path("the data frame"), frame_rows(given if is_frame(given) else given.to_frame())
    if not isinstance(given, str | PathLike):
        raise InputError(f"Give a file's path or a data frame, not {type(given).__name__}.")
    return Path(given).expanduser(), None


def binary_format(path: Path) -> str | None:
    """The suffix counts too, so that a damaged file gets its own reader's message."""
    start, suffix = first_bytes(path), format_suffix(path)
    if start.startswith(PARQUET_SIGNATURE) or suffix == ".parquet":
        return "parquet"
    is_zipped_xlsx = suffix == ".xlsx" and start.startswith(ZIP_SIGNATURE)
    return "xlsx" if is_zipped_xlsx or is_workbook(start) else None


def is_workbook(start: bytes) -> bool:
    return start.startswith(ZIP_SIGNATURE) and b"xl/" in start


def _filled_columns(rows: Iterable[Row]) -> list[int]:
    filled: set[int] = set()
    dense = 0
    for row in rows:
        if len(row.cells) > dense:
            filled.update(column for column, cell in enumerate(row.cells) if cell)
            while dense in filled:
                dense += 1
    return sorted(filled)
