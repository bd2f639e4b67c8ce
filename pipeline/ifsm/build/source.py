"""How a source of features is declared, and the step that it becomes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ifsm.base.arrays import Floats, Ints
from ifsm.base.sparse import Matrix
from ifsm.build.inheritance import OwnFeatures, SharedSettings, SourceSettings, build_space
from ifsm.build.step import Job, Step
from ifsm.build.steps import senses
from ifsm.lexicon.lexicon import POS_CODES, Inventory, Lexicon
from ifsm.lexicon.titles import titles
from ifsm.store.manifest import Report


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    own_features: Callable[[Job[Any], Inventory], OwnFeatures]
    needs: tuple[Step[Any], ...] = ()
    """The steps that it reads the corpus from, if it draws on the corpus."""
    settings: type[SourceSettings] = SourceSettings
    data: Callable[[], str] = str
    """The digest of any other data that it reads."""

    def step(self, shared: SharedSettings) -> Step[SourceSettings]:
        """A step of its own, so that a change to one source leaves the others alone."""

        def identity(own: SourceSettings) -> Any:
            # A weight is applied at query time, so it changes no array.
            return [own.model_dump(exclude={"weight"}), shared.normalize, shared.words, self.data()]

        def build(job: Job[SourceSettings]) -> Report:
            inventory = job.arrays(senses.STEP, Inventory)
            own, parts = self.own_features(job, inventory), job.frame(senses.STEP, "parts")
            space = build_space(own, inventory, parts, job.settings, shared)
            job.save(space)
            return Report({"features": len(space.labels), "weights": len(space.weights)})

        needs = (senses.STEP, *self.needs)
        return Step(f"features.{self.name}", build, needs, identity, (self.own_features,))


def naming(lexicon: Lexicon, relation: str, weights: Matrix, of_verb: str = "") -> OwnFeatures:
    """Features whose columns are concepts. `of_verb` is the relation to a verb, if it differs."""

    def label(concepts: Ints) -> list[str]:
        relations = np.where(lexicon.pos[concepts] == POS_CODES["v"], of_verb or relation, relation)
        return list(map("{}: {}".format, relations.tolist(), titles(lexicon, concepts)))

    return OwnFeatures(weights, label, key=lambda concepts: list(lexicon.names.take(concepts)))


def rarity(weights: Matrix) -> Floats:
    """Each feature's inverse document frequency, where the documents are concepts."""
    holders = np.bincount(weights.indices, minlength=weights.shape[1])
    idf: Floats = np.log(weights.shape[0] / np.maximum(holders, 1))
    return idf
