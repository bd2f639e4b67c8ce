"""The one reader of texts and their ids, from the rows of a table or the records of JSON."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ifsm.base.errors import InputError
from ifsm.files.columns import MOST_LISTED, column_key, field_of, find_column, pick_column
from ifsm.files.faults import broken_record
from ifsm.files.json_values import DEEPEST_RECORD, JsonRecord, json_records, too_deep
from ifsm.files.rows import as_name, first_rows, tidy_cells
from ifsm.files.tables import Table

TEXT_NAMES = (
    *("text", "body", "content", "contents", "sentence", "document", "article", "passage"),
    *("paragraph", "abstract", "review", "message", "comment", "full_text", "tweet"),
)
ID_NAMES = ("id", "doc_id", "document_id")
# These mark a header, but do not settle which column is the text.
OTHER_NAMES = ("title", "label", "question", "answer", "response", "feedback")
FEWEST_WORDS_IN_PROSE = 3

Fields = dict[str, list[Any]]


class Record(NamedTuple):
    """Text as a file holds it. A row with several columns of text is a record for each."""

    text: str | Iterator[str]
    """A plain file is one record, so its text is streamed in blocks of whole lines."""
    place: str
    id: str | None = None
    """Empty for a document without an id, and None for a part of a file that is one document."""
    lines: Literal["auto", "wrapped", "separate", "flowing"] | None = None
    """What a line end means, if the format settles that."""


def expected_names(text_column: str | None, id_column: str | None) -> tuple[str, ...]:
    """The names that mark a table's header, or an object that is a record."""
    chosen = [text_column or "", *_listed(text_column), id_column or ""]
    return (*filter(None, chosen), *TEXT_NAMES, *ID_NAMES, *OTHER_NAMES)


def table_texts(table: Table, text_column: str | None, id_column: str | None) -> Iterator[Record]:
    header, samples = table.names, table.sampled()
    id = table.pick(ID_NAMES, id_column)
    columns = _text_columns(table.path, header, samples, text_column)
    after = max(columns) + 1
    if any(header[after:]):
        # Unnamed columns at the end are an overflow, if few rows reach into them.
        named, rows = len(tidy_cells(header)), table.sample()
        is_rare = 2 * sum(any(row.cells[named:]) for row in rows) <= len(rows)
        after = named if is_rare else table.width
    may_overflow = table.header is not None and not any(header[after:])
    for row in table:
        if may_overflow and any(row.cells[after:]):
            fault = "there are more cells than headers. Put quotes around text with separators."
            broken_record(table.error(row, fault))
            continue
        for column in columns:
            yield Record(row.cells[column], table.place(row), "" if id is None else row.cells[id])


def json_texts(path: Path, text_column: str | None, id_column: str | None) -> Iterator[Record]:
    outer = [name.partition(".")[0] for name in _listed(text_column)]
    names = (*expected_names(text_column, id_column), *outer, "url")
    found = json_records(path, names, (*TEXT_NAMES, *filter(None, outer)))
    records = ((record, _fields(record, path)) for record in found)
    sample = first_rows(records, lambda pair: len(str(pair[1])))
    if not sample:
        return
    strings: Fields = defaultdict(list)
    for _, fields in sample:
        for name, values in fields.items():
            strings[name] += _strings(values)
    header = [name for name in strings if strings[name]]
    if not header:
        raise InputError(f"{path} holds no text: its records have no string fields.")
    columns = _text_columns(path, header, [strings[name] for name in header], text_column)
    wanted = [header[column] for column in columns]
    id = pick_column(list(strings), ID_NAMES, id_column, path)
    id_name = None if id is None else list(strings)[id]

    for record, fields in chain(sample, records):
        values = [value for name in wanted for value in _values(fields, name)]
        if not values and text_column is None:
            _refuse_text_elsewhere(fields, wanted[0], f"{path}, {record.place}")
        ids = _values(fields, id_name) if id_name else ()
        for text in _strings(values) or [""]:
            yield Record(text, record.place, as_name(ids[0] if ids else record.key))


def _fields(record: JsonRecord, path: Path) -> Fields:
    """A record's values by dotted path, as in "meta.title". A bare string is its "text"."""
    fields: Fields = defaultdict(list)

    def collect(value: object, name: str, depth: int) -> None:
        if depth > DEEPEST_RECORD:
            raise too_deep(f"{path}, {record.place}")
        if isinstance(value, dict):
            for key, member in value.items():
                collect(member, f"{name}.{key}" if name else key, depth + 1)
        elif isinstance(value, list) and (joined := _rich_text(value)):
            collect(joined, name, depth + 1)
        elif isinstance(value, list):
            for member in value:
                collect(member, name, depth + 1)
        else:
            fields[name or "text"].append(value)

    collect(record.value, "", 0)
    return fields


def _rich_text(pieces: list[Any]) -> str:
    """Strings among objects with a "text" are one text, of which some runs are bold or links."""
    texts = _strings([own.get("text") if isinstance(own, dict) else own for own in pieces])
    return "".join(texts) if 0 < len(_strings(pieces)) < len(texts) == len(pieces) else ""


def _values(fields: Fields, name: str) -> list[Any]:
    return fields.get(name) or field_of(fields, name) or []


def _strings(values: list[Any]) -> list[str]:
    return [value for value in values if isinstance(value, str)]


def _refuse_text_elsewhere(fields: Fields, wanted: str, where: str) -> None:
    for name, values in fields.items():
        if any(map(_is_prose, _strings(values))):
            raise InputError(
                f"{where}: the record has text in {name!r} but no field {wanted!r}. "
                f"Give --text-column {wanted},{name} to read both, or name the one to read."
            )


def _text_columns(
    path: Path, header: Sequence[str], samples: Sequence[Sequence[str]], choice: str | None
) -> list[int]:
    """The columns that a user chose, or the one that its name or its values mark as the text."""
    if choice and (names := _listed(choice)):
        names = names if find_column(header, [choice]) is None else [choice]
        picked = (pick_column(header, (), name, path) for name in names)
        return [column for column in picked if column is not None]
    columns = [i for i, name in enumerate(header) if find_column([name], ID_NAMES) is None]
    if not columns:
        raise InputError(f"{path} has ids but no text. Add a column named text.")
    last_step = [column_key(name.rpartition(".")[2]) for name in header]
    named = [i for i in columns if last_step[i] in map(column_key, TEXT_NAMES)]
    prose = [i for i in columns if 2 * sum(map(_is_prose, samples[i])) > sum(map(bool, samples[i]))]
    for candidates in (
        [i for i in columns if column_key(header[i]) == "text"][:1],
        [i for i in prose if last_step[i] == "text"],
        [i for i in prose if i in named],
        prose or named or list(range(len(header))),
    ):
        if len(candidates) == 1:
            return candidates
    listed = [header[i] or str(i + 1) for i in prose or columns]
    raise InputError(
        f"{path}: it is not clear which column holds the text. Choose with --text-column, "
        f"one or several of: {', '.join(listed[:MOST_LISTED])}."
    )


def _listed(choice: str | None) -> list[str]:
    """The columns in a setting such as "title,body"."""
    return [name.strip() for name in (choice or "").split(",") if name.strip()]


def _is_prose(text: str) -> bool:
    return len(text.split(maxsplit=FEWEST_WORDS_IN_PROSE)) >= FEWEST_WORDS_IN_PROSE
