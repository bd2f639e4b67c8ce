"""What a source of features is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
import pyarrow as pa

from ifsm.base.arrays import Floats, Ints
from ifsm.base.sparse import Matrix, from_ragged, matrix_of, with_data
from ifsm.hierarchy.dag import ROOT
from ifsm.lexicon.lexicon import LINK_KINDS, Inventory, Lexicon

# The links between concepts whose meanings overlap.
NEAR_LINKS = tuple(kind for kind in LINK_KINDS if kind != "antonym")


@dataclass(frozen=True, eq=False)
class Material:
    inventory: Inventory
    read: Callable[[str], pa.Table]
    """Reads a table of the stages before, by name."""

    @cached_property
    def lexicon(self) -> Lexicon:
        return self.inventory.lexicon

    def frame(self, table: str) -> pl.DataFrame:
        return pl.DataFrame(self.read(table))


@dataclass(frozen=True, eq=False)
class Sightings:
    """Where the corpus shows features: `word[i]` has `feature[i]`, for one in `sentence[i]`."""

    feature: Ints
    word: Ints
    amount: Floats
    sentence: Ints


@dataclass(frozen=True, eq=False)
class OwnFeatures:
    """The features that each concept has before it inherits any."""

    weights: Matrix
    """A row for each concept, and a column for each feature."""
    label: Callable[[Ints], Sequence[str]]
    """Plain words for some of the features, as in "object of: chase"."""
    sightings: Sightings | None = None
    finish: Callable[[Matrix], Matrix] | None = None
    """Turns rows of inherited `weights` into final weights, if they are not that already."""


def labelled(labels: Sequence[str]) -> Callable[[Ints], Sequence[str]]:
    return lambda features: [labels[feature] for feature in features.tolist()]


def exact_title(lexicon: Lexicon, concept: int) -> str:
    """A concept in plain words, with its number if it is a later sense, as in "chase(3)"."""
    number = int(lexicon.names[concept].rpartition(".")[2] or 1)
    return lexicon.title(concept) + (f"({number})" if number > 1 else "")


def naming(
    material: Material,
    relation: str,
    weights: Matrix,
    title: Callable[[Lexicon, int], str] = exact_title,
) -> OwnFeatures:
    """Features whose columns are concepts."""
    lexicon = material.lexicon
    return OwnFeatures(
        weights, lambda concepts: [f"{relation}: {title(lexicon, c)}" for c in concepts.tolist()]
    )


def ancestors(lexicon: Lexicon, decay: float) -> Matrix:
    """1 for a concept itself, times `decay` for each step up. The root is no concept."""
    dag = lexicon.dag
    strength = decay ** dag.hops.astype(float) * (dag.ancestors.values != ROOT)
    matrix = from_ragged(dag.ancestors, strength, len(dag))
    matrix.eliminate_zeros()
    return matrix


def parents(lexicon: Lexicon) -> Matrix:
    edges = lexicon.dag.parents
    matrix = from_ragged(edges, (edges.values != ROOT).astype(float), len(edges))
    matrix.eliminate_zeros()
    return matrix


def linked(lexicon: Lexicon, *kinds: str) -> Matrix:
    """1 for each two concepts that such a link joins, in either direction."""
    size = len(lexicon.dag)
    one_way = matrix_of(*lexicon.links.of_kind(*kinds), 1.0, (size, size))
    both_ways = (one_way + one_way.T).tocsr()
    return with_data(both_ways, np.ones(both_ways.nnz))


def rarity(weights: Matrix) -> Floats:
    """Each feature's inverse document frequency, where the documents are concepts."""
    holders = np.bincount(weights.indices, minlength=weights.shape[1])
    idf: Floats = np.log(weights.shape[0] / np.maximum(holders, 1))
    return idf
