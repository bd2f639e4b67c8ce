"""Each term as a mixture of concepts. A word mixes its senses, and a phrase its words."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from ifsm.base.arrays import Floats, Ints, Ragged, sums_by
from ifsm.base.sparse import Matrix, diagonal, from_ragged, matrix_of, stacked, view_of
from ifsm.lexicon.lexicon import Inventory, Origin
from ifsm.lexicon.names import are_namesakes

if TYPE_CHECKING:
    import polars as pl

# A word's rarer senses count for more in its meaning than their frequency suggests.
SENSE_SHARE_POWER = 0.6
# A sense counts for less if its concept mostly goes by other names, as the sausage in "dog" does.
USUAL_NAME_POWER = 0.25
UNTAGGED_USES = 0.5
# A sense that is too doubtful to state is still often right, and the corpus's own has no features.
OWN_SENSE_WEIGHT = 0.2


@dataclass(frozen=True, eq=False)
class Mixtures:
    of_term: Ragged
    weights: Floats
    concepts: Ints
    """One number: how many there are."""

    @classmethod
    def of(cls, inventory: Inventory, parts: "pl.DataFrame | None" = None) -> Self:
        """`parts` gives the `concept` of each phrase the `weight` of each `word` in it."""
        lexicon, concepts = inventory.lexicon, len(inventory.lexicon.dag)
        words = from_ragged(lexicon.senses, _sense_weights(inventory), concepts)
        words.eliminate_zeros()
        of_concepts = diagonal(np.ones(concepts))
        if parts is not None:
            phrase, word, weight = (parts[c].to_numpy() for c in ("concept", "word", "weight"))
            borrowed = matrix_of(phrase, word, weight, (concepts, len(lexicon.words))) @ words
            of_concepts = borrowed + diagonal(1 - borrowed.sum(axis=1))
        terms = stacked([of_concepts, words @ of_concepts])
        terms.sort_indices()
        return cls(Ragged(terms.indptr, terms.indices), terms.data, np.array([concepts]))

    @cached_property
    def matrix(self) -> Matrix:
        return view_of(self.of_term, self.weights, int(self.concepts[0]))


@dataclass(frozen=True, eq=False)
class ExtendedTerms:
    """The terms once a corpus has added its own."""

    mixtures: Mixtures
    canonical_terms: Ints
    moved: Ints
    """The number now of each term that the lexicon had before the corpus was read."""


def _sense_weights(inventory: Inventory) -> Floats:
    """Each sense's part in its word's features."""
    lexicon, shares = inventory.lexicon, inventory.shares
    concepts, uses = lexicon.senses.values, lexicon.tag_counts + UNTAGGED_USES
    usual_name = uses / sums_by(concepts, uses, len(lexicon.dag))[concepts]
    usual_name[lexicon.origin[concepts] != Origin.WORDNET] = 1
    usual_name[are_namesakes(lexicon, shares)] = 0
    weights = shares**SENSE_SHARE_POWER * usual_name**USUAL_NAME_POWER
    weights[lexicon.origin[concepts] == Origin.OWN] *= OWN_SENSE_WEIGHT
    return lexicon.senses.normalised(weights)
