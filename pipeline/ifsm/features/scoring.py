"""The inherited feature similarity measure.

Each source says how alike a pair is, and how much that should count. The score is the weighted mean
of those, from which a part is then deducted for opposites, and for a phrase and a term inside it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from ifsm.base.arrays import Flags, Floats, Ints
from ifsm.features.pairs import Overlap, Pairs, overlap_of
from ifsm.features.source import Source
from ifsm.measures.features import weighted_jaccard
from ifsm.store.arrays import Opposites, Space

ANTONYMY, NESTING = "antonymy", "nesting"
DEDUCTIONS = {
    ANTONYMY: "deducted, as WordNet opposes their meanings",
    NESTING: "deducted, as one is part of the other's name",
}
# Bounds are worked out in single precision.
ROUNDING = 1e-4


@dataclass(frozen=True)
class Scorer:
    sources: Mapping[str, Source]
    distinctive: Source
    """Its features take part in the other sources' Jaccards, and give no share of their own."""
    deductions: Mapping[str, tuple[float, Opposites]]
    """The part of a score that each takes, and the pairs that it applies to."""
    mixes_senses: bool
    """Whether a word has features of its own. If not, words score as their best pair of senses."""
    verbs: tuple[float, Flags]
    """The part of its weight that a `topical` source keeps between verbs, and the verbs."""

    @property
    def all_sources(self) -> dict[str, Source]:
        return {**self.sources, self.distinctive.name: self.distinctive}

    def pairs(self, a: Ints, b: Ints, overlap: Callable[[Space], Overlap] | None = None) -> Pairs:
        """`overlap` is a quicker way than comparing each two rows."""
        overlap = overlap or (lambda space: overlap_of(space, a, b))
        return Pairs(a, b, overlap, self.distinctive.space, self.distinctive.weight)

    def portions(self, pairs: Pairs) -> dict[str, Floats]:
        """How much of each pair's score each source decides. They sum to 1."""
        sources = self.sources.items()
        weights = {
            name: self._weight(own, pairs.a, pairs.b) * own.relevance(pairs)
            for name, own in sources
        }
        # A source that neither has says nothing, unless the distinctive features are all there is.
        if (featureless := np.sum(list(weights.values()), axis=0) == 0).any():
            weights = {name: weights[name] + own.weight * featureless for name, own in sources}
        outright = {name: own.outright_portion(pairs) for name, own in sources}
        scale = (1 - sum(outright.values())) / sum(weights.values())
        return {name: outright[name] + scale * weight for name, weight in weights.items()}

    def _weight(self, source: Source, a: Ints | int, b: Ints | int) -> Floats | float:
        kept, is_verb = self.verbs
        return source.weight * (np.where(is_verb[a] & is_verb[b], kept, 1) if source.topical else 1)

    def shares(self, pairs: Pairs) -> dict[str, Floats]:
        """What each source adds to each pair's score, and what each deduction takes from it."""
        portions = self.portions(pairs)
        shares: dict[str, Floats] = {
            name: portions[name] * own.likeness(pairs) for name, own in self.sources.items()
        }
        for name, (part, listed) in self.deductions.items():
            if part:
                shares[name] = 0 - part * listed.between(pairs.a, pairs.b) * sum(shares.values())
        return shares

    def scores(self, pairs: Pairs) -> Floats:
        """Rounding must not carry a score past 1, or keep a term with itself below it."""
        return np.where(pairs.a == pairs.b, 1.0, np.minimum(sum(self.shares(pairs).values()), 1))

    def direct(self, a: Ints, b: Ints) -> Floats:
        """The score of terms that have rows: concepts, and words if they are mixtures."""
        return self.scores(self.pairs(a, b))

    def at_most(self, pairs: Pairs) -> Floats:
        """What the scores of one term with many cannot exceed, in fewer steps than they take."""
        term, sources = int(pairs.a[0]), self.sources.values()
        relevant = (own for own in sources if own.is_always_relevant(term))
        least_weight = float(sum(self._weight(own, term, term) for own in relevant))
        if not least_weight:
            return np.full(len(pairs.b), np.inf)
        bounds = np.zeros(len(pairs.b), np.float32)
        for source in (own for own in sources if own.weight):
            bounds += source.weight / least_weight * source.likeness(pairs)
        for source in (own for own in sources if not own.weight):
            bounds = np.maximum(bounds, source.likeness(pairs))
        return bounds * (1 + ROUNDING)


def distributional(space: Space, a: Ints, b: Ints) -> Floats:
    """The weighted Jaccard of two words' own contexts, or NaN if the corpus lacks either."""
    seen = (space.totals[space.row_of[a]] > 0) & (space.totals[space.row_of[b]] > 0)
    return np.where(seen, weighted_jaccard(*overlap_of(space, a, b)), np.nan)
