"""Hierarchies in tables: edges, a column for each level, paths, or tree numbers."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import TypedDict

from ifsm.base.errors import InputError, at
from ifsm.base.notices import warn
from ifsm.files.columns import Choice, column_key, find_column
from ifsm.files.numbers import MISSING, mostly_numbers
from ifsm.files.tables import Table, read_table
from ifsm.files.text import format_suffix, read_lines
from ifsm.hierarchy.builders import Edges, Paths, path_separator
from ifsm.hierarchy.readers.options import refuse_unused
from ifsm.hierarchy.readers.tree_numbers import NUMBER_NAMES, read_tree_numbers
from ifsm.hierarchy.readers.wording import WordingColumns, synonym_columns

CHILD_NAMES = ("child", "child_id", "id", "node", "node_id", "code", "narrower", "hyponym")
PARENT_NAMES = ("parent", "parent_id", "parent_code", "parents", "broader", "hypernym", "is_a")
WEIGHT_NAMES = ("weight", "edge_weight", "length", "distance")
LABEL_NAMES = ("name", "label", "title")
PATH_NAMES = ("path", "paths", "full_path", "category_path", "breadcrumb")
ITEM_NAMES = ("item", "element", "product", "sku", "leaf")
GROUP_NAMES = ("department", "category", "subcategory", "group", "subgroup", "class", "genre")
LEVEL_NAMES = tuple(f"{stem}{n}" for stem in ("level", "category", "tier") for n in range(21))
EXPECTED_NAMES = (
    CHILD_NAMES + PARENT_NAMES + PATH_NAMES + ITEM_NAMES + GROUP_NAMES + LEVEL_NAMES + NUMBER_NAMES
)


class TableLayout(TypedDict, total=False):
    """What detection may get wrong. A column is given by its name or its number from 1."""

    child: Choice
    parent: Choice
    weight: Choice
    levels: Sequence[str | int] | None
    path_column: Choice
    separator: str | None
    header: bool | None


def read_tabular(path: Path, format: str | None, layout: TableLayout) -> Edges | Paths:
    choices = [layout.get(key) for key in ("child", "parent", "weight", "path_column")]
    named = [name for name in (*choices, *(layout.get("levels") or ())) if isinstance(name, str)]
    if format in (None, "paths") and not named and (lines := path_lines(path, layout)):
        paths = Paths()
        paths.add_all(lines, layout.get("separator"))
        return paths
    table = read_table(path, names=(*EXPECTED_NAMES, *named), header=layout.get("header"))
    refuse_unused(path, format := format or _detect(table, layout), layout)
    return TABLE_FORMATS[format](table, layout)


def path_lines(path: Path, layout: TableLayout) -> list[str]:
    """The lines of a text file with one path on each, where a comma is part of a label."""
    if format_suffix(path) not in (".txt", ".paths", ""):
        return []
    lines = [line for line in map(str.strip, read_lines(path)) if line and line[0] != "#"]
    separator = layout.get("separator") or path_separator(lines)
    if any("\t" in line for line in lines) or 2 * sum(separator in x for x in lines) < len(lines):
        return []
    has_header = layout.get("header")
    if has_header is None:
        has_header = find_column(lines[:1], PATH_NAMES) is not None
    return lines[1:] if has_header else lines


def _detect(table: Table, layout: TableLayout) -> str:
    if layout.get("levels"):
        return "levels"
    if layout.get("parent") is not None or table.find(*PARENT_NAMES) is not None:
        return "edges"
    if table.find(*NUMBER_NAMES) is not None and layout.get("path_column") is None:
        return "tree-numbers"
    if table.width == 1 or _path_column(table, layout) is not None:
        return "paths"
    if layout.get("child") is not None or _parent_by_name(table) is not None:
        return "edges"
    if table.find(*LEVEL_NAMES) is not None:
        return "levels"
    pairs = {(row.cells[0], row.cells[1]) for row in table if row.cells[1]}
    firsts, seconds = {first for first, _ in pairs}, {second for _, second in pairs}
    is_chained = any(second in firsts for first, second in pairs if first != second)
    if table.width > 2:
        is_weighted = table.width == 3 and mostly_numbers([r.cells[2] for r in table.sample()])
        if not (is_chained and is_weighted):
            return "levels"
    elif table.header and not is_chained:
        return "levels"
    if len(firsts) < len(seconds) == len(pairs):
        raise InputError(
            f"{table.path}: parents seem to be in the first column, but an edge list is read as "
            "child, parent. Name the columns in a header, or use --parent-column."
        )
    return "edges"


def _parent_by_name(table: Table) -> int | None:
    names = [column_key(name) for name in table.header or ()]
    return next((column for column, name in enumerate(names) if "parent" in name), None)


def _path_column(table: Table, layout: TableLayout) -> int | None:
    if (column := table.pick(PATH_NAMES, layout.get("path_column"))) is not None:
        return column
    rows, separator = table.sample(), layout.get("separator") or " > "
    shares = [sum(separator in row.cells[i] for row in rows) for i in range(table.width)]
    return shares.index(max(shares)) if 2 * max(shares) > len(rows) else None


def _read_edges(table: Table, layout: TableLayout) -> Edges:
    parent = table.pick(PARENT_NAMES, layout.get("parent"))
    parent = _parent_by_name(table) if parent is None else parent
    weight = table.pick(WEIGHT_NAMES, layout.get("weight"))
    child = table.pick((), layout.get("child"))
    if child is None and parent is not None and table.header:
        # "parent_name" refers to "name", even beside a column "id".
        key = column_key(table.header[parent])
        stem = key.replace("parent", "") if "parent" in key else ""
        child = table.find(*filter(None, [stem]), *CHILD_NAMES)
    child, parent = table.require(child=child, parent=parent, taken=[weight])
    if weight is None and table.header is None and table.width == 3:
        is_weighted = mostly_numbers([row.cells[2] for row in table.sample()])
        weight = table.require(weight=None, taken=[child, parent])[0] if is_weighted else None
    label = table.find(*LABEL_NAMES, "term", "preferred_term")
    label = None if label == parent else label
    wording = WordingColumns(table, child, taken=[parent, weight, label])

    edges = Edges()
    children = {row.cells[child] for row in table}
    for row in table:
        name, above = row.cells[child], row.cells[parent]
        if above not in children and above.lower() in (*MISSING, "\\n"):
            above = ""
        with at(table.where(row)):
            if weight is not None and above and row.cells[weight]:
                edges.add(name, above, table.number(row, weight))
            else:
                edges.add(name, above)
        if label is not None:
            edges.labels[name] = row.cells[label] or edges.labels.get(name, "")
        edges.describe(name, wording.synonyms(row), wording.definition(row))
    if label not in (None, child):
        edges.unlabelled |= {name for name in edges.parents if not edges.labels.get(name)}
    if table.header is None and layout.get("header") is None:
        _refuse_likely_header(table, edges, child, parent)
    return edges


def _refuse_likely_header(table: Table, edges: Edges, child: int, parent: int) -> None:
    """A header read as an edge would add a second top node, and so change every depth."""
    first, *rest = table
    others = {cell for row in rest for cell in (row.cells[child], row.cells[parent])}
    tops = sum(not parents for parents in edges.parents.values())
    if tops == 2 and len(rest) > 2 and others.isdisjoint(first.cells):
        raise table.error(
            first,
            "this could be a header or an edge: no other row mentions its names. "
            "Say which with --hierarchy-header or --no-hierarchy-header.",
        )


def _read_levels(table: Table, layout: TableLayout) -> Paths:
    columns = [table.column(level) for level in layout.get("levels") or ()]
    columns = columns or _level_columns(table)
    wording = WordingColumns(table, columns[-1], columns, definition_names=["definition"])
    paths = Paths()
    previous: list[str] = []
    for row in table:
        steps = [row.cells[column] for column in columns]
        # Merged cells and indented outlines leave the levels above empty.
        first = next((level for level, step in enumerate(steps) if step), 0)
        previous = previous[:first] + steps[first:] if previous else steps
        paths.describe(paths.add(previous), wording.synonyms(row), wording.definition(row))
    return paths


def _level_columns(table: Table) -> list[int]:
    """The columns from the broadest to the narrowest, judged by their distinct values."""
    header = table.header or ("",) * table.width
    # A header's first cell is empty above a data frame's row numbers.
    columns = list(range(bool(table.header and not header[0]), table.width))
    # A "description" may well be the lowest level.
    described = {*synonym_columns(table), table.find("definition")}
    columns = [column for column in columns if column not in described] or columns
    known = set(map(column_key, EXPECTED_NAMES))
    unfamiliar = [i for i in columns if header[i] and column_key(header[i]) not in known]
    item = table.find(*ITEM_NAMES)
    if item is not None and item > columns[0]:
        for column in (column for column in unfamiliar if column > item):
            warn(f"{table.path}: column {header[column]!r} is not used. See --level-column.")
            columns.remove(column)

    rows = [row.cells for row in table]
    values = {column: {cells[column] for cells in rows} for column in columns}
    is_full = not any("" in cells for cells in values.values())
    sizes = [len(values[column]) for column in columns]
    if is_full and sizes[0] == max(sizes) > sizes[-1]:
        columns = [*(columns[1:] if sizes[1] <= sizes[-1] else columns[:0:-1]), columns[0]]
    for above, column in pairwise(columns):
        narrows = not is_full or len(values[column]) >= len(values[above])
        is_measured = all(re.fullmatch(r"(\d+([.,]\d+)?)?", cell) for cell in values[column])
        is_price = is_measured and not all(map(str.isdecimal, values[column] - {""}))
        if column in unfamiliar and (is_price or not narrows):
            raise InputError(
                f"{table.path}: column {header[column]!r} does not look like a level. "
                "Name the levels from the top down with --level-column."
            )
    return columns


def _read_paths(table: Table, layout: TableLayout) -> Paths:
    column = _path_column(table, layout) or 0
    item = table.pick((*ITEM_NAMES, *CHILD_NAMES, "term"), layout.get("child"))
    if item is None and table.width == 2:
        is_described = synonym_columns(table) or table.find("definition") is not None
        item = None if is_described else 1 - column
    wording = WordingColumns(table, column if item is None else item, taken=[column])
    separator = layout.get("separator") or path_separator(row.cells[column] for row in table)
    paths = Paths()
    for row in table:
        steps = [step.strip() for step in row.cells[column].split(separator)]
        is_listed = item is not None and item != column and row.cells[item] != steps[-1]
        end = paths.add([*steps, row.cells[item]] if item is not None and is_listed else steps)
        paths.describe(end, wording.synonyms(row), wording.definition(row))
    return paths


TABLE_FORMATS: dict[str, Callable[[Table, TableLayout], Edges | Paths]] = {
    "edges": _read_edges,
    "levels": _read_levels,
    "paths": _read_paths,
    "tree-numbers": lambda table, _: read_tree_numbers(table),
}
