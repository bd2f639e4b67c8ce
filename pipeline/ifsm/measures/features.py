"""The weighted Jaccard measure between sets of weighted features (section 2.1)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ifsm.base.arrays import Floats, Ints, Ragged, ratio
from ifsm.base.compiled import fastest
from ifsm.base.weighted_rows import WeightedRows, Weights

# NumPy handles about this many items in the time that Python takes for a step.
ITEMS_IN_NUMPY_STEP = 100


def weighted_jaccard(shared: Floats | Ints, both: Floats | Ints) -> Floats:
    """The sum of minimum weights over the sum of maximum weights, in [0, 1].

    `shared` is the sum of minimums, and `both` the sum of all weights on both sides.
    """
    return ratio(shared, both - shared)


def shared_weight(rows: WeightedRows, a: Ints, b: Ints) -> Ints:
    """For each pair of rows, the sum over their common features of the smaller weight."""
    a, b = a.astype(np.int64), b.astype(np.int64)
    add = fastest(_sum_minimums, int((rows.lengths(a) + rows.lengths(b)).sum()))
    arrays = rows.steps.offsets, rows.steps.values, rows.codes, rows.levels
    return add(*arrays, int(rows.are_relative), a, b)


def add_shared(
    shared: Ints, holders: Ragged, holder_weights: Weights, features: Ints, weights: Weights
) -> None:
    """Add `shared_weight` between one set of features and every row, through an inverted index."""
    steps = int((holders.offsets[features + 1] - holders.offsets[features]).sum())
    add = fastest(_add_minimums, steps // ITEMS_IN_NUMPY_STEP, otherwise=_add_minimums_by_slice)
    add(shared, holders.offsets, holders.values, holder_weights, features, weights)


def _add_minimums(
    shared: Ints, offsets: Ints, holders: Ints, held: Weights, features: Ints, weights: Weights
) -> None:
    for index in range(len(features)):
        start, end, weight = offsets[features[index]], offsets[features[index] + 1], weights[index]
        rows, theirs = holders[start:end], held[start:end]
        for entry in range(len(rows)):
            shared[rows[entry]] += min(theirs[entry], weight)


def _add_minimums_by_slice(
    shared: Ints, offsets: Ints, holders: Ints, held: Weights, features: Ints, weights: Weights
) -> None:
    for start, end, weight in zip(offsets[features], offsets[features + 1], weights, strict=True):
        np.add.at(
            shared, holders[start:end], np.minimum(held[start:end], weight, dtype=shared.dtype)
        )


def _sum_minimums(
    offsets: Ints, steps: Ints, codes: NDArray[Any], levels: Weights, carried: int, a: Ints, b: Ints
) -> Ints:
    shared = np.empty(len(a), np.int64)
    for pair in range(len(a)):
        i, i_end = int(offsets[a[pair]]), int(offsets[a[pair] + 1])
        j, j_end = int(offsets[b[pair]]), int(offsets[b[pair] + 1])
        total = left_before = right_before = 0
        while i < i_end and j < j_end:
            left, right = left_before + int(steps[i]), right_before + int(steps[j])
            if left == right:
                total += int(levels[min(codes[i], codes[j])])
            left_before = left * carried if left <= right else left_before
            right_before = right * carried if right <= left else right_before
            i += left <= right
            j += right <= left
        shared[pair] = total
    return shared
