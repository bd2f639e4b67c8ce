"""Experiments whose variants are ways of scoring the same collections."""

import time
from collections import defaultdict
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from ifsm.base import code, digests
from ifsm.base.arrays import Flags, Floats, Ints
from ifsm.base.errors import InputError, at
from ifsm.base.notices import notify, track, warnings_to
from ifsm.base.storage import replacing
from ifsm.base.workers import Workers
from ifsm.collections.agreement import displacements, top_k_curve, window_curve
from ifsm.collections.index import CollectionIndex
from ifsm.experiments import plots
from ifsm.experiments.design import Design, Variant, variant_named
from ifsm.experiments.schema import Scoring
from ifsm.experiments.studies.collection_data import open_collections
from ifsm.experiments.studies.study import Chapter, Plot, Table
from ifsm.experiments.trials.comparison import Trial
from ifsm.experiments.trials.metrics import mean_of, rankings, retrieval
from ifsm.measures.collections import USED_BY, Measure, collection_measure, refuse_unused, used_by
from ifsm.store import folder as run_folder
from ifsm.store.manifest import Manifest, Report

STAGE = "scores"
SCORES_FILE = "arrays/scores.npy"
MOST_PAIRS = 25_000_000
FEWEST_COLLECTIONS = 3
INDEX_KEYS = {"weights", "depth"}


class CollectionStudy:
    def __init__(self, design: Design) -> None:
        self._data = design.settings.collections
        for variant in design.variants:
            with at(f"Variant {variant.name!r}"):
                Measure.of(**_scoring(variant))
        _refuse_unused(design)
        names = self._data.references or [design.baseline]
        self._references = [variant_named(name, design.variants, "reference") for name in names]
        self.notes: list[str] = []
        with warnings_to(self.notes.append):
            self._collections = found = open_collections(self._data)
        self._queries = found.query_ids or found.ids
        if len(found.ids) < FEWEST_COLLECTIONS:
            raise InputError(f"A ranking needs at least {FEWEST_COLLECTIONS} collections.")
        if len(found.ids) * len(self._queries) > MOST_PAIRS:
            raise InputError(
                f"There are more than {MOST_PAIRS:,} pairs of a query and a collection. Take "
                "some, as with --set collections.sample=500."
            )
        self._top = min(self._data.top, len(found.ids) - (found.query_ids is None))
        self._relevant = self._relevance()
        self._code = code.digest(__name__)
        self._built: set[str] = set()
        self.versions = {name: version(name) for name in ("ifsm-pipeline", "numpy", "scipy")}
        self.versions["collections"] = found.fingerprint
        self.manifests: dict[str, Manifest] = {}

    def _relevance(self) -> Flags:
        """A collection is relevant to a query that shares a label with it, or has it as one."""
        found, holders = self._collections, dict[str, list[int]]()
        for column, id in enumerate(found.ids):
            if found.query_ids is None:
                labels = found.labels.get(id, set())
            else:
                labels = {id} | (set() if id in found.query_ids else found.labels.get(id, set()))
            for label in labels:
                holders.setdefault(label, []).append(column)
        relevant = np.zeros((len(self._queries), len(found.ids)), bool)
        for row, id in enumerate(self._queries):
            for label in found.labels.get(id, ()):
                relevant[row, holders.get(label, [])] = True
        if found.query_ids is None:
            np.fill_diagonal(relevant, False)
        if self._data.labels and not relevant.any():
            raise InputError(
                f"By {self._data.labels}, no collection is relevant to any query. Its ids must be "
                f"those of the collections, such as {self._queries[0]!r}."
            )
        return relevant

    def stages(self, variant: Variant) -> dict[str, str]:
        sources = [self._collections.fingerprint, variant.settings.model_dump(), self._code]
        return {STAGE: f"{run_folder.STAGES_FOLDER}/{STAGE}-{digests.of_value(sources)}"}

    def build(self, variant: Variant, folder: Path, workers: Workers) -> list[str]:
        stage = folder / self.stages(variant)[STAGE]
        record = finished = run_folder.finished_record(stage)
        if record is None:
            notify(f"Running {STAGE}")
            started = time.perf_counter()
            left_out: list[str] = []
            with warnings_to(left_out.append):
                scores = self._scores(variant)
            with replacing(stage / SCORES_FILE) as stream:
                np.save(stream, scores, allow_pickle=False)
            report = Report({"pairs": scores.size}, left_out=left_out)
            record = run_folder.finish(stage, report, time.perf_counter() - started)
        self.notes += record.left_out
        self._built.add(variant.name)
        return [] if finished else [STAGE]

    def _scores(self, variant: Variant) -> Floats:
        """An empty query's row is NaN. An undefined score is -inf, so that it ranks last."""
        hierarchy, stored, queries = self._collections.bags()
        chosen = variant.settings.model_dump(include=INDEX_KEYS)
        index = CollectionIndex(hierarchy, stored, unknown=self._data.unknown, **chosen)
        usable, _ = index.usable(queries)
        if not usable:
            raise InputError("Every query is empty. Check that the hierarchy has their elements.")
        scores = np.full((len(queries), len(stored)), np.nan)
        for row, id in enumerate(track(queries, "scores", len(queries), "query")):
            if id in usable:
                found = index.scores(usable[id], **_scoring(variant))
                scores[row] = np.nan_to_num(found, nan=-np.inf)
        if self._collections.query_ids is None:
            np.fill_diagonal(scores, np.nan)
        return scores

    def _orders(self, variant: Variant, folder: Path) -> tuple[Ints, Ints]:
        """The queries that are not empty, and the ranking of each."""
        scores = np.load(folder / self.stages(variant)[STAGE] / SCORES_FILE)
        rows = np.flatnonzero(~np.isnan(scores).all(axis=1))
        return rows, rankings(scores[rows])

    def trials(self, variant: Variant, folder: Path) -> list[Trial]:
        rows, order = self._orders(variant, folder)
        template = Trial("", "all", "", "", rows.tolist(), len(self._queries), mean_of(np.zeros(0)))
        relevant = np.take_along_axis(self._relevant[rows], order, axis=1)
        judged = relevant.any(axis=1)
        found = retrieval(relevant[judged], self._top) if judged.any() else {}
        ids = rows[judged].tolist()
        trials = [
            replace(template, task="retrieval", metric=name, ids=ids, statistic=mean_of(values))
            for name, values in found.items()
        ]
        for reference in self._references:
            if reference.name in self._built and reference is not variant:
                moves = displacements(self._orders(reference, folder)[1], order)
                falls = mean_of(moves[:, : self._top].clip(min=0).mean(axis=1))
                task, metric = f"agreement with {reference.name}", f"top-{self._top} distance"
                trial = replace(template, task=task, metric=metric, statistic=falls)
                trials.append(replace(trial, bounds=(0, order.shape[1] - 1)))
        return trials

    def chapters(self, finished: list[Variant], folder: Path) -> list[Chapter]:
        orders = {variant.name: self._orders(variant, folder)[1] for variant in finished}
        drawn, rows = [], []
        for name in (reference.name for reference in self._references):
            if name not in orders or len(orders) < 2:
                continue
            moves = {other: displacements(orders[name], o) for other, o in orders.items()}
            tops = {other: top_k_curve(m) for other, m in moves.items()}
            windows = {other: window_curve(m, self._top) for other, m in moves.items()}
            of_tops = f"Top-K distance from {name} (Figure 8)."
            of_windows = f"Distance from {name} in a window of {self._top} ranks (Figure 9)."
            draw = partial(plots.curves, y="ranks moved", hidden=name)
            drawn += [
                Plot(f"top-k-{name}", of_tops, draw(tops, "K")),
                Plot(f"window-{name}", of_windows, draw(windows, "first rank of the window")),
            ]
            rows += [
                {
                    "reference": f"from {name}",
                    "variant": other,
                    "largest top-K": tops[other].max(),
                    "first window": window[0],
                    "middle window": window[len(window) // 2],
                    "last window": window[-1],
                }
                for other, window in windows.items()
                if other != name
            ]
        text = (
            f"{len(self._queries):,} queries, of {self._collections.available:,} in all, each rank "
            f"{next(iter(orders.values())).shape[1]:,} collections. A distance is how many ranks "
            "the reference's results move under another variant, on average (Ganesan, "
            "Garcia-Molina and Widom 2003, section 5.1.1)."
        )
        tables = [Table("rank-distances", "Points of the curves", rows)] if rows else []
        return [Chapter("Rank distances", text, drawn, tables, leads=True)]


def _scoring(variant: Variant) -> dict[str, Any]:
    """The measure and its options, without the settings of the index."""
    options = variant.settings.model_dump(exclude=INDEX_KEYS)
    measure = collection_measure(options.pop("measure"))
    return {"measure": measure, **used_by(measure, options)}


def _refuse_unused(design: Design) -> None:
    """A value is sound if one of the variants that have it uses it."""
    if design.settings.parses:
        raise InputError("parses has no effect on an experiment on collections. Drop it.")
    for key in USED_BY:
        holders = defaultdict(list)
        for variant in design.variants:
            if (value := getattr(variant.settings, key)) != getattr(Scoring(), key):
                holders[value].append(variant)
        for value, variants in holders.items():
            with at(f"Variant {variants[0].name!r}"):
                refuse_unused((_scoring(variant)["measure"] for variant in variants), {key: value})
