"""A `judged` score in parts: the features with their reasons, and what each model adds."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from ifsm.features.explanation import Explanation, Feature
from ifsm.model import judged
from ifsm.model.explain.explainer import Explainer
from ifsm.model.links import NONE, Link


@dataclass(frozen=True)
class JudgedExplainer(Explainer):
    relation: Callable[[int, int], Link] = field(kw_only=True)

    def explain(self, a: int, b: int, top: int | None) -> Explanation:
        plain, both = super().explain(a, b, top), (np.array([a]), np.array([b]))
        measure = self.parts.judged
        shares = {name: float(own[0]) for name, own in measure.shares(*both).items()}
        scale = shares.pop(judged.FEATURES) / (plain.score or 1)
        labels = {
            judged.JUDGE: f"correction by the entailment model{self._relation(a, b)}",
            judged.COSINE: "correction by the encoder's cosine",
        }
        of_models = [
            Feature(labels[n], n, shares[n], key=n, relation=n) for n in labels if shares[n]
        ]
        return replace(
            plain,
            score=float(measure.scores(*both)[0]),
            shares={name: scale * share for name, share in plain.shares.items()} | shares,
            shared=of_models + [replace(own, weight=scale * own.weight) for own in plain.shared],
        )

    def _ranked(self, features: list[Feature], top: int | None) -> list[Feature]:
        """The corrections lead, even if they take from the score."""
        first = [own for own in features if own.source in (judged.JUDGE, judged.COSINE)]
        return first + super()._ranked([own for own in features if own not in first], top)

    def _relation(self, a: int, b: int) -> str:
        if a == b or min(a, b) < self.parts.vocabulary.concepts:
            return ""
        relation = self.relation(a, b).relation
        return f" (relation: {'no clear one' if relation == NONE else relation})"
