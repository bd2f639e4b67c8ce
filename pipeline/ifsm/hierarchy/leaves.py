"""Hanging new nodes under a finished hierarchy, without finding the old ones' ancestors again."""

import numpy as np

from ifsm.base.arrays import Ragged, offsets_of, run_starts
from ifsm.hierarchy.dag import Dag


def with_leaves(dag: Dag, parents: Ragged) -> Dag:
    """`dag` with a new node, after the old ones, for each row of one or more old parents."""
    new = np.arange(len(parents))
    edge, at = dag.ancestors.entries(parents.values)
    leaves = np.append(parents.rows[edge], new)
    ancestors = np.append(dag.ancestors.values[at], len(dag) + new)
    hops = np.append(dag.hops[at] + 1, np.zeros(len(new), dag.hops.dtype))
    # One sort of packed keys is several times faster than a sort by three.
    size, span = len(dag) + len(new), int(hops.max()) + 1
    pairs, hops = np.divmod(np.sort((leaves * size + ancestors) * span + hops), span)
    nearest = run_starts(pairs)
    leaves, ancestors = np.divmod(pairs[nearest], size)
    above = Ragged(offsets_of(np.bincount(leaves)), ancestors.astype(np.int32))
    depth = np.maximum.reduceat(dag.depth[parents.values], parents.offsets[:-1]) + 1
    return Dag(
        _joined(dag.parents, parents),
        _joined(dag.ancestors, above),
        np.append(dag.hops, hops[nearest].astype(dag.hops.dtype)),
        np.append(dag.depth, depth),
    )


def _joined(first: Ragged, second: Ragged) -> Ragged:
    offsets = np.append(first.offsets, first.offsets[-1] + second.offsets[1:])
    return Ragged(offsets, np.append(first.values, second.values))
