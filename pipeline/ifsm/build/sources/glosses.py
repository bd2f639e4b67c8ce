"""The words that WordNet defines, names and illustrates a concept with."""

from typing import Any

from ifsm.base.sparse import scale_columns, unit_rows
from ifsm.build.inheritance import OwnFeatures, labelled
from ifsm.build.source import Source, rarity
from ifsm.build.step import Job
from ifsm.lexicon.lexicon import Inventory
from ifsm.lexicon.wording import Wording

EXAMPLE_WEIGHT = 0.3


def glosses(job: Job[Any], inventory: Inventory) -> OwnFeatures:
    lexicon, wording = inventory.lexicon, Wording(inventory.lexicon)
    defining = wording.of_texts(lexicon.definitions) + wording.of_names()
    weights = defining + EXAMPLE_WEIGHT * wording.of_texts(lexicon.examples)
    return OwnFeatures(
        unit_rows(scale_columns(weights, rarity(weights) ** 2)),
        labelled(wording.labels("defined with")),
    )


SOURCE = Source("glosses", glosses)
