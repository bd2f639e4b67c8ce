"""The pairs that are worth judging. Whichever of its terms is asked about, a pair is found."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import product

import numpy as np
import polars as pl

from ifsm.base.arrays import Flags, Ints, Ragged, run_starts
from ifsm.base.notices import track
from ifsm.english.statements import IN_LISTS
from ifsm.english.wording import wording_of
from ifsm.model.neighbors import Neighborhood
from ifsm.model.parts import Parts

# Two neighbours are a pair if their ranks among each other's neighbours sum to less than this.
RANKS = 40
MOST_HOPS = 2

Pairs = tuple[Ints, Ints]


class Neighbors:
    """Each term's first neighbours, found when they are first needed."""

    def __init__(self, parts: Parts, pool: Flags) -> None:
        # A key term may be rarer than a neighbour usually has to be.
        least = None if parts.vocabulary.is_general else min(2, parts.vocabulary.least_count)
        self._around = Neighborhood(parts, min_count=least, offensive=True)
        self._pool, self._known = pool, dict[int, Ints]()

    def of(self, terms: Ints) -> Ints:
        """A row for each. A short list ends in zeros."""
        distinct, place = np.unique(terms, return_inverse=True)
        new = [term for term in distinct.tolist() if term not in self._known]
        found = self._around.of_each(list(map(self._around.query_of, new)), 2 * RANKS)
        for term, near in zip(new, track(found, "neighbours", len(new), "term"), strict=True):
            kept = [other for other, score in near if self._pool[other] and score > 0]
            self._known[term] = np.array((kept + [0] * RANKS)[:RANKS], np.int32)
        rows = np.array([self._known[term] for term in distinct.tolist()], np.int32)
        return rows.reshape(-1, RANKS)[place]


class PairFinder:
    def __init__(self, parts: Parts) -> None:
        self._parts, self._vocabulary = parts, parts.vocabulary
        self._lexicon = parts.vocabulary.lexicon
        self._neighbors = Neighbors(parts, self.pool)

    @cached_property
    def pool(self) -> Flags:
        """For each term, whether it is offered as another's relative."""
        vocabulary, statistics = self._vocabulary, self._parts.statistics
        if vocabulary.is_general:
            words = self._parts.candidates.familiar
        else:
            words = vocabulary.frequency >= vocabulary.least_count
            words |= self._lexicon.word_is_defined & (
                (vocabulary.frequency > 0) | (not self._lexicon.has_thesaurus)
            )
            words[statistics.key_terms.words] = True
        return np.append(np.zeros(vocabulary.concepts, bool), words)

    def pairs(self, terms: Ints, stated: pl.DataFrame) -> Pairs:
        """Each once, with the smaller number first."""
        told = stated.filter(~pl.col("statement").is_in(IN_LISTS))
        found = [
            self._mutual_neighbors(terms),
            *self._by_senses(terms),
            self._by_wording,
            (told["first"].to_numpy(), told["second"].to_numpy()),
            self._parts.statistics.nested.pairs,
            self._parts.statistics.opposites.pairs,
        ]
        a, b = (np.concatenate(own).astype(np.int64) for own in zip(*found, strict=True))
        is_asked = np.isin(np.arange(len(self.pool)), terms)
        kept = (a != b) & (is_asked[a] & self.pool[b] | is_asked[b] & self.pool[a])
        # An expansion is often written only once, which keeps it out of the pool.
        spelt_out = self._acronyms[:, is_asked[self._acronyms].any(axis=0)]
        (a, b), word_pos = np.hstack([[a[kept], b[kept]], spelt_out]), self._lexicon.word_pos
        kept = word_pos[a - self._vocabulary.concepts] == word_pos[b - self._vocabulary.concepts]
        keys = np.unique(np.minimum(a, b)[kept] << 32 | np.maximum(a, b)[kept])
        return keys >> 32, keys & 0xFFFFFFFF

    def _mutual_neighbors(self, terms: Ints) -> Pairs:
        near = self._neighbors.of(terms)
        row, rank = np.nonzero(near)
        a, b = terms[row], near[row, rank]
        is_back = self._neighbors.of(b) == a[:, None]
        back = np.where(is_back.any(axis=1), is_back.argmax(axis=1), RANKS)
        # A word that is nobody's neighbour, being rare, still has its own.
        kept = rank + np.where(self.pool[a], back, rank) < RANKS
        return a[kept], b[kept]

    @cached_property
    def _acronyms(self) -> Ints:
        """A row of acronyms, and one of their expansions."""
        vocabulary, expansions = self._vocabulary, self._parts.statistics.expansions
        words = np.flatnonzero(np.diff(expansions.offsets))
        long = np.array([vocabulary.find_word(text, "n") for text in expansions.take(words)], int)
        pairs = np.stack([vocabulary.concepts + words, long])
        return pairs[:, (long >= vocabulary.concepts) & (long != pairs[0])]

    @cached_property
    def _by_wording(self) -> Pairs:
        """Phrases with the same words in any order, or with one word more."""
        vocabulary, with_words = self._vocabulary, defaultdict(list)
        for term in np.flatnonzero(self.pool).tolist():
            if len(words := wording_of(vocabulary.written(term)).words) > 1:
                with_words[frozenset(words)].append(term)
        pairs = [
            pair
            for words, terms in with_words.items()
            for fewer in (words, *(words - {word} for word in words))
            for pair in product(terms, with_words.get(fewer, ()))
        ]
        first, second = np.array(pairs, int).reshape(-1, 2).T
        return first, second

    def _by_senses(self, terms: Ints) -> Iterator[Pairs]:
        """Words that share a sense, and those whose usual senses are a little above or below."""
        lexicon, first = self._lexicon, self._vocabulary.concepts
        row, sense = self._vocabulary.senses.entries(terms)
        same, entry = lexicon.senses_of_concepts.entries(self._vocabulary.senses.values[sense])
        yield terms[row[same]], first + lexicon.words_of(lexicon.senses_of_concepts.values[entry])
        usual, words = self._usual_concepts
        for steps in (lexicon.dag.parents, lexicon.dag.children):
            own, concepts = terms, usual[terms - first]
            for _ in range(MOST_HOPS):
                row, entry = steps.entries(concepts)
                own, concepts = own[row], steps.values[entry]
                row, entry = words.entries(concepts)
                yield own[row], first + words.values[entry]

    @cached_property
    def _usual_concepts(self) -> tuple[Ints, Ragged]:
        """Each word's, and the words of each."""
        senses = self._lexicon.senses
        order = np.lexsort((-self._vocabulary.shares, senses.rows))
        usual = senses.values[order[run_starts(senses.rows)]]
        return usual, Ragged.from_pairs(usual, np.arange(len(usual)), self._vocabulary.concepts)
