"""The arrays that answer queries.

A term is a concept or a word. Concepts keep their ids, and words follow the last concept.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ifsm.base.array_files import Packable
from ifsm.base.arrays import Flags, Floats, Ints, Ragged, Strings
from ifsm.base.sparse import Matrix, view_of
from ifsm.base.weighted_rows import WeightedRows, Weights
from ifsm.english.corpus_spellings import CorpusSpellings

SLOTS = ("verb", "noun1", "noun2")
KINDS = ("word", "phrase", "acronym", "person", "place", "code")


@dataclass(frozen=True, eq=False)
class Features:
    """What each column of a source is. Both parts are the same in every model."""

    relations: Strings
    targets: Strings
    """A word, a concept's name, or whatever else the source's features are about."""

    @classmethod
    def of(cls, relation: str, targets: Strings) -> "Features":
        text = np.frombuffer(relation.encode(), np.uint8)
        relations = Strings(len(text) * np.arange(len(targets) + 1), np.tile(text, len(targets)))
        return cls(relations, targets)

    def __len__(self) -> int:
        return len(self.targets)

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return zip(self.relations, self.targets, strict=True)

    def __add__(self, other: "Features") -> "Features":
        return Features(self.relations + other.relations, self.targets + other.targets)

    def take(self, numbers: Ints) -> "Features":
        return Features(self.relations.take(numbers), self.targets.take(numbers))


NO_FEATURES = Features.of("", Strings.of([]))


@dataclass(frozen=True, eq=False)
class Evidence:
    """For each feature, the corpus words that have it, how often, and in which example sentence."""

    words: Ragged
    amounts: Floats
    sentences: Ints


@dataclass(frozen=True, eq=False)
class Space(WeightedRows):
    """One source's features, in rows."""

    SELDOM_READ = ("columns", "evidence")

    row_of: Ints
    """The row of each term. Terms with the same features share a row."""
    unit: Floats
    """One number: what a stored weight of 1 is worth."""
    width: Ints
    """One number: how many features there are."""
    columns: Features
    evidence: Evidence
    of_words: Flags
    """One flag: whether features are found for words, and not inherited. Many terms have none."""

    def row(self, term: int) -> tuple[Ints, Weights]:
        return self.one(self.row_of[term])


@dataclass(frozen=True, eq=False)
class Profiles(Packable):
    of_term: Ragged
    """The features of each row of the `terms` table."""
    weights: Floats
    examples: Ints
    """A sentence for each value of `of_term`, or -1."""
    columns: Features
    words: Ints
    """The row of `terms` that each feature names, or -1."""

    @cached_property
    def matrix(self) -> Matrix:
        return view_of(self.of_term, self.weights, len(self.words))


@dataclass(frozen=True, eq=False)
class OwnUsage(Packable):
    """The contexts of the corpus's words. The last four arrays have a number for each row."""

    SELDOM_READ = ("examples",)

    space: Space
    examples: Ragged
    """A sentence for each feature of each of the space's rows, or -1."""
    specificity: Floats
    """From 0 for an everyday word to 1 for one that the corpus uses often and in its own way."""
    evidence: Floats
    """From 0 to 1 for a word with enough uses to compare."""
    trust: Floats
    """What an overlap with the word is worth, up to 1."""
    topical: Floats
    """For a noun, how specialised the whole corpus is, from 0 to 1. For other words, 0."""


@dataclass(frozen=True, eq=False)
class Opposites:
    keys: Ints
    """Sorted pairs of terms, as `smaller << 32 | larger`."""
    degrees: Floats

    @property
    def pairs(self) -> tuple[Ints, Ints]:
        return self.keys >> 32, self.keys & 0xFFFFFFFF

    def between(self, a: Ints, b: Ints) -> Floats:
        """From 0 for no opposition to 1 for antonyms in their usual senses."""
        keys = np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b)
        place = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[place] == keys, self.degrees[place].astype(float), 0.0)


@dataclass(frozen=True, eq=False)
class KeyTerms:
    """The words that are listed as the corpus's terms, the most typical first."""

    words: Ints
    kinds: Ints
    """Numbers in `KINDS`."""
    variants: Strings
    """Each one's other spellings, one on each line."""


@dataclass(frozen=True, eq=False)
class Statistics(Packable):
    """What queries need to know of the corpus beside the sources' features."""

    SELDOM_READ = ("distributional", "sentence_sources", "written", "expansions", "key_terms")

    information: Floats
    word_frequency: Floats
    distributional: Space
    opposites: Opposites
    nested: Opposites
    """Each phrase with the terms inside it."""
    sentences: Strings
    sentence_sources: Strings
    written: Strings
    """Each word as the corpus writes it, or nothing."""
    expansions: Strings
    """What each word stands for, if the corpus says that it is an acronym."""
    spellings: CorpusSpellings
    key_terms: KeyTerms
    least_count: Ints
    """One number: the uses that a word needs to be listed as the corpus's."""
    corpus_trust: Floats
    """One number: the part of their weight that the sources from the corpus get, for its size."""


@dataclass(frozen=True, eq=False)
class ForeignNames(Packable):
    """The words of other languages that name several concepts."""

    SELDOM_READ = ("of_concept", "foreign")

    of_concept: Ragged
    foreign: Strings
    """Each reads like `fra chien`."""


@dataclass(frozen=True, eq=False)
class Spread:
    burstiness: Floats
    """How many times more each word's count varies along the corpus than chance would make it."""


@dataclass(frozen=True, eq=False)
class Uses:
    """Every use of a word or phrase, in the corpus's order, and the links between them."""

    of_sentence: Ragged
    """The word of each use. Of those that one token heads, the shortest is the last."""
    tokens: NDArray[np.uint16]
    starts: Ints
    lengths: NDArray[np.uint16]
    """These two count characters of the sentence."""
    bound: Flags
    """Whether each is only part of one word or compound, as in "hot dog". Those come last."""
    of_word: Ragged
    links: Ragged
    """The relations of each sentence, as numbers in `relations`."""
    heads: NDArray[np.uint16]
    dependents: NDArray[np.uint16]
    """These two count the uses of the sentence, and name the shortest at a token."""
    relations: Strings
    frequency: Ints
    """For each sentence 1, or for a row of a table of triples its count."""
    continues: Flags
    """Whether each sentence goes on from the one before: both are text, and of one source."""

    def sentences(self, uses: Ints) -> Ints:
        """The sentence of each use."""
        return np.searchsorted(self.of_sentence.offsets, uses, "right") - 1

    def are_shortest(self, uses: Ints) -> Flags:
        """Whether each is a whole word, and no other use with the same head follows."""
        following = (uses + 1).clip(max=len(self.tokens) - 1)
        shortest: Flags = (self.tokens[following] != self.tokens[uses]) | (following == uses)
        shortest |= self.bound[following]
        same = np.flatnonzero(~shortest)
        shortest[same] = self.sentences(uses[same]) != self.sentences(following[same])
        return shortest & ~self.bound[uses]
