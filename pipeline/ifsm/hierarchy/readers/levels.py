"""Tables with a column for each level."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from ifsm.base.errors import InputError, at
from ifsm.base.notices import warn
from ifsm.files.columns import column_key
from ifsm.files.tables import Table
from ifsm.hierarchy.builders import Paths
from ifsm.hierarchy.codes import CODE
from ifsm.hierarchy.readers.columns import (
    EXPECTED_NAMES,
    GROUP_NAMES,
    ITEM_NAMES,
    LEVEL_NAMES,
    NOTE_NAMES,
    are_data,
    are_numbers,
)
from ifsm.hierarchy.readers.options import Layout
from ifsm.hierarchy.readers.wording import WordingColumns, synonym_columns

# A label such as "Other" may stand under several parents.
UNDER_ONE_PARENT = 0.75
MOST_TOPS = 0.75


class _Levels(NamedTuple):
    columns: list[int]
    """From the broadest to the narrowest."""
    codes: dict[int, int]
    """The column with the codes of a level's names."""
    id: int | None
    """The column with the id of each row's last node."""
    unfamiliar: list[int]
    unused: list[int]


def fits_levels(table: Table) -> bool:
    """Whether each column divides the groups of the one before it."""
    if table.find(*LEVEL_NAMES) is not None:
        return True
    levels = _find_levels(table)
    columns, rows = levels.columns, [row.cells for row in table]
    values = {column: {cells[column] for cells in rows} - {""} for column in columns}
    strange = [i for i in columns if i in levels.unfamiliar or not table.header]
    if len(columns) < 2 or any(are_data(values[i]) for i in columns):
        return False
    if not strange and table.find(*GROUP_NAMES) is not None:
        return True
    numeric = {column for column in columns if are_numbers(values[column])}
    if numeric.intersection(strange) and len(numeric) < len(columns):
        return False
    for above, below in pairwise(columns):
        pairs = {(cells[above], cells[below]) for cells in rows if cells[above] and cells[below]}
        # Two columns that are one to one, and turned round, are such as first and last names.
        is_twin = above > below and len(values[above]) == len(values[below])
        if is_twin or len(values[below]) < UNDER_ONE_PARENT * len(pairs):
            return False
    paths = {tuple(cells[i] for i in columns) for cells in rows}
    return len(values[columns[0]]) <= MOST_TOPS * len(paths)


def read_levels(table: Table, layout: Layout) -> Paths:
    if chosen := [table.column(level) for level in layout.get("levels") or ()]:
        levels = _Levels(chosen, {}, None, [], [])
    else:
        _check(table, levels := _find_levels(table))
    columns = levels.columns
    if table.header is None and layout.get("header") is None:
        _refuse_likely_header(table, columns[0])
    wording = WordingColumns(table, columns[-1], columns, definition_names=["definition"])
    paths = Paths()
    previous: list[str] = []
    for row in table:
        steps = [row.cells[column] for column in columns]
        # Merged cells and indented outlines leave the levels above empty.
        first = next((level for level, step in enumerate(steps) if step), 0)
        previous = previous[:first] + steps[first:] if previous else steps
        paths.describe(end := paths.add(previous), wording.synonyms(row), wording.definition(row))
        with at(table.where(row)):
            paths.identify(end, "" if levels.id is None else row.cells[levels.id])
            for column, code in levels.codes.items():
                paths.identify(paths.add(previous[: columns.index(column) + 1]), row.cells[code])
    paths.columns = table.roles(id=levels.id, **{f"level_{n}": i for n, i in enumerate(columns, 1)})
    return paths


def _refuse_likely_header(table: Table, top: int) -> None:
    """A header read as data is the one top node with a single row."""
    rows, current = Counter[str](), ""
    for row in table:
        rows[current := row.cells[top] or current] += 1
    first, *others = list(rows.values()) or [0]
    if first == 1 and len(others) > 1 and min(others) > 1:
        raise table.error(
            next(iter(table)),
            "this could be a header or a path: no other row has its top level. "
            "Say which with --hierarchy-header or --no-hierarchy-header.",
        )


def _find_levels(table: Table) -> _Levels:
    """Their order is judged by their distinct values."""
    keys, rows = table.keys, [row.cells for row in table]
    # A header's first cell is empty above a data frame's row numbers.
    columns = list(range(bool(table.header and not table.header[0]), table.width))
    # A "description" may well be the lowest level.
    described = {*synonym_columns(table), table.find("definition")}
    columns = [column for column in columns if column not in described] or columns or [0]
    known = set(map(column_key, EXPECTED_NAMES))
    unfamiliar = [i for i in columns if table.names[i] and keys[i] not in known]
    item = table.find(*ITEM_NAMES)
    unused = [i for i in unfamiliar if item is not None and i > item > columns[0]]
    unused += (i for i in columns[2:] if i not in unused and keys[i] in NOTE_NAMES)
    columns = [column for column in columns if column not in unused]

    values = {column: {cells[column] for cells in rows} for column in columns}
    is_coded = {i: all(CODE.fullmatch(cell) for cell in values[i] - {""}) for i in columns}
    codes = {
        name: code
        for code, name in pairwise(columns)
        if is_coded[code]
        and not is_coded[name]
        and keys[code] not in LEVEL_NAMES
        and len({(cells[code], cells[name]) for cells in rows}) == len(values[code])
        and len(values[name]) >= UNDER_ONE_PARENT * len(values[code])
    }
    # One such pair may be a level of codes above a level of names.
    if len(codes) > 1:
        return _Levels(list(codes), codes, None, [], [])
    is_full = not any("" in cells for cells in values.values())
    sizes = [len(values[column]) for column in columns]
    # Where inner nodes have rows too, as in Google's sheet, the first column holds the nodes' ids.
    paths = {tuple(cells[i] for i in columns[1:]) for cells in rows}
    if not is_full and is_coded[columns[0]] and sizes[0] == len(rows) == len(paths) > 1:
        return _Levels(columns[1:], {}, columns[0], unfamiliar, unused)
    if is_full and sizes[0] == max(sizes) > sizes[-1]:
        columns = [*(columns[1:] if sizes[1] <= sizes[-1] else columns[:0:-1]), columns[0]]
    return _Levels(columns, {}, None, [i for i in unfamiliar if i in columns], unused)


def _check(table: Table, levels: _Levels) -> None:
    for column in levels.unused:
        warn(f"{table.path}: column {table.names[column]!r} is not used. See --level-column.")
    values = {column: {row.cells[column] for row in table} for column in levels.columns}
    is_full = not any("" in cells for cells in values.values())
    for above, column in pairwise(levels.columns):
        narrows = not is_full or len(values[column]) >= len(values[above])
        is_measured = all(re.fullmatch(r"(\d+([.,]\d+)?)?", cell) for cell in values[column])
        is_price = is_measured and not all(map(str.isdecimal, values[column] - {""}))
        if column in levels.unfamiliar and (is_price or not narrows):
            raise InputError(
                f"{table.path}: column {table.names[column]!r} does not look like a level. "
                "Name the levels from the top down with --level-column."
            )
