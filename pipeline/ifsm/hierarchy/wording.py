"""What a file says of its nodes in words, beside their labels."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Generic, TypeVar

K = TypeVar("K")


@dataclass(frozen=True)
class Wording:
    """By node id."""

    synonyms: Mapping[int, Sequence[str]] = field(default_factory=dict)
    definitions: Mapping[int, str] = field(default_factory=dict)
    unlabelled: Set[int] = frozenset()
    """The nodes that have only an id, which stands in for their label."""


class Descriptions(Generic[K]):
    """A `Wording` in the making, by whatever key a builder has for its nodes."""

    def __init__(self) -> None:
        self._synonyms: dict[K, dict[str, None]] = {}
        self._definitions: dict[K, str] = {}
        self.unlabelled: set[K] = set()
        self.format = ""
        self.columns: dict[str, str] = {}
        """The role of each column that was read, by its name."""

    def describe(self, key: K, synonyms: Iterable[str] = (), definition: str = "") -> None:
        """Synonyms add up. The first definition stays."""
        for text in filter(None, synonyms):
            self._synonyms.setdefault(key, {})[text] = None
        if definition:
            self._definitions.setdefault(key, definition)

    def wording(self, keys: Sequence[K], labels: Sequence[str]) -> Wording:
        """`keys` and `labels` are in the order of the nodes."""
        return Wording(
            {
                node: [text for text in self._synonyms[key] if text != labels[node]]
                for node, key in enumerate(keys)
                if key in self._synonyms
            },
            {n: self._definitions[key] for n, key in enumerate(keys) if key in self._definitions},
            {node for node, key in enumerate(keys) if key in self.unlabelled},
        )
