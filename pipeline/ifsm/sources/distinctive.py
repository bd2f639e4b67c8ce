"""The paper's third assumption: each concept has a feature that its hypernyms lack."""

import numpy as np

from ifsm.base.sparse import diagonal
from ifsm.features.concepts import ClassSource
from ifsm.features.explanation import Feature
from ifsm.features.inheritance import OwnFeatures
from ifsm.features.reasons import ReasonContext
from ifsm.lexicon.lexicon import Lexicon
from ifsm.sources import taxonomy
from ifsm.store.arrays import Features


class Distinctive(ClassSource):
    @classmethod
    def own_features(cls, lexicon: Lexicon, settings: object) -> OwnFeatures:
        return OwnFeatures(diagonal(np.ones(len(lexicon.dag))), Features.of("is", lexicon.names))

    def heading(self, context: ReasonContext, feature: Feature) -> str:
        """The taxonomy names the same classes."""
        return "" if taxonomy.SOURCE.name in context.spaces else super().heading(context, feature)


SOURCE = Distinctive
