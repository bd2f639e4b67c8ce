"""Fit the weights of the measure `judged`, and report each tuning set by cross-validation.

Usage: python -m scripts.fit_judged DATA/words DEFAULT_RUN

Beside the tuning sets, it learns from `support/model_labelled_similarity.tsv`. A language model
rated those pairs, whose words are in none of the rated sets.
"""

from pathlib import Path

import numpy as np
import typer
from scipy.stats import spearmanr

import ifsm
from ifsm.base.fitted import CONSTANT, log_odds
from ifsm.cli.output import print_sections
from ifsm.files.pairs import read_pairs
from ifsm.lookup.phrases import read_pair
from ifsm.model import judged
from ifsm.neural.judge import STATE
from scripts.evaluations.words import TUNING_SETS, rated_sets
from scripts.support.fitting import write_weights

LABELS = Path(__file__).parent / "support/model_labelled_similarity.tsv"
MODEL_LABELLED = "model-labelled"
WEIGHT_OF_PEOPLE = 8
RIDGE, RIDGE_OF_STATES = 1, 3_000
FOLDS = 5
# Ratings are put inside this margin of 0 and 1, so that few scores have to be cut off.
MARGIN = 0.08


def regression(signs: dict[str, np.ndarray], ratings: np.ndarray, sets: np.ndarray) -> dict:
    """Each of people's sets has a constant of its own, since their scales differ."""
    table = np.column_stack(list(signs.values())).astype(float)
    mean, spread = table.mean(axis=0), table.std(axis=0)
    constants = np.column_stack([np.ones(len(sets)), *(sets == name for name in TUNING_SETS)])
    table = np.hstack([(table - mean) / spread, constants])
    ridges = [RIDGE_OF_STATES if name.startswith(STATE) else RIDGE for name in signs]
    weighted = table.T * np.where(sets == MODEL_LABELLED, 1, WEIGHT_OF_PEOPLE)
    penalty = np.diag(ridges + [0] * constants.shape[1])
    found = np.linalg.solve(weighted @ table + penalty, weighted @ ratings)
    weights = found[: len(signs)] / spread
    return {CONSTANT: found[len(signs)] - weights @ mean, **dict(zip(signs, weights, strict=True))}


def main(words: Path, run: Path) -> None:
    model = ifsm.load(run)
    parts, rows = model.parts, []
    rated = rated_sets(words, model, TUNING_SETS) | {MODEL_LABELLED: read_pairs(LABELS, rated=True)}
    for name, pairs in rated.items():
        low, high = min(p.rating for p in pairs), max(p.rating for p in pairs)
        for pair in (own for own in pairs if own.first in model and own.second in model):
            a, b = read_pair(
                parts.vocabulary, pair.first, pair.second, pair.pos, parts.measure("ifsm")
            )
            rows.append((name, a.head, b.head, (pair.rating - low) / (high - low)))
    sets, a, b, ratings = map(np.array, zip(*rows, strict=True))
    signs, ratings = parts.judged.signs(a, b), MARGIN + (1 - 2 * MARGIN) * ratings
    folds, held = np.random.default_rng(0).integers(FOLDS, size=len(sets)), np.zeros(len(sets))
    for rest in (folds != fold for fold in range(FOLDS)):
        weights = regression({k: own[rest] for k, own in signs.items()}, ratings[rest], sets[rest])
        held[~rest] = log_odds(weights, signs)[~rest]
    print_sections(
        [
            {"set": name, "pairs": int((sets == name).sum())}
            | {
                measure: spearmanr(scores[sets == name], ratings[sets == name]).statistic
                for measure, scores in {"ifsm": signs[judged.FEATURES], "judged": held}.items()
            }
            for name in rated
        ]
    )
    origin = f"scripts/fit_judged.py, on {', '.join(TUNING_SETS)} and model-labelled pairs"
    write_weights(judged, origin, {"judged": regression(signs, ratings, sets)}, decimals=5)


if __name__ == "__main__":
    typer.run(main)
