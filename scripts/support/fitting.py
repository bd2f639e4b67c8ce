"""What the scripts that fit weights share."""

from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from ifsm.base.fitted import CONSTANT


def logistic_regression(
    features: Mapping[str, np.ndarray], labels: np.ndarray, ridge: float = 3
) -> dict[str, float]:
    """The ridge applies to the weights of standardised features."""
    table = np.column_stack(list(features.values())).astype(float)
    mean, spread = table.mean(axis=0), table.std(axis=0).clip(min=1e-9)
    table = (table - mean) / spread

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = table @ weights[1:] + weights[0]
        errors, penalty = expit(odds) - labels, ridge * weights[1:] @ weights[1:] / 2
        slope = np.append(errors.sum(), errors @ table + ridge * weights[1:])
        return (np.logaddexp(0, odds) - labels * odds).sum() + penalty, slope

    constant, *scaled = minimize(loss, np.zeros(len(features) + 1), jac=True).x
    weights = scaled / spread
    return {CONSTANT: constant - weights @ mean, **dict(zip(features, weights, strict=True))}


def write_weights(
    module: ModuleType, origin: str, sections: Mapping[str, Mapping[str, Any]], decimals: int = 3
) -> None:
    """Beside the module that reads them."""
    lines = [f"# Written by {origin}."]
    for name, weights in sections.items():
        lines += [
            "",
            f"[{name}]",
            *(f'"{key}" = {_shown(own, decimals)}' for key, own in weights.items()),
        ]
    Path(str(module.__file__)).with_suffix(".toml").write_text("\n".join(lines) + "\n", "utf-8")


def _shown(weight: float | list[float], decimals: int) -> str:
    return str(weight) if isinstance(weight, list) else f"{weight:.{decimals}f}"
