"""What a person can check a relation by: a sentence, the wording, WordNet, or shared contexts."""

from collections.abc import Iterator
from functools import cache, cached_property

import numpy as np

from ifsm.base.arrays import Flags, largest
from ifsm.english.relations import ENDS_IN, NEAR, SPELT_WITH, STARTS_WITH, key_of
from ifsm.english.wording import differing, wording_of
from ifsm.lexicon.lexicon import Origin
from ifsm.model.explain.explainer import definition_of
from ifsm.model.parts import Parts
from ifsm.sources.registry import USAGE

CONTEXTS_NAMED = 3


class EvidenceFinder:
    def __init__(self, parts: Parts) -> None:
        self._parts, self._vocabulary = parts, parts.vocabulary
        self._written, self._concepts = cache(parts.vocabulary.written), cache(self._sure_concepts)

    def of(self, term: int, other: int, relation: str, sentence: int) -> str:
        """`sentence` is the number of one that states the relation, or -1."""
        if relation == "narrower":
            term, other, relation = other, term, "broader"
        elif relation != "broader":
            term, other = sorted((term, other))
        return next(self._in_order(term, other, relation, sentence))

    def _in_order(self, term: int, other: int, relation: str, sentence: int) -> Iterator[str]:
        text, source = self._vocabulary.sentence(sentence) if sentence >= 0 else (None, None)
        if text:
            yield f'"{text}" ({source})'
        yield from self._of_wording(term, other, relation)
        yield from self._of_lexicon(term, other, relation)
        yield from self._of_contexts(term, other)
        yield "Only their spelling and meaning suggest it. The text has no evidence."

    def _of_wording(self, term: int, other: int, relation: str) -> Iterator[str]:
        texts, expansions = (
            list(map(self._written, (term, other))),
            self._parts.statistics.expansions,
        )
        for own, (short, long) in ((term, texts), (other, texts[::-1])):
            expansion = expansions[own - self._vocabulary.concepts]
            if expansion and wording_of(expansion).letters == wording_of(long).letters:
                yield f"{short} stands for {long}."
        a, b = map(wording_of, texts)
        if not differing(a, b) and not differing(b, a):
            yield "They have the same words."
        if relation == "broader" and a.head == b.head and not differing(b, a):
            yield f'"{texts[1]}" is the head of "{texts[0]}".'

    def _of_lexicon(self, term: int, other: int, relation: str) -> Iterator[str]:
        vocabulary, dag = self._vocabulary, self._vocabulary.lexicon.dag
        if relation == "opposite" and self._parts.statistics.opposites.between(
            *np.c_[[term, other]]
        ):
            yield "WordNet has them as opposites."
        ours, theirs = self._concepts(term), self._concepts(other)
        if relation == "synonym":
            for concept in (own for own in ours if own in theirs):
                yield f"Both name {self._described(concept)}"
        elif relation == "broader":
            above = {own for concept in ours for own in dag.ancestors[concept].tolist()} - set(ours)
            for concept in (own for own in theirs if own in above):
                yield f'"{self._written(term)}" is below {self._described(concept)}'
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

    def _of_contexts(self, term: int, other: int) -> Iterator[str]:
        if USAGE not in self._parts.scorer.sources:
            return
        space = self._parts.scorer.sources[USAGE].space
        (ours, our_weights), (theirs, their_weights) = space.row(term), space.row(other)
        shared, i, j = np.intersect1d(ours, theirs, assume_unique=True, return_indices=True)
        weights = np.minimum(our_weights[i], their_weights[j]) * self._is_grammatical[shared]
        if len(best := [k for k in largest(weights, CONTEXTS_NAMED).tolist() if weights[k]]):
            columns = space.columns
            named = (
                key_of(columns.relations[k], columns.targets[k]) for k in shared[best].tolist()
            )
            yield f"Both are used alike ({'; '.join(named)})."

    @cached_property
    def _is_grammatical(self) -> Flags:
        relations = self._parts.scorer.sources[USAGE].space.columns.relations
        return np.array([own not in (ENDS_IN, NEAR, SPELT_WITH, STARTS_WITH) for own in relations])
