"""simGIC (Pesquita et al. 2008): Jaccard of two sets' ancestors, weighted by information."""

import numpy as np

from ifsm.base.arrays import Floats, sums_by
from ifsm.measures.bags import Bags

# The root has no information, yet a collection of it alone must equal itself.
LEAST_INFORMATION = 1e-12


def simgic(sources: Bags, targets: Bags) -> Floats:
    """A row for each source. Counts and weights play no part."""
    ours, theirs = targets.trees.holders.join(sources.trees.nodes.values)
    cells = sources.trees.rows[ours] * len(targets) + targets.trees.rows[theirs]
    shared = sums_by(cells, _information(sources)[ours], len(sources) * len(targets))
    shared = shared.reshape(len(sources), len(targets))
    scores: Floats = shared / (
        np.add.outer(sources.derived(_totals), targets.derived(_totals)) - shared
    )
    return scores


def element_shares(source: Bags, target: Bags, score: float) -> Floats:
    """Each shared ancestor's part of the score is split evenly among the entries under it."""
    above, is_shared = (
        source.trees.above,
        np.isin(source.trees.nodes.values, target.trees.nodes.values),
    )
    each = _information(source) * is_shared / np.bincount(above.values)
    parts = sums_by(above.rows, each[above.values], len(source.counts))
    return parts * (score / float(parts.sum()))


def _information(bags: Bags) -> Floats:
    return bags.background.information[bags.trees.nodes.values].clip(min=LEAST_INFORMATION)


def _totals(bags: Bags) -> Floats:
    return sums_by(bags.trees.rows, _information(bags), len(bags))
