"""What the wording of two terms says of how they are related."""

import re
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Indel, LCSseq, Prefix

from ifsm.english.function_words import PREPOSITIONS_IN_PHRASES
from ifsm.english.morphology import PREFIXES
from ifsm.english.term_spelling import head_place, spelling_of

NEGATIONS = ("un", "non", "in", "im", "ir", "il", "de", "dis", "anti", "mis", "a")
LETTERS_OF_STEM = 5
WORDINGS_REMEMBERED = 1 << 16
_PLURAL = re.compile("(?<=[^s]{2})s$")
_JOINING = PREPOSITIONS_IN_PHRASES | {"the", "and", "a"}


class Wording(NamedTuple):
    words: tuple[str, ...]
    """Without plurals, and without the words that only join others."""
    head: str
    letters: str
    shape: dict[str, float]


@lru_cache(WORDINGS_REMEMBERED)
def wording_of(text: str) -> Wording:
    every = [_PLURAL.sub("", word) for word in spelling_of(text).split("_") if word] or [text]
    words = tuple(word for word in every if word not in _JOINING) or tuple(every)
    shape = {
        "is a phrase": len(words) > 1,
        "is a long phrase": len(words) > 2,
        "is capitalised": text[0].isupper() and not text.isupper(),
        "is in capitals": text[:2].isupper() and " " not in text,
        "looks like code": bool(re.search(r"[_\d$\\.]", text)),
        "is short": len(text) < 4,
        "ends in -ing": every[-1].endswith("ing"),
    }
    return Wording(words, every[head_place(every)], "".join(words), dict(shape))


def differing(a: Wording, b: Wording) -> str:
    """The words of one that the other lacks."""
    return " ".join(word for word in a.words if word not in b.words)


def signs_of_wording(a: Wording, b: Wording) -> dict[str, float]:
    """Of `a`, beside `b`."""
    own, other = differing(a, b), differing(b, a)
    shared, is_longer = len(a.words) - len(own.split()), bool(own and not other)
    is_parallel = bool(shared and own and other)
    same_head = a.head == b.head
    letters, others = own.replace(" ", ""), other.replace(" ", "")
    start = letters.removesuffix(others) if others else letters
    stem = Prefix.similarity(letters, others)
    return {
        **a.shape,
        "has the same words": not own and not other,
        "has the same letters": a.letters == b.letters,
        "narrows its head": is_longer and same_head,
        "narrows its head by several words": is_longer and same_head and " " in own,
        "narrows a phrase": is_longer and same_head and shared > 1,
        "has a word put in": is_longer and same_head and a.words[0] == b.words[0],
        "is modified by it": is_longer and not same_head,
        "has another modifier": is_parallel and same_head,
        "has another head": is_parallel and not same_head,
        "is spelt alike": Indel.normalized_similarity(letters, others) ** 2 * bool(own and other),
        "has the same stem": stem >= LETTERS_OF_STEM,
        "is shortened to it": _is_clipped(own, others),
        "has its initials": (len(others) == len(own.split()) and _has_initials(own, others))
        or _has_initials(" ".join(a.words), b.letters),
        "negates it": start != letters and start in NEGATIONS,
        "has a prefix": start != letters and start in PREFIXES,
        "ends in it": start != letters and len(others) > 2 and bool(start),
        "differs in a number or letter": bool(re.search(r"\d|\b[a-z]\b|\b[ivx]+\b", own)),
    }


def _has_initials(words: str, letters: str) -> bool:
    """Whether the letters come in the words in order, and the words' initials are among them."""
    initials = "".join(word[0] for word in words.split())
    return (
        1 < len(initials) <= len(letters) <= len(initials) + 1
        and letters[0] == initials[0]
        and LCSseq.similarity(initials, letters) == len(initials)
        and LCSseq.similarity(letters, words) == len(letters)
    )


def _is_clipped(words: str, letters: str) -> bool:
    """Whether the letters are a start of each word, as "regex" is of "regular expression"."""
    rests = {letters}
    for word in words.split():
        rests = {rest[n:] for rest in rests for n in range(2, Prefix.similarity(word, rest) + 1)}
    return "" in rests and 2 < len(letters) < len(words.replace(" ", ""))
