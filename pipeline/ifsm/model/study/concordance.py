"""The uses of a word, and those of them that have a feature."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from ifsm.base.arrays import Flags, Ints
from ifsm.base.errors import InputError
from ifsm.english.function_words import FUNCTION_WORDS
from ifsm.english.relations import CONJUNCT, WINDOW, contexts_meant
from ifsm.lexicon.lexicon import POS_LETTERS
from ifsm.lexicon.names import word_of_use
from ifsm.model.parts import Parts
from ifsm.model.study.hits import NO_PARTNER, Hits
from ifsm.sources.registry import USAGE
from ifsm.store.arrays import Uses

WORDS_NEAR = 5
# An explanation asks about hundreds of contexts of the same two words.
WORDS_KEPT = 8
CONTEXTS_KEPT = 1024

Pairs = Ints
"""Two rows: some uses, and for each the use of another word."""


class Finder:
    def __init__(self, parts: Parts, uses: Uses, usual_word: Ints) -> None:
        self._parts, self._vocabulary = parts, parts.vocabulary
        self.uses, self._usual_word = uses, usual_word
        self._words, self._relations = uses.of_sentence.values, list(uses.relations)
        self._links = lru_cache(WORDS_KEPT)(self._find_links)
        self._window = lru_cache(WORDS_KEPT)(self._find_window)
        self._mates = lru_cache(WORDS_KEPT)(self._find_mates)
        self._roles = lru_cache(CONTEXTS_KEPT)(self._find_roles)

    def hits(
        self, words: Sequence[int], feature: str | None, only: Callable[[int], Ints] | None = None
    ) -> Hits:
        """`only` gives those of a word's uses that count."""
        found = [self._of_word(word, feature) for word in words]
        if only:
            found = [own[:, np.isin(own[0], only(w))] for w, own in zip(words, found, strict=True)]
        elif feature and not any(own.size for own in found):
            found = [
                self._of_word(word, feature)
                for word in self._mates(self._vocabulary.concepts + words[0])
            ]
        every = np.hstack([np.zeros((2, 0), int), *found])
        uses, partners = every[:, np.lexsort(every[::-1])]
        table, lengths = self.uses, self.uses.lengths[uses].astype(int)
        return Hits(table.sentences(uses), table.starts[uses], lengths, partners)

    def partners(self, term: int, feature: str) -> list[str]:
        """The other word of each use with a context, as it is written there."""
        vocabulary, table = self._vocabulary, self.uses
        words = [term - vocabulary.concepts] if term >= vocabulary.concepts else self._mates(term)
        if not words:
            return []
        hits, texts = self.hits(words, feature), self._parts.statistics.sentences
        starts, counts = table.starts[hits.partners], table.frequency[hits.sentences].clip(max=2)
        columns = hits.sentences, starts, starts + table.lengths[hits.partners]
        rows = zip(*(np.repeat(column, counts).tolist() for column in columns), strict=True)
        return [texts[sentence][start:end] for sentence, start, end in rows]

    def _find_mates(self, term: int) -> list[int]:
        """Words with one and the same sense share their features."""
        usage, concepts = self._parts.scorer.sources.get(USAGE), self._vocabulary.concepts
        if usage is None or not usage.space.totals[row := usage.space.row_of[term]]:
            return []
        return list(np.flatnonzero(usage.space.row_of[concepts:] == row).tolist())

    def _of_word(self, word: int, feature: str | None) -> Pairs:
        if feature is None:
            return _alone(self.uses.of_word[word])
        roles = self._roles(typed := " ".join(feature.split()))
        if roles and roles[0][0] == WINDOW:
            near = self._window(word)
            near = near[:, self._has_lemma(near[1], roles[0][2])]
            return near[:, np.unique(near[0], return_index=True)[1]]
        found = np.hstack([np.zeros((2, 0), int), *(self._linked(word, *role) for role in roles)])
        of_triple = None if found.size else self._of_triple(word, self._whole_uses(word), typed)
        if not roles and of_triple is None:
            raise InputError(
                f"{feature!r} is no feature with sentences. Give one as a sketch has it, such as "
                '"object of: eat", or one such as "near: table".'
            )
        return found if of_triple is None else of_triple

    def _whole_uses(self, word: int) -> Ints:
        uses = self.uses.of_word[word]
        return uses[~self.uses.bound[uses]]

    def _find_roles(self, typed: str) -> list[tuple[str, int, Ints]]:
        return [(name, side, self._lemmas(text)) for name, side, text in contexts_meant(typed)]

    def _lemmas(self, text: str) -> Ints:
        lexicon, key = self._vocabulary.lexicon, text.replace(" ", "_")
        words = [w for pos in POS_LETTERS if (w := word_of_use(lexicon, key, pos)) is not None]
        spelt = (self._parts.statistics.spellings.word(text, pos) for pos in POS_LETTERS)
        words += [word for word in spelt if word is not None]
        if not words and (word := self._vocabulary.resolver.word(text)) is not None:
            words = [word]
        lemmas: Ints = self._usual_word[np.array(words, int)]
        return lemmas

    def _find_links(self, word: int) -> Ints:
        """Rows for the use, the other word's use, the relation and the word's side in it."""
        table, uses = self.uses, self._whole_uses(word)
        sentences = table.sentences(uses)
        row, link = table.links.entries(sentences)
        first, own = table.of_sentence.offsets[sentences[row]], uses[row]
        ends, found = (first + table.heads[link], first + table.dependents[link]), []
        for side in (0, 1):
            is_hit = table.tokens[ends[side]] == table.tokens[own]
            is_hit &= self._is_outside(ends[1 - side], own)
            rows = own, ends[1 - side], table.links.values[link], np.full(len(own), side)
            found.append(np.stack(rows)[:, is_hit])
        return np.hstack(found)

    def _linked(self, word: int, relation: str, side: int, lemmas: Ints) -> Pairs:
        code = self._relations.index(relation) if relation in self._relations else -1
        links = self._links(word)
        own, other = links[:2, (links[2] == code) & (links[3] == side)]
        is_named = self._has_lemma(other, lemmas)
        if relation == CONJUNCT and not is_named.any():
            # A list's items may be named as whole phrases, which come just before their heads.
            other = (other - 1).clip(min=0)
            is_named = self._has_lemma(other, lemmas) & ~self.uses.are_shortest(other)
        return np.stack([own, other])[:, is_named]

    def _find_window(self, word: int) -> Pairs:
        """Each use with the content words on either side."""
        table, uses = self.uses, self._whole_uses(word)
        row, other = table.of_sentence.entries(table.sentences(uses))
        is_counted = ~np.isin(self._words[other], self._function_words)
        is_counted &= table.are_shortest(other) & self._is_outside(other, uses[row])
        rank = np.cumsum(is_counted)
        apart = rank - rank[other == uses[row]][row]
        is_near = is_counted & (apart > -WORDS_NEAR) & (apart <= WORDS_NEAR)
        return np.stack([uses[row], other])[:, is_near]

    @cached_property
    def _function_words(self) -> list[int]:
        lexicon = self._vocabulary.lexicon
        found = (lexicon.word(text, pos) for text in FUNCTION_WORDS for pos in POS_LETTERS)
        return [word for word in found if word is not None]

    def _is_outside(self, others: Ints, uses: Ints) -> Flags:
        """A phrase's own modifiers are no context of it."""
        within = self.uses.starts[others] - self.uses.starts[uses]
        return np.asarray((within < 0) | (within >= self.uses.lengths[uses]))

    def _of_triple(self, word: int, uses: Ints, typed: str) -> Pairs | None:
        """For a feature from an abstract triple, a sentence for each surface triple behind it."""
        if (source := self._parts.scorer.sources.get("triples")) is None:
            return None
        evidence = source.space.evidence
        entries = np.flatnonzero(evidence.words.values == word)
        numbers = np.searchsorted(evidence.words.offsets, entries, "right") - 1
        features = source.features(numbers, np.zeros(len(numbers)), self._vocabulary.lexicon)
        is_meant = [typed.split() in (own.key.split(), own.label.split()) for own in features]
        if not any(is_meant):
            return None
        sentences = evidence.sentences[entries[is_meant]]
        found = uses[np.isin(self.uses.sentences(uses), sentences)]
        return _alone(found)

    def _has_lemma(self, uses: Ints, lemmas: Ints) -> Flags:
        return np.isin(self._usual_word[self._words[uses]], lemmas)


def _alone(uses: Ints) -> Pairs:
    return np.stack([uses, np.full(len(uses), NO_PARTNER)])
