"""Which senses a specialised corpus means by its words, if it means any of the lexicon's.

Two logistic regressions judge each sense, and must agree. One has all the evidence, with the
scorer's answers for a sample of the word's uses. Those lean to a word's usual sense, so the other
has only the company that the word keeps.
`scripts/fit_shares.py` writes their weights to `fit.toml`.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from ifsm.base.arrays import Floats, largest, sums_by
from ifsm.base.fitted import Weights, probability
from ifsm.english.function_words import FUNCTION_WORDS
from ifsm.lexicon.lexicon import NO_WORD, Inventory
from ifsm.lexicon.specificity import domain_specificity, specialisation
from ifsm.senses.evidence import Candidates
from ifsm.senses.terms import Terms, word_frequencies

# Tag counts know general English better than a corpus of it does.
LEAST_SPECIALISATION = 0.1
# In a smaller corpus no definition would seem to fit, for lack of its words.
FEWEST_SENTENCES = 500
# Verbs and adjectives mostly keep their senses, unless they are this much the corpus's own.
LEAST_SPECIFICITY = 0.3
MOST_WORDS = 5_000
# A sense is stated as fact only if it is at least this likely to be right.
SURE = 0.6
# A doubtful sense keeps this part of its due, so that a sentence that shows it can still have it.
DOUBTFUL_WEIGHT = 0.05


def in_doubt(inventory: Inventory, terms: Terms) -> Candidates:
    """A name that is spelt like a common noun may only have that noun's capitalised senses."""
    lexicon, table, words = inventory.lexicon, terms.table, terms.spelt_like
    frequency = word_frequencies(table, lexicon)
    is_key = domain_specificity(lexicon, frequency)[words] >= LEAST_SPECIFICITY
    chosen = (words != NO_WORD) & (terms.frequency >= terms.min_count)
    chosen &= ((table["pos"] == "n").to_numpy() | is_key) & ~lexicon.word_is_defined[words]
    chosen &= (table["expansion"].is_null() & ~table["term"].is_in(FUNCTION_WORDS)).to_numpy()
    rows = np.flatnonzero(chosen & (specialisation(lexicon, frequency) >= LEAST_SPECIALISATION))
    rows = np.sort(rows[largest(terms.frequency[rows], MOST_WORDS)])
    of, sense = lexicon.senses.entries(words[rows])
    is_open = (inventory.shares[sense] > 0) & (
        lexicon.capitalised[sense] | ~table["apart"].to_numpy()[rows[of]]
    )
    return Candidates(rows[of][is_open], sense[is_open])


class Judged(NamedTuple):
    table: pl.DataFrame
    """For each `term` and `sense`: its `share` among them, whether it is `sure`, and `evidence`."""
    own: dict[int, float]
    """For each term that has no sure sense, the share of a sense of the corpus's own."""


def chances(opinions: Sequence[Weights], features: Mapping[str, Floats]) -> Floats:
    """Of each sense being right: the geometric mean of the opinions."""
    product: Floats = np.prod([probability(weights, features) for weights in opinions], axis=0)
    return product ** (1 / len(opinions))


def judged(rows: Candidates, chances: Floats, voters: list[list[str]]) -> Judged:
    is_sure, best = chances >= SURE, rows.best(chances)
    odds = chances / (1 - chances).clip(min=0.01)
    weights = odds * np.where(is_sure | (best < SURE), 1, DOUBTFUL_WEIGHT)
    # It has more than half, and the more the less likely the others are.
    own = 1 - best / SURE / 2
    unsure = zip(rows.term[best < SURE].tolist(), own[best < SURE].tolist(), strict=True)
    shares = weights / sums_by(rows.of, weights, 0)[rows.of]
    columns = {
        **rows._asdict(),
        "share": shares,
        "sure": is_sure,
        "evidence": pl.Series(voters, dtype=pl.List(pl.String)),
    }
    return Judged(pl.DataFrame(columns), dict(unsure))


def with_shares(inventory: Inventory, terms: Terms, found: Judged) -> Inventory:
    """A name leaves the shares of the common noun as they are."""
    rows, shares = (
        found.table.filter(terms.words[found.table["term"]] != NO_WORD),
        inventory.shares.copy(),
    )
    shares[rows["sense"].to_numpy()] = rows["share"].to_numpy()
    return Inventory(inventory.lexicon, shares)
