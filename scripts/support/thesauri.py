"""Published thesauri and lists of terms, reduced to what a corpus's text has of them."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

MOST_WORDS = 4
LEAST_USES = 5
FIRST_TERMS = 200


def folded(text: str) -> tuple[str, ...]:
    """Its words without case, punctuation or a plural -s."""
    return tuple(re.sub("(?<=[^s])s$", "", word) for word in re.findall(r"[^\W_]+", text.lower()))


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def synonym_pairs(thesaurus: Path, sentences: Iterable[str]) -> list[tuple[str, str]]:
    """Each two labels of one concept that the text both has five times."""
    uses = Counter(
        words[start : start + length]
        for words in map(folded, sentences)
        for length in range(1, MOST_WORDS + 1)
        for start in range(len(words) - length + 1)
    )
    pairs = set()
    for row in _rows(thesaurus):
        labels = (label for label in (row["pref"], *row["alt"].split("|")) if "(" not in label)
        used = {folded(label): label for label in labels if uses[folded(label)] >= LEAST_USES}
        pairs.update(combinations(sorted(used.values()), 2))
    return sorted(pairs)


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
