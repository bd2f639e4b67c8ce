"""Codes that start with their parent's code, as in ICD-10, ATC, ISCO and numbered outlines."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

CODE = re.compile(r"(?=.*\d|[A-Z]$)[A-Za-z\d]{1,12}([.-][A-Za-z\d]{1,8}){0,15}\.?")
ICD = re.compile(r"[A-Z]\d[\dA-Z](\.?[\dA-Z]{1,4})?")
ATC = re.compile(r"[A-Z](\d\d([A-Z]([A-Z](\d\d)?)?)?)?")
RANGE = re.compile(r"([A-Z]\d[\dA-Z])-([A-Z]\d[\dA-Z])|(\d\d)-(\d\d)")
SERIAL = re.compile(r"(\D*)(\d{1,18})")
ATC_LENGTHS = (1, 3, 4, 5)
ICD_CATEGORY_LENGTH = 3
SHORT_CODE = 5
# Published lists have a few codes out of line.
MOST = 0.9
# Numbers that fill this much of their span only count the rows.
DENSE = 0.7


class Codes:
    def __init__(self, codes: Collection[str]) -> None:
        self._ranges = {code: _bounds(code) for code in codes if RANGE.fullmatch(code)}
        plain = [code for code in codes if code not in self._ranges]
        self._is_atc = all(map(ATC.fullmatch, plain)) and any(len(c) > 3 for c in plain)
        self._is_icd = not self._is_atc and _are_most(map(ICD.fullmatch, plain))
        # Some schemes fill a parent's code with zeros: 11-1000 lies above 11-1010.
        self._is_padded = len({*map(len, plain)}) == 1 and not (self._is_icd or self._is_atc)
        self._is_padded &= "." not in "".join(plain) and any(c.endswith("00") for c in plain)
        self._step = _step_of(plain) if self._is_padded else 1
        self._listed = {self._key(code): code for code in plain}
        self._are_counted = _are_counted(self._listed)
        # In an outline, section 10 is no part of section 1.
        tops = {key.partition(".")[0] for key in self._listed}
        self._are_tops_counted = len(tops) < len(self._listed) and _are_serial(tops)

    def _key(self, code: str) -> str:
        if self._is_padded:
            return _unpadded(code, self._step)
        return code.replace(".", "") if self._is_icd else code.rstrip(".")

    def fit(self, is_named_as_codes: bool) -> bool:
        """Whether the codes place their rows, and are no mere ids."""
        codes = self._listed.values()
        if not codes or not _are_most(map(CODE.fullmatch, codes)) or _are_serial(codes):
            return False
        if self._is_atc or self._is_icd:
            return bool(self._ranges) or any(len(key) > ICD_CATEGORY_LENGTH for key in self._listed)
        if self._has_listed_parents():
            return is_named_as_codes or not self._is_padded
        return is_named_as_codes and _are_most("." in key for key in self._listed)

    def _has_listed_parents(self) -> bool:
        if "." in "".join(self._listed):
            below = [key for key in self._listed if "." in key]
            return _are_most(any(p in self._listed for p in self._prefixes(key)) for key in below)
        lengths = sorted({*map(len, self._listed)})
        above = dict(zip(lengths[1:], lengths, strict=False))
        below = [key for key in self._listed if len(key) in above]
        if self._is_padded:
            return _are_most(any(p in self._listed for p in self._prefixes(key)) for key in below)
        return _are_most(
            key[: above[len(key)]] in self._listed or self._range_around(key, key) for key in below
        )

    def parents(self) -> dict[str, str | None]:
        """Each code's parent. A parent that the list lacks, but the scheme implies, is added."""
        nodes = dict(self._listed)
        listed = [any(p in nodes for p in self._prefixes(key)) for key in self._listed]
        has_only_leaves = 2 * sum(listed) < sum(len(k) > ICD_CATEGORY_LENGTH for k in nodes)
        for key in self._listed:
            for implied in self._implied(key, has_only_leaves):
                nodes.setdefault(implied, implied)
        found = {
            code: next((nodes[p] for p in self._prefixes(key) if p in nodes), None)
            or self._range_around(key, key)
            for key, code in nodes.items()
        }
        return found | {code: self._range_around(*ends) for code, ends in self._ranges.items()}

    def other_spellings(self, code: str) -> list[str]:
        """ICD-10's codes are written with and without their dot."""
        key = self._key(code)
        if not self._is_icd or code in self._ranges or len(key) <= ICD_CATEGORY_LENGTH:
            return [code.rstrip(".")]
        return [key, f"{key[:ICD_CATEGORY_LENGTH]}.{key[ICD_CATEGORY_LENGTH:]}"]

    def _prefixes(self, key: str) -> Iterator[str]:
        """The longest first."""
        for end in range(len(key) - 1, 0, -1):
            is_counted = self._are_counted if "." in key[:end] else self._are_tops_counted
            if key[end] == "." or not is_counted:
                yield key[:end]

    def _implied(self, key: str, has_only_leaves: bool) -> list[str]:
        if self._is_atc:
            return [key[:length] for length in ATC_LENGTHS]
        if self._is_icd and ICD.fullmatch(key):
            ends = range(
                ICD_CATEGORY_LENGTH, len(key) if has_only_leaves else ICD_CATEGORY_LENGTH + 1
            )
            # An X only holds a place.
            return [
                key[:ICD_CATEGORY_LENGTH] + key[ICD_CATEGORY_LENGTH:end].rstrip("X") for end in ends
            ]
        if "." in key:
            return [key[:end] for end, character in enumerate(key) if character == "."]
        return [key[:end] for end in range(1, len(key))] if self._is_one_level else []

    @cached_property
    def _is_one_level(self) -> bool:
        return len({*map(len, self._listed)}) == 1

    def _range_around(self, first: str, last: str) -> str | None:
        """The narrowest other range that holds both."""
        around = [
            (low, high, code)
            for code, (low, high) in self._ranges.items()
            if low <= first[: len(low)]
            and last[: len(high)] <= high
            and (low, high) != (first, last)
        ]
        start = max((low for low, _, _ in around), default="")
        return min(
            ((high, code) for low, high, code in around if low == start), default=("", None)
        )[1]


def _unpadded(code: str, step: int) -> str:
    """The top level of a long code has two digits."""
    length = max(len(code.rstrip("0-")), 1 + (len(code) > SHORT_CODE))
    return code[: length + length % step]


def _step_of(padded: Collection[str]) -> int:
    """The digits that a level adds: two in UNSPSC, and one in most other schemes."""

    def direct_children(step: int) -> int:
        keys = {_unpadded(code, step) for code in padded}
        return sum(key[:-step] in keys for key in keys)

    return max((1, 2), key=direct_children)


def _bounds(code: str) -> tuple[str, str]:
    low, _, high = code.partition("-")
    return low, high


def _are_most(flags: Iterable[object]) -> bool:
    found = list(map(bool, flags))
    return bool(found) and sum(found) >= MOST * len(found)


def _are_serial(codes: Collection[str]) -> bool:
    """As 1 to 200 are, P001 to P200, or case1 and case17."""
    series = defaultdict(set)
    matches = list(map(SERIAL.fullmatch, codes))
    if any(CODE.fullmatch(c) and not found for c, found in zip(codes, matches, strict=True)):
        return False
    for found in filter(None, matches):
        series[found[1]].add(int(found[2]))
    if all(len(stem) > 2 for stem in series):
        return True
    return all(
        len(numbers) >= DENSE * (max(numbers) - min(numbers) + 1) and (min(numbers) > 0 or not stem)
        for stem, numbers in series.items()
    ) and any(len(numbers) > 1 for numbers in series.values())


def _are_counted(codes: Collection[str]) -> bool:
    """Whether 1.10 follows 1.9, as in an outline. In ICD-10 and NACE it lies under 1.1."""
    tails = defaultdict(set)
    for stem, _, tail in (code.rpartition(".") for code in codes):
        # A scheme that nests its digits does so after the first dot already.
        if stem and "." not in stem and tail.isdecimal():
            tails[stem].add(tail)
    votes = [
        {"9", "10"} <= own and DENSE * max(map(int, own)) <= len(own)
        for own in tails.values()
        if any(tail[:-1] in own for tail in own)
    ]
    return 2 * sum(votes) >= len(votes)
