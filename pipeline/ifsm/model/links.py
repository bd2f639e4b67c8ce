"""How two terms are related."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

RELATIONS = ("synonym", "broader", "narrower", "sibling", "opposite", "related")
NONE = "none"
INVERSE = {"broader": "narrower", "narrower": "broader"}


@dataclass(frozen=True)
class Related:
    term: str
    relation: str
    """What `term` is to the term that was asked about: one of `RELATIONS`, or none."""
    confidence: float
    evidence: str
    """What a person can check it by, such as the sentence that states it."""


@dataclass(frozen=True)
class Link:
    """`other` is the `relation` of `term`. Both are numbers in the model's vocabulary."""

    term: int
    other: int
    relation: str
    confidence: float
    sentence: int = -1
    """The number of one that states it."""

    @property
    def inverse(self) -> "Link":
        relation = INVERSE.get(self.relation, self.relation)
        return replace(self, term=self.other, other=self.term, relation=relation)


class Suggestions(Protocol):
    """What the model itself finds, before any decision of a person."""

    def around(self, terms: Sequence[int]) -> list[Link]:
        """The links of each of `terms`, without those of none. A pair has one relation."""

    def between(self, term: int, other: int) -> Link: ...

    def evidence(self, link: Link) -> str: ...
