"""A `judged` score in parts: the features with their reasons, and what each model adds."""

from dataclasses import replace

import numpy as np

from ifsm.features.explanation import Explanation, Feature, scaled
from ifsm.model import judged
from ifsm.model.explain.explainer import Explainer

CORRECTIONS = {
    judged.JUDGE: "correction by the entailment model",
    judged.COSINE: "correction by the encoder's cosine",
}


class JudgedExplainer(Explainer):
    def _of_pair(self, a: int, b: int, top: int | None) -> Explanation:
        plain, both = super()._of_pair(a, b, top), (np.array([a]), np.array([b]))
        measure = self.parts.judged
        shares = {name: float(own[0]) for name, own in measure.shares(*both).items()}
        scale = shares.pop(judged.FEATURES) / (plain.score or 1)
        corrections = [Feature(label, n, shares[n], key=n) for n, label in CORRECTIONS.items()]
        return replace(
            plain,
            score=float(measure.scores(*both)[0]),
            shares={name: scale * share for name, share in plain.shares.items()} | shares,
            shared=corrections + [scaled(reason, scale) for reason in plain.shared],
        )
