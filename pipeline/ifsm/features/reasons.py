"""What sources need to tell which of their features make reasons that a reader can follow.

A reason belongs to the senses that carry the score, says more than the words themselves do, and
can be checked in WordNet, in another language or in the corpus.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from ifsm.base.arrays import Floats, Ints, largest, run_starts
from ifsm.english.function_words import LIGHT_WORDS
from ifsm.features.explanation import Feature
from ifsm.hierarchy.dag import ROOT
from ifsm.lexicon.classes import BROAD_BUT_PLAIN
from ifsm.lexicon.lexicon import Lexicon
from ifsm.lexicon.titles import titles
from ifsm.lookup.vocabulary import Vocabulary
from ifsm.measures.concepts import common_ancestors
from ifsm.store.arrays import Space

WORD = re.compile(r"[^\W_]+")
SHORTEST_ROOT = 3
SHORTEST_STEM = 4
# A reader knows a word that is tagged this often.
FAMILIAR_TAG_COUNT = 2
# One such as "run" or "place" has too many meanings to say anything alone.
VAGUE_TAG_COUNT = 250
SUPPORTING_WORDS = 4
OCCURRENCES_WEIGHED = 2_000
# A word further from a term than its sibling or grandparent is no evidence about it.
LEAST_NEARNESS = 0.08

Senses = tuple[int, ...]
"""A concept for each term."""
Partners = Callable[[int, str], list[str]]
"""For a term and a feature's key, the other word as each such use in the corpus writes it."""


class ReasonContext:
    """One term or two, with the `senses` that carry their score."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        spaces: Mapping[str, Space],
        terms: Sequence[int],
        senses: Sequence[Senses],
        offensive: bool,
        partners: Partners | None = None,
    ) -> None:
        self.vocabulary, self.lexicon, self.spaces = vocabulary, vocabulary.lexicon, spaces
        self.terms, self.senses, self._offensive = terms, senses, offensive
        self.defining_words = cache(self._defining_words)
        self.partners = partners
        """Unless the model lacks its sentences."""
        self.rows, self.lacking = terms, list[int]()
        """Whose features are compared, and any term that a listed feature must not have."""

    def title(self, concept: int) -> str:
        return titles(self.lexicon, np.array([concept]))[0]

    @cached_property
    def names(self) -> list[str]:
        """The terms as a sentence would have them."""
        vocabulary = self.vocabulary
        names = [
            self.title(t) if t < vocabulary.concepts else vocabulary.written(t) for t in self.terms
        ]
        return names if len(set(names)) == len(names) else list(map(vocabulary.written, self.terms))

    def may_show(self, text: str) -> bool:
        return self._offensive or self.vocabulary.filter.allows_text(text)

    def may_list(self, feature: Feature) -> bool:
        concept = self.lexicon.concept_by_name.get(feature.key, ROOT)
        is_allowed = self._offensive or self.vocabulary.filter.allows(np.array([concept]))[0]
        return bool(is_allowed) and self.may_show(feature.target)

    def is_telling(self, feature: Feature) -> bool:
        """Whether its target is more than a light word, or another word for the terms."""
        if feature.key == BROAD_BUT_PLAIN:
            return True
        words = WORD.findall(feature.target.lower())
        if LIGHT_WORDS.issuperset(words) or not self.may_list(feature):
            return False
        content = " ".join(word for word in words if word not in LIGHT_WORDS)
        return self._synonyms.isdisjoint((" ".join(words), content)) and not any(
            own in (" ".join(words), *words)
            or (self.lacking and content in own.split())
            or _have_one_stem(own, content)
            for own in self._own_words
        )

    def concept(self, feature: Feature) -> int | None:
        """The concept that a feature names, unless it is another sense of the terms' own words."""
        concept = self.lexicon.concept_by_name.get(feature.key)
        is_own = any(concept in self.vocabulary.senses[term] for term in self.terms)
        return None if is_own else concept

    def is_above(self, concept: int, senses: Senses) -> bool:
        return all(concept in self.lexicon.dag.ancestors[sense] for sense in senses)

    def tag_count(self, text: str) -> int:
        lexicon = self.lexicon
        words = (lexicon.word(text.lower().replace(" ", "_"), pos) for pos in "nvar")
        common = [word for word in words if word is not None and not lexicon.word_is_name[word]]
        return int(lexicon.word_tag_counts[common].sum())

    def with_support(
        self, feature: Feature, space: Space, number: int, senses: Sequence[int]
    ) -> Feature | None:
        """With the nearest corpus words that have the feature, if each sense has any near."""
        evidence, vocabulary = space.evidence, self.vocabulary
        lexicon, span = vocabulary.lexicon, evidence.words.span(number)
        seen = span.start + largest(evidence.amounts[span], OCCURRENCES_WEIGHED)
        seen = seen[vocabulary.filter.allows(vocabulary.concepts + evidence.words.values[seen])]
        if not len(seen):
            return None
        words = evidence.words.values[seen]
        word, sense = lexicon.senses.entries(words)
        usual = np.maximum.reduceat(vocabulary.shares[sense], run_starts(word))[word]
        likely = (vocabulary.shares[sense] / usual) ** 0.5
        each = [
            np.maximum.reduceat(
                likely * nearness(lexicon, lexicon.senses.values[sense], own) ** 2, run_starts(word)
            )
            for own in senses
        ]
        if min(near.max() for near in each) < LEAST_NEARNESS:
            return None
        near = np.max(each, axis=0)
        order = largest(near * (1 + 0.1 * np.log1p(evidence.amounts[seen])), None)
        supporting = list(dict.fromkeys(words[order[near[order] >= LEAST_NEARNESS]].tolist()))
        text, source = vocabulary.sentence(evidence.sentences[seen[order[0]]])
        names = (vocabulary.written(vocabulary.concepts + w) for w in supporting[:SUPPORTING_WORDS])
        return replace(feature, words=tuple(names), example=text, example_source=source)

    def _defining_words(self, concept: int) -> set[str]:
        """The nouns, verbs and adjectives in a concept's definition."""
        resolver = self.vocabulary.resolver
        tokens = WORD.findall(self.lexicon.definitions[concept].partition(";")[0].lower())
        return {
            self.lexicon.lemma(reading.word)
            for token in tokens
            for pos, readings in resolver.readings(token).items()
            for reading in readings
            if pos != "r"
        }

    @cached_property
    def _own_words(self) -> set[str]:
        first, lexicon, terms = self.vocabulary.concepts, self.lexicon, [*self.terms, *self.lacking]
        lemmas = (lexicon.lemmas[t] if t < first else lexicon.lemma(t - first) for t in terms)
        return {" ".join(WORD.findall(lemma)) for lemma in lemmas}

    @cached_property
    def _synonyms(self) -> set[str]:
        """With the words formed from the terms, as "anger" is from "angry"."""
        own = np.ravel(self.senses)
        source, target = self.lexicon.links.of_kind("derivation", "pertainym")
        starts = tuple(word[:SHORTEST_ROOT] for word in self._own_words)
        formed = self._names_of(target[np.isin(source, own)])
        return self._names_of(own) | {name for name in formed if name.startswith(starts)}

    def _names_of(self, concepts: Ints) -> set[str]:
        senses = self.lexicon.senses_of_concepts
        spellings = self.lexicon.spellings.take(senses.values[senses.entries(concepts)[1]])
        return {" ".join(WORD.findall(text.lower())) for text in spellings}


def nearness(lexicon: Lexicon, concepts: Ints, other: int) -> Floats:
    """As the path measure, but a link is one step, and the root joins nothing."""
    links, dag, others = lexicon.links, lexicon.dag, np.full(len(concepts), other)
    no_worth = np.broadcast_to(0.0, len(dag))
    ancestor, less_hops = common_ancestors(dag, no_worth, concepts, others, cost_of_hop=1.0)
    linked = np.isin(concepts, links.source[links.target == other])
    near: Floats = np.maximum((ancestor != ROOT) / (1 - less_hops), linked / 2)
    return near


def _have_one_stem(a: str, b: str) -> bool:
    """As "break" and "breakable" have."""
    stem = max(SHORTEST_STEM, min(len(a), len(b)) - 1)
    return " " not in a + b and min(len(a), len(b)) >= stem and a[:stem] == b[:stem]


def summed(waiting: dict[int, Feature], numbers: Sequence[int]) -> float:
    """Takes these features, and gives their weight."""
    return sum(waiting.pop(number).weight for number in numbers)
