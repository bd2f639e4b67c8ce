"""How a corpus uses each word, and which words it uses alike."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from ifsm.base.arrays import Floats, Ints, Ragged, Strings, run_starts, sums_by
from ifsm.base.sparse import Matrix, from_ragged, matrix_of, row_of_entries, unit_rows, with_data
from ifsm.lexicon.lexicon import NO_WORD, Lexicon
from ifsm.lexicon.relations import READINGS
from ifsm.measures.concepts import lin

NEIGHBORS = 30
CELLS_AT_ONCE = 10_000_000
# Neighbours' senses with a smaller share than this do not vote.
LEAST_SHARE = 0.05
# Only close senses should count, and two nouns picked at random have a Lin similarity near 0.2.
CLOSENESS_POWER = 4
CONTEXT_SMOOTHING = 0.75


@dataclass(frozen=True, eq=False)
class Contexts:
    of_word: Ragged
    """The contexts of each row of the `words` table, as numbers of labels."""
    frequency: Floats
    sentences: Ints
    """An example for each value of `of_word`."""
    labels: Strings

    @cached_property
    def counts(self) -> Matrix:
        return from_ragged(self.of_word, self.frequency, len(self.labels))


def context_label(side: int, word: pl.Expr) -> pl.Expr:
    """How the column `relation` with `word` reads from its head (0) or its dependent (1)."""
    readings = {relation: both[side] for relation, both in READINGS.items()}
    reading = pl.col("relation").replace_strict(readings, default=None)
    with_preposition = (
        pl.format("followed by: {} {}", "relation", word),
        pl.format("comes after: {} {}", word, "relation"),
    )
    return pl.coalesce(pl.format("{}: {}", reading, word), with_preposition[side])


def positive_pmi(
    counts: Matrix, background: Matrix | None = None, smoothing: float = CONTEXT_SMOOTHING
) -> Matrix:
    """How much likelier each context is in its row than in `background`, as a positive log."""
    smoothed = (counts if background is None else background).sum(axis=0) ** smoothing
    expected = counts.sum(axis=1)[row_of_entries(counts)] * smoothed[counts.indices]
    return with_data(counts, np.log(counts.data * smoothed.sum() / expected).clip(min=0))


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


def closeness(lexicon: Lexicon, shares: Floats, sense: Ints, voter: Ints) -> Floats:
    """How close each sense is to its voter's nearest sense, favouring the voter's usual ones."""
    senses = lexicon.senses
    usual = np.maximum.reduceat(shares, senses.offsets[:-1])[senses.rows]
    likely = np.flatnonzero(shares >= np.minimum(LEAST_SHARE, usual))
    likely_senses = Ragged.from_pairs(senses.rows[likely], likely, len(senses))
    pair, entry = likely_senses.entries(voter)
    theirs = likely_senses.values[entry]
    dag = lexicon.dag
    similarity = lin(dag, dag.information, senses.values[sense[pair]], senses.values[theirs])
    close = similarity**CLOSENESS_POWER * shares[theirs] / usual[theirs]
    return np.maximum.reduceat(close, run_starts(pair)) if len(pair) else close


def lexicon_words(lexicon: Lexicon, words: pl.DataFrame) -> Ints:
    """The lexicon's word for each row of the `words` table, or `NO_WORD`."""
    return lexicon.words_meant(words.select("form", "pos").iter_rows())
