"""Published thesauri and lists of terms, reduced to what a corpus's text has of them."""

import csv
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

MOST_WORDS = 4
LEAST_USES = 5
FIRST_TERMS = 200

Label = tuple[str, ...]


@cache
def folded(text: str) -> Label:
    """Its words without case, punctuation or a plural -s."""
    return tuple(re.sub("(?<=[^s])s$", "", word) for word in re.findall(r"[^\W_]+", text.lower()))


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


class Thesaurus:
    """The labels without brackets that a text has five times, folded, and how they are related."""

    def __init__(self, path: Path, sentences: Iterable[str]) -> None:
        uses = Counter(
            words[start : start + length]
            for words in map(folded, sentences)
            for length in range(1, MOST_WORDS + 1)
            for start in range(len(words) - length + 1)
        )
        self._parents, self._concepts = dict[str, set[str]](), defaultdict[Label, set[str]](set)
        self._written: dict[Label, str] = {}
        self.synonyms: set[tuple[str, str]] = set()
        for row in _rows(path):
            self._parents[row["id"]] = set(filter(None, row["broader_ids"].split("|")))
            labels = (label for label in (row["pref"], *row["alt"].split("|")) if "(" not in label)
            used = {folded(label): label for label in labels if uses[folded(label)] >= LEAST_USES}
            self.synonyms.update(combinations(sorted(used.values()), 2))
            self._written |= {label: text.lower() for label, text in used.items()}
            for label in used:
                self._concepts[label].add(row["id"])

    def judged_synonyms(self, pairs: Iterable[Sequence[str]]) -> dict[str, float]:
        judged = {frozenset(pair) for pair in self._between_labels(pairs)}
        right = judged & (wanted := {frozenset(map(folded, pair)) for pair in self.synonyms})
        siblings = [(a, b) for a, b in judged - right if self._above(a, 1) & self._above(b, 1)]
        return {
            "precision": len(right) / max(len(judged), 1),
            "recall": len(right) / len(wanted),
            "F1": 2 * len(right) / (len(judged) + len(wanted)),
            "siblings": len(siblings) / max(len(judged), 1),
        }

    def judged_broader(self, pairs: Iterable[Sequence[str]]) -> dict[str, float]:
        """Of terms with a broader one. It is right if it is an ancestor."""
        judged, used = self._between_labels(pairs), set().union(*self._concepts.values())
        right = [term for term, other in judged if self._above(term) & self._concepts[other]]
        wanted = sum(bool(self._above(label) & used) for label in self._concepts)
        return {"precision": len(right) / max(len(judged), 1), "placed": len(set(right)) / wanted}

    @property
    def labels(self) -> list[str]:
        return sorted(self._written.values())

    def __contains__(self, text: str) -> bool:
        return folded(text) in self._concepts

    def _between_labels(self, pairs: Iterable[Sequence[str]]) -> set[tuple[Label, Label]]:
        known = ((folded(a), folded(b)) for a, b in pairs if a in self and b in self)
        return {(a, b) for a, b in known if a != b}

    def _above(self, label: Label, steps: float = math.inf) -> set[str]:
        found, level = set[str](), self._concepts[label]
        while level and steps:
            level = {parent for own in level for parent in self._parents.get(own, ())} - found
            found, steps = found | level, steps - 1
        return found


class AnnotatedTerms(NamedTuple):
    """ACTER's terms and its named entities, folded."""

    terms: set[tuple[str, ...]]
    entities: set[tuple[str, ...]]

    @classmethod
    def read(cls, path: Path) -> "AnnotatedTerms":
        rows = _rows(path)
        terms = {folded(row["term"]) for row in rows if row["label"] != "Named_Entity"}
        return cls(terms, {folded(row["term"]) for row in rows} - terms)

    def judged(self, listed: Iterable[str]) -> tuple[float, float]:
        """The precision of a list's first terms, and the F1 of all. Entities are passed over."""
        distinct = dict.fromkeys(map(folded, listed))
        right = [term in self.terms for term in distinct if term not in self.entities]
        return sum(right[:FIRST_TERMS]) / FIRST_TERMS, 2 * sum(right) / (
            len(right) + len(self.terms)
        )
