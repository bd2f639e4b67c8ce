"""The values in a JSON file: the whole of it, or its records one at a time."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import ijson

from ifsm.base.errors import InputError
from ifsm.files.columns import pick_key
from ifsm.files.faults import own_fault
from ifsm.files.text import (
    LINES_SUFFIXES,
    LONGEST_RECORD,
    format_suffix,
    read_blocks,
    read_lines,
    read_start,
    read_text,
    too_long,
)

DEEPEST_RECORD = 100
LINES_TO_JUDGE_BY = 10
_AROUND_A_LINE = " \t\n,\ufeff\x1a"
_NESTING = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
# Python writes NaN, huge integers and halves of characters, all of which ijson refuses.
_ODD_NUMBER = re.compile(r'":(?<=\w":) ?(?:NaN|-?Infinity|(-?\d{19,})(?![\d.eE]))')
_HALF_CHARACTER = re.compile(r"(\\\\|\\u[dD][89abAB]..\\u[dD][c-fC-F]..)|\\u[dD][89a-fA-F]..")


class JsonRecord(NamedTuple):
    place: str
    value: Any
    key: str | None = None
    """Its id, if the file is {id: record}."""


def read_json(path: Path) -> Any:
    """A file that is one value, as a hierarchy is."""
    return _parse(read_text(path), path)


def json_records(
    path: Path, names: Collection[str], text_names: Collection[str] | None = None
) -> Iterator[JsonRecord]:
    """The records of JSON Lines, of an array, of a series of objects, or of {id: record}.

    An object with one of `names` is itself a record. Records of text have `text_names` too. An
    object with none of those may wrap them, as {"version": 1, "data": [{...}]} does.
    """
    are_texts = text_names is not None
    if _is_json_lines(path, are_texts):
        for number, line in enumerate(read_lines(path), 1):
            if line := line.strip(_AROUND_A_LINE):
                with own_fault():
                    yield JsonRecord(f"line {number}", _parse(line, path, number))
        return
    kinds = _Stream(path).outline()
    lists = [key for key, kind in kinds.items() if kind == "objects"]
    stream = _Stream(path)
    if text_names and len(lists) == 1 and not pick_key(kinds, text_names):
        values = stream.values_under(lists[0])
    elif _is_keyed(kinds, names, are_texts) and format_suffix(path) not in LINES_SUFFIXES:
        yield from (JsonRecord(f"record {key!r}", value, key) for key, value in stream.members())
        return
    else:
        values = stream.values()
    yield from (JsonRecord(f"record {number}", value) for number, value in enumerate(values, 1))


def _is_json_lines(path: Path, are_texts: bool) -> bool:
    """People give JSON and JSON Lines each other's suffix, so it counts only for a single line."""
    first, _, rest = read_start(path).lstrip().partition("\n")
    try:
        value = _parse(first.strip(_AROUND_A_LINE), path)
    except InputError:
        # The first record may be a broken one. Other JSON has indents, or commas at line ends.
        lines = [line for line in rest.splitlines() if line.strip()][:LINES_TO_JUDGE_BY]
        whole = sum(line[0] == "{" and _is_value(line, path) for line in lines)
        return 2 * whole > len(lines) and not first.rstrip().endswith("[")
    is_array = isinstance(value, list) and all(isinstance(item, dict) for item in value)
    return bool(rest.strip()) or (
        format_suffix(path) in LINES_SUFFIXES and not (is_array or are_texts)
    )


def _is_value(line: str, path: Path) -> bool:
    try:
        _parse(line, path)
    except InputError:
        return False
    return True


def _is_keyed(kinds: dict[str, str], names: Collection[str], are_texts: bool) -> bool:
    """A string beside a number or an object is a field of a record, and not one of many texts."""
    found = set(kinds.values())
    is_mixed = are_texts and "string" in found and found & {"number", "boolean", "start_map"}
    return bool(kinds) and not is_mixed and not pick_key(kinds, names)


def _distinct(pairs: list[tuple[str, Any]], where: object = None) -> dict[str, Any]:
    if len(value := dict(pairs)) == len(pairs):
        return value
    [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
    fault = f"an object has the key {key!r} twice. Merge the two."
    raise InputError(f"{where}: {fault}" if where else fault)


_DECODER = json.JSONDecoder(object_pairs_hook=_distinct)


def _parse(text: str, path: Path, line: int | None = None) -> Any:
    """The value in a whole file, or in one `line` of it."""
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        line, fault = line or error.lineno, _invalid(error.msg.removesuffix(" at"))
    except RecursionError:
        fault = "the JSON is nested beyond the limit of about 900 brackets. Flatten it."
    except ValueError as error:
        fault = str(error)
    raise InputError(f"{path}, line {line}: {fault}" if line else f"{path}: {fault}")


def _invalid(cause: str) -> str:
    return f"this is not valid JSON ({cause}). Mend it, or copy the file again if it is cut off."


class _Stream:
    """One pass over ijson's events. Its own `items` has no bound on a record's size or depth."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._record_number = self._record_size = 0
        self._events: Iterator[tuple[str, Any]] = chain.from_iterable(self._batches())

    def outline(self) -> dict[str, str]:
        """The kind of value under each key, if the file is a single object."""
        if next(self._events, ("", None))[0] != "start_map":
            return {}
        kinds = []
        for _, key in self._until("end_map"):
            kind, _ = next(self._events)
            if kind == "start_array":
                items = {self._skip(event) for event, _ in self._until("end_array")}
                kinds.append((key, "objects" if items == {"start_map"} else "list"))
            else:
                kinds.append((key, self._skip(kind)))
        return {} if next(self._events, None) else _distinct(kinds, self._path)

    def values(self) -> Iterator[Any]:
        """Each top-level value, or each item of such an array."""
        for event in self._events:
            items = self._until("end_array") if event[0] == "start_array" else [event]
            yield from map(self._record, items)

    def members(self) -> Iterator[tuple[str, Any]]:
        next(self._events)
        return ((key, self._record(next(self._events))) for _, key in self._until("end_map"))

    def values_under(self, wanted: str) -> Iterator[Any]:
        next(self._events)
        while next(self._events)[1] != wanted:
            self._skip(next(self._events)[0])
        next(self._events)
        return map(self._record, self._until("end_array"))

    def _until(self, end: str) -> Iterator[tuple[str, Any]]:
        return iter(self._events.__next__, (end, None))

    def _skip(self, opening: str) -> str:
        depth = _NESTING.get(opening, 0)
        for event, _ in self._events if depth else ():
            self._record_size = 0
            depth += _NESTING.get(event, 0)
            if depth > DEEPEST_RECORD:
                raise too_deep(self._path)
            if not depth:
                break
        self._record_size = 0
        return opening

    def _record(self, first: tuple[str, Any]) -> Any:
        self._record_number += 1
        self._record_size = 0
        return self._build(first, f"{self._path}, record {self._record_number}", 1)

    def _build(self, first: tuple[str, Any], where: str, depth: int) -> Any:
        event, value = first
        if event not in _NESTING:
            return value
        if depth > DEEPEST_RECORD:
            raise too_deep(where)
        if event == "start_array":
            return [self._build(item, where, depth + 1) for item in self._until("end_array")]
        keys = (key for _, key in self._until("end_map"))
        pairs = [(key, self._build(next(self._events), where, depth + 1)) for key in keys]
        return _distinct(pairs, where)

    def _batches(self) -> Iterator[list[tuple[str, Any]]]:
        events = ijson.sendable_list()
        parser = ijson.basic_parse_coro(events, multiple_values=True, use_float=True)
        line, rest, is_blank = 1, "", True
        try:
            for block in chain(read_blocks(self._path), ["\n"]):
                if self._record_size > LONGEST_RECORD:
                    raise too_long(f"{self._path}, line {line}", "the record")
                self._record_size += len(block)
                # Neither a number nor an escape spans a comma or a line end.
                if not (cut := max(block.rfind(","), block.rfind("\n")) + 1):
                    rest += block
                    continue
                text, rest = _standard(rest + block[:cut]), block[cut:]
                # ijson's errors name no line, so it gets one at a time.
                for part in text.encode().splitlines(keepends=True):
                    parser.send(part)
                    line += part.endswith(b"\n")
                is_blank = is_blank and not text.strip()
                yield events
                events.clear()
            line -= 1
            if not is_blank:
                parser.close()
        except ijson.JSONError as error:
            cause = str(error).partition("\n")[0].rpartition(": ")[2].rstrip(".")
            raise InputError(f"{self._path}, line {line}: {_invalid(cause)}") from None


def _standard(text: str) -> str:
    text = _ODD_NUMBER.sub(lambda match: f'":"{match[1]}"' if match[1] else '":null', text)
    if "\\ud" in text or "\\uD" in text:
        text = _HALF_CHARACTER.sub(r"\1", text)
    return text.replace("\x1a", "").replace("\ufeff", "")


def too_deep(where: object) -> InputError:
    return InputError(
        f"{where}: the record is nested deeper than the limit of {DEEPEST_RECORD} levels. "
        "Flatten it."
    )
