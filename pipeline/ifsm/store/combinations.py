"""The arrays that say which words and classes go together, made from the stages' tables."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np
import polars as pl

from ifsm.base.arrays import Ints, sums_by
from ifsm.lexicon.combinations import DEPENDENT, HEAD, Combinations
from ifsm.lexicon.lexicon import NO_WORD, Lexicon
from ifsm.store.abstract import AbstractTriples, triple_keys
from ifsm.store.schemas import SLOTS


def combinations_in(counts: pl.DataFrame, relations: pl.Enum) -> Combinations:
    """From the `frequency` and a `sentence` of each `word`, `relation`, `side` and `other`."""
    code = pl.col("relation").cast(relations).to_physical().cast(pl.Int32)
    columns = counts.select("word", 2 * code + pl.col("side"), "other", "frequency", "sentence")
    return Combinations.of(relations.categories, *(column.to_numpy() for column in columns))


def combinations_of_relations(relations: pl.DataFrame, lexicon: Lexicon) -> Combinations:
    """From the table `relations`, which has no phrases."""
    words = {
        side: lexicon.words_meant(relations.select(side, f"{side}_pos").iter_rows())
        for side in ("head", "dependent")
    }
    known = relations.with_columns(**words).filter(pl.min_horizontal(*words) != NO_WORD)
    both = pl.concat(
        known.with_columns(word=own, other=other, side=pl.lit(side))
        for side, own, other in ((HEAD, "head", "dependent"), (DEPENDENT, "dependent", "head"))
    )
    sums = pl.col("frequency").sum(), pl.col("sentence").min()
    counts = both.group_by("word", "relation", "side", "other").agg(*sums)
    return combinations_in(counts, pl.Enum(counts["relation"].unique().sort()))


def abstract_triples_in(
    filtered: Iterable[pl.DataFrame], types: list[str], group_of: Ints
) -> AbstractTriples:
    keys, sums = [], []
    for batch in filtered:
        plain = batch.filter(pl.col("type") == types.index("SO"))
        for slots in (own for size in range(len(SLOTS) + 1) for own in combinations(SLOTS, size)):
            own = triple_keys({slot: plain[slot].to_numpy() for slot in slots})
            distinct, place = np.unique(np.broadcast_to(own, len(plain)), return_inverse=True)
            keys.append(distinct)
            sums.append(sums_by(place, plain["frequency"].to_numpy(), len(distinct)))
    distinct, place = np.unique(np.concatenate(keys), return_inverse=True)
    frequency = sums_by(place, np.concatenate(sums), len(distinct) + 1)
    return AbstractTriples(group_of, distinct, frequency.astype(np.float32))
