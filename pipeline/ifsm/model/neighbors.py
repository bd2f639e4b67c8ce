"""The exact nearest terms of a term."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ifsm.base.arrays import Flags, Floats, Ints, largest, run_starts
from ifsm.base.errors import InputError
from ifsm.lexicon.morphology import lemmas_of
from ifsm.model.forms import Meaning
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


class Query(NamedTuple):
    meanings: Sequence[Meaning]
    modifiers: tuple[int, ...] = ()


@dataclass(frozen=True)
class Neighborhood:
    parts: Parts
    measure: str = "ifsm"
    all_words: bool = False
    min_count: int | None = None
    offensive: bool = False

    def of_term(self, term: int, topn: int | None) -> Scored:
        return self.nearest([Query(self.parts.candidates.meanings(term))], topn)

    def nearest(
        self, positive: Sequence[Query], topn: int | None, negative: Sequence[Query] = ()
    ) -> Scored:
        """The first query decides the kind of term.

        Terms that the measure cannot score are left out.
        """
        vocabulary, first = self.parts.vocabulary, positive[0].meanings[0]
        if self.min_count and first.word is None:
            raise InputError("A least count is for words, and a synset's neighbours are synsets.")
        whole = [query.meanings for query in (*positive, *negative) if not query.modifiers]
        asked = [min(meanings, key=attrgetter("inflected")) for meanings in whole]
        asked += [] if self.all_words else chain.from_iterable(whole)
        others = self.parts.candidates.beside(first, self.all_words, self.min_count)
        own = [m.term if m.word is None else vocabulary.concepts + m.word for m in asked]
        others = others[~np.isin(others, own)]
        others = others if self.offensive else self.parts.candidates.decent(first, others)
        if not len(others):
            return []
        full, plain = np.swapaxes([self._scores(query, others) for query in positive], 0, 1)
        # In a sum, the nearest words of just one query would lead.
        scores = full.prod(axis=0) ** (1 / len(positive))
        for query in negative:
            scores -= self._scores(query, others)[0] / len(positive)
        kept = ~np.isnan(scores) & ((plain >= full).all(axis=0) | self.all_words)
        others, scores = others[kept], scores[kept]
        best = largest(scores, topn and 2 * topn + MOST_FORMS_OF_WORD)
        found = list(zip(others[best].tolist(), scores[best].tolist(), strict=True))
        if not self.all_words and first.word is not None:
            forms = self._forms_of([term for term in own if term >= vocabulary.concepts])
            found = [pair for pair in self._usual(found) if not forms & self._forms_of([pair[0]])]
        return found[:topn]

    def _scores(self, query: Query, others: Ints) -> tuple[Floats, Floats]:
        """What `similarity` gives each name, and what it would if both had their usual meanings."""
        vocabulary = self.parts.vocabulary
        listed, meant, salience, is_own = self.parts.candidates.ambiguous(
            vocabulary.pos(int(others[0])), self.all_words and others[0] >= vocabulary.concepts
        )
        place = np.searchsorted(others, listed).clip(max=len(others) - 1)
        rows = np.flatnonzero(others[place] == listed)
        terms, starts = np.append(others, meant[rows]), run_starts(place[rows])
        each = [self._against(meaning, query.modifiers, terms) for meaning in query.meanings]
        usual = [own for own, m in zip(each, query.meanings, strict=True) if not m.is_remote]

        def best(scores: list[Floats], counted: Flags) -> Floats:
            direct, by_name = np.split(np.fmax.reduce(scores), [len(others)])
            if len(rows):
                by_name = np.where(counted, by_name * salience[rows], -np.inf)
                direct[place[rows][starts]] = np.fmax.reduceat(by_name, starts)
            return direct

        return best(each, np.ones(len(rows), bool)), best(usual or each, is_own[rows])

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
        return term in dict(self.of_term(other, MUTUAL_NEIGHBORS))

    def _against(self, meaning: Meaning, modifiers: tuple[int, ...], others: Ints) -> Floats:
        weighted = Pieces(meaning.term, modifiers).weighted
        total: Floats = np.sum(
            [w * self._term_against(term, others) for term, w in weighted], axis=0
        )
        return meaning.salience * total

    def _term_against(self, term: int, others: Ints) -> Floats:
        parts, broader = self.parts, self.parts.vocabulary.forms.broader_spelling
        if measure_named(self.measure) == "ifsm":
            vocabulary, first = parts.vocabulary, int(others[0])
            # For a common word, the familiar words lack the names.
            is_name = not vocabulary.is_of_user and vocabulary.name(term)[:1].isupper()
            among = (
                (self.all_words, self.min_count, is_name) if first >= vocabulary.concepts else ()
            )
            scores = parts.scorer.against(
                vocabulary.senses, term, others, (vocabulary.pos(first), among)
            )
        else:
            scores = parts.measure(self.measure)(np.full(len(others), term), others)
        twins = np.flatnonzero((others == broader[term]) | (broader[others] == term))
        if len(twins):
            narrower = np.where(others[twins] == broader[term], term, others[twins])
            scores[twins] = parts.measure(self.measure)(narrower, narrower)
        return scores

    def _forms_of(self, terms: list[int]) -> set[int]:
        """The words, with those that they inflect or are spellings of."""
        vocabulary, forms = self.parts.vocabulary, set(terms)
        lexicon, first = vocabulary.lexicon, vocabulary.concepts
        for term in terms:
            bases = lemmas_of(lexicon, lexicon.lemma(term - first), vocabulary.pos(term))
            forms |= {int(vocabulary.forms.broader_spelling[term]), *(first + w for w in bases)}
        return forms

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
