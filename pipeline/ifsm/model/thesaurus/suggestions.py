"""The relations that the model itself finds."""

from collections.abc import Sequence

from ifsm.model.parts import Parts
from ifsm.model.thesaurus.links import NONE, Link
from ifsm.store.arrays import Uses


class Suggester:
    def __init__(self, parts: Parts, uses: Uses | None, judge_name: str) -> None:
        self._parts = parts

    def around(self, terms: Sequence[int]) -> list[Link]:
        return []

    def between(self, term: int, other: int) -> Link:
        return Link(term, other, NONE, 0.0, "")
