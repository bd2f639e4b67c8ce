"""The exact nearest terms of a term."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial, reduce
from itertools import chain, groupby, islice
from operator import attrgetter, itemgetter
from typing import NamedTuple, Self

import numpy as np

from ifsm.base.arrays import Flags, Floats, Ints, largest, run_starts
from ifsm.base.errors import InputError, UnknownTermError
from ifsm.lookup.forms import Meaning
from ifsm.lookup.phrases import Pieces, read_text, score_pieces
from ifsm.model.parts import Parts, measure_named
from ifsm.model.search.comparison import Comparison
from ifsm.model.search.pools import SCANS_BEFORE_INDEX

MOST_FORMS_OF_WORD = 20
# For each neighbour wanted, this many candidates with the highest bounds are scored first.
SHORTLISTED_FOR_EACH = 30
QUERIES_AHEAD = 16
# The measure `judged` is too slow for all terms, so it ranks this many of the first under `ifsm`.
RERANKED = 40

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
        return self.nearest([self.query_of(term)], topn)

    def of_texts(
        self, positive: list[str], negative: list[str], pos: str | None, topn: int | None
    ) -> Scored:
        if not positive:
            raise InputError("Give a word, or a list of positive words.")
        pos = pos or self.parts.vocabulary.forms.common_pos(positive + negative)
        like, unlike = ([self.query(text, pos) for text in own] for own in (positive, negative))
        return self.nearest(like, topn, unlike)

    def query(self, text: str, pos: str | None) -> Query:
        vocabulary = self.parts.vocabulary
        pos = pos or vocabulary.forms.common_pos([text])
        if isinstance(text, str) and vocabulary.forms.meanings(text):
            query = Query(vocabulary.meanings(text, pos))
            pieces = Pieces(query.meanings[0].term)
        else:
            pieces = read_text(vocabulary, text, pos)
            query = Query([Meaning.of(pieces.head, vocabulary.lexicon)], pieces.modifiers)
        require_score(self.parts, text, pieces, self.measure)
        return query

    def query_of(self, term: int) -> Query:
        return Query(self.parts.candidates.meanings(term))

    def nearest(
        self, positive: Sequence[Query], topn: int | None, negative: Sequence[Query] = ()
    ) -> Scored:
        """The first query decides the kind of term.

        Terms that the measure cannot score are left out.
        """
        return _Ranking(self, positive, negative, topn).best()

    def of_each(self, queries: Sequence[Query], topn: int | None) -> Iterator[Scored]:
        """`nearest` for each query alone. Another thread bounds the next while one is ranked."""
        if len(queries) > SCANS_BEFORE_INDEX and measure_named(self.measure) == "ifsm":
            _Ranking(self, queries[:1], (), topn).search.pool.expect(len(queries))
        rankings = (_Ranking(self, [query], (), topn) for query in queries)
        with ThreadPoolExecutor(1) as thread:
            bounding = (thread.submit(ranking.bounded) for ranking in rankings)
            ahead = deque(islice(bounding, QUERIES_AHEAD))
            while ahead:
                ahead.extend(islice(bounding, 1))
                yield ahead.popleft().result().best()


def require_score(parts: Parts, text: str, pieces: Pieces, measure: str) -> None:
    may_lack = measure_named(measure) == "distributional"
    if may_lack and np.isnan(score_pieces(pieces, pieces, parts.measure(measure))):
        raise UnknownTermError(
            f"{text!r} is not a word with contexts in this model's corpus, so `{measure}` "
            "cannot score it. Use another measure, or a larger corpus."
        )


class _Ranking:
    def __init__(
        self,
        around: Neighborhood,
        positive: Sequence[Query],
        negative: Sequence[Query],
        topn: int | None,
    ) -> None:
        self._around, self._parts, self._topn = around, around.parts, topn
        self._positive, self._negative, self._first = positive, negative, positive[0].meanings[0]
        if around.min_count and self._first.word is None:
            raise InputError("A least count is for words, and a synset's neighbours are synsets.")
        self._among = self._parts.candidates.among(self._first, around.all_words, around.min_count)
        self.search = self._parts.search(self._among)
        self._comparison = cache(partial(Comparison, self.search))
        self._is_ifsm = measure_named(around.measure) == "ifsm"
        query, *others = (*positive, *negative)
        has_rows = self._is_ifsm and self._parts.scorer.mixes_senses
        repays = has_rows and not others and len(self.search.members) > 2 * self._shortlisted
        terms = [*(meaning.term for meaning in query.meanings), *query.modifiers]
        self._bounding = list(map(self._comparison, dict.fromkeys(terms))) if repays else []

    def bounded(self) -> Self:
        """Work out ahead of `best` what each candidate's score cannot exceed."""
        for comparison in self._bounding:
            comparison.bounds()
        return self

    def best(self) -> Scored:
        members = self.search.members
        if measure_named(self._around.measure) == "judged":
            plain, wanted = replace(self._around, measure="ifsm"), max(self._topn or 0, RERANKED)
            found = plain.nearest(self._positive, wanted, self._negative)
            members = np.array([term for term, _ in found], int)
        if not self._bounding:
            return self._best_of(members)
        bounds = self.search.for_members(
            reduce(np.maximum, map(Comparison.at_most, self._bounding))
        )
        least = float(np.partition(bounds, -self._shortlisted)[-self._shortlisted])
        found = self._best_of(members[bounds >= least])
        last = found[-1][1] if len(found) == self._topn else 0
        return found if last >= least else self._best_of(members[bounds >= last])

    @property
    def _shortlisted(self) -> int:
        return SHORTLISTED_FOR_EACH * self._topn if self._topn else len(self.search.members)

    def _best_of(self, members: Ints) -> Scored:
        around, topn, first = self._around, self._topn, self._first
        vocabulary, candidates = self._parts.vocabulary, self._parts.candidates
        whole = [q.meanings for q in (*self._positive, *self._negative) if not q.modifiers]
        asked = [min(meanings, key=attrgetter("inflected")) for meanings in whole]
        asked += [] if around.all_words else chain.from_iterable(whole)
        own = [m.term if m.word is None else vocabulary.concepts + m.word for m in asked]
        others = np.sort(np.append(members, candidates.synonyms(first, self._among)))
        others = others[run_starts(others)]
        others = others[~np.isin(others, own)]
        others = (
            others if around.offensive else others[vocabulary.filter.allows(others, first.word)]
        )
        others = others if around.all_words else candidates.without_instances(first, others)
        if not len(others):
            return []
        full, plain = np.swapaxes([self._scores(query, others) for query in self._positive], 0, 1)
        # In a sum, the nearest words of just one query would lead.
        scores = full.prod(axis=0) ** (1 / len(full))
        for query in self._negative:
            scores -= self._scores(query, others)[0] / len(full)
        kept = ~np.isnan(scores) & ((plain >= full).all(axis=0) | around.all_words)
        others, scores = others[kept], scores[kept]
        best = largest(scores, topn and 2 * topn + MOST_FORMS_OF_WORD)
        found = zip(others[best].tolist(), scores[best].tolist(), strict=True)
        if around.all_words or first.word is None:
            return list(islice(found, topn))
        forms = {f for term in own if term >= vocabulary.concepts for f in candidates.forms(term)}
        distinct = (p for p in self._usual(found) if forms.isdisjoint(candidates.forms(p[0])))
        return list(islice(distinct, topn))

    def _scores(self, query: Query, others: Ints) -> tuple[Floats, Floats]:
        """What `similarity` gives each name, and what it would if both had their usual meanings."""
        listed, meant, salience, is_own = self.search.ambiguous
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

    def _against(self, meaning: Meaning, modifiers: tuple[int, ...], others: Ints) -> Floats:
        weighted = Pieces(meaning.term, modifiers).weighted
        total: Floats = np.sum(
            [w * self._term_against(term, others) for term, w in weighted], axis=0
        )
        return meaning.salience * total

    def _term_against(self, term: int, others: Ints) -> Floats:
        measure = self._parts.measure(self._around.measure)
        broader = self._parts.vocabulary.forms.broader_spelling
        if self._is_ifsm:
            scores = self._comparison(term).scores(others)
        else:
            scores = measure(np.full(len(others), term), others)
        twins = np.flatnonzero((others == broader[term]) | (broader[others] == term))
        if len(twins):
            narrower = np.where(others[twins] == broader[term], term, others[twins])
            scores[twins] = measure(narrower, narrower)
        return scores

    def _usual(self, found: Iterable[tuple[int, float]]) -> Iterator[tuple[int, float]]:
        """Of "subquery" and "sub-query", which score alike, only the commoner."""
        vocabulary = self._parts.vocabulary
        for score, tied in groupby(found, itemgetter(1)):
            if len(pairs := list(tied)) == 1:
                yield pairs[0]
                continue
            spellings: dict[str, list[int]] = defaultdict(list)
            for term, _ in pairs:
                spellings[re.sub("[_-]", "", vocabulary.name(term).lower())].append(term)
            for terms in spellings.values():
                yield max(terms, key=lambda term: vocabulary.count(term) or 0), score
