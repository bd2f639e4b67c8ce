"""Two induced trees laid over each other: the first phase of BGM and RGM, for many pairs."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from ifsm.base.arrays import Floats, Ints, offsets_of, run_starts
from ifsm.base.compiled import fastest
from ifsm.measures.bags import Bags

# A batch's working arrays then fit the processor's cache.
WORK_IN_A_BATCH = 100_000


class Alignment:
    """Source `a[i]` against target `b[i]`. A *slot* is one source entry in one pair."""

    def __init__(self, sources: Bags, targets: Bags, a: Ints, b: Ints) -> None:
        self.sources, self.targets, self.a, self.b = sources, targets, a, b
        ours, theirs = sources.trees, targets.trees
        self.pairs, self.entries = sources.elements.entries(a)
        starts = ours.nodes.offsets[a]
        offsets = offsets_of(ours.nodes.offsets[a + 1] - starts)
        # A place's *twin* is the target's place for the same node, or -1. It is stored at
        # twins[place + shifts[pair]].
        self.shifts = offsets[:-1] - starts
        self.twins = np.empty(offsets[-1], np.int64)
        self.leafsims = np.empty(len(self.entries))
        fastest(_align, steps=len(self.entries))(
            a,
            b,
            ours.nodes.offsets,
            ours.ranks,
            theirs.nodes.offsets,
            theirs.ranks,
            sources.elements.offsets,
            ours.above.offsets,
            ours.above.values,
            ours.leafsims,
            self.shifts,
            self.twins,
            self.leafsims,
        )


def score_pairs(
    score: Callable[[Alignment], Floats], sources: Bags, targets: Bags, a: Ints, b: Ints
) -> Floats:
    """Score source `a[i]` against target `b[i]`, in batches of bounded size."""
    places, entries = sources.trees.nodes.offsets, targets.elements.offsets
    work = (places[a + 1] - places[a]) * (1 + (entries[b + 1] - entries[b]) // 8)
    bounds = np.append(run_starts(np.cumsum(work) // WORK_IN_A_BATCH), len(a))
    scores = np.zeros(len(a))
    for start, end in pairwise(bounds):
        scores[start:end] = score(Alignment(sources, targets, a[start:end], b[start:end]))
    return scores


def _align(
    a: Ints,
    b: Ints,
    our_offsets: Ints,
    our_ranks: Ints,
    their_offsets: Ints,
    their_ranks: Ints,
    entry_offsets: Ints,
    above_offsets: Ints,
    above: Ints,
    leafsim_at: Floats,
    shifts: Ints,
    twins: Ints,
    leafsims: Floats,
) -> None:
    slot = 0
    for pair in range(len(a)):
        source, shift = a[pair], shifts[pair]
        twin, end = their_offsets[b[pair]], their_offsets[b[pair] + 1]
        for place in range(our_offsets[source], our_offsets[source + 1]):
            while twin < end and their_ranks[twin] < our_ranks[place]:
                twin += 1
            shared = twin < end and their_ranks[twin] == our_ranks[place]
            twins[place + shift] = twin if shared else -1
        for entry in range(entry_offsets[source], entry_offsets[source + 1]):
            best = 0.0
            for link in range(above_offsets[entry], above_offsets[entry + 1]):
                best = max(best, leafsim_at[link] * (twins[above[link] + shift] >= 0))
            leafsims[slot] = best
            slot += 1
