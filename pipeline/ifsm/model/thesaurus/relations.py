"""The model's suggestions, with a person's decisions laid over them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ifsm.lookup.forms import UNKNOWN, Meaning
from ifsm.model.key_terms import Term
from ifsm.model.thesaurus.decisions_file import Decision
from ifsm.model.thesaurus.entries import Entries
from ifsm.model.thesaurus.links import INVERSE, NONE, Link, Related, Suggestions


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
        number = self._entries.find(text, pos)
        key = network.add(number, text if number == UNKNOWN else "")
        self._link(network, [] if number == UNKNOWN else [number], None, 0, offensive)
        return [link for _, link in network.related(key)]

    def relation(self, a: str, b: str, pos: str | None) -> Related:
        decisions, texts = self._decisions, (a, b)
        numbers = [self._entries.find(text, pos) for text in texts]
        if UNKNOWN not in numbers:
            pair = self._vocabulary.pairs([list(map(decisions.spelling, texts))], pos)
            numbers = [int(own[0]) for own in pair]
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
        return Related(name, link.relation, link.confidence, link.evidence)

    def network(
        self,
        terms: Sequence[int],
        is_whole: bool,
        min_count: int | None,
        min_confidence: float,
        offensive: bool,
    ) -> Network:
        """If it `is_whole`, it also has every term to which a person has added something."""
        network = Network(self._entries)
        for number in terms:
            network.add(number)
        for row in self._decisions.rows if is_whole else ():
            if row.label or row.definition or row.relation != NONE:
                network.add_text(row.term)
        self._link(network, terms, min_count, min_confidence, offensive)
        return network

    def _link(
        self,
        network: Network,
        terms: Sequence[int],
        min_count: int | None,
        min_confidence: float,
        offensive: bool,
    ) -> None:
        decisions = self._decisions
        for key in list(network.nodes):
            for row in decisions.pairs.get(key, {}).values():
                if row.relation != NONE:
                    other = network.add_text(row.other)
                    network.join(key, other, row.relation, 1.0, self._evidence(row))
        found = self._suggestions.around(terms) if terms else []
        for link in sorted(found, key=lambda link: -link.confidence):
            key, other = map(self._entries.key, (link.term, link.other))
            is_open = key != other and not decisions.rules_out(key, other)
            is_sure = link.confidence >= min_confidence
            if is_open and is_sure and self._is_wanted(link, min_count, offensive):
                ends = network.add(link.term), network.add(link.other)
                network.join(*ends, link.relation, link.confidence, link.evidence)

    def _is_wanted(self, link: Link, min_count: int | None, offensive: bool) -> bool:
        vocabulary = self._vocabulary
        word = Meaning.of(link.term, vocabulary.lexicon).word
        is_allowed = offensive or vocabulary.filter.allows(np.array([link.other]), word)[0]
        return bool(is_allowed) and (vocabulary.count(link.other) or 0) >= (min_count or 0)

    def _evidence(self, row: Decision) -> str:
        return f"Decided in {self._decisions.source(row)}."
