"""The weight that one term shares with each of many, among which neighbours are sought.

An index by feature would double a model's size, so it is made in memory, once it repays the time.
"""

from collections.abc import Hashable
from functools import cached_property
from threading import Lock

import numpy as np

from ifsm.base.arrays import Ints, Ragged, offsets_of, partitions, ranges
from ifsm.measures.features import Weights, shared_weight, shared_with_all
from ifsm.store.arrays import Space

# Making an index takes about as long as reading its rows this many times.
SCANS_BEFORE_INDEX = 3
ENTRIES_AT_ONCE = 200_000
MOST_POOLS = 8


class Pool:
    """Some rows of a space. Others may be asked about too, if they are few."""

    def __init__(self, space: Space, terms: Ints) -> None:
        self._space, self._rows, self._scans = space, np.unique(space.row_of[terms]), 0
        self._place = np.full(len(space.totals), -1, np.int32)
        self._place[self._rows] = np.arange(len(self._rows))

    def shared(self, term: int, rows: Ints) -> Ints:
        space, place = self._space, self._place.take(rows)
        self._scans += 1
        if self._scans > SCANS_BEFORE_INDEX:
            found = shared_with_all(*self._index, *space.row(term), len(self._rows)).take(place)
        else:
            found = self._scan(term).take(place)
        if len(outside := np.flatnonzero(place < 0)):
            own = np.full(len(outside), space.row_of[term])
            found[outside] = shared_weight(space.features, space.weights, own, rows[outside])
        return found

    def _scan(self, term: int) -> Ints:
        space, (features, weights) = self._space, self._space.row(term)
        wanted, found = np.zeros(len(space.labels), np.uint16), np.zeros(len(self._rows), np.int64)
        wanted[features] = weights
        lengths = space.features.offsets[self._rows + 1] - space.features.offsets[self._rows]
        for block in partitions(lengths * 1.0, ENTRIES_AT_ONCE) if len(features) else ():
            entries = ranges(space.features.offsets[self._rows[block]], lengths[block])
            least = np.minimum(
                wanted.take(space.features.values.take(entries)), space.weights.take(entries)
            )
            found[block] = np.add.reduceat(least, offsets_of(lengths[block])[:-1], dtype=np.int64)
        return found

    @cached_property
    def _index(self) -> tuple[Ragged, Weights]:
        from scipy.sparse import csr_array

        space, rows = self._space, self._space.features
        # With 64-bit offsets, SciPy would copy all the features into 64 bits too.
        offsets = rows.offsets.astype(np.int32) if len(rows.values) < 2**31 else rows.offsets
        matrix = csr_array((space.weights, rows.values, offsets), (len(rows), len(space.labels)))
        holders = matrix[self._rows].tocsc()
        return Ragged(
            holders.indptr.astype(np.int64), holders.indices.astype(np.int32, copy=False)
        ), holders.data


class Pools:
    """A pool keeps the terms that it was first asked about."""

    def __init__(self) -> None:
        self._pools: dict[Hashable, dict[Space, Pool]] = {}
        self._lock = Lock()

    def get(self, name: Hashable, space: Space, terms: Ints) -> Pool:
        with self._lock:
            own = self._pools[name] = self._pools.pop(name, {})
            if len(self._pools) > MOST_POOLS:
                del self._pools[next(iter(self._pools))]
            if space not in own:
                own[space] = Pool(space, terms)
            return own[space]
