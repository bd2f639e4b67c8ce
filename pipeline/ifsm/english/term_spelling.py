"""Which texts spell the same term. The corpus, the user's terms and queries all go by this."""

import re
import unicodedata
from collections.abc import Sequence

from ifsm.english.function_words import PREPOSITIONS_IN_PHRASES

# Spaces, underscores, hyphens and the en dash of "Hertzsprung-Russell".
_SEPARATORS = re.compile(r"[\s_\-\u2010\u2011\u2013]+")
_CLOSABLE = re.compile(r"(?<![a-z])_|_(?![a-z](?:_|$))")
_PLURALS = (("[^aeiou]y$", 1, "ies"), ("(s|x|z|ch|sh)$", 0, "es"), ("", 0, "s"))


def unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


def spelling_of(text: str) -> str:
    """Without capitals and accents, and with "_" for whatever stands between two words.

    >>> spelling_of("Write-Ahead Log")
    'write_ahead_log'
    """
    if not text.isascii():
        text = unaccented(unicodedata.normalize("NFKC", text)).replace("\u2019", "'")
    return _SEPARATORS.sub("_", text.lower())


def closed_up(text: str) -> str:
    """What two spellings of a compound have in common. A letter after a word is only a label.

    >>> [closed_up(text) for text in ("pack-file", "B-tree", "3-D", "CD-R", "use R code")]
    ['packfile', 'btree', '3d', 'cd_r', 'use_rcode']
    """
    return _CLOSABLE.sub("", spelling_of(text))


def head_place(words: Sequence[str]) -> int:
    """A noun phrase ends with its head, or goes on from it with a preposition."""
    inner = enumerate(words[1:-1])
    return next((i for i, w in inner if w.lower() in PREPOSITIONS_IN_PHRASES), len(words) - 1)


def plural_of(spelling: str) -> str:
    """The regular plural, as "angles_of_attack"."""
    words = spelling.split("_")
    head = words[place := head_place(words)]
    cut, ending = next(rule[1:] for rule in _PLURALS if re.search(rule[0], head))
    words[place] = head[: len(head) - cut] + ending
    return "_".join(words)
