"""The public hierarchy: a named DAG, with ways to build one and to compare over it."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self, Unpack

from ifsm.base.errors import InputError
from ifsm.collections.bag import BagLike
from ifsm.collections.comparer import Comparer, measure_name
from ifsm.collections.explanation import Explanation
from ifsm.collections.weights import NodeValues
from ifsm.hierarchy.builders import Edges, Paths
from ifsm.hierarchy.names import NamedDag
from ifsm.hierarchy.readers.formats import read_hierarchy
from ifsm.hierarchy.readers.tables import TableLayout
from ifsm.measures.collections import MeasureOptions, refuse_unused


class Hierarchy(NamedDag):
    """A taxonomy over which nodes and collections of nodes are compared.

    >>> tree = Hierarchy.from_paths(["rock/beatles/b1", "rock/beatles/b2", "rock/stones/s1"])
    >>> round(tree.similarity(["b1", "s1"], ["b2"], measure="ogm"), 3)
    0.5
    """

    @classmethod
    def from_edges(cls, edges: Iterable[Sequence[Any]] | Mapping[Any, Any]) -> Self:
        """From (child, parent) or (child, parent, weight) rows, or {child: parent or parents}.

        A single top node is the root; several hang under an unnamed one.
        """
        if isinstance(edges, Mapping):
            edges = [
                (child, parent)
                for child, above in edges.items()
                for parent in (
                    above or [None] if isinstance(above, list | tuple | set) else [above]
                )
            ]
        builder = Edges()
        for edge in edges:
            cells = tuple(edge) if isinstance(edge, Iterable) and not isinstance(edge, str) else ()
            if len(cells) not in (2, 3):
                raise InputError(
                    f"An edge is (child, parent) or (child, parent, weight), not {edge!r}."
                )
            builder.add(*cells)
        return cls(*builder.build())

    @classmethod
    def from_paths(cls, paths: Iterable[str | Sequence[Any]], separator: str | None = None) -> Self:
        """From paths below an unnamed root: "a/b/c", "A > B > C" or ("a", "b", "c")."""
        builder = Paths()
        builder.add_all([paths] if isinstance(paths, str) else list(paths), separator)
        return cls(*builder.build())

    @classmethod
    def read(
        cls, path: str | PathLike[str], format: str | None = None, **layout: Unpack[TableLayout]
    ) -> Self:
        """From a file. Its `format` is detected, unless it is given.

        The formats are edges, levels, paths, tree-numbers, json, obo and skos.
        """
        return cls(*read_hierarchy(Path(path).expanduser(), format, layout))

    def similarity(
        self,
        first: BagLike,
        second: BagLike,
        measure: str = "bgm",
        *,
        weights: NodeValues = None,
        depth: NodeValues = None,
        unknown: str = "error",
        **options: Unpack[MeasureOptions],
    ) -> float:
        """How similar `first` is to `second`: two collections, or two nodes for a concept measure.

        See `Comparer` for `weights`, `depth` and `unknown`, and `Measure.of` for the options.
        """
        refuse_unused([measure_name(measure)], {"weights": weights, "depth": depth})
        comparer = Comparer(self, weights=weights, depth=depth, unknown=unknown)
        return comparer.similarity(first, second, measure, **options)

    def explain(
        self,
        first: BagLike,
        second: BagLike,
        measure: str = "bgm",
        *,
        weights: NodeValues = None,
        depth: NodeValues = None,
        unknown: str = "error",
        **options: Unpack[MeasureOptions],
    ) -> Explanation:
        """The similarity of two collections, with each element's match, ancestor and share."""
        refuse_unused([measure_name(measure)], {"weights": weights, "depth": depth})
        comparer = Comparer(self, weights=weights, depth=depth, unknown=unknown)
        return comparer.explain(first, second, measure, **options)
