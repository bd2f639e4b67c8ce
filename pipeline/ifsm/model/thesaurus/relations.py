"""The model's suggestions, with a person's decisions laid over them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from ifsm.lookup.forms import UNKNOWN
from ifsm.model.key_terms import Term
from ifsm.model.links import INVERSE, NONE, RELATIONS, Link, Related, Suggestions
from ifsm.model.thesaurus.decisions_file import Decision
from ifsm.model.thesaurus.entries import Entries


class Scope(NamedTuple):
    """Which of the model's suggestions an export has."""

    relations: Collection[str]
    outward: Collection[str]
    """The relations that also bring in a term which is no key term."""
    has_other_words: bool = False
    """Whether the corpus's other words have their synonyms too. People search for them as well."""
    has_evidence: bool = False


SYNONYMY, HIERARCHY = ("synonym",), ("synonym", "broader", "narrower")
SCOPES = {
    "tsv": Scope(RELATIONS, RELATIONS),
    "solr": Scope(SYNONYMY, SYNONYMY, has_other_words=True),
    "skos": Scope(RELATIONS, HIERARCHY),
    "glossary": Scope((), ()),
    "review": Scope(RELATIONS, HIERARCHY, has_other_words=True, has_evidence=True),
}
OF_ONE_TERM = Scope(RELATIONS, RELATIONS, has_evidence=True)


class Limits(NamedTuple):
    min_count: int | None = None
    min_confidence: float | None = None
    offensive: bool = False


class Node(NamedTuple):
    number: int
    """`UNKNOWN` if only the decisions have it."""
    written: str
    """As the corpus has it, whatever its label."""
    term: Term


@dataclass
class Network:
    """Some terms and those that they link to, by their keys."""

    entries: Entries
    nodes: dict[str, Node] = field(default_factory=dict)
    links: dict[str, dict[str, Related]] = field(default_factory=dict)
    """Each pair both ways."""

    def add(self, number: int, text: str = "") -> str:
        """The term's key."""
        entries = self.entries
        text = entries.decisions.spelling(text)
        written = text if number == UNKNOWN else entries.vocabulary.written(number)
        key = entries.decisions.key(text or written)
        if key not in self.nodes:
            self.nodes[key], self.links[key] = Node(number, written, entries.term(number, text)), {}
        return key

    def add_text(self, text: str) -> str:
        decisions = self.entries.decisions
        return self.add(decisions.number(decisions.spelling(text)), text)

    def join(self, key: str, other: str, relation: str, confidence: float, evidence: str) -> None:
        """A pair keeps its first relation."""
        inverse = INVERSE.get(relation, relation)
        for a, b, own in ((key, other, relation), (other, key, inverse)):
            self.links[a].setdefault(b, Related(self.nodes[b].written, own, confidence, evidence))

    def related(self, key: str) -> list[tuple[str, Related]]:
        """The surest first."""
        return sorted(self.links.get(key, {}).items(), key=lambda item: -item[1].confidence)

    def pairs(self) -> Iterator[tuple[str, str, Related]]:
        """Each once, and never as narrower."""
        seen = set()
        for key, links in self.links.items():
            for other, link in links.items():
                if link.relation != "narrower" and (other, key) not in seen:
                    seen.add((key, other))
                    yield key, other, link


class Relations:
    def __init__(self, entries: Entries, suggestions: Suggestions) -> None:
        self._entries, self._suggestions = entries, suggestions
        self._decisions, self._vocabulary = entries.decisions, entries.vocabulary

    def related(self, text: str, pos: str | None, offensive: bool) -> list[Related]:
        network = Network(self._entries)
        number = self._find(text, pos)
        key = network.add(number, text if number == UNKNOWN else "")
        self._add_decided(network)
        found = self._suggestions.around([] if number == UNKNOWN else [number])
        self._add_suggested(network, found, OF_ONE_TERM, Limits(offensive=offensive))
        return [link for _, link in network.related(key)]

    def relation(self, a: str, b: str, pos: str | None) -> Related:
        decisions, texts = self._decisions, (a, b)
        numbers = [self._find(text, pos) for text in texts]
        if UNKNOWN not in numbers:
            pair = self._vocabulary.pairs([list(map(decisions.spelling, texts))], pos)
            letters = [self._vocabulary.pos(int(own[0])) for own in pair]
            numbers = list(map(self._find, texts, letters))
        name = b if numbers[1] == UNKNOWN else self._vocabulary.written(numbers[1])
        key, other = map(decisions.key, texts)
        dropped = decisions.dropped.get(key) or decisions.dropped.get(other)
        if row := decisions.between(key, other) or dropped:
            return Related(name, row.relation, 1.0, self._evidence(row))
        if key == other:
            return Related(name, "synonym", 1.0, "They are forms of one term.")
        if UNKNOWN in numbers:
            return Related(name, NONE, 0.0, "The model lacks one of them.")
        link = self._suggestions.between(*numbers)
        return Related(name, link.relation, link.confidence, self._suggestions.evidence(link))

    def network(self, scope: Scope, top: int | None, pos: str | None, limits: Limits) -> Network:
        """Without `top`, it also has every term to which a person has added something."""
        network, entries = Network(self._entries), self._entries
        listed = entries.key_terms(pos, limits.min_count, limits.offensive)
        terms = [number for number, _ in islice(listed, top)]
        for number in terms:
            network.add(number)
        for row in () if top else self._decisions.rows:
            if row.label or row.definition or row.relation != NONE:
                network.add_text(row.term)
        self._add_decided(network)
        if scope.relations:
            is_listed = set(terms).__contains__
            if scope.has_other_words and not top:
                terms += entries.other_words(pos, limits.min_count, limits.offensive)
            found = [
                link
                for link in self._suggestions.around(terms)
                if link.relation in (scope.relations if is_listed(link.term) else SYNONYMY)
                and (link.relation in scope.outward or is_listed(link.other))
            ]
            self._add_suggested(network, found, scope, limits)
        return network

    def around(self, terms: Sequence[int]) -> Network:
        """These terms' synonyms and broader and narrower terms, and all that a person decided."""
        network = Network(self._entries)
        for number in terms:
            network.add(number)
        for row in (row for row in self._decisions.rows if row.relation != NONE):
            network.add_text(row.term)
        self._add_decided(network)
        found = [link for link in self._suggestions.around(terms) if link.relation in HIERARCHY]
        self._add_suggested(network, found, Scope(HIERARCHY, HIERARCHY), Limits())
        return network

    def _find(self, text: str, pos: str | None) -> int:
        if self._entries.find(text, pos) == UNKNOWN:
            return UNKNOWN
        return self._vocabulary.find_word(self._decisions.spelling(text), pos)

    def _add_decided(self, network: Network) -> None:
        for key in list(network.nodes):
            for row in self._decisions.pairs.get(key, {}).values():
                if row.relation != NONE:
                    other = network.add_text(row.other)
                    network.join(key, other, row.relation, 1.0, self._evidence(row))

    def _add_suggested(
        self, network: Network, links: list[Link], scope: Scope, limits: Limits
    ) -> None:
        key_of, add = cache(self._entries.key), cache(network.add)
        for link in sorted(links, key=lambda link: -link.confidence):
            key, other = key_of(link.term), key_of(link.other)
            is_new = key != other and other not in network.links.get(key, ())
            if is_new and not self._decisions.rules_out(key, other) and self._fits(link, limits):
                evidence = self._suggestions.evidence(link) if scope.has_evidence else ""
                ends = add(link.term), add(link.other)
                network.join(*ends, link.relation, link.confidence, evidence)

    def _fits(self, link: Link, limits: Limits) -> bool:
        vocabulary, word = self._vocabulary, link.term - self._vocabulary.concepts
        return (
            link.confidence >= (limits.min_confidence or 0)
            and (vocabulary.count(link.other) or 0) >= (limits.min_count or 0)
            and (limits.offensive or vocabulary.filter.allows(np.array([link.other]), word)[0])
        )

    def _evidence(self, row: Decision) -> str:
        return f"Decided in {self._decisions.source(row)}."
