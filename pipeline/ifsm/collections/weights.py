"""Element weights and node depths: uniform, from the collections, or given."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from ifsm.base.arrays import Floats, Ints, ratio
from ifsm.base.errors import InputError, choose
from ifsm.base.notices import warn
from ifsm.collections.bag import Entries, listed
from ifsm.hierarchy.dag import ROOT
from ifsm.hierarchy.names import NamedDag
from ifsm.hierarchy.values import MAX_WEIGHT, as_weight
from ifsm.measures.bags import Bags, InducedTrees
from ifsm.measures.likelihood import Expectation

NodeValues = str | Mapping[Any, float] | Floats | None
"""The name of a scheme, {node: value}, or an array with a value for each node id."""

# The root has no information, yet a collection of it alone must have some weight.
LEAST_INFORMATION_WEIGHT = 1e-9


class NodeStatistics:
    """The nodes' information content and IDF, from the stored collections if there are any."""

    def __init__(
        self, hierarchy: NamedDag, stored: Entries | None, information: NodeValues, skip: bool
    ) -> None:
        self.hierarchy, self._stored = hierarchy, stored
        self.has_named_root = bool(hierarchy.names[ROOT])
        self.weighted: Bags | None = None
        """The stored collections, once their weights are known."""
        if information is not None:
            self.information = _information(information, hierarchy, skip)

    @cached_property
    def expectation(self) -> Expectation:
        return Expectation.of(self.hierarchy.dag, self.weighted)

    @cached_property
    def information(self) -> Floats:
        """-log of the share of collections that hold a node or anything under it.

        Each node counts up to one collection more, from 1 at the root to 1/2 at a leaf. So it is
        finite if unseen, and above its parents even if the same collections hold them.
        """
        structural = self.hierarchy.dag.information
        if self._stored is None:
            return structural
        elements = self._stored.elements
        trees = InducedTrees(self.hierarchy.dag, self.hierarchy.depths, elements)
        holders = np.bincount(trees.nodes.values, minlength=len(self.hierarchy))
        smoothing = 1 - ratio(structural, 2 * structural.max())
        return np.log((1 + np.count_nonzero(elements.lengths)) / (holders + smoothing))

    def idf(self) -> Floats:
        """1 + log((1 + collections) / (1 + those that hold the element))."""
        if self._stored is None:
            raise InputError(
                "IDF weights come from stored collections. Give --collections, "
                "or use ifsm.CollectionIndex."
            )
        elements = self._stored.elements
        holders = np.bincount(elements.values, minlength=len(self.hierarchy))
        return 1 + np.log((1 + len(elements)) / (1 + holders))


def element_weights(
    weights: NodeValues, statistics: NodeStatistics, skip: bool
) -> Callable[[Ints], Floats]:
    """A function from nodes to their weights. Its cost does not grow with the hierarchy."""
    if weights is None or isinstance(weights, str):
        schemes = {"uniform": "uniform", "idf": "idf", "ic": "ic"}
        scheme = choose("weighting", weights or "uniform", schemes)
        if scheme == "uniform":
            return lambda nodes: np.ones(len(nodes))
        values = statistics.idf() if scheme == "idf" else statistics.information
        return lambda nodes: values[nodes].clip(min=LEAST_INFORMATION_WEIGHT)
    if hasattr(weights, "items"):
        given = _by_node(weights, statistics.hierarchy, skip, "weight")
        return lambda nodes: np.array([given.get(node, 1.0) for node in nodes.tolist()], float)
    array = _array(weights, statistics.hierarchy, "weights")

    def checked(nodes: Ints) -> Floats:
        for node in nodes[~((array[nodes] >= 0) & (array[nodes] <= MAX_WEIGHT))]:
            as_weight(float(array[node]), statistics.hierarchy.names[node])
        return array[nodes].astype(float)

    return checked


def node_depths(depth: NodeValues, statistics: NodeStatistics, skip: bool) -> Floats:
    hierarchy = statistics.hierarchy
    if depth is None or isinstance(depth, str):
        schemes: dict[str, Callable[[], Floats]] = {
            "edges": lambda: hierarchy.depths,
            "levels": lambda: hierarchy.dag.depth.astype(float),
            "ic": lambda: statistics.information,
        }
        return choose("depth", depth or "edges", schemes)()
    if not hasattr(depth, "items"):
        return _array(depth, hierarchy, "depth")
    given = {0: 0.0} | _by_node(depth, hierarchy, skip, "depth")
    depths = np.full(len(hierarchy), np.nan)
    depths[list(given)] = list(given.values())
    return depths


def _information(given: NodeValues, hierarchy: NamedDag, skip: bool) -> Floats:
    if hasattr(given, "items"):
        by_node = _by_node(given, hierarchy, skip, "information content")
        given = np.zeros(len(hierarchy))
        given[list(by_node)] = list(by_node.values())
    values = _array(given, hierarchy, "information").astype(float, copy=False)
    if not (np.isfinite(values) & (values >= 0)).all():
        raise InputError("Information content must be finite, and 0 or more.")
    return values


def _by_node(values: Any, hierarchy: NamedDag, skip: bool, kind: str) -> dict[int, float]:
    by_node: dict[int, float] = {}
    skipped = []
    for element, given in values.items():
        value = as_weight(given, element, kind)
        if skip and element not in hierarchy:
            skipped.append(element)
        elif by_node.setdefault(hierarchy.node(element), value) != value:
            raise InputError(f"{element!r} has another {kind} under another name. Keep one.")
    if skipped:
        warn(f"Skipped {len(skipped):,} {kind}(s) of unknown elements: {listed(skipped)}.")
    return by_node


def _array(values: Any, hierarchy: NamedDag, kind: str) -> Floats:
    array = np.asarray(values)
    if array.shape != (len(hierarchy),) or array.dtype.kind not in "fiu":
        raise InputError(
            f"{kind} must be a scheme's name, a mapping from nodes to numbers, or an array of "
            f"{len(hierarchy):,} numbers, one for each node."
        )
    return array
