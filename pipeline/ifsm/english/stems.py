"""The terms of a text for search: stems and numbers, found without a parser."""

import re
import unicodedata
from functools import lru_cache
from threading import Lock
from typing import NamedTuple

import Stemmer

from ifsm.english.function_words import FUNCTION_WORDS

TOKEN = re.compile(
    r"\d{1,30}(?:[.,]\d{1,30}){1,9}|[^\W_]{1,60}(?:['\u2019][^\W\d_]{1,2}\b|\+\+|#(?!\w))?"
    r"|[$\u20ac\u00a3\u00a5%\u00b0]"
)
NEGATIONS = frozenset(
    {"not", "no", "never", "without", "neither", "nor", "none", "nothing", "nobody"}
)
# These function words turn what a text says.
_TELLING = NEGATIONS | {
    "before",
    "after",
    "above",
    "below",
    "up",
    "down",
    "off",
    "out",
    "more",
    "less",
}
_STOP_WORDS = FUNCTION_WORDS - _TELLING
_SYMBOLS = {
    "$": "dollar",
    "\u20ac": "euro",
    "\u00a3": "pound",
    "\u00a5": "yen",
    "%": "percent",
    "\u00b0": "degree",
}
_UP_TO_TWENTY = """zero one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen twenty""".split()  # noqa: SIM905
_TENS = ["thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety", "hundred"]
_NUMBERS = dict(zip(_UP_TO_TWENTY + _TENS, [*range(21), *range(30, 101, 10)], strict=True))
_NUMBERS |= {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_NEGATED = re.compile(r"\w+n['\u2019]t|cannot|(?:do|does|did|is|was|has|have|could|would)nt")
_GROUPED = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?")
WORDS_REMEMBERED = 1 << 18

_stemmer, _stemming = Stemmer.Stemmer("english", 0), Lock()


class Term(NamedTuple):
    stem: str
    word: str
    """In lower case and plain letters. A number is in digits, and a symbol has its name."""
    is_stop: bool


@lru_cache(WORDS_REMEMBERED)
def term_of(token: str) -> Term:
    word = _SYMBOLS.get(token, token.casefold())
    if not word.isascii():
        letters = unicodedata.normalize("NFKD", word)
        word = "".join(own for own in letters if not unicodedata.combining(own)) or word
    word = "not" if _NEGATED.fullmatch(word) else re.split("['\u2019](?=..?$)", word)[0]
    word = word.replace(",", "") if _GROUPED.fullmatch(word) else str(_NUMBERS.get(word, word))
    with _stemming:
        stem: str = _stemmer.stemWord(word)
    # In capitals, "IT" and "WHO" are names.
    return Term(stem, word, word in _STOP_WORDS and not (token[1:] and token.isupper()))


def terms_in(text: str) -> list[Term]:
    return list(map(term_of, TOKEN.findall(text)))


def has_terms(text: str) -> bool:
    return any(not term_of(found[0]).is_stop for found in TOKEN.finditer(text))
