"""JSON Lines, or a JSON array, of records or strings."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import TextIO

from ifsm.base.errors import InputError, did_you_mean
from ifsm.corpus.cleaning import passages
from ifsm.corpus.documents import Passage
from ifsm.corpus.formats.columns import is_prose, listed_columns, obvious_text_column
from ifsm.corpus.formats.options import ReadOptions
from ifsm.files.tables import column_key
from ifsm.files.text import LONGEST_RECORD, open_text, too_long

DEEPEST_NESTING = 100
BLOCK_CHARACTERS = 1 << 18
SAMPLE_RECORDS = 200
_BETWEEN_RECORDS = re.compile(r"[\s,\ufeff\x1a]*")
_BARE_STRING = "text"  # the field name for a record that is only a string

Fields = dict[str, list[str]]
_field_key = lru_cache(maxsize=1024)(column_key)


def read_json(path: Path, options: ReadOptions) -> Iterator[Passage]:
    with open_text(path, limit_lines=False) as text:
        records = _records(text, path)
        sample = _first_records(records)
        if not sample:
            return
        wanted = _text_fields(path, [fields for _, fields in sample], options.text_column)
        keys = list(map(_field_key, wanted))
        for line, fields in chain(sample, records):
            found = [name for key in keys for name in fields if _field_key(name) == key]
            if not found and options.text_column is None:
                _refuse_text_elsewhere(fields, wanted[0], f"{path}, line {line}")
            for name in found:
                for value in fields[name]:
                    yield from passages(value, f"line {line}", options.lines)


def _first_records(records: Iterator[tuple[int, Fields]]) -> list[tuple[int, Fields]]:
    sample, size = [], 0
    for record in records:
        sample.append(record)
        size += sum(len(value) for values in record[1].values() for value in values)
        if len(sample) == SAMPLE_RECORDS or size > LONGEST_RECORD // 10:
            break
    return sample


def _text_fields(path: Path, sample: list[Fields], option: str | None) -> list[str]:
    values: Fields = defaultdict(list)
    for fields in sample:
        for name, texts in fields.items():
            values[name] += texts[:SAMPLE_RECORDS]
    if not values:
        raise InputError(f"{path} holds no text: its records have no string fields.")
    if option is None:
        return [obvious_text_column(path, values)]
    known = set(map(column_key, values))
    wanted = [option] if column_key(option) in known else listed_columns(option)
    for name in wanted:
        if column_key(name) not in known:
            raise InputError(
                f"{path} has no text field {name!r}.{did_you_mean(name, values)} "
                f"Choose from: {', '.join(list(values)[:30])}."
            )
    return wanted


def _refuse_text_elsewhere(fields: Fields, wanted: str, where: str) -> None:
    for name, values in fields.items():
        if any(map(is_prose, values)):
            raise InputError(
                f"{where}: the record has text in {name!r} but no field {wanted!r}. "
                f"Give --text-column {wanted},{name} to read both, or name the one to read."
            )


def _records(text: TextIO, path: Path) -> Iterator[tuple[int, Fields]]:
    """The line and string fields of each top-level value, or of each member of such an array."""
    decoder = json.JSONDecoder(parse_int=float)  # Python refuses very long integers.
    buffer, position, line = "", 0, 1
    in_array = False

    def read_more() -> bool:
        nonlocal buffer, position
        unread = len(buffer) - position
        if unread > LONGEST_RECORD:
            raise too_long(f"{path}, line {line}", "the record")
        more = text.read(min(max(BLOCK_CHARACTERS, unread), LONGEST_RECORD + 1 - unread))
        buffer, position = buffer[position:] + more, 0
        return bool(more)

    while position < len(buffer) or read_more():
        gap = _BETWEEN_RECORDS.match(buffer, position)
        end = gap.end() if gap else position
        if end == position and buffer[position] == ("]" if in_array else "["):
            in_array, end = not in_array, position + 1
        elif end == position:
            try:
                record, end = decoder.raw_decode(buffer, position)
                fields = _string_fields(record)
            except json.JSONDecodeError as error:
                # No JSON token spans lines, so more text cannot mend a line that has ended.
                if buffer.find("\n", error.pos) < 0 and read_more():
                    continue
                raise InputError(
                    f"{path}, line {line}: the record that starts here is not valid JSON "
                    f"({error.msg.removesuffix(' at').lower()}). Mend or remove it."
                ) from None
            except RecursionError:
                raise InputError(
                    f"{path}, line {line}: the record is nested deeper than the limit of "
                    f"{DEEPEST_NESTING} levels. Flatten it."
                ) from None
            yield line, fields
        line += buffer.count("\n", position, end)
        position = end
    if in_array:
        raise InputError(f"{path}, line {line}: the JSON array is cut off. Copy the file again.")


def _string_fields(record: object) -> Fields:
    """A record's strings by dotted path, as in "meta.title". A list adds no step to the path."""
    fields: Fields = defaultdict(list)

    def collect(value: object, name: str, depth: int) -> None:
        if depth > DEEPEST_NESTING:
            raise RecursionError
        if isinstance(value, str):
            fields[name or _BARE_STRING].append(value)
        elif isinstance(value, dict):
            for key, member in value.items():
                collect(member, f"{name}.{key}" if name else key, depth + 1)
        elif isinstance(value, list):
            for member in value:
                collect(member, name, depth + 1)

    collect(record, "", 0)
    return fields
