"""Rows of varying length and lists of strings, held in flat arrays that can be memory-mapped."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise, starmap
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

ENTRIES_IN_TIME_OF_SEARCH = 25


def offsets_of(lengths: Ints | Flags | Sequence[int]) -> Ints:
    """Where each row starts when rows of these lengths lie end to end, and then the end."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each start and length, end to end."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def run_starts(ordered: NDArray[Any]) -> Ints:
    """The index at which each run of equal values begins."""
    changed = np.ones(len(ordered), bool)
    changed[1:] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(changed)


def merge_rows(columns: Sequence[Ints]) -> tuple[Ints, Ints]:
    """The merged row that each row falls into, and the first row of each merged row.

    Merged rows are numbered in sorted order.
    """
    key = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        # Ranks in place of ids keep four columns within 64 bits.
        rank = np.cumsum(np.bincount(column, minlength=1) > 0)
        key = key * rank[-1] + rank[column] - 1
    order = np.argsort(key)
    starts = run_starts(key[order])
    merged = np.empty(len(key), np.int64)
    merged[order] = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(key)))
    return merged, order[starts]


def partitions(rows_of_key: Floats, rows_in_partition: int) -> list[Ints]:
    """The keys that have rows, in runs of about equal weight. There is always at least one run."""
    keys = np.flatnonzero(rows_of_key)
    rows_before = np.cumsum(rows_of_key[keys]) - rows_of_key[keys]
    return np.split(keys, run_starts(rows_before // rows_in_partition)[1:])


def largest(values: NDArray[Any], count: int | None) -> Ints:
    """The indexes of the `count` largest values, or of all, in order. Ties go to the earlier."""
    if count is None or count >= len(values):
        return np.argsort(-values, kind="stable")
    least = np.partition(values, -count)[-count]
    leading = np.append(np.flatnonzero(values > least), np.flatnonzero(values == least)[:count])
    return leading[np.argsort(-values[leading], kind="stable")[:count]]


def found_at(ordered: Ints, wanted: Ints) -> Ints:
    """The index of each wanted value in a sorted array, or the array's length if it is absent."""
    places = np.searchsorted(ordered, wanted)
    if len(ordered):
        places[ordered[places.clip(max=len(ordered) - 1)] != wanted] = len(ordered)
    return places


def unit_vectors(vectors: Floats) -> Floats:
    """Rows of length 1. Rows of zeros stay."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    scaled: Floats = vectors / np.where(lengths > 0, lengths, 1)[:, None]
    return scaled


def sums_by(keys: Ints, amounts: NDArray[Any], size: int) -> Floats:
    """For each key below `size`, the sum of its amounts."""
    return np.bincount(keys, amounts, size).astype(float, copy=False)


def ratio(numerator: NDArray[Any], denominator: NDArray[Any] | float) -> Floats:
    """The quotients, with 0 where the denominator is 0."""
    zeros = np.zeros(np.broadcast(numerator, denominator).shape)
    quotients: Floats = np.divide(numerator, denominator, out=zeros, where=denominator != 0)
    return quotients


@dataclass(frozen=True, eq=False)
class Ragged:
    """Rows of integers. Row `i` is `values[offsets[i]:offsets[i + 1]]`."""

    offsets: Ints
    values: Ints

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[int]]) -> Self:
        offsets = offsets_of([len(row) for row in rows])
        return cls(offsets, np.fromiter(chain.from_iterable(rows), np.int32, offsets[-1]))

    @classmethod
    def from_pairs(cls, rows: Ints, values: Ints, size: int) -> Self:
        """`size` rows, each with the distinct values that are paired with it, ascending."""
        keys = np.sort(rows.astype(np.int64) << 32 | values)
        keys = keys[run_starts(keys)]
        return cls(offsets_of(np.bincount(keys >> 32, minlength=size)), keys.astype(np.int32))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> Ints:
        return self.values[self.span(row)]

    def tolist(self) -> list[list[int]]:
        values = self.values.tolist()
        return [values[start:end] for start, end in pairwise(self.offsets.tolist())]

    def span(self, row: int) -> slice:
        return slice(self.offsets[row], self.offsets[row + 1])

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def rows(self) -> Ints:
        """The row of each value."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    def entries(self, rows: Ints) -> tuple[Ints, Ints]:
        """For each value in the given rows: its row's index in `rows`, and its own in `values`."""
        starts = self.offsets[rows]
        lengths = self.offsets[rows + 1] - starts
        return np.repeat(np.arange(len(rows)), lengths), ranges(starts, lengths)

    def take(self, rows: Ints) -> "Ragged":
        starts = self.offsets[rows]
        lengths = self.offsets[rows + 1] - starts
        return Ragged(offsets_of(lengths), self.values[ranges(starts, lengths)])

    def normalised(self, weights: Floats) -> Floats:
        """A weight for each value, scaled to sum to 1 in each row that has any."""
        rows = self.rows
        return ratio(weights, sums_by(rows, weights, len(self))[rows])

    def only(self, kept: Flags) -> "Ragged":
        """The same rows with some of their values."""
        return Ragged(offsets_of(kept)[self.offsets], self.values[kept])

    def inverted(self, size: int) -> "Ragged":
        """For each of `size` values, the rows that hold it."""
        return Ragged.from_pairs(self.values, self.rows, size)


@dataclass(frozen=True, eq=False)
class Strings:
    """A list of strings, decoded one at a time."""

    offsets: Ints
    utf8: NDArray[np.uint8]

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        listed = list(strings)
        utf8 = "".join(listed).encode()
        lengths = map(len, listed if utf8.isascii() else map(str.encode, listed))
        return cls(offsets_of(np.fromiter(lengths, np.int64)), np.frombuffer(utf8, np.uint8))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        return self.utf8[self.offsets[index] : self.offsets[index + 1]].tobytes().decode()

    def __iter__(self) -> Iterator[str]:
        utf8, spans = self.utf8.tobytes(), pairwise(self.offsets.tolist())
        if utf8.isascii():
            return map(utf8.decode().__getitem__, starmap(slice, spans))
        return (utf8[start:end].decode() for start, end in spans)

    def __add__(self, other: "Strings") -> "Strings":
        offsets = np.append(self.offsets, self.offsets[-1] + other.offsets[1:])
        return Strings(offsets, np.append(self.utf8, other.utf8))

    def take(self, indexes: Ints) -> "Strings":
        lengths = self.offsets[indexes + 1] - self.offsets[indexes]
        return Strings(offsets_of(lengths), self.utf8[ranges(self.offsets[indexes], lengths)])

    def without_last(self, count: int) -> "Strings":
        """Each without its last bytes."""
        lengths = (np.diff(self.offsets) - count).clip(min=0)
        return Strings(offsets_of(lengths), self.utf8[ranges(self.offsets[:-1], lengths)])

    def equals(self, others: "Strings") -> Flags:
        """Whether each is the same as the one beside it."""
        same: Flags = np.diff(self.offsets) == np.diff(others.offsets)
        ours, theirs = self.take(np.flatnonzero(same)), others.take(np.flatnonzero(same))
        same[same] = np.diff(offsets_of(ours.utf8 != theirs.utf8)[ours.offsets]) == 0
        return same

    def containing(self, text: str) -> Ints:
        """The indexes of the strings that hold `text`."""
        utf8, wanted, found = self.utf8.tobytes(), text.encode(), list[int]()
        start = -1
        while (start := utf8.find(wanted, start + 1)) >= 0:
            found.append(start)
        starts = np.array(found, int)
        holders: Ints = np.searchsorted(self.offsets, starts, "right") - 1
        return np.unique(holders[starts + len(wanted) <= self.offsets[holders + 1]])

    def find(self, string: str) -> int | None:
        """The index of `string` in a sorted list."""
        return next((i for i, rest in self.starting_with(string, most=1) if not rest), None)

    def starting_with(self, start: str, most: int) -> Iterator[tuple[int, bytes]]:
        """In a sorted list, the index of each of the first such strings, and the rest of it."""
        # UTF-8 sorts as its characters do, and a view is far quicker to index than an array.
        utf8, offsets = self.utf8.data, self.offsets.data
        wanted, indexes = start.encode(errors="surrogatepass"), range(len(self))

        def at(index: int) -> bytes:
            return bytes(utf8[offsets[index] : offsets[index + 1]])

        for index in indexes[bisect_left(indexes, wanted, key=at) :][:most]:
            if not (text := at(index)).startswith(wanted):
                return
            yield index, text[len(wanted) :]


class SortedIndex:
    """Finds sorted strings by bisection, until they are sought often enough to repay a dict."""

    def __init__(self, strings: Strings) -> None:
        self._strings, self._searches_left = strings, len(strings) // ENTRIES_IN_TIME_OF_SEARCH
        self.find: Callable[[str], int | None] = self._search

    @cached_property
    def places(self) -> dict[str, int]:
        places = dict(zip(self._strings, range(len(self._strings)), strict=True))
        self.find = places.get
        return places

    def _search(self, string: str) -> int | None:
        self._searches_left -= 1
        return self._strings.find(string) if self._searches_left > 0 else self.places.get(string)
