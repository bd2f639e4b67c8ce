"""Measures between two nodes that use only the hierarchy and its information content.

Each takes the hierarchy, the information content of its nodes, and two equally long arrays of
nodes. Each is symmetric and finite. With another `meet`, the arrays may be a column and a row.
"""

from collections.abc import Callable

import numpy as np

from ifsm.base.arrays import Floats, Ints
from ifsm.base.compiled import fastest
from ifsm.hierarchy.dag import Dag

Meet = Callable[[Dag, Floats, Ints, Ints, float], Floats]
"""For each pair, the highest value of a common ancestor, less a cost for each hop up to it."""
ConceptMeasure = Callable[..., Floats]


def _in_pairs(dag: Dag, value: Floats, a: Ints, b: Ints, cost_of_hop: float) -> Floats:
    return common_ancestors(dag, value, a, b, cost_of_hop)[1]


def path(dag: Dag, information: Floats, a: Ints, b: Ints, meet: Meet = _in_pairs) -> Floats:
    """1 / (1 + edges on the shortest path through a common ancestor), in (0, 1] (Rada)."""
    return 1 / (1 - meet(dag, np.zeros(len(dag)), a, b, 1.0))


def lch(dag: Dag, information: Floats, a: Ints, b: Ints, meet: Meet = _in_pairs) -> Floats:
    """-log(nodes on that path / twice the levels of the hierarchy), above 0 (Leacock-Chodorow)."""
    return np.log(2 * (int(dag.depth.max()) + 1) / (1 - meet(dag, np.zeros(len(dag)), a, b, 1.0)))


def wup(dag: Dag, information: Floats, a: Ints, b: Ints, meet: Meet = _in_pairs) -> Floats:
    """2 * depth of the deepest common ancestor / the sum of both depths, in [0, 1] (Wu-Palmer)."""
    return lin(dag, dag.depth.astype(float), a, b, meet)


def msca(dag: Dag, information: Floats, a: Ints, b: Ints, meet: Meet = _in_pairs) -> Floats:
    """The depth of the most specific common abstraction, 0 or more."""
    return resnik(dag, dag.depth.astype(float), a, b, meet)


def resnik(dag: Dag, information: Floats, a: Ints, b: Ints, meet: Meet = _in_pairs) -> Floats:
    """The information content of the most informative common ancestor, 0 or more."""
    return meet(dag, information, a, b, 0.0)


def lin(dag: Dag, information: Floats, a: Ints, b: Ints, meet: Meet = _in_pairs) -> Floats:
    """2 * resnik / the sum of both information contents, in [0, 1]."""
    shared, both = resnik(dag, information, a, b, meet), information[a] + information[b]
    fraction: Floats = np.divide(2 * shared, both, out=(a == b).astype(float), where=both > 0)
    return fraction


def jcn(dag: Dag, information: Floats, a: Ints, b: Ints, meet: Meet = _in_pairs) -> Floats:
    """1 / (1 + both information contents - 2 * resnik), in (0, 1] (Jiang-Conrath)."""
    distance = information[a] + information[b] - 2 * resnik(dag, information, a, b, meet)
    score: Floats = 1 / (1 + distance.clip(min=0))
    return score


CONCEPT_MEASURES: dict[str, ConceptMeasure] = {
    measure.__name__: measure for measure in (path, lch, wup, msca, resnik, lin, jcn)
}
UNBOUNDED = ("lch", "msca", "resnik")
# These are Lin's and Resnik's measures with depth for information, so any depths apply to them.
WITH_DEPTH = {"wup": lin, "msca": resnik}


def common_ancestors(
    dag: Dag, value: Floats, a: Ints, b: Ints, cost_of_hop: float = 0.0
) -> tuple[Ints, Floats]:
    """For each pair, the common ancestor whose value less the cost of reaching it is highest.

    Returns the ancestors and those net values.
    """
    a, b = a.astype(np.int64, copy=False), b.astype(np.int64, copy=False)
    return fastest(_best_common, steps=20 * len(a))(
        dag.ancestors.offsets, dag.ancestors.values, dag.hops, value, cost_of_hop, a, b
    )


def _best_common(
    offsets: Ints, ancestors: Ints, hops: Ints, value: Floats, cost_of_hop: float, a: Ints, b: Ints
) -> tuple[Ints, Floats]:
    nodes, values = np.empty(len(a), np.int32), np.empty(len(a))
    for pair in range(len(a)):
        i, i_end = offsets[a[pair]], offsets[a[pair] + 1]
        j, j_end = offsets[b[pair]], offsets[b[pair] + 1]
        best, best_node, last = -np.inf, 0, min(ancestors[i_end - 1], ancestors[j_end - 1])
        while i < i_end and j < j_end:
            left, right = int(ancestors[i]), int(ancestors[j])
            if max(left, right) > last:
                break
            if left == right:
                net = float(value[left])
                if cost_of_hop:
                    net -= cost_of_hop * (int(hops[i]) + int(hops[j]))
                if net >= best:
                    best, best_node = net, left
            i += left <= right
            j += right <= left
        nodes[pair], values[pair] = best_node, best
    return nodes, values
