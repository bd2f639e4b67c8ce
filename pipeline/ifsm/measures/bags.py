"""Collections as arrays, and the trees that they induce (Ganesan et al., section 3.1)."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol, Self, TypeVar, cast

import numpy as np

from ifsm.base.arrays import Floats, Ints, Ragged, offsets_of, ranges, ratio, run_starts, sums_by
from ifsm.base.errors import InputError
from ifsm.hierarchy.dag import MAX_ANCESTOR_LINKS, MAX_DEPTH, Dag

T = TypeVar("T")

ENTRIES_WORTH_TREES = 20_000
PASSES_WITHOUT_TREES = 30


@dataclass(frozen=True, eq=False)
class Postings:
    """For each distinct value of an array, the indexes that hold it."""

    keys: Ints
    indexes: Ragged

    @classmethod
    def of(cls, values: Ints) -> Self:
        order = np.argsort(values, kind="stable")
        starts = run_starts(values[order])
        return cls(values[order[starts]], Ragged(np.append(starts, len(values)), order))

    def find(self, values: Ints) -> Ints:
        """The row of each value, or -1."""
        if not len(self.keys):
            return np.full(len(values), -1)
        rows = np.searchsorted(self.keys, values).clip(max=len(self.keys) - 1)
        return np.where(self.keys[rows] == values, rows, -1)

    def join(self, values: Ints) -> tuple[Ints, Ints]:
        """Every pair of an index into `values` and an index here that hold the same value."""
        rows = self.find(values)
        found = np.flatnonzero(rows >= 0)
        which, at = self.indexes.entries(rows[found])
        return found[which], self.indexes.values[at]


class Background(Protocol):
    """What measures may ask about the nodes. Each answer is worked out when it is first needed."""

    @property
    def information(self) -> Floats: ...

    @property
    def expectation(self) -> Any: ...

    @property
    def has_named_root(self) -> bool: ...


@dataclass(frozen=True, eq=False)
class Bags:
    """Any number of collections. An *entry* is one distinct element of one of them."""

    dag: Dag
    depth: Floats
    """Each node's distance from the root, which never falls on the way down."""
    background: Background
    elements: Ragged
    """Each bag's nodes, by weight and then depth, so that no result depends on input order."""
    counts: Ints
    weights: Floats
    """The weight of one copy of each entry."""
    _derived: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.elements)

    def order(self) -> Ints:
        """The entries as they must be sorted."""
        nodes = self.elements.values
        return np.lexsort((nodes, self.depth[nodes], self.weights, self.rows))

    def taken(self, entries: Ints | slice, offsets: Ints) -> "Bags":
        elements = Ragged(offsets, self.elements.values[entries])
        counts, weights = self.counts[entries], self.weights[entries]
        return Bags(self.dag, self.depth, self.background, elements, counts, weights)

    def only(self, bag: int) -> "Bags":
        span = self.elements.span(bag)
        return self.taken(span, offsets_of([span.stop - span.start]))

    def some(self, bags: Ints) -> "Bags":
        offsets = self.elements.offsets
        lengths = offsets[bags + 1] - offsets[bags]
        return self.taken(ranges(offsets[bags], lengths), offsets_of(lengths))

    def is_worth_trees(self) -> bool:
        """Many bags get their trees once a few queries have shown that more are coming."""
        if "trees" in vars(self) or len(self.counts) <= ENTRIES_WORTH_TREES:
            return True
        self._derived["asked"] = self._derived.get("asked", 0) + 1
        return bool(self._derived["asked"] > PASSES_WITHOUT_TREES)

    def derived(self, derive: Callable[["Bags"], T]) -> T:
        """What one measure needs of these bags, worked out once for all queries."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return cast(T, self._derived[derive])

    @cached_property
    def rows(self) -> Ints:
        """The bag of each entry."""
        return self.elements.rows

    @cached_property
    def masses(self) -> Floats:
        """The weight of all copies of each entry."""
        return self.counts * self.weights

    @cached_property
    def totals(self) -> Floats:
        return sums_by(self.rows, self.masses, len(self))

    @cached_property
    def holders(self) -> Postings:
        """The entries of each element."""
        return Postings.of(self.elements.values)

    @cached_property
    def trees(self) -> "InducedTrees":
        return InducedTrees(self.dag, self.depth, self.elements)


class InducedTrees:
    """The ancestors of each bag's elements. A *place* is one node of one bag's tree.

    Within a bag, places ascend by `ranks`, which puts parents before their children.
    """

    def __init__(self, dag: Dag, depth: Floats, elements: Ragged) -> None:
        self._dag, self._depth = dag, depth
        offsets = dag.ancestors.offsets
        if (offsets[elements.values + 1] - offsets[elements.values]).sum() > MAX_ANCESTOR_LINKS:
            raise InputError(
                f"The collections have more than the limit of {MAX_ANCESTOR_LINKS:,} links from "
                "elements to their ancestors. Split them over several indexes."
            )
        entry, at = dag.ancestors.entries(elements.values)
        keys = self._key(elements.rows[entry], dag.ancestors.values[at])
        self._keys, place = np.unique(keys, return_inverse=True)
        self.rows, self.ranks = np.divmod(self._keys, len(dag) * (MAX_DEPTH + 1))
        sizes = np.bincount(self.rows, minlength=len(elements))
        self.nodes = Ragged(offsets_of(sizes), self.ranks % len(dag))
        # For each entry, the places from the root down to its own.
        self.above = Ragged.from_pairs(entry, place, len(elements.values))
        self.own = self.above.values[self.above.offsets[1:] - 1]

    def _key(self, bags: Ints, nodes: Ints) -> Ints:
        level = bags.astype(np.int64) * (MAX_DEPTH + 1) + self._dag.depth[nodes]
        return np.asarray(level * len(self._dag) + nodes)

    @cached_property
    def depths(self) -> Floats:
        return np.asarray(self._depth[self.nodes.values], float)

    @cached_property
    def leafsims(self) -> Floats:
        """For each value of `above`, the entry's leafsim if that place is its best shared one."""
        depths = self.depths[self.above.values]
        leafsims = ratio(depths, self.depths[self.own][self.above.rows]).clip(max=1)
        leafsims[self.above.offsets[1:] - 1] = 1
        return leafsims

    @cached_property
    def below(self) -> Ragged:
        """For each place, the entries at or under it, nearest first."""
        entries, places = self.above.rows, self.above.values
        order = np.argsort(places.astype(np.int64) << 32 | self.own[entries])
        return Ragged(offsets_of(np.bincount(places, minlength=len(self.rows))), entries[order])

    @cached_property
    def parents(self) -> Ragged:
        """For each place, the places of its parents."""
        place, at = self._dag.parents.entries(self.nodes.values)
        keys = self._key(self.rows[place], self._dag.parents.values[at])
        offsets = offsets_of(np.bincount(place, minlength=len(self.rows)))
        return Ragged(offsets, np.searchsorted(self._keys, keys))

    @cached_property
    def steps(self) -> Floats:
        """How much deeper each place lies than its deepest parent."""
        deepest = np.zeros(len(self.rows))
        np.maximum.at(deepest, self.parents.rows, self.depths[self.parents.values])
        return self.depths - deepest

    @cached_property
    def holders(self) -> Postings:
        """The places of each node."""
        return Postings.of(self.nodes.values)
