"""Tables with a row for each child and parent."""

import re

from ifsm.base.errors import InputError, at
from ifsm.files.numbers import MISSING, mostly_numbers
from ifsm.files.tables import Table
from ifsm.hierarchy.builders import Edges
from ifsm.hierarchy.readers.columns import (
    CHILD_NAMES,
    LABEL_NAMES,
    PARENT_NAMES,
    SUPERIOR_NAMES,
    WEIGHT_NAMES,
    are_data,
    are_numbers,
)
from ifsm.hierarchy.readers.options import Layout
from ifsm.hierarchy.readers.wording import WordingColumns

ABOVE = re.compile("(?<!trans)(?<!ap)parent|broader")
IDENTIFYING = ("id", "uri", "iri", "url", "code", "key")
NOT_IDS = ("type", "level", "count", "rank")
WHOLE_FLOAT = re.compile(r"-?\d+\.0")
# In a taxonomy most nodes have one parent. In a table of purchases few customers have one item.
WITH_ONE_PARENT = 0.75
SHARED_PARENTS = 0.75
FEW_TOPS = 0.1


def parent_column(table: Table) -> int | None:
    """By its name, such as "parent", "broaderUri" or "Parent category"."""
    if (column := table.find(*PARENT_NAMES)) is not None:
        return column
    # A shop's manager is no node, so such a column must name other rows.
    if column := table.find(*SUPERIOR_NAMES):
        above = table.values(column)
        if 2 * len(above & table.values(0)) > len(above):
            return column
    keys = table.keys
    found = [i for i, key in enumerate(keys) if ABOVE.search(key) and not key.endswith(NOT_IDS)]
    return min(found, key=lambda column: not keys[column].endswith(IDENTIFYING), default=None)


def fits_edges(table: Table) -> bool:
    """Whether the first two columns, whose names say nothing, are children and their parents."""
    if not 2 <= table.width <= 3:
        return False
    pairs = {(row.cells[0], row.cells[1]) for row in table if row.cells[1]}
    firsts, seconds = {first for first, _ in pairs}, {second for _, second in pairs}
    chained = {second for first, second in pairs if second in firsts and first != second}
    is_tree = len(firsts) >= WITH_ONE_PARENT * len(pairs)
    # Pairs of related words form chains too, but those lead to many tops.
    has_few_tops = len(seconds - firsts) <= max(1, FEW_TOPS * len(seconds))
    is_chained = bool(chained) and 2 * len(chained) >= len(seconds) and (is_tree or has_few_tops)
    if table.width == 3:
        may_be_weight = table.header is None or table.find(*WEIGHT_NAMES) is not None
        return is_chained and may_be_weight and mostly_numbers(table.sampled()[2])
    has_data = are_data(firsts) or (are_data(seconds) and not are_numbers(firsts))
    if has_data or (table.header and not chained):
        return False
    if len(firsts) < len(seconds) == len(pairs):
        raise InputError(
            f"{table.path}: parents seem to be in the first column, but an edge list is read as "
            "child, parent. Name the columns in a header, or use --parent-column."
        )
    is_grouped = len(seconds) <= SHARED_PARENTS * len(pairs)
    return is_chained or (is_tree and is_grouped and are_numbers(firsts) >= are_numbers(seconds))


def _child_column(table: Table, parent: int) -> int | None:
    """A column "parent_name" refers to "name", even beside a column "id"."""
    keys = table.keys
    stem = ABOVE.sub("", keys[parent]) if ABOVE.search(keys[parent]) else ""
    if (child := table.find(*filter(None, [stem]), *CHILD_NAMES)) is not None or not stem:
        return child
    return next((i for i, key in enumerate(keys) if key.endswith(stem) and i != parent), None)


def _parents_in(cell: str, children: set[str]) -> list[str]:
    if cell in children:
        return [cell]
    if cell.lower() in (*MISSING, "\\n"):
        return []
    # pandas writes the whole numbers of a column that has a gap as 1.0.
    if WHOLE_FLOAT.fullmatch(cell):
        return [cell.removesuffix(".0")]
    several = [name.strip() for name in re.split("[|;]", cell)]
    return several if not children.isdisjoint(several) else [cell]


def read_edges(table: Table, layout: Layout) -> Edges:
    parent = table.pick((), layout.get("parent"))
    parent = parent_column(table) if parent is None else parent
    weight = table.pick(WEIGHT_NAMES, layout.get("weight"))
    child = table.pick((), layout.get("child"))
    if child is None and parent is not None:
        child = _child_column(table, parent)
    child, parent = table.require(child=child, parent=parent, taken=[weight])
    if weight is None and table.header is None and table.width == 3:
        is_weighted = mostly_numbers(table.sampled()[2])
        weight = table.require(weight=None, taken=[child, parent])[0] if is_weighted else None
    label = table.find(*LABEL_NAMES, "term", "preferred_term", "preferred_label", "concept_label")
    label = table.find("category") if label is None and table.width == 3 else label
    label = None if label == parent else label
    parent_label = table.find("broader_label", "parent_label", "parent_name")
    wording = WordingColumns(table, child, taken=[parent, weight, label])

    edges = Edges()
    children = {row.cells[child] for row in table}
    for row in table:
        name = row.cells[child]
        with at(table.where(row)):
            edges.add(name)
            for above in _parents_in(row.cells[parent], children):
                length = 1 if weight is None or not row.cells[weight] else table.number(row, weight)
                edges.add(name, above, length)
                if label is not None and parent_label is not None and parent_label != parent:
                    edges.labels.setdefault(above, row.cells[parent_label])
        if label is not None:
            edges.labels[name] = row.cells[label] or edges.labels.get(name, "")
        edges.describe(name, wording.synonyms(row), wording.definition(row))
    if label not in (None, child):
        edges.unlabelled |= {name for name in edges.parents if not edges.labels.get(name)}
    if table.header is None and layout.get("header") is None:
        _refuse_likely_header(table, edges, child, parent)
    edges.shorten_addresses()
    edges.columns = table.roles(name=label, child=child, parent=parent, weight=weight)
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
