"""The words that the dictionary's entries use together with a word, such as "road" with "car".

The definitions and examples are a small corpus of general English that every model has.
"""

import numpy as np
from scipy.sparse import vstack

from ifsm.base.sparse import (
    Matrix,
    as_ones,
    product_in_blocks,
    row_of_entries,
    scale_rows,
    strongest,
    with_data,
)
from ifsm.build.definitions import Wording
from ifsm.build.inheritance import OwnFeatures, SourceSettings, labelled
from ifsm.build.source import Source
from ifsm.build.step import Job
from ifsm.build.synonyms import pooling
from ifsm.build.usage import CONTEXT_SMOOTHING
from ifsm.lexicon.lexicon import Inventory

# A word in fewer entries than this has only its own definition for company.
FEWEST_ENTRIES = 3


def mentions(job: Job[SourceSettings], inventory: Inventory) -> OwnFeatures:
    lexicon, wording = inventory.lexicon, Wording(inventory.lexicon)
    texts = wording.of_texts(map(" ".join, zip(lexicon.definitions, lexicon.examples, strict=True)))
    entries = as_ones(texts + wording.of_names())
    smoothed = entries.sum(axis=0) ** CONTEXT_SMOOTHING
    holding = as_ones(pooling(lexicon) @ entries.T.tocsr()[wording.of_word])
    holding = scale_rows(holding, np.diff(holding.indptr) >= FEWEST_ENTRIES)

    def associated(counts: Matrix) -> Matrix:
        expected = counts.sum(axis=1)[row_of_entries(counts)] * smoothed[counts.indices]
        pmi = np.log(counts.data * smoothed.sum() / expected).clip(min=0)
        return strongest(
            with_data(counts, pmi * counts.data / (counts.data + 1)), job.settings.keep
        )

    rows = vstack([associated(block) for block in product_in_blocks(holding, entries)], "csr")
    return OwnFeatures(rows, labelled(wording.labels("mentioned with")), of_words=True)


SOURCE = Source("mentions", mentions)
