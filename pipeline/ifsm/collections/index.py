"""Many collections, ready to be scored against a query or against each other."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import permutations
from numbers import Integral
from typing import Any, Unpack

import numpy as np

from ifsm.base.arrays import Floats
from ifsm.base.errors import InputError, UnknownTermError, did_you_mean
from ifsm.base.notices import track, warn
from ifsm.collections.agreement import Agreement, displacements, distances
from ifsm.collections.bag import Bag, BagLike, listed, resolve
from ifsm.collections.comparer import Comparer
from ifsm.collections.ranking import best, top_of
from ifsm.collections.weights import NodeValues
from ifsm.hierarchy.names import NamedDag
from ifsm.measures.collections import (
    SYMMETRIES,
    Measure,
    MeasureOptions,
    collection_measure,
    refuse_unused,
    rounded,
    used_by,
)

MAX_MATRIX_CELLS = 1_000_000_000
CELLS_IN_A_CHUNK = 4_000_000
MATRIX_DEFAULTS: MeasureOptions = {"symmetry": "mean"}

Hits = list[tuple[Any, float]]


class CollectionIndex(Comparer):
    """Collections over one hierarchy. Queries may run in several threads at once.

    ids: the collections' ids, in the order given.
    skipped: the copies of each element that unknown="skip" left out.
    empty: the ids of collections without elements or weight, which score 0.
    """

    KIND = "collection"
    WHEN_EMPTY = "are empty"

    def __init__(
        self,
        hierarchy: NamedDag,
        collections: Mapping[Any, BagLike] | Iterable[BagLike],
        *,
        weights: NodeValues = None,
        depth: NodeValues = None,
        unknown: str = "error",
    ) -> None:
        """Index {id: collection}, or a list of collections by position. See `Comparer`."""
        bags = by_id(collections, "collections", "elements")
        self.ids: list[Any] = [id for id, _ in bags]
        entries = resolve(hierarchy, (bag for _, bag in bags), unknown, self.ids)
        super().__init__(hierarchy, weights=weights, depth=depth, unknown=unknown, stored=entries)
        self._bags = self.weighted(entries)
        self.skipped = entries.skipped
        self.empty = [self.ids[row] for row in np.flatnonzero(self._bags.totals == 0)]
        if self.empty:
            counted = f"{len(self.empty):,} {self.KIND}(s)"
            warn(f"{counted} {self.WHEN_EMPTY} and score 0: {listed(self.empty)}.")

    def __len__(self) -> int:
        return len(self.ids)

    def scores(
        self,
        bag: BagLike,
        measure: str = "bgm",
        *,
        unknown: str | None = None,
        **options: Unpack[MeasureOptions],
    ) -> Floats:
        """The similarity of `bag` to each collection, in the order of `ids`."""
        chosen = Measure.of(measure, **options)
        return chosen.scores(self._one(bag, unknown, "query")[0], self._bags)

    def search(
        self,
        bag: BagLike,
        measure: str = "bgm",
        topn: int = 10,
        *,
        unknown: str | None = None,
        **options: Unpack[MeasureOptions],
    ) -> Hits:
        """Exactly the `topn` best of `scores`, as (id, score). Ties keep the order of `ids`."""
        chosen = Measure.of(measure, **options)
        query = self._one(bag, unknown, "query")[0]
        rows, scores = best(chosen, query, self._bags, _positive(topn, "topn"))
        return [(self.ids[row], score) for row, score in zip(rows, scores.tolist(), strict=True)]

    def usable(self, queries: Mapping[Any, BagLike]) -> tuple[dict[Any, Bag], list[Any]]:
        """Many queries checked at once: those that can be searched, and the ids of empty ones.

        Unknown elements are then reported once, not for each query.
        """
        entries = resolve(self.hierarchy, queries.values(), self.unknown, list(queries))
        names = [self.hierarchy.names[node] for node in entries.elements.values.tolist()]
        counts, amounts = entries.counts.tolist(), (entries.counts * entries.amounts).tolist()
        usable = {}
        for row, (id, total) in enumerate(zip(queries, self.weighted(entries).totals, strict=True)):
            span = entries.elements.span(row)
            if total:
                usable[id] = Bag(
                    dict(zip(names[span], counts[span], strict=True)),
                    dict(zip(names[span], amounts[span], strict=True)),
                )
        return usable, [id for id in queries if id not in usable]

    def neighbors(
        self, id: Hashable, measure: str = "bgm", topn: int = 10, **options: Unpack[MeasureOptions]
    ) -> Hits:
        """`search` for the stored collection `id`, which is itself left out."""
        chosen, own = Measure.of(measure, **options), self._row(id)
        if not self._bags.totals[own]:
            raise InputError(f"The {self.KIND} {id!r} is empty, so nothing is similar to it.")
        rows, scores = best(chosen, self._bags.only(own), self._bags, _positive(topn, "topn") + 1)
        hits = zip(rows.tolist(), scores.tolist(), strict=True)
        return [(self.ids[row], score) for row, score in hits if row != own][:topn]

    def matrix(
        self, measure: str = "bgm", *, distance: bool = False, **options: Unpack[MeasureOptions]
    ) -> Floats:
        """All pairs, by default with symmetry="mean".

        With `distance`, 1 - similarity with a zero diagonal, for metric="precomputed".
        """
        chosen = Measure.of(measure, **(MATRIX_DEFAULTS | options))
        if len(self) ** 2 > MAX_MATRIX_CELLS:
            raise InputError(
                f"A matrix of {len(self):,} collections has more than the limit of "
                f"{MAX_MATRIX_CELLS:,} cells. Use matrix_chunks, or neighbors."
            )
        matrix = np.empty((len(self), len(self)))
        for start, chunk in self._chunks(replace(chosen, symmetry="none")):
            matrix[start : start + len(chunk)] = chunk
        if chosen.symmetry != "none":
            for row in range(len(self)):
                both = SYMMETRIES[chosen.symmetry](matrix[row, row:], matrix[row:, row])
                matrix[row, row:] = matrix[row:, row] = rounded(both)
        return _as_distances(matrix, 0) if distance else matrix

    def matrix_chunks(
        self, measure: str = "bgm", *, distance: bool = False, **options: Unpack[MeasureOptions]
    ) -> Iterator[Floats]:
        """The rows of `matrix`, some at a time, in bounded memory."""
        chunks = self._chunks(Measure.of(measure, **(MATRIX_DEFAULTS | options)))
        return (_as_distances(chunk, start) if distance else chunk for start, chunk in chunks)

    def agreement(
        self,
        measures: Sequence[str],
        topn: int = 10,
        start: int = 1,
        sample: int | None = None,
        **options: Unpack[MeasureOptions],
    ) -> list[Agreement]:
        """The top-K and window distances for each ordered pair of measures.

        Each collection in turn ranks the others; `sample` takes only that many, evenly spaced.
        The window has `topn` ranks from rank `start`. "bgm:0.8" names BGM with its own beta.
        """
        chosen = _with_own_betas(measures, options)
        if len(chosen) < 2:
            raise InputError("Agreement is between measures. Give at least two different ones.")
        queries = np.flatnonzero(self._bags.totals)
        if len(queries) < 2:
            raise InputError("Agreement needs at least two collections that are not empty.")
        if sample is not None and _positive(sample, "sample") < len(queries):
            queries = queries[np.linspace(0, len(queries) - 1, sample).astype(int)]
        size = min(_positive(topn, "topn"), len(self) - 1)
        sums = {pair: np.zeros(2) for pair in permutations(chosen, 2)}
        for row in track(queries.tolist(), "Ranking", len(queries), "query"):
            query = self._bags.only(row)
            orders = {
                name: top_of(np.delete(measure.scores(query, self._bags), row), len(self))
                for name, measure in chosen.items()
            }
            for reference, other in sums:
                moved = displacements(orders[reference][None], orders[other][None])
                sums[reference, other] += distances(moved, _positive(start, "start"), size)
        return [Agreement(*pair, *(total / len(queries)).tolist()) for pair, total in sums.items()]

    def _chunks(self, measure: Measure) -> Iterator[tuple[int, Floats]]:
        size = max(1, CELLS_IN_A_CHUNK // len(self))
        for row in track(range(len(self)), "Scoring", len(self), "row"):
            if row % size == 0:
                chunk = np.zeros((min(size, len(self) - row), len(self)))
            if self._bags.totals[row]:
                chunk[row % size] = measure.scores(self._bags.only(row), self._bags)
            if row % size == len(chunk) - 1:
                yield row - row % size, chunk

    @cached_property
    def _row_of(self) -> dict[Any, int]:
        return {name: row for row, name in enumerate(self.ids)}

    def _row(self, id: Hashable) -> int:
        if not isinstance(id, Hashable) or id not in self._row_of:
            near = did_you_mean(str(id), map(str, self.ids))
            raise UnknownTermError(f"No {self.KIND} has the id {id!r}.{near}")
        return self._row_of[id]


def by_id(given: Any, kind: str, content: str) -> list[tuple[Any, Any]]:
    """The items of a mapping, or of a list with their positions."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise InputError(f"Give the {kind} as {{id: {content}}}. ifsm.read_{kind} reads files.")
    if not (items := list(given.items() if hasattr(given, "items") else enumerate(given))):
        raise InputError(f"There are no {kind}. Give at least one.")
    return items


def _as_distances(rows: Floats, start: int) -> Floats:
    np.subtract(1, rows, out=rows)
    np.fill_diagonal(rows[:, start:], 0)
    return rows


def _positive(number: Any, name: str) -> int:
    if not (isinstance(number, Integral) and int(number) >= 1):
        raise InputError(f"{name} must be a whole number from 1 up, not {number!r}.")
    return int(number)


def _with_own_betas(spellings: Sequence[str], options: MeasureOptions) -> dict[str, Measure]:
    names = [collection_measure(spelling.partition(":")[0]) for spelling in spellings]
    refuse_unused(names, {**options, "symmetry": None})
    if options.get("beta") is not None and all(
        ":" in spelling for spelling, name in zip(spellings, names, strict=True) if name == "bgm"
    ):
        raise InputError("beta has no effect, because each bgm has its own. Drop it.")
    measures = {}
    for spelling, name in zip(spellings, names, strict=True):
        beta = spelling.partition(":")[2]
        try:
            own = {"beta": float(beta)} if beta else {}
        except ValueError:
            raise InputError(
                f"{spelling!r} needs a number after the colon, as in bgm:0.8."
            ) from None
        measures[spelling] = Measure.of(name, **(used_by(name, options) | own))
    return measures
