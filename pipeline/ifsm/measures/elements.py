"""The distinct elements of many bags, for measures that compare element with element.

A query's elements are compared with each distinct element once. No bag's own tree is needed.
"""

from collections.abc import Iterator

import numpy as np

from ifsm.base.arrays import Floats, Ints, largest, sums_by
from ifsm.hierarchy.dag import Dag
from ifsm.measures.bags import Bags, Postings

CELLS_AT_ONCE = 4_000_000


class Elements:
    def __init__(self, bags: Bags) -> None:
        self._bags, dag = bags, bags.dag
        is_held = np.zeros(len(dag), bool)
        is_held[bags.elements.values] = True
        self.nodes = np.flatnonzero(is_held)
        self.of_entry = (np.cumsum(is_held) - 1)[bags.elements.values]
        element, link = dag.ancestors.entries(self.nodes)
        self._under = Postings.of(dag.ancestors.values[link])
        order = self._under.indexes.values
        self._below, self._hops = element[order], dag.hops[link[order]]

        # With the longest bags first, the bags that have an n-th element are a prefix.
        lengths = bags.elements.lengths
        self._by_length = largest(lengths, None)
        starts = bags.elements.offsets[self._by_length]
        reaching = len(lengths) - np.cumsum(np.bincount(lengths))[:-1]
        self._nth = [self.of_entry[starts[:count] + n] for n, count in enumerate(reaching.tolist())]

    def blocks(self, query: Bags) -> Iterator[slice]:
        """The query's entries, as many at a time as fit in memory."""
        step = max(1, CELLS_AT_ONCE // max(len(self.nodes), len(self._bags)))
        return (slice(start, start + step) for start in range(0, len(query.counts), step))

    def under_ancestors(self, nodes: Ints) -> Iterator[tuple[int, int, int, Ints, Ints]]:
        """For each ancestor of each of `nodes`: its node's index, itself, the hops up to it, and
        the elements at or under it with their hops.
        """
        dag, offsets = self._bags.dag, self._under.indexes.offsets
        index, link = dag.ancestors.entries(nodes)
        ancestors = dag.ancestors.values[link]
        found = (index, ancestors, dag.hops[link], self._under.find(ancestors))
        for own, ancestor, hops, row in zip(*(column.tolist() for column in found), strict=True):
            if row >= 0:
                span = slice(offsets[row], offsets[row + 1])
                yield own, ancestor, hops, self._below[span], self._hops[span]

    def meet(self, dag: Dag, value: Floats, a: Ints, b: Ints, cost_of_hop: float) -> Floats:
        """A `Meet` of a column of nodes with the row of all these elements."""
        table = np.full((len(a), len(self.nodes)), -np.inf)
        found = list(self.under_ancestors(a.ravel()))
        # In this order a better ancestor overwrites a worse one.
        for own, ancestor, hops, below, their_hops in sorted(found, key=lambda f: value[f[1]]):
            if cost_of_hop:
                net = value[ancestor] - cost_of_hop * (hops + their_hops)
                table[own, below] = np.maximum(table[own, below], net)
            else:
                table[own][below if len(below) < len(self.nodes) else ...] = value[ancestor]
        return table

    def best_in_bags(self, table: Floats) -> Floats:
        """For each bag, each row's highest value among its elements. An empty bag has 0."""
        by_element, best = np.ascontiguousarray(table.T), np.zeros((len(self._bags), len(table)))
        for elements in self._nth:
            own = best[: len(elements)]
            np.maximum(own, by_element.take(elements, axis=0), out=own)
        in_order = np.empty_like(best)
        in_order[self._by_length] = best
        return in_order

    def sums_in_bags(self, values: Floats) -> Floats:
        """Each bag's weighted sum of a value for each element."""
        bags = self._bags
        return sums_by(bags.rows, bags.masses * values[self.of_entry], len(bags))
