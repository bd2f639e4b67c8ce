"""Two corpora compared: the words that each favours, and those that they use differently.

Both lists hold only what chance does not explain, so two halves of one corpus give next to nothing.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from ifsm.base.arrays import Flags, Floats, Ints, Strings, largest, ratio, sums_by
from ifsm.english.function_words import FUNCTION_WORDS, LIGHT_WORDS
from ifsm.english.relations import context_key
from ifsm.lexicon.combinations import Combinations
from ifsm.lexicon.lexicon import POS_CODES
from ifsm.lexicon.specificity import SMOOTHING_OF_LISTS, keyness
from ifsm.lookup.vocabulary import Vocabulary
from ifsm.model.study.records import Contrast, Shift, Typical

# Dunning's log-likelihood, after allowing for bursts. Chance passes it once in 100,000 words.
LEAST_EVIDENCE = 20
LEAST_RATIO = 2
ADDED_USES = 0.5
FEWEST_USES = 10
# A word is listed if its difference, less this many standard errors, is still that large.
ERRORS = 3
LEAST_DIFFERENCE = 0.45
CONTEXTS_SHOWN = 3
WORD_BITS, SLOT_BITS = 24, 14


class Corpus(NamedTuple):
    vocabulary: Vocabulary
    combinations: Combinations
    burstiness: Floats
    sentences: Strings


class Comparison:
    """The words that either corpus uses are numbered together. Number 0 stands for all others."""

    def __init__(self, first: Corpus, second: Corpus) -> None:
        self._corpora, ids, self._numbers = (first, second), {"": 0}, list[Ints]()
        for vocabulary, combinations, *_ in self._corpora:
            is_used = vocabulary.frequency > 0
            is_used[combinations.partners.values] = True
            used = np.flatnonzero(is_used)
            numbers = np.zeros(len(vocabulary.frequency), np.int64)
            numbers[used] = [
                ids.setdefault(k, len(ids)) for k in vocabulary.lexicon.words.take(used)
            ]
            self._numbers.append(numbers)
        self._keys, self._size = list(ids), len(ids)
        self._counts = [
            self._joined(n, c.vocabulary.frequency) for n, c in enumerate(self._corpora)
        ]
        self._relations = sorted({*first.combinations.relations, *second.combinations.relations})

    def _joined(self, side: int, values: Floats | Flags | Ints) -> Floats:
        return sums_by(self._numbers[side], values, self._size)

    def contrast(self, top: int | None, pos: str | None, offensive: bool) -> Contrast:
        listed = np.ones(self._size, bool)
        for side, corpus in enumerate(self._corpora):
            vocabulary = corpus.vocabulary
            words = vocabulary.concepts + np.arange(len(vocabulary.frequency))
            hidden = ~vocabulary.filter.allows(words) & (not offensive)
            hidden |= pos is not None and vocabulary.lexicon.word_pos != POS_CODES[pos]
            listed &= self._joined(side, hidden) == 0
        listed &= [len(key) > len("x n") and key[:-2] not in FUNCTION_WORDS for key in self._keys]
        typical = (list(self._typical(side, listed, top)) for side in (0, 1))
        return Contrast(next(typical), next(typical), list(self._shifted(listed, top, offensive)))

    def _typical(self, side: int, listed: Flags, top: int | None) -> Iterator[Typical]:
        own, other = self._counts[side], self._counts[1 - side].copy()
        sizes = max(own.sum(), 1), max(other.sum(), 1)
        # The other corpus may well have the words, though it made no such term of them.
        lacking = np.flatnonzero(listed & (other == 0) & self._favoured(side, other, sizes)[0])
        if len(lacking):
            other[lacking] = self._in_other_text(side, lacking.tolist())
        is_favoured, times = self._favoured(side, other, sizes)
        words = np.flatnonzero(listed & is_favoured)
        keys = keyness(own, other / sizes[1], SMOOTHING_OF_LISTS)
        for word in words[largest(keys[words], top)].tolist():
            yield Typical(
                *self._named(word, side), int(own[word]), int(other[word]), float(times[word])
            )

    def _in_other_text(self, side: int, words: list[int]) -> Ints:
        """Each one's count, by its base form or as this side writes it, whichever is more."""
        from ifsm.model.study.patterns import counts_of  # Polars is slow to import.

        forms = [text for w in words for text in (self._keys[w][:-2], self._named(w, side)[0])]
        found = counts_of(self._corpora[1 - side].sentences, forms)
        return np.maximum(found[::2], found[1::2])

    def _favoured(
        self, side: int, other: Floats, sizes: tuple[float, float]
    ) -> tuple[Flags, Floats]:
        """Whether this side has more of each word than chance explains, and how many times more."""
        own = self._counts[side]
        evidence = 2 * sum(
            seen * np.log(np.where(seen > 0, ratio(seen, (own + other) * size / sum(sizes)), 1))
            for seen, size in zip((own, other), sizes, strict=True)
        )
        bursts = self._joined(side, self._corpora[side].burstiness).clip(min=1)
        times = (own + ADDED_USES) / sizes[0] / ((other + ADDED_USES) / sizes[1])
        return (evidence / bursts >= LEAST_EVIDENCE) & (times >= LEAST_RATIO), times

    def _shifted(self, listed: Flags, top: int | None, offensive: bool) -> Iterator[Shift]:
        """If a word's uses were dealt out at random, how many of its contexts would both have?"""
        compared = listed & (np.minimum(*self._counts) >= FEWEST_USES)
        sides = [self._contexts(side, compared) for side in (0, 1)]
        keys, place = np.unique(np.concatenate([own for own, _ in sides]), return_inverse=True)
        places = np.split(place, [len(sides[0][0])])
        counts = [sums_by(p, own, len(keys)) for p, (_, own) in zip(places, sides, strict=True)]
        word = keys >> WORD_BITS + SLOT_BITS
        totals = [sums_by(word, own, self._size) for own in counts]
        share, pooled = ratio(totals[0], totals[0] + totals[1])[word], counts[0] + counts[1]
        chance = (1 - share**pooled - (1 - share) ** pooled).clip(min=0)
        expected = sums_by(word, chance, self._size)
        shared = sums_by(word, np.minimum(*counts) > 0, self._size)
        difference = ratio(expected - shared, expected)
        # As for a count of rare events. Contexts come in bursts, so the binomial would be too sure.
        assured = difference - ERRORS * ratio(np.sqrt(shared + 1), expected)
        words = np.flatnonzero(assured >= LEAST_DIFFERENCE)
        # Any two corpora know other people by the same names.
        ranked = words[largest(assured[words], None)].tolist()
        common = (
            w for w in ranked if not any(self._named(w, side)[0].istitle() for side in (0, 1))
        )
        for own in islice(common, top):
            span = slice(*np.searchsorted(word, [own, own + 1]))
            first, second = (
                self._labels(
                    side, keys[span], counts[side][span] * (counts[1 - side][span] == 0), offensive
                )
                for side in (0, 1)
            )
            yield Shift(*self._named(own, 0), float(difference[own]), first, second)

    def _contexts(self, side: int, compared: Flags) -> tuple[Ints, Ints]:
        """A key for each context of each compared word, which both corpora share, and its count."""
        table, numbers = self._corpora[side].combinations, self._numbers[side]
        rows = np.flatnonzero(compared[numbers[table.keys >> 16]])
        codes = np.array([self._relations.index(name) for name in table.relations], int)
        slots = table.slots_of(rows)
        heads = numbers[table.keys[rows] >> 16] << SLOT_BITS | 2 * codes[slots // 2] + slots % 2
        row, entry = table.partners.entries(rows)
        return heads[row] << WORD_BITS | numbers[table.partners.values[entry]], table.counts[entry]

    def _labels(self, side: int, keys: Ints, counts: Floats, offensive: bool) -> list[str]:
        found, allows = list[str](), self._corpora[side].vocabulary.filter.allows_text
        for key in keys[largest(counts, None)[: np.count_nonzero(counts)]].tolist():
            head, partner = divmod(key, 1 << WORD_BITS)
            relation, own_side = divmod(head % (1 << SLOT_BITS), 2)
            lemma = self._keys[partner][:-2]
            if lemma not in LIGHT_WORDS and (offensive or allows(lemma)):
                found.append(
                    context_key(self._relations[relation], own_side, self._named(partner, side)[0])
                )
            if len(set(found)) == CONTEXTS_SHOWN:
                break
        return list(dict.fromkeys(found))

    def _named(self, word: int, side: int) -> tuple[str, str]:
        vocabulary, own = (
            self._corpora[side].vocabulary,
            int((self._numbers[side] == word).argmax()),
        )
        return vocabulary.written(vocabulary.concepts + own), self._keys[word][-1].lower()
