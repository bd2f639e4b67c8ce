"""Places in the corpus's sentences: narrowing them, counting them and showing them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ifsm.base.arrays import Flags, Ints
from ifsm.model.parts import Parts
from ifsm.model.study.records import Line, Span
from ifsm.store.arrays import Uses

NO_PARTNER = -1


class Hits(NamedTuple):
    """In the corpus's order."""

    sentences: Ints
    starts: Ints
    lengths: Ints
    partners: Ints
    """For a feature, the use of the other word."""

    def spread(self, count: int) -> "Hits":
        """At most so many, at even steps."""
        steps = np.unique(np.arange(count) * len(self.starts) // count)[: len(self.starts)]
        return self.only(steps)

    def only(self, chosen: Ints | Flags | slice) -> "Hits":
        return Hits._make(column[chosen] for column in self)


def containing(parts: Parts, hits: Hits, text: str) -> Hits:
    """Those whose sentence has the text, in any letter case."""
    wanted, sentences = " ".join(text.casefold().split()), parts.statistics.sentences
    has_it = [wanted in own.casefold() for own in sentences.take(hits.sentences)]
    return hits.only(np.array(has_it, bool))


def from_source(parts: Parts, hits: Hits, source: str) -> Hits:
    """`source` is a whole citation, or all that comes before a comma in it, such as its file."""
    sources = parts.statistics.sentence_sources.take(hits.sentences)
    return hits.only(np.array([f"{own}, ".startswith(f"{source}, ") for own in sources], bool))


def lines_of(parts: Parts, uses: Uses, hits: Hits) -> Iterator[Line]:
    statistics, vocabulary = parts.statistics, parts.vocabulary
    named = lru_cache(None)(lambda term: (vocabulary.written(term), vocabulary.pos(term)))
    for sentence, start, length, partner in zip(*(own.tolist() for own in hits), strict=True):
        text, end = statistics.sentences[sentence], start + length
        every = np.arange(*uses.of_sentence.offsets[sentence : sentence + 2])
        every = every[uses.are_shortest(every)]
        starts, terms = uses.starts[every], vocabulary.concepts + uses.of_sentence.values[every]
        columns = starts.tolist(), (starts + uses.lengths[every]).tolist(), terms.tolist()
        yield Line(
            text[:start],
            text[start:end],
            text[end:],
            statistics.sentence_sources[sentence],
            int(uses.frequency[sentence]),
            [Span(first, last, *named(term)) for first, last, term in zip(*columns, strict=True)],
            None if partner == NO_PARTNER else int(uses.starts[partner]),
        )
