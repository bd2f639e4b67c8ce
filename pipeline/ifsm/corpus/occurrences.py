"""Where each word, relation and surface triple occurs in a part of a corpus."""

from typing import Any

from ifsm.corpus.lemmas import Lemma, Lemmatizer
from ifsm.corpus.trees import Tree
from ifsm.corpus.triples import Relation, Triple, findings


class Occurrences:
    """The rows of each table. All but the sentences' end in a frequency and a sentence's number."""

    def __init__(self, lemmatizer: Lemmatizer, first_sentence: int) -> None:
        self._lemmatizer, self._sentence = lemmatizer, first_sentence - 1
        self.rows: dict[str, list[tuple[Any, ...]]] = {
            table: [] for table in ("sentences", "mentions", "links", "triples", "dropped")
        }

    def add_sentence(self, tree: Tree, source: str) -> None:
        lemmas = self._lemmatizer.lemmas(tree)
        found = findings(tree, lemmas)
        self._add(
            (tree.text(), source),
            mentions=filter(None, lemmas),
            links=found.relations,
            triples=found.triples,
            dropped=zip(found.drops),
        )

    def add_triple(self, triple: Triple, count: int, source: str) -> None:
        kind, verb, first, second = triple
        links = [
            Relation("object" if kind.startswith("O") else "subject", verb, "v", first, "n"),
            Relation(kind.partition("-")[2] or "object", verb, "v", second, "n"),
        ]
        mentions = [Lemma(verb, "v"), Lemma(first, "n"), Lemma(second, "n")]
        sentence = f"{first} {verb} {second}", source
        self._add(sentence, count, mentions=mentions, links=links, triples=[triple])

    def _add(self, sentence: tuple[str, str], count: int = 1, **found: Any) -> None:
        self._sentence += 1
        self.rows["sentences"].append(sentence)
        place = count, self._sentence
        for table, rows in found.items():
            self.rows[table] += [row + place for row in rows]
