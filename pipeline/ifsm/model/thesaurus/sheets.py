"""The exports that are tables: neighbours, the glossary, and the suggestions to review."""

from collections.abc import Iterable, Iterator
from typing import Any

from ifsm.model.key_terms import Term
from ifsm.model.links import NONE, RELATIONS
from ifsm.model.thesaurus.relations import Network

NEIGHBOR_COLUMNS = ("term", "pos", "rank", "neighbor", "score", "relation", "confidence")
GLOSSARY_COLUMNS = ("term", "variants", "definition", "origin", "source")
REVIEW_COLUMNS = ("term", "other", "relation", "suggested", "confidence", "evidence")

Rows = Iterator[tuple[Any, ...]]


def neighbor_rows(
    network: Network, neighbors: Iterable[tuple[Term, list[tuple[str, float]]]]
) -> Rows:
    """A term's neighbours, and then what a person has added to them, which has no score."""
    decisions = network.entries.decisions
    labelled = {row.label: key for key, row in decisions.labels.items()}
    found = [(labelled.get(t.term) or decisions.key(t.term), t, near) for t, near in neighbors]
    listed = {key for key, _, _ in found}
    found += [(key, node.term, []) for key, node in network.nodes.items() if key not in listed]
    for key, term, near in found:
        links = network.links.get(key, {})
        rows: list[tuple[str, float | None]] = list(near)
        added = decisions.pairs.get(key, {}).keys() - {decisions.key(text) for text, _ in near}
        rows += [(link.term, None) for other, link in links.items() if other in added]
        for rank, (text, score) in enumerate(rows, 1):
            link = links.get(decisions.key(text))
            relation = (link.relation, link.confidence) if link else (NONE, 0.0)
            yield term.term, term.pos, rank, text, score, *relation


def glossary_rows(network: Network) -> Rows:
    for number, written, term in sorted(network.nodes.values(), key=lambda n: n.term.term.lower()):
        own = network.entries.define(number, written)
        yield term.term, term.variants, *((own.text, own.origin, own.source) if own else [""] * 3)


def review_rows(network: Network) -> Rows:
    """Synonyms first, and the surest of each relation first."""
    pairs = [pair for pair in network.pairs() if not network.entries.decisions.between(*pair[:2])]
    pairs.sort(key=lambda pair: (RELATIONS.index(pair[2].relation), -pair[2].confidence))
    for key, _, link in pairs:
        term = network.nodes[key].written
        yield term, link.term, "", link.relation, link.confidence, link.evidence
