"""Rows of an Excel workbook."""

import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import Any

from openpyxl import load_workbook

from ifsm.base.errors import InputError
from ifsm.files.layout import MOST_TITLE_ROWS
from ifsm.files.rows import Row, count_filled, tidy_cells

LARGEST_UNPACKED_BYTES = 1_000_000_000


def table_sheet(path: Path, is_expected: Callable[[str], bool]) -> str:
    """The title of the one sheet that holds a table."""
    with _open_workbook(path) as workbook:
        tops = {
            sheet.title: list(islice(_rows(sheet), MOST_TITLE_ROWS + 1))
            for sheet in workbook.worksheets
            if sheet.sheet_state == "visible"
        }
    likeness = {title: _table_likeness(rows, is_expected) for title, rows in tops.items()}
    best: list[str] = [title for title in tops if likeness[title] == max(likeness.values())]
    if not best or (len(best) > 1 and tops[best[0]]):
        raise InputError(
            f"{path} has tables on {len(best)} sheets ({', '.join(best)}). "
            "Save the sheet that you mean as a file of its own."
        )
    return best[0]


def sheet_rows(path: Path, title: str) -> Iterator[Row]:
    with _open_workbook(path) as workbook:
        yield from _rows(workbook[title])


def _table_likeness(rows: list[Row], is_expected: Callable[[str], bool]) -> tuple[bool, ...]:
    return (
        any(is_expected(cell) for row in rows[:-1] for cell in row.cells),
        sum(count_filled(row.cells) > 1 for row in rows) > 1,
        len(rows) > 1,
        bool(rows),
    )


@contextmanager
def _open_workbook(path: Path) -> Iterator[Any]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED_BYTES:
                raise InputError(
                    f"{path} unpacks to more than the limit of {LARGEST_UNPACKED_BYTES:,} bytes. "
                    "Save it as CSV."
                )
        with path.open("rb") as file:
            with warnings.catch_warnings(action="ignore"):  # They concern styles, not values.
                workbook = load_workbook(file, read_only=True, data_only=True)
            with closing(workbook):
                yield workbook
    except InputError:
        raise
    except Exception as error:  # The zip, XML and workbook layers share no error type.
        raise InputError(
            f"{path} is not a readable .xlsx workbook ({error}). Save it again as .xlsx or CSV."
        ) from None


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs store a wrong size, which would cut the table.
    for number, row in enumerate(sheet.iter_rows(), 1):
        if cells := tidy_cells(map(_cell_text, row)):
            yield Row(number, cells)


def _cell_text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, int | float) and value % 1 == 0:
        # An id such as 007 is stored as 7 with the format "000".
        digits = len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0
        return str(int(value)).zfill(digits)
    return str(value)
