"""The exact nearest terms of a term."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ifsm.base.arrays import Floats, Ints, largest
from ifsm.base.errors import InputError
from ifsm.model.parts import Parts, measure_named
from ifsm.model.phrases import Pieces
from ifsm.model.scoring import USAGE

MOST_FORMS_OF_WORD = 20
# A search is widened only by close neighbours, which have the term among their own first few.
LEAST_SCORE_FOR_SEARCH = 0.3
MUTUAL_NEIGHBORS = 3
# The part of a profile that a term takes if the two are listed together more than by chance.
OFTEN_LISTED = 0.004

Scored = list[tuple[int, float]]


@dataclass(frozen=True)
class Neighborhood:
    parts: Parts
    measure: str = "ifsm"
    all_words: bool = False
    min_count: int | None = None

    def nearest(self, query: Pieces, topn: int | None) -> Scored:
        """Terms that the measure cannot score are left out."""
        vocabulary, term = self.parts.vocabulary, query.head
        if self.min_count and term < vocabulary.concepts:
            raise InputError("A least count is for words, and a synset's neighbours are synsets.")
        others = vocabulary.comparable(term, self.all_words, self.min_count)
        others = others if query.modifiers else others[others != term]
        if not len(others):
            return []
        scores = np.sum([w * self._against(piece, others) for piece, w in query.weighted], axis=0)
        others, scores = others[~np.isnan(scores)], scores[~np.isnan(scores)]
        best = largest(scores, topn and 2 * topn + MOST_FORMS_OF_WORD)
        found = list(zip(others[best].tolist(), scores[best].tolist(), strict=True))
        if not self.all_words and term >= vocabulary.concepts:
            is_form = vocabulary.are_forms_of_one_word
            found = [pair for pair in self._usual(found) if not is_form(term, pair[0])]
        return found[:topn]

    def may_stand_for(self, term: int, other: int) -> bool:
        """False for a phrase that only narrows the term, and for a term that the corpus contrasts.

        Synonyms are seldom listed together, as "client and server" are (Lin et al. 2003).
        """
        own, theirs = map(self.parts.vocabulary.written, (term, other))
        if f" {own.lower()} " in f" {theirs.lower()} ":
            return False
        usage = self.parts.scorer.all_spaces.get(USAGE)
        if usage and usage.row_of[term] != usage.row_of[other]:
            features, weights = usage.row(term)
            strong = features[weights * usage.unit[0] >= OFTEN_LISTED]
            if f"listed with: {theirs}" in usage.labels.take(strong):
                return False
        return term in dict(self.nearest(Pieces(other), MUTUAL_NEIGHBORS))

    def _against(self, term: int, others: Ints) -> Floats:
        if measure_named(self.measure) == "ifsm":
            return self.parts.scorer.against(self.parts.vocabulary.senses, term, others)
        return self.parts.measure(self.measure)(np.full(len(others), term), others)

    def _usual(self, found: Scored) -> Scored:
        """Of "subquery" and "sub-query", which score alike, only the commoner."""
        vocabulary = self.parts.vocabulary
        spellings: dict[tuple[str, float], list[int]] = defaultdict(list)
        for term, score in found:
            spellings[re.sub("[_-]", "", vocabulary.name(term).lower()), score].append(term)
        return [
            (max(terms, key=lambda term: vocabulary.count(term) or 0), score)
            for (_, score), terms in spellings.items()
        ]
