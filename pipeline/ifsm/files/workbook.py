"""Rows of an Excel workbook."""

import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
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


@dataclass
class _Merged:
    """Cells that show as one. Columns count from 0, and rows from 1."""

    columns: slice
    top: int
    bottom: int
    text: str = ""


def workbook_reader(path: Path, is_expected: Callable[[str], bool]) -> Callable[[], Iterator[Row]]:
    """A function that reads the rows of the one sheet that holds a table."""
    with _open_workbook(path) as workbook:
        title = _table_sheet(path, workbook, is_expected)
        return partial(_sheet_rows, path, title, _survey(path, workbook[title]))


def _table_sheet(path: Path, workbook: Any, is_expected: Callable[[str], bool]) -> str:
    tops = {
        sheet.title: list(islice(_rows(sheet, []), MOST_TITLE_ROWS + 1))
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


def _sheet_rows(path: Path, title: str, merged: list[_Merged]) -> Iterator[Row]:
    with _open_workbook(path) as workbook:
        yield from _rows(workbook[title], merged)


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


def _survey(path: Path, sheet: Any) -> list[_Merged]:
    """The merged cells, from the top. A formula without a result is refused.

    When it streams a sheet, openpyxl tells of neither.
    """
    merged, zeros, has_result = [], list[str | None](), False
    with sheet._get_source() as source:
        for _, element in iterparse(source):
            tag = element.tag.rpartition("}")[2]
            if tag == "mergeCell":
                bounds: Any = range_boundaries(element.get("ref"))
                merged.append(_Merged(slice(bounds[0] - 1, bounds[2]), bounds[1], bounds[3]))
            elif tag == "row":
                for cell in element.iterfind("{*}c/{*}f/.."):
                    result, kind = cell.findtext("{*}v"), cell.get("t")
                    if result in ("0", "0.0"):
                        zeros = zeros or [cell.get("r")]
                    elif result or kind == "inlineStr" or (result == "" and kind == "str"):
                        has_result = True
                    else:
                        raise _not_calculated(path, cell.get("r"))
                element.clear()
    # Some programs store 0 for every formula, and ask that the workbook be calculated.
    if zeros and not has_result and _asks_for_calculation(path):
        raise _not_calculated(path, zeros[0])
    return sorted(merged, key=lambda cells: cells.top)


def _asks_for_calculation(path: Path) -> bool:
    with zipfile.ZipFile(path) as archive:
        names = (name for name in archive.namelist() if name.endswith("workbook.xml"))
        return any(_CALCULATES_ON_LOAD.search(archive.read(name)) for name in names)


def _not_calculated(path: Path, cell: str | None) -> InputError:
    return InputError(
        f"{path}: the formula in {cell or 'a cell'} has no stored result. Open the workbook in a "
        "spreadsheet program, recalculate it, and save it again."
    )


def _rows(sheet: Any, merged: list[_Merged]) -> Iterator[Row]:
    """Merged cells give their text to each row that has more in it, in their first column."""
    sheet.reset_dimensions()  # Some programs store a wrong size, which would cut the table.
    waiting, active = merged[::-1], list[_Merged]()
    for number, row in enumerate(sheet.iter_rows(), 1):
        while waiting and waiting[-1].top <= number:
            active.append(replace(waiting.pop()))
        texts = [shown(cell.value, cell.number_format) for cell in row]
        if not any(texts):
            continue
        active = [cells for cells in active if cells.bottom >= number]
        for cells in active:
            # Merging may leave hidden values under the visible one.
            covered = texts[cells.columns]
            if cells.top == number and covered:
                cells.text = covered[0]
            texts[cells.columns] = [""] * len(covered)
        if any(texts) or any(cells.top == number for cells in active):
            for cells in active:
                texts += [""] * (cells.columns.start + 1 - len(texts))
                texts[cells.columns.start] = cells.text
        if tidied := tidy_cells(texts):
            yield Row(number, tidied)
