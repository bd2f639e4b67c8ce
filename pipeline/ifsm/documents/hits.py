"""What `hybrid` found in a passage: each word's match, and where the matches stand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ifsm.documents.hybrid import FIRST_HITS, Hybrid, Like, Query, Wanted
from ifsm.documents.passages import Span, sentences_in
from ifsm.documents.postings import Phrases, Postings
from ifsm.english.stems import TOKEN, term_of, terms_in

LONGEST_EXCERPT = 300
# A fainter match would only puzzle a reader.
LEAST_MARKED = 0.4


@dataclass(frozen=True)
class Hit:
    id: Any
    score: float
    passage: str
    """The part of the document that matched best."""
    place: str
    """Such as "line 12". A document that is one passage may have none."""
    marks: tuple[Span, ...]
    """Where in `passage` the matching words start and end."""

    @property
    def excerpt(self) -> str:
        """The sentences with most of the matching words, each of those in brackets."""
        sentences, text = list(sentences_in(self.passage)) or [(0, 0)], self.passage

        def window(start: int) -> Span:
            ends = [end for _, end in sentences if end > start] or [start]
            return start, max(
                end for end in ends if end - start <= LONGEST_EXCERPT or end == ends[0]
            )

        def marks_in(span: Span) -> list[Span]:
            return [
                (start, end) for start, end in self.marks if span[0] <= start and end <= span[1]
            ]

        def stems_marked(span: Span) -> int:
            return len({term.stem for a, b in marks_in(span) for term in terms_in(text[a:b])})

        windows = [window(start) for start, _ in sentences]
        first, last = max(windows, key=stems_marked)
        pieces, at = ["... " * bool(first)], first
        for start, end in marks_in((first, last)):
            pieces += [text[at:start], "[", text[start:end], "]"]
            at = end
        pieces += [text[at:last], " ..." * (last < sentences[-1][1])]
        return " ".join("".join(pieces).split())


def best_matches(
    hybrid: Hybrid, query: Query, passages: Postings, row: int
) -> Iterator[tuple[Wanted, Like | None, float]]:
    """Each word's best match in one passage, and what it adds to the score."""
    for wanted in query.wanted:
        found: list[tuple[Like | None, float]] = [(None, 0.0)]
        for like, holders, values in hybrid.matches(wanted, passages):
            found += [(like, value) for value in values[np.flatnonzero(holders == row)].tolist()]
        best, value = max(found, key=lambda own: own[1])
        yield wanted, best, wanted.share * value


def uses_in(text: str, stems: set[str]) -> Iterator[tuple[str, Span]]:
    """Of words and phrases."""
    tokens = list(TOKEN.finditer(text))
    terms = [term_of(token[0]) for token in tokens]
    for term, token in zip(terms, tokens, strict=True):
        if term.stem in stems and not term.is_stop:
            yield term.stem, token.span()
    for first, after, key in Phrases(stems).found_in(terms):
        yield key, (tokens[first].start(), tokens[after - 1].end())


def marks_of(
    hybrid: Hybrid, queries: Sequence[Query], passages: Postings, row: int, text: str
) -> list[Span]:
    """In order, and joined where they overlap."""
    likes = (like for query in queries for _, like, _ in best_matches(hybrid, query, passages, row))
    stems = {
        own.stem for own in likes if own and own.kind != FIRST_HITS and own.leafsim >= LEAST_MARKED
    }
    marks: list[Span] = []
    for start, end in sorted(span for _, span in uses_in(text, stems)):
        if marks and start < marks[-1][1]:
            start, end = marks[-1][0], max(end, marks.pop()[1])
        marks.append((start, end))
    return marks
