"""Tables that place each node by numbers such as C01.100.200, as MeSH does."""

import re
from collections.abc import Iterable, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ifsm.base.errors import InputError
from ifsm.base.notices import warn
from ifsm.files.columns import column_key
from ifsm.files.tables import Table
from ifsm.hierarchy.builders import Edges
from ifsm.hierarchy.readers.wording import WordingColumns

NUMBER_NAMES = ("tree_number", "tree_numbers", "tree_number_list", "tree_code")
ID_NAMES = ("id", "ui", "descriptor_ui", "descriptor_id", "mesh_id", "unique_id", "code")
HEADING_NAMES = ("name", "label", "title", "heading", "descriptor_name", "preferred_term", "term")
NUMBER = re.compile(r"[^\s;|,]+")
MESH_NUMBER = re.compile(r"[A-Z]\d\d(\.\d{3})*")
WORD_START = re.compile(r"^|(?<=[\W_])|(?<=[a-z])(?=[A-Z])")


class Heading(NamedTuple):
    place: str
    """Where in the file it is."""
    id: str
    label: str
    numbers: Sequence[str]
    synonyms: Sequence[str] = ()
    definition: str = ""


def _is_named(cell: str, names: Iterable[str]) -> bool:
    """Whether it ends in one of the names, as "mesh_tree_number" and "DescriptorUI" do."""
    endings = {column_key(cell[start.start() :]) for start in WORD_START.finditer(cell[:99])}
    return not endings.isdisjoint(map(column_key, names))


def _column(table: Table, names: Sequence[str], *taken: int | None) -> int | None:
    header = enumerate(table.header or ())
    ending = (i for i, cell in header if i not in taken and _is_named(cell, names))
    return next(ending, None) if (exact := table.find(*names)) in (None, *taken) else exact


def number_column(table: Table) -> int | None:
    """By its name, or by MeSH's numbers. With one dot, those could be codes of ICD-10-CM."""
    if (named := _column(table, NUMBER_NAMES)) is not None or table.width == 1:
        return named
    rows = table.sample()
    rows = rows[1:] if len(rows) > 2 else rows  # The first may be a header.
    for column in (i for i in range(table.width) if i != table.find("code")):
        numbers = [own for row in rows for own in NUMBER.findall(row.cells[column])]
        dots = 1 if (column, table.width, table.header) == (1, 2, None) else 2
        if all(map(MESH_NUMBER.fullmatch, numbers)) and any(n.count(".") >= dots for n in numbers):
            return column
    return None


def has_header_of_numbers(table: Table) -> bool | None:
    """Whether the first row heads tree numbers, whatever else it holds. None without numbers."""
    first = table.header or next((row.cells for row in table), ())
    if any(_is_named(cell, NUMBER_NAMES) for cell in first):
        return True
    if (column := number_column(table)) is None:
        return None
    if MESH_NUMBER.match(first[column]):
        return False
    return bool(table.header or (first[column] and not any(map(str.isdigit, first[column]))))


def read_tree_numbers(table: Table) -> Edges:
    """A node may have many rows: one for each of its numbers and of its terms."""
    number, term = number_column(table), table.find("term")
    label, node = _column(table, HEADING_NAMES, number), _column(table, ID_NAMES, number)
    if label is None and number is not None:
        # Without telling names, the ids are the column that ends in digits.
        rows, spare = table.sample(), [i for i in range(table.width) if i not in (number, node)]
        ids = [i for i in spare if all(row.cells[i][-1:].isdecimal() for row in rows)]
        node = next(iter(ids), None) if node is None else node
        names = [i for i in spare if i not in (*ids, *WordingColumns(table, number).columns)]
        label = next(iter(names), None)
    number, node = table.require(tree_number=number, id=label if node is None else node)
    wording = WordingColumns(table, node, taken=[number, label])
    headings = (
        Heading(
            table.where(row),
            row.cells[node],
            "" if label is None else row.cells[label],
            [row.cells[number]],
            wording.synonyms(row) + ([] if term is None else [row.cells[term]]),
            wording.definition(row),
        )
        for row in table
    )
    edges = placed(headings, table.path)
    edges.columns = table.roles(tree_number=number, name=label, id=node)
    return edges


def placed(headings: Iterable[Heading], path: Path) -> Edges:
    edges = Edges(unnamed_root=True)
    owners: dict[str, str] = {}
    for where, name, label, numbers, synonyms, definition in headings:
        if not name:
            raise InputError(f"{where}: the row has no id. Give it one, or remove the row.")
        edges.add(name)
        if label:
            edges.labels.setdefault(name, label)
        for place in (place.rstrip(".") for place in NUMBER.findall(" ".join(numbers))):
            if owners.setdefault(place, name) != name:
                raise InputError(
                    f"{where}: {place} is the tree number of both {owners[place]} and {name}. "
                    "Give each its own."
                )
        edges.describe(name, synonyms, definition)
    _add_missing_places(owners, edges)
    _add_edges(owners, edges, path)
    edges.aliases |= {place: name for place, name in owners.items() if place not in edges.parents}
    if edges.labels:
        edges.unlabelled |= edges.parents.keys() - edges.labels.keys()
    return edges


def _add_missing_places(owners: dict[str, str], edges: Edges) -> None:
    """C01.100 and C01.200 are siblings even in an extract that lacks C01."""
    for place in list(owners):
        while (place := place.rpartition(".")[0]) and place not in owners:
            owners[place] = place
            edges.add(place)
            edges.unlabelled.add(place)


def _add_edges(owners: dict[str, str], edges: Edges, path: Path) -> None:
    """Two nodes may lie under each other in different branches. The edge nearer a top stays."""
    depths: dict[str, dict[str, int]] = {}
    for place in sorted(owners, key=lambda place: (place.count("."), place)):
        child, parent = owners[place], owners.get(place.rpartition(".")[0])
        if parent and parent != child:
            depths.setdefault(child, {}).setdefault(parent, place.count("."))
    while cycle := _cycle(depths):
        _, child, parent = max((depths[child][parent], child, parent) for parent, child in cycle)
        del depths[child][parent]
        warn(f"{path}: {child} is both above and below {parent}. It is kept above.")
    for child, parents in depths.items():
        for parent in parents:
            edges.add(child, parent)


def _cycle(parents: dict[str, dict[str, int]]) -> list[tuple[str, str]]:
    """The (parent, child) edges of one cycle, if there is any."""
    try:
        TopologicalSorter(parents).prepare()
    except CycleError as error:
        return list(pairwise(error.args[1]))
    return []
