"""Split credit (section 3): a word's frequency is divided among the concepts that it may mean."""

from dataclasses import dataclass

import polars as pl

from ifsm.base.arrays import Floats, Ragged, sums_by
from ifsm.lexicon.lexicon import Inventory


@dataclass(frozen=True, eq=False)
class Credit:
    """For each of some corpus words, its concepts, and for each of those a share of 1."""

    concepts: Ragged
    shares: Floats


def split_credit(inventory: Inventory, words: pl.DataFrame) -> Credit:
    """The credit of each row of a table with `form` and `pos`. An unknown word has no concepts."""
    lexicon = inventory.lexicon
    senses = lexicon.senses_of(words.select("form", "pos").iter_rows())
    senses = senses.only(inventory.shares[senses.values] > 0)
    concepts = Ragged(senses.offsets, lexicon.senses.values[senses.values])
    return Credit(concepts, senses.normalised(inventory.shares[senses.values]))


def concept_frequencies(inventory: Inventory, words: pl.DataFrame) -> Floats:
    """Each concept's own frequency, without its descendants'."""
    credit = split_credit(inventory, words)
    amounts = credit.shares * words["frequency"].to_numpy()[credit.concepts.rows]
    return sums_by(credit.concepts.values, amounts, len(inventory.lexicon.dag))
