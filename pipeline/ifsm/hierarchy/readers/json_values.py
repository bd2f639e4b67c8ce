"""JSON, with errors that name the file and line."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from ifsm.base.errors import InputError
from ifsm.files.tables import column_key
from ifsm.files.text import open_text


def parse_json(text: str, path: Path, line: int | None = None) -> Any:
    """The value in a whole file, or in one `line` of it."""
    place = f"{path}, line {line}" if line else str(path)

    def distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(value := dict(pairs)) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise InputError(f"{place}: an object has the key {key!r} twice. Merge the two.")
        return value

    try:
        return json.loads(text, object_pairs_hook=distinct)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {line or error.lineno}: this is not valid JSON ({error.msg})."
        ) from None
    except RecursionError:
        raise InputError(
            f"{place}: the JSON is nested beyond the limit of about 900 brackets. "
            "Give a hierarchy this deep as a list of edges."
        ) from None


def read_json(path: Path) -> Any:
    with open_text(path, limit_lines=False) as text:
        return parse_json(text.read(), path)


def json_lines(path: Path) -> Iterator[tuple[int, Any]]:
    with open_text(path) as text:
        for line, record in enumerate(text, 1):
            if record.strip():
                yield line, parse_json(record, path, line)


def has_a_record_on_each_line(path: Path) -> bool:
    """People give JSON and JSON Lines each other's suffix, so the first two lines decide."""
    with open_text(path, limit_lines=False) as text:
        lines = list(islice(filter(None, map(str.strip, text)), 2))
    return not lines or (len(lines) == 2 and lines[0].endswith(("}", "]")) and lines[1][0] in "{[")


def find_key(record: dict[str, Any], *names: str | None) -> str | None:
    """The record's key for the first of these names that it has, in any letter case."""
    keys = {column_key(key): key for key in record}
    return next((keys[key] for name in names if name and (key := column_key(name)) in keys), None)
