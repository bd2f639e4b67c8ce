"""Section 4.4: each concept of a deep triple gives way to its group, and equal triples merge."""

import numpy as np
import pyarrow as pa

from ifsm.base.arrays import Ints, Ragged, sums_by
from ifsm.build.steps.merging import SLOTS, as_lists, as_ragged, merge_rows


def abstract(deep: pa.Table, group: Ints, surface_words: Ints) -> pa.Table:
    """The abstract triples of deep triples, which must include all those of their verb groups.

    `surface_words` has a row for each slot, with a number for each surface triple's word there.
    """
    kinds = deep["type"].to_numpy()
    concepts = [deep[slot].to_numpy() for slot in SLOTS]
    groups = [group[column] for column in concepts]
    merged, first = merge_rows([groups[0], kinds, *groups[1:]])
    size = len(first)
    of_deep = as_ragged(deep["surface"])
    surface = Ragged.from_pairs(merged[of_deep.rows], of_deep.values, size)
    word_lists = (Ragged.from_pairs(surface.rows, w[surface.values], size) for w in surface_words)
    return pa.table(
        {
            "type": kinds[first],
            **{slot: column[first] for slot, column in zip(SLOTS, groups, strict=True)},
            "frequency": sums_by(merged, deep["frequency"].to_numpy(), size),
            "occurrences": sums_by(merged, deep["occurrences"].to_numpy(), size).astype(np.int64),
            "support": np.sum([words.lengths for words in word_lists], axis=0, dtype=np.int32),
            **{
                f"{slot}_senses": as_lists(Ragged.from_pairs(merged, column, size))
                for slot, column in zip(SLOTS, concepts, strict=True)
            },
            "surface": as_lists(surface),
        }
    )
