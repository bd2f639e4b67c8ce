"""The weight that one term shares with each of many, among which neighbours are sought.

An index by feature would double a model's size, so it is made in memory, once it repays the time.
"""

from collections.abc import Iterable
from functools import cached_property
from threading import Lock

import numpy as np

from ifsm.base.arrays import Floats, Ints, Ragged, partitions
from ifsm.base.weighted_rows import Weights
from ifsm.measures.features import add_shared, shared_weight
from ifsm.store.arrays import Space

# Making an index takes about as long as reading its rows this many times.
SCANS_BEFORE_INDEX = 3
ENTRIES_AT_ONCE = 200_000


class Pool:
    """Some terms, in several spaces."""

    def __init__(self, spaces: Iterable[Space], terms: Ints) -> None:
        self.terms, self._scans = terms, 0
        self.rows = {space: PooledRows(space, terms) for space in spaces}
        self._lock = Lock()

    def expect(self, queries: int) -> None:
        self._scans += queries

    def shared(self, term: int) -> dict[Space, Ints]:
        """For each space, with each of its pooled rows."""
        self._scans += 1
        if self._scans <= SCANS_BEFORE_INDEX:
            return {space: rows.scan(term) for space, rows in self.rows.items()}
        with self._lock:
            indexes = {space: rows.index for space, rows in self.rows.items()}
        found = {
            space: np.zeros(len(rows.numbers), space.totals.dtype)
            for space, rows in self.rows.items()
        }
        for space, shared in found.items():
            add_shared(shared, *indexes[space], *space.row(term))
        return found


class PooledRows:
    def __init__(self, space: Space, terms: Ints) -> None:
        self._space = space
        self.numbers, self.of_term = np.unique(space.row_of[terms], return_inverse=True)
        self.totals: Floats = space.totals[space.row_of[terms]].astype(np.float32)
        """For each term."""
        self._place = np.full(len(space.totals), -1, np.int32)
        self._place[self.numbers] = np.arange(len(self.numbers))

    def with_terms(self, term: int, shared: Ints, others: Ints) -> Ints:
        """From the weight `shared` with each pooled row. A few `others` may be outside the pool."""
        space, rows = self._space, self._space.row_of.take(others)
        found = shared.take(place := self._place.take(rows))
        if len(outside := np.flatnonzero(place < 0)):
            own = np.full(len(outside), space.row_of[term])
            found[outside] = shared_weight(space, own, rows[outside])
        return found

    def scan(self, term: int) -> Ints:
        space, (features, weights) = self._space, self._space.row(term)
        found = np.zeros(len(self.numbers), np.int64)
        if len(features):
            wanted = np.zeros(features[-1] + 2, np.uint16)
            wanted[features] = weights
            for block in partitions(space.lengths(self.numbers) * 1.0, ENTRIES_AT_ONCE):
                offsets, theirs, held = space.entries(self.numbers[block])
                least = np.minimum(wanted.take(theirs, mode="clip"), held)
                found[block] = np.add.reduceat(least, offsets[:-1], dtype=np.int64)
        return found

    @cached_property
    def index(self) -> tuple[Ragged, Weights]:
        holders = self._space.matrix(self.numbers, len(self._space.labels)).tocsc()
        rows = holders.indices.astype(np.min_scalar_type(max(len(self.numbers), 2**8)))
        return Ragged(holders.indptr.astype(np.int64), rows), holders.data
