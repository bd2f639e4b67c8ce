"""From what a user types to the words and concepts that it may mean."""

import re
import unicodedata
from numbers import Integral

from ifsm.base.errors import InputError, UnknownTermError, did_you_mean
from ifsm.lexicon.lexicon import PARTS_OF_SPEECH, Lexicon
from ifsm.lexicon.morphology import lemmas_of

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


def find_concept(lexicon: Lexicon, text: str) -> int | None:
    """The concept with a name such as `dog.n.01`, which may start with any of its lemmas."""
    if not (match := CONCEPT_NAME.fullmatch(normalized(text))):
        return None
    lemma, pos, number = match[1], match[2], int(match[3])
    if (word := lexicon.word(lemma, POS_NAMES[pos])) is None:
        return None
    concepts: list[int] = lexicon.senses[word].tolist()
    # NLTK may number a word's satellite adjectives apart from its other senses.
    named = (c for c in concepts if lexicon.names[c] == f"{lemma}.{pos}.{number:02d}")
    return next(named, concepts[number - 1] if 1 <= number <= len(concepts) else None)


def find_words(lexicon: Lexicon, text: str) -> dict[str, tuple[int, bool]]:
    """For each part of speech that fits, the word that is typed and whether it is inflected."""
    spellings = _spellings(normalized(text))
    return {pos: found for pos in PARTS_OF_SPEECH if (found := _find(lexicon, spellings, pos))}


def _find(lexicon: Lexicon, spellings: list[str], pos: str) -> tuple[int, bool] | None:
    """An exact lemma comes first, so the verb "found" is not "find"."""
    for spelling in spellings:
        if (word := lexicon.word(spelling, pos)) is not None:
            return word, False
    for spelling in spellings:
        if lemmas := lemmas_of(lexicon, spelling, pos):
            return lemmas[0], True
        # "gave up", "courts of law"
        first, space, rest = spelling.partition("_")
        for lemma in lemmas_of(lexicon, first, pos) if space else ():
            if (word := lexicon.word(f"{lexicon.lemma(lemma)}_{rest}", pos)) is not None:
                return word, True
    return None


def unknown_term(lexicon: Lexicon, text: str, pos: str | None) -> UnknownTermError:
    """The error for a text that names no word or concept, with what it may have meant."""
    typed = normalized(text)
    if match := CONCEPT_NAME.fullmatch(typed):
        words = (lexicon.word(match[1], letter) for letter in (POS_NAMES[match[2]], *"nvar"))
        if (word := next((word for word in words if word is not None), None)) is not None:
            names = ", ".join(lexicon.names[concept] for concept in lexicon.senses[word][:8])
            return UnknownTermError(f"Unknown synset {text!r}. The word has: {names}.")
        return UnknownTermError(f"Unknown synset {text!r}.{_near_words(lexicon, match[1], None)}")
    if others := find_words(lexicon, text):
        return UnknownTermError(
            f"{text!r} is not known with the part of speech {pos}. Use {' or '.join(others)}, or "
            "give none."
        )
    fix = _near_words(lexicon, typed, pos) or " Add it to a file of terms (lexicon.terms)."
    return UnknownTermError(f"Unknown word {text!r}.{fix}")


def _near_words(lexicon: Lexicon, typed: str, pos: str | None) -> str:
    # Of equally near words the first is offered, so the commonest come first.
    keys = list(lexicon.words)
    ordered = (keys[word] for word in (-lexicon.word_tag_counts).argsort(kind="stable").tolist())
    return did_you_mean(typed[:100], dict.fromkeys(k[:-2] for k in ordered if pos in (None, k[-1])))


def _spellings(typed: str) -> list[str]:
    if typed.isascii() and typed.isalpha():
        return [typed]
    plain = unaccented(typed)
    joined = plain.replace("-", "_")
    return [
        *dict.fromkeys([typed, plain, joined, plain.replace("_", "-"), joined.replace("_", "")])
    ]
