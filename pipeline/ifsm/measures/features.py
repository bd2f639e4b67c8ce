"""The weighted Jaccard measure between sets of weighted features (section 2.1)."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ifsm.base.arrays import Floats, Ints
from ifsm.base.compiled import fastest
from ifsm.base.weighted_rows import WeightedRows, Weights

# What the work costs in NumPy, in steps of Python.
STEPS_FOR_FEATURE, STEPS_FOR_CALL, ENTRIES_IN_STEP = 4, 100, 20
TINY = 1e-30


def weighted_jaccard(shared: Floats | Ints, both: Floats | Ints) -> Floats:
    """The sum of minimum weights over the sum of maximum weights, in [0, 1].

    `shared` is the sum of minimums, and `both` the sum of all weights on both sides.
    """
    jaccard: Floats = shared / np.maximum(both - shared, TINY)
    return jaccard


def shared_weight(rows: WeightedRows, a: Ints, b: Ints) -> Ints:
    """For each pair of rows, the sum over their common features of the smaller weight."""
    a, b = a.astype(np.int64), b.astype(np.int64)
    steps = STEPS_FOR_CALL + int((rows.lengths(a) + rows.lengths(b)).sum()) // ENTRIES_IN_STEP
    add = fastest(_sum_minimums, steps, otherwise=lambda *_: _sum_minimums_by_sorting(rows, a, b))
    arrays = rows.steps.offsets, rows.steps.values, rows.codes, rows.levels
    return add(*arrays, int(rows.are_relative), a, b)


Each = tuple[NDArray[Any], ...]
"""An array for each of several spaces, all of one type."""


def sharing(shared: Each, indexes: Sequence[Each], rows: Sequence[Each]) -> Callable[[], None]:
    """What adds `shared_weight` between one row and all rows, in several spaces in one call.

    An index has the offsets, rows and weights of each feature. A row has features and weights.
    """
    steps = STEPS_FOR_FEATURE * sum(len(features) for features, _ in rows)
    add = fastest(_add_minimums, steps, otherwise=_add_minimums_by_slice)
    return partial(add, shared, *zip(*indexes, strict=True), *zip(*rows, strict=True))


def _add_minimums(
    shared: Each, offsets: Each, holders: Each, held: Each, features: Each, weights: Each
) -> None:
    for space in range(len(shared)):
        sums, starts, wanted = shared[space], offsets[space], features[space]
        for index in range(len(wanted)):
            start, end = starts[wanted[index]], starts[wanted[index] + 1]
            rows, theirs = holders[space][start:end], held[space][start:end]
            weight = weights[space][index]
            for entry in range(len(rows)):
                sums[rows[entry]] += min(theirs[entry], weight)


def _add_minimums_by_slice(*spaces: Each) -> None:
    for sums, offsets, holders, held, features, weights in zip(*spaces, strict=True):
        spans = map(slice, offsets[features], offsets[features + 1])
        for span, weight in zip(spans, weights, strict=True):
            np.add.at(sums, holders[span], np.minimum(held[span], weight, dtype=sums.dtype))


def _sum_minimums_by_sorting(rows: WeightedRows, a: Ints, b: Ints) -> Ints:
    offsets, features, weights = rows.entries(np.append(a, b))
    pairs = np.tile(np.arange(len(a)), 2).repeat(np.diff(offsets))
    keys, weights = (pairs << 32 | features)[weights > 0], weights[weights > 0]
    order = keys.argsort(kind="stable")
    same = np.flatnonzero(np.diff(keys[order]) == 0)
    least = np.minimum(weights[order[same]], weights[order[same + 1]])
    return np.bincount(keys[order[same]] >> 32, least, len(a)).astype(np.int64)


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
