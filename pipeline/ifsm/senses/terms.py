"""The corpus's terms and their profiles, beside the lexicon's words."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import starmap

import numpy as np
import polars as pl

from ifsm.base.arrays import Floats, Ints, Strings, sums_by
from ifsm.base.sparse import Matrix
from ifsm.lexicon.lexicon import NAME, NO_WORD, POS_LETTERS, Lexicon
from ifsm.senses.neighbors import commonest, nearest_rows
from ifsm.store.arrays import Profiles


@dataclass(frozen=True, eq=False)
class Terms:
    """A term is a row of `table`."""

    table: pl.DataFrame
    profiles: Profiles
    lexicon: Lexicon
    min_count: int

    @cached_property
    def words(self) -> Ints:
        return words_of(self.table, self.lexicon)

    @cached_property
    def spelt_like(self) -> Ints:
        """As `words`, but for a name that is apart, the common noun."""
        return words_of(self.table.with_columns(apart=False), self.lexicon)

    @cached_property
    def frequency(self) -> Ints:
        return self.table["frequency"].to_numpy()

    @cached_property
    def neighbors(self) -> Matrix:
        """The known terms nearest to each frequent one but a new phrase, as a matrix of cosines."""
        is_known, is_frequent = self.words != NO_WORD, self.frequency >= self.min_count
        in_doubt = is_frequent & (is_known | self.table["head"].is_null().to_numpy())
        found = []
        for letter in POS_LETTERS:
            in_pos = (self.table["pos"] == letter).to_numpy()
            among = commonest(np.flatnonzero(in_pos & is_known & is_frequent), self.frequency)
            rows = np.flatnonzero(in_pos & in_doubt)
            found.append(nearest_rows(self.profiles.matrix, rows, among))
        return sum(found[1:], found[0])


def words_of(table: pl.DataFrame, lexicon: Lexicon) -> Ints:
    """The lexicon's word for each term, or `NO_WORD`."""
    pos = pl.when("apart").then(pl.lit(NAME)).otherwise("pos")
    words = starmap(lexicon.word, table.select("term", pos).iter_rows())
    return np.array([NO_WORD if word is None else word for word in words], int)


def word_frequencies(table: pl.DataFrame, lexicon: Lexicon) -> Floats:
    words = words_of(table, lexicon)
    known = words != NO_WORD
    return sums_by(words[known], table["frequency"].to_numpy()[known], len(lexicon.words))


def by_word(texts: Iterable[str | None], words: Ints, lexicon: Lexicon) -> Strings:
    """From a text for each term, one for each of the lexicon's words, or nothing."""
    found = dict(zip(words.tolist(), texts, strict=True))
    return Strings.of(found.get(word) or "" for word in range(len(lexicon.words)))
