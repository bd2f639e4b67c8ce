"""Where each word, relation and surface triple occurs in a part of a corpus."""

from collections import defaultdict
from itertools import count
from typing import Any

from ifsm.corpus.lemmas import Lemma, Lemmatizer
from ifsm.corpus.trees import Tree
from ifsm.corpus.triples import Relation, Triple, findings


class Occurrences:
    """The rows of each table, which end in a frequency and a sentence's number."""

    def __init__(self, lemmatizer: Lemmatizer, first_sentence: int) -> None:
        self._lemmatizer, self._sentences = lemmatizer, count(first_sentence)
        self.rows: dict[str, list[tuple[Any, ...]]] = defaultdict(list)

    def add_sentence(self, tree: Tree) -> None:
        lemmas = self._lemmatizer.lemmas(tree)
        found = findings(tree, lemmas)
        mentions, dropped = filter(None, lemmas), zip(found.drops)
        self._add(
            1, mentions=mentions, links=found.relations, triples=found.triples, dropped=dropped
        )

    def add_triple(self, triple: Triple, frequency: int) -> None:
        kind, verb, first, second = triple
        links = [
            Relation("object" if kind.startswith("O") else "subject", verb, "v", first, "n"),
            Relation(kind.partition("-")[2] or "object", verb, "v", second, "n"),
        ]
        mentions = [Lemma(verb, "v"), Lemma(first, "n"), Lemma(second, "n")]
        self._add(frequency, mentions=mentions, links=links, triples=[triple])

    def _add(self, frequency: int, **found: Any) -> None:
        place = frequency, next(self._sentences)
        for table, rows in found.items():
            self.rows[table] += [row + place for row in rows]
