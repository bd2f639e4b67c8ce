"""The sentences behind a word, a sense or a feature."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ifsm.base.arrays import Flags, Ints
from ifsm.base.errors import InputError
from ifsm.english.function_words import FUNCTION_WORDS
from ifsm.english.grammar.word_order import follower
from ifsm.english.relations import WINDOW, contexts_meant
from ifsm.lexicon.lexicon import POS_CODES, POS_LETTERS
from ifsm.lexicon.names import word_of_use
from ifsm.model.context.tagger import Tagger
from ifsm.model.context.text import Text
from ifsm.model.parts import Parts
from ifsm.model.study.records import Line, Span
from ifsm.sources.registry import USAGE
from ifsm.store.arrays import Uses

NO_PARTNER = -1
WORDS_NEAR = 5
SENTENCES_AROUND = 2
NEXT_TOKEN = re.compile(r"\s*([\w']+|.?)")
WORDS_WITH_SENSES_KEPT = 32
USES_AT_ONCE = 5_000


class Hits(NamedTuple):
    uses: Ints
    partners: Ints

    @classmethod
    def of(cls, found: Sequence["Hits"]) -> "Hits":
        uses, partners = np.hstack([np.zeros((2, 0), int), *found])
        order = np.lexsort((partners, uses))
        return cls(uses[order], partners[order])

    def spread(self, count: int) -> "Hits":
        """At most so many, at even steps."""
        steps = np.unique(np.arange(count) * len(self.uses) // count)[: len(self.uses)]
        return self.only(steps)

    def only(self, chosen: Ints | Flags | slice) -> "Hits":
        return Hits(self.uses[chosen], self.partners[chosen])


class Finder:
    def __init__(self, parts: Parts, uses: Uses, tagger: Tagger) -> None:
        self._parts, self._vocabulary, self._uses = parts, parts.vocabulary, uses
        self._tagger, self._usual_word = tagger, tagger.space.dictionary.usual_word
        self._words, self._relations = uses.of_sentence.values, list(uses.relations)
        self.senses_of_word = lru_cache(WORDS_WITH_SENSES_KEPT)(
            lambda w: self.senses(uses.of_word[w])
        )

    def hits(self, words: Sequence[int], concept: int | None, feature: str | None) -> Hits:
        found = Hits.of([self._of_word(word, concept, feature) for word in words])
        usage = self._parts.scorer.sources.get(USAGE)
        if feature and usage and concept is None and not len(found.uses):
            # Words with one and the same sense share their features.
            rows = usage.space.row_of[self._vocabulary.concepts :]
            if usage.space.totals[rows[words[0]]]:
                mates = np.flatnonzero(rows == rows[words[0]]).tolist()
                return Hits.of([self._of_word(word, None, feature) for word in mates])
        return found

    def containing(self, hits: Hits, text: str) -> Hits:
        """Those whose sentence or source has the text, in any letter case."""
        statistics, wanted = self._parts.statistics, " ".join(text.casefold().split())
        sentences = self._uses.sentences(hits.uses)
        both = (own.take(sentences) for own in (statistics.sentences, statistics.sentence_sources))
        has_it = [wanted in f"{a}\n{b}".casefold() for a, b in zip(*both, strict=True)]
        return hits.only(np.array(has_it, bool))

    def _of_word(self, word: int, concept: int | None, feature: str | None) -> Hits:
        uses = self._uses.of_word[word]
        if concept is not None:
            uses = uses[self.senses_of_word(word) == concept]
        if feature is None:
            return Hits(uses, np.full(len(uses), NO_PARTNER))
        uses, typed = uses[~self._uses.bound[uses]], " ".join(feature.split())
        roles = [(name, side, self._lemmas(text)) for name, side, text in contexts_meant(typed)]
        if roles and roles[0][0] == WINDOW:
            return self._near(uses, roles[0][2])
        found = Hits.of([self._linked(uses, *role) for role in roles])
        of_triple = None if len(found.uses) else self._of_triple(word, uses, typed)
        if not (roles or of_triple):
            raise InputError(
                f"{feature!r} is no feature with sentences. Give one as a sketch has it, such as "
                '"object of: eat", or one such as "near: table".'
            )
        return of_triple or found

    def _lemmas(self, text: str) -> Ints:
        lexicon, key = self._vocabulary.lexicon, text.replace(" ", "_")
        words = [w for pos in POS_LETTERS if (w := word_of_use(lexicon, key, pos)) is not None]
        spelt = (self._parts.statistics.spellings.word(text, pos) for pos in POS_LETTERS)
        words += [word for word in spelt if word is not None]
        if not words and (word := self._vocabulary.resolver.word(text)) is not None:
            words = [word]
        lemmas: Ints = self._usual_word[np.array(words, int)]
        return lemmas

    def _linked(self, uses: Ints, relation: str, side: int, lemmas: Ints) -> Hits:
        table, sentences = self._uses, self._uses.sentences(uses)
        code = self._relations.index(relation) if relation in self._relations else -1
        row, link = table.links.entries(sentences)
        row, link = row[table.links.values[link] == code], link[table.links.values[link] == code]
        first, own = table.of_sentence.offsets[sentences[row]], uses[row]
        ends = first + table.heads[link], first + table.dependents[link]
        other = ends[1 - side]
        # A phrase's own modifiers are no context of it.
        within = table.starts[other] - table.starts[own]
        is_hit = (table.tokens[ends[side]] == table.tokens[own]) & (
            (within < 0) | (within >= table.lengths[own])
        )
        own, other = own[is_hit], other[is_hit]
        is_named = self._has_lemma(other, lemmas)
        if not is_named.any():
            # A list's items may be named as whole phrases, which come just before their heads.
            other = (other - 1).clip(min=0)
            is_named = self._has_lemma(other, lemmas) & ~self._is_shortest(other)
            is_named &= relation == "conjunct"
        return Hits(own[is_named], other[is_named])

    def _near(self, uses: Ints, lemmas: Ints) -> Hits:
        """Those with the lemma among the content words on either side, each once."""
        table, lexicon = self._uses, self._vocabulary.lexicon
        row, other = table.of_sentence.entries(self._uses.sentences(uses))
        idle = (lexicon.word(text, pos) for text in FUNCTION_WORDS for pos in POS_LETTERS)
        is_counted = ~np.isin(self._words[other], [word for word in idle if word is not None])
        within = table.starts[other] - table.starts[uses[row]]
        is_counted &= self._is_shortest(other) & (
            (within < 0) | (within >= table.lengths[uses[row]])
        )
        rank = np.cumsum(is_counted)
        apart = rank - rank[other == uses[row]][row]
        is_near = is_counted & (apart > -WORDS_NEAR) & (apart <= WORDS_NEAR)
        found = np.flatnonzero(is_near & self._has_lemma(other, lemmas))
        found = found[np.unique(row[found], return_index=True)[1]]
        return Hits(uses[row[found]], other[found])

    def _of_triple(self, word: int, uses: Ints, typed: str) -> Hits | None:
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
        found = uses[np.isin(self._uses.sentences(uses), sentences)]
        return Hits(found, np.full(len(found), NO_PARTNER))

    def senses(self, uses: Ints) -> Ints:
        """The concept of each use, read among the sentences around it, or 0 for a name."""
        blocks = np.array_split(uses, len(uses) // USES_AT_ONCE + 1)
        return np.concatenate([self._senses(block) for block in blocks])

    def _senses(self, uses: Ints) -> Ints:
        table = self._uses
        own, around = self._uses.sentences(uses), np.arange(-SENTENCES_AROUND, SENTENCES_AROUND + 1)
        sentences = np.unique((own[:, None] + around).clip(0, len(table.continues) - 1))
        is_apart = ~table.continues[sentences] | (np.diff(sentences, prepend=-1) > 1)
        row, every = table.of_sentence.entries(sentences)
        wanted = np.searchsorted(every, uses)
        followers, is_name = [""] * len(every), np.zeros(len(every), bool)
        written: list[tuple[tuple[str, ...], int]] = [((), 0)] * len(every)
        texts = list(self._parts.statistics.sentences.take(own))
        columns = (
            wanted,
            np.arange(len(own)),
            table.starts[uses],
            table.starts[uses] + table.lengths[uses],
        )
        for place, number, start, end in zip(*(column.tolist() for column in columns), strict=True):
            after = NEXT_TOKEN.match(texts[number], end)
            written[place] = (
                (texts[number][:start], texts[number][start:end], texts[number][end:]),
                1,
            )
            followers[place] = follower(after[1] if after else "")
            is_name[place] = start > 0 and texts[number][start : start + 1].isupper()
        is_name &= self._vocabulary.lexicon.word_pos[self._words[every]] == POS_CODES["n"]
        of_link, link = table.links.entries(sentences)
        first = np.searchsorted(row, of_link)
        links = np.column_stack(
            [table.links.values[link], first + table.heads[link], first + table.dependents[link]]
        )
        terms = self._vocabulary.concepts + self._words[every].astype(int)
        places = table.tokens[every].astype(int)
        text = Text(
            terms,
            np.cumsum(is_apart)[row],
            row,
            places,
            is_name,
            followers,
            self._relations,
            links.astype(int),
            written,
        )
        return self._tagger.concepts(text, wanted)[wanted]

    def count(self, hits: Hits) -> int:
        return int(self.frequencies(hits.uses).sum())

    def frequencies(self, uses: Ints) -> Ints:
        return self._uses.frequency[self._uses.sentences(uses)]

    def lines(self, hits: Hits) -> Iterator[Line]:
        table, statistics, vocabulary = self._uses, self._parts.statistics, self._vocabulary
        named = lru_cache(None)(lambda term: (vocabulary.written(term), vocabulary.pos(term)))
        for use, partner, sentence in zip(
            *hits, self._uses.sentences(hits.uses).tolist(), strict=True
        ):
            text, start = statistics.sentences[sentence], int(table.starts[use])
            end = start + int(table.lengths[use])
            every = np.arange(*table.of_sentence.offsets[sentence : sentence + 2])
            every = every[self._is_shortest(every)]
            columns = (
                table.starts[every],
                table.starts[every] + table.lengths[every],
                self._words[every],
            )
            words = [
                Span(first, last, *named(vocabulary.concepts + word))
                for first, last, word in zip(*(column.tolist() for column in columns), strict=True)
            ]
            yield Line(
                text[:start],
                text[start:end],
                text[end:],
                statistics.sentence_sources[sentence],
                int(table.frequency[sentence]),
                words,
                None if partner == NO_PARTNER else int(table.starts[partner]),
            )

    def _has_lemma(self, uses: Ints, lemmas: Ints) -> Flags:
        return np.isin(self._usual_word[self._words[uses]], lemmas)

    def _is_shortest(self, uses: Ints) -> Flags:
        """Whether it is a whole word, and no other use with the same head follows."""
        tokens, following = self._uses.tokens, (uses + 1).clip(max=len(self._words) - 1)
        shortest: Flags = (tokens[following] != tokens[uses]) | (following == uses)
        shortest |= self._uses.bound[following]
        same = np.flatnonzero(~shortest)
        shortest[same] = self._uses.sentences(uses[same]) != self._uses.sentences(following[same])
        return shortest & ~self._uses.bound[uses]
