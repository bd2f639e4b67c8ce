"""The exact best collections for a query."""

from dataclasses import replace

import numpy as np

from ifsm.base.arrays import Floats, Ints, largest
from ifsm.measures.bags import Bags
from ifsm.measures.collections import Measure

FIRST_CANDIDATES_FOR_A_RESULT = 4
# Far above the rounding error of a score or its bound.
BOUND_MARGIN = 1e-9
MANY_TIES = 100


def best(
    measure: Measure, query: Bags, bags: Bags, topn: int, without: int | None, count_ties: bool
) -> list[tuple[int, float, int]]:
    """The top bags with their scores, and if asked how many others tie with each.

    Ties keep the bags' order.
    """
    wanted = topn + (without is not None)
    if measure.needs_matching and wanted < len(bags):
        scores = _pruned_scores(measure, query, bags, wanted, count_ties)
    else:
        scores = measure.scores(query, bags)
    top = [row for row in top_of(scores, wanted).tolist() if row != without][:topn]
    ties = np.zeros(len(top), int)
    if count_ties and top:
        others = scores if without is None else np.delete(scores, without)
        leading = np.sort(others[others >= np.nanmin(scores[top], initial=np.inf)])
        ends = (np.searchsorted(leading, scores[top], side) for side in ("right", "left"))
        ties = (np.subtract(*ends) - 1).clip(min=0)
    return list(zip(top, scores[top].tolist(), ties.tolist(), strict=True))


def top_of(scores: Floats, topn: int) -> Ints:
    """The indexes of the highest scores, the earliest first among equals, and NaN last."""
    return largest(np.where(np.isnan(scores), -np.inf, scores), topn)


def _pruned_scores(measure: Measure, query: Bags, bags: Bags, topn: int, all_ties: bool) -> Floats:
    """Scores, but -inf where OGM, an upper bound, shows that a bag cannot be in the top."""
    bounds = replace(measure, name="ogm", beta=1.0, skew=False).scores(query, bags)
    scores = np.where(bounds == 0, 0.0, -np.inf)
    is_plain = measure.symmetry == "none" and not measure.skew and query.counts.max() == 1
    if all_ties and is_plain and np.count_nonzero(bounds == 1) > MANY_TIES:
        # A bag that holds the whole query needs no matching.
        scores[Measure.of("inclusion").scores(query, bags) == 1] = 1
    waiting, size = np.flatnonzero(np.isinf(scores)), FIRST_CANDIDATES_FOR_A_RESULT * topn
    while len(waiting):
        batch = waiting[top_of(bounds[waiting], size)]
        scores[batch] = measure.scores(query, bags, batch)
        last = top_of(scores, topn)[-1]
        waiting = waiting[
            np.isinf(scores[waiting]) & (bounds[waiting] > scores[last] - BOUND_MARGIN)
        ]
        if scores[last] == 1 and not all_ties:  # Only an earlier bag can displace a perfect score.
            waiting = waiting[waiting < last]
        size *= 4
    return scores
