"""What expansion and abstraction share: "sorted and merged" over integer columns."""

from collections.abc import Sequence

import numpy as np

from ifsm.base.arrays import Ints, run_starts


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
