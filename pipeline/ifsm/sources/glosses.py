"""The words that WordNet defines, names and illustrates a concept with."""

import numpy as np

from ifsm.base.arrays import Strings
from ifsm.base.sparse import matrix_of, scale_columns, unit_rows
from ifsm.english.entries.wording import Wording
from ifsm.features.explanation import Feature
from ifsm.features.inheritance import OwnFeatures
from ifsm.features.reasons import VAGUE_TAG_COUNT, ReasonContext, Senses
from ifsm.features.source import DictionarySource
from ifsm.features.spaces import Base
from ifsm.lexicon.lexicon import Lexicon
from ifsm.measures.association import rarity
from ifsm.store.arrays import Features

RELATION = "defined with"
EXAMPLE_WEIGHT = 0.3


class Glosses(DictionarySource):
    topical = True
    shared_as = "the definitions around both use"

    @classmethod
    def own_features(cls, lexicon: Lexicon, settings: object) -> OwnFeatures:
        wording = Wording(lexicon)
        defining = wording.of_texts(lexicon.definitions) + wording.of_names()
        weights = defining + EXAMPLE_WEIGHT * wording.of_texts(lexicon.examples)
        weights = unit_rows(scale_columns(weights, rarity(weights) ** 2))
        return OwnFeatures(weights, Features.of(RELATION, wording.lemmas()))

    @classmethod
    def of_added(cls, lexicon: Lexicon, base: Base) -> OwnFeatures:
        """A concept from the corpus has only its name."""
        from ifsm.base.arrow import positions

        lemmas = lexicon.lemmas.take(np.arange(base.concepts, len(lexicon.dag)))
        names, known = Strings.of(lemma.replace("_", " ") for lemma in lemmas), base.space.columns
        unknown = names.take(np.flatnonzero(positions(names, known.targets) < 0))
        columns = known + Features.of(RELATION, Strings.of(dict.fromkeys(unknown)))
        cells = np.arange(len(names)), positions(names, columns.targets)
        return OwnFeatures(matrix_of(*cells, 1.0, (len(names), len(columns))), columns)

    def named(self, context: ReasonContext, feature: Feature, number: int) -> str | None:
        """One of the two may have the word from the definition of its class."""
        lemma, senses = feature.target.replace(" ", "_"), np.ravel(context.senses).tolist()
        defines = any(lemma in context.defining_words(sense) for sense in senses)
        is_clear = context.is_telling(feature) and context.tag_count(lemma) < VAGUE_TAG_COUNT
        return feature.target if defines and is_clear else None

    def reason(
        self, context: ReasonContext, feature: Feature, number: int, senses: Senses
    ) -> Feature | None:
        lemma = feature.target.replace(" ", "_")
        is_shared = all(lemma in context.defining_words(sense) for sense in senses)
        return feature if is_shared and context.tag_count(lemma) < VAGUE_TAG_COUNT else None


SOURCE = Glosses
