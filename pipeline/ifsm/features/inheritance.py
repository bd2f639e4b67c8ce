"""Inheritance (section 2): from the features that concepts have of their own to all they have."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ifsm.base.arrays import Ints, offsets_of
from ifsm.base.sparse import (
    Matrix,
    matrix_of,
    product_in_blocks,
    row_of_entries,
    scale_columns,
    stacked,
    strongest,
    unit_rows,
    with_data,
)
from ifsm.base.weighted_rows import (
    COARSE_LEVELS,
    FINE_LEVELS,
    LARGEST,
    WeightedRows,
    encoded,
    joined,
)
from ifsm.lexicon.graphs import NEAR_LINKS, ancestors, children, linked
from ifsm.lexicon.lexicon import Lexicon
from ifsm.store.arrays import Evidence, Features

if TYPE_CHECKING:
    from ifsm.settings import SourceSettings

# The names of a country or a person lead to nothing like it, so its class says more.
INHERIT_OF_INSTANCE = 0.48


@dataclass(frozen=True, eq=False)
class OwnFeatures:
    """The features that each concept has before it inherits any."""

    weights: Matrix
    """A row for each concept, and a column for each feature."""
    columns: Features
    evidence: Callable[[], Evidence] | None = None
    """Where the corpus shows the features."""
    finish: Callable[[Matrix], Matrix] | None = None
    """Turns rows of inherited `weights` into final weights, if they are not that already."""
    of_words: bool = False
    """Whether the rows are instead those of `synonyms.pooling`, which are not inherited."""


@dataclass
class Rows:
    """A source's rows so far, and the row of each term."""

    parts: list[WeightedRows]
    """They are joined only at the end, as the first may be large."""
    row_of: Ints
    unit: float
    columns: int

    @property
    def firsts(self) -> Ints:
        """The number of each part's first row, and then the number of rows."""
        return offsets_of([len(part.totals) for part in self.parts])

    def append(self, more: WeightedRows) -> int:
        """Gives the number of the first new row."""
        self.parts.append(more)
        return int(self.firsts[-2])

    def matrix(self, ascending: Ints) -> Matrix:
        wanted = np.split(ascending, np.searchsorted(ascending, self.firsts[1:-1]))
        found = zip(self.parts, wanted, self.firsts, strict=False)
        blocks = [part.matrix(rows - first, self.columns) for part, rows, first in found]
        return stacked(blocks)

    def without_unused(self) -> tuple[list[WeightedRows], Ints]:
        """Rows without features become one."""
        totals = np.concatenate([part.totals for part in self.parts])
        row_of = np.where(totals[self.row_of] == 0, totals.argmin(), self.row_of)
        is_used = np.bincount(row_of, minlength=len(totals)) > 0
        kept = map(WeightedRows.only, self.parts, np.split(is_used, self.firsts[1:-1]))
        return list(kept), (np.cumsum(is_used) - 1)[row_of]


@dataclass(frozen=True)
class Inheritance:
    source: "SourceSettings"
    normalize: bool

    def donors(self, lexicon: Lexicon, first: int = 0) -> Matrix:
        """How much of each concept's own features is taken by each concept from `first` on."""
        source = self.source
        of_instance = max(source.inherit, INHERIT_OF_INSTANCE) if source.inherit else 0
        decay = np.where(lexicon.instance[first:], of_instance, source.inherit)
        taken = ancestors(lexicon, decay, first)
        if source.linked and first < len(lexicon.dag):
            taken += source.linked * unit_rows(linked(lexicon, *NEAR_LINKS)[first:])
        if source.children and first < len(lexicon.dag):
            taken += source.children * unit_rows(children(lexicon)[first:])
        return taken.tocsr()

    def of_concepts(
        self,
        donors: Matrix,
        own: Matrix,
        finish: Callable[[Matrix], Matrix] | None = None,
        unit: float | None = None,
    ) -> Rows:
        donors = scale_columns(donors, np.diff(own.indptr).clip(max=1))
        # Concepts with nothing of their own have the same row as their siblings: it is stored once.
        proportional = self.normalize and finish is None
        row_of, distinct = _distinct_rows(unit_rows(donors) if proportional else donors)
        inherited = product_in_blocks(donors[distinct], own)
        stored, unit = self.store(map(finish, inherited) if finish else inherited, unit)
        return Rows([stored], row_of, unit, own.shape[1])

    def mix(self, rows: Rows, mixtures: Matrix) -> Ints:
        """The row of each mixture of concepts. `rows` gains those that it lacks."""
        concepts, size = np.arange(mixtures.shape[1]), int(rows.firsts[-1])
        mixtures = mixtures @ matrix_of(concepts, rows.row_of[concepts], 1.0, (len(concepts), size))
        mixed = np.flatnonzero(np.diff(mixtures.indptr) > 1)
        row_of: Ints = mixtures.indices[mixtures.indptr[:-1]]
        number, first = _distinct_rows(mixtures[mixed])
        needed = np.unique(mixtures[mixed].indices)
        parts = rows.matrix(needed)
        blocks = product_in_blocks(mixtures[mixed[first]][:, needed] * rows.unit, parts)
        row_of[mixed] = rows.append(self.store(blocks, rows.unit)[0]) + number
        return row_of

    def store(self, blocks: Iterable[Matrix], unit: float | None) -> tuple[WeightedRows, float]:
        """The strongest weights of each row, and what a stored weight of 1 is worth."""
        kept: Iterable[Matrix] = map(self._pruned, blocks)
        if self.normalize:
            kept, unit = map(unit_rows, kept), 1 / LARGEST
        elif unit is None:
            kept = list(kept)
            unit = float(max(block.data.max(initial=0) for block in kept) or 1) / LARGEST
        # A row that is cut off loses more by that than by coarse weights.
        levels = COARSE_LEVELS if self.source.keep and self.normalize else FINE_LEVELS
        return joined([encoded(block, unit, levels) for block in kept]), unit

    def _pruned(self, rows: Matrix) -> Matrix:
        """A count alone would cut a verb's many even weights, and keep a noun's faint tail."""
        rows = strongest(rows, self.source.keep)
        if not (self.source.keep and self.source.floor and rows.nnz):
            return rows
        floors = np.minimum(self.source.floor * rows.sum(axis=1), rows.max(axis=1).toarray())
        return with_data(rows, rows.data * (rows.data >= floors[row_of_entries(rows)]))


def _distinct_rows(matrix: Matrix) -> tuple[Ints, Ints]:
    """The number of each row among the distinct ones, and the first row with each number."""
    matrix.sort_indices()
    cells = np.column_stack((matrix.indices.astype(np.int32), matrix.data.view(np.int32)))
    lengths, numbers = np.diff(matrix.indptr), dict[bytes, int]()
    # Empty rows may be nearly all, and the first stands for the others.
    looked_at = (lengths > 0) | (np.cumsum(lengths == 0) == 1)
    starts, ends = matrix.indptr[:-1][looked_at].tolist(), matrix.indptr[1:][looked_at].tolist()
    own = [
        numbers.setdefault(cells[start:end].tobytes(), len(numbers))
        for start, end in zip(starts, ends, strict=True)
    ]
    row_of = np.full(len(lengths), numbers.get(b"", 0))
    row_of[looked_at] = own
    return row_of, np.unique(row_of, return_index=True)[1]
