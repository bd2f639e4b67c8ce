"""The weighted Jaccard measure between sets of weighted features (section 2.1)."""

import numpy as np
from numpy.typing import NDArray

from ifsm.base.arrays import Floats, Ints, Ragged, ratio
from ifsm.base.compiled import fastest

Weights = NDArray[np.uint16]

# NumPy handles about this many items in the time that Python takes for a step.
ITEMS_IN_NUMPY_STEP = 100


def weighted_jaccard(shared: Floats | Ints, both: Floats | Ints) -> Floats:
    """The sum of minimum weights over the sum of maximum weights, in [0, 1].

    `shared` is the sum of minimums, and `both` the sum of all weights on both sides.
    """
    return ratio(shared, both - shared)


def shared_weight(features: Ragged, weights: Weights, a: Ints, b: Ints) -> Ints:
    """For each pair of rows, the sum over their common features of the smaller weight."""
    a, b = a.astype(np.int64), b.astype(np.int64)
    offsets = features.offsets
    steps = int((offsets[a + 1] - offsets[a] + offsets[b + 1] - offsets[b]).sum())
    return fastest(_sum_minimums, steps)(offsets, features.values, weights, a, b)


def shared_with_all(
    holders: Ragged, holder_weights: Weights, features: Ints, weights: Weights, rows: int
) -> Ints:
    """`shared_weight` between one set of features and every row, through an inverted index."""
    steps = int((holders.offsets[features + 1] - holders.offsets[features]).sum())
    add = fastest(_add_minimums, steps // ITEMS_IN_NUMPY_STEP, otherwise=_add_minimums_by_slice)
    return add(holders.offsets, holders.values, holder_weights, features, weights, rows)


def _add_minimums(
    offsets: Ints, holders: Ints, held: Weights, features: Ints, weights: Weights, rows: int
) -> Ints:
    shared = np.zeros(rows, np.int64)
    for index in range(len(features)):
        for entry in range(offsets[features[index]], offsets[features[index] + 1]):
            shared[holders[entry]] += min(held[entry], weights[index])
    return shared


def _add_minimums_by_slice(
    offsets: Ints, holders: Ints, held: Weights, features: Ints, weights: Weights, rows: int
) -> Ints:
    shared = np.zeros(rows, np.int64)
    for start, end, weight in zip(offsets[features], offsets[features + 1], weights, strict=True):
        np.add.at(shared, holders[start:end], np.minimum(held[start:end], weight, dtype=np.int64))
    return shared


def _sum_minimums(offsets: Ints, features: Ints, weights: Weights, a: Ints, b: Ints) -> Ints:
    shared = np.empty(len(a), np.int64)
    for pair in range(len(a)):
        i, i_end = offsets[a[pair]], offsets[a[pair] + 1]
        j, j_end = offsets[b[pair]], offsets[b[pair] + 1]
        total = 0
        while i < i_end and j < j_end:
            left, right = int(features[i]), int(features[j])
            if left == right:
                total += int(min(weights[i], weights[j]))
            i += left <= right
            j += right <= left
        shared[pair] = total
    return shared
