"""Tables and JSON with a column of text, and tables of surface triples."""

import re
from collections.abc import Iterator
from pathlib import Path

from ifsm.base.errors import InputError
from ifsm.corpus.documents import CountedTriple, RawItem
from ifsm.corpus.formats.options import ReadOptions
from ifsm.corpus.text.cleaning import clean_characters
from ifsm.files.faults import own_fault
from ifsm.files.records import Record, expected_names, json_texts, table_texts
from ifsm.files.tables import Row, Table, read_table

ROLE_NAMES = {
    "verb": ("verb", "predicate", "relation"),
    "subject": ("noun1", "subject", "subj"),
    "object": ("noun2", "object", "obj"),
}
COUNT_NAMES = ("frequency", "count", "freq", "counts", "n", "occurrences")
TRIPLE_NAMES = tuple(name for names in ROLE_NAMES.values() for name in names)
LARGEST_COUNT = 10**12
MOST_HEADINGS = 2  # rows
_TRIPLE_TYPE = re.compile(r"(so)|([so])-(\S.*)", re.IGNORECASE)


def read_json(path: Path, options: ReadOptions) -> Iterator[Record]:
    return json_texts(path, options.text_column, options.id_column)


def read_rows(path: Path, options: ReadOptions) -> Iterator[RawItem]:
    names = expected_names(options.text_column, options.id_column)
    table = read_table(path, names=(*names, *TRIPLE_NAMES), list_separator="\n\n")
    is_triples = all(table.find(*role) is not None for role in ROLE_NAMES.values())
    chosen = filter(str.strip, (options.text_column or "").split(","))
    if is_triples and table.find(*chosen) is None:
        return _triples(table)
    headings = set(map(table.place, _headings(table, names)))
    records = table_texts(table, options.text_column, options.id_column)
    return (record for record in records if record.place not in headings and not _is_total(record))


def _headings(table: Table, names: tuple[str, ...]) -> list[Row]:
    """What a survey's export has above its answers, other than a plain header."""
    rows = table.sample()
    is_bare = table.width == 1 and table.header is None
    for count, row in enumerate(rows[:MOST_HEADINGS], 1):
        # Qualtrics has the questions' wording, and under it their ids.
        if row.cells[0].startswith('{"ImportId":') or (is_bare and row.cells[0].lower() in names):
            return rows[:count]
    questions = [row for row in rows if row.cells[0].endswith("?")]
    return questions if is_bare and len(rows) > 2 and questions == rows[:1] else []


def _is_total(record: Record) -> bool:
    return not record.text and (record.id or "").lower().rstrip("s:") in ("total", "grand total")


def read_triples(path: Path, options: ReadOptions) -> Iterator[CountedTriple]:
    return _triples(read_table(path, names=TRIPLE_NAMES))


def _triples(table: Table) -> Iterator[CountedTriple]:
    *columns, count_column = (table.find(*names) for names in (*ROLE_NAMES.values(), COUNT_NAMES))
    if table.header is None and table.width in (3, 4):
        columns, count_column = [1, 0, 2], 3 if table.width == 4 else None
    roles = {role: at for role, at in zip(ROLE_NAMES, columns, strict=True) if at is not None}
    if len(roles) < len(ROLE_NAMES):
        raise InputError(
            f"{table.path} is not a table of triples. "
            "Give it the columns subject, verb, object and, if you like, count."
        )
    type_column = table.find("type")
    for row in table:
        with own_fault():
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
