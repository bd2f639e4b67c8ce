"""The Balanced Genealogy Measure (Ganesan et al., section 4.1), exactly.

The paper defines BGM by the best order of visiting elements, which its greedy order can miss.
Here every copy of an element goes to one of its best matches so that the total is highest.

This is a transportation problem. A *supplier* is the elements of a source that have the same
matches and the same gain, and an *edge* joins it to one match. `flow` sends copies along the edges.
"""

from dataclasses import dataclass

import numpy as np

from ifsm.base.arrays import Floats, Ints, ranges, ratio, sums_by
from ifsm.base.compiled import fastest
from ifsm.base.errors import InputError
from ifsm.measures.alignment import Alignment
from ifsm.measures.flow import assign

MAX_EDGES = 2_000_000


@dataclass(frozen=True, eq=False)
class Matching:
    supplier_of_slot: Ints
    """-1 for an element that shares only the root."""
    pairs: Ints
    """This and the fields below have a value for each edge."""
    suppliers: Ints
    ancestors: Ints
    """The common ancestor, as a place of the target."""
    matches: Ints
    """The match, as an entry of the target."""
    copies: Ints
    gains: Floats
    """leafsim times weight for one copy, after the discount for reusing the match."""


def bgm(aligned: Alignment, beta: float, skew: bool) -> Floats:
    """Like OGM, but the k-th reuse of a match counts for beta ** k of its leafsim."""
    matching = best_matching(aligned, beta, skew)
    gained = sums_by(matching.pairs, matching.copies * matching.gains, len(aligned.a))
    return ratio(gained, aligned.sources.totals[aligned.a])


def best_matching(aligned: Alignment, beta: float, skew: bool) -> Matching:
    sources, targets = aligned.sources, aligned.targets
    supplier_of_slot, slots, supplies, lca_suppliers, lcas = _suppliers(aligned)
    below = targets.trees.below
    sizes = below.offsets[lcas + 1] - below.offsets[lcas]
    lca_pairs = aligned.pairs[slots][lca_suppliers]
    if not skew:  # Equal matches are interchangeable, so one for each copy is enough.
        copies_in_pair = np.bincount(aligned.pairs[slots], supplies)
        sizes = np.minimum(sizes, copies_in_pair[lca_pairs]).astype(np.int64)
    if np.bincount(lca_pairs, sizes).max(initial=0) > MAX_EDGES:
        raise InputError(
            f"Two collections have more than the limit of {MAX_EDGES:,} equally good matches "
            "between their elements. Use rgm, or ogm without skew, which have no such limit."
        )
    lca = np.repeat(np.arange(len(lcas)), sizes)
    suppliers, matches = lca_suppliers[lca], below.values[ranges(below.offsets[lcas], sizes)]
    slot = slots[suppliers]
    pairs, weights = aligned.pairs[slot], sources.weights[aligned.entries[slot]]
    if skew:
        weights = np.minimum(weights, targets.weights[matches])
    gains = aligned.leafsims[slot] * weights
    # A source's entries ascend by weight, so this scales every gain into [0, 1].
    heaviest = sources.weights[sources.elements.offsets[aligned.a[pairs] + 1] - 1]
    copies, discounts = assign(
        supplies, pairs, suppliers, matches, targets.counts, gains / heaviest, beta
    )
    return Matching(
        supplier_of_slot, pairs, suppliers, lcas[lca], matches, copies, gains * discounts
    )


def _suppliers(aligned: Alignment) -> tuple[Ints, Ints, Ints, Ints, Ints]:
    """Each slot's supplier, each supplier's first slot and copies, and (supplier, LCA) pairs."""
    sources, above = aligned.sources, aligned.sources.trees.above
    entries = aligned.entries
    return fastest(_find_suppliers, steps=len(entries))(
        entries,
        aligned.shifts[aligned.pairs],
        aligned.leafsims,
        aligned.twins,
        above.offsets,
        above.values,
        sources.trees.leafsims,
        sources.weights,
        sources.counts,
    )


def _find_suppliers(
    entries: Ints,
    shifts: Ints,
    leafsims: Floats,
    twins: Ints,
    above_offsets: Ints,
    above: Ints,
    leafsim_at: Floats,
    weights: Floats,
    counts: Ints,
) -> tuple[Ints, Ints, Ints, Ints, Ints]:
    supplier_of_slot = np.full(len(entries), -1)
    slots, supplies = np.zeros(len(entries), np.int64), np.zeros(len(entries), np.int64)
    lcas = np.empty((2, (above_offsets[entries + 1] - above_offsets[entries]).sum()), np.int64)
    # Entries of equal weight and depth are adjacent, so only a place's latest supplier can fit.
    latest = np.full(len(twins), -1)
    supplier_count = lca_count = 0
    for slot in range(len(entries)):
        entry, leafsim = entries[slot], leafsims[slot]
        if leafsim == 0 or weights[entry] == 0:
            continue
        first_lca, place = lca_count, 0
        for link in range(above_offsets[entry + 1] - 1, above_offsets[entry] - 1, -1):
            if leafsim_at[link] == leafsim and twins[above[link] + shifts[slot]] >= 0:
                place = above[link] + shifts[slot]
                lcas[0, lca_count], lcas[1, lca_count] = supplier_count, twins[place]
                lca_count += 1
        supplier = supplier_count
        if lca_count == first_lca + 1:
            if latest[place] >= 0:
                other = slots[latest[place]]
                if leafsims[other] == leafsim and weights[entries[other]] == weights[entry]:
                    supplier, lca_count = latest[place], first_lca
            latest[place] = supplier
        if supplier == supplier_count:
            slots[supplier] = slot
            supplier_count += 1
        supplies[supplier] += counts[entry]
        supplier_of_slot[slot] = supplier
    slots, supplies = slots[:supplier_count], supplies[:supplier_count]
    return supplier_of_slot, slots, supplies, lcas[0, :lca_count], lcas[1, :lca_count]
