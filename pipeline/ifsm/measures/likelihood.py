"""How much likelier a query's elements are under one collection than under all.

An element also speaks for its relatives, through the ancestors that they share:

    K(t, a)     = 0.5 ^ hops from t up to a, scaled to sum to 1 over t and its ancestors
    mass(a)     = the sum over all nodes t of share(t) K(t, a)
    lift(q, t)  = the sum over a of K(q, a) K(t, a) / mass(a)
    score(Q, D) = the sum over q in Q of log((lift(q, t) summed over D + prior) / (|D| + prior))
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ifsm.base.arrays import Floats, Ints, sums_by
from ifsm.hierarchy.dag import Dag
from ifsm.measures.bags import Bags
from ifsm.measures.elements import Elements

DECAY = 0.5
# Each node counts as held by this many collections more, so that none is impossible.
UNSEEN_HOLDERS = 0.2
# A collection is blended with all others as if it had this many times the mean size more.
PRIOR_SIZES = 2


@dataclass(frozen=True, eq=False)
class Expectation:
    """What all collections together lead one to expect."""

    mass: Floats
    kernel_sums: Floats
    prior: float | None
    """None without stored collections. Each bag then has its own size for the mean."""

    @classmethod
    def of(cls, dag: Dag, stored: Bags | None) -> "Expectation":
        kernel, node = DECAY ** dag.hops.astype(float), dag.ancestors.rows
        sums = sums_by(node, kernel, len(dag))
        share, prior = np.full(len(dag), UNSEEN_HOLDERS), None
        if stored is not None and stored.totals.any():
            share += np.bincount(stored.elements.values, minlength=len(dag))
            prior = PRIOR_SIZES * float(stored.totals[stored.totals > 0].mean())
        spread = kernel * (share / share.sum() / sums)[node]
        return cls(sums_by(dag.ancestors.values, spread, len(dag)), sums, prior)


def likelihood(query: Bags, bags: Bags) -> Floats:
    """For each bag; NaN for an empty one, of which nothing is known."""
    scores = np.zeros(len(bags))
    for block in bags.derived(Elements).blocks(query):
        scores += log_ratios(query.elements.values[block], bags) @ query.masses[block]
    return np.where(bags.totals > 0, scores, np.nan)


def reverse_likelihood(query: Bags, bags: Bags) -> Floats:
    """Of each bag under the query. Lift is symmetric."""
    elements, size = bags.derived(Elements), float(query.totals[0])
    lifted = np.zeros(len(elements.nodes))
    for block in elements.blocks(query):
        lifted += query.masses[block] @ lift_table(query.elements.values[block], bags)
    prior = bags.background.expectation.prior or PRIOR_SIZES * size
    scores = elements.sums_in_bags(np.log((lifted + prior) / (size + prior)))
    return np.where(bags.totals > 0, scores, np.nan)


def log_ratios(nodes: Ints, bags: Bags) -> Floats:
    """The term of one copy of each node, with a row for each bag."""
    prior = bags.background.expectation.prior or PRIOR_SIZES * float(bags.totals.max())
    lifted = bags.derived(_by_element) @ np.ascontiguousarray(lift_table(nodes, bags).T)
    ratios: Floats = np.log((lifted + prior) / (bags.totals[:, None] + prior))
    return ratios


def lift_table(nodes: Ints, bags: Bags) -> Floats:
    elements, expected = bags.derived(Elements), bags.background.expectation
    powers = DECAY ** np.arange(bags.dag.depth.max() + 1.0)
    table = np.zeros((len(nodes), len(elements.nodes)))
    for own, ancestor, hops, below, their_hops in elements.under_ancestors(nodes):
        table[own][below] += (powers * (powers[hops] / expected.mass[ancestor])).take(their_hops)
    table /= expected.kernel_sums[nodes][:, None]
    table /= expected.kernel_sums[elements.nodes]
    return table


def _by_element(bags: Bags) -> Any:
    from scipy.sparse import csr_array

    elements = bags.derived(Elements)
    cells = bags.masses, elements.of_entry, bags.elements.offsets
    return csr_array(cells, shape=(len(bags), len(elements.nodes)))
