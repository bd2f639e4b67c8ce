"""A built model's similarities as nodes of the hierarchy: one above each pair of like words."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from ifsm.base.arrays import Floats, Ragged
from ifsm.base.errors import UnknownTermError
from ifsm.base.notices import track
from ifsm.documents.taxonomy import DEEPEST_CONCEPT, HOME_SUFFIX
from ifsm.hierarchy.dag import ROOT, Dag
from ifsm.hierarchy.leaves import with_leaves
from ifsm.model.model import Model

NEIGHBORS = 5
# Of a word that its corpus uses less, a model knows little more than WordNet does.
LEAST_COUNT = 5
LINK_PREFIX = "alike in the model: "

Link = tuple[str, str, float]
"""The keys of two words, and their score."""


class Likeness:
    def __init__(self, model: Model) -> None:
        self._model, self._vocabulary = model, model.parts.vocabulary
        self._of = cache(self._links_of)

    def links(self, keys: Iterable[str]) -> list[Link]:
        ids, frequency = self._vocabulary.lexicon.word_ids, self._vocabulary.frequency
        used = sorted({key for key in keys if key in ids and frequency[ids[key]] >= LEAST_COUNT})
        return [link for key in track(used, "Linking", len(used), "word") for link in self._of(key)]

    def _links_of(self, key: str) -> list[Link]:
        lemma, _, pos = key.rpartition(" ")
        try:
            found = self._model.most_similar(lemma, pos, NEIGHBORS)
        except UnknownTermError:  # A noun that is spelt like a function word.
            return []
        return [(key, f"{name.lower().replace(' ', '_')} {pos}", score) for name, score in found]


def with_links(
    dag: Dag, names: list[str], depths: Floats, links: Sequence[Link]
) -> tuple[Dag, list[str], Floats]:
    """A linked word becomes a new leaf, under its former node and under its pairs' nodes."""
    linked = {key for link in links for key in link[:2]}
    former = {name: node for node, name in enumerate(names) if name in linked}
    scores = {(min(a, b), max(a, b)): s for a, b, s in links if a != b and {a, b} <= former.keys()}
    if not scores:
        return dag, names, depths
    parents = {key: [node] for key, node in former.items()}
    for node, pair in enumerate(scores, len(dag)):
        for key in pair:
            parents[key].append(node)
    dag = with_leaves(dag, Ragged.from_rows([[ROOT]] * len(scores)))
    dag = with_leaves(dag, Ragged.from_rows(list(parents.values())))
    old = (name + HOME_SUFFIX if name in former else name for name in names)
    pairs = (f"{LINK_PREFIX}{a}, {b}" for a, b in scores)
    new = [np.clip(list(scores.values()), 0, DEEPEST_CONCEPT), np.ones(len(parents))]
    return dag, [*old, *pairs, *parents], np.concatenate([depths, *new])
