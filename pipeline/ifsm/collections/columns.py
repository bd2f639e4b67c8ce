"""Which columns of a table hold ids, elements, counts and amounts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Self

from ifsm.base.errors import InputError
from ifsm.base.notices import warn
from ifsm.collections.bag import listed
from ifsm.collections.totals import may_say_total
from ifsm.files.columns import Choice, column_key, find_column
from ifsm.files.numbers import is_number, mostly_numbers
from ifsm.files.tables import Row, Table, read_table
from ifsm.hierarchy.names import NamedDag

_OWNERS = ("collection", "basket", "bag", "case", "order", "transaction", "query", "patient")
_PEOPLE = ("customer", "user", "document")
_THINGS = ("element", "item", "term", "product", "concept", "node", "code", "word", "synset")
ID_NAMES = (*(name + end for name in _OWNERS for end in ("", "_id")), "id")
ID_NAMES += tuple(name + end for name in _PEOPLE for end in ("", "_id"))
ELEMENT_NAMES = (*(name + end for name in _THINGS for end in ("s", "", "_id")), "hpo_id", "sku")
COUNT_NAMES = ("count", "counts", "quantity", "qty", "copies", "n")
AMOUNT_NAMES = ("amount", "weight", "weights", "spend")
ROWS_TO_JUDGE_BY = 200
MOST_PARTS_OF_NAME = 10
MARKS = {"": 0, "false": 0, "no": 0, "true": 1, "yes": 1, "x": 1}


@dataclass(frozen=True)
class Columns:
    """Columns by name or by number from 1, or keys in JSON. The rest are detected.

    >>> tree = ifsm.Hierarchy.read("docs/examples/music/genres.txt")
    >>> chosen = ifsm.Columns(id="customer", element=["item"], count=3)
    >>> len(ifsm.read_collections("docs/examples/music/purchases.csv", tree, columns=chosen))
    5
    """

    id: Choice = None
    element: Sequence[str | int] = ()
    count: Choice = None
    amount: Choice = None
    header: bool | None = None
    are_hints: bool = False
    """Whether a name that the file lacks is passed over."""

    def __post_init__(self) -> None:
        element = [self.element] if isinstance(self.element, str | int) else self.element
        object.__setattr__(self, "element", tuple(element))

    def as_hints(self) -> Self:
        return replace(self, are_hints=True)


@dataclass(frozen=True)
class Layout:
    table: Table
    id: int | None
    """None if each row is a collection, numbered from 1."""
    elements: list[int]
    count: int | None
    amount: int | None
    is_grid: bool
    """Whether the header names the elements, and cells hold their counts."""

    @classmethod
    def of(cls, path: Path, hierarchy: NamedDag, columns: Columns, rows: list[Row] | None) -> Self:
        given = (columns.id, *columns.element, columns.count, columns.amount)
        named = [name for name in given if isinstance(name, str) and not name.isdecimal()]
        names = (*named, *ID_NAMES, *ELEMENT_NAMES, *COUNT_NAMES, *AMOUNT_NAMES)
        table = table_of_elements(path, hierarchy, names, columns.header, rows)
        sample = _Sample(table, hierarchy)

        def pick(choice: Choice, *defaults: str) -> int | None:
            if columns.are_hints and choice in named and table.find(str(choice)) is None:
                choice = None
            return table.pick(defaults, choice)

        id = pick(columns.id, *ID_NAMES)
        elements = [column for name in columns.element if (column := pick(name)) is not None]
        if not elements and _is_grid(table, hierarchy):
            id = 0 if id is None and (table.header or ())[0] not in hierarchy else id
            if not columns.are_hints and (columns.count, columns.amount) != (None, None):
                raise InputError(
                    f"{path} has a column for each element, with counts in the cells, so "
                    "--count-column and --amount-column have no effect. Drop them."
                )
            return cls(table, id, _grid_columns(table, hierarchy, id), None, None, True)

        count, amount = pick(columns.count, *COUNT_NAMES), pick(columns.amount, *AMOUNT_NAMES)
        if columns.count is None and count == amount:
            count = None
        elif columns.amount is None and count == amount:
            amount = None
        spare = [i for i in range(table.width) if i not in (id, count, amount, *elements)]
        if table.header:
            elements = elements or sample.element_columns(table.header, spare)
            spare = [column for column in spare if column not in elements]
            if id is None and spare:
                id = next((column for column in spare if table.header[column]), spare[0])
            if columns.id is None and id is not None and len(elements) == 1:
                id = sample.owner_column(table.header, id, elements[0], spare)
            for column in spare if count is None and amount is None else ():
                if column != id and table.header[column] and sample.is_numeric(column):
                    warn(
                        f"{path}: column {table.header[column]!r} is not used. "
                        "To use it, give --count-column or --amount-column."
                    )
        else:
            if id is None and spare and sample.holds_ids(spare[0]):
                id = spare.pop(0)
            if count is None and amount is None and table.width == 3 and sample.holds_counts(2):
                count = spare.pop() if 2 in spare and id is not None else None
            elements = elements or spare
        if not elements:
            raise InputError(f"{path} has no column of elements. Name it with --element-column.")
        return cls(table, id, elements, count, amount, False)


class _Sample:
    """What the first rows say about each column."""

    def __init__(self, table: Table, hierarchy: NamedDag) -> None:
        self._table, self._hierarchy = table, hierarchy
        self._rows = [row.cells for row in table.sample()[:ROWS_TO_JUDGE_BY]]

    def _cells(self, column: int) -> list[str]:
        return [cells[column] for cells in self._rows if cells[column]]

    def is_numeric(self, column: int) -> bool:
        return mostly_numbers(self._cells(column))

    def known_share(self, column: int) -> float:
        cells = self._cells(column)
        return sum(_has_element(cell, self._hierarchy) for cell in cells) / max(len(cells), 1)

    def holds_ids(self, column: int) -> bool:
        """Numbers may be both ids and elements; then only rows of equal length have ids."""
        if self._table.width == 1:
            return False
        is_regular = self._table.width <= 3 and all(map(all, self._rows))
        if self.known_share(column) <= 0.5:
            return True
        if not self._hierarchy.lookup.has_every_word:
            return is_regular and self.is_numeric(column)
        cells = self._cells(column)
        if self.is_numeric(column) or all(len(cell) == 1 for cell in cells):
            return True
        is_long_table = is_regular and any(a == b for a, b in pairwise(cells))
        reading, fix = ("ids", "--element-column") if is_long_table else ("elements", "--id-column")
        warn(f"{self._table.path}: column {column + 1} is read as {reading}. If not, give {fix}.")
        return is_long_table

    def holds_counts(self, column: int) -> bool:
        return self.is_numeric(column) and (all(map(all, self._rows)) or not self.is_numeric(1))

    def owner_column(self, header: tuple[str, ...], id: int, element: int, spare: list[int]) -> int:
        """The column of ids. If `id` only numbers the rows of a long table, it is another."""
        owners = [name for name in ID_NAMES if name != "id"]
        others = [column for column in spare if column != id and header[column]]
        if not others or find_column([header[id]], owners) is not None:
            return id
        if any(len(split_elements(cell, self._hierarchy)) > 1 for cell in self._cells(element)):
            return id
        if id in self._repeating:
            return id
        named = self._table.find(*owners)
        if named is not None and named in others and named in self._repeating:
            warn(
                f"{self._table.path}: column {header[id]!r} differs on every row, so the "
                f"collections are those of {header[named]!r}. To choose, give --id-column."
            )
            return named
        if self.is_numeric(id) and (groups := [header[i] for i in others if i in self._repeating]):
            raise InputError(
                f"{self._table.path}: column {header[id]!r} seems to number the rows, so each "
                "collection would have one element. Choose the ids with --id-column, from: "
                f"{', '.join([*groups, header[id]])}."
            )
        return id

    @cached_property
    def _repeating(self) -> set[int]:
        """The columns in which a value recurs."""
        unique: dict[int, set[str]] = {column: set() for column in range(self._table.width)}
        for row in self._table:
            for column, cell in enumerate(row.cells):
                if cell and (seen := unique.get(column)) is not None:
                    if cell in seen:
                        del unique[column]
                    seen.add(cell)
            if not unique:
                break
        return set(range(self._table.width)) - unique.keys()

    def element_columns(self, header: tuple[str, ...], spare: list[int]) -> list[int]:
        shares = {column: self.known_share(column) for column in spare}
        known = [column for column in spare if shares[column] > 0.5]
        known = [column for column in known if not self.is_numeric(column)] or known
        named = self._table.find(*ELEMENT_NAMES)
        if named is not None and named in spare and (shares[named] or not known):
            known = [named]
        # A list runs on under "item 1", "item 2", or under no header at all.
        stems = [re.sub(r"\d+$", "", column_key(name)) for name in header]
        found = {stems[column] for column in known} - {""}
        if len(found) > 1:
            choices = ", ".join(header[column] for column in known)
            raise InputError(
                f"{self._table.path}: several columns hold elements ({choices}). "
                "Choose with --element-column."
            )
        first = (known or spare[-1:] or [len(header)])[0]
        return [
            i for i in spare if i == first or stems[i] in found or (i > first and not header[i])
        ]


def table_of_elements(
    path: Path,
    hierarchy: NamedDag,
    names: Sequence[str],
    header: bool | None,
    rows: list[Row] | None,
) -> Table:
    """A table whose first row is data if it names an element, and otherwise may be a header."""
    table = read_table(path, names=names, header=header, rows=rows)
    if header is not None or rows is not None:
        return table
    expected = set(map(column_key, names))
    if hierarchy.lookup.has_every_word:
        _announce_header(table, expected)
        return table
    if table.header:
        known = sum(cell in hierarchy and column_key(cell) not in expected for cell in table.header)
        is_data = 2 * known >= max(sum(map(bool, table.header)) - 1, 1)
        if is_data and table.find(*ID_NAMES) is None and not _is_grid(table, hierarchy):
            return read_table(path, names=names, header=False)
        return table
    first, *rest = table.sample()[:ROWS_TO_JUDGE_BY]
    if any(_has_element(cell, hierarchy) or is_number(cell) for cell in first.cells):
        return table
    recurs = any(row.cells[0] == first.cells[0] for row in rest)
    is_partial = table.width > 1 and not first.cells[1]
    if not rest or recurs or is_partial or any(map(hierarchy.lookup.suggestion, first.cells[1:])):
        return table
    warn(f"{path}: {table.place(first)} names no element, so it is read as the header.")
    return read_table(path, names=names, header=True)


def _announce_header(table: Table, expected: set[str]) -> None:
    """Where any word is an element, only the expected names or a digit tell a header from data."""
    if table.header and not expected.issuperset(map(column_key, filter(None, table.header))):
        warn(f"{table.path}: the first row is read as the header. If it is not, give --no-header.")
    elif not table.header and not re.search(r"\d", "".join(table.sample()[0].cells)):
        warn(f"{table.path}: the first row is read as data. If it is the header, give --header.")


def _is_grid(table: Table, hierarchy: NamedDag) -> bool:
    if not table.header or table.find(*ELEMENT_NAMES) is not None:
        return False
    rows = [row.cells for row in table.sample()[:20]]
    known = unknown = 0
    for column, name in enumerate(table.header[1:], 1):
        texts = [cells[column] for cells in rows if not _is_count(cells[column])]
        elements = sum(len(text) > 1 and _has_element(text, hierarchy) for text in texts)
        is_known = name in hierarchy
        if elements and (is_known or 2 * elements > len(texts)):
            return False
        known += is_known
        # Totals and remarks say nothing either way.
        unknown += not (is_known or may_say_total(name) or texts)
    others = table.width - 1 - known
    return known > others or (known > unknown and known > 1)


def _grid_columns(table: Table, hierarchy: NamedDag, id: int | None) -> list[int]:
    """The columns of elements. One with counts under an unknown name stays, to be reported."""
    header = table.header or ()
    columns = [column for column in range(table.width) if column != id]
    unknown = [column for column in columns if header[column] not in hierarchy]
    balance = dict.fromkeys(unknown, 0)
    for row in table if unknown else ():
        for column in unknown:
            if cell := row.cells[column]:
                balance[column] += 1 if _is_count(cell) else -1
    left_out = [i for i in unknown if balance[i] <= 0 or may_say_total(header[i])]
    if left_out:
        names = listed([header[column] or f"column {column + 1}" for column in left_out])
        warn(f"{table.path}: left out columns of totals or remarks: {names}.")
    return [column for column in columns if column not in left_out]


def _is_count(cell: str) -> bool:
    return cell.lower() in MARKS or is_number(cell)


def _has_element(cell: str, hierarchy: NamedDag) -> bool:
    return any(element in hierarchy for element in split_elements(cell, hierarchy))


def split_elements(cell: str, hierarchy: NamedDag) -> list[str]:
    """The elements in a cell: itself if the hierarchy has it, or else the items of a list."""
    if not cell or cell in hierarchy:
        return [cell] if cell else []
    inner = cell[1:-1] if cell[0] + cell[-1] in ("[]", "{}") else cell
    for separator in "|;\n, ":
        items = list(filter(None, (item.strip().strip("'\"") for item in inner.split(separator))))
        if separator == ",":
            items = _with_commas_in_names(items, hierarchy)
        known = sum(item in hierarchy for item in items)
        # Names hold spaces too, so it takes more to believe in those.
        if known > (len(items) / 2 if separator == " " else 0):
            return items
    return [cell] if inner.strip() else []


def _with_commas_in_names(items: list[str], hierarchy: NamedDag) -> list[str]:
    """The longest run of items that is one name, such as "Rash, mild", is read as that name."""
    joined, start = [], 0
    while start < len(items):
        end = start + 1
        if end < len(items) and hierarchy.lookup.may_precede_comma(items[start]):
            ends = range(min(len(items), start + MOST_PARTS_OF_NAME), end, -1)
            end = next((e for e in ends if ", ".join(items[start:e]) in hierarchy), end)
        joined.append(", ".join(items[start:end]))
        start = end
    return joined
