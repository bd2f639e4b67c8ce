"""Comparing two collections, or two nodes, under one choice of weights and depths."""

from collections import Counter
from typing import Any, Unpack

import numpy as np

from ifsm.base.errors import InputError, choose
from ifsm.collections.bag import BagLike, Entries, is_single, resolve, skips_unknown
from ifsm.collections.explanation import Explanation, explain
from ifsm.collections.weights import NodeStatistics, NodeValues, element_weights, node_depths
from ifsm.hierarchy.names import NamedDag
from ifsm.measures.bags import Bags
from ifsm.measures.collections import COLLECTION_MEASURES, Measure, MeasureOptions, refuse_unused
from ifsm.measures.concepts import CONCEPT_MEASURES, WITH_DEPTH

DEPTH_TOLERANCE = 1e-6


def measure_name(spelling: str) -> str:
    """The canonical name of a measure between collections or nodes. An unknown one is an error."""
    known = {name: name for name in (*COLLECTION_MEASURES, *CONCEPT_MEASURES)}
    return choose("measure", str(spelling).replace("_", "-"), known)


class Comparer:
    """Settings that are checked once for many pairs. A pair's cost depends only on its size.

    The examples of the methods use this `comparer`:

    >>> tree = ifsm.Hierarchy.from_paths(["jazz/bebop", "jazz/swing", "rock/punk"])
    >>> comparer = ifsm.Comparer(tree, weights={"bebop": 3})
    """

    def __init__(
        self,
        hierarchy: NamedDag,
        *,
        weights: NodeValues = None,
        depth: NodeValues = None,
        unknown: str = "error",
        information: NodeValues = None,
        stored: Entries | None = None,
    ) -> None:
        """
        weights: "uniform", "idf", "ic", {element: weight} (others weigh 1), or an array by node id.
        depth: "edges" (with their weights, if any), "levels", "ic", {node: depth}, or an array.
        unknown: "error", or "skip" to leave out, with a warning, elements the hierarchy lacks.
        information: each node's information content, as a mapping or an array, in place of ours.
        stored: the collections that "idf" and "ic" count. Without them "ic" uses structure alone.
        """
        self.hierarchy, self.unknown = hierarchy, unknown
        self._statistics = NodeStatistics(hierarchy, stored, information, skips_unknown(unknown))
        self._weights_of = element_weights(weights, self._statistics, skips_unknown(unknown))
        self._depths = node_depths(depth, self._statistics, skips_unknown(unknown))
        self._depths_are_given = not (depth is None or isinstance(depth, str))

    def similarity(
        self,
        first: BagLike,
        second: BagLike,
        measure: str = "bgm",
        *,
        unknown: str | None = None,
        **options: Unpack[MeasureOptions],
    ) -> float:
        """How similar `first` is to `second`: two collections, or two nodes.

        >>> comparer.similarity(["bebop", "punk"], ["bebop"])
        0.75
        """
        if (name := measure_name(measure)) in CONCEPT_MEASURES:
            refuse_unused([name], {**options, "symmetry": None})
            return self._between_nodes(first, second, name)
        chosen = Measure.of(measure, **options)
        source, target, _ = self._pair(first, second, unknown)
        return float(chosen.scores(source, target)[0])

    def explain(
        self,
        first: BagLike,
        second: BagLike,
        measure: str = "bgm",
        *,
        unknown: str | None = None,
        **options: Unpack[MeasureOptions],
    ) -> Explanation:
        """The score of two collections both ways, with each element's match and share.

        >>> why = comparer.explain(["bebop", "punk"], ["swing"])
        >>> [(own.element, own.match, own.share) for own in why.forward.matches]
        [('bebop', 'swing', 0.375), ('punk', None, 0.0)]
        """
        chosen = Measure.of(measure, **options)
        return explain(self.hierarchy, chosen, *self._pair(first, second, unknown))

    def weighted(self, entries: Entries) -> Bags:
        bags = self._unsorted(entries)
        bags = bags.taken(bags.order(), bags.elements.offsets)
        if self._depths_are_given:
            self._check_depths(bags)
        return bags

    def _unsorted(self, entries: Entries) -> Bags:
        weights = entries.amounts * self._weights_of(entries.elements.values)
        dag, elements = self.hierarchy.dag, entries.elements
        return Bags(dag, self._depths, self._statistics, elements, entries.counts, weights)

    def _one(self, bag: BagLike, unknown: str | None, role: str) -> tuple[Bags, Counter[str]]:
        entries = resolve(self.hierarchy, [bag], unknown or self.unknown)
        bags = self.weighted(entries)
        if not len(bags.counts):
            cause = ": the hierarchy has none of its elements" if entries.skipped else ""
            raise InputError(f"The {role} is empty{cause}. Give it at least one element.")
        if not bags.totals[0]:
            raise InputError(f"Every element of the {role} weighs 0. Give one a positive weight.")
        return bags, entries.skipped

    def _pair(
        self, first: BagLike, second: BagLike, unknown: str | None
    ) -> tuple[Bags, Bags, Counter[str]]:
        source, skipped = self._one(first, unknown, "first collection")
        target, also_skipped = self._one(second, unknown, "second collection")
        return source, target, skipped + also_skipped

    def _between_nodes(self, first: Any, second: Any, name: str) -> float:
        if not all(is_single(node) or isinstance(node, tuple) for node in (first, second)):
            raise InputError(
                f"{name} compares two nodes, not collections. Give two names, "
                f"or choose from: {', '.join(COLLECTION_MEASURES)}."
            )
        a, b = (np.array([self.hierarchy.node(node)]) for node in (first, second))
        if name in WITH_DEPTH:
            self.weighted(resolve(self.hierarchy, [[first, second]], "error"))
        values = self._depths if name in WITH_DEPTH else self._statistics.information
        measure = WITH_DEPTH.get(name) or CONCEPT_MEASURES[name]
        return float(measure(self.hierarchy.dag, values, a, b)[0])

    def _check_depths(self, bags: Bags) -> None:
        trees = bags.trees
        fault, places = "is missing or not finite", ~np.isfinite(trees.depths)
        if not places.any():
            fault, places = "is negative or less than its parent's", trees.steps < -DEPTH_TOLERANCE
        if places.any():
            name = self.hierarchy.names[trees.nodes.values[places.argmax()]]
            raise InputError(
                f"The depth of {name!r} {fault}. Give every element and its ancestors a "
                "depth that never falls on the way down from the root."
            )
