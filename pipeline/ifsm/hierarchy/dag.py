"""The structure of a hierarchy: parents, ancestors and depth, over integer node ids."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Self

import numpy as np

from ifsm.base.arrays import Floats, Ints, Ragged, Strings, offsets_of, ranges, run_starts, sums_by
from ifsm.base.errors import InputError

ROOT = 0

# Every node's ancestors are stored, so memory grows with nodes times depth.
MAX_DEPTH = 1_000
MAX_ANCESTOR_LINKS = 100_000_000


@dataclass(frozen=True, eq=False)
class Dag:
    """A rooted tree or directed acyclic graph. Node 0 is the root."""

    parents: Ragged
    ancestors: Ragged
    """For each node, itself and every node above it, in ascending order of id."""
    hops: Ints
    """For each value of `ancestors`, the fewest edges that lead up to it."""
    depth: Ints
    """The edges on the longest path from the root."""

    @classmethod
    def from_parents(cls, parents: Sequence[Sequence[int]], names: Sequence[str] | Strings) -> Self:
        """Build from each node's parents. Nodes without any hang under the root.

        `names` serve only to describe a cycle.
        """
        rows = [sorted(set(row)) or [ROOT] for row in parents]
        rows[ROOT] = list(parents[ROOT])
        edges = Ragged.from_rows(rows)
        levels = _levels(edges, names)
        depth = np.zeros(len(rows), np.int32)
        for number, level in enumerate(levels):
            depth[level] = number
        return cls(edges, *_ancestors(edges, levels), depth)

    def __len__(self) -> int:
        return len(self.depth)

    @cached_property
    def children(self) -> Ragged:
        return self.parents.inverted(len(self))

    @cached_property
    def main_parent(self) -> Ints:
        """Each node's deepest parent, which makes a spanning tree. The root has itself."""
        order = np.lexsort((-self.depth[self.parents.values], self.parents.rows))
        return np.append(ROOT, self.parents.values[order][self.parents.offsets[1:-1]])

    @cached_property
    def information(self) -> Floats:
        """Information content from structure alone: -log of the share of the nodes at or below."""
        return np.log(len(self) / self.totals(np.ones(len(self))))

    def totals(self, amounts: Floats) -> Floats:
        """Each node's amount plus its descendants', each counted once whatever the paths up."""
        return sums_by(self.ancestors.values, amounts[self.ancestors.rows], len(self))


def _levels(parents: Ragged, names: Sequence[str] | Strings) -> list[Ints]:
    """The nodes at each depth."""
    children, waiting = parents.inverted(len(parents)), parents.lengths
    levels: list[Ints] = []
    ready = np.flatnonzero(waiting == 0)
    while len(ready):
        if len(levels) > MAX_DEPTH:
            raise InputError(
                f"The hierarchy is deeper than the limit of {MAX_DEPTH:,} levels. "
                "Check that its edges join children to parents, not each row to the next."
            )
        levels.append(ready)
        below, edges = np.unique(children.values[children.entries(ready)[1]], return_counts=True)
        waiting[below] -= edges
        ready = below[waiting[below] == 0].astype(np.int64)
    unplaced = {node: parents[node].tolist() for node in np.flatnonzero(waiting).tolist()}
    try:
        TopologicalSorter(unplaced).prepare()
    except CycleError as error:
        cycle = " > ".join(names[node] for node in error.args[1])
        raise InputError(f"The hierarchy has a cycle: {cycle}. Remove one of its edges.") from None
    return levels


def _ancestors(parents: Ragged, levels: list[Ints]) -> tuple[Ragged, Ints]:
    """Each node's ancestors and the hops to them, found a level at a time from its parents'."""
    starts = np.zeros(len(parents), np.int64)
    lengths = np.zeros(len(parents), np.int64)
    found = np.zeros((0, 2), np.int32)
    used = 0
    for level in levels:
        child, edge = parents.entries(level)
        parent = parents.values[edge]
        if used + lengths[parent].sum() > MAX_ANCESTOR_LINKS:
            raise InputError(
                f"The hierarchy has more than the limit of {MAX_ANCESTOR_LINKS:,} links from "
                "nodes to their ancestors. Keep only the branches that you use."
            )
        above = found[ranges(starts[parent], lengths[parent])]
        node = np.append(level, np.repeat(level[child], lengths[parent]))
        ancestor = np.append(level, above[:, 0])
        hops = np.append(np.zeros(len(level), np.int32), above[:, 1] + 1)
        pair = node << 32 | ancestor
        order = np.lexsort((hops, pair))
        nearest = order[run_starts(pair[order])]

        end = used + len(nearest)
        if end > len(found):
            found = np.resize(found, (2 * end, 2))
        found[used:end] = np.column_stack((ancestor[nearest], hops[nearest]))
        first = run_starts(node[nearest])
        starts[level] = used + first
        lengths[level] = np.diff(first, append=len(nearest))
        used = end
    in_node_order = ranges(starts, lengths)
    return (
        Ragged(offsets_of(lengths), found[in_node_order, 0]),
        found[in_node_order, 1].astype(np.int16),
    )
