"""Features that name concepts: a concept's distinctive feature, its ancestors and its links."""

from typing import Any

import numpy as np

from ifsm.base.arrays import Floats
from ifsm.base.sparse import Matrix, matrix_of, scale_columns, unit_rows
from ifsm.build.inheritance import OwnFeatures
from ifsm.build.source import Source, naming
from ifsm.build.step import Job
from ifsm.lexicon.graphs import NEAR_LINKS, ancestors, linked
from ifsm.lexicon.lexicon import Inventory

LINK_DECAY = 0.5


def distinctive(job: Job[Any], inventory: Inventory) -> OwnFeatures:
    """The paper's third assumption: each concept has a feature that its hypernyms lack."""
    size = len(inventory.lexicon.dag)
    return naming(inventory.lexicon, "is", _diagonal(np.ones(size)))


def taxonomy(job: Job[Any], inventory: Inventory) -> OwnFeatures:
    """Being the concept, weighted by its information content. Inheriting adds the ancestors."""
    lexicon = inventory.lexicon
    return naming(lexicon, "a kind of", _diagonal(lexicon.dag.information), of_verb="a way to")


def links(job: Job[Any], inventory: Inventory) -> OwnFeatures:
    """The concept, those it is linked to, and their ancestors. They give adjectives a score."""
    lexicon, information = inventory.lexicon, inventory.lexicon.dag.information
    near = _diagonal(np.ones(len(information))) + unit_rows(linked(lexicon, *NEAR_LINKS))
    weights = scale_columns(near @ ancestors(lexicon, LINK_DECAY), information**2)
    return naming(inventory.lexicon, "related to", weights)


def _diagonal(values: Floats) -> Matrix:
    concepts = np.arange(len(values))
    return matrix_of(concepts, concepts, values, (len(values), len(values)))


DISTINCTIVE = Source("distinctive", distinctive)
TAXONOMY = Source("taxonomy", taxonomy)
LINKS = Source("links", links)
