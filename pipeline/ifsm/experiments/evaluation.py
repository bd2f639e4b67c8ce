"""A model's scores against people's ratings."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ifsm.base.arrays import Flags, Floats
from ifsm.experiments.gold import Gold, load_gold
from ifsm.experiments.metrics import pearson, spearman, with_interval
from ifsm.model.model import Model

ALL_PAIRS = "all"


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
) -> list[Evaluation]:
    """Each measure on all pairs of a rated set, and on those of each part of speech.

    `gold` is a file, `simlex999` or `wordsim353`. `pos` is for pairs that give none.
    """
    rated = load_gold(gold)
    return [
        judge(rated, measure, subset, chosen, scores)
        for measure in ([measures] if isinstance(measures, str) else measures)
        for scores in [score_pairs(model, rated, measure, pos)]
        for subset, chosen in subsets(rated)
    ]


def score_pairs(model: Model, gold: Gold, measure: str, pos: str | None = None) -> Floats:
    words = [(pair.first, pair.second) for pair in gold.pairs]
    return model.similarities(words, [pair.pos or pos for pair in gold.pairs], measure)


def subsets(gold: Gold) -> Iterator[tuple[str, Flags]]:
    yield ALL_PAIRS, np.ones(len(gold.pairs), bool)
    given = np.array([pair.pos or "" for pair in gold.pairs])
    if len(set(given)) > 1:
        yield from ((pos, given == pos) for pos in "nvar" if pos in given)


def judge(gold: Gold, measure: str, subset: str, chosen: Flags, scores: Floats) -> Evaluation:
    covered = chosen & ~np.isnan(scores)
    ours, theirs = scores[covered], gold.ratings[covered]
    missed = (gold.pairs[index] for index in np.flatnonzero(chosen & ~covered))
    return Evaluation(
        gold.name,
        measure,
        subset,
        int(chosen.sum()),
        len(ours),
        len(ours) / int(chosen.sum()),
        *with_interval(lambda items: spearman(ours[items], theirs[items]), len(ours)),
        float(pearson(ours, theirs)) if len(ours) else np.nan,
        [(pair.first, pair.second) for pair in missed],
    )
