"""The Balanced Genealogy Measure (Ganesan et al., section 4.1), exactly.

The paper defines BGM by the best order of visiting elements, which its greedy order can miss.
Here every copy of an element goes to one of its best matches so that the total is highest.

A *suitor* stands for the elements of a source that have the same matches and the same gain.
A *link* joins a suitor to one match. See `flow` for how copies are sent along links.
"""

from dataclasses import dataclass

import numpy as np

from ifsm.base.arrays import Floats, Ints, ranges
from ifsm.base.compiled import fastest
from ifsm.base.errors import InputError
from ifsm.measures.alignment import Alignment
from ifsm.measures.flow import assign

MAX_LINKS = 2_000_000


@dataclass(frozen=True, eq=False)
class Matching:
    suitor_of_slot: Ints
    """-1 for an element that shares only the root."""
    pairs: Ints
    """This and the fields below have a value for each link."""
    suitors: Ints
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
    return aligned.means(matching.pairs, matching.copies * matching.gains)


def best_matching(aligned: Alignment, beta: float, skew: bool) -> Matching:
    sources, targets = aligned.sources, aligned.targets
    suitor_of_slot, slots, supplies, anchor_suitors, anchors = _suitors(aligned)
    below = targets.trees.below
    sizes = below.offsets[anchors + 1] - below.offsets[anchors]
    anchor_pairs = aligned.pairs[slots][anchor_suitors]
    if not skew:  # Among as many equal matches as there are copies, one is always unused.
        copies_in_pair = np.bincount(aligned.pairs[slots], supplies)
        sizes = np.minimum(sizes, copies_in_pair[anchor_pairs]).astype(np.int64)
    if np.bincount(anchor_pairs, sizes).max(initial=0) > MAX_LINKS:
        raise InputError(
            f"Two collections have more than the limit of {MAX_LINKS:,} equally good matches "
            "between their elements. Use rgm, or ogm without skew, which have no such limit."
        )
    anchor = np.repeat(np.arange(len(anchors)), sizes)
    suitors, matches = anchor_suitors[anchor], below.values[ranges(below.offsets[anchors], sizes)]
    slot = slots[suitors]
    pairs, weights = aligned.pairs[slot], sources.weights[aligned.entries[slot]]
    if skew:
        weights = np.minimum(weights, targets.weights[matches])
    gains = aligned.leafsims[slot] * weights
    # A source's entries ascend by weight, so this scales every gain into [0, 1].
    heaviest = sources.weights[sources.elements.offsets[aligned.a[pairs] + 1] - 1]
    copies, discounts = assign(
        supplies, pairs, suitors, matches, targets.counts, gains / heaviest, beta
    )
    return Matching(
        suitor_of_slot, pairs, suitors, anchors[anchor], matches, copies, gains * discounts
    )


def _suitors(aligned: Alignment) -> tuple[Ints, Ints, Ints, Ints, Ints]:
    """Each slot's suitor; each suitor's first slot and copies; and the best ancestors of each."""
    sources, above = aligned.sources, aligned.sources.trees.above
    entries = aligned.entries
    most_anchors = (above.offsets[entries + 1] - above.offsets[entries]).sum()
    suitor_of_slot = np.full(len(entries), -1)
    suitors = np.zeros((2, len(entries)), np.int64)
    anchors = np.empty((2, most_anchors), np.int64)
    suitor_count, anchor_count = fastest(_find_suitors, steps=len(entries))(
        entries,
        aligned.shifts[aligned.pairs],
        aligned.leafsims,
        aligned.twins,
        above.offsets,
        above.values,
        sources.trees.leafsims,
        sources.weights,
        sources.counts,
        suitor_of_slot,
        suitors,
        anchors,
    )
    slots, supplies = suitors[:, :suitor_count]
    anchor_suitors, places = anchors[:, :anchor_count]
    return suitor_of_slot, slots, supplies, anchor_suitors, places


def _find_suitors(
    entries: Ints,
    shifts: Ints,
    leafsims: Floats,
    twins: Ints,
    above_offsets: Ints,
    above: Ints,
    leafsim_at: Floats,
    weights: Floats,
    counts: Ints,
    suitor_of_slot: Ints,
    suitors: Ints,
    anchors: Ints,
) -> tuple[int, int]:
    # Entries of equal weight and depth are adjacent, so only a place's latest suitor can fit.
    latest = np.full(len(twins), -1)
    suitor_count = anchor_count = 0
    for slot in range(len(entries)):
        entry, leafsim = entries[slot], leafsims[slot]
        if leafsim == 0 or weights[entry] == 0:
            continue
        first_anchor, place = anchor_count, 0
        for link in range(above_offsets[entry + 1] - 1, above_offsets[entry] - 1, -1):
            if leafsim_at[link] == leafsim and twins[above[link] + shifts[slot]] >= 0:
                place = above[link] + shifts[slot]
                anchors[0, anchor_count], anchors[1, anchor_count] = suitor_count, twins[place]
                anchor_count += 1
        suitor = suitor_count
        if anchor_count == first_anchor + 1:
            if latest[place] >= 0:
                other = suitors[0, latest[place]]
                if leafsims[other] == leafsim and weights[entries[other]] == weights[entry]:
                    suitor, anchor_count = latest[place], first_anchor
            latest[place] = suitor
        if suitor == suitor_count:
            suitors[0, suitor] = slot
            suitor_count += 1
        suitors[1, suitor] += counts[entry]
        suitor_of_slot[slot] = suitor
    return suitor_count, anchor_count
