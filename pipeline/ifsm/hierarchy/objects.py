"""Edges from Python's objects: rows, mappings, series and networkx's graphs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any

from ifsm.base.errors import InputError
from ifsm.files.frames import is_pandas_series, values_of
from ifsm.files.rows import as_name
from ifsm.hierarchy.builders import Edges

IS_A = "is_a"


def is_graph(value: object) -> bool:
    return hasattr(value, "is_directed") and hasattr(value, "edges")


def edges_of(given: Any) -> Edges:
    edges = Edges()
    if is_graph(given):
        if not given.is_directed():
            raise InputError("The graph has no direction, so it has no top. Give a DiGraph.")
        for node, attributes in given.nodes(data=True):
            edges.add(node)
            edges.labels[as_name(node)] = as_name(attributes.get("name") or attributes.get("label"))
        given = given.edges
    for edge in _rows(given):
        cells = list(edge) if isinstance(edge, Iterable) and not isinstance(edge, str) else []
        if len(cells) not in (2, 3):
            raise InputError(
                f"An edge is (child, parent) or (child, parent, weight), not {edge!r}."
            )
        edges.add(*(cell.get("weight") if isinstance(cell, Mapping) else cell for cell in cells))
    return edges


def _rows(given: Any) -> Iterable[Any]:
    if isinstance(given, Mapping) and isinstance(given, Set):
        return _graph_rows(given)
    if is_pandas_series(given):
        return _map_rows(zip(given.index, values_of(given), strict=True))
    return _map_rows(given.items()) if isinstance(given, Mapping) else given


def _map_rows(parents: Iterable[tuple[Any, Any]]) -> Iterator[tuple[Any, Any]]:
    for child, above in parents:
        for parent in above or [None] if isinstance(above, list | tuple | set) else [above]:
            yield child, parent


def _graph_rows(view: Mapping[Any, Any]) -> list[tuple[Any, Any, Any]]:
    """networkx's own trees point from parents to children, and obonet keys edges by relation."""
    has_relations = any(edge[2:] == (IS_A,) for edge in view)
    rows = [(*e[:2], data) for e, data in view.items() if not has_relations or e[2] == IS_A]
    starts, ends = Counter(row[0] for row in rows), Counter(row[1] for row in rows)
    points_down = len(ends) == len(rows) > len(starts)
    return [(b, a, data) if points_down else (a, b, data) for a, b, data in rows]
