"""The values in a JSON file: the whole of it, or its records one at a time."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from ifsm.base.errors import InputError, at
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
_SPACE = re.compile(r"[\s\ufeff\x1a]*")
# A value that is cut off, such as "tru" or "1e", fails this near to its end, unless it is a string.
LONGEST_TOKEN = 12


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
        yield from (JsonRecord(f"record {key!r}", stream.record(), key) for key in stream.entries())
        return
    else:
        values = stream.values()
    yield from (JsonRecord(f"record {number}", value) for number, value in enumerate(values, 1))


def _is_json_lines(path: Path, are_texts: bool) -> bool:
    """People give JSON and JSON Lines each other's suffix, so it counts only for a single line."""
    first, *rest = [line for line in read_start(path).split("\n") if line.strip()] or [""]
    if (value := _decoded(first.strip(_AROUND_A_LINE))) is ...:
        # The first record may be a broken one. Other JSON has indents, or commas at line ends.
        whole = [line[0] == "{" and _decoded(line) is not ... for line in rest[:LINES_TO_JUDGE_BY]]
        return 2 * sum(whole) > len(whole) and not first.rstrip().endswith("[")
    is_array = isinstance(value, list) and all(isinstance(item, dict) for item in value)
    return bool(rest) or (format_suffix(path) in LINES_SUFFIXES and not (is_array or are_texts))


def _decoded(line: str) -> Any:
    """Its value, or an ellipsis if it is no JSON."""
    try:
        return _DECODER.decode(line)
    except (ValueError, RecursionError):
        return ...


def _is_keyed(kinds: dict[str, str], names: Collection[str], are_texts: bool) -> bool:
    """A string beside a number or an object is a field of a record, and not one of many texts."""
    found = set(kinds.values())
    is_mixed = are_texts and "str" in found and found & {"int", "float", "bool", "dict"}
    return bool(kinds) and not is_mixed and not pick_key(kinds, names)


def _distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(value := dict(pairs)) == len(pairs):
        return value
    [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
    raise InputError(f"an object has the key {key!r} twice. Merge the two.")


_DECODER = json.JSONDecoder(object_pairs_hook=_distinct)


def _parse(text: str, path: Path, line: int | None = None) -> Any:
    """The value in a whole file, or in one `line` of it."""
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        line, fault = line or error.lineno, _invalid(error.msg)
    except RecursionError:
        fault = "the JSON is nested beyond the limit of about 900 brackets. Flatten it."
    except ValueError as error:
        fault = str(error)
    raise InputError(f"{path}, line {line}: {fault}" if line else f"{path}: {fault}")


def _invalid(cause: str) -> str:
    cause = cause.removesuffix(" at")
    return f"this is not valid JSON ({cause}). Mend it, or copy the file again if it is cut off."


class _Stream:
    """One pass over a file that holds only one record in memory at a time."""

    def __init__(self, path: Path) -> None:
        self._path, self._blocks = path, read_blocks(path)
        self._text, self._at, self._lines_before, self._records = "", 0, 0, 0

    def outline(self) -> dict[str, str]:
        """The kind of value under each key, if the file is a single object."""
        kinds = [(key, self._skip()) for key in self.entries()] if self._next() == "{" else []
        with at(self._path):
            return {} if self._next() else _distinct(kinds)

    def values(self) -> Iterator[Any]:
        """Each top-level value, or each item of such an array."""
        while opening := self._next():
            yield from (self.record() for _ in (self.entries() if opening == "[" else [""]))

    def values_under(self, wanted: str) -> Iterator[Any]:
        for _ in takewhile(wanted.__ne__, self.entries()):
            self._skip()
        return (self.record() for _ in self.entries())

    def entries(self) -> Iterator[str]:
        """Stops before each value of the array or object that opens here, and gives any key."""
        closing = "}" if self._take("[{") == "{" else "]"
        mark = self._take(closing) if self._next() == closing else ","
        while mark == ",":
            key = ""
            if closing == "}":
                key = str(self._value())
                self._take(":")
            yield key
            mark = self._take("," + closing)

    def record(self) -> Any:
        self._records += 1
        return self._value(f"{self._path}, record {self._records}")

    def _skip(self) -> str:
        if self._next() != "[":
            return type(self._value()).__name__
        return "objects" if {type(self._value()) for _ in self.entries()} == {dict} else "list"

    def _take(self, expected: str) -> str:
        if not (found := self._next()) or found not in expected:
            raise self._fault(f"Expecting {' or '.join(expected)}", self._at)
        self._at += 1
        return found

    def _next(self) -> str:
        """The next character that is no space, or nothing at the end."""
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _value(self, where: str | None = None) -> Any:
        self._next()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                is_cut = "Unterminated" in error.msg or error.pos + LONGEST_TOKEN > len(self._text)
                if is_cut and self._read_more():
                    continue
                raise self._fault(error.msg, error.pos) from None
            except RecursionError:
                raise too_deep(where or self._path) from None
            except ValueError as error:
                raise InputError(f"{where or self._path}: {error}") from None
            # A number may go on in the next block.
            size = end - self._at
            if end + LONGEST_TOKEN <= len(self._text) or not self._read_more():
                self._at += size
                return value

    def _read_more(self) -> bool:
        """Doubles what is at hand, so that a long record is decoded only a few times."""
        if (size := len(self._text) - self._at) > LONGEST_RECORD:
            raise too_long(f"{self._path}, line {self._line(self._at)}", "the record")
        blocks, wanted = [], min(size, LONGEST_RECORD - size)
        for block in filter(None, self._blocks):
            blocks.append(block)
            if (wanted := wanted - len(block)) < 0:
                break
        if blocks:
            self._lines_before = self._line(self._at) - 1
            self._text, self._at = "".join([self._text[self._at :], *blocks]), 0
        return bool(blocks)

    def _line(self, position: int) -> int:
        return self._lines_before + self._text.count("\n", 0, position) + 1

    def _fault(self, cause: str, position: int) -> InputError:
        return InputError(f"{self._path}, line {self._line(position)}: {_invalid(cause)}")


def too_deep(where: object) -> InputError:
    return InputError(
        f"{where}: the record is nested deeper than the limit of {DEEPEST_RECORD} levels. "
        "Flatten it."
    )
