"""The Recursive Genealogy Measure (Ganesan et al., section 4.2).

Weight flows from the elements up to the root, and at each inner node that the target also has it
is combined with the target's weight there. In a DAG a node's weight is split evenly among its
parents. The paper's nested averages then equal one weighted mean of the leafsims.
"""

import numpy as np

from ifsm.base.arrays import Floats, Ints, sums_by
from ifsm.base.compiled import fastest
from ifsm.measures.alignment import Alignment
from ifsm.measures.bags import Bags

# Ways to combine the two weights at a node, as exponents of the power mean.
COMBINATIONS = {"min": -np.inf, "harmonic": -1.0, "geometric": 0.0, "mean": 1.0, "max": np.inf}


def rgm(aligned: Alignment, power: float) -> Floats:
    return sums_by(aligned.pairs, importance(aligned, power) * aligned.leafsims, len(aligned.a))


def importance(aligned: Alignment, power: float) -> Floats:
    """The part of its pair's score that rests on each slot. A pair's parts sum to 1."""
    sources = aligned.sources
    limits = aligned.targets.derived(_inner_weights)
    _, scales = _flow(sources, aligned.a, aligned.shifts, aligned.twins, limits, power)
    places = sources.trees.own[aligned.entries] + aligned.shifts[aligned.pairs]
    return sources.masses[aligned.entries] * scales[places]


def _inner_weights(bags: Bags) -> Floats:
    """The weight at each place of a target. It is 0 at a leaf, where weights are not combined."""
    nodes, children = bags.trees.nodes.values, bags.dag.children.offsets
    unshifted, no_twins = np.zeros(len(bags), np.int64), np.full(len(nodes), -1)
    weights, _ = _flow(bags, np.arange(len(bags)), unshifted, no_twins, np.zeros(1), 1.0)
    return np.append(np.where(children[nodes + 1] > children[nodes], weights, 0), 0)


def _own_weights(bags: Bags) -> Floats:
    return sums_by(bags.trees.own, bags.masses, len(bags.trees.rows))


def _flow(
    bags: Bags, a: Ints, shifts: Ints, twins: Ints, limits: Floats, power: float
) -> tuple[Floats, Floats]:
    """The weight that enters each place, and the part of the score for each unit of it.

    `limits` ends with a 0, which the twin -1 selects.
    """
    trees = bags.trees
    return fastest(_flow_up_and_down, steps=len(twins))(
        a,
        shifts,
        trees.nodes.offsets,
        trees.parents.offsets,
        trees.parents.values,
        bags.derived(_own_weights),
        limits[twins],
        power,
    )


def _flow_up_and_down(
    a: Ints,
    shifts: Ints,
    offsets: Ints,
    parent_offsets: Ints,
    parents: Ints,
    own_weights: Floats,
    limits: Floats,
    power: float,
) -> tuple[Floats, Floats]:
    weights, scales = np.zeros(len(limits)), np.zeros(len(limits))
    for pair in range(len(a)):
        root, end, shift = offsets[a[pair]], offsets[a[pair] + 1], shifts[pair]
        for place in range(end - 1, root - 1, -1):
            weights[place + shift] += own_weights[place]
            ours, theirs = weights[place + shift], limits[place + shift]
            if ours == 0:
                continue
            if place == root:
                scales[place + shift] = 1 / ours
                continue
            if theirs == 0:
                weight = ours
            elif np.isinf(power):
                weight = min(ours, theirs) if power < 0 else max(ours, theirs)
            elif power == 0:
                weight = np.sqrt(ours * theirs)
            else:
                weight = ((ours**power + theirs**power) / 2) ** (1 / power)
            weight /= parent_offsets[place + 1] - parent_offsets[place]
            scales[place + shift] = weight / ours
            for link in range(parent_offsets[place], parent_offsets[place + 1]):
                weights[parents[link] + shift] += weight
        for place in range(root + 1, end):
            above = 0.0
            for link in range(parent_offsets[place], parent_offsets[place + 1]):
                above += scales[parents[link] + shift]
            scales[place + shift] *= above
    return weights, scales
