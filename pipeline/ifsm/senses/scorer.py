"""The one scorer of senses. A sense's log odds are a weighted sum of kinds of evidence.

The encoder's kinds are here. `scripts/fit_projection.py` writes `projection.npz`, from SemCor.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ifsm.base.arrays import Floats, Ints, ratio, run_starts, sums_by
from ifsm.base.fitted import Weights, log_odds
from ifsm.lexicon.lexicon import Lexicon
from ifsm.neural.vectors import Map, remembered, restored

PROJECTION = Path(__file__).with_name("projection.npz")
NAMES_IN_ENTRY = 4
EXAMPLES_IN_ENTRY = 2
SUPERSENSE_WEIGHT = 0.5
CLASS_WEIGHT = 0.25
KINDS = ("word", "sentence", "tagged")


class Projection(NamedTuple):
    """From what is known of a sense to where the encoder puts a word that SemCor tags with it."""

    matrix: Floats
    supersenses: Sequence[str]
    classes: Sequence[str]


class Entries(NamedTuple):
    """A row for each of some concepts, of zeros if it has no definition."""

    vectors: Floats
    tagged: Floats

    @classmethod
    def of(cls, lexicon: Lexicon, concepts: Ints, encoder: Path, run: Map = starmap) -> "Entries":
        distinct, place = np.unique(concepts, return_inverse=True)
        vectors, projection = entry_vectors(lexicon, distinct, encoder, run), _projection()
        described = descriptions(lexicon, distinct, vectors, *projection[1:])
        tagged = described @ projection.matrix * vectors.any(axis=1, keepdims=True)
        return cls(vectors[place], tagged[place])

    def evidence(self, rows: Ints, words: Floats, sentences: Floats) -> dict[str, Floats]:
        """For some `rows`, each with the vectors of a word in its sentence, and of that."""
        pairs = (self.vectors, words), (self.vectors, sentences), (self.tagged, words)
        cosines = (np.einsum("ij,ij->i", own[rows], other) for own, other in pairs)
        return dict(zip(KINDS, cosines, strict=True))


def probabilities(weights: Weights, evidence: Mapping[str, Floats], of: Ints) -> Floats:
    """Each row is a sense `of` a use, and those of one use stand together."""
    odds = log_odds(weights, evidence) + np.zeros(len(of))
    likely = np.exp(odds - np.maximum.reduceat(odds, run_starts(of))[of])
    return ratio(likely, sums_by(of, likely, 0)[of])


def entry_vectors(lexicon: Lexicon, concepts: Ints, encoder: Path, run: Map = starmap) -> Floats:
    is_defined = np.diff(lexicon.definitions.offsets)[concepts] > 0
    texts = [_entry(lexicon, concept) for concept in concepts[is_defined].tolist()]
    found = restored(remembered(encoder, texts, run))
    vectors = np.zeros((len(concepts), found.shape[1]), np.float32)
    vectors[is_defined] = found
    return vectors


def descriptions(
    lexicon: Lexicon,
    concepts: Ints,
    vectors: Floats,
    supersenses: Sequence[str],
    classes: Sequence[str],
) -> Floats:
    """Each concept's entry, its supersense, and which of the `classes` it is under."""
    names = np.array(list(lexicon.supersense_names))[lexicon.supersense[concepts]]
    row, entry = lexicon.dag.ancestors.entries(concepts)
    above, place = np.unique(lexicon.dag.ancestors.values[entry], return_inverse=True)
    column_of = {name: column for column, name in enumerate(classes)}
    columns = np.array([column_of.get(name, -1) for name in lexicon.names.take(above)], int)
    is_under = np.zeros((len(concepts), len(classes) + 1), np.float32)
    is_under[row, columns[place]] = CLASS_WEIGHT
    is_of = np.float32(SUPERSENSE_WEIGHT) * (names[:, None] == np.array(supersenses))
    return np.hstack([vectors, is_of, is_under[:, :-1]])


def _entry(lexicon: Lexicon, concept: int) -> str:
    names = lexicon.spellings.take(lexicon.senses_of_concepts[concept][:NAMES_IN_ENTRY])
    examples = "; ".join(lexicon.examples[concept].split("; ")[:EXAMPLES_IN_ENTRY])
    return f"{', '.join(names).replace('_', ' ')}: {lexicon.definitions[concept]}. {examples}"


@cache
def _projection() -> Projection:
    with np.load(PROJECTION) as file:
        matrix = file["matrix"] * file["unit"].astype(np.float32)
        return Projection(matrix, file["supersenses"].tolist(), file["classes"].tolist())
