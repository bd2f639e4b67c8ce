"""Why two terms score as they do, in named features."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ifsm.base.arrays import largest, ratio
from ifsm.features.concepts import ClassSource
from ifsm.features.explanation import Explanation, Feature, Sense, SensePair, scaled
from ifsm.features.reasons import Partners, ReasonContext, Senses
from ifsm.features.scoring import DEDUCTIONS
from ifsm.features.source import CorpusSource, Source
from ifsm.lexicon.lexicon import Origin
from ifsm.lookup.forms import Meaning
from ifsm.lookup.vocabulary import Vocabulary
from ifsm.measures.senses import sense_pairs
from ifsm.model.explain.groups import reasons_of, shortened
from ifsm.model.explain.reasons import all_features, strongest_features
from ifsm.model.explain.summary import summary_of
from ifsm.model.parts import Parts
from ifsm.sources.registry import USAGE

SENSE_PAIRS_SHOWN = 2
# Two words are read in the senses that suit each other, even if those are not their commonest.
COMMONNESS_POWER = 0.25
RARE_SENSES = 0.01
# NLTK takes the quotations from a gloss, and leaves their semicolons and authors.
AFTER_QUOTATIONS = re.compile(r'\s*[;:]\s*(?:[;"-].*)?$')
# A pair of senses, or one word's sense, counts if it has this part of the best one's importance.
CARRYING = 0.6
# A corpus's features set two words apart only if it gives this part of their weight.
MAIN_SOURCE = 0.4
REASONS_FOR_EACH_DISTINCTIVE = 3
ALL_REASONS = 100
NEGLIGIBLE = 0.0005
FAINT_SOURCE = 0.02


@dataclass(frozen=True)
class Explainer:
    parts: Parts
    offensive: bool = False
    partners: Partners | None = None
    relation: Callable[[int, int], str | None] = lambda a, b: None
    """What the second is known to be to the first."""

    def explain(
        self, a: str, b: str, pairs: list[tuple[int, int, float]], top: int | None
    ) -> Explanation:
        """The weighted sum of the scores of some pairs of terms, of which the first leads."""
        weights: defaultdict[tuple[int, int], float] = defaultdict(float)
        for x, y, weight in pairs:  # Two modifiers may each be the other's best.
            weights[x, y] += weight
        found = [(self._of_pair(x, y, top), weight) for (x, y), weight in weights.items()]
        first = found[0][0]
        if pairs[0][2] == 1:
            return replace(first, shared=self._shortened(first.shared, top))
        shares: Counter[str] = Counter()
        reasons = []
        for own, weight in found:
            shares.update({source: weight * share for source, share in own.shares.items()})
            which = f"for {own.a} and {own.b}, " if found[1:] else ""
            reasons += [replace(scaled(r, weight), label=which + r.label) for r in own.shared]
        return replace(
            first,
            a=a,
            b=b,
            score=sum(weight * own.score for own, weight in found),
            shares=dict(shares),
            shared=self._shortened(reasons, top),
            parts=tuple((own.a, own.b, weight) for own, weight in found),
            summary=f"{a} and {b} are compared through {first.a} and {first.b}: {first.summary}",
        )

    def _of_pair(self, a: int, b: int, top: int | None) -> Explanation:
        """With every reason."""
        vocabulary, scorer = self.parts.vocabulary, self.parts.scorer
        names, both = (vocabulary.name(a), vocabulary.name(b)), (np.array([a]), np.array([b]))
        score = self.parts.measure("ifsm")(*both)[0]
        has_usage = USAGE in scorer.sources
        by_usage = has_usage and bool(2 * scorer.shares(scorer.pairs(*both))[USAGE][0] > score)
        pairs = self._sense_pairs(a, b, by_usage)
        carrying = [concepts for _, concepts in pairs][: None if scorer.mixes_senses else 1]
        context = self._context((a, b), carrying)
        context.rows = rows = (a, b) if scorer.mixes_senses else carrying[0]
        found = scorer.shares(scorer.pairs(*np.array(rows)[:, None]))
        shares = {
            name: float(share[0])
            for name, share in found.items()
            if name not in (*DEDUCTIONS, USAGE) or share
        }
        reasons = reasons_of(context, self._shared(*rows, shares))
        reasons += [
            Feature(label, name, shares[name], key=name)
            for name, label in DEDUCTIONS.items()
            if name in shares
        ]
        distinctive, each = [], top and -(-top // REASONS_FOR_EACH_DISTINCTIVE)
        for side, term in enumerate((a, b)):
            own = self._context([term], [(concepts[side],) for concepts in carrying])
            own.lacking = [rows[1 - side]] if top else []
            distinctive += self._held(own, rows[side], names[side], each, rows[1 - side])
        if top:
            # Two concepts may have one title, which then sets nothing apart.
            holders = Counter(own.target for own in distinctive)
            distinctive = [own for own in distinctive if holders[own.target] == 1]
        return Explanation(
            *names,
            float(score),
            shares,
            [pair for pair, _ in pairs],
            reasons,
            distinctive,
            pos=(vocabulary.pos(a), vocabulary.pos(b)),
            summary=summary_of(
                self.parts,
                context,
                self._shortened(reasons, ALL_REASONS),
                by_usage,
                self.relation(a, b),
            ),
        )

    def _shortened(self, reasons: list[Feature], top: int | None) -> list[Feature]:
        sources = self.parts.scorer.sources.items()
        return shortened(reasons, top, [n for n, own in sources if isinstance(own, CorpusSource)])

    def _context(self, terms: Sequence[int], senses: Sequence[Senses]) -> ReasonContext:
        spaces = {name: source.space for name, source in self.parts.scorer.all_sources.items()}
        vocabulary = self.parts.vocabulary
        return ReasonContext(vocabulary, spaces, terms, senses, self.offensive, self.partners)

    def features(self, term: int, top: int | None) -> list[Feature]:
        vocabulary = self.parts.vocabulary
        concepts, shares = vocabulary.senses[term], vocabulary.sense_shares(term)
        is_usual = (shares >= CARRYING**2 * shares.max()) & vocabulary.may_be_stated(term)
        usual = [(c,) for c in concepts[is_usual].tolist()]
        mixed = self.parts.scorer.mixes_senses
        holders = {term: usual} if mixed else {c: [(c,)] for c in concepts.tolist()}
        return [
            feature
            for own, senses in holders.items()
            for feature in self._held(self._context([own], senses), own, vocabulary.name(own), top)
        ]

    def senses(self, meanings: Sequence[Meaning]) -> list[Sense]:
        """Those of all the words that a form may be, by their share of its uses."""
        vocabulary = self.parts.vocabulary
        uses: Counter[int] = Counter()
        for meaning in meanings:
            if meaning.term >= vocabulary.concepts or not meaning.is_remote:
                concepts = vocabulary.senses[meaning.term].tolist()
                shares = meaning.uses * vocabulary.sense_shares(meaning.term)
                uses.update(dict(zip(concepts, shares.tolist(), strict=True)))
            if self.offensive and meaning.word is not None:
                uses.update(dict.fromkeys(vocabulary.lexicon.senses[meaning.word].tolist(), 0))
        return [self._sense(concept, count / uses.total()) for concept, count in uses.most_common()]

    def _sense(self, concept: int, share: float) -> Sense:
        vocabulary, lexicon = self.parts.vocabulary, self.parts.vocabulary.lexicon
        origin = Origin(lexicon.origin[concept])
        parents = [p for p in lexicon.dag.parents[concept].tolist() if lexicon.names[p]]
        return Sense(
            vocabulary.name(concept),
            definition_of(vocabulary, concept, self.offensive),
            share,
            [vocabulary.name(p) for p in parents if self.offensive or not lexicon.is_offensive[p]],
            origin >= Origin.INFERRED,
            origin.name.lower(),
        )

    def _listed(self, top: int | None) -> list[Source]:
        """A short list leaves out the distinctive features where the taxonomy repeats them."""
        scorer = self.parts.scorer
        repeated = top is not None and any(
            isinstance(s, ClassSource) for s in scorer.sources.values()
        )
        return list((scorer.sources if repeated else scorer.all_sources).values())

    def _sense_pairs(
        self, a: int, b: int, by_usage: bool
    ) -> list[tuple[SensePair, tuple[int, int]]]:
        """The pairs that carry the score: similar, and in a mixture also common.

        If the words' usage carries it, they are the senses that the corpus uses.
        """
        vocabulary, scorer = self.parts.vocabulary, self.parts.scorer
        _, first, second = sense_pairs(vocabulary.senses, np.array([a]), np.array([b]))
        grids = np.meshgrid(*map(vocabulary.sense_shares, (a, b)), indexing="ij")
        of_a, of_b = (grid.ravel() for grid in grids)
        common = of_a * of_b if scorer.mixes_senses else np.ones(len(first))
        common = common * np.outer(*map(vocabulary.may_be_stated, (a, b))).ravel()
        likely = np.flatnonzero(common >= RARE_SENSES * common.max())
        scores, importance = np.zeros(len(first)), np.full(len(first), -1.0)
        scores[likely] = scorer.direct(first[likely], second[likely])
        # Opposite senses carry the likeness of two words, however much is then deducted.
        shares = scorer.shares(scorer.pairs(first[likely], second[likely]))
        likeness = sum(share for name, share in shares.items() if name not in DEDUCTIONS)
        importance[likely] = (
            common[likely] if by_usage else likeness * common[likely] ** COMMONNESS_POWER
        )
        return [
            (
                SensePair(
                    self._sense(int(first[i]), float(of_a[i])),
                    self._sense(int(second[i]), float(of_b[i])),
                    float(scores[i]),
                ),
                (int(first[i]), int(second[i])),
            )
            for i in largest(importance, SENSE_PAIRS_SHOWN).tolist()
            if importance[i] >= CARRYING * importance.max()
        ]

    def _shared(self, a: int, b: int, shares: dict[str, float]) -> dict[Source, dict[int, Feature]]:
        """A source's share is split among the features that the two have in common."""
        scorer = self.parts.scorer
        pair, distinctive = scorer.pairs(np.array([a]), np.array([b])), scorer.distinctive
        # What a unit of weight is worth in each source. The distinctive features have the rest.
        rates, rest = {}, 0.0
        for name, source in scorer.sources.items():
            share, unit = shares.get(name, 0), source.space.unit[0]
            rates[name] = unit * ratio(np.array([share]), source.overlap(pair)[0])[0]
            rest += share - rates[name] * pair.overlap(source.space)[0][0]
        rates[distinctive.name] = ratio(np.array([rest]), pair.overlap(distinctive.space)[0])[0]
        found = {}
        for source in scorer.all_sources.values():
            (of_a, weights_a), (of_b, weights_b) = source.space.row(a), source.space.row(b)
            features, in_a, in_b = np.intersect1d(of_a, of_b, return_indices=True)
            weights = rates[source.name] * np.minimum(weights_a[in_a], weights_b[in_b])
            found[source] = source.ranked(features, weights, self.parts.vocabulary.lexicon)
        return found

    def _held(
        self,
        context: ReasonContext,
        term: int,
        name: str,
        top: int | None,
        lacking: int | None = None,
    ) -> list[Feature]:
        found, scorer = [], self.parts.scorer
        itself = scorer.pairs(np.array([term]), np.array([term]))
        itself.apart = np.ones(1)  # The portions that it would have beside any other word.
        own = scorer.distinctive.weight / sum(s.weight for s in scorer.all_sources.values())
        masses = {name: (1 - own) * part[0] for name, part in scorer.portions(itself).items()}
        for source in self._listed(top):
            space, mass = source.space, masses.get(source.name, own)
            # What one word has and another lacks in a general corpus is mostly chance.
            is_faint = (
                source.weight and mass < FAINT_SOURCE if lacking is None else mass < MAIN_SOURCE
            )
            if top and isinstance(source, CorpusSource) and is_faint:
                continue
            if top and lacking is not None and not source.sets_apart:
                continue
            features, stored = space.row(term)
            weights = mass * ratio(stored, space.totals[space.row_of[term]])
            if lacking is not None:
                weights = weights * ~np.isin(features, space.row(lacking)[0])
            given = context, source, features, weights
            found += strongest_features(*given, top) if top else all_features(*given)
        return [replace(f, holder=name) for f in self._ranked(found, top)]

    def _ranked(self, features: list[Feature], top: int | None) -> list[Feature]:
        """Sums come last. A short list speaks of each thing once, and best as a class."""
        ranked = sorted(features, key=lambda feature: (not feature.key, -feature.weight))
        if top is None:
            return ranked
        sources = self.parts.scorer.all_sources.items()
        classes = {name for name, source in sources if isinstance(source, ClassSource)}
        about: dict[str, Feature] = {}
        for feature in sorted(ranked, key=lambda feature: feature.source not in classes):
            about.setdefault(feature.target.lower() or feature.relation, feature)
        # Beside "a kind of: cleansing agent", "defined with: agent" is only a fragment.
        in_classes = {w for text, f in about.items() if f.source in classes for w in text.split()}
        kept = [f for text, f in about.items() if f.source in classes or text not in in_classes]
        return [f for f in ranked if f in kept and f.weight >= NEGLIGIBLE]


def definition_of(vocabulary: Vocabulary, concept: int, offensive: bool = False) -> str:
    lexicon = vocabulary.lexicon
    definition, origin = lexicon.definitions[concept], Origin(lexicon.origin[concept])
    if not (offensive or origin == Origin.USER):
        definition = vocabulary.filter.masked(AFTER_QUOTATIONS.sub("", definition))
    return definition
