"""The public hierarchy: a named DAG, with ways to build one and to compare over it."""

from collections.abc import Iterable, Sequence
from typing import Any, Self, Unpack

from ifsm.collections.bag import BagLike
from ifsm.collections.comparer import Comparer, measure_name
from ifsm.collections.explanation import Explanation
from ifsm.collections.weights import NodeValues
from ifsm.files.frames import is_frame, is_pandas_series, values_of
from ifsm.hierarchy.branches import branch
from ifsm.hierarchy.builders import Paths
from ifsm.hierarchy.names import NamedDag
from ifsm.hierarchy.objects import edges_of, is_graph
from ifsm.hierarchy.readers.formats import read_hierarchy
from ifsm.hierarchy.readers.options import Layout
from ifsm.hierarchy.readers.options import refuse_unused as refuse_unused_layout
from ifsm.hierarchy.readers.table_layouts import paths_of_frame
from ifsm.measures.collections import MeasureOptions, refuse_unused


class Hierarchy(NamedDag):
    """A taxonomy over which nodes and collections of nodes are compared.

    >>> tree = Hierarchy.from_paths(["rock/beatles/b1", "rock/beatles/b2", "rock/stones/s1"])
    >>> round(tree.similarity(["b1", "s1"], ["b2"], measure="ogm"), 3)
    0.5

    The examples of the methods use this `tree`.
    """

    @classmethod
    def from_edges(cls, edges: Any) -> Self:
        """From (child, parent) or (child, parent, weight) rows, or {child: parent or parents}.

        A data frame, a series or a directed graph of networkx will do too. A single top node is
        the root; several hang under an unnamed one.

        >>> jazz = ifsm.Hierarchy.from_edges([("bebop", "jazz"), ("swing", "jazz")])
        >>> round(jazz.similarity("bebop", "swing", measure="path"), 3)
        0.333
        """
        if is_frame(edges):
            return cls.read(edges, "edges")
        return cls(*edges_of(edges).build())

    @classmethod
    def from_paths(cls, paths: Iterable[str | Sequence[Any]], separator: str | None = None) -> Self:
        """From paths below an unnamed root: "a/b/c", "A > B > C" or ("a", "b", "c").

        >>> jazz = ifsm.Hierarchy.from_paths(["jazz > bebop", "jazz > swing"])
        >>> jazz.similarity(["bebop"], ["swing"])
        0.5
        """
        if is_frame(paths):
            return cls(*paths_of_frame(paths, separator).build())
        builder = Paths()
        paths = values_of(paths) if is_pandas_series(paths) else paths
        builder.add_all([paths] if isinstance(paths, str) else list(paths), separator)
        return cls(*builder.build())

    @classmethod
    def read(
        cls, path: Any, format: str | None = None, *, root: object = None, **layout: Unpack[Layout]
    ) -> Self:
        """From a file or a data frame. Its `format` is detected, unless it is given.

        With `root`, only that node and those below it are kept.

        >>> music = ifsm.Hierarchy.read("docs/examples/music/genres.txt")
        >>> music.similarity("bebop", "swing", measure="wup")
        0.5
        """
        if is_graph(path):
            refuse_unused_layout("a graph", "edges", {"format": format, **layout}, used=())
            parts = edges_of(path).build()
            return cls(*(parts if root is None else branch(parts, root)))
        return cls(*read_hierarchy(path, format, layout, root)[0])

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

        >>> round(tree.similarity(["b1", "b2"], ["b1"], measure="bgm", beta=0.5), 3)
        0.667
        >>> round(tree.similarity("b1", "s1", measure="wup"), 3)
        0.333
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
        """The similarity of two collections, with each element's match, ancestor and share.

        >>> best = tree.explain(["b1"], ["b2", "s1"]).forward.matches[0]
        >>> best.element, best.match, best.ancestor
        ('b1', 'b2', 'beatles')
        """
        refuse_unused([measure_name(measure)], {"weights": weights, "depth": depth})
        comparer = Comparer(self, weights=weights, depth=depth, unknown=unknown)
        return comparer.explain(first, second, measure, **options)
