"""The term that a corpus means by each spelling that it uses, for queries."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ifsm.base.arrays import Ints, SortedIndex, Strings
from ifsm.english.term_spelling import spelling_of
from ifsm.lexicon.lexicon import NAME, word_key
from ifsm.lexicon.names import has_capital


@dataclass(frozen=True, eq=False)
class CorpusSpellings:
    keys: Strings
    """Sorted, as `word_key` makes them from `spelling_of`."""
    words: Ints

    @classmethod
    def of(cls, words: Mapping[str, int]) -> "CorpusSpellings":
        keys = sorted(words)
        return cls(Strings.of(keys), np.array([words[key] for key in keys], np.int32))

    def word(self, text: str, pos: str) -> int | None:
        """With a capital, "Windows" is the name. Without, it is the plural of "window"."""
        spelling = spelling_of(text)
        for key in (NAME, pos) if pos == "n" and has_capital(text) else (pos,):
            if (place := self._index.find(word_key(spelling, key))) is not None:
                return int(self.words[place])
        return None

    @cached_property
    def _index(self) -> SortedIndex:
        return SortedIndex(self.keys)
