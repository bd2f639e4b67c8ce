"""Many texts, to search and to find near-duplicates in."""

import json
import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any, ClassVar, Self, Unpack, cast

import numpy as np

from ifsm.base.arrays import Floats, Strings, largest
from ifsm.base.errors import InputError, UnknownTermError, at, choose, did_you_mean, positive
from ifsm.base.notices import notify, track, warn
from ifsm.base.workers import Workers
from ifsm.documents.comparer import DocumentComparer, measure_for, side_of
from ifsm.documents.hits import Hit
from ifsm.documents.hybrid import HYBRID, Hybrid, Query
from ifsm.documents.links import Links, links_for
from ifsm.documents.passages import Passages
from ifsm.documents.postings import Postings
from ifsm.documents.saved import SavedDocuments, SavedTexts
from ifsm.documents.search import Searcher
from ifsm.documents.texts import DEFAULT_PARSER, as_text, unusable
from ifsm.english.stems import has_terms
from ifsm.neural import vectors
from ifsm.neural.encoder import LONGEST_READ, MINILM, WIDTH
from ifsm.store.indexes import Saveable, decoded, encoded

if TYPE_CHECKING:
    from ifsm.collections.index import CollectionIndex
    from ifsm.documents.comparison import Side
    from ifsm.documents.named import NamedMeasures
    from ifsm.measures.collections import MeasureOptions
    from ifsm.model.model import Model

MOST_CELLS = 1_000_000_000

Documents = Mapping[Any, str] | Iterable[str]
Scored = list[tuple[Any, float]]


class DocumentIndex(DocumentComparer, Saveable):
    """Documents to search. Their IDF also weighs the words of any two texts that it compares.

    ids: the documents' ids, in the order given.

    >>> index = DocumentIndex({"a": "The physician left.", "b": "A storm hit the town."})
    >>> index.hits("doctor", topn=1)[0].excerpt
    'The [physician] left.'
    """

    CONTENT = "documents"
    FORMATS: ClassVar = {1: SavedTexts, 2: SavedDocuments}
    _SYMMETRY = "none"

    def __init__(
        self,
        documents: Documents,
        *,
        weights: str = "idf",
        parser: str = DEFAULT_PARSER,
        model: "Model | str | os.PathLike[str] | None" = None,
        encoder: str = MINILM.name,
        measure: str = HYBRID,
        jobs: int | None = None,
    ) -> None:
        """Index {id: text}, a list of texts by position, or a data frame.

        weights: "idf" weighs a word by how few documents have it; "rarity" only by English.
        measure: the one to prepare now. Any other is prepared when it is first used.
        jobs: how many processes encode the passages. By default up to four.
        """
        scheme = choose("weighting", weights, {"idf": "idf", "rarity": "uniform"})
        super().__init__(parser=parser, model=model, encoder=encoder)
        self._start(SavedTexts(encoded([]), Strings.of([]), Strings.of([])), scheme, jobs)
        self.add(documents)
        self.prepare(measure)

    def _start(self, saved: SavedTexts, scheme: str, jobs: int | None = None) -> None:
        self.ids, self._texts, self._words = decoded(saved.ids), saved.texts, saved.words
        self._scheme, self._workers, self._lock = scheme, Workers(jobs), RLock()
        self._postings: Postings | None = None
        self._links, self._has_links = Links.of(), False
        if isinstance(saved, SavedDocuments):
            self._passages, self._postings = saved.passages, saved.postings
            self._links, self._has_links = saved.links, True
        else:
            self._passages = Passages.of(saved.texts, [()] * len(saved.texts))

    def add(self, documents: Documents) -> None:
        """Add {id: text}, or a list whose positions go on from the last. Only these are encoded.

        >>> index.add({"c": "The bread is fresh."})
        >>> list(index.ids)
        ['a', 'b', 'c']
        """
        from ifsm.collections.bag import listed
        from ifsm.collections.index import by_id
        from ifsm.documents.readers import read_documents
        from ifsm.files.frames import is_frame

        given = read_documents(documents) if is_frame(documents) else documents
        texts = {id: as_text(text) for id, text in by_id(given, "documents", "text", len(self))}
        if repeated := [id for id in texts if id in self._row_of]:
            raise InputError(f"The index has these ids already: {listed(repeated)}. Give new ones.")
        places = getattr(given, "places", {})
        passages = Passages.of(texts.values(), (places.get(id, ()) for id in texts))
        with self._lock:
            self._texts += Strings.of(texts.values())
            self.ids, self._passages = self.ids + list(texts), self._passages + passages
            self._has_links &= self._model_folder is None
            for name in ("texts", "empty", "_row_of", "_searcher", "_named"):
                vars(self).pop(name, None)
        if empty := [id for id in self.empty if id in texts]:
            warn(f"{len(empty):,} document(s) have no usable word and score 0: {listed(empty)}.")

    def prepare(self, measure: str = HYBRID) -> None:
        """Do now what the first query under a measure would have to. `save` keeps the work.

        >>> index.prepare()
        >>> index.save("prepared-index")
        """
        with self._lock:
            _ = self._searcher if measure_for(measure, {}) == HYBRID else self._named

    @cached_property
    def texts(self) -> dict[Any, str]:
        """Each document's text, by id."""
        return dict(zip(self.ids, self._texts, strict=True))

    @cached_property
    def empty(self) -> list[Any]:
        """The ids of documents without a usable word, which score 0."""
        return [self.ids[row] for row in np.flatnonzero(np.diff(self._passages.offsets) == 0)]

    @classmethod
    def load(
        cls,
        folder: str | os.PathLike[str],
        *,
        model: "Model | str | os.PathLike[str] | None" = None,
        encoder: str | None = None,
        jobs: int | None = None,
    ) -> Self:
        """With a `model`, its present thesaurus takes the place of the one that was saved.

        >>> index.save("notes-index")
        >>> list(ifsm.DocumentIndex.load("notes-index").ids)
        ['a', 'b']
        """
        index = object.__new__(cls)
        saved, settings = index._open(Path(folder).expanduser())
        with at(folder):
            index.__setstate__((saved, settings | ({"encoder": encoder} if encoder else {})))
            index._workers = Workers(jobs)
            if model is not None:
                DocumentComparer.__init__(
                    index, parser=index._parser, model=model, encoder=index._encoder_name
                )
                index._has_links = False
                if settings.get("decisions") and not index._has_decisions:
                    warn("This index had your decisions. To keep them, give --decisions too.")
                # A parse has the phrases of its model.
                index._words = index._words if settings["model"] else Strings.of([])
        if not isinstance(saved, SavedDocuments):
            notify(
                "This index is from an earlier ifsm, so the default measure encodes it at each "
                f"start. To keep that work, run: ifsm documents index --index {folder}"
            )
        return index

    def __getstate__(self) -> tuple[SavedDocuments, dict[str, Any]]:
        self.prepare()
        if 0 < len(self._words) < len(self):
            self.prepare("bgm")
        texts = encoded(self.ids), self._texts, self._words
        return SavedDocuments(*texts, self._passages, self._searcher.postings, self._links), {
            "weights": self._scheme,
            "parser": self._parser,
            "model": self._model_folder,
            "decisions": self._has_decisions,
            "encoder": self._encoder_name,
        }

    def __setstate__(self, state: tuple[SavedTexts, dict[str, Any]]) -> None:
        saved, settings = state
        super().__init__(parser=settings["parser"], encoder=settings.get("encoder", MINILM.name))
        self._model_folder, self._has_decisions = settings["model"], bool(settings.get("decisions"))
        self._start(saved, settings["weights"])

    def __len__(self) -> int:
        return len(self.ids)

    def scores(
        self, query: str, measure: str | None = None, **options: "Unpack[MeasureOptions]"
    ) -> Floats:
        """The similarity of a text to each document, in the order of `ids`.

        >>> a, b = index.scores("doctor").tolist()
        >>> a > b
        True
        """
        if (name := measure_for(measure, options, is_search=True)) != HYBRID:
            return self._bags.scores(self._named.query(as_text(query)), name, **_both_ways(options))
        return self._searcher.scores(self._asked(query))[0]

    def search(
        self,
        query: str,
        measure: str | None = None,
        topn: int = 10,
        **options: "Unpack[MeasureOptions]",
    ) -> Scored:
        """Exactly the `topn` best of `scores`, as (id, score). Ties keep the order of `ids`.

        >>> [id for id, score in index.search("bad weather", topn=1)]
        ['b']
        """
        if (name := measure_for(measure, options, is_search=True)) != HYBRID:
            return self._bags.search(
                self._named.query(as_text(query)), name, topn, **_both_ways(options)
            )
        scores = self.scores(query)
        return [
            (self.ids[row], float(scores[row])) for row in largest(scores, positive(topn, "topn"))
        ]

    def hits(self, query: str, topn: int = 10) -> list[Hit]:
        """As `search`, each with the passage that matched, its place and the matching words.

        >>> index.hits("storms", topn=1)[0].excerpt
        'A [storm] hit the town.'
        """
        scores, of_passages = self._searcher.scores(queries := self._asked(query))
        return [
            self._searcher.hit(self.ids[row], row, float(scores[row]), queries, of_passages)
            for row in largest(scores, positive(topn, "topn")).tolist()
        ]

    def neighbors(
        self,
        id: Hashable,
        measure: str | None = None,
        topn: int = 10,
        **options: "Unpack[MeasureOptions]",
    ) -> Scored:
        """`search` for the document `id`, which is itself left out.

        >>> index.add({"c": "The doctor went away."})
        >>> [id for id, score in index.neighbors("a", topn=1)]
        ['c']
        """
        if (name := measure_for(measure, options, is_search=True)) != HYBRID:
            return self._bags.neighbors(id, name, topn, **_both_ways(options))
        if not isinstance(id, Hashable) or id not in self._row_of:
            near = did_you_mean(str(id), map(str, self.ids))
            raise UnknownTermError(f"No document has the id {id!r}.{near}")
        if id in self.empty:
            raise InputError(f"The document {id!r} is empty, so nothing is similar to it.")
        scores = self._searcher.row(own := self._row_of[id])
        rows = [row for row in largest(scores, positive(topn, "topn") + 1) if row != own][:topn]
        return [(self.ids[row], float(scores[row])) for row in rows]

    def matrix(
        self,
        measure: str | None = None,
        *,
        distance: bool = False,
        **options: "Unpack[MeasureOptions]",
    ) -> Floats:
        """All pairs. With `distance`, 1 - similarity, for metric="precomputed".

        >>> index.matrix().shape
        (2, 2)
        """
        from ifsm.documents.comparison import CAPPED_FROM, combined, symmetry_in
        from ifsm.measures.collections import SYMMETRIES

        if (name := measure_for(measure, options)) != HYBRID:
            return self._bags.matrix(name, distance=distance, **options)
        if len(self) ** 2 > MOST_CELLS:
            raise InputError(
                f"A matrix of {len(self):,} documents has more than the limit of {MOST_CELLS:,} "
                "cells. Use neighbors, or duplicates."
            )
        symmetry, texts = symmetry_in(options, "mean"), list(self._texts)
        found = np.empty((len(self), len(self)))
        for row in track(range(len(self)), "Scoring", len(self), "row"):
            found[row] = self._searcher.row(row)
        for row in range(len(self) if symmetry != "none" else 0):
            both = SYMMETRIES[symmetry](found[row, row:], found[row:, row])
            for n in np.flatnonzero(both > CAPPED_FROM)[1:].tolist():
                both[n] = combined(both[n], both[n], symmetry, texts[row], texts[row + n])[0]
            found[row, row:] = found[row:, row] = both
        if distance:
            np.fill_diagonal(np.subtract(1, found, out=found), 0)
        return found

    def duplicates(
        self, least: float = 0.9, measure: str | None = None, **options: "Unpack[MeasureOptions]"
    ) -> list[tuple[Any, Any, float]]:
        """Every pair that scores `least` or more, as (id, id, score), the most alike first.

        Under `hybrid`, two that differ in a negation, an opposite, a number or a unit are no pair.

        >>> index.add({"c": "A storm hit the town!"})
        >>> [(first, second) for first, second, score in index.duplicates()]
        [('b', 'c')]
        """
        from ifsm.documents.comparison import duplicates_among, symmetry_in

        if not 0 < least <= 1:
            raise InputError(f"The least score must be above 0 and at most 1, not {least!r}.")
        if (name := measure_for(measure, options)) == HYBRID:
            symmetry = symmetry_in(options, "mean")
            pairs = duplicates_among(
                self._searcher.close_pairs(least), self._texts, least, symmetry
            )
        else:
            from ifsm.documents.named import duplicates_in

            pairs = duplicates_in(self._bags, least, name, options)
        ranked = sorted(pairs, key=lambda pair: (-pairs[pair], pair))
        return [(self.ids[a], self.ids[b], pairs[a, b]) for a, b in ranked]

    def _asked(self, query: str) -> list[Query]:
        if not has_terms(text := as_text(query)):
            raise unusable("query", text)
        return self._searcher.queries(text)

    def _prepared(self, texts: list[str]) -> tuple[Hybrid, list["Side"]]:
        return self._searcher.hybrid, [side_of(self._searcher.hybrid, text) for text in texts]

    def _queries(self, hybrid: Hybrid, own: "Side", other: "Side", is_search: bool) -> list[Query]:
        found = super()._queries(hybrid, own, other, is_search)
        return [self._searcher.widened(found[0])] if is_search and len(found) == 1 else found

    @cached_property
    def _row_of(self) -> dict[Any, int]:
        return {id: row for row, id in enumerate(self.ids)}

    @cached_property
    def _searcher(self) -> Searcher:
        with self._lock:
            postings, count = self._postings, len(self._passages.starts)
            if postings is None or len(postings.lengths) < count or not self._has_links:
                postings = self._postings = self._indexed(postings)
            hybrid = Hybrid(
                self._encoder, self._links, postings, self._scheme == "idf", postings.mean_length
            )
            return Searcher(hybrid, postings, self._passages, self._texts)

    def _indexed(self, earlier: Postings | None) -> Postings:
        """Finding the terms again is quick. Only new passages and words are encoded."""
        texts = list(self._passages.texts(self._texts))
        if not self._has_links and self._model:
            self._links = links_for(self._model, texts)
        self._has_links = True
        old = earlier.vectors.rows if earlier else np.zeros((0, WIDTH), np.int8)
        known = earlier.vectors_by_word() if earlier else {}

        def encode(new: Sequence[str]) -> vectors.Stored:
            return vectors.encoded(self._encoder, new, self._workers.map, LONGEST_READ)

        def of_words(words: Sequence[str]) -> vectors.Stored:
            new = [word for word in words if word not in known]
            known.update(zip(new, encode(new), strict=True))
            return np.array([known[word] for word in words], np.int8).reshape(-1, WIDTH)

        rows = np.concatenate([old, encode(texts[len(old) :])])
        return Postings.of(texts, rows, self._links.finder, of_words)

    @cached_property
    def _named(self) -> "NamedMeasures":
        from ifsm.documents.named import NamedMeasures

        with self._lock:
            named, stored = (
                NamedMeasures(self._parser, self._model),
                list(map(json.loads, self._words)),
            )
            if new := list(self._texts)[len(stored) :]:
                stored += (read := named.read(new))
                self._words += Strings.of(map(json.dumps, read))
            named.hold(self.ids, stored, self._scheme)
            return named

    @property
    def _bags(self) -> "CollectionIndex":
        return cast("CollectionIndex", self._named.index)


def _both_ways(options: "MeasureOptions") -> "MeasureOptions":
    from ifsm.documents.named import DEFAULTS

    return DEFAULTS | options
