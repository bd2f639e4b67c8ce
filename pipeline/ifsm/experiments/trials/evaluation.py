"""A model against a set of pairs: its scores if they are rated, and else its neighbours."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ifsm.base.arrays import Floats
from ifsm.experiments.data.gold import Gold, load_gold
from ifsm.experiments.trials.comparison import Trial
from ifsm.experiments.trials.metrics import pearson, spearman_of_groups
from ifsm.experiments.trials.neighbors import (
    NeighborEvaluation,
    neighbor_evaluations,
    neighbor_trials,
    search_pairs,
)
from ifsm.model.model import Model
from ifsm.model.pairs import check_pos


@dataclass(frozen=True)
class Evaluation:
    gold: str
    measure: str
    pos: str
    pairs: int
    covered: int
    coverage: float
    spearman: float
    """On the covered pairs, like `pearson`. `low` and `high` bound it with 95% confidence."""
    low: float
    high: float
    pearson: float
    uncovered: list[tuple[str, str]]


def evaluate(
    model: Model,
    gold: str | os.PathLike[str],
    measures: Sequence[str] = ("ifsm",),
    pos: str | None = None,
) -> list[Evaluation | NeighborEvaluation]:
    """Each measure on all pairs of a set, and on those of each part of speech.

    `gold` is a file, `simlex999` or `wordsim353`. Rated pairs give an `Evaluation` of the scores,
    and pairs without ratings a `NeighborEvaluation`. `pos` is for pairs that give none.

    >>> result = ifsm.evaluate(ifsm.load("runs/default"), "docs/examples/pairs.csv")[0]
    >>> result.pairs, result.spearman > 0.5
    (7, True)
    """
    return evaluate_all(model, [gold], [measures] if isinstance(measures, str) else measures, pos)


def evaluate_all(
    model: Model, golds: Sequence[str | os.PathLike[str]], measures: Sequence[str], pos: str | None
) -> list[Evaluation | NeighborEvaluation]:
    sets = list(map(load_gold, golds))
    check_pos(model, (pair for loaded in sets for pair in loaded.pairs), pos)
    results: list[Evaluation | NeighborEvaluation] = []
    for loaded, measure in product(sets, measures):
        if loaded.is_rated:
            scores = score_pairs(model, loaded, measure, pos)
            trials = rating_trials(loaded, measure, scores)
            results += [_evaluation(loaded, scores, trial) for trial in trials]
        else:
            searches = search_pairs(model, loaded.pairs, measure, pos)
            results += neighbor_evaluations(loaded, measure, searches)
    return results


def gold_trials(model: Model, gold: Gold, measure: str, pos: str | None) -> Iterator[Trial]:
    if gold.is_rated:
        return rating_trials(gold, measure, score_pairs(model, gold, measure, pos))
    return neighbor_trials(gold, measure, search_pairs(model, gold.pairs, measure, pos))


def score_pairs(model: Model, gold: Gold, measure: str, pos: str | None = None) -> Floats:
    words = [(pair.first, pair.second) for pair in gold.pairs]
    return model.similarities(words, [pair.pos or pos for pair in gold.pairs], measure)


def rating_trials(gold: Gold, measure: str, scores: Floats) -> Iterator[Trial]:
    """Spearman's correlation on each subset. The items are the distinct pairs."""
    for subset, chosen in gold.subsets.items():
        covered = chosen & ~np.isnan(scores)
        ids, groups = np.unique(gold.items[covered], return_inverse=True)
        statistic = spearman_of_groups(scores[covered], gold.ratings[covered], groups)
        items = len(np.unique(gold.items[chosen]))
        yield Trial(gold.name, subset, "spearman", measure, ids.tolist(), items, statistic, (-1, 1))


def _evaluation(gold: Gold, scores: Floats, trial: Trial) -> Evaluation:
    chosen = gold.subsets[trial.subset]
    covered = np.flatnonzero(chosen & ~np.isnan(scores))
    missed = np.flatnonzero(chosen & np.isnan(scores))
    value, low, high = trial.estimate
    return Evaluation(
        gold.name,
        trial.measure,
        trial.subset,
        len(covered) + len(missed),
        len(covered),
        len(covered) / (len(covered) + len(missed)),
        value,
        low,
        high,
        float(pearson(scores[covered], gold.ratings[covered])) if len(covered) else np.nan,
        [(gold.pairs[index].first, gold.pairs[index].second) for index in missed],
    )
