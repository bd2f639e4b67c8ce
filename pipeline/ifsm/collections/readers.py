"""Collections and weights from users' files."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ifsm.base.errors import InputError, at
from ifsm.base.notices import warn
from ifsm.collections.annotations import Selection, annotations_in, as_sets
from ifsm.collections.bag import Bag, NamedBags, listed, skips_unknown
from ifsm.collections.columns import (
    AMOUNT_NAMES,
    COUNT_NAMES,
    ELEMENT_NAMES,
    ID_NAMES,
    MARKS,
    Columns,
    Layout,
    split_elements,
    table_of_elements,
)
from ifsm.collections.totals import find_totals, says_total
from ifsm.files.columns import Choice, pick_key
from ifsm.files.json_values import json_records, read_json
from ifsm.files.numbers import readings
from ifsm.files.rows import as_name
from ifsm.files.tables import Row, Table, source_of
from ifsm.files.text import LINES_SUFFIXES, format_suffix
from ifsm.hierarchy.names import NamedDag
from ifsm.hierarchy.values import as_count, as_weight

JSON_SUFFIXES = (".json", *LINES_SUFFIXES)
WEIGHT_NAMES = ("weight", "value", "idf", "ic", "importance", "price")


def read_collections(
    path: Any,
    hierarchy: NamedDag,
    *,
    unknown: str = "error",
    columns: Columns | None = None,
    aspect: Sequence[str] = (),
    evidence: Sequence[str] = (),
    without_evidence: Sequence[str] = (),
) -> NamedBags:
    """{id: Bag} from a table, a data frame, JSON, a file of annotations, or phenopackets.

    The hierarchy helps to find the elements' column, and lets errors name their line. With
    unknown="skip", elements that it lacks stay in the bags for an index to count. `aspect` and
    `evidence` keep only the annotations with those codes.

    >>> tree = ifsm.Hierarchy.read("docs/examples/music/genres.txt")
    >>> bags = ifsm.read_collections("docs/examples/music/purchases.csv", tree)
    >>> list(bags)
    ['c1', 'c2', 'c3', 'c4', 'c5']
    """
    (path, rows), columns = source_of(path), columns or Columns()
    found = _Collections(hierarchy, skips_unknown(unknown))
    selection = Selection(aspect, evidence, without_evidence)
    if (annotations := annotations_in(path, rows, hierarchy, columns)) is not None:
        return as_sets(annotations, hierarchy, selection, path)
    if selection:
        raise InputError(
            f"--aspect and --evidence have no effect on {path}, which holds no annotations."
        )
    if format_suffix(path) in JSON_SUFFIXES:
        if not columns.are_hints and (columns.header is not None or len(columns.element) > 1):
            raise InputError(
                f"{path} is JSON, so --header and a second --element-column have no effect. "
                "Drop them."
            )
        names = (*map(str, columns.element), *ELEMENT_NAMES, *ID_NAMES)
        for number, (place, value, key) in enumerate(json_records(path, names), 1):
            with at(f"{path}, {place}"):
                record = value if key is None else {ELEMENT_NAMES[0]: value}
                _add_record(found, key or str(number), record, columns)
    else:
        layout = Layout.of(path, hierarchy, columns, rows)
        for number, row in enumerate(layout.table, 1):
            with at(layout.table.where(row)):
                _add_row(found, layout, row, number)
        _leave_out_totals(found, layout)
    if not found.counts:
        raise InputError(f"{path} holds no collections: no row names an element. Check the path.")
    if places := found.without_element:
        warn(f"{path}: left out rows with a number but no element, like totals: {listed(places)}.")
    return NamedBags({id: Bag(own, found.amounts.get(id, {})) for id, own in found.counts.items()})


def read_weights(path: Any, hierarchy: NamedDag, *, unknown: str = "error") -> dict[str, float]:
    """{element: weight} from a table of the two, or from a JSON object.

    >>> import pathlib
    >>> _ = pathlib.Path("weights.json").write_text('{"bebop": 3}')
    >>> ifsm.read_weights("weights.json", ifsm.Hierarchy.from_paths(["jazz/bebop"]))
    {'bebop': 3.0}
    """
    (path, rows), weights = source_of(path), dict[str, float]()
    skip = skips_unknown(unknown)
    for place, element, given in _weight_rows(path, rows, hierarchy):
        with at(place):
            if not skip or element in hierarchy:
                hierarchy.node(element)
            weight = as_weight(given, element)
            if weights.setdefault(element, weight) != weight:
                raise InputError(f"{element!r} already has another weight. Keep one.")
    if not weights:
        raise InputError(f"{path} holds no weights. Check the path.")
    return weights


def _weight_rows(
    path: Path, rows: list[Row] | None, hierarchy: NamedDag
) -> Iterator[tuple[object, str, Any]]:
    if format_suffix(path) in JSON_SUFFIXES:
        if not isinstance(value := read_json(path), dict):
            raise InputError(f'{path}: weights in JSON are one object, as in {{"milk": 2}}.')
        yield from ((path, element, _unquoted(weight)) for element, weight in value.items())
        return
    table = table_of_elements(path, hierarchy, (*ELEMENT_NAMES, *WEIGHT_NAMES), None, rows)
    named = table.find(*WEIGHT_NAMES)
    if table.width > 2 and named is None:
        raise InputError(f"{path} needs two columns, or a header that names element and weight.")
    element, weight = table.require(element=table.find(*ELEMENT_NAMES), weight=named)
    for row in table:
        yield table.where(row), row.cells[element], table.number(row, weight)


class _Collections:
    """Counts and amounts by collection. Rows that repeat an element add up."""

    def __init__(self, hierarchy: NamedDag, skip: bool) -> None:
        self.hierarchy, self._skip = hierarchy, skip
        self.counts: dict[str, dict[Any, int]] = {}
        self.amounts: dict[str, dict[Any, float]] = {}
        self.without_element: list[str] = []
        self._checked: dict[Any, Any] = {}

    def add(self, name: str, element: Any, count: Any = 1, amount: Any = None) -> None:
        if element not in self._checked:
            if not self._skip or element in self.hierarchy:
                self.hierarchy.node(element)
            self._checked[element] = element
        element = self._checked[element]  # One copy of the text serves all collections.
        counts = self.counts[name]
        before, count = counts.get(element, 0), as_count(count, element)
        if count:
            counts[element] = as_count(before + count, element)
        if count and (amount is not None or element in self.amounts.get(name, ())):
            amounts = self.amounts.setdefault(name, {})
            added = count if amount is None else as_weight(amount, element, "amount")
            amounts[element] = amounts.get(element, before) + added


def _add_row(found: _Collections, layout: Layout, row: Row, number: int) -> None:
    table = layout.table
    name = str(number) if layout.id is None else row.cells[layout.id]
    if not name:
        raise InputError("the collection's id is missing. Fill it in on every row.")
    numbers = (row.cells[column] for column in (layout.count, layout.amount) if column is not None)
    if not any(row.cells[column] for column in layout.elements) and set(numbers) - {"", "0"}:
        found.without_element.append(table.place(row))
        return
    found.counts.setdefault(name, {})
    for column in layout.elements:
        cell = row.cells[column]
        if layout.is_grid and table.header:
            count = MARKS[cell.lower()] if cell.lower() in MARKS else _number(table, row, column)
            found.add(name, table.header[column], count)
            continue
        for element in split_elements(cell, found.hierarchy):
            count = 1 if layout.count is None else _number(table, row, layout.count)
            amount = None if layout.amount is None else _number(table, row, layout.amount)
            found.add(name, element, count, amount)


def _leave_out_totals(found: _Collections, layout: Layout) -> None:
    path = layout.table.path
    if totals := find_totals(found.counts):
        warn(f"{path}: left out totals of other rows: {listed(totals)}.")
    for name in totals:
        del found.counts[name]
    for name in filter(says_total, found.counts if layout.is_grid else ()):
        raise InputError(
            f"{path}: the row {name!r} is named like a total, but is not the sum of the others. "
            "Delete it, or rename it if it is a collection."
        )


def _number(table: Table, row: Row, column: int) -> float:
    value = table.number(row, column)
    return int(value) if value.is_integer() else value


def _add_record(found: _Collections, name: str, record: Any, columns: Columns) -> None:
    if not isinstance(record, dict):
        record = {ELEMENT_NAMES[0]: record}
    id_key = _key(record, columns, columns.id, ID_NAMES)
    key = _key(record, columns, next(iter(columns.element), None), ELEMENT_NAMES)
    if key is None:
        lists = [key for key, value in record.items() if isinstance(value, list | dict)]
        if len(lists) != 1:
            raise InputError('no key "elements" is here. Name the key with --element-column.')
        key = lists[0]
    if id_key is None:
        id_key = next((k for k, v in record.items() if k != key and isinstance(v, str | int)), None)
    name = name if id_key is None else as_name(record[id_key])
    if not name:
        raise InputError("the collection's id is missing. Give one in every record.")
    found.counts.setdefault(name, {})

    elements = record[key]
    count = record.get(_key(record, columns, columns.count, COUNT_NAMES), 1)
    amounts = record.get(_key(record, columns, columns.amount, ("amounts", *AMOUNT_NAMES)))
    if isinstance(elements, dict):
        counted = list(elements.items())
    elif isinstance(elements, list):
        counted = [(tuple(map(as_name, e)) if isinstance(e, list) else e, 1) for e in elements]
    else:
        counted = [(e, count) for e in split_elements(as_name(elements), found.hierarchy)]
    if isinstance(amounts, dict):
        for element in amounts.keys() - {as_name(element) for element, _ in counted}:
            raise InputError(f"{element!r} has an amount but is not among the elements.")
    seen = set()
    for element, count in counted:
        if isinstance(element, dict):
            _add_record(found, name, {ID_NAMES[0]: name} | _as_row(element), columns.as_hints())
            continue
        amount = amounts.get(as_name(element)) if isinstance(amounts, dict) else amounts
        # An element's amount is for all its copies, so a repeat adds none.
        amount = 0 if element in seen and amount is not None else _unquoted(amount)
        found.add(name, element, _unquoted(count), amount)
        seen.add(element)


def _unquoted(value: Any) -> Any:
    """A number that JSON holds as text, if it can be read in only one way."""
    numbers = set(readings(value).values()) if isinstance(value, str) else ()
    return next(iter(numbers)) if len(numbers) == 1 else value


def _as_row(item: dict[str, Any]) -> dict[str, Any]:
    """{"id": "milk", "count": 2} in a list of elements, as a record of a long table."""
    key = pick_key(item, (*ELEMENT_NAMES, "id", "name"))
    if key is None or isinstance(item[key], dict | list):
        raise InputError(f'{str(item)[:60]} names no element. Write {{"element": ...}}.')
    numbers = (pick_key(item, COUNT_NAMES), pick_key(item, AMOUNT_NAMES))
    return {ELEMENT_NAMES[0]: item[key]} | {key: item[key] for key in numbers if key}


def _key(record: dict[str, Any], columns: Columns, choice: Choice, names: tuple[str, ...]) -> Any:
    if columns.are_hints and choice is not None:
        return pick_key(record, (str(choice), *names))
    return pick_key(record, names, choice)
