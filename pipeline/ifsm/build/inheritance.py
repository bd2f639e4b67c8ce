"""Inheritance (section 2): from the features that concepts have of their own to all they have."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
import polars as pl
from scipy.sparse import diags_array, vstack

from ifsm.base.arrays import Flags, Floats, Ints, Ragged, Strings, offsets_of, sums_by
from ifsm.base.sparse import (
    Matrix,
    from_ragged,
    matrix_of,
    product_in_blocks,
    scale_columns,
    scale_rows,
    strongest,
    unit_rows,
)
from ifsm.build.synonyms import homes
from ifsm.lexicon.graphs import NEAR_LINKS, ancestors, children, linked
from ifsm.lexicon.lexicon import Inventory, Lexicon, Origin
from ifsm.settings import Amount, Count, Fraction, Section
from ifsm.store.arrays import Evidence, Space

LARGEST_STORED_WEIGHT = np.iinfo(np.uint16).max
# A word's rarer senses count for more in its meaning than their frequency suggests.
SENSE_SHARE_POWER = 0.6
# A sense counts for less if its concept mostly goes by other names, as the sausage in "dog" does.
USUAL_NAME_POWER = 0.25
UNTAGGED_USES = 0.5
# The names of a country or a person lead to nothing like it, so its class says more.
INHERIT_OF_NAME = 0.55
# With less than this, a person or place is no part of what a word such as "rice" or "colon" means.
LEAST_SHARE_OF_NAME = 0.2


class SourceSettings(Section):
    """A source is off until a config gives it weight."""

    weight: Amount = 0
    inherit: Fraction = 0
    linked: Amount = 0
    children: Amount = 0
    keep: Count = 0


class SharedSettings(Section):
    normalize: bool
    words: Literal["mixture", "best"]


@dataclass(frozen=True, eq=False)
class Occurrences:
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
    occurrences: Occurrences | None = None
    finish: Callable[[Matrix], Matrix] | None = None
    """Turns rows of inherited `weights` into final weights, if they are not that already."""
    key: Callable[[Ints], Sequence[str]] | None = None
    """Tells those features apart in every model, if their labels do not."""
    of_words: bool = False
    """Whether the rows are instead those of `synonyms.pooling`, which are not inherited."""


def labelled(labels: Sequence[str] | Strings) -> Callable[[Ints], Sequence[str]]:
    return lambda features: [labels[feature] for feature in features.tolist()]


def build_space(
    own: OwnFeatures,
    inventory: Inventory,
    parts: pl.DataFrame,
    source: SourceSettings,
    settings: SharedSettings,
) -> Space:
    """A row of features for each concept and, if words are mixtures, for each word.

    `parts` gives the `concept` of each phrase the `weight` of each `word` in it.
    """
    lexicon = inventory.lexicon
    if own.of_words:
        return pack_space(unit_rows(own.weights), homes(lexicon), own)

    def finish(rows: Matrix) -> Matrix:
        kept = strongest(rows, source.keep)
        return unit_rows(kept) if settings.normalize else kept

    donors = scale_columns(_donors(lexicon, source), np.diff(own.weights.indptr).clip(max=1))
    # Concepts with nothing of their own have the same row as their siblings, so it is stored once.
    proportional = settings.normalize and own.finish is None
    row_of, distinct = _distinct_rows(unit_rows(donors) if proportional else donors)
    inherited = product_in_blocks(donors[distinct], own.weights)
    rows = vstack([finish(own.finish(b) if own.finish else b) for b in inherited], format="csr")

    if settings.words == "mixture":
        mixtures = _mixtures(inventory, parts) @ matrix_of(
            np.arange(len(row_of)), row_of, 1.0, (len(row_of), len(distinct))
        )
        mixed = np.flatnonzero(np.diff(mixtures.indptr) > 1)
        row_of = mixtures.indices[mixtures.indptr[:-1]]
        number, first = _distinct_rows(mixtures[mixed])
        row_of[mixed] = len(distinct) + number
        blocks = product_in_blocks(mixtures[mixed[first]], rows)
        rows = vstack([rows, *map(finish, blocks)], format="csr")
    return pack_space(rows, row_of, own)


def _mixtures(inventory: Inventory, parts: pl.DataFrame) -> Matrix:
    """Each term as a mixture of concepts. A word mixes its senses, and a phrase its words."""
    lexicon, concepts = inventory.lexicon, len(inventory.lexicon.dag)
    words = from_ragged(lexicon.senses, mixture_weights(lexicon, inventory.shares), concepts)
    words.eliminate_zeros()
    phrase, word, weight = (parts[column].to_numpy() for column in ("concept", "word", "weight"))
    borrowed = matrix_of(phrase, word, weight, (concepts, len(lexicon.words))) @ words
    of_concepts = (borrowed + diags_array(1 - borrowed.sum(axis=1))).tocsr()
    return vstack([of_concepts, words @ of_concepts], format="csr")


def mixture_weights(lexicon: Lexicon, shares: Floats) -> Floats:
    """Each sense's part in its word's features."""
    concepts, uses = lexicon.senses.values, lexicon.tag_counts + UNTAGGED_USES
    usual_name = uses / sums_by(concepts, uses, len(lexicon.dag))[concepts]
    usual_name[lexicon.origin[concepts] != Origin.WORDNET] = 1
    is_common = ~lexicon.word_is_name[lexicon.senses.rows]
    usual_name[
        is_common & (shares < LEAST_SHARE_OF_NAME) & _places_and_people(lexicon)[concepts]
    ] = 0
    return lexicon.senses.normalised(shares**SENSE_SHARE_POWER * usual_name**USUAL_NAME_POWER)


def pack_space(rows: Matrix, row_of: Ints, own: OwnFeatures) -> Space:
    """Store weights as 16-bit whole numbers, whose sums are exact in any order."""
    unit = float(rows.data.max(initial=0) or 1) / LARGEST_STORED_WEIGHT
    rows.data = np.rint(rows.data / unit).astype(np.uint16)
    rows.eliminate_zeros()
    held = np.zeros(rows.shape[1], bool)
    held[rows.indices] = True
    used, number = np.flatnonzero(held), np.cumsum(held, dtype=np.int32) - 1
    rows = rows.tocsc().tocsr()  # This sorts each row, sooner than `sort_indices` does.
    return Space(
        row_of=row_of.astype(np.int32),
        features=Ragged(rows.indptr.astype(np.int64), number[rows.indices]),
        weights=rows.data,
        totals=_row_sums(rows),
        unit=np.array([unit]),
        labels=Strings.of(own.label(used)),
        keys=Strings.of((own.key or own.label)(used)),
        of_words=np.array([own.of_words]),
        evidence=_evidence(own.occurrences, np.where(held, number, -1), len(used)),
    )


def _row_sums(rows: Matrix) -> Ints:
    sums = np.zeros(rows.shape[0], np.int64)
    filled = np.flatnonzero(np.diff(rows.indptr))
    sums[filled] = np.add.reduceat(rows.data, rows.indptr[filled], dtype=np.int64)
    return sums


def _donors(lexicon: Lexicon, source: SourceSettings) -> Matrix:
    """How much of each concept's own features each concept takes."""
    inherited = ancestors(lexicon, source.inherit)
    if 0 < source.inherit < INHERIT_OF_NAME:
        is_name = _places_and_people(lexicon)
        inherited = scale_rows(inherited, ~is_name)
        inherited += scale_rows(ancestors(lexicon, INHERIT_OF_NAME), is_name)
    return (
        inherited
        + source.linked * unit_rows(linked(lexicon, *NEAR_LINKS))
        + source.children * unit_rows(children(lexicon))
    ).tocsr()


def _places_and_people(lexicon: Lexicon) -> Flags:
    senses, names = lexicon.senses.values, list(lexicon.supersense_names)
    is_name: Flags = (lexicon.dag.children.lengths == 0) & (lexicon.origin == Origin.WORDNET)
    is_name[senses[~lexicon.capitalised]] = False
    for concept in np.flatnonzero(is_name).tolist():
        is_place = names[lexicon.supersense[concept]] == "noun.location"
        is_name[concept] = is_place or lexicon.is_individual(concept)
    return is_name


def _distinct_rows(matrix: Matrix) -> tuple[Ints, Ints]:
    """The number of each row among the distinct ones, and the first row with each number."""
    matrix.sort_indices()
    cells = np.column_stack((matrix.indices.astype(np.int32), matrix.data.view(np.int32)))
    numbers: dict[bytes, int] = {}
    row_of = np.array(
        [
            numbers.setdefault(cells[start:end].tobytes(), len(numbers))
            for start, end in pairwise(matrix.indptr.tolist())
        ],
        int,
    )
    return row_of, np.unique(row_of, return_index=True)[1]


def _evidence(occurrences: Occurrences | None, number: Ints, features: int) -> Evidence:
    none = np.zeros(0, np.int32)
    seen = occurrences or Occurrences(none, none, np.zeros(0), none)
    feature = number[seen.feature]
    order = np.flatnonzero(feature >= 0)
    order = order[np.argsort(feature[order], kind="stable")]
    offsets = offsets_of(np.bincount(feature[order], minlength=features))
    return Evidence(
        Ragged(offsets, seen.word[order].astype(np.int32)),
        seen.amount[order].astype(np.float32),
        seen.sentence[order].astype(np.int32),
    )
