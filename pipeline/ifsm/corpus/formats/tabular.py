"""Tables with a column of text, and tables of surface triples."""

import re
from collections.abc import Iterator
from pathlib import Path

from ifsm.base.errors import InputError
from ifsm.corpus.cleaning import clean_characters, passages
from ifsm.corpus.documents import CountedTriple, Item
from ifsm.corpus.formats.columns import TEXT_NAMES, listed_columns, obvious_text_column
from ifsm.corpus.formats.options import ReadOptions
from ifsm.files.tables import Row, Table, read_table

ROLE_NAMES = {
    "verb": ("verb", "predicate", "relation"),
    "subject": ("noun1", "subject", "subj"),
    "object": ("noun2", "object", "obj"),
}
COUNT_NAMES = ("frequency", "count", "freq", "counts", "n", "occurrences")
TRIPLE_NAMES = tuple(name for names in ROLE_NAMES.values() for name in names)
LARGEST_COUNT = 10**12
_TRIPLE_TYPE = re.compile(r"(so)|([so])-(\S.*)", re.IGNORECASE)


def read_rows(path: Path, options: ReadOptions) -> Iterator[Item]:
    chosen = options.text_column if listed_columns(options.text_column or "") else None
    named = [name for name in listed_columns(chosen or "") if not name.isdecimal()]
    table = read_table(path, names=(*TEXT_NAMES, *TRIPLE_NAMES, *named, "id", "title", "label"))
    is_triples = all(table.find(*names) is not None for names in ROLE_NAMES.values())
    if is_triples and (chosen is None or table.find(*named) is None):
        yield from _triples(table)
        return
    columns = _text_columns(table, chosen)
    may_overflow = table.header is not None and not any(table.header[max(columns) + 1 :])
    for row in table:
        if may_overflow and any(row.cells[max(columns) + 1 :]):
            raise table.error(
                row, "there are more cells than headers. Put quotes around text with separators."
            )
        for column in columns:
            yield from passages(row.cells[column], table.place(row), options.lines)


def read_triples(path: Path, options: ReadOptions) -> Iterator[CountedTriple]:
    return _triples(read_table(path, names=TRIPLE_NAMES))


def _text_columns(table: Table, chosen: str | None) -> list[int]:
    if chosen is not None:
        names = [chosen] if table.find(chosen) is not None else listed_columns(chosen)
        return [table.column(name) for name in names]
    header = table.header or ("",) * table.width
    labels = [
        name if name and table.find(name) == column else str(column + 1)
        for column, name in enumerate(header)
    ]
    rows = table.sample()
    samples = {label: [row.cells[column] for row in rows] for column, label in enumerate(labels)}
    return [labels.index(obvious_text_column(table.path, samples))]


def _triples(table: Table) -> Iterator[CountedTriple]:
    if table.header is None and table.width in (3, 4):
        roles = {"verb": 1, "subject": 0, "object": 2}
        count_column = 3 if table.width == 4 else None
    else:
        found = {role: table.find(*names) for role, names in ROLE_NAMES.items()}
        roles = {role: column for role, column in found.items() if column is not None}
        count_column = table.find(*COUNT_NAMES)
    if len(roles) < len(ROLE_NAMES):
        raise InputError(
            f"{table.path} is not a table of triples. "
            "Give it the columns subject, verb, object and, if you like, count."
        )
    type_column = table.find("type")
    for row in table:
        verb, noun1, noun2 = (_word(table, row, column, role) for role, column in roles.items())
        kind = "SO" if type_column is None else _triple_type(table, row, type_column)
        if count := 1 if count_column is None else _count(table, row, count_column):
            yield CountedTriple(kind, verb, noun1, noun2, count)


def _word(table: Table, row: Row, column: int, role: str) -> str:
    if word := "_".join(clean_characters(row.cells[column]).split()):
        return word
    raise table.error(row, f"the {role} is missing. Fill it in or remove the row.")


def _triple_type(table: Table, row: Row, column: int) -> str:
    if match := _TRIPLE_TYPE.fullmatch(row.cells[column] or "SO"):
        return "SO" if match[1] else f"{match[2].upper()}-{match[3].lower()}"
    raise table.error(
        row, f"{row.cells[column]!r} is not a triple type. Write SO, or one like O-with or S-to."
    )


def _count(table: Table, row: Row, column: int) -> int:
    # A count is whole, so a mark before three digits can only set off thousands.
    grouped = re.fullmatch(r"[1-9]\d{0,2}([,.])(?!000$)\d{3}(\1\d{3}){0,3}", row.cells[column])
    count = float(grouped[0].replace(grouped[1], "")) if grouped else table.number(row, column)
    if not (count.is_integer() and 0 <= count <= LARGEST_COUNT):
        raise table.error(
            row, f"the count {row.cells[column]} is not a whole number from 0 to {LARGEST_COUNT:,}."
        )
    return int(count)
