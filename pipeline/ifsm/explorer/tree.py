"""The thesaurus as a tree, from its broadest terms down."""

from functools import cache
from typing import NamedTuple

from ifsm.model.model import Model
from ifsm.model.thesaurus.concepts import concepts_of


class Branch(NamedTuple):
    label: str
    written: str
    synonyms: list[str]
    narrower: list["Branch"]
    size: int
    """How many concepts are below it."""


def broadest_terms(model: Model) -> list[Branch]:
    """Those of the SKOS export that have narrower ones. At each level, key terms lead."""
    network = model.network("skos")
    concepts, rank = concepts_of(network), {key: n for n, key in enumerate(network.nodes)}

    @cache
    def below(key: str) -> frozenset[str]:
        return frozenset(concepts[key].narrower).union(*map(below, concepts[key].narrower))

    @cache
    def branch(key: str) -> Branch:
        first, *others = (network.nodes[member] for member in concepts[key].members)
        narrower = list(map(branch, sorted(concepts[key].narrower, key=rank.__getitem__)))
        synonyms = [own.term.term for own in others if own.term.term != first.term.term]
        return Branch(first.term.term, first.written, synonyms, narrower, len(below(key)))

    tops = (key for key, concept in concepts.items() if concept.narrower and not concept.broader)
    return list(map(branch, sorted(tops, key=rank.__getitem__)))
