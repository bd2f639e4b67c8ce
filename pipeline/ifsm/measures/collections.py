"""The measures between collections by name, with their settings."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any, Self, TypedDict

import numpy as np

from ifsm.base.arrays import Floats, Ints
from ifsm.base.errors import InputError, choose
from ifsm.measures import traditional
from ifsm.measures.alignment import Alignment, score_pairs
from ifsm.measures.bags import Bags
from ifsm.measures.best_match import (
    Table,
    best_match_averages,
    concept_table,
    leafsim_table,
    wang_table,
)
from ifsm.measures.bgm import bgm
from ifsm.measures.concepts import CONCEPT_MEASURES, UNBOUNDED, WITH_DEPTH
from ifsm.measures.gcsm import gcsm
from ifsm.measures.likelihood import lift_table, likelihood, reverse_likelihood
from ifsm.measures.ogm import ogm
from ifsm.measures.rgm import COMBINATIONS, rgm
from ifsm.measures.simgic import simgic

# Measures that score all pairs of two groups of bags at once. The others go pair by pair.
_ALL_AT_ONCE: dict[str, Callable[[Bags, Bags], Floats]] = {
    "jaccard": traditional.jaccard,
    "dice": traditional.dice,
    "overlap": traditional.overlap,
    "inclusion": traditional.inclusion,
    "extended-jaccard": traditional.extended_jaccard,
    "cosine": traditional.cosine,
    "pearson": traditional.pearson,
    "gcsm": gcsm,
    "simgic": simgic,
    "ogm": ogm,
}
BEST_MATCH_MEASURES = ("bma", "wang")
COLLECTION_MEASURES = (*_ALL_AT_ONCE, "bgm", "pgm", "rgm", *BEST_MATCH_MEASURES, "likelihood")
GENEALOGY_MEASURES = ("ogm", "bgm", "pgm", "rgm")
DIRECTED_MEASURES = (*GENEALOGY_MEASURES, *BEST_MATCH_MEASURES, "inclusion", "likelihood")
USED_BY = {
    "beta": ("bgm",),
    "skew": ("ogm", "bgm", "pgm"),
    "combine": ("rgm",),
    "symmetry": DIRECTED_MEASURES,
    "concept_measure": ("bma",),
    "weights": tuple(name for name in COLLECTION_MEASURES if name != "simgic"),
    "depth": (*GENEALOGY_MEASURES, "gcsm", "bma", *WITH_DEPTH),
}
DEFAULT_BETA = 0.5
SYMMETRIES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "none": lambda forward, backward: forward,
    "mean": lambda forward, backward: (forward + backward) / 2,
    "min": np.minimum,
    "max": np.maximum,
}


class MeasureOptions(TypedDict, total=False):
    """The keyword arguments of `Measure.of`, which every query takes."""

    beta: float
    symmetry: str
    skew: bool
    combine: str
    concept_measure: str


@dataclass(frozen=True)
class Measure:
    name: str
    beta: float
    symmetry: str
    skew: bool
    power: float
    concept_measure: str

    @classmethod
    def of(
        cls,
        measure: str,
        beta: float | None = None,
        symmetry: str | None = None,
        skew: bool = False,
        combine: str | None = None,
        concept_measure: str | None = None,
    ) -> Self:
        """Check a user's settings. One that the measure would ignore is refused.

        beta: for bgm, what each reuse of a match is multiplied by, from 0 (pgm) to 1 (ogm).
            By default 0.5.
        symmetry: none keeps the value from the first to the second; mean, min or max of both ways.
            By default mean for bma and wang, and none for the others.
        skew: for ogm, bgm and pgm, multiply leafsim by min(1, W(match) / W(element)).
        combine: for rgm, how two weights at a node become one: min, harmonic, geometric, mean, max.
        concept_measure: for bma, the measure between two nodes. By default lin.
        """
        name = collection_measure(measure)
        # Any symmetry is met by a symmetric measure, so one setting may serve all measures.
        given = {"beta": beta, "skew": bool(skew), "combine": combine}
        refuse_unused([name], given | {"concept_measure": concept_measure})
        symmetry = symmetry or ("mean" if name in BEST_MATCH_MEASURES else "none")
        beta = DEFAULT_BETA if beta is None else beta
        if not (isinstance(beta, Real) and 0 <= float(beta) <= 1):
            raise InputError(f"beta must be a number from 0 to 1, not {beta!r}.")
        return cls(
            name,
            {"ogm": 1.0, "pgm": 0.0}.get(name, float(beta)),
            choose("symmetry", symmetry, {known: known for known in SYMMETRIES}),
            bool(skew),
            choose("way to combine weights", "min" if combine is None else combine, COMBINATIONS),
            choose("concept measure", concept_measure or "lin", {n: n for n in CONCEPT_MEASURES}),
        )

    @property
    def is_bounded(self) -> bool:
        return self.name != "likelihood" and self.concept_measure not in UNBOUNDED

    @property
    def table(self) -> Table:
        """For bma, wang and likelihood: what says how well two elements match."""
        tables: dict[str, Table] = {"wang": wang_table, "likelihood": lift_table}
        return tables.get(self.name) or partial(concept_table, self.concept_measure)

    @property
    def needs_matching(self) -> bool:
        """Whether elements must be assigned to matches. OGM is then a cheap upper bound."""
        return self.name in ("ogm", "bgm", "pgm") and (self.beta < 1 or self.skew)

    def scores(self, query: Bags, bags: Bags, chosen: Ints | None = None) -> Floats:
        """One query against each of `bags`, or against the chosen ones."""
        if chosen is not None and not bags.is_worth_trees():
            return self.scores(query, bags.some(chosen))
        if self.name in BEST_MATCH_MEASURES:
            scores = SYMMETRIES[self.symmetry](*best_match_averages(self.table, query, bags))
            return self.rounded(scores if chosen is None else scores[chosen])
        scores = self._directed(query, bags, chosen, backward=False)
        if self.name in DIRECTED_MEASURES and self.symmetry != "none":
            backward = self._directed(query, bags, chosen, backward=True)
            scores = SYMMETRIES[self.symmetry](scores, backward)
        return self.rounded(scores)

    def rounded(self, scores: Floats) -> Floats:
        """Without rounding noise, so that ties are exact and equal collections get exactly 1.

        Very small scores keep all their digits.
        """
        whole = scores.round(12).clip(-1, 1) if self.is_bounded else scores.round(10)
        return np.where(np.abs(scores) < 1e-3, scores, whole)

    def _directed(self, query: Bags, bags: Bags, chosen: Ints | None, backward: bool) -> Floats:
        sources, targets = (bags, query) if backward else (query, bags)
        score: Callable[[Alignment], Floats]
        if self.needs_matching:
            score = partial(bgm, beta=self.beta, skew=self.skew)
        elif self.name == "rgm":
            score = partial(rgm, power=self.power)
        elif self.name == "likelihood":
            return reverse_likelihood(query, bags) if backward else likelihood(query, bags)
        elif self.name in ("ogm", "bgm") and not (backward or bags.is_worth_trees()):
            return best_match_averages(leafsim_table, query, bags)[0]
        else:
            measure = ogm if self.name == "bgm" else _ALL_AT_ONCE[self.name]
            scores = measure(sources, targets).ravel()
            return scores if chosen is None else scores[chosen]
        many = np.arange(len(bags)) if chosen is None else chosen
        one = np.zeros_like(many)
        return score_pairs(score, sources, targets, *((many, one) if backward else (one, many)))


def collection_measure(spelling: str) -> str:
    """The canonical name. An unknown one is an error."""
    known = {name: name for name in COLLECTION_MEASURES}
    return choose("measure", str(spelling).replace("_", "-"), known)


def refuse_unused(measures: Iterable[str], settings: Mapping[str, Any], prefix: str = "") -> None:
    """`measures` are canonical names. A setting of None or False was not given."""
    names = list(dict.fromkeys(measures))
    for setting, value in settings.items():
        if setting not in USED_BY:
            raise TypeError(f"Unexpected keyword argument {setting!r}.")
        if value is not None and value is not False and set(names).isdisjoint(USED_BY[setting]):
            option = prefix + setting.replace("_", "-") if prefix else setting
            raise InputError(
                f"{option} has no effect on {' or '.join(names)}. Drop it, or choose a "
                f"measure that uses it: {', '.join(USED_BY[setting])}."
            )


def used_by(measure: str, settings: Mapping[str, Any]) -> Any:
    """Of the settings for several measures, those for this one."""
    return {name: value for name, value in settings.items() if measure in USED_BY[name]}
