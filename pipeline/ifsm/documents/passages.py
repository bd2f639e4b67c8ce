"""Cutting documents into passages that the encoder can read whole."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

import numpy as np

from ifsm.base.arrays import Ints, Strings, offsets_of
from ifsm.english.stems import TOKEN, has_terms

WORDS_IN_PASSAGE = 190
# A heading has no full stop, and so stays with the sentence after it.
SENTENCE_END = re.compile(r"(?<=[.?!])\s+|(?<=[.?!][\"')\u201d])\s+")
PARAGRAPH_END = re.compile(r"\n\s*\n")
WORDS_IN_PIECE = 60

Span = tuple[int, int]
Places = Sequence[tuple[int, str]]
"""Where in a text each of its paragraphs starts, and its place in the file, such as "line 12"."""


@dataclass(frozen=True, eq=False)
class Passages:
    offsets: Ints
    """The first passage of each document, and last the number of all."""
    starts: Ints
    ends: Ints
    """These two count the characters of the document."""
    places: Strings

    @classmethod
    def of(cls, texts: Iterable[str], places: Iterable[Places]) -> "Passages":
        found = [list(_placed(text, own)) for text, own in zip(texts, places, strict=True)]
        spans = np.array([row[:2] for own in found for row in own], np.int64).reshape(-1, 2)
        named = Strings.of(row[2] for own in found for row in own)
        return cls(offsets_of(list(map(len, found))), spans[:, 0].copy(), spans[:, 1].copy(), named)

    def __add__(self, other: "Passages") -> "Passages":
        return Passages(
            np.append(self.offsets, self.offsets[-1] + other.offsets[1:]),
            np.append(self.starts, other.starts),
            np.append(self.ends, other.ends),
            self.places + other.places,
        )

    def texts(self, documents: Iterable[str]) -> Iterator[str]:
        spans = iter(zip(self.starts.tolist(), self.ends.tolist(), strict=True))
        for text, count in zip(documents, np.diff(self.offsets).tolist(), strict=True):
            yield from (text[slice(*next(spans))] for _ in range(count))


def passages_in(text: str) -> list[Span]:
    """Runs of whole sentences, of about equal length. One without a term is left out."""
    if len(text) < 2 * WORDS_IN_PASSAGE:
        return [(0, len(text))] if has_terms(text) else []
    pieces = list(sentences_in(text))
    sizes = [len(TOKEN.findall(text, *piece)) for piece in pieces]
    count, total = -(-sum(sizes) // WORDS_IN_PASSAGE), sum(sizes) or 1
    ends = zip(accumulate(sizes), sizes, strict=True)
    numbers = [min(int((end - size / 2) * count / total), count - 1) for end, size in ends]
    runs = (
        [own for _, own in run]
        for _, run in groupby(zip(numbers, pieces, strict=True), lambda own: own[0])
    )
    return [(run[0][0], run[-1][1]) for run in runs if has_terms(text[run[0][0] : run[-1][1]])]


def sentences_in(text: str) -> Iterator[Span]:
    """One that runs on, as a list or a table does, comes in pieces."""
    start = 0
    for end, following in (*(gap.span() for gap in SENTENCE_END.finditer(text)), (len(text), 0)):
        words = (
            [found.start() for found in TOKEN.finditer(text, start, end)]
            if end - start > 4 * WORDS_IN_PIECE
            else []
        )
        for cut in words[WORDS_IN_PIECE : -WORDS_IN_PIECE // 2 : WORDS_IN_PIECE]:
            yield start, cut
            start = cut
        if start < end:
            yield start, end
        start = following


def _placed(text: str, places: Places) -> Iterator[tuple[int, int, str]]:
    spans = passages_in(text)
    if not places and spans[1:]:
        starts = [0, *(gap.end() for gap in PARAGRAPH_END.finditer(text))]
        places = [(start, f"paragraph {n}") for n, start in enumerate(starts, 1) if starts[1:]]
    starts = [start for start, _ in places]
    for number, (start, end) in enumerate(spans, 1):
        own = places[max(bisect_right(starts, start) - 1, 0)][1] if places else ""
        yield start, end, own or f"passage {number} of {len(spans)}" * bool(spans[1:])
