"""A concept, those that it is linked to, and their ancestors. They give adjectives a score."""

import numpy as np

from ifsm.base.sparse import diagonal, scale_columns, unit_rows
from ifsm.features.concepts import ConceptSource
from ifsm.features.explanation import Feature
from ifsm.features.inheritance import OwnFeatures
from ifsm.features.reasons import (
    FAMILIAR_TAG_COUNT,
    VAGUE_TAG_COUNT,
    ReasonContext,
    Senses,
    nearness,
)
from ifsm.lexicon.classes import is_telling
from ifsm.lexicon.graphs import NEAR_LINKS, ancestors, linked
from ifsm.lexicon.lexicon import Lexicon
from ifsm.store.arrays import Features

LINK_DECAY = 0.5
SIBLINGS = 1 / 3


class LinkedConcepts(ConceptSource):
    sets_apart = False
    shared_as = "WordNet links both to"

    @classmethod
    def own_features(cls, lexicon: Lexicon, settings: object) -> OwnFeatures:
        information = lexicon.dag.information
        near = diagonal(np.ones(len(information))) + unit_rows(linked(lexicon, *NEAR_LINKS))
        weights = scale_columns(near @ ancestors(lexicon, LINK_DECAY), information**2)
        return OwnFeatures(weights, Features.of("related to", lexicon.names))

    def reason(
        self, context: ReasonContext, feature: Feature, number: int, senses: Senses
    ) -> Feature | None:
        lexicon, concept = context.lexicon, context.concept(feature)
        # What is above all the senses, the taxonomy says better.
        if concept is None or not is_telling(lexicon, concept) or context.is_above(concept, senses):
            return None
        is_near = nearness(lexicon, np.array(senses), concept).min() >= SIBLINGS
        is_familiar = FAMILIAR_TAG_COUNT <= context.tag_count(feature.target) < VAGUE_TAG_COUNT
        return feature if is_near and is_familiar else None


SOURCE = LinkedConcepts
