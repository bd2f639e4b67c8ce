"""Section 5.2: the most plausible deep triple for a surface triple.

The paper ranks deep triples by the score of the abstract triple that each falls under. Whole
triples are rare, so each noun's fit with the verb alone counts too. So do the senses' shares,
and how similar each sense is to the other two words.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ifsm.base.arrays import Floats, Ints, largest, ratio, sums_by
from ifsm.base.errors import InputError
from ifsm.lexicon.offensive import offends
from ifsm.model.explanations import Explainer
from ifsm.store.schemas import SLOTS, group_of
from ifsm.store.tables import Tables

# Each set of slots that is matched with the abstract triples: its name, and its exponent.
MATCHES: dict[tuple[str, ...], tuple[str, float]] = {
    SLOTS: ("all three", 1.0),
    ("verb", "noun1"): ("subject and verb", 0.5),
    ("verb", "noun2"): ("verb and object", 0.5),
}
# What a reading that matches nothing keeps, beside the best one's 1.
UNMATCHED = 0.25
# About the score of two unrelated words. Differences below it are chance.
UNLIKE = 0.02


@dataclass(frozen=True)
class Match:
    """The best filtered triple that agrees with a reading in some slots, by its corpus words."""

    agrees_in: str
    score: float
    subjects: list[str]
    verbs: list[str]
    objects: list[str]


@dataclass(frozen=True)
class Cue:
    """The other word that a sense is most like, and their strongest shared feature."""

    sense: str
    word: str
    score: float
    feature: str


@dataclass(frozen=True)
class Reading:
    subject: str
    verb: str
    object: str
    probability: float
    evidence: list[Match]
    """Empty if no filtered triple agrees with the reading."""
    cues: list[Cue]


class Disambiguator:
    def __init__(self, explainer: Explainer, tables: Tables) -> None:
        vocabulary = explainer.parts.vocabulary
        self._vocabulary, self._explainer, self._tables = vocabulary, explainer, tables
        self._group = group_of(next(tables.parts("groups")), vocabulary.concepts)
        self._filtered = next(tables.parts("filtered"))
        triples = pl.DataFrame(self._filtered.select(["type", *SLOTS, "score"])).with_row_index(
            "row"
        )
        triples = triples.filter(pl.col("type") == tables.triple_types.index("SO").as_py())
        self._scores = {slots: self._summed(triples, slots) for slots in MATCHES}

    def readings(self, subject: str, verb: str, direct_object: str, top: int) -> list[Reading]:
        vocabulary = self._vocabulary
        terms = [self._term(verb, "v"), self._term(subject, "n"), self._term(direct_object, "n")]
        concepts, probability = self.probabilities(terms)
        best = largest(probability, top)
        names = [[vocabulary.name(concept) for concept in concepts[slot][best]] for slot in SLOTS]
        return [
            Reading(
                noun1,
                verb,
                noun2,
                float(probability[index]),
                self._evidence(concepts, index),
                self._cues(terms, [int(concepts[slot][index]) for slot in SLOTS]),
            )
            for index, verb, noun1, noun2 in zip(best.tolist(), *names, strict=True)
        ]

    def probabilities(self, terms: list[int]) -> tuple[dict[str, Ints], Floats]:
        """Every deep triple of a verb, a subject and an object term, and its probability."""
        vocabulary = self._vocabulary
        grids = np.meshgrid(*(vocabulary.senses[term] for term in terms), indexing="ij")
        concepts = {slot: grid.ravel() for slot, grid in zip(SLOTS, grids, strict=True)}
        fits = [
            vocabulary.sense_shares(term) * self._likeness(terms, slot)
            for slot, term in enumerate(terms)
        ]
        plausibility = np.prod(np.meshgrid(*fits, indexing="ij"), axis=0).ravel()
        for slots, (_, exponent) in MATCHES.items():
            scores = self._matched(slots, concepts)[0]
            plausibility *= (UNMATCHED + ratio(scores, scores.max())) ** exponent
        return concepts, plausibility / plausibility.sum()

    def _likeness(self, terms: list[int], slot: int) -> Floats:
        """How similar each sense of one term is to the other two terms together."""
        own, others = self._vocabulary.senses[terms[slot]], np.delete(terms, slot)
        scores = self._explainer.parts.measure("ifsm")(np.repeat(own, 2), np.tile(others, len(own)))
        return UNLIKE + scores[::2] + scores[1::2]

    def _cues(self, terms: list[int], concepts: list[int]) -> list[Cue]:
        cues = []
        for slot, concept in enumerate(concepts):
            if len(self._vocabulary.senses[terms[slot]]) > 1:
                found = (self._explainer.explain(concept, t, 1) for t in np.delete(terms, slot))
                best = max(found, key=lambda explanation: explanation.score)
                if best.score > 2 * UNLIKE:
                    label = best.shared[0].label if best.shared else "many faint features"
                    cues.append(Cue(best.a, best.b, best.score, label))
        return cues

    def _term(self, text: str, pos: str) -> int:
        term = self._vocabulary.term(text, pos)
        if self._vocabulary.pos(term) != pos:
            raise InputError(
                f"{text!r} has the wrong part of speech. Give a noun, a verb and a noun."
            )
        return term

    def _evidence(self, concepts: dict[str, Ints], index: int) -> list[Match]:
        reading = {slot: column[index : index + 1] for slot, column in concepts.items()}
        matches = []
        for slots, (name, _) in MATCHES.items():
            if (row := self._matched(slots, reading)[1][0]) >= 0:
                [found] = self._tables.for_display(
                    "filtered", self._filtered.slice(row, 1)
                ).to_pylist()
                words = (
                    [w for w in found[f"{slot}_words"] if not offends(w, self._vocabulary.lexicon)]
                    for slot in ("noun1", "verb", "noun2")
                )
                matches.append(Match(name, found["score"], *words))
        return matches[:1] if matches and matches[0].agrees_in == MATCHES[SLOTS][0] else matches

    def _summed(self, triples: pl.DataFrame, slots: tuple[str, ...]) -> tuple[Ints, Floats, Ints]:
        """Sorted keys of the groups in these slots, their summed score, and their best row."""
        keys = self._keys([triples[slot].to_numpy() for slot in slots])
        distinct, first, place = np.unique(keys, return_index=True, return_inverse=True)
        scores = sums_by(place, triples["score"].to_numpy(), len(distinct))
        rows = triples["row"].to_numpy()[first].astype(np.int64)
        # The last entry catches every key that is not there.
        return (
            np.append(distinct, np.iinfo(np.int64).max),
            np.append(scores, 0),
            np.append(rows, -1),
        )

    def _matched(self, slots: tuple[str, ...], concepts: dict[str, Ints]) -> tuple[Floats, Ints]:
        known, scores, rows = self._scores[slots]
        keys = self._keys([self._group[concepts[slot]] for slot in slots])
        place = np.searchsorted(known, keys)
        place[known[place] != keys] = -1
        return scores[place], rows[place]

    def _keys(self, groups: list[Ints]) -> Ints:
        key = np.zeros(len(groups[0]), np.int64)
        for column in groups:
            key = key * self._vocabulary.concepts + column
        return key
