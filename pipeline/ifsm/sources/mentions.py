"""The words that the dictionary's entries use together with a word, such as "road" with "car".

The definitions and examples are a small corpus of general English that every model has.
"""

from typing import Any

import numpy as np

from ifsm.base.sparse import (
    Matrix,
    as_ones,
    product_in_blocks,
    scale_rows,
    stacked,
    strongest,
    with_data,
)
from ifsm.english.entries.wording import Wording
from ifsm.features.explanation import Feature
from ifsm.features.inheritance import OwnFeatures
from ifsm.features.reasons import FAMILIAR_TAG_COUNT, ReasonContext, Senses
from ifsm.features.source import DictionarySource
from ifsm.features.spaces import Base
from ifsm.lexicon.lexicon import Lexicon
from ifsm.lexicon.synonyms import pooling
from ifsm.measures.association import chances, positive_pmi
from ifsm.store.arrays import Features

# A word in fewer entries than this is mentioned only with its own definition.
FEWEST_ENTRIES = 3
# A word such as "member" or "hold" is mentioned with anything.
UBIQUITOUS_TAG_COUNT = 90


class Mentions(DictionarySource):
    topical = True
    sets_apart = False
    shared_as = "dictionary entries mention both with"

    @classmethod
    def own_features(cls, lexicon: Lexicon, settings: Any) -> OwnFeatures:
        wording, texts = Wording(lexicon), zip(lexicon.definitions, lexicon.examples, strict=True)
        entries = as_ones(wording.of_texts(map(" ".join, texts)) + wording.of_names())
        by_chance = chances(entries.sum(axis=0))
        holding = as_ones(pooling(lexicon) @ entries.T.tocsr()[wording.of_word])
        holding = scale_rows(holding, np.diff(holding.indptr) >= FEWEST_ENTRIES)

        def associated(counts: Matrix) -> Matrix:
            weights = positive_pmi(counts, by_chance) * counts.data / (counts.data + 1)
            return strongest(with_data(counts, weights), settings.keep)

        rows = stacked(map(associated, product_in_blocks(holding, entries)))
        return OwnFeatures(rows, Features.of("mentioned with", wording.lemmas()), of_words=True)

    @classmethod
    def of_added(cls, lexicon: Lexicon, base: Base) -> None:
        return None

    def reason(
        self, context: ReasonContext, feature: Feature, number: int, senses: Senses
    ) -> Feature | None:
        """These belong to whole words, so the definitions around a sense must bear them out."""
        word, glosses = feature.target, context.spaces.get("glosses")
        if not FAMILIAR_TAG_COUNT <= context.tag_count(word) < UBIQUITOUS_TAG_COUNT:
            return None
        is_around = glosses is not None and all(
            word in glosses.columns.targets.take(glosses.row(sense)[0]) for sense in senses
        )
        defines = any(word in context.defining_words(sense) for sense in senses)
        return feature if defines or is_around else None


SOURCE = Mentions
