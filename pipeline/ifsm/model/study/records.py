"""What sketches, concordances and contrasts are made of."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Context:
    feature: str
    """Such as "object of: fetch". `concordance` takes it."""
    word: str
    pos: str
    count: int
    log_dice: float
    kind: str
    """A class that the word shares with others of its relation, if there is one."""


@dataclass(frozen=True)
class Relation:
    name: str
    count: int
    """Of all its contexts, also those that are not listed."""
    contexts: list[Context]


@dataclass(frozen=True)
class Sketch:
    word: str
    pos: str
    count: int
    relations: list[Relation]


@dataclass(frozen=True)
class PairedContext:
    feature: str
    word: str
    pos: str
    counts: tuple[int, int]
    log_dice: tuple[float | None, float | None]


@dataclass(frozen=True)
class SketchDifference:
    words: tuple[str, str]
    pos: tuple[str, str]
    counts: tuple[int, int]
    shared: list[PairedContext]
    only_first: list[PairedContext]
    only_second: list[PairedContext]


class Span(NamedTuple):
    start: int
    end: int
    word: str
    pos: str


@dataclass(frozen=True)
class Line:
    left: str
    word: str
    right: str
    """The three together are the sentence."""
    source: str
    count: int
    """1, unless it is a row of a table of triples."""
    words: list[Span]
    """The sentence's content words, by its characters."""
    partner: int | None
    """For a feature, where the other word starts."""


@dataclass(frozen=True)
class Concordance:
    word: str
    pos: str
    """Empty for a phrase or pattern that is no term."""
    count: int
    """The sum of the counts of the lines of all pages."""
    page: int
    pages: int
    lines: list[Line]


@dataclass(frozen=True)
class Typical:
    word: str
    pos: str
    count: int
    other_count: int
    ratio: float
    """How many times commoner it is here, with half a use added to each count."""


@dataclass(frozen=True)
class Shift:
    word: str
    pos: str
    difference: float
    """From 0 if both share as many of its contexts as chance allows, to 1 if they share none."""
    contexts: list[str]
    other_contexts: list[str]
    """The commonest that it has in just one corpus."""


@dataclass(frozen=True)
class Contrast:
    typical: list[Typical]
    typical_of_other: list[Typical]
    shifted: list[Shift]


@dataclass(frozen=True)
class UsedSense:
    name: str
    """Empty for the uses as a name, which have none of the senses."""
    definition: str
    share: float
    """Of a sample of the word's uses, read in context. Without sentences, the model's share."""


@dataclass(frozen=True)
class Profile:
    """A word in one corpus."""

    word: str
    pos: str
    count: int
    per_million: float
    """Of the corpus's content words and phrases."""
    senses: list[UsedSense]
    neighbors: list[tuple[str, float]]
    contexts: list[Context]
    examples: list[Line]
