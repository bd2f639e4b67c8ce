"""Counting the words, surface triples and relations in a part of a corpus."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from ifsm.corpus.lemmas import Lemma
from ifsm.corpus.trees import Tree
from ifsm.corpus.triples import Relation, Triple, findings

LONGEST_EXAMPLE = 400


class Tally:
    """What was found, how often, and in which example sentence first."""

    def __init__(self) -> None:
        self.totals: Counter[str] = Counter()
        self.drops: Counter[str] = Counter()
        self.words: Counter[Lemma] = Counter()
        self.triples: Counter[Triple] = Counter()
        self.relations: Counter[Relation] = Counter()
        self.examples: list[tuple[str, str]] = []
        self.example_of: dict[Triple | Relation, int] = {}

    def add_sentence(self, tree: Tree, lemmas: list[Lemma | None], source: str) -> None:
        found = findings(tree, lemmas)
        self.totals["sentences"] += 1
        self.totals["tokens"] += len(lemmas)
        self.drops.update(found.drops)
        self.words.update(filter(None, lemmas))
        self.triples.update(found.triples)
        self.relations.update(found.relations)
        self._note_example([*found.triples, *found.relations], tree.text(), source)

    def add_triple(self, triple: Triple, count: int, source: str) -> None:
        kind, verb, *nouns = triple
        roles = (
            "object" if kind.startswith("O") else "subject",
            kind.partition("-")[2] or "object",
        )
        relations = [
            Relation(role, verb, "v", noun, "n") for role, noun in zip(roles, nouns, strict=True)
        ]
        self.triples[triple] += count
        for relation in relations:
            self.relations[relation] += count
        for lemma in (Lemma(verb, "v"), *(Lemma(noun, "n") for noun in nouns)):
            self.words[lemma] += count
        self._note_example([triple, *relations], f"{nouns[0]} {verb} {nouns[1]}", source)

    def _note_example(self, facts: Iterable[Triple | Relation], text: str, source: str) -> None:
        if new := [fact for fact in facts if fact not in self.example_of]:
            self.example_of.update(dict.fromkeys(new, len(self.examples)))
            shown = text if len(text) <= LONGEST_EXAMPLE else f"{text[:LONGEST_EXAMPLE]}..."
            self.examples.append((shown, source))

    def as_row(self) -> dict[str, Any]:
        return {
            "totals": list(self.totals.items()),
            "drops": list(self.drops.items()),
            "words": [(*lemma, count) for lemma, count in self.words.items()],
            "surface": [(*fact, n, self.example_of[fact]) for fact, n in self.triples.items()],
            "relations": [(*fact, n, self.example_of[fact]) for fact, n in self.relations.items()],
            "sentences": self.examples,
        }
