"""Measures that ignore the hierarchy (Ganesan et al., section 2).

An element's component is its count times its weight. Each measure returns a row for each source
and a column for each target.
"""

import numpy as np

from ifsm.base.arrays import Floats, ratio, sums_by
from ifsm.measures.bags import Bags

# A spread this small beside the values themselves is rounding error.
LEAST_RELATIVE_VARIANCE = 1e-24


def jaccard(sources: Bags, targets: Bags) -> Floats:
    """|X and Y| / |X or Y|."""
    both = _Shared(sources, targets).intersection()
    return ratio(both, np.add.outer(sources.totals, targets.totals) - both)


def dice(sources: Bags, targets: Bags) -> Floats:
    """2 |X and Y| / (|X| + |Y|)."""
    both = _Shared(sources, targets).intersection()
    return ratio(2 * both, np.add.outer(sources.totals, targets.totals))


def overlap(sources: Bags, targets: Bags) -> Floats:
    """|X and Y| / min(|X|, |Y|)."""
    both = _Shared(sources, targets).intersection()
    return ratio(both, np.minimum.outer(sources.totals, targets.totals))


def inclusion(sources: Bags, targets: Bags) -> Floats:
    """|X and Y| / |X|."""
    return ratio(_Shared(sources, targets).intersection(), sources.totals[:, None])


def extended_jaccard(sources: Bags, targets: Bags) -> Floats:
    """X.Y / (X.X + Y.Y - X.Y)."""
    dot = _Shared(sources, targets).dot()
    return ratio(dot, np.add.outer(sources.derived(_squares), targets.derived(_squares)) - dot)


def cosine(sources: Bags, targets: Bags) -> Floats:
    """X.Y / sqrt(X.X * Y.Y)."""
    squares = np.outer(sources.derived(_squares), targets.derived(_squares))
    return ratio(_Shared(sources, targets).dot(), np.sqrt(squares))


def pearson(sources: Bags, targets: Bags) -> Floats:
    """The correlation over the elements that both hold, in [-1, 1]; NaN without variance."""
    shared = _Shared(sources, targets)
    x, y = shared.centred(shared.x), shared.centred(shared.y)
    x_spread, y_spread = shared.sum(x * x), shared.sum(y * y)
    varies = (x_spread > LEAST_RELATIVE_VARIANCE * shared.sum(shared.x**2)) & (
        y_spread > LEAST_RELATIVE_VARIANCE * shared.sum(shared.y**2)
    )
    undefined = np.where(np.outer(sources.totals, targets.totals) > 0, np.nan, 0)
    return np.where(varies, ratio(shared.sum(x * y), np.sqrt(x_spread * y_spread)), undefined)


def element_shares(measure: str, source: Bags, target: Bags, score: float) -> Floats:
    """The score of one pair, divided by what each source entry adds to the numerator."""
    shared = _Shared(source, target)
    if measure == "pearson":
        parts = shared.centred(shared.x) * shared.centred(shared.y)
    elif measure in ("cosine", "extended-jaccard"):
        parts = shared.x * shared.y
    else:
        parts = np.minimum(shared.x, shared.y)
    return sums_by(shared.entries, ratio(parts, parts.sum()) * score, len(source.counts))


class _Shared:
    """The components `x` and `y` of each element that a source and a target both hold."""

    def __init__(self, sources: Bags, targets: Bags) -> None:
        ours, theirs = targets.holders.join(sources.elements.values)
        self.entries = ours
        self.x, self.y = sources.masses[ours], targets.masses[theirs]
        self._cells = sources.rows[ours].astype(np.int64) * len(targets) + targets.rows[theirs]
        self._shape = len(sources), len(targets)

    def sum(self, values: Floats) -> Floats:
        return sums_by(self._cells, values, self._shape[0] * self._shape[1]).reshape(self._shape)

    def centred(self, values: Floats) -> Floats:
        means = ratio(self.sum(values), self.sum(np.ones(len(values))))
        return np.asarray(values - means.ravel()[self._cells])

    def intersection(self) -> Floats:
        return self.sum(np.minimum(self.x, self.y))

    def dot(self) -> Floats:
        return self.sum(self.x * self.y)


def _squares(bags: Bags) -> Floats:
    return sums_by(bags.rows, bags.masses**2, len(bags))
