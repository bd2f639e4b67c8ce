"""The measure `hybrid`: how well a passage has a query's words, and the encoder's likeness.

Each word of the query takes its best match, as in Ganesan's optimistic measure, under BM25's
weights. A query's first hits then lend it their words and their vectors.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ifsm.base.arrays import Floats, Ints, largest
from ifsm.documents.links import KINDS, RULED_OUT, Links
from ifsm.documents.postings import Postings, may_have_vector
from ifsm.english.stems import TOKEN, term_of, terms_in
from ifsm.neural import vectors
from ifsm.neural.encoder import LONGEST_READ, WIDTH, load_encoder
from ifsm.neural.vectors import Stored

HYBRID = "hybrid"
SAME, NEAR, PHRASE, FIRST_HITS = "same stem", "near in meaning", "phrase", "from the first hits"
# The log of a rank that only the commonest words of English have.
COMMONEST = 5.5
WORDS_REMEMBERED, PASSAGES_REMEMBERED = 1 << 14, 256
DECIMALS = 6


@dataclass(frozen=True)
class Weights:
    """Chosen on the collections of `scripts/evaluations/search.py`, which can vary each."""

    k1: float = 1.2
    b: float = 0.75
    words: float = 0.5
    """The words' part of the score, for long passages."""
    half_length: float = 12
    """Among passages of so many terms, words and first hits count half: the encoder knows more."""
    near: int = 10
    least_cosine: float = 0.5
    """A word matches its `near` nearest, by how far their cosine passes this."""
    thesaurus: float = 1.0
    phrases: float = 0.2
    feedback: float = 1.2
    hits: int = 8
    temperature: float = 0.05
    lent_words: int = 20


class Like(NamedTuple):
    stem: str
    kind: str
    leafsim: float
    worth: float
    """The leafsim, less if the match is a commoner word than the one that is wanted."""


class Wanted(NamedTuple):
    stem: str
    written: tuple[str, ...]
    uses: int
    share: float
    """Of the whole score, if it is matched in full."""
    full: float
    """The saturation that counts as full."""
    likes: list[Like]


class Query(NamedTuple):
    """One passage."""

    wanted: list[Wanted]
    vector: Stored
    divisor: float
    encoder_share: float
    length: int


@dataclass(frozen=True, eq=False)
class Hybrid:
    encoder: Path
    links: Links
    known: Postings | None
    """The index, whose words a query's may match."""
    has_idf: bool
    mean_length: float
    weights: Weights = Weights()

    def query(self, text: str, vector: Stored, beside: Postings | None = None) -> Query:
        """Its words may also match those that only `beside` has."""
        tokens, by = TOKEN.findall(text), self.weights
        terms = list(map(term_of, tokens))
        written: defaultdict[str, list[str]] = defaultdict(list)
        keys = defaultdict(set)  # For each stem, itself and the phrases that it is in.
        for token, term in zip(tokens, terms, strict=True):
            if not term.is_stop:
                written[term.stem].append(token)
                keys[term.stem].add(term.stem)
        length = sum(map(len, written.values()))
        for start, end, key in self.links.finder.found_in(terms):
            written[key].append(" ".join(tokens[start:end]))
            for term in terms[start:end]:
                keys[term.stem].add(key)
        wanted = []
        for stem, uses in written.items():
            word, is_phrase = term_of(uses[0]).word, " " in stem
            weight = self._weight(stem, word)
            likes = [Like(stem, PHRASE if is_phrase else SAME, 1, 1)]
            if not is_phrase:
                given = stem, word, frozenset(keys[stem])
                likes += self._find_likes(*given, beside) if beside else self._likes(*given)
            share = len(uses) * weight * (by.phrases if is_phrase else 1)
            full = float(self._saturation(len(uses), length))
            wanted.append(Wanted(stem, tuple(dict.fromkeys(uses)), len(uses), share, full, likes))
        norm, part = float(np.linalg.norm(vector)), self.words_share
        return Query(_scaled(wanted, part), vector, norm, 1 - part, length)

    def widened(self, query: Query, scores: Floats, hits: Ints, texts: Sequence[str]) -> Query:
        """With the words and vectors of the first `hits`, which count less if the best is good."""
        by, known = self.weights, self.known
        part = min(by.feedback * self._of_length * (1 - float(scores[hits[0]])), by.feedback / 2)
        if known is None or part < 1e-3:
            return query
        trust = np.exp((scores[hits] - scores[hits[0]]) / by.temperature)
        trust /= trust.sum()
        lent: defaultdict[str, float] = defaultdict(float)
        words = {}
        for text, own in zip(texts, trust.tolist(), strict=True):
            terms = [term for term in terms_in(text) if not term.is_stop]
            words.update({term.stem: term.word for term in terms})
            for stem, count in Counter(term.stem for term in terms).items():
                lent[stem] += own * self._saturation(count, len(terms))
        # Looking a word up takes time, and one that a single poor hit lends cannot be chosen.
        likely = sorted(lent, key=lent.__getitem__, reverse=True)[: 8 * by.lent_words]
        shares = {stem: lent[stem] * self._weight(stem, words[stem]) for stem in likely}
        added = [
            Wanted(stem, (words[stem],), 0, shares[stem], 1, [Like(stem, FIRST_HITS, 1, 1)])
            for stem in sorted(shares, key=shares.__getitem__, reverse=True)[: by.lent_words]
        ]
        of_words, rows = 1 - query.encoder_share, known.vectors
        mean = (trust / rows.norms[hits]) @ rows.rows[hits]
        vector = vectors.stored((1 - part) * query.vector / query.divisor + part * mean)
        wanted = _scaled(query.wanted, of_words * (1 - part)) + _scaled(added, of_words * part)
        return query._replace(wanted=wanted, vector=vector, divisor=vectors.SCALE)

    def scores(self, query: Query, passages: Postings) -> Floats:
        """For each passage, from 0 to 1."""
        found = query.encoder_share * self.cosines(query, passages)
        best = np.zeros(len(found), np.float32)
        for wanted in query.wanted:
            matches = list(self.matches(wanted, passages))
            for _, holders, values in matches if matches[1:] else ():
                best[holders] = np.maximum(best[holders], values)
            for _, holders, values in matches:
                found[holders] += wanted.share * (best[holders] if matches[1:] else values)
                best[holders] = 0
        return found

    def cosines(self, query: Query, passages: Postings) -> Floats:
        return passages.vectors.dots(query.vector, query.divisor).clip(0, 1)

    def matches(self, wanted: Wanted, passages: Postings) -> Iterator[tuple[Like, Ints, Floats]]:
        """The passages that have each of a word's likes, and how fully that matches it there."""
        for like in wanted.likes:
            holders, counts = passages.of_term(like.stem)
            if len(holders):
                saturation = self._saturation(counts, passages.lengths[holders])
                yield like, holders, like.worth * np.minimum(saturation / wanted.full, 1)

    def word_vectors(self, words: Sequence[str]) -> Stored:
        rows = [self._vector(term_of(word).stem, word) for word in words]
        return np.array(rows, np.int8).reshape(-1, WIDTH)

    @property
    def words_share(self) -> float:
        return self.weights.words * self._of_length

    @property
    def _of_length(self) -> float:
        return self.mean_length / (self.mean_length + self.weights.half_length)

    def _saturation(self, counts: Any, lengths: Any) -> Any:
        by = self.weights
        return counts / (counts + (by.k1 * (1 - by.b) + by.k1 * by.b / self.mean_length * lengths))

    def _weight(self, stem: str, word: str) -> float:
        if self.known is None or not self.has_idf:
            return load_encoder(self.encoder).rarity(word) - COMMONEST
        holders = max(len(self.known.of_term(stem)[0]), 1)
        return math.log(1 + (max(len(self.known.lengths), 1) - holders + 0.5) / (holders + 0.5))

    @cached_property
    def _likes(self) -> Callable[[str, str, frozenset[str]], list[Like]]:
        return lru_cache(WORDS_REMEMBERED)(partial(self._find_likes, beside=None))

    def _find_likes(
        self, stem: str, word: str, keys: frozenset[str], beside: Postings | None
    ) -> list[Like]:
        by, known, weight = self.weights, self.known, self._weight(stem, word)
        linked = [(key, *link) for key in sorted(keys) for link in self.links.of_term(key)]
        ruled_out = {match for key, match, kind, _ in linked if key == stem and kind == RULED_OUT}
        found = [
            (match, match, KINDS[kind], by.thesaurus * leafsim)
            for _, match, kind, leafsim in linked
            if kind != RULED_OUT and stem not in match.split()
        ]
        if may_have_vector(word):
            near = self._nearest(stem, word, known) if known else []
            others = self._nearest(stem, word, beside) if beside else []
            near += [own for own in others if not known or known.find(own[0]) is None]
            found += [
                (own, text, NEAR, leafsim) for own, text, leafsim in near if own not in ruled_out
            ]
        return [
            Like(match, kind, leafsim, leafsim * min(self._weight(match, text) / weight, 1))
            for match, text, kind, leafsim in found
        ]

    def _nearest(self, stem: str, word: str, among: Postings) -> list[tuple[str, str, float]]:
        vector, least = self._vector(stem, word), self.weights.least_cosine
        cosines = among.word_vectors.dots(vector, float(np.linalg.norm(vector)))
        rows = np.flatnonzero(cosines > least)
        rows = rows[largest(cosines[rows], self.weights.near + 1)]
        pairs = zip(among.embedded[rows].tolist(), cosines[rows].tolist(), strict=True)
        found = (
            (among.terms[t], among.words[t], min((c - least) / (1 - least), 1)) for t, c in pairs
        )
        return [own for own in found if own[0] != stem][: self.weights.near]

    def _vector(self, stem: str, word: str) -> Stored:
        if self.known and (term := self.known.find(stem)) is not None:
            row = int(np.searchsorted(self.known.embedded, term))
            if self.known.embedded[row : row + 1].tolist() == [term]:
                return np.asarray(self.known.word_vectors.rows[row])
        return word_vector(self.encoder, word)


def _encoded(encoder: Path, text: str) -> Stored:
    return np.asarray(vectors.stored(load_encoder(encoder).vectors([text], LONGEST_READ))[0])


word_vector = lru_cache(WORDS_REMEMBERED)(_encoded)
passage_vector = lru_cache(PASSAGES_REMEMBERED)(_encoded)


def rounded(scores: Floats) -> Floats:
    """Without the noise of single precision, so that equal texts get exactly 1."""
    found: Floats = np.where(scores > 1 - 10 ** (1 - DECIMALS), 1, scores.round(DECIMALS))
    return found


def _scaled(wanted: list[Wanted], total: float) -> list[Wanted]:
    factor = total / sum(own.share for own in wanted)
    return [own._replace(share=factor * own.share) for own in wanted]
