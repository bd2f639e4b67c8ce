"""Rows of an Excel workbook."""

import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries
from openpyxl.xml.functions import iterparse

from ifsm.base.errors import InputError
from ifsm.files.cell_formats import shown
from ifsm.files.layout import MOST_TITLE_ROWS
from ifsm.files.rows import Row, count_filled, tidy_cells

LARGEST_UNPACKED_BYTES = 1_000_000_000
_CALCULATES_ON_LOAD = re.compile(rb"""fullCalcOnLoad=["'](1|true)""")

Bounds = tuple[int, int, int, int]
"""Left, top, right and bottom, counted from 1."""


def workbook_rows(path: Path, is_expected: Callable[[str], bool]) -> list[Row]:
    """The non-empty rows of the one sheet that holds a table."""
    try:
        # openpyxl's warnings concern styles, not values.
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            archive = zipfile.ZipFile(file)
            if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED_BYTES:
                raise InputError(
                    f"{path} unpacks to more than the limit of {LARGEST_UNPACKED_BYTES:,} bytes. "
                    "Save it as CSV."
                )
            with closing(load_workbook(file, read_only=True, data_only=True)) as workbook:
                sheet = workbook[_table_sheet(path, workbook, is_expected)]
                merged, grid = _survey(path, sheet, archive), dict(_texts(sheet))
    except InputError:
        raise
    except Exception as error:  # The zip, XML and workbook layers share no error type.
        raise InputError(
            f"{path} is not a readable .xlsx workbook ({error}). Save it again as .xlsx or CSV."
        ) from None
    _unmerge(grid, merged)
    return [Row(number, cells) for number in list(grid) if (cells := tidy_cells(grid.pop(number)))]


def _texts(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # Some programs store a wrong size, which would cut the table.
    for number, row in enumerate(sheet.iter_rows(), 1):
        if cells := tidy_cells(shown(cell.value, cell.number_format) for cell in row):
            yield number, list(cells)


def _table_sheet(path: Path, workbook: Any, is_expected: Callable[[str], bool]) -> str:
    def likeness(sheet: Any) -> tuple[bool, ...]:
        rows = [cells for _, cells in islice(_texts(sheet), MOST_TITLE_ROWS + 1)]
        has_header = any(is_expected(cell) for cells in rows[:-1] for cell in cells)
        is_wide = sum(count_filled(cells) > 1 for cells in rows) > 1
        return has_header, is_wide, len(rows) > 1, bool(rows)

    fits = {own.title: likeness(own) for own in workbook.worksheets if own.sheet_state == "visible"}
    best: list[str] = [title for title in fits if fits[title] == max(fits.values())]
    if not best or (len(best) > 1 and any(fits[best[0]])):
        raise InputError(
            f"{path} has tables on {len(best)} sheets ({', '.join(best)}). "
            "Save the sheet that you mean as a file of its own."
        )
    return best[0]


def _survey(path: Path, sheet: Any, archive: zipfile.ZipFile) -> list[Bounds]:
    """The merged cells. A formula without a result is refused.

    When it streams a sheet, openpyxl tells of neither.
    """
    # Some programs store 0 for every formula, and ask that the workbook be calculated.
    books = (archive.read(name) for name in archive.namelist() if name.endswith("workbook.xml"))
    doubtful = ("0", "0.0") if any(map(_CALCULATES_ON_LOAD.search, books)) else ()
    merged, missing, zeros, has_result = list[Any](), [], [], False
    with sheet._get_source() as source:
        for _, element in iterparse(source):
            if element.tag.endswith("}mergeCell"):
                merged.append(range_boundaries(element.get("ref")))
            elif element.tag.endswith("}row"):
                for cell in element.iterfind("{*}c/{*}f/.."):
                    result, kind = cell.findtext("{*}v"), cell.get("t")
                    if result in doubtful:
                        zeros.append(cell.get("r"))
                    elif result or kind == "inlineStr" or (result == "" and kind == "str"):
                        has_result = True
                    else:
                        missing.append(cell.get("r"))
                element.clear()
    if cells := missing if has_result else missing + zeros:
        raise InputError(
            f"{path}: the formula in {cells[0] or 'a cell'} has no stored result. Open the "
            "workbook in a spreadsheet program, recalculate it, and save it again."
        )
    return merged


def _unmerge(grid: dict[int, list[str]], merged: list[Bounds]) -> None:
    """Merged cells give their text to each row that has more in it, in their first column."""
    numbers, fills = list(grid), []
    for left, top, right, bottom in merged:
        text = "".join(grid.get(top, [])[left - 1 : left])
        for number in numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]:
            # Merging may leave hidden values under the visible one.
            hidden = slice(left - (number > top), right)
            grid[number][hidden] = [""] * len(grid[number][hidden])
            fills.append((grid[number], left, text))
    for cells, left, text in fills:
        if any(cells):
            cells += [""] * (left - len(cells))
            cells[left - 1] = text
