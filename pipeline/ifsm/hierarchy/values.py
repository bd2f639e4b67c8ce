"""Users' names and numbers, checked."""

import unicodedata
from decimal import Decimal
from numbers import Real
from typing import Any

from ifsm.base.errors import InputError

MAX_COUNT = 10**12
# Products and squares of weights then stay finite.
MAX_WEIGHT = 1e30


def folded(text: str) -> str:
    """A name without the letter case, spacing and Unicode forms that people vary."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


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
