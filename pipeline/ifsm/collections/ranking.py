"""The exact best collections for a query."""

from dataclasses import replace

import numpy as np

from ifsm.base.arrays import Floats, Ints, largest
from ifsm.measures.bags import Bags
from ifsm.measures.collections import Measure

FIRST_CANDIDATES_FOR_A_RESULT = 4
# Far above the rounding error of a score or its bound.
BOUND_MARGIN = 1e-9


def best(measure: Measure, query: Bags, bags: Bags, topn: int) -> tuple[Ints, Floats]:
    """The top bags and their scores. Ties keep the bags' order."""
    scores = (
        _pruned_scores(measure, query, bags, topn)
        if measure.needs_matching and topn < len(bags)
        else measure.scores(query, bags)
    )
    top = top_of(scores, topn)
    return top, scores[top]


def top_of(scores: Floats, topn: int) -> Ints:
    """The indexes of the highest scores, the earliest first among equals, and NaN last."""
    return largest(np.where(np.isnan(scores), -np.inf, scores), topn)


def _pruned_scores(measure: Measure, query: Bags, bags: Bags, topn: int) -> Floats:
    """Scores, but -inf where OGM, an upper bound, shows that a bag cannot be in the top."""
    bounds = replace(measure, name="ogm", beta=1.0, skew=False).scores(query, bags)
    scores = np.where(bounds == 0, 0.0, -np.inf)
    waiting, size = np.flatnonzero(bounds), FIRST_CANDIDATES_FOR_A_RESULT * topn
    while len(waiting):
        batch = waiting[top_of(bounds[waiting], size)]
        scores[batch] = measure.scores(query, bags, batch)
        last = top_of(scores, topn)[-1]
        waiting = waiting[
            np.isinf(scores[waiting]) & (bounds[waiting] > scores[last] - BOUND_MARGIN)
        ]
        if scores[last] == 1:  # Only an earlier bag can displace a perfect score.
            waiting = waiting[waiting < last]
        size *= 4
    return scores
