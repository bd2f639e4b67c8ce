"""Fit the weights of plausibility and of senses, and write them into the package.

Usage: python -m scripts.fit_weights DATA RUN... [--dry-run]

Give the default model and one of a larger corpus, in which counts say more for plausibility.
Senses are fitted on the first alone.
It also prints each set's figure under weights that were fitted without that set. DTFit is the only
set of triples, so it is split in two by verb. A run takes the new weights when it is repeated.
"""

import json
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np
import typer
from scipy.optimize import minimize

import ifsm
from ifsm.base.arrays import sums_by
from ifsm.cli.output import print_sections
from ifsm.experiments.data.context_gold import read_rated, read_tagged
from ifsm.experiments.trials.context import judged_blocks, judged_rows
from ifsm.experiments.trials.metrics import spearman
from ifsm.model.context import fitted
from ifsm.model.context.plausibility import Judgement

HEADER = """# Written by scripts/fit_weights.py, on the default model and 11M tokens of Wikipedia.
# pairs: half of SP-10K. triples: DTFit. senses: Senseval-2 and SemEval-2007.
"""
# Kinds of evidence overlap, so a ridge keeps any one from taking the weight of another.
PENALTY = 0.01
PENALTY_OF_LEVEL = 50
DIGITS = 3

Weights = dict[str, float]


class RatedRows:
    """Ratings of combinations, which the plausibility should equal once they are scaled to 0..1."""

    def __init__(self, name: str, judged: Judgement, ratings: np.ndarray, rows: np.ndarray) -> None:
        self.name, self._judged, self._rows = name, judged, rows
        self._ratings = ((ratings - ratings.min()) / np.ptp(ratings))[rows]

    def scores(self, weights: Weights) -> np.ndarray:
        """The weights are those of the last part: the one pair, or a triple's two nouns."""
        slots, last = list(self._judged.parts.items())[-1]
        parts = {**self._judged.parts, slots: last._replace(weights=weights)}
        return self._judged._replace(parts=parts).plausibility[self._rows]

    def loss(self, weights: Weights) -> float:
        scores = self.scores(weights).clip(1e-9, 1 - 1e-9)
        return -np.sum(self._ratings * np.log(scores) + (1 - self._ratings) * np.log1p(-scores))

    def figure(self, weights: Weights) -> float:
        return float(spearman(self.scores(weights), self._ratings))

    def __len__(self) -> int:
        return len(self._ratings)


class TaggedWords:
    def __init__(self, model: ifsm.Model, path: Path) -> None:
        self.name, self._blocks = path.name, list(judged_blocks(model, read_tagged(path)))

    def loss(self, weights: Weights) -> float:
        loss = 0.0
        for block, _, is_right in self._blocks:
            chances = block._replace(weights=weights).probabilities()
            right = sums_by(block.of, chances * is_right, len(block.words))
            loss -= np.log(right[right > 0]).sum()
        return loss

    def figure(self, weights: Weights) -> float:
        return sum(
            is_right[block.best(block._replace(weights=weights).probabilities())].sum()
            for block, _, is_right in self._blocks
        ) / len(self)

    def __len__(self) -> int:
        return sum(len(block.words) for block, *_ in self._blocks)


def fit(kinds: Sequence[str], sets: Sequence[RatedRows | TaggedWords]) -> Weights:
    """By maximum likelihood. Evidence is shown as speaking for something, so none is negative."""

    # Each set's raters may have a level of their own, which is no evidence.
    levels = len(sets) if "constant" in kinds else 0

    def objective(values: np.ndarray) -> float:
        weights, offsets = dict(zip(kinds, values, strict=False)), values[len(kinds) :]
        each = [weights | {"constant": weights["constant"] + own} for own in offsets]
        loss = sum(s.loss(w) for s, w in zip(sets, each or [weights] * len(sets), strict=True))
        ridge = PENALTY * np.square(values[: len(kinds)]).sum()
        return loss + ridge + PENALTY_OF_LEVEL * offsets @ offsets

    bounds = [(None if kind == "constant" else 0, None) for kind in kinds] + [(None, None)] * levels
    with np.errstate(over="ignore", invalid="ignore"):  # The first steps are long.
        found = minimize(objective, np.full(len(bounds), 0.1), method="SLSQP", bounds=bounds).x
    return {kind: round(float(value), DIGITS) for kind, value in zip(kinds, found, strict=False)}


def rated_rows(model: ifsm.Model, path: Path, pair_weights: Weights | None) -> list[RatedRows]:
    """With `pair_weights` they are triples, in two halves."""
    rated = read_rated(path)
    judged, known = judged_rows(model, rated)
    if pair_weights is None:
        return [RatedRows(path.name, judged, rated.ratings[known], np.arange(len(known)))]
    parts = {slots: own._replace(weights=pair_weights) for slots, own in judged.parts.items()}
    judged = Judgement(parts, [own._replace(weights=pair_weights) for own in judged.reverse])
    halves = np.array([crc32(verb.encode()) % 2 for verb in rated.words["verb"]])[known]
    return [
        RatedRows(f"{path.name}, half {n + 1}", judged, rated.ratings[known], halves == n)
        for n in (0, 1)
    ]


def main(data: Path, runs: list[Path], dry_run: bool = False) -> None:
    models, weights, rows = list(map(ifsm.load, runs)), fitted.fitted_weights(), []
    ratings, tagged = data / "plausibility", sorted(data.glob("senses/*.data.xml"))
    sets_of: dict[str, Callable[[ifsm.Model], list]] = {
        "pairs": lambda model: [
            own
            for name in ("dobj", "nsubj", "amod")
            for own in rated_rows(model, ratings / f"{name}.tsv", None)
        ],
        "triples": lambda model: rated_rows(model, ratings / "dtfit-triples.tsv", weights["pairs"]),
    }
    texts = cache(lambda model: [TaggedWords(model, file) for file in tagged])
    sets_of |= {task: texts for task in weights if task.startswith("senses")}
    for task, read in sets_of.items():
        used = models[:1] if task.startswith("senses") else models
        found = [(model.folder.name, own) for model in used for own in read(model)]
        sets, kinds = [own for _, own in found], list(weights[task])
        weights[task] = fit(kinds, sets)
        for run, own in found:
            unseen = fit(kinds, [other for other in sets if other.name != own.name])
            figures = {"fitted": own.figure(weights[task]), "held out": own.figure(unseen)}
            rows.append({"run": run, "set": own.name, **figures})
    text = HEADER + "".join(
        f"\n[{json.dumps(task) if ' ' in task else task}]\n"
        + "".join(f"{json.dumps(kind)} = {value}\n" for kind, value in own.items())
        for task, own in weights.items()
    )
    print_sections(rows)
    if dry_run:
        print(text)
    else:
        fitted.FILE.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
