"""The Generalized Cosine-Similarity Measure (Ganesan et al., section 3.2).

The dot product of two elements is the Dice coefficient of their sets of ancestors, each ancestor
counting for its step in depth. On a tree that is the paper's 2 depth(LCA) / (depth + depth). On a
DAG it is still an inner product, which the paper's is not, so the cosine stays within [0, 1].

The product depends only on shared ancestors and on the two sets' sizes. So the elements of one
size under one place are summed into a *bucket*, and elements are never compared pair by pair.
"""

import numpy as np

from ifsm.base.arrays import Floats, Ints, Ragged, offsets_of, ratio, sums_by
from ifsm.base.compiled import fastest
from ifsm.measures.bags import Bags, Postings


def gcsm(sources: Bags, targets: Bags) -> Floats:
    """A.B / sqrt(A.A * B.B), with a row for each source and a column for each target."""
    ours, theirs = sources.derived(_Buckets), targets.derived(_Buckets)
    places, kinds = theirs.kinds_of_node.join(sources.trees.nodes.values)
    dots = np.zeros((len(sources), len(targets)))
    fastest(_add_products, steps=len(sources.counts) * len(targets))(
        sources.trees.rows[places],
        kinds,
        ours.products(places, theirs.kind_sizes[kinds]),
        theirs.kind_offsets,
        theirs.bags_by_kind,
        theirs.masses_by_kind,
        dots,
    )
    return ratio(dots, np.outer(ours.norms, theirs.norms))


def element_shares(source: Bags, target: Bags) -> Floats:
    """What each entry of one source adds to its score against one target."""
    ours, theirs = source.derived(_Buckets), target.derived(_Buckets)
    links, places = target.trees.holders.join(source.trees.nodes.values[ours.link_places])
    entries = ours.link_entries[links]
    dots = sums_by(entries, theirs.products(places, ours.entry_sizes[entries]), len(source.counts))
    return ratio(dots * source.masses, ours.norms[0] * theirs.norms[0])


class _Buckets:
    """The buckets of some bags, by place, and by *kind*, which is a node together with a size."""

    def __init__(self, bags: Bags) -> None:
        trees = bags.trees
        self._steps = trees.steps.clip(min=0)
        entries, places = trees.above.rows, trees.above.values
        self.entry_sizes = sums_by(entries, self._steps[places], len(bags.counts))
        # An element at depth 0 shares nothing with others, yet it must still match itself.
        counted = np.where(
            self.entry_sizes[entries] > 0, self._steps[places] > 0, places == trees.own[entries]
        )
        self.link_entries, self.link_places = entries[counted], places[counted].astype(np.int64)

        sizes, size_of_entry = np.unique(self.entry_sizes, return_inverse=True)
        keys = self.link_places << 32 | size_of_entry[self.link_entries]
        keys, bucket = np.unique(keys, return_inverse=True)
        place, size = keys >> 32, keys & 0xFFFFFFFF
        self._sizes = sizes[size]
        self._masses = sums_by(bucket, bags.masses[self.link_entries], len(keys))
        self._buckets = Ragged(offsets_of(np.bincount(place, minlength=len(trees.rows))), size)
        squares = self._masses * self.products(place, self._sizes)
        self.norms = np.sqrt(sums_by(trees.rows[place], squares, len(bags)))

        kinds = Postings.of(trees.nodes.values[place] << 32 | size)
        self.kinds_of_node = Postings.of(kinds.keys >> 32)
        self.kind_sizes = sizes[kinds.keys & 0xFFFFFFFF]
        self.kind_offsets = kinds.indexes.offsets
        self.bags_by_kind = trees.rows[place][kinds.indexes.values].astype(np.int32)
        self.masses_by_kind = self._masses[kinds.indexes.values]

    def products(self, places: Ints, sizes: Floats) -> Floats:
        """What each place adds to its bag's dot product with an element of that size under it."""
        starts, ends = self._buckets.offsets[places], self._buckets.offsets[places + 1]
        return fastest(_sum_buckets, steps=int((ends - starts).sum()) // 4)(
            starts, ends, self._steps[places], sizes, self._sizes, self._masses
        )


def _sum_buckets(
    starts: Ints, ends: Ints, steps: Floats, sizes: Floats, bucket_sizes: Floats, masses: Floats
) -> Floats:
    products = np.empty(len(starts))
    for i in range(len(starts)):
        total = 0.0
        for bucket in range(starts[i], ends[i]):
            both = sizes[i] + bucket_sizes[bucket]
            total += masses[bucket] * (2 * steps[i] / both if both > 0 else 1.0)
        products[i] = total
    return products


def _add_products(
    sources: Ints,
    kinds: Ints,
    products: Floats,
    offsets: Ints,
    targets: Ints,
    masses: Floats,
    dots: Floats,
) -> None:
    for i in range(len(kinds)):
        row, product = dots[sources[i]], products[i]
        for bucket in range(offsets[kinds[i]], offsets[kinds[i] + 1]):
            row[targets[bucket]] += product * masses[bucket]
