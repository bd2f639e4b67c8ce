"""Where a table starts among a file's first rows, and whether it has a header."""

import re
from collections import Counter
from collections.abc import Callable

from ifsm.files.numbers import MISSING, is_number, mostly_numbers
from ifsm.files.rows import Row, count_filled

MOST_TITLE_ROWS = 20
ROWS_TO_JUDGE_BY = 50
# What stands for a number in a data row, such as "#DIV/0!", "about 7.5" or ">5".
_FAULTY_NUMBER = re.compile(r"#[A-Z/0]+[!?]|-?inf(inity)?|.*\d[.,]\d.*|\W*\d+\W*", re.IGNORECASE)
_NUMBERED_ID = re.compile(r"#[\w-]*\d[\w-]*")


def find_start(
    rows: list[Row], is_expected: Callable[[str], bool], header: bool | None
) -> tuple[int, bool]:
    """The index of the table's first row, below comments and titles, and whether it is a header."""
    top = _count_comments(rows, is_expected)
    rows = rows[top:]
    if not rows:
        return top, False
    titles = _count_titles(rows)
    headers = [
        index
        for index in range(min(len(rows), MOST_TITLE_ROWS + 1))
        if (index <= titles or _stands_below_titles(rows, index))
        and _is_header(rows, index, is_expected)
    ]
    if header is False or not headers:
        return top + titles, bool(header)
    named = [index for index in headers if any(map(is_expected, rows[index].cells))]
    set_apart = [index for index in headers if index and _follows_gap(rows, index)]
    return top + (named or set_apart or headers)[0], True


def _count_comments(rows: list[Row], is_expected: Callable[[str], bool]) -> int:
    """The leading `#` lines, apart from a header or data that only starts with that sign."""
    marked = next((i for i, row in enumerate(rows) if not row.cells[0].startswith("#")), len(rows))
    hashtags_below = any(row.cells[0].startswith("#") for row in rows[marked:])
    width = len(rows[min(marked, len(rows) - 1)].cells) if rows else 0
    has_header = any(_is_header(rows, i, is_expected) for i in range(len(rows))[marked:][:1])
    for index, row in enumerate(rows[:marked]):
        first, *rest = row.cells
        if rest and not has_header and _NUMBERED_ID.fullmatch(first):
            return index
        if len(row.cells) != width:
            continue
        is_last = index == marked - 1
        if is_last and ((first == "#" and rest) or any(map(is_expected, row.cells))):
            return index
        is_one_word = len(first.split()) == 1 and first.strip("#")
        is_setting = first.endswith(":") or "=" in first
        if is_one_word and rest and not (has_header or is_setting):
            return index
        if is_one_word and (hashtags_below or marked == len(rows) or any(map(is_number, rest))):
            return index
    return marked


def _count_titles(rows: list[Row]) -> int:
    """The rows at the top that are too narrow to belong to the regular table below them."""
    filled = [count_filled(row.cells) for row in rows]
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    narrow = next(index for index, count in enumerate(filled) if count >= usual)
    if narrow > MOST_TITLE_ROWS or filled[narrow:-1].count(1) > len(rows) / 50:
        return 0
    set_apart = max((i for i in range(1, narrow + 1) if _follows_gap(rows, i)), default=0)
    below = {cell for row in rows[narrow:] for cell in row.cells}
    for index in range(narrow):
        # The root of a hierarchy also stands alone in its row, but other rows name it.
        recurs = all(cell in below for cell in rows[index].cells if cell)
        if recurs or (filled[index] > 1 and index >= set_apart):
            return index
    return narrow


def _is_faulty_number(cell: str) -> bool:
    return len(cell) < 20 and bool(_FAULTY_NUMBER.fullmatch(cell))


def _follows_gap(rows: list[Row], index: int) -> bool:
    return rows[index].line > rows[index - 1].line + 1


def _stands_below_titles(rows: list[Row], index: int) -> bool:
    widest_above = max(count_filled(row.cells) for row in rows[:index])
    if widest_above < count_filled(rows[index].cells):
        return True
    first_gap = _follows_gap(rows, index) and not any(
        _follows_gap(rows, above) for above in range(2, index)
    )
    return first_gap and index <= 3 and widest_above == count_filled(rows[index].cells) <= 2


def _is_header(rows: list[Row], index: int, is_expected: Callable[[str], bool]) -> bool:
    cells = rows[index].cells
    below = [row.cells for row in rows[index + 1 : index + 1 + ROWS_TO_JUDGE_BY]]
    if count_filled(cells) == 1 and index + 1 < len(rows):
        is_title = count_filled(below[0]) > 1 and any(map(is_expected, below[0]))
        is_narrow = all(count_filled(row) > 1 for row in below)
        if is_title or (is_narrow and not any(map(is_expected, cells))):
            return False
    above_numbers = [
        cell
        for column, cell in enumerate(cells)
        if cell.lower() not in MISSING
        and mostly_numbers([row[column] for row in below if column < len(row)])
    ]
    numbers = sum(is_number(cell) or _is_faulty_number(cell) for cell in above_numbers)
    if any(map(is_expected, cells)):
        return not above_numbers or numbers < len(above_numbers)
    return bool(above_numbers) and numbers == 0 and len(cells) >= min(map(len, below))
