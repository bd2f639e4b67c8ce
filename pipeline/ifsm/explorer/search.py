"""What the search box offers, and where it leads."""

import re
from bisect import bisect_left
from contextlib import suppress

import numpy as np

from ifsm.base.errors import IfsmError
from ifsm.english.function_words import FUNCTION_WORDS
from ifsm.english.resolver import normalized
from ifsm.model.model import Model

COMPLETIONS = 8
SUGGESTIONS = 6
LEAST_LIKENESS = 0.65
BETWEEN_TWO = re.compile(r"\s*(?:,|\svs\.?\s)\s*")


def destination(model: Model, typed: str) -> tuple[str, dict[str, str]]:
    """A word's page, or for "row, tuple" the pair's."""
    if "*" in typed and not model.parts.statistics.spellings.word(typed, "n"):
        return "concordance", {"w": typed}
    match [typed] if typed in model else list(filter(None, BETWEEN_TWO.split(typed, 1))):
        case [first, second]:
            return "pair", {"a": first, "b": second}
        case [word]:
            return "word" if word in model or not _has_lines(model, word) else "concordance", {
                "w": word
            }
    return "home", {}


def _has_lines(model: Model, text: str) -> bool:
    with suppress(IfsmError):
        return bool(model.concordance(text, per_page=1).count)
    return False


def completions(model: Model, typed: str) -> list[str]:
    """The commonest words that start so. After a comma, the second word is completed."""
    vocabulary, (first, comma, last) = model.parts.vocabulary, typed.rpartition(",")
    lexicon, start = vocabulary.lexicon, normalized(last)
    if not start:
        return []
    start += "_" * last.endswith(" ")
    # A space may stand for a hyphen, and the reverse.
    first_word, *others = re.split("[_-]", start)
    words = np.arange(
        *(bisect_left(lexicon.words, f"{first_word}{end}") for end in ("", "\U0010ffff"))
    )
    if others:
        wanted, keys = start.replace("-", "_"), lexicon.words.take(words)
        words = words[np.array([key.replace("-", "_").startswith(wanted) for key in keys], bool)]
    words = words[(vocabulary.frequency[words] > 0) | vocabulary.is_general]
    words = words[vocabulary.filter.allows(vocabulary.concepts + words)]
    words = words[np.lexsort((-lexicon.word_tag_counts[words], -vocabulary.frequency[words]))]
    names = (vocabulary.written(vocabulary.concepts + w) for w in words[: 4 * COMPLETIONS].tolist())
    before = f"{first}, " if comma else ""
    return [before + name for name in dict.fromkeys(names)][:COMPLETIONS]


def suggestions(model: Model, text: str) -> list[str]:
    """The corpus's terms that are spelt much like the text, and then a phrase's own words."""
    from rapidfuzz import distance, process

    if text in model or normalized(text) in FUNCTION_WORDS:
        return []
    own = [word for word in text.split() if word.lower() not in FUNCTION_WORDS and word in model]
    vocabulary = model.parts.vocabulary
    words = np.flatnonzero(vocabulary.frequency)
    words = words[vocabulary.filter.allows(vocabulary.concepts + words)]
    words = words[np.argsort(-vocabulary.frequency[words], kind="stable")]
    lemmas = [key[:-2] for key in vocabulary.lexicon.words.take(words)]
    scorer = distance.OSA.normalized_similarity
    found = process.extract(
        normalized(text), lemmas, scorer=scorer, score_cutoff=LEAST_LIKENESS, limit=SUGGESTIONS
    )
    near = [vocabulary.written(vocabulary.concepts + int(words[index])) for _, _, index in found]
    return list(dict.fromkeys(near + own))
