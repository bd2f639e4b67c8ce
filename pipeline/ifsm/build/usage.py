"""How a corpus uses each word, and which words it uses alike."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ifsm.base.arrays import Floats, Ints, sums_by
from ifsm.base.sparse import Matrix, matrix_of, unit_rows
from ifsm.build.steps.contexts import Contexts, positive_pmi
from ifsm.lexicon.lexicon import Lexicon

NEIGHBORS = 30
CELLS_AT_ONCE = 10_000_000
NO_WORD = -1


@dataclass(frozen=True, eq=False)
class Usage:
    """Rows are numbered words: the lexicon's, and perhaps others after them."""

    frequency: Floats
    weights: Matrix
    """Positive PMI with each context."""

    @classmethod
    def of(cls, word_of_row: Ints, size: int, words: pl.DataFrame, contexts: Contexts) -> "Usage":
        rows = np.flatnonzero(word_of_row != NO_WORD)
        merge = matrix_of(word_of_row[rows], rows, 1.0, (size, len(words)))
        return cls(
            sums_by(word_of_row[rows], words["frequency"].to_numpy()[rows], size),
            positive_pmi(merge @ contexts.counts, contexts.counts),
        )

    def neighbors(self, words: Ints, among: Ints) -> Matrix:
        """The cosine of each of `words` with its nearest others in `among`, as a square matrix."""
        size, count = len(self.frequency), min(NEIGHBORS, len(among))
        found = [(np.zeros(0, int), np.zeros(0, int), np.zeros(0))]
        if count:
            vectors = unit_rows(self.weights, norm=2)
            others = vectors[among].T.tocsr()
            for block in np.array_split(words, len(words) * len(among) // CELLS_AT_ONCE + 1):
                cosines = (vectors[block] @ others).toarray()
                cosines[block[:, None] == among] = 0
                nearest = np.argpartition(-cosines, count - 1, axis=1)[:, :count]
                values = np.take_along_axis(cosines, nearest, axis=1)
                found.append((np.repeat(block, count), among[nearest].ravel(), values.ravel()))
        sources, targets, values = map(np.concatenate, zip(*found, strict=True))
        alike = values > 0
        return matrix_of(sources[alike], targets[alike], values[alike], (size, size))


def lexicon_words(lexicon: Lexicon, words: pl.DataFrame) -> Ints:
    """The lexicon's word for each row of the `words` table, or `NO_WORD`."""
    senses = lexicon.senses_of(words.select("form", "pos").iter_rows())
    found = np.full(len(words), NO_WORD)
    found[senses.rows] = lexicon.senses.rows[senses.values]
    return found
