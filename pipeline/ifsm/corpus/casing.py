"""Headlines in capitals as ordinary text. A parser would take every word in them for a name."""

import re

from ifsm.lexicon.function_words import FUNCTION_WORDS
from ifsm.lexicon.resolver import Resolver

# Three words or more, and nothing in lower case between them.
CAPITALS = re.compile(r"\b[A-Z]+(?:[^a-zA-Z]*?\s[^a-zA-Z\s]*[A-Z]+\b){2,}(?:'S\b)?")
WORD = re.compile(r"(?:[A-Z]\.){2,}|[A-Z]+N'T|'[A-Z]{1,2}\b|[^\W\d_]+")
SENTENCE_START = re.compile(r"(?:^|(?<![A-Z])[.!?] )[\"'(]*[a-z]")
ARTICLE = re.compile(r"\b(THE|AN?) $")
LONGEST_ACRONYM = 4
RARE_TAG_COUNT = 3
STAY_CAPITALS = {"I", "US"}


def recased(text: str, resolver: Resolver) -> str:
    """`text`, with each run of words in capitals written as it would be in a sentence."""
    if not (text.isupper() or CAPITALS.search(text)):
        return text

    if text.isupper():
        ordinary = in_usual_case(text, resolver)
    else:
        ordinary = CAPITALS.sub(lambda run: in_usual_case(run[0], resolver), text)
    return SENTENCE_START.sub(lambda start: start[0].upper(), ordinary)


def in_usual_case(capitals: str, resolver: Resolver) -> str:
    def recase(word: re.Match[str]) -> str:
        after_article = ARTICLE.search(capitals, max(word.start() - 4, 0), word.start())
        return _usual_case(word[0], bool(after_article), resolver)

    return WORD.sub(recase, capitals)


def _usual_case(word: str, after_article: bool, resolver: Resolver) -> str:
    lexicon, lower = resolver.lexicon, word.lower()
    if word in STAY_CAPITALS or "." in word:
        return word
    if lower in FUNCTION_WORDS or len(word) == 1 or "'" in word:
        return lower
    words = {pos: found[0].word for pos, found in resolver.readings(lower).items()}
    if not words:
        return word if len(word) <= LONGEST_ACRONYM else word.capitalize()
    senses = lexicon.senses.span(next(iter(words.values())))
    capitalised = lexicon.capitalised[senses]
    if capitalised[0]:
        is_name = "v" not in words or not lexicon.word_tag_counts[words["v"]]
    else:
        # "John" is mostly a name although its first sense is not. "Farmer" is not.
        rare = lexicon.tag_counts[senses][~capitalised].sum() <= RARE_TAG_COUNT
        is_name = list(words) == ["n"] and capitalised.mean() > 0.5 and rare and not after_article
    if not is_name:
        return lower
    return word if lexicon.spellings[senses.start].isupper() else word.capitalize()
