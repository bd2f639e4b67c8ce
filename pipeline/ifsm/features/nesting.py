"""A phrase and the terms inside it. They share words and uses, which makes them seem too alike."""

from itertools import combinations

import numpy as np
import polars as pl

from ifsm.base.arrays import Ints
from ifsm.english.term_spelling import spelling_of
from ifsm.lexicon.lexicon import NO_WORD
from ifsm.store.arrays import Opposites


def find_nested(terms: pl.DataFrame, words: Ints, concepts: int) -> Opposites:
    """`words` has the lexicon's word for each row of `terms`."""
    is_noun = (terms["pos"] == "n").to_numpy() & (words != NO_WORD)
    spellings = map(spelling_of, terms["term"].filter(is_noun))
    term_of = dict(zip(spellings, (concepts + words[is_noun]).tolist(), strict=True))
    keys = {0}  # The root with itself, so that there is always one.
    for spelling, whole in term_of.items():
        parts = spelling.split("_")
        for start, end in combinations(range(len(parts) + 1), 2):
            if (inner := term_of.get("_".join(parts[start:end]), whole)) != whole:
                keys.add(min(inner, whole) << 32 | max(inner, whole))
    return Opposites(np.array(sorted(keys), np.int64), np.ones(len(keys), np.float32))
