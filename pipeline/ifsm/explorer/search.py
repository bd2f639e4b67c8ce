"""What the search box offers, and where it leads."""

import re
from bisect import bisect_left

import numpy as np

from ifsm.lexicon.resolver import normalized
from ifsm.model.model import Model

COMPLETIONS = 8
SUGGESTIONS = 6
BETWEEN_TWO = re.compile(r"\s*(?:,|\svs\.?\s)\s*")


def destination(model: Model, typed: str) -> tuple[str, dict[str, str]]:
    """A word's page, or for "row, tuple" the pair's."""
    match [typed] if typed in model else list(filter(None, BETWEEN_TWO.split(typed, 1))):
        case [first, second]:
            return "pair", {"a": first, "b": second}
        case [word]:
            return "word", {"w": word}
    return "home", {}


def completions(model: Model, typed: str) -> list[str]:
    """The commonest words that start so. After a comma, the second word is completed."""
    vocabulary, (first, comma, last) = model.parts.vocabulary, typed.rpartition(",")
    lexicon, start = vocabulary.lexicon, normalized(last)
    if not start:
        return []
    start += "_" * last.endswith(" ")
    words = np.arange(*(bisect_left(lexicon.words, key) for key in (start, f"{start}\U0010ffff")))
    words = words[~vocabulary.offensive.words[words]]
    words = words[np.lexsort((-lexicon.word_tag_counts[words], -vocabulary.frequency[words]))]
    names = (vocabulary.written(vocabulary.concepts + w) for w in words[: 4 * COMPLETIONS].tolist())
    before = f"{first}, " if comma else ""
    return [before + name for name in dict.fromkeys(names)][:COMPLETIONS]


def suggestions(model: Model, typed: list[str]) -> list[str]:
    """Words of the corpus that are spelt much like those that it lacks."""
    from rapidfuzz import distance, process

    vocabulary = model.parts.vocabulary
    words = np.flatnonzero((vocabulary.frequency > 0) & ~vocabulary.offensive.words)
    words = words[np.argsort(-vocabulary.frequency[words], kind="stable")]
    lemmas = [key[:-2] for key in vocabulary.lexicon.words.take(words)]
    near = (
        vocabulary.written(vocabulary.concepts + int(words[index]))
        for text in typed
        if text not in model
        for _, _, index in process.extract(
            normalized(text),
            lemmas,
            scorer=distance.OSA.normalized_similarity,
            score_cutoff=0.6,
            limit=2 * SUGGESTIONS,
        )
    )
    return list(dict.fromkeys(near))[:SUGGESTIONS]
