"""The sense of each use of a word in the corpus."""

import re
from functools import lru_cache

import numpy as np

from ifsm.base.arrays import Ints
from ifsm.english.grammar.word_order import follower
from ifsm.lexicon.lexicon import POS_CODES
from ifsm.model.context.tagger import Tagger
from ifsm.model.context.text import Text
from ifsm.model.parts import Parts
from ifsm.store.arrays import Uses

SENTENCES_AROUND = 2
NEXT_TOKEN = re.compile(r"\s*([\w']+|.?)")
WORDS_KEPT = 32
USES_AT_ONCE = 5_000


class UseSenses:
    def __init__(self, parts: Parts, uses: Uses, tagger: Tagger) -> None:
        self._parts, self._vocabulary, self._uses = parts, parts.vocabulary, uses
        self._words, self._relations = uses.of_sentence.values, list(uses.relations)
        self._tagger = tagger
        self.of_word = lru_cache(WORDS_KEPT)(lambda word: self.of(uses.of_word[word]))

    def of(self, uses: Ints) -> Ints:
        """The concept of each use, read among the sentences around it, or 0 for a name."""
        blocks = np.array_split(uses, len(uses) // USES_AT_ONCE + 1)
        return np.concatenate([self._of_block(block) for block in blocks])

    def _of_block(self, uses: Ints) -> Ints:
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
