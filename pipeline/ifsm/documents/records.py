"""Documents in JSON. Unlike a corpus, they need the records kept apart, and their ids."""

from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from ifsm.base.errors import InputError, did_you_mean
from ifsm.corpus.formats.columns import TEXT_NAMES, listed_columns, obvious_text_column
from ifsm.hierarchy.readers.json_values import (
    find_key,
    has_a_record_on_each_line,
    json_lines,
    read_json,
)
from ifsm.hierarchy.values import as_name

ID_NAMES = ("id", "doc_id", "document_id")
SAMPLE_RECORDS = 200

Fields = dict[str, list[Any]]


class Record(NamedTuple):
    place: str
    id: str
    """Empty if the file gives none."""
    text: str


def json_records(path: Path, text_column: str | None, id_column: str | None) -> list[Record]:
    """From JSON Lines, a list of records or strings, {id: text}, or one record."""
    found = {place: _fields(record) for place, record in _values(path, text_column)}
    samples: Fields = defaultdict(list)
    for fields in found.values():
        for name, values in fields.items():
            if len(samples[name]) < SAMPLE_RECORDS:
                samples[name] += values
    texts = {name: strings for name, values in samples.items() if (strings := _strings(values))}
    if not texts:
        raise InputError(f"{path} holds no text: its records have no string fields.")
    if text_column is None:
        wanted = [obvious_text_column(path, texts)]
    else:
        names = [text_column] if find_key(texts, text_column) else listed_columns(text_column)
        wanted = [_field(path, name, texts) for name in names]
    id_field = _field(path, id_column, samples) if id_column else find_key(samples, *ID_NAMES)

    def values_of(fields: Fields, name: str | None) -> list[Any]:
        return fields.get(find_key(fields, name) or "", [])

    return [
        Record(
            place,
            as_name(next(iter(values_of(fields, id_field)), None)),
            "\n\n".join(text for name in wanted for text in _strings(values_of(fields, name))),
        )
        for place, fields in found.items()
    ]


def _values(path: Path, text_column: str | None) -> list[tuple[str, Any]]:
    if has_a_record_on_each_line(path):
        return [(f"line {line}", record) for line, record in json_lines(path)]
    value = read_json(path)
    if isinstance(value, dict):
        lists = [item for item in value.values() if isinstance(item, list) and item]
        if len(lists) == 1 and all(isinstance(item, dict) for item in lists[0]):
            value = value if find_key(value, *TEXT_NAMES) else lists[0]
        elif not find_key(value, *TEXT_NAMES, *ID_NAMES, *listed_columns(text_column or "")):
            value = [
                {"id": id} | (item if isinstance(item, dict) else {"text": item})
                for id, item in value.items()
            ]
    if not isinstance(value, list):
        return [("", value)]
    return [(f"record {number}", record) for number, record in enumerate(value, 1)]


def _fields(record: Any) -> Fields:
    """A record's values by dotted path, as in "meta.title". A bare string is its "text"."""
    fields: Fields = defaultdict(list)
    waiting = [("", record)]
    while waiting:
        name, value = waiting.pop()
        if isinstance(value, dict):
            waiting += [(f"{name}.{key}" if name else key, value[key]) for key in reversed(value)]
        elif isinstance(value, list):
            waiting += [(name, item) for item in reversed(value)]
        else:
            fields[name or "text"].append(value)
    return fields


def _strings(values: list[Any]) -> list[str]:
    return [value for value in values if isinstance(value, str)]


def _field(path: Path, name: str, known: dict[str, Any]) -> str:
    if (key := find_key(known, name)) is None:
        raise InputError(
            f"{path} has no field {name!r}.{did_you_mean(name, known)} "
            f"Choose from: {', '.join(list(known)[:30])}."
        )
    return key
