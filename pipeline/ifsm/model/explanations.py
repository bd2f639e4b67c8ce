"""Why two terms score as they do, in named features."""

from collections import Counter
from dataclasses import dataclass, replace
from textwrap import shorten

import numpy as np

from ifsm.base.arrays import Floats, Ints, largest, ratio, run_starts
from ifsm.hierarchy.dag import ROOT
from ifsm.lexicon.lexicon import Origin
from ifsm.measures.concepts import common_ancestors
from ifsm.model.scoring import ANTONYMY, USAGE, Scorer, best_of_senses, sense_pairs, shared_between
from ifsm.model.vocabulary import Vocabulary
from ifsm.store.arrays import Space, Statistics

DISTINCTIVE = "distinctive"
SENSE_PAIRS_SHOWN = 3
RARE_SENSES = 0.03
SUPPORTING_WORDS = 4
LONGEST_EXAMPLE = 400
OCCURRENCES_WEIGHED = 2_000
# A short list leaves out features that weigh less than this part of its strongest.
NEGLIGIBLE = 0.05
DEFINITIONS = {
    Origin.OWN: "a sense of the corpus's own",
    Origin.INFERRED: "a word of the corpus",
    Origin.PHRASE: "a phrase of the corpus",
}


@dataclass(frozen=True)
class Sense:
    name: str
    definition: str
    share: float
    """How often the word has this sense, by the model's corpus."""
    parents: list[str]
    inferred: bool
    """Whether only the corpus has this sense, so that `parents` is a suggestion or empty."""
    origin: str = "wordnet"
    """Or user; or from the corpus: inferred for a word, phrase, or own for its own sense."""


@dataclass(frozen=True)
class SensePair:
    a: Sense
    b: Sense
    score: float


@dataclass(frozen=True)
class Feature:
    label: str
    source: str
    weight: float
    """For a shared feature, what it adds to the score. Otherwise its part in its holder, whose
    features from all sources sum to 1.
    """
    holder: str | None = None
    """Which term has the feature, unless both do."""
    words: tuple[str, ...] = ()
    """For a corpus feature, the words that support it."""
    example: str | None = None
    example_source: str | None = None
    key: str = ""
    """With `source`, it names the feature in every model."""
    other_example: tuple[str, str] | None = None
    """For usage that two words share, a sentence with the second, and its source."""


@dataclass(frozen=True)
class Explanation:
    a: str
    b: str
    score: float
    shares: dict[str, float]
    """What each source adds to the score. They sum to it, and `antonymy` is negative."""
    senses: list[SensePair]
    shared: list[Feature]
    distinctive: list[Feature]
    parts: tuple[tuple[str, str, float], ...] = ()
    """If a phrase is scored by its parts: each pair of them, with its weight."""

    def _repr_html_(self) -> str:
        from ifsm.base.display import render

        return render("explanation", explanation=self)


@dataclass(frozen=True)
class Explainer:
    vocabulary: Vocabulary
    scorer: Scorer
    statistics: Statistics

    def explain(self, a: int, b: int, top: int | None) -> Explanation:
        names = self.vocabulary.name(a), self.vocabulary.name(b)
        pairs = self._sense_pairs(a, b)
        score = self.scorer.scores(self.vocabulary.senses, np.array([a]), np.array([b]))[0]
        if not self.scorer.mixes_senses:
            a, b = pairs[0][1]
        found = self.scorer.shares(np.array([a]), np.array([b]))
        shares = {
            name: float(share[0])
            for name, share in found.items()
            if name not in (ANTONYMY, USAGE) or share
        }
        distinctive = [
            *_ranked(self._held(a, names[0], top, lacking=b), top),
            *_ranked(self._held(b, names[1], top, lacking=a), top),
        ]
        shared = _ranked(self._shared(a, b, shares, top), top)
        return Explanation(
            *names, float(score), shares, [pair for pair, _ in pairs], shared, distinctive
        )

    def explain_pieces(
        self, a: str, b: str, pairs: list[tuple[int, int, float]], top: int | None
    ) -> Explanation:
        """The weighted sum of the explanations of some pairs of terms, of which the first leads."""
        found = [(self.explain(x, y, top), weight) for x, y, weight in pairs]
        shares: Counter[str] = Counter()
        shared: dict[tuple[str, str], Feature] = {}
        for explanation, weight in found:
            shares.update({source: weight * share for source, share in explanation.shares.items()})
            for feature in explanation.shared:
                earlier = shared.get((feature.source, feature.key), replace(feature, weight=0))
                total = earlier.weight + weight * feature.weight
                shared[feature.source, feature.key] = replace(earlier, weight=total)
        return replace(
            found[0][0],
            a=a,
            b=b,
            score=sum(weight * explanation.score for explanation, weight in found),
            shares=dict(shares),
            shared=_ranked(list(shared.values()), top),
            parts=tuple((explanation.a, explanation.b, weight) for explanation, weight in found),
        )

    def features(self, term: int, top: int | None) -> list[Feature]:
        vocabulary = self.vocabulary
        holders = [term] if self.scorer.mixes_senses else vocabulary.senses[term].tolist()
        return [f for holder in holders for f in self._held(holder, vocabulary.name(holder), top)]

    def senses(self, term: int) -> list[Sense]:
        lexicon = self.vocabulary.lexicon
        concepts, shares = self.vocabulary.senses[term], self.vocabulary.sense_shares(term)
        return [
            Sense(
                lexicon.names[concept],
                lexicon.definitions[concept] or DEFINITIONS.get(lexicon.origin[concept], ""),
                share,
                [
                    name
                    for parent in lexicon.dag.parents[concept]
                    if (name := lexicon.names[parent])
                ],
                bool(lexicon.origin[concept] >= Origin.INFERRED),
                Origin(lexicon.origin[concept]).name.lower(),
            )
            for concept, share in zip(concepts.tolist(), shares.tolist(), strict=True)
        ]

    def _listed(self, top: int | None) -> dict[str, Space]:
        """A short list leaves out the distinctive features where the taxonomy repeats them."""
        spaces = self.scorer.all_spaces
        repeated = top is not None and "taxonomy" in spaces
        return spaces if repeated else spaces | {DISTINCTIVE: self.scorer.distinctive}

    def _sense_pairs(self, a: int, b: int) -> list[tuple[SensePair, tuple[int, int]]]:
        """The pairs that matter most: similar, and in a mixture also common."""
        senses = self.vocabulary.senses
        _, first, second = sense_pairs(senses, np.array([a]), np.array([b]))
        scores = self.scorer.scores(senses, first, second)
        common = np.outer(*map(self.vocabulary.sense_shares, (a, b))).ravel()
        importance = scores * np.sqrt(common) if self.scorer.mixes_senses else scores
        is_likely = (common >= RARE_SENSES * common.max()) | (not self.scorer.mixes_senses)
        of_a, of_b = self.senses(a), self.senses(b)
        return [
            (
                SensePair(of_a[i // len(of_b)], of_b[i % len(of_b)], float(scores[i])),
                (int(first[i]), int(second[i])),
            )
            for i in largest(importance * is_likely, SENSE_PAIRS_SHOWN).tolist()
            if is_likely[i]
        ]

    def _shared(self, a: int, b: int, shares: dict[str, float], top: int | None) -> list[Feature]:
        """A source's share is split among the features that the two have in common."""
        scorer, pair = self.scorer, (np.array([a]), np.array([b]))
        worth = scorer.distinctive_weight * scorer.distinctive.unit[0]
        common_distinctive = worth * shared_between(scorer.distinctive, *pair)
        rates = {DISTINCTIVE: 0.0}
        for name, space in scorer.spaces.items():
            common = space.unit[0] * shared_between(space, *pair) + common_distinctive
            rate = ratio(np.array([shares[name]]), common)[0]
            rates[name] = rate * space.unit[0]
            rates[DISTINCTIVE] += rate * worth
        if scorer.blend:
            common = shared_between(scorer.blend.usage.space, *pair)
            rates[USAGE] = ratio(np.array([shares.get(USAGE, 0)]), common)[0]
        found = []
        for name, space in self._listed(top).items():
            (of_a, weights_a), (of_b, weights_b) = space.row(a), space.row(b)
            features, in_a, in_b = np.intersect1d(of_a, of_b, return_indices=True)
            weights = rates[name] * np.minimum(weights_a[in_a], weights_b[in_b])
            found += self._described(name, features, weights, (a, b), top)
        return found

    def _held(
        self, term: int, name: str, top: int | None, lacking: int | None = None
    ) -> list[Feature]:
        found = []
        worth = {**self.scorer.weights, DISTINCTIVE: self.scorer.distinctive_weight}
        masses = {name: worth[name] / sum(worth.values()) for name in worth}
        if self.scorer.blend:
            usage = self.scorer.blend.usage
            row = usage.space.row_of[term]
            part = self.scorer.blend.weight * usage.evidence[row] * usage.ownness[row]
            masses = {source: mass * (1 - part) for source, mass in masses.items()} | {USAGE: part}
        for source, space in self._listed(top).items():
            features, stored = space.row(term)
            weights = masses[source] * ratio(stored, space.totals[space.row_of[term]])
            if lacking is not None:
                weights = weights * ~np.isin(features, space.row(lacking)[0])
            found += self._described(source, features, weights, (term,), top)
        return [replace(feature, holder=name) for feature in found]

    def _described(
        self, source: str, features: Ints, weights: Floats, terms: tuple[int, ...], top: int | None
    ) -> list[Feature]:
        space = self._listed(None)[source]
        # Of equal features that name concepts, the later is the more specific.
        features, weights = features[::-1], weights[::-1]
        described = []
        for index in largest(weights, top).tolist():
            label, key = space.labels[features[index]], space.keys[features[index]]
            feature = Feature(label, source, float(weights[index]), key=key)
            if feature.weight and source == USAGE:
                described.append(self._with_examples(feature, features[index], terms))
            elif feature.weight:
                described.append(self._with_evidence(feature, space, features[index], terms))
        return described

    def _with_examples(self, feature: Feature, number: int, terms: tuple[int, ...]) -> Feature:
        """A feature of usage has a sentence for each term that has it."""
        assert self.scorer.blend
        usage, found = self.scorer.blend.usage, []
        for term in terms:
            span = usage.space.features.span(usage.space.row_of[term])
            place = np.searchsorted(usage.space.features.values[span], number)
            found.append(int(usage.examples[span][place]))
        if not (sentences := [sentence for sentence in dict.fromkeys(found) if sentence >= 0]):
            return feature
        sources = self.statistics.sentence_sources
        (text, source), *other = ((self._sentence(n), sources[n]) for n in sentences)
        words, second = tuple(map(self.vocabulary.name, terms)), next(iter(other), None)
        return replace(
            feature, words=words, example=text, example_source=source, other_example=second
        )

    def _sentence(self, number: int) -> str:
        return shorten(self.statistics.sentences[number], LONGEST_EXAMPLE, placeholder="...")

    def _with_evidence(
        self, feature: Feature, space: Space, number: int, terms: tuple[int, ...]
    ) -> Feature:
        """Of the corpus words with the feature, those nearest to the terms support it."""
        evidence, vocabulary = space.evidence, self.vocabulary
        span = evidence.words.span(number)
        seen = span.start + largest(evidence.amounts[span], OCCURRENCES_WEIGHED)
        if not len(seen):
            return feature
        words = evidence.words.values[seen]
        lexicon = vocabulary.lexicon
        word, sense = lexicon.senses.entries(words)
        nearness = np.zeros(len(seen))
        for term in terms:
            near = best_of_senses(
                self._nearness,
                vocabulary.senses,
                lexicon.senses.values[sense],
                np.full(len(sense), term),
            )
            near = np.maximum.reduceat(near**2 * vocabulary.shares[sense] ** 0.25, run_starts(word))
            nearness = np.maximum(nearness, near + (words + vocabulary.concepts == term))
        order = largest(nearness * (1 + 0.1 * np.log1p(evidence.amounts[seen])), None)
        close = order[nearness[order] >= nearness[order[0]] / 20]
        supporting = list(dict.fromkeys(words[close].tolist()))[:SUPPORTING_WORDS]
        sentence = evidence.sentences[seen[order[0]]]
        return replace(
            feature,
            words=tuple(map(lexicon.spelling, supporting)),
            example=self._sentence(sentence),
            example_source=self.statistics.sentence_sources[sentence],
        )

    def _nearness(self, a: Ints, b: Ints) -> Floats:
        """As the path measure, but a link is one step, and the root joins nothing."""
        lexicon = self.vocabulary.lexicon
        links, dag = lexicon.links, lexicon.dag
        ancestor, less_hops = common_ancestors(dag, np.zeros(len(dag)), a, b, cost_of_hop=1.0)
        linked = np.isin(a, links.source[np.isin(links.target, b)])
        nearness: Floats = np.maximum((ancestor != ROOT) / (1 - less_hops), linked / 2)
        return nearness


def _ranked(features: list[Feature], top: int | None) -> list[Feature]:
    ranked = sorted(features, key=lambda feature: -feature.weight)
    return [f for f in ranked if top is None or f.weight >= NEGLIGIBLE * ranked[0].weight]
