"""The weighted Jaccard measure between sets of weighted features (section 2.1)."""

import numpy as np
from numpy.typing import NDArray

from ifsm.base.arrays import Floats, Ints, Ragged, ratio
from ifsm.base.compiled import fastest

Weights = NDArray[np.uint16]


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
    shared = np.zeros(rows, np.int64)
    starts, ends = holders.offsets[features].tolist(), holders.offsets[features + 1].tolist()
    for start, end, weight in zip(starts, ends, weights, strict=True):
        smaller = np.minimum(holder_weights[start:end], weight, dtype=np.int64)
        np.add.at(shared, holders.values[start:end], smaller)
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
