"""Weights that a script has fitted. Each set is a small TOML file beside the code that uses it."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ifsm.base.arrays import Floats

Weights = Mapping[str, float]
CONSTANT = "constant"


def fitted(module_file: str) -> dict[str, dict[str, float]]:
    return tomllib.loads(Path(module_file).with_suffix(".toml").read_text(encoding="utf-8"))


def log_odds(weights: Weights, features: Mapping[str, Floats]) -> Floats:
    """The weighted sum, of just the features that have a weight."""
    terms = [weight * features[name] for name, weight in weights.items() if name != CONSTANT]
    total: Floats = np.sum(terms, axis=0) + weights.get(CONSTANT, 0)
    return total


def probability(weights: Weights, features: Mapping[str, Floats]) -> Floats:
    chance: Floats = (1 + np.tanh(log_odds(weights, features) / 2)) / 2
    return chance
