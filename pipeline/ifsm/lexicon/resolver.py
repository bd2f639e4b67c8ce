"""From what a user types to the words and concepts that it may mean."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import product, repeat
from numbers import Integral
from operator import add
from typing import NamedTuple

from ifsm.base.arrays import Floats
from ifsm.base.errors import InputError, UnknownTermError, did_you_mean
from ifsm.lexicon.lexicon import PARTS_OF_SPEECH, Lexicon
from ifsm.lexicon.morphology import lemmas_of

# "Building" is likelier the noun that it spells than a form of the commoner verb "build".
INFLECTED_PLAUSIBILITY = 0.05
SENSES_OFFERED = 8
MOST_WORDS_VARIED = 5
CONCEPT_NAME = re.compile(r"(.+)\.([nvasr])\.(\d{1,4})")
POS_NAMES = {
    **{letter: letter for letter in PARTS_OF_SPEECH},
    **{name: letter for letter, name in PARTS_OF_SPEECH.items()},
    **{"s": "a", "adj": "a", "adv": "r"},
}


def pos_letter(pos: str | None) -> str | None:
    if pos is None:
        return None
    if (letter := POS_NAMES.get(str(pos).strip().lower())) is None:
        raise InputError(f"{pos!r} is not a part of speech. Write n, v, a or r.")
    return letter


def normalized(text: str) -> str:
    """The text as a lemma. A missing cell, None or NaN, is not the word "none" or "nan"."""
    return plain_spelling(str(text)).lower() if isinstance(text, str | Integral) else ""


def plain_spelling(text: str) -> str:
    return "_".join(unicodedata.normalize("NFKC", text).replace("\u2019", "'").split())


def unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


class Reading(NamedTuple):
    word: int
    inflected: bool
    plausibility: float


class Resolver:
    def __init__(self, lexicon: Lexicon, frequency: Floats | None = None) -> None:
        """`frequency` counts each word in a corpus, whose words are then likelier to be meant."""
        self.lexicon = lexicon
        self._uses = 1 + lexicon.word_tag_counts + (0 if frequency is None else frequency)

    def concept(self, text: str) -> int | None:
        """The concept with a name such as `dog.n.01`, which may start with any of its lemmas."""
        if not (match := CONCEPT_NAME.fullmatch(normalized(text))):
            return None
        lexicon, lemma, pos, number = self.lexicon, match[1], match[2], int(match[3])
        if (word := lexicon.word(lemma, POS_NAMES[pos])) is None:
            return None
        concepts: list[int] = lexicon.senses[word].tolist()
        # NLTK may number a word's satellite adjectives apart from its other senses.
        named = (c for c in concepts if lexicon.names[c] == f"{lemma}.{pos}.{number:02d}")
        return next(named, concepts[number - 1] if 1 <= number <= len(concepts) else None)

    def word(self, text: str, pos: str | None = None) -> int | None:
        """The likeliest word, in the part of speech `pos` if the text can have it."""
        readings = self.readings(text)
        best = max(readings.values(), key=lambda reading: reading.plausibility, default=None)
        return best and readings.get(pos or "", best).word

    def readings(self, text: str) -> dict[str, Reading]:
        """The first candidate in each part of speech that has one."""
        spellings = _spellings(normalized(text))
        found = {pos: next(self._candidates(spellings, pos), None) for pos in PARTS_OF_SPEECH}
        return {pos: reading for pos, reading in found.items() if reading}

    def candidates(self, text: str) -> list[Reading]:
        """Every word that the text spells or inflects."""
        spellings = _spellings(normalized(text))
        return [found for pos in PARTS_OF_SPEECH for found in self._candidates(spellings, pos)]

    def _candidates(self, spellings: list[str], pos: str) -> Iterator[Reading]:
        """An exact lemma comes first, so the verb "found" is not "find"."""
        lexicon = self.lexicon
        for spelling in spellings:
            if (word := lexicon.word(spelling, pos)) is not None:
                yield Reading(word, False, self._uses[word])
        for spelling in spellings:
            # "gave up", "courts of law"
            first, space, rest = spelling.partition("_")
            heads = lemmas_of(lexicon, first, pos) if space else ()
            phrases = (lexicon.word(f"{lexicon.lemma(head)}_{rest}", pos) for head in heads)
            # "regression analyses"
            start, _, last = spelling.rpartition("_")
            ends = lemmas_of(lexicon, last, pos) if space else ()
            plurals = (lexicon.word(f"{start}_{lexicon.lemma(end)}", pos) for end in ends)
            for word in (*lemmas_of(lexicon, spelling, pos)[:1], *phrases, *plurals):
                if word is not None:
                    yield Reading(word, True, INFLECTED_PLAUSIBILITY * self._uses[word])

    def unknown(self, text: str, pos: str | None = None) -> UnknownTermError:
        """The error for a text that names no word or concept, with what it may have meant."""
        if CONCEPT_NAME.fullmatch(normalized(text)):
            return UnknownTermError(f"Unknown synset {text!r}.{self.suggestion(text)}")
        if others := self.readings(text):
            return UnknownTermError(
                f"{text!r} is not known with the part of speech {pos}. Use {' or '.join(others)}, "
                "or give none."
            )
        fix = self.suggestion(text, pos) or " Add it to a file of terms (lexicon.terms)."
        return UnknownTermError(f"Unknown word {text!r}.{fix}")

    def suggestion(self, text: str, pos: str | None = None) -> str:
        lexicon, typed = self.lexicon, normalized(text)
        if match := CONCEPT_NAME.fullmatch(typed):
            typed = match[1]
            if (word := self.word(typed, POS_NAMES[match[2]])) is not None:
                names = (
                    lexicon.names[concept] for concept in lexicon.senses[word][:SENSES_OFFERED]
                )
                return f" The word has: {', '.join(names)}."
        # Of equally near words the first is offered, so the commonest come first.
        keys = list(lexicon.words)
        ordered = (keys[word] for word in (-self._uses).argsort(kind="stable").tolist())
        return did_you_mean(
            typed[:100], dict.fromkeys(k[:-2] for k in ordered if pos in (None, k[-1]))
        )


def _spellings(typed: str) -> list[str]:
    if typed.isascii() and typed.isalpha():
        return [typed]
    plain = unaccented(typed)
    return [*dict.fromkeys([typed, plain, *separated(plain), re.sub("[_-]", "", plain)])]


def separated(lemma: str) -> list[str]:
    """The lemma with each choice of spaces and hyphens between its words."""
    first, *rest = re.split("[_-]", lemma)
    marks = product("_-", repeat=len(rest)) if len(rest) < MOST_WORDS_VARIED else map(repeat, "_-")
    return [first + "".join(map(add, own, rest)) for own in marks]
