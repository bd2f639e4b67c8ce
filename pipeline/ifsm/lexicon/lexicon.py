"""Concepts, words and the senses that join them, as arrays."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Self

import numpy as np

from ifsm.base.array_files import Packable
from ifsm.base.arrays import Flags, Floats, Ints, Ragged, SortedIndex, Strings
from ifsm.hierarchy.dag import ROOT, Dag

PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
POS_CODES = {letter: code for code, letter in enumerate(PARTS_OF_SPEECH)}
POS_LETTERS = tuple(PARTS_OF_SPEECH)
# In a word's key, this stands for the noun of a name that is spelt like a common noun.
NAME = "N"
NO_POS = -1
NO_WORD = -1
MOST_CHOSEN_TERMS = 1_000

LINK_KINDS = (
    "antonym",
    "similar",
    "also",
    "verb_group",
    "derivation",
    "pertainym",
    "attribute",
    "entailment",
    "cause",
)


class Origin(IntEnum):
    WORDNET = 0
    USER = 1
    INFERRED = 2
    """A word that only the corpus has."""
    PHRASE = 3
    """A phrase that only the corpus has."""
    OWN = 4
    """The corpus's own sense of a word that the lexicon has."""


class Register(IntEnum):
    NEUTRAL = 0
    INSULT = 1
    """An offensive sense of a neutral word, as "dog" has. It is no part of what that word means."""
    OFFENSIVE = 2
    """An offensive sense of a word that a reader would take so."""


@dataclass(frozen=True, eq=False)
class Links:
    """WordNet's pointers other than hypernyms, between concepts."""

    kind: Ints
    source: Ints
    target: Ints

    def of_kind(self, *kinds: str) -> tuple[Ints, Ints]:
        chosen = np.isin(self.kind, [LINK_KINDS.index(kind) for kind in kinds])
        return self.source[chosen], self.target[chosen]


@dataclass(frozen=True, eq=False)
class Variants:
    """Pairs of words that are two spellings, such as "colour" and "color"."""

    rarer: Ints
    usual: Ints
    whole: Flags
    """False if the rarer spelling has few of the other's senses, as "cheque" has of "check"."""

    @classmethod
    def none(cls) -> Self:
        return cls(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, bool))

    def usual_words(self, size: int) -> Ints:
        """For each of `size` words, the usual spelling of the very same word."""
        words = np.arange(size)
        words[self.rarer[self.whole]] = self.usual[self.whole]
        return words


@dataclass(frozen=True, eq=False)
class Lexicon(Packable):
    """A concept is a node of `dag`, whose unnamed root joins the parts of speech.

    A word is a lemma with a part of speech. A sense is one value of `senses`: a word with one of
    its concepts. A term is a concept or a word, and words are numbered after the last concept.
    """

    SELDOM_READ = ("ids", "definitions", "examples", "links", "sense_keys")

    edition: Strings
    """One string: the version that WordNet's files state, such as 3.0."""
    dag: Dag
    names: Strings
    lemmas: Strings
    """The lemma that each concept is named after."""
    ids: Strings
    """What its source calls each concept, such as `02084071-n`."""
    pos: Ints
    satellite: Flags
    """Whether a concept is an adjective that hangs on a similar one."""
    instance: Flags
    """Whether a concept is one individual, such as Paris, by WordNet's instance pointers."""
    origin: Ints
    supersense: Ints
    supersense_names: Strings
    definitions: Strings
    examples: Strings
    links: Links

    words: Strings
    """Sorted keys, as `word_key` makes them."""
    word_is_name: Flags
    """As `names.py` decides it."""
    senses: Ragged
    """Each word's concepts, in WordNet's order."""
    spellings: Strings
    capitalised: Flags
    register: Ints
    """The `Register` of each sense."""
    tag_counts: Ints
    sense_keys: Strings
    """WordNet's keys of each sense, which hold in its other editions. "Sun" and "sun" have two."""

    irregular_forms: Strings
    """Sorted keys of inflected forms that no suffix rule explains."""
    irregular_lemmas: Strings
    variants: Variants

    def word(self, lemma: str, pos: str) -> int | None:
        return self._word_index.find(word_key(lemma, pos))

    def words_in_any_pos(self, lemma: str) -> list[int]:
        return [
            word for word, _ in self.words.starting_with(word_key(lemma, ""), len(POS_CODES) + 1)
        ]

    def irregular_form(self, form: str, pos: str) -> int | None:
        return self._irregular_index.find(word_key(form, pos))

    def lemma(self, word: int) -> str:
        return self.words[word][:-2]

    def spelling(self, word: int) -> str:
        """The word in lower case, unless WordNet always capitalises it."""
        first = int(self.senses.offsets[word])
        return self.spellings[first] if self.word_is_name[word] else self.lemma(word)

    def supersense_of(self, concept: int) -> str:
        return self.supersense_names[self.supersense[concept]]

    def words_of(self, senses: Ints) -> Ints:
        return np.searchsorted(self.senses.offsets, senses, "right") - 1

    def name_by(self, lemma: str, concept: int) -> str:
        """A name such as `dog.n.01`, from one of the concept's lemmas."""
        pos = POS_LETTERS[self.pos[concept]]
        return f"{lemma}.{pos}.{self.concepts_of(lemma, pos).index(concept) + 1:02d}"

    def concepts_of(self, lemma: str, pos: str) -> list[int]:
        """As they are numbered in their names: a noun's, and then those of a name spelt so."""
        words = (self.word(lemma, key) for key in ((pos, NAME) if pos == "n" else pos))
        return [*dict.fromkeys(c for w in words if w is not None for c in self.senses[w].tolist())]

    @cached_property
    def senses_of_concepts(self) -> Ragged:
        return Ragged.from_pairs(self.senses.values, np.arange(len(self.spellings)), len(self.dag))

    @cached_property
    def word_pos(self) -> Ints:
        return self.pos[self.senses.values[self.senses.offsets[:-1]]]

    @cached_property
    def word_tag_counts(self) -> Ints:
        """How often each word is tagged in WordNet's sense-tagged corpus."""
        return np.add.reduceat(self.tag_counts, self.senses.offsets[:-1])

    @cached_property
    def is_offensive(self) -> Flags:
        """For each term. A concept is offensive if it has no neutral name."""
        concepts = np.arange(len(self.dag)) != ROOT
        concepts[self.senses.values[self.register == Register.NEUTRAL]] = False
        words = np.maximum.reduceat(self.register, self.senses.offsets[:-1]) == Register.OFFENSIVE
        return np.append(concepts, words)

    @property
    def word_is_offensive(self) -> Flags:
        return self.is_offensive[len(self.dag) :]

    @cached_property
    def word_is_defined(self) -> Flags:
        """Whether the user has given each word a sense."""
        is_users = self.origin[self.senses.values] == Origin.USER
        return np.logical_or.reduceat(is_users, self.senses.offsets[:-1])

    @property
    def has_thesaurus(self) -> bool:
        """Whether the user's terms are too many to have been chosen for this corpus."""
        return bool(self.word_is_defined.sum() > MOST_CHOSEN_TERMS)

    @property
    def word_ids(self) -> dict[str, int]:
        return self._word_index.places

    @cached_property
    def concept_ids(self) -> dict[str, int]:
        return {id: concept for concept, id in enumerate(self.ids) if id}

    @cached_property
    def concept_by_name(self) -> dict[str, int]:
        return dict(zip(self.names, range(len(self.dag)), strict=True))

    @cached_property
    def _word_index(self) -> SortedIndex:
        return SortedIndex(self.words)

    @cached_property
    def _irregular_index(self) -> SortedIndex:
        return SortedIndex(self.irregular_forms)


@dataclass(frozen=True, eq=False)
class Inventory:
    """A lexicon, and the share of its word's uses that each sense has."""

    lexicon: Lexicon
    shares: Floats


def word_key(lemma: str, pos: str) -> str:
    return f"{lemma} {pos}"
