"""Users' names and numbers, checked."""

import unicodedata
from decimal import Decimal
from numbers import Real
from typing import Any

from ifsm.base.errors import InputError
from ifsm.files.rows import tidy_cells

MAX_COUNT = 10**12
# Products and squares of weights then stay finite.
MAX_WEIGHT = 1e30


def folded(text: str) -> str:
    """A name without the letter case, spacing and Unicode forms that people vary."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def as_name(value: Any) -> str:
    """An id as text. A data frame's 7.0 is "7", and its missing value is ""."""
    if isinstance(value, str):
        # As in a table's cells, so that a name is the same in every format.
        is_plain = value.isascii() and value.isprintable()
        return value.strip() if is_plain else "".join(tidy_cells([value])).strip()
    if value is None or (isinstance(value, float) and value != value):
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def as_weight(value: Any, of: object, kind: str = "weight") -> float:
    if not _is_within(value, MAX_WEIGHT):
        raise InputError(
            f"The {kind} of {of!r} must be a number from 0 to {MAX_WEIGHT:g}, not {value!r}."
        )
    return float(value)


def as_count(value: Any, of: object) -> int:
    if not _is_within(value, MAX_COUNT):
        raise InputError(
            f"The count of {of!r} must be a whole number from 0 to {MAX_COUNT:,}, not {value!r}."
        )
    if not float(value).is_integer():
        raise InputError(
            f"The count of {of!r} must be a whole number, not {value!r}. Give kilograms or spend "
            "as amounts: with --amount-column, or ifsm.Bag(amounts=...)."
        )
    return int(value)


def _is_within(value: Any, most: float) -> bool:
    is_number: bool = isinstance(value, Real | Decimal) and value == value
    return is_number and bool(0 <= value <= most)
