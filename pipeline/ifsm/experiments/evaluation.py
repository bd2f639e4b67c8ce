"""A model against a set of pairs: its scores if they are rated, and else its neighbours."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ifsm.base.arrays import Floats, Ints
from ifsm.experiments.comparison import Trial
from ifsm.experiments.gold import Gold, load_gold
from ifsm.experiments.metrics import FEWEST_ITEMS, interval, pearson, spearman
from ifsm.experiments.neighbors import (
    NeighborEvaluation,
    neighbor_evaluations,
    neighbor_trials,
    search_pairs,
)
from ifsm.model.model import Model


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
    """
    loaded = load_gold(gold)
    results: list[Evaluation | NeighborEvaluation] = []
    for measure in [measures] if isinstance(measures, str) else measures:
        if loaded.is_rated:
            scores = score_pairs(model, loaded, measure, pos)
            trials = rating_trials(loaded, measure, scores)
            results += [_evaluation(loaded, scores, trial) for trial in trials]
        else:
            searches = search_pairs(model, loaded, measure, pos)
            results += neighbor_evaluations(loaded, measure, searches)
    return results


def gold_trials(model: Model, gold: Gold, measure: str, pos: str | None) -> Iterator[Trial]:
    if gold.is_rated:
        return rating_trials(gold, measure, score_pairs(model, gold, measure, pos))
    return neighbor_trials(gold, measure, search_pairs(model, gold, measure, pos))


def score_pairs(model: Model, gold: Gold, measure: str, pos: str | None = None) -> Floats:
    words = [(pair.first, pair.second) for pair in gold.pairs]
    return model.similarities(words, [pair.pos or pos for pair in gold.pairs], measure)


def rating_trials(gold: Gold, measure: str, scores: Floats) -> Iterator[Trial]:
    """Spearman's correlation on each subset. A trial's ids are the covered pairs' indexes."""
    for subset, chosen in gold.subsets.items():
        covered = np.flatnonzero(chosen & ~np.isnan(scores))
        statistic = partial(_correlation, scores[covered], gold.ratings[covered])
        ids, pairs = covered.tolist(), int(chosen.sum())
        yield Trial(gold.name, subset, "spearman", measure, ids, pairs, statistic)


def _correlation(scores: Floats, ratings: Floats, samples: Ints) -> Floats:
    return spearman(scores[samples], ratings[samples])


def _evaluation(gold: Gold, scores: Floats, trial: Trial) -> Evaluation:
    covered = np.array(trial.ids, int)
    value, *bounds = interval(trial.draws)
    low, high = bounds if len(covered) >= FEWEST_ITEMS or np.isnan(value) else (-1.0, 1.0)
    missed = np.flatnonzero(gold.subsets[trial.subset] & np.isnan(scores))
    return Evaluation(
        gold.name,
        trial.measure,
        trial.subset,
        trial.items,
        len(covered),
        len(covered) / trial.items,
        value,
        low,
        high,
        float(pearson(scores[covered], gold.ratings[covered])) if len(covered) else np.nan,
        [(gold.pairs[index].first, gold.pairs[index].second) for index in missed],
    )
