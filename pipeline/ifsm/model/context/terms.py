"""Each term's senses and vector, for judging many terms at once."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

import numpy as np

from ifsm.base.arrays import Flags, Floats, Ints, Ragged, run_starts
from ifsm.base.memory import untouched_zeros
from ifsm.base.sparse import view_of
from ifsm.lexicon.names import senses_open_to_names
from ifsm.lookup.vocabulary import Vocabulary
from ifsm.neural.encoder import locate
from ifsm.store.knowledge import Knowledge


class TermSpace:
    def __init__(self, vocabulary: Vocabulary, knowledge: Knowledge) -> None:
        self.vocabulary, self.lexicon, self.senses = (
            vocabulary,
            vocabulary.lexicon,
            vocabulary.senses,
        )
        self.shares = vocabulary.term_shares
        self.dictionary, self.combinations, self.triples, self.fitted, self._encoder = knowledge
        self._vectors = untouched_zeros(len(self.senses), self.dictionary.vectors.shape[1])
        self._has_vector = np.zeros(len(self.senses), bool)

    @cached_property
    def encoder(self) -> Path | None:
        return locate(self._encoder) if self._encoder else None

    @property
    def sense_weights(self) -> Mapping[str, float]:
        return self.fitted["senses with the encoder" if self._encoder else "senses"]

    @cached_property
    def fits_name(self) -> Flags:
        """Whether a proper name can have each of `senses`."""
        of_concepts = np.ones(self.vocabulary.concepts, bool)
        return np.append(of_concepts, senses_open_to_names(self.lexicon)[self.vocabulary.is_meant])

    def words(self, terms: Ints) -> Ints:
        """The word of each term. A concept goes by the word that means it most often."""
        words = terms - self.vocabulary.concepts
        for place in np.flatnonzero(words < 0).tolist():
            senses = self.lexicon.senses_of_concepts[terms[place]]
            best = senses[self.lexicon.tag_counts[senses].argmax()]
            words[place] = self.lexicon.words_of(best)
        return words

    def vectors(self, terms: Ints) -> Floats:
        return self._filled(terms)[terms]

    def sums(self, rows: Ints, terms: Ints, weights: Floats, size: int) -> Floats:
        """For each of `size` rows, the weighted sum of its terms' vectors. `rows` ascend."""
        offsets = np.searchsorted(rows, np.arange(size + 1))
        matrix = view_of(Ragged(offsets, terms), weights.astype(np.float32), len(self.senses))
        sums: Floats = matrix @ self._filled(terms)
        return sums

    def _filled(self, terms: Ints) -> Floats:
        if len(new := np.unique(terms[~self._has_vector[terms]])):
            row, sense = self.senses.entries(new)
            shares = self.shares[sense, None].astype(np.float32)
            weighted = shares * self.dictionary.vectors_of(self.senses.values[sense])
            self._vectors[new] = np.add.reduceat(weighted, run_starts(row))
            self._has_vector[new] = True
        return self._vectors
