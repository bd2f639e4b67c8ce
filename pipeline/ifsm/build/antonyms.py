"""Opposites. They share most of their features, so their opposition must count against them."""

import numpy as np
import polars as pl
from scipy.sparse import eye_array

from ifsm.lexicon.graphs import linked, parents
from ifsm.lexicon.lexicon import Inventory
from ifsm.store.arrays import Opposites

# How fast the opposition of two words fades as the opposite senses get rarer.
RARITY_POWER = 0.25
# WordNet gives few direct antonyms. The concepts beside and below them are opposed too.
BESIDE = {"similar": 1.0, "also": 0.7}
BELOW = 0.8


def find_opposites(inventory: Inventory) -> Opposites:
    lexicon, concepts = inventory.lexicon, len(inventory.lexicon.dag)
    itself = eye_array(concepts, format="csr")
    near = [itself + BELOW * parents(lexicon)]
    near += [itself + strength * linked(lexicon, kind) for kind, strength in BESIDE.items()]
    antonyms = linked(lexicon, "antonym")
    found = [(step @ antonyms @ step.T).tocoo() for step in near]
    pairs = pl.concat(
        pl.DataFrame({"a": m.row, "b": m.col, "degree": m.data.clip(max=1)}).cast(
            {"a": pl.Int64, "b": pl.Int64, "degree": pl.Float64}
        )
        for m in found
    ).filter(pl.col("a") != pl.col("b"))

    senses = lexicon.senses
    usual = np.maximum.reduceat(inventory.shares, senses.offsets[:-1])[senses.rows]
    terms = pl.DataFrame(
        {
            "concept": np.append(np.arange(concepts), senses.values),
            "term": np.append(np.arange(concepts), concepts + senses.rows),
            "salience": np.append(np.ones(concepts), (inventory.shares / usual) ** RARITY_POWER),
        }
    )
    table = (
        pairs.join(terms, left_on="a", right_on="concept")
        .join(terms, left_on="b", right_on="concept")
        .filter(pl.col("term") < pl.col("term_right"))
        .group_by(key=pl.col("term") * 2**32 + pl.col("term_right"))
        .agg((pl.col("degree") * pl.col("salience") * pl.col("salience_right")).max())
        .sort("key")
    )
    return Opposites(table["key"].to_numpy(), table["degree"].to_numpy().astype(np.float32))
