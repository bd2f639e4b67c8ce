"""What each of a corpus's acronyms stands for, if it has one meaning."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from ifsm.lexicon.names import has_capital

LETTERS_OF_STEM = 3
# In general text an acronym has many meanings, so its expansion needs this share of its uses.
SPELT_OUT = 0.1


class Stated(NamedTuple):
    acronym: str
    expansions: Counter[str]
    """The wordings of its one meaning."""


def stated_meanings(statements: pl.DataFrame) -> Iterator[Stated]:
    """From the `frequency` of each `acronym` and `expansion`."""
    stated: dict[str, Counter[str]] = defaultdict(Counter)
    spelt: dict[str, str] = {}
    for acronym, text, count in statements.select("acronym", "expansion", "frequency").rows():
        stated[spelt.setdefault(acronym.lower(), acronym)][text] += count
    for acronym, texts in stated.items():
        # "Write-ahead log" and "Write-Ahead Logging" are one meaning.
        meanings: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for text, count in texts.items():
            stems = tuple(word[:LETTERS_OF_STEM] for word in re.split("[ -]", text.lower()))
            meanings[stems][text] += count
        best = max(meanings.values(), key=Counter.total)
        # A single word has the letters by chance more often than several have.
        is_one_word = all(text.isalpha() for text in best)
        if 2 * best.total() > texts.total() and not (is_one_word and best.total() == 1):
            yield Stated(acronym, best)


def expansions(terms: pl.DataFrame, meant: dict[int, list[int]], specialised: float) -> pl.Series:
    """For each term, the one that it stands for. `meant` has each acronym's, as candidates.

    `specialised` is from 0 for general English to 1 for one field's text.
    """
    nouns = terms.filter(~pl.col("apart")).select("candidate", "frequency", "term").rows()
    long = {candidate: (count, term) for candidate, count, term in nouns if candidate not in meant}
    found: list[str | None] = []
    for candidate, written, count in terms.select("candidate", "written", "frequency").iter_rows():
        options = (long[own] for own in meant.get(candidate, ()) if own in long)
        uses, term = max(options, default=(0, None))
        is_meant = has_capital(written[1:]) and uses >= SPELT_OUT * (1 - specialised) * count
        found.append(term if is_meant else None)
    return pl.Series("expansion", found, pl.String)
