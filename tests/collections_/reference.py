"""The measures as the paper words them, with no thought for speed.

A bag is a list of (node, weight), with one item for each copy.
"""

import math
from collections import Counter
from functools import cache
from itertools import permutations

import numpy as np
from scipy.optimize import linear_sum_assignment


class Reference:
    def __init__(self, edges):
        """`edges` are (child, parent, weight), under the single root "root"."""
        self.parents = {"root": {}}
        for child, parent, weight in edges:
            self.parents.setdefault(child, {})[parent] = weight
        self.depth, self.ancestors = cache(self._depth), cache(self._ancestors)

    def _depth(self, node):
        return max((self.depth(up) + step for up, step in self.parents[node].items()), default=0)

    def _ancestors(self, node):
        return {node}.union(*map(self.ancestors, self.parents[node]))

    def leafsim(self, node, other):
        if node in self.ancestors(other):
            return 1
        shared = max(map(self.depth, self.ancestors(node) & self.ancestors(other)))
        return shared and shared / self.depth(node)

    def gains(self, node, weight, second, skew):
        """What the copy earns from each of its best matches."""
        best = max(self.leafsim(node, other) for other, _ in second)
        return {
            index: best * (min(weight, theirs) if skew else weight)
            for index, (other, theirs) in enumerate(second)
            if self.leafsim(node, other) == best
        }

    def ogm(self, first, second, skew=False):
        total = sum(max(self.gains(*copy, second, skew).values()) for copy in first)
        return total / sum(weight for _, weight in first)

    def bgm_by_every_order(self, first, second, beta):
        def visit(order, uses):
            if not order:
                return 0
            gains = self.gains(*order[0], second, skew=False)
            fewest = min(uses[match] for match in gains)
            return max(
                gain * beta**fewest + visit(order[1:], uses + Counter([match]))
                for match, gain in gains.items()
                if uses[match] == fewest
            )

        best = max(visit(order, Counter()) for order in set(permutations(first)))
        return best / sum(weight for _, weight in first)

    def bgm(self, first, second, beta, skew=False):
        """An assignment with a row for each copy and a column for each use of each match."""
        gains = np.zeros((len(first), len(second)))
        for row, copy in enumerate(first):
            for match, gain in self.gains(*copy, second, skew).items():
                gains[row, match] = gain
        slots = np.hstack([gains * beta**uses for uses in range(len(first))])
        best = slots[linear_sum_assignment(slots, maximize=True)].sum()
        return best / sum(weight for _, weight in first)

    def rgm(self, first, second, combine=min):
        def children(node, bag):
            induced = set().union(*(self.ancestors(element) for element, _ in bag))
            return [child for child in induced if node in self.parents[child]]

        @cache
        def their_weight(node):
            below = (their_weight(c) / len(self.parents[c]) for c in children(node, second))
            return sum(below) + sum(weight for element, weight in second if element == node)

        @cache
        def similarity_and_weight(node):
            parts = [(self.ogm([copy], second), copy[1]) for copy in first if copy[0] == node]
            for child in children(node, first):
                similarity, weight = similarity_and_weight(child)
                parts.append((similarity, weight / len(self.parents[child])))
            total = sum(weight for _, weight in parts)
            is_inner = any(node in parents for parents in self.parents.values())
            weight = (
                combine(total, their_weight(node)) if is_inner and their_weight(node) else total
            )
            return sum(similarity * weight for similarity, weight in parts) / total, weight

        return similarity_and_weight("root")[0]

    def gcsm(self, first, second):
        def size(nodes):
            return sum(
                self.depth(node) - max(map(self.depth, self.parents[node]), default=0)
                for node in nodes
            )

        def product(a, b):
            shared = size(self.ancestors(a) & self.ancestors(b))
            both = size(self.ancestors(a)) + size(self.ancestors(b))
            return 2 * shared / both if both else a == b

        def dot(x, y):
            return sum(v * w * product(a, b) for a, v in x for b, w in y)

        return dot(first, second) / math.sqrt(dot(first, first) * dot(second, second))

    def hops(self, node):
        found = {node: 0}
        for parent in self.parents[node]:
            for above, count in self.hops(parent).items():
                found[above] = min(count + 1, found.get(above, math.inf))
        return found

    def information(self, node):
        return math.log(len(self.parents) / sum(node in self.ancestors(n) for n in self.parents))

    def lin(self, a, b):
        both = self.information(a) + self.information(b)
        shared = max(map(self.information, self.ancestors(a) & self.ancestors(b)))
        return 2 * shared / both if both else a == b

    def wang(self, a, b):
        x, y = ({above: 0.8**count for above, count in self.hops(n).items()} for n in (a, b))
        return sum(x[n] + y[n] for n in x.keys() & y.keys()) / sum([*x.values(), *y.values()])

    def best_match_average(self, between, first, second):
        def one_way(x, y):
            best = [weight * max(between(a, b) for b, _ in y) for a, weight in x]
            return sum(best) / sum(weight for _, weight in x)

        return (one_way(first, second) + one_way(second, first)) / 2

    def simgic(self, first, second):
        x, y = (set().union(*(self.ancestors(n) for n, _ in bag)) for bag in (first, second))
        union = sum(map(self.information, x | y))
        return sum(map(self.information, x & y)) / union if union else 1

    def likelihood(self, first, second, stored=()):
        @cache
        def kernel(node):
            total = sum(0.5**count for count in self.hops(node).values())
            return Counter({above: 0.5**count / total for above, count in self.hops(node).items()})

        def size(bag):
            return sum(weight for _, weight in bag)

        held = {n: 0.2 + sum(n in dict(bag) for bag in stored) for n in self.parents}
        mass = {a: sum(held[t] * kernel(t)[a] for t in held) / sum(held.values()) for a in held}
        prior = 2 * np.mean(list(map(size, stored or [second])))

        def lifted(q):
            return sum(
                w * k * kernel(t)[a] / mass[a] for t, w in second for a, k in kernel(q).items()
            )

        return sum(w * math.log((lifted(q) + prior) / (size(second) + prior)) for q, w in first)

    def score(self, measure, first, second):
        if measure in ("bma", "wang"):
            return self.best_match_average(
                self.lin if measure == "bma" else self.wang, first, second
            )
        if measure in ("gcsm", "ogm", "rgm", "simgic", "likelihood"):
            return getattr(self, measure)(first, second)
        if measure in ("bgm", "pgm"):
            return self.bgm(first, second, 0.5 if measure == "bgm" else 0)
        x, y = (
            np.array([sum(w for element, w in bag if element == node) for node in self.parents])
            for bag in (first, second)
        )
        if measure == "pearson":
            x, y = x[x * y > 0], y[x * y > 0]
            return np.corrcoef(x, y)[0, 1] if len(set(x)) > 1 and len(set(y)) > 1 else math.nan
        both = np.minimum(x, y).sum()
        return {
            "jaccard": both / np.maximum(x, y).sum(),
            "dice": 2 * both / (x.sum() + y.sum()),
            "overlap": both / min(x.sum(), y.sum()),
            "inclusion": both / x.sum(),
            "extended-jaccard": x @ y / (x @ x + y @ y - x @ y),
            "cosine": x @ y / math.sqrt((x @ x) * (y @ y)),
        }[measure]
