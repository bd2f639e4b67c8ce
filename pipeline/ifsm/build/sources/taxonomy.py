"""Features that name concepts: a concept's distinctive feature, its ancestors and its links."""

import numpy as np

from ifsm.base.arrays import Floats
from ifsm.base.sparse import Matrix, matrix_of, scale_columns, unit_rows
from ifsm.build.sources.base import NEAR_LINKS, Material, OwnFeatures, ancestors, linked, naming
from ifsm.hierarchy.information import information_content
from ifsm.lexicon.lexicon import Lexicon
from ifsm.settings import Features

LINK_DECAY = 0.5


def distinctive(material: Material, settings: Features) -> OwnFeatures:
    """The paper's third assumption: each concept has a feature that its hypernyms lack."""
    size = len(material.lexicon.dag)
    return naming(material, "is", _diagonal(np.ones(size)))


def taxonomy(material: Material, settings: Features) -> OwnFeatures:
    """Being the concept, weighted by its information content. Inheriting adds the ancestors."""
    return naming(material, "a kind of", _diagonal(_information(material)), Lexicon.title)


def links(material: Material, settings: Features) -> OwnFeatures:
    """The concept, those it is linked to, and their ancestors. They give adjectives a score."""
    lexicon, information = material.lexicon, _information(material)
    near = _diagonal(np.ones(len(information))) + unit_rows(linked(lexicon, *NEAR_LINKS))
    weights = scale_columns(near @ ancestors(lexicon, LINK_DECAY), information**2)
    return naming(material, "related to", weights)


def _information(material: Material) -> Floats:
    """From the hierarchy alone, so that these sources owe nothing to the corpus."""
    dag = material.lexicon.dag
    return information_content(dag, np.zeros(len(dag)))


def _diagonal(values: Floats) -> Matrix:
    concepts = np.arange(len(values))
    return matrix_of(concepts, concepts, values, (len(values), len(values)))
