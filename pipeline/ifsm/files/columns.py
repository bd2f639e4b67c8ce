"""The one way to pick a column of a table, or a field of a JSON record."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import Any

from ifsm.base.errors import InputError, did_you_mean

MOST_LISTED = 30

Choice = str | int | None
"""A column as a user gave it: by name, by number from 1, or not at all."""


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """A column's name without the letter case, spaces and marks that people vary."""
    return re.sub(r"[\s_#-]", "", name).casefold()


def find_column(header: Iterable[str], names: Iterable[str]) -> int | None:
    """The column with the earliest of a role's usual names."""
    keys = list(map(column_key, header))
    return next((keys.index(key) for key in map(column_key, names) if key in keys), None)


def pick_column(
    header: Sequence[str], names: Iterable[str], choice: Choice, where: object
) -> int | None:
    """The column that a user chose, or else the one with the earliest of `names`."""
    if choice is None:
        return find_column(header, names)
    choice = str(choice).strip()
    if choice and (found := find_column(header, [choice])) is not None:
        return found
    if choice.isdecimal() and 1 <= int(choice) <= len(header):
        return int(choice) - 1
    named = list(filter(None, header))
    listed = f", or one of: {', '.join(named[:MOST_LISTED])}" if named else ", as it has no header"
    raise InputError(
        f"{where} has no column {choice!r}.{did_you_mean(choice, named)} "
        f"Give a number from 1 to {len(header)}{listed}."
    )


def pick_key(record: Collection[str], names: Iterable[str], choice: Choice = None) -> str | None:
    """`pick_column` for the keys of a JSON object."""
    keys = list(record)
    column = pick_column(keys, names, choice, "the record")
    return None if column is None else keys[column]


def field_of(record: Any, *names: str) -> Any:
    """The value under the earliest of these keys. None if there is none, or it is no object."""
    key = pick_key(record, names) if isinstance(record, dict) else None
    return None if key is None else record[key]
