"""Counting the words, surface triples and relations in a piece of a corpus."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from ifsm.corpus.casing import in_usual_case
from ifsm.corpus.cleaning import passages
from ifsm.corpus.documents import CountedTriple, ParsedSentence, Passage
from ifsm.corpus.inputs import Piece
from ifsm.corpus.parser import load_parser
from ifsm.corpus.shortcuts import rare_garbage_collection
from ifsm.corpus.terms import Term, TermFinder
from ifsm.corpus.trees import Tree, tree_of
from ifsm.corpus.triples import Relation, Triple, findings
from ifsm.data import spacy_models
from ifsm.lexicon.lexicon import Lexicon
from ifsm.lexicon.wordnet import load_wordnet

LONGEST_EXAMPLE = 400


class Tally:
    """What was found, how often, and in which example sentence first."""

    def __init__(self) -> None:
        self.totals: Counter[str] = Counter()
        self.drops: Counter[str] = Counter()
        self.words: Counter[Term] = Counter()
        self.triples: Counter[Triple] = Counter()
        self.relations: Counter[Relation] = Counter()
        self.examples: list[tuple[str, str]] = []
        self.example_of: dict[Triple | Relation, int] = {}

    def note_example(self, facts: Iterable[Triple | Relation], text: str, source: str) -> None:
        if new := [fact for fact in facts if fact not in self.example_of]:
            self.example_of.update(dict.fromkeys(new, len(self.examples)))
            shown = text if len(text) <= LONGEST_EXAMPLE else f"{text[:LONGEST_EXAMPLE]}..."
            self.examples.append((shown, source))

    def as_row(self) -> dict[str, Any]:
        return {
            "totals": list(self.totals.items()),
            "drops": list(self.drops.items()),
            "words": [(*term, count) for term, count in self.words.items()],
            "surface": [(*fact, n, self.example_of[fact]) for fact, n in self.triples.items()],
            "relations": [(*fact, n, self.example_of[fact]) for fact, n in self.relations.items()],
            "sentences": self.examples,
        }


class Extractor:
    def __init__(self, lexicon: Lexicon, model: Path) -> None:
        self._lexicon, self._model = lexicon, model
        self._finder = TermFinder(lexicon)

    def triples(self, tree: Tree) -> list[Triple]:
        return findings(tree, self._finder.terms(tree)).triples

    def parse(self, texts: list[str]) -> list[list[Tree]]:
        return load_parser(self._model).parse(texts, self._lexicon) if texts else []

    @rare_garbage_collection()
    def tally(self, piece: Piece) -> Tally:
        tally = Tally()
        parsed = iter(self.parse([item.text for item in piece.items if isinstance(item, Passage)]))
        for item in piece.items:
            if isinstance(item, CountedTriple):
                self._count_triple(tally, item, piece.source)
                continue
            for tree in [tree_of(item)] if isinstance(item, ParsedSentence) else next(parsed):
                self._count_sentence(tally, tree, f"{piece.source}, {item.place}")
        return tally

    def _count_sentence(self, tally: Tally, tree: Tree, source: str) -> None:
        terms = self._finder.terms(tree)
        found = findings(tree, terms)
        tally.totals["sentences"] += 1
        tally.totals["tokens"] += len(terms)
        tally.drops.update(found.drops)
        tally.words.update(filter(None, terms))
        tally.triples.update(found.triples)
        tally.relations.update(found.relations)
        tally.note_example([*found.triples, *found.relations], tree.text(), source)

    def _count_triple(self, tally: Tally, row: CountedTriple, source: str) -> None:
        verb, nouns = row.verb.lower(), [row.noun1, row.noun2]
        # Where even the verb has capitals, they do not mark names.
        if verb != row.verb:
            nouns = [in_usual_case(noun.upper(), self._lexicon) for noun in nouns]
        triple = Triple(row.type, verb, *nouns)
        first = "object" if row.type.startswith("O") else "subject"
        second = row.type.partition("-")[2] or "object"
        relations = [
            Relation(role, verb, "v", noun, "n")
            for role, noun in zip((first, second), nouns, strict=True)
        ]
        tally.triples[triple] += row.count
        for relation in relations:
            tally.relations[relation] += row.count
        for term in (Term(verb, "v"), *(Term(noun, "n") for noun in nouns)):
            tally.words[term] += row.count
        tally.note_example([triple, *relations], f"{nouns[0]} {verb} {nouns[1]}", source)


@rare_garbage_collection()
def extract_triples(texts: Iterable[str], model: str = "en_core_web_sm") -> list[list[Triple]]:
    """The surface triples of each text.

    >>> extract_triples(["A dog chased a cat."])
    [[Triple(type='SO', verb='chase', noun1='dog', noun2='cat')]]
    """
    extractor = wordnet_extractor(model)
    cleaned = [
        [passage.text for passage in passages(text)]
        for text in ([texts] if isinstance(texts, str) else texts)
    ]
    parsed = iter(extractor.parse([passage for text in cleaned for passage in text]))
    return [
        [triple for _ in text for tree in next(parsed) for triple in extractor.triples(tree)]
        for text in cleaned
    ]


@cache
def wordnet_extractor(model: str) -> Extractor:
    return Extractor(load_wordnet(), spacy_models.locate(model))
