"""The Optimistic Genealogy Measure (Ganesan et al., section 3.3)."""

import numpy as np

from ifsm.base.arrays import Floats, Ints, ratio
from ifsm.base.compiled import fastest
from ifsm.measures.bags import Bags


def ogm(sources: Bags, targets: Bags) -> Floats:
    """The weighted mean of each source element's leafsim: depth(LCA) / depth(element).

    Returns a row for each source and a column for each target. Each distinct element is looked up
    once for all bags, so one against many and many against one are both fast.
    """
    ours, theirs = sources.trees, targets.trees
    sums = np.zeros((len(sources), len(targets)))
    fastest(_add_leafsims, steps=len(sources.counts) * len(targets))(
        *sources.derived(_by_element),
        theirs.holders.find(ours.holders.keys),
        theirs.holders.indexes.offsets,
        targets.derived(_bags_by_node),
        sums,
    )
    return sums


def _by_element(bags: Bags) -> tuple[Ints, Ints, Floats, Ints, Ints, Floats]:
    """For each distinct element: its ancestors with their leafsims, and its share of each bag."""
    trees, entries = bags.trees, bags.holders.indexes
    element, links = trees.above.entries(entries.values[entries.offsets[:-1]])
    ancestors = trees.holders.find(trees.nodes.values[trees.above.values[links]])
    offsets = np.searchsorted(element, np.arange(len(entries) + 1))
    rows = bags.rows[entries.values]
    shares = ratio(bags.masses[entries.values], bags.totals[rows])
    return offsets, ancestors, trees.leafsims[links], entries.offsets, rows, shares


def _bags_by_node(bags: Bags) -> Ints:
    return bags.trees.rows[bags.trees.holders.indexes.values].astype(np.int32)


def _add_leafsims(
    ancestor_offsets: Ints,
    ancestors: Ints,
    leafsims: Floats,
    source_offsets: Ints,
    sources: Ints,
    shares: Floats,
    in_targets: Ints,
    target_offsets: Ints,
    targets: Ints,
    sums: Floats,
) -> None:
    best = np.zeros(sums.shape[1])
    for element in range(len(ancestor_offsets) - 1):
        best[:] = 0
        for link in range(ancestor_offsets[element], ancestor_offsets[element + 1]):
            node, leafsim = in_targets[ancestors[link]], leafsims[link]
            if node >= 0 and leafsim > 0:
                for at in range(target_offsets[node], target_offsets[node + 1]):
                    best[targets[at]] = max(best[targets[at]], leafsim)
        for at in range(source_offsets[element], source_offsets[element + 1]):
            source, share = sources[at], shares[at]
            for target in range(len(best)):
                sums[source, target] += share * best[target]
