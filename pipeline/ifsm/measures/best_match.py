"""Best-match average: the mean of each element's highest similarity in the other collection."""

from collections.abc import Callable

import numpy as np

from ifsm.base.arrays import Floats, Ints, ratio, sums_by
from ifsm.hierarchy.dag import ROOT, Dag
from ifsm.measures.bags import Bags
from ifsm.measures.concepts import CONCEPT_MEASURES, WITH_DEPTH
from ifsm.measures.elements import Elements

# What Wang et al. (2007) give an "is a" edge.
WANG_DECAY = 0.8

Table = Callable[[Ints, Bags], Floats]
"""The similarity of each of some nodes with each of the bags' distinct elements."""


def best_match_averages(table_of: Table, query: Bags, bags: Bags) -> tuple[Floats, Floats]:
    """From the query to each bag, and from each bag to the query."""
    elements = bags.derived(Elements)
    forward, best = np.zeros(len(bags)), np.zeros(len(elements.nodes))
    for block in elements.blocks(query):
        table = table_of(query.elements.values[block], bags)
        forward += elements.best_in_bags(table) @ query.masses[block]
        best = np.maximum(best, table.max(axis=0))
    return forward / query.totals[0], ratio(elements.sums_in_bags(best), bags.totals)


def concept_table(measure: str, nodes: Ints, bags: Bags) -> Floats:
    elements = bags.derived(Elements)
    values = bags.depth if measure in WITH_DEPTH else bags.background.information
    between = WITH_DEPTH.get(measure) or CONCEPT_MEASURES[measure]
    return between(bags.dag, values, nodes[:, None], elements.nodes[None], elements.meet)


def leafsim_table(nodes: Ints, bags: Bags) -> Floats:
    """With this, the average from the query is OGM."""
    elements = bags.derived(Elements)
    shared = elements.meet(bags.dag, bags.depth, nodes, elements.nodes, 0.0)
    table = ratio(shared, bags.depth[nodes][:, None]).clip(max=1)
    for own, ancestor, _, below, _ in elements.under_ancestors(nodes):
        if ancestor == nodes[own]:
            table[own, below] = 1
    return table


def wang_table(nodes: Ints, bags: Bags) -> Floats:
    """Each ancestor adds 0.8 ^ hops to a node. Two nodes score the part that common ones add."""
    elements, has_root = bags.derived(Elements), bags.background.has_named_root
    shared = np.zeros((len(nodes), len(elements.nodes)))
    for own, ancestor, hops, below, their_hops in elements.under_ancestors(nodes):
        if has_root or ancestor != ROOT:
            shared[own, below] += WANG_DECAY**hops + WANG_DECAY ** their_hops.astype(float)
    both = _semantic_values(bags.dag, nodes, has_root)[:, None] + bags.derived(_values_of_elements)
    return ratio(shared, both)


def _values_of_elements(bags: Bags) -> Floats:
    return _semantic_values(bags.dag, bags.derived(Elements).nodes, bags.background.has_named_root)


def _semantic_values(dag: Dag, nodes: Ints, has_root: bool) -> Floats:
    node, link = dag.ancestors.entries(nodes)
    counts = (dag.ancestors.values[link] != ROOT) | has_root
    return sums_by(node, WANG_DECAY ** dag.hops[link].astype(float) * counts, len(nodes))
