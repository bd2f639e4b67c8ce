"""Many collections, ready to be scored against a query or against each other."""

import os
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import permutations
from pathlib import Path
from typing import Any, ClassVar, Self, Unpack

import numpy as np

from ifsm.base.arrays import Floats, Ragged, Strings
from ifsm.base.errors import InputError, UnknownTermError, did_you_mean, positive
from ifsm.base.notices import track, warn
from ifsm.collections.agreement import Agreement, displacements, distances
from ifsm.collections.bag import Bag, BagLike, Entries, listed, resolve
from ifsm.collections.comparer import Comparer
from ifsm.collections.ranking import best, top_of
from ifsm.collections.readers import read_collections
from ifsm.collections.saved import SavedCollections, SavedHierarchy
from ifsm.collections.weights import NodeValues
from ifsm.files.frames import is_frame
from ifsm.hierarchy.names import NamedDag
from ifsm.measures.bags import Bags
from ifsm.measures.collections import (
    SYMMETRIES,
    Measure,
    MeasureOptions,
    collection_measure,
    refuse_unused,
    used_by,
)
from ifsm.store.indexes import Saveable, decoded, encoded

MAX_MATRIX_CELLS = 1_000_000_000
CELLS_IN_A_CHUNK = 4_000_000
MATRIX_DEFAULTS: MeasureOptions = {"symmetry": "mean"}

Hits = list[tuple[Any, float]]


class CollectionIndex(Comparer, Saveable):
    """Collections over one hierarchy. Queries may run in several threads at once.

    ids: the collections' ids, in the order given.
    names: the names that their file gave them, by id.
    skipped: the copies of each element that unknown="skip" left out.
    empty: the ids of collections without elements or weight, which score 0.

    The examples of the methods use this `index`:

    >>> tree = ifsm.Hierarchy.from_paths(["jazz/bebop", "jazz/swing", "rock/punk"])
    >>> index = ifsm.CollectionIndex(tree, {"a": ["bebop"], "b": ["swing"], "c": ["punk"]})
    """

    KIND, CONTENT = "collection", "collections"
    FORMATS: ClassVar = {1: SavedCollections}

    def __init__(
        self,
        hierarchy: NamedDag,
        collections: Mapping[Any, BagLike] | Iterable[BagLike],
        *,
        weights: NodeValues = None,
        depth: NodeValues = None,
        unknown: str = "error",
        information: NodeValues = None,
    ) -> None:
        """Index {id: collection}, or a list of collections by position. See `Comparer`."""
        if is_frame(collections):
            collections = read_collections(collections, hierarchy, unknown=unknown)
        bags = by_id(collections, "collections", "elements")
        ids = [id for id, _ in bags]
        entries = resolve(hierarchy, (bag for _, bag in bags), unknown, ids)
        self.names: dict[Any, str] = dict(getattr(collections, "names", {}))
        self._given = {"weights": weights, "depth": depth, "information": information}
        self._set_up(hierarchy, ids, entries, unknown)
        self._note_empty(self.empty)

    def _set_up(
        self,
        hierarchy: NamedDag,
        ids: list[Any],
        entries: Entries,
        unknown: str,
        saved: Floats | None = None,
    ) -> None:
        """`saved` is the information content of a saved index, whose entries are in order too."""
        settings = self._given | ({} if saved is None else {"information": saved})
        super().__init__(hierarchy, unknown=unknown, stored=entries, **settings)
        if saved is None:
            order = self._unsorted(entries).order()
            elements = Ragged(entries.elements.offsets, entries.elements.values[order])
            entries = Entries(
                elements, entries.counts[order], entries.amounts[order], entries.skipped
            )
        self.ids, self._entries, self.skipped = ids, entries, entries.skipped
        self._statistics.weighted = self._bags = self._unsorted(entries)
        if self._depths_are_given and saved is None:
            self._check_depths(self._bags)
        self.empty = [ids[row] for row in np.flatnonzero(self._bags.totals == 0)]

    def _note_empty(self, ids: list[Any]) -> None:
        if ids:
            warn(f"{len(ids):,} {self.KIND}(s) are empty and score 0: {listed(ids)}.")

    def add(self, collections: Mapping[Any, BagLike] | Iterable[BagLike]) -> None:
        """Add {id: collection}, or a list whose positions go on from the last.

        Scores are then those of an index made of all at once. Each call takes time in proportion
        to the whole index, so add many together, and not while other threads query it.

        >>> index.add({"d": ["punk", "swing"]})
        >>> list(index.ids)
        ['a', 'b', 'c', 'd']
        """
        if is_frame(collections):
            collections = read_collections(collections, self.hierarchy, unknown=self.unknown)
        bags = by_id(collections, "collections", "elements", len(self))
        ids = [id for id, _ in bags]
        if repeated := [id for id in ids if id in self._row_of]:
            raise InputError(f"The index has these ids already: {listed(repeated)}. Give new ones.")
        new = resolve(self.hierarchy, (bag for _, bag in bags), self.unknown, ids)
        grown = object.__new__(type(self))
        grown._given, grown.names = (
            self._given,
            self.names | dict(getattr(collections, "names", {})),
        )
        grown._set_up(self.hierarchy, self.ids + ids, self._entries + new, self.unknown)
        self._note_empty(grown.empty[len(self.empty) :])
        grown._arrays_folder = self._arrays_folder
        self.__dict__ = vars(grown)

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        """Open an index that `save` wrote.

        >>> index.save("saved-index")
        >>> ifsm.CollectionIndex.load("saved-index").search(["punk"], topn=1)
        [('c', 1.0)]
        """
        index = object.__new__(cls)
        index.__setstate__(index._open(Path(folder).expanduser()))
        return index

    def __getstate__(self) -> tuple[SavedCollections, dict[str, Any]]:
        given, entries = self._given, self._entries
        schemes = {
            key: given[key] for key in ("weights", "depth") if isinstance(given[key], str | None)
        }
        arrays = SavedCollections(
            SavedHierarchy.of(self.hierarchy),
            encoded(self.ids),
            Strings.of(self.names.get(id, "") for id in (self.ids if self.names else ())),
            entries.elements,
            entries.counts,
            entries.amounts,
            self._statistics.information,
            np.zeros(0) if "weights" in schemes else self._all_weights(),
            np.zeros(0) if "depth" in schemes else self._depths,
        )
        return arrays, {
            "schemes": schemes,
            "unknown": self.unknown,
            "skipped": dict(self.skipped),
            "information_is_given": given["information"] is not None,
            "is_wordnet": self.hierarchy.lookup.has_every_word,
        }

    def __setstate__(self, state: tuple[SavedCollections, dict[str, Any]]) -> None:
        saved, settings = state
        ids, information = decoded(saved.ids), saved.information
        self._given = {"weights": saved.weights, "depth": saved.depth, **settings["schemes"]}
        self._given["information"] = information if settings["information_is_given"] else None
        self.names = {id: name for id, name in zip(ids, saved.names, strict=False) if name}
        entries = Entries(saved.elements, saved.counts, saved.amounts, Counter(settings["skipped"]))
        hierarchy = saved.hierarchy.restored(settings["is_wordnet"])
        self._set_up(hierarchy, ids, entries, settings["unknown"], information)

    def _all_weights(self) -> Floats:
        given = self._given["weights"]
        nodes = np.arange(len(self.hierarchy))
        return self._weights_of(nodes) if hasattr(given, "items") else np.asarray(given, float)

    def __contains__(self, id: object) -> bool:
        return isinstance(id, Hashable) and id in self._row_of

    def __getitem__(self, id: Hashable) -> Bag:
        """A stored collection, with the names of its nodes."""
        return self._entries.bag(self._row(id), self.hierarchy)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.ids)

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
        """The similarity of `bag` to each collection, in the order of `ids`.

        >>> index.scores(["bebop"]).tolist()
        [1.0, 0.5, 0.0]
        """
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
        """Exactly the `topn` best of `scores`, as (id, score). Ties keep the order of `ids`.

        >>> index.search(["swing"], topn=2)
        [('b', 1.0), ('a', 0.5)]
        """
        query = self._one(bag, unknown, "query")[0]
        return [hit[:2] for hit in self._ranked(query, None, measure, topn, False, options)]

    def ranking(
        self,
        query: BagLike,
        measure: str = "bgm",
        topn: int = 10,
        *,
        is_id: bool = False,
        **options: Unpack[MeasureOptions],
    ) -> list[tuple[Any, float, int]]:
        """`search`, or with `is_id` `neighbors`, with how many others have each result's score.

        >>> index.ranking(["punk"], topn=2)
        [('c', 1.0, 0), ('a', 0.0, 1)]
        """
        own = self._filled_row(query) if is_id else None
        bag = self._one(query, None, "query")[0] if own is None else self._bags.only(own)
        return self._ranked(bag, own, measure, topn, True, options)

    def _ranked(
        self,
        query: Bags,
        own: int | None,
        measure: str,
        topn: int,
        count_ties: bool,
        options: MeasureOptions,
    ) -> list[tuple[Any, float, int]]:
        chosen = Measure.of(measure, **options)
        found = best(chosen, query, self._bags, positive(topn, "topn"), own, count_ties)
        return [(self.ids[row], score, ties) for row, score, ties in found]

    def _filled_row(self, id: Any) -> int:
        if not self._bags.totals[row := self._row(id)]:
            raise InputError(f"The {self.KIND} {id!r} is empty, so nothing is similar to it.")
        return row

    def usable(self, queries: Mapping[Any, BagLike]) -> tuple[dict[Any, Bag], list[Any]]:
        """Many queries checked at once: those that can be searched, and the ids of empty ones.

        Unknown elements are then reported once, not for each query.

        >>> queries, empty = index.usable({"q1": ["bebop"], "q2": []})
        >>> list(queries), empty
        (['q1'], ['q2'])
        """
        entries = resolve(self.hierarchy, queries.values(), self.unknown, list(queries))
        totals = enumerate(zip(queries, self._unsorted(entries).totals, strict=True))
        usable = {id: entries.bag(row, self.hierarchy) for row, (id, total) in totals if total}
        return usable, [id for id in queries if id not in usable]

    def neighbors(
        self, id: Hashable, measure: str = "bgm", topn: int = 10, **options: Unpack[MeasureOptions]
    ) -> Hits:
        """`search` for the stored collection `id`, which is itself left out.

        >>> index.neighbors("a", topn=1)
        [('b', 0.5)]
        """
        own = self._filled_row(id)
        found = self._ranked(self._bags.only(own), own, measure, topn, False, options)
        return [hit[:2] for hit in found]

    def matrix(
        self, measure: str = "bgm", *, distance: bool = False, **options: Unpack[MeasureOptions]
    ) -> Floats:
        """All pairs, by default with symmetry="mean".

        With `distance`, 1 - similarity with a zero diagonal, for metric="precomputed".

        >>> index.matrix().tolist()
        [[1.0, 0.5, 0.0], [0.5, 1.0, 0.0], [0.0, 0.0, 1.0]]
        """
        chosen = _for_matrix(measure, distance, options)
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
                matrix[row, row:] = matrix[row:, row] = chosen.rounded(both)
        return _as_distances(matrix, 0) if distance else matrix

    def matrix_chunks(
        self, measure: str = "bgm", *, distance: bool = False, **options: Unpack[MeasureOptions]
    ) -> Iterator[Floats]:
        """The rows of `matrix`, some at a time, in bounded memory.

        >>> [row.tolist() for chunk in index.matrix_chunks(distance=True) for row in chunk]
        [[0.0, 0.5, 1.0], [0.5, 0.0, 1.0], [1.0, 1.0, 0.0]]
        """
        chunks = self._chunks(_for_matrix(measure, distance, options))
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

        >>> first = index.agreement(["rgm", "bgm:0.8"], topn=1)[0]
        >>> first.reference, first.measure, first.top_distance
        ('rgm', 'bgm:0.8', 0.0)
        """
        chosen = _with_own_betas(measures, options)
        if len(chosen) < 2:
            raise InputError("Agreement is between measures. Give at least two different ones.")
        queries = np.flatnonzero(self._bags.totals)
        if len(queries) < 2:
            raise InputError("Agreement needs at least two collections that are not empty.")
        if sample is not None and positive(sample, "sample") < len(queries):
            queries = queries[np.linspace(0, len(queries) - 1, sample).astype(int)]
        size = min(positive(topn, "topn"), len(self) - 1)
        sums = {pair: np.zeros(2) for pair in permutations(chosen, 2)}
        for row in track(queries.tolist(), "Ranking", len(queries), "query"):
            query = self._bags.only(row)
            orders = {
                name: top_of(np.delete(measure.scores(query, self._bags), row), len(self))
                for name, measure in chosen.items()
            }
            for reference, other in sums:
                moved = displacements(orders[reference][None], orders[other][None])
                sums[reference, other] += distances(moved, positive(start, "start"), size)
        return [Agreement(*pair, *(total / len(queries)).tolist()) for pair, total in sums.items()]

    def _chunks(self, measure: Measure) -> Iterator[tuple[int, Floats]]:
        size = max(1, CELLS_IN_A_CHUNK // len(self))
        for row in track(range(len(self)), "Scoring", len(self), "row"):
            if row % size == 0:
                chunk = np.zeros((min(size, len(self) - row), len(self)))
            if self._bags.totals[row]:
                chunk[row % size] = measure.scores(self._bags.only(row), self._bags)
            elif measure.name == "likelihood":
                chunk[row % size] = np.nan
            if row % size == len(chunk) - 1:
                yield row - row % size, chunk

    @cached_property
    def _row_of(self) -> dict[Any, int]:
        return {name: row for row, name in enumerate(self.ids)}

    def _row(self, id: Hashable) -> int:
        if id not in self:
            near = did_you_mean(str(id), map(str, self.ids))
            raise UnknownTermError(f"No {self.KIND} has the id {id!r}.{near}")
        return self._row_of[id]


def _for_matrix(measure: str, distance: bool, options: MeasureOptions) -> Measure:
    chosen = Measure.of(measure, **(MATRIX_DEFAULTS | options))
    if distance and not chosen.is_bounded:
        raise InputError(f"This {chosen.name} may exceed 1, so it gives no distance. Drop that.")
    return chosen


def by_id(given: Any, kind: str, content: str, start: int = 0) -> list[tuple[Any, Any]]:
    """The items of a mapping, or of a list with their positions."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise InputError(f"Give the {kind} as {{id: {content}}}. ifsm.read_{kind} reads files.")
    if not (items := list(given.items() if hasattr(given, "items") else enumerate(given, start))):
        raise InputError(f"There are no {kind}. Give at least one.")
    return items


def _as_distances(rows: Floats, start: int) -> Floats:
    np.subtract(1, rows, out=rows)
    np.fill_diagonal(rows[:, start:], 0)
    return rows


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
