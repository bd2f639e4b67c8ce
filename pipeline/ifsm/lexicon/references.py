"""The ways to name one concept: by its name, a sense key, an offset, or a word and a number."""

import re
from collections.abc import Iterable

import numpy as np

from ifsm.base.arrays import Flags
from ifsm.lexicon.lexicon import PARTS_OF_SPEECH, Lexicon

CONCEPT_NAME = re.compile(r"(.+)[.#]([nvasr])[.#](\d{1,4})")
SENSE_KEY = re.compile(r"([^%]+)%([1-5]):\d\d:\d\d:[^:]*:\d*")
# 02084071-n, and as ImageNet and some benchmarks write it: n02084071, wn:02084071n.
OFFSET = re.compile(r"(?:wn:)?(?:(\d{8})[-.]?([nvasr])|([nvasr])(\d{8}))")
NUMBERED = re.compile(r"(.+?)_?\((\d{1,3})\)")
POS_OF_KEY = dict(zip("12345", "nvara", strict=True))


def is_reference(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in (CONCEPT_NAME, SENSE_KEY, OFFSET, NUMBERED))


def lemma_in(text: str) -> tuple[str, str | None] | None:
    """The lemma of a reference that has one, and its part of speech if it says."""
    if match := CONCEPT_NAME.fullmatch(text):
        return match[1], match[2].replace("s", "a")
    if match := SENSE_KEY.fullmatch(text):
        return match[1], POS_OF_KEY[match[2]]
    return (match[1], None) if (match := NUMBERED.fullmatch(text)) else None


def concepts_named(lexicon: Lexicon, text: str) -> list[int]:
    """At most one in each part of speech. `text` is in lower case, with "_" for spaces."""
    if text.isalpha():
        return []
    if match := OFFSET.fullmatch(text):
        digits, pos = match[1] or match[4], match[2] or match[3]
        concept = lexicon.concept_ids.get(f"{digits}-{pos.replace('s', 'a')}")
        return [] if concept is None else [concept]
    if not (named := lemma_in(text)):
        return []
    found = (_sense(lexicon, named[0], pos, text) for pos in named[1] or PARTS_OF_SPEECH)
    return [concept for concept in found if concept is not None]


def _sense(lexicon: Lexicon, lemma: str, pos: str, text: str) -> int | None:
    concepts = lexicon.concepts_of(lemma, pos)
    if not (match := CONCEPT_NAME.fullmatch(text) or NUMBERED.fullmatch(text)):
        if (word := lexicon.word(lemma, pos)) is None:
            return None
        senses = enumerate(lexicon.senses[word].tolist(), int(lexicon.senses.offsets[word]))
        return next((c for sense, c in senses if text in lexicon.sense_keys[sense].split()), None)
    number = int(match.groups()[-1])
    # NLTK may number a word's satellite adjectives apart from its other senses.
    named = (c for c in concepts if lexicon.names[c] == f"{match[1]}.{match[2]}.{number:02d}")
    return next(named, concepts[number - 1] if 1 <= number <= len(concepts) else None)


def kinds_of(lexicon: Lexicon, names: Iterable[str]) -> Flags:
    """Whether each concept lies at or below one of these."""
    ancestors = lexicon.dag.ancestors
    is_named = np.zeros(len(lexicon.dag), bool)
    is_named[[concept for name in names for concept in concepts_named(lexicon, name)]] = True
    return np.logical_or.reduceat(is_named[ancestors.values], ancestors.offsets[:-1])
