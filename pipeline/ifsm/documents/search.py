"""All documents of an index under `hybrid`: against a query, and against each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ifsm.base.arrays import Floats, Ints, Strings, largest
from ifsm.base.notices import track
from ifsm.documents.hits import Hit, marks_of
from ifsm.documents.hybrid import Hybrid, Query, passage_vector, rounded
from ifsm.documents.passages import Passages, passages_in
from ifsm.documents.postings import Postings

CELLS_AT_ONCE = 20_000_000


@dataclass(frozen=True, eq=False)
class Searcher:
    hybrid: Hybrid
    postings: Postings
    passages: Passages
    texts: Strings

    def queries(self, text: str) -> list[Query]:
        """One for each of the text's passages. A short text is widened by its first hits."""
        texts, hybrid = [text[start:end] for start, end in passages_in(text)], self.hybrid
        found = [hybrid.query(own, passage_vector(hybrid.encoder, own)) for own in texts]
        return [self.widened(found[0])] if len(found) == 1 else found

    def widened(self, query: Query) -> Query:
        if not len(self.postings.lengths):
            return query
        scores = self.hybrid.scores(query, self.postings)
        hits = largest(scores, self.hybrid.weights.hits)
        return self.hybrid.widened(query, scores, hits, list(map(self.passage, hits.tolist())))

    def scores(self, queries: Sequence[Query]) -> tuple[Floats, Floats]:
        """Of each document, and of each passage. A passage of the query takes its best match."""
        whole = sum(query.length for query in queries)
        of_documents = np.zeros(len(self._filled), np.float32)
        of_passages = np.zeros(len(self.postings.lengths), np.float32)
        for query in queries:
            own = self.hybrid.scores(query, self.postings) * np.float32(query.length / whole)
            is_plain = len(own) == len(of_documents)
            of_documents += own if is_plain else np.maximum.reduceat(own, self._firsts)
            of_passages += own
        found = np.zeros(len(self.texts))
        found[self._filled] = of_documents
        return rounded(found), of_passages

    def hit(
        self, id: object, row: int, score: float, queries: Sequence[Query], of_passages: Floats
    ) -> Hit:
        first, end = self.passages.offsets[row : row + 2].tolist()
        if first == end:
            return Hit(id, score, self.texts[row], "", ())
        best = first + int(of_passages[first:end].argmax())
        text = self.passage(best)
        marks = marks_of(self.hybrid, queries, self.postings, best, text)
        return Hit(id, score, text, self.passages.places[best], tuple(marks))

    def passage(self, number: int) -> str:
        text = self.texts[int(np.searchsorted(self.passages.offsets, number, "right")) - 1]
        return text[self.passages.starts[number] : self.passages.ends[number]]

    def row(self, row: int) -> Floats:
        """One document against each, without first hits."""
        text, spans = self.texts[row], self.passages
        numbers, vectors = range(*spans.offsets[row : row + 2]), self.postings.vectors.rows
        queries = [
            self.hybrid.query(text[spans.starts[n] : spans.ends[n]], vectors[n]) for n in numbers
        ]
        return self.scores(queries)[0] if queries else np.zeros(len(self.texts))

    def close_pairs(self, least: float) -> Iterator[tuple[int, int, float, float]]:
        """Each two of which one scores `least` against the other, with the scores both ways."""
        found: dict[tuple[int, int], float] = {}
        for row in track(
            rows := self._may_be_close(least).tolist(), "Comparing", len(rows), "text"
        ):
            scores = self.row(row)
            found |= {
                (row, n): scores[n] for n in np.flatnonzero(scores >= least).tolist() if n != row
            }
        lacking: dict[int, list[int]] = {}
        for a, b in (pair for pair in found if pair[::-1] not in found):
            lacking.setdefault(b, []).append(a)
        for row, others in lacking.items():
            found |= zip(((row, n) for n in others), self.row(row)[others].tolist(), strict=True)
        return (
            (a, b, float(score), float(found[b, a])) for (a, b), score in found.items() if a < b
        )

    def _may_be_close(self, least: float) -> Ints:
        """Those with a passage that the encoder puts near enough to one of another document."""
        of_words, vectors = self.hybrid.words_share, self.postings.vectors
        units = vectors.rows / vectors.norms[:, None]
        owners = np.repeat(np.arange(len(self.texts)), np.diff(self.passages.offsets))
        is_close, size = np.zeros(len(units), bool), CELLS_AT_ONCE // max(len(units), 1) + 1
        for start in range(0, len(units), size):
            some = slice(start, start + size)
            near = units[some] @ units[start:].T >= (least - of_words) / (1 - of_words) - 1e-4
            near = (near | (least <= of_words)) & (owners[some, None] != owners[start:])
            is_close[some] |= near.any(axis=1)
            is_close[start:] |= near.any(axis=0)
        return np.unique(owners[is_close])

    @cached_property
    def _filled(self) -> Ints:
        return np.flatnonzero(np.diff(self.passages.offsets))

    @cached_property
    def _firsts(self) -> Ints:
        return self.passages.offsets[self._filled]
