"""Figures with their intervals, and whether a difference from the baseline is real."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.stats import t as student

from ifsm.base.arrays import Floats
from ifsm.experiments.metrics import FEWEST_ITEMS, Statistic, bootstrap, interval

SIGNIFICANCE = 0.05

Question = tuple[str, str, str]
"""A task, a subset and a metric: what makes figures comparable."""


@dataclass(frozen=True, eq=False)
class Trial:
    """One variant's answers to some items, such as rated pairs, as a statistic over them."""

    task: str
    subset: str
    metric: str
    measure: str
    ids: Sequence[Hashable]
    """The items that it has an answer for. Two trials are paired on those that both have."""
    items: int
    statistic: Statistic

    @property
    def question(self) -> Question:
        return self.task, self.subset, self.metric

    @cached_property
    def draws(self) -> Floats:
        return bootstrap(self.statistic, np.arange(len(self.ids)))


@dataclass(frozen=True)
class Figure:
    """One row of the results."""

    variant: str
    task: str
    subset: str
    measure: str
    metric: str
    value: float
    low: float
    high: float
    items: int
    covered: int
    baseline: str = ""
    baseline_measure: str = ""
    paired: int = 0
    difference: float = np.nan
    difference_low: float = np.nan
    difference_high: float = np.nan
    p_value: float = np.nan
    p_adjusted: float = np.nan
    """By Holm's method, over all tests of one task, subset and metric."""

    @property
    def question(self) -> Question:
        return self.task, self.subset, self.metric

    @property
    def differs(self) -> bool:
        return self.p_adjusted < SIGNIFICANCE


def compare(trials: Mapping[str, Sequence[Trial]], baseline: str) -> list[Figure]:
    """Each variant's trials against the baseline's with the same measure.

    The baseline's own further measures are tested against its first.
    """
    of_baseline: dict[Question, dict[str, Trial]] = defaultdict(dict)
    for trial in trials.get(baseline, ()):
        of_baseline[trial.question][trial.measure] = trial
    families: dict[Question, list[Figure]] = defaultdict(list)
    for variant, own in trials.items():
        for trial in own:
            by_measure = of_baseline[trial.question]
            measure = next(iter(by_measure)) if variant == baseline else trial.measure
            control = by_measure.get(measure)
            task, subset, metric = trial.question
            estimate = *interval(trial.draws), trial.items, len(trial.ids)
            figure = Figure(variant, task, subset, trial.measure, metric, *estimate)
            if control is not None and control is not trial:
                figure = _tested(replace(figure, baseline=baseline), trial, control)
            families[trial.question].append(figure)
    return [figure for family in families.values() for figure in _adjusted(family)]


def _tested(figure: Figure, trial: Trial, control: Trial) -> Figure:
    """A paired bootstrap: both are scored on the same samples of the items that both cover."""
    if list(trial.ids) == list(control.ids):
        paired, differences = len(trial.ids), trial.draws - control.draws
    else:
        place_of = {item: place for place, item in enumerate(control.ids)}
        both = [(place, place_of[item]) for place, item in enumerate(trial.ids) if item in place_of]
        ours, theirs = np.array(both, int).reshape(-1, 2).T
        paired = len(both)
        differences = bootstrap(trial.statistic, ours) - bootstrap(control.statistic, theirs)
    difference, low, high = interval(differences)
    p_value = np.nan
    if paired >= FEWEST_ITEMS and not np.isnan(difference):
        # From the standard error, because a count of samples is too coarse to adjust.
        error = max(float(np.nanstd(differences[1:])), 1e-9)
        p_value = float(2 * student.sf(abs(difference) / error, paired - 1))
    return replace(
        figure,
        baseline_measure=control.measure,
        paired=paired,
        difference=difference,
        difference_low=low,
        difference_high=high,
        p_value=p_value,
    )


def _adjusted(family: list[Figure]) -> list[Figure]:
    """Holm's correction. A variant whose answers equal the baseline's does not count as a test."""
    p_values = np.array([figure.p_value for figure in family])
    is_same = np.array([f.difference_low == f.difference_high == 0 for f in family])
    tests = np.flatnonzero(~np.isnan(p_values) & ~is_same)
    tests = tests[np.argsort(p_values[tests])]
    p_values[tests] = np.maximum.accumulate(p_values[tests] * np.arange(len(tests), 0, -1))
    return [
        replace(f, p_adjusted=p) for f, p in zip(family, p_values.clip(max=1).tolist(), strict=True)
    ]
