"""Correlations with people's ratings, and how far they can be trusted."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

from ifsm.base.arrays import Floats, Ints

RESAMPLES = 1_000
# With fewer, the samples are so alike that an interval would claim a false certainty.
FEWEST_ITEMS = 10
CELLS_AT_ONCE = 2_000_000

Statistic = Callable[[Ints], Floats]
"""A figure for each row of item numbers."""


class Interval(NamedTuple):
    value: float
    low: float
    high: float


def pearson(x: Floats, y: Floats) -> Floats:
    """Along the last axis. NaN where either side is constant."""
    varies = (np.ptp(x, axis=-1) > 0) & (np.ptp(y, axis=-1) > 0)
    x, y = x - x.mean(axis=-1, keepdims=True), y - y.mean(axis=-1, keepdims=True)
    spread = np.sqrt((x * x).sum(axis=-1) * (y * y).sum(axis=-1))
    return np.where(varies, (x * y).sum(axis=-1) / np.where(varies, spread, 1), np.nan)


def spearman(x: Floats, y: Floats) -> Floats:
    return pearson(rankdata(x, axis=-1), rankdata(y, axis=-1))


def resampled(statistic: Statistic, items: int) -> Floats:
    """The statistic on bootstrap samples. Every call draws the same, so they can be paired."""
    random = np.random.default_rng(0)
    blocks = np.array_split(
        np.arange(RESAMPLES), min(RESAMPLES, RESAMPLES * items // CELLS_AT_ONCE + 1)
    )
    return np.concatenate([statistic(random.integers(items, size=(len(b), items))) for b in blocks])


def with_interval(statistic: Statistic, items: int) -> Interval:
    """A correlation on all items, with its 95% percentile bootstrap interval."""
    value = float(statistic(np.arange(items)[None])[0]) if items else np.nan
    if np.isnan(value):
        return Interval(np.nan, np.nan, np.nan)
    if items < FEWEST_ITEMS:
        return Interval(value, -1.0, 1.0)
    low, high = np.nanpercentile(resampled(statistic, items), [2.5, 97.5])
    return Interval(value, float(low), float(high))
