"""What a person can check a relation by: a sentence, the wording, WordNet, or shared contexts."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from ifsm.base.arrays import largest
from ifsm.english.relations import ENDS_IN, NEAR, SPELT_WITH, STARTS_WITH
from ifsm.english.wording import differing, wording_of
from ifsm.lexicon.lexicon import Origin
from ifsm.model.explain.explainer import definition_of
from ifsm.model.links import NONE
from ifsm.model.parts import Parts
from ifsm.sources.registry import USAGE

FEATURES_NAMED, FEATURES_READ = 3, 20
DICTIONARIES = ("links", "glosses")
OF_NO_MEANING = (ENDS_IN, NEAR, SPELT_WITH, STARTS_WITH)


class EvidenceFinder:
    def __init__(self, parts: Parts) -> None:
        self._parts, self._vocabulary = parts, parts.vocabulary
        self._written, self._concepts = cache(parts.vocabulary.written), cache(self._sure_concepts)

    def of(self, term: int, other: int, relation: str, sentence: int) -> str:
        """`sentence` is the number of one that states the relation, or -1."""
        if relation == NONE:
            return "Nothing makes a relation likely."
        if relation == "narrower":
            term, other, relation = other, term, "broader"
        elif relation != "broader":
            term, other = sorted((term, other))
        return next(self._in_order(term, other, relation, sentence))

    def _in_order(self, term: int, other: int, relation: str, sentence: int) -> Iterator[str]:
        yield from self._quoted(sentence)
        yield from self._of_wording(term, other, relation)
        yield from self._of_lexicon(term, other, relation)
        yield from self._of_features(term, other, USAGE)
        if self._concepts(term) and self._concepts(other) and self._vocabulary.is_general:
            for source in DICTIONARIES:
                yield from self._of_features(term, other, source)
        yield "The words alone suggest it. The text shows nothing."

    def _quoted(self, sentence: int) -> Iterator[str]:
        text, source = self._vocabulary.sentence(sentence) if sentence >= 0 else (None, None)
        if text:
            yield f"{text} ({source})"

    def _of_wording(self, term: int, other: int, relation: str) -> Iterator[str]:
        texts, statistics = list(map(self._written, (term, other))), self._parts.statistics
        for own, (short, long) in ((term, texts), (other, texts[::-1])):
            expansion = statistics.expansions[own - self._vocabulary.concepts]
            if expansion and wording_of(expansion).letters == wording_of(long).letters:
                yield f"{short} stands for {long}."
        a, b = map(wording_of, texts)
        ours, theirs = differing(a, b), differing(b, a)
        if not ours and not theirs:
            yield "They have the same words."
        elif relation == "broader" and a.head == b.head and not theirs:
            yield f"{texts[1]!r} is the head of {texts[0]!r}."
        elif relation == "related" and not (ours and theirs):
            yield f"{texts[bool(theirs)]!r} has {texts[not theirs]!r} in it."
        elif ours and theirs and (a.head == b.head or a.words[0] == b.words[0]):
            yield f"They differ only in {ours!r} and {theirs!r}."

    def _of_lexicon(self, term: int, other: int, relation: str) -> Iterator[str]:
        vocabulary, dag = self._vocabulary, self._vocabulary.lexicon.dag
        opposition = self._parts.statistics.opposites.between(np.array([term]), np.array([other]))
        if relation == "opposite" and opposition[0]:
            yield "WordNet opposes senses of the two."
        ours, theirs = self._concepts(term), self._concepts(other)
        if relation == "synonym":
            for concept in (own for own in ours if own in theirs):
                yield f"Both name {self._described(concept)}"
        elif relation == "broader":
            above = {own for concept in ours for own in dag.ancestors[concept].tolist()} - set(ours)
            for concept in (own for own in theirs if own in above):
                yield f"{self._written(term)!r} is below {self._described(concept)}"
        elif relation == "sibling":
            above = {own for concept in ours for own in dag.parents[concept].tolist()}
            shared = (own for c in theirs for own in dag.parents[c].tolist() if own in above)
            for concept in (own for own in shared if vocabulary.lexicon.names[own]):
                yield f"Both are just below {self._described(concept)}"

    def _described(self, concept: int) -> str:
        definition = definition_of(self._vocabulary, concept)
        return self._vocabulary.name(concept) + f": {definition}" * bool(definition) + "."

    def _sure_concepts(self, term: int) -> list[int]:
        """The commonest first."""
        vocabulary = self._vocabulary
        concepts, order = vocabulary.senses[term], np.argsort(-vocabulary.sense_shares(term))
        kept = vocabulary.may_be_stated(term) & (vocabulary.lexicon.origin[concepts] <= Origin.USER)
        return list(concepts[order[kept[order]]].tolist())

    def _of_features(self, term: int, other: int, name: str) -> Iterator[str]:
        if not (source := self._parts.scorer.sources.get(name)):
            return
        (ours, our_weights), (theirs, their_weights) = map(source.space.row, (term, other))
        shared, i, j = np.intersect1d(ours, theirs, assume_unique=True, return_indices=True)
        weights = np.minimum(our_weights[i], their_weights[j]) * 1.0
        best = largest(weights, FEATURES_READ)
        found = source.features(shared[best], weights[best], self._vocabulary.lexicon)
        selves = self._written(term), self._written(other)
        telling = (f for f in found if f.relation not in OF_NO_MEANING and f.target not in selves)
        if labels := [own.label for own in telling]:
            yield f"Both have: {'; '.join(labels[:FEATURES_NAMED])}."
