"""Section 4.6: each filtered triple gives a feature to the concepts that it was abstracted from.

A subject gets `ov` (the verb and object groups), an object `sv`, and a verb `so`.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal

import numpy as np
import polars as pl

from ifsm.base.arrays import Floats, Ints, merge_rows, sums_by
from ifsm.base.sparse import Matrix, matrix_of, with_data
from ifsm.base.tables import as_ragged
from ifsm.build.inheritance import Occurrences, OwnFeatures, SourceSettings
from ifsm.build.source import Source, rarity
from ifsm.build.step import Job
from ifsm.build.steps import expand, extract
from ifsm.build.steps import filter as filter_step
from ifsm.build.usage import lexicon_words
from ifsm.lexicon.lexicon import Inventory
from ifsm.lexicon.titles import titles
from ifsm.store.schemas import SLOTS

# How the feature reads for the holder of each slot, by the first letter of a triple's type.
READINGS = {
    "SO": ("done by: {1}, to {2}", "subject of: {0} {2}", "object of: {0}, by {1}"),
    "S": ("done by: {1}, {p} {2}", "subject of: {0} {p} {2}", "comes after: {0} {p}, said of {1}"),
    "O": ("done to: {1}, {p} {2}", "object of: {0}, {p} {2}", "comes after: {0} {1} {p}"),
}


class Settings(SourceSettings):
    weighting: Literal["entropy", "idf"] = "idf"


def triples(job: Job[Settings], inventory: Inventory) -> OwnFeatures:
    lexicon, surface = inventory.lexicon, job.frame(extract.STEP, "surface")
    filtered = job.table(filter_step.STEP, "filtered")
    types = job.frame(expand.STEP, "types")["name"].to_list()
    size, frequency = len(filtered), filtered["frequency"].to_numpy()
    # One candidate feature for each triple and slot: the triple with that slot left open.
    slot = np.repeat(np.arange(len(SLOTS)), size)
    kind = np.tile(filtered["type"].to_numpy(), len(SLOTS))
    groups = [
        np.tile(filtered[s].to_numpy(), len(SLOTS)) * (slot != i) for i, s in enumerate(SLOTS)
    ]
    feature, first = merge_rows([slot, kind, *groups])

    of_triple = as_ragged(filtered["surface"])
    holders, occurrences = [], []
    for name, features in zip(SLOTS, np.split(feature, len(SLOTS)), strict=True):
        senses = as_ragged(filtered[f"{name}_senses"])
        holders.append((senses.values, features[senses.rows], frequency[senses.rows]))
        forms = surface.select(form=name, pos=pl.lit("v" if name == "verb" else "n"))
        shown = (lexicon_words(lexicon, forms), surface["frequency"], surface["sentence"])
        occurrences.append(
            (features[of_triple.rows], *(np.asarray(c)[of_triple.values] for c in shown))
        )
    concept, column, amount = map(np.concatenate, zip(*holders, strict=True))
    counts = matrix_of(concept, column, amount, (len(lexicon.dag), len(first)))
    worth = entropy_weights(counts) if job.settings.weighting == "entropy" else rarity(counts)

    def finish(inherited: Matrix) -> Matrix:
        return with_data(inherited, np.log1p(inherited.data) * worth[inherited.indices])

    def describe(named: Callable[[Ints], Iterable[str]], features: Ints) -> list[str]:
        rows, tops = first[features], np.unique(groups)
        names = dict(zip(tops.tolist(), named(tops), strict=True))
        described = zip(*(column[rows].tolist() for column in (slot, kind, *groups)), strict=True)
        return [_label(s, types[k], [names[t] for t in tops]) for s, k, *tops in described]

    seen = Occurrences(*map(np.concatenate, zip(*occurrences, strict=True)))
    label = partial(describe, partial(titles, lexicon))
    return OwnFeatures(counts, label, seen, finish, partial(describe, lexicon.names.take))


def entropy_weights(counts: Matrix) -> Floats:
    """Grefenstette's global weight: 1 for a feature of one concept, 0 for one spread over all."""
    share = counts.data / counts.sum(axis=0)[counts.indices]
    entropy = sums_by(counts.indices, -share * np.log(share), counts.shape[1])
    holders = int(np.count_nonzero(np.diff(counts.indptr)))
    weights: Floats = (1 - entropy / np.log(max(holders, 2))).clip(min=0)
    return weights


def _label(slot: int, kind: str, names: list[str]) -> str:
    role, _, preposition = kind.partition("-")
    return READINGS[role][slot].format(*names, p=preposition)


SOURCE = Source("triples", triples, (extract.STEP, expand.STEP, filter_step.STEP), Settings)
