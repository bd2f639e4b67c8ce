"""Terms gathered into concepts, in a hierarchy that obeys SKOS's integrity conditions."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from ifsm.model.links import NONE
from ifsm.model.thesaurus.relations import Network


@dataclass
class Concept:
    members: list[str]
    """The keys of its terms. The first names it."""
    broader: set[str] = field(default_factory=set)
    narrower: set[str] = field(default_factory=set)
    related: set[str] = field(default_factory=set)


def concepts_of(network: Network) -> dict[str, Concept]:
    """By the key of the term that names each."""
    concepts = {members[0]: Concept(members) for members in _groups(network)}
    home = {key: name for name, concept in concepts.items() for key in concept.members}
    others, decided = [], defaultdict[str, set[str]](set)
    for name, other, relation, is_decided in _links(network, home):
        if relation == "broader" and name not in _ancestors(concepts, other):
            concepts[name].broader.add(other)
            decided[name] |= {other} if is_decided else set()
        elif relation not in ("broader", NONE):
            others.append((name, other))
    above = {name: _ancestors(concepts, name) for name in concepts}
    for name, concept in concepts.items():
        # A person's link stays, even where the way through other links makes it needless.
        concept.broader -= {far for near in concept.broader for far in above[near]} - decided[name]
        for parent in concept.broader:
            concepts[parent].narrower.add(name)
    for name, other in others:
        if name not in above[other] and other not in above[name]:
            concepts[name].related.add(other)
            concepts[other].related.add(name)
    return concepts


def _groups(network: Network) -> list[list[str]]:
    """A term takes its own synonyms, but never theirs."""
    decisions, units = network.entries.decisions, _units(network)
    unit_of = {key: name for name, unit in units.items() for key in unit}
    # The terms that a person chose lead, so that their ids do not depend on the corpus.
    accepted = [row for row in decisions.rows if row.relation == "synonym"]
    leads = Counter(decisions.key(text) for r in accepted for text in (r.term, r.term, r.other))

    def are_apart(key: str, other: str) -> bool:
        link = network.links[key].get(other)
        return link.relation != "synonym" if link else decisions.rules_out(key, other)

    groups = []
    for name in sorted(units, key=lambda key: (key not in decisions.labels, -leads[key])):
        if members := units.pop(name, None):
            for other, link in [pair for key in members for pair in network.related(key)]:
                unit = units.get(unit_of[other], []) if link.relation == "synonym" else []
                if unit and not any(are_apart(a, b) for a in members for b in unit):
                    members += units.pop(unit_of[other])
            groups.append(members)
    return groups


def _units(network: Network) -> dict[str, list[str]]:
    """An acronym goes with its expansion, and a term with another whose label it is."""
    decisions, owners = network.entries.decisions, dict[str, str]()
    for key, node in list(network.nodes.items()):
        for text in filter(None, (node.term.expansion, node.term.term)):
            row = decisions.between(key, other := decisions.key(text))
            is_same = row.relation == "synonym" if row else other not in decisions.dropped
            if is_same and other != key:
                network.add_text(text)
                owners |= {other: key} if key in decisions.labels else {key: other}
    units: dict[str, list[str]] = {}
    for key in network.nodes:
        path = [key]
        while (owner := owners.get(path[-1], key)) not in path:
            path.append(owner)
        # Two terms may be each other's labels.
        name = key if path[-1] in owners else path[-1]
        units.setdefault(name, [name]).extend({key} - {name})
    return units


def _links(network: Network, home: dict[str, str]) -> list[tuple[str, str, str, bool]]:
    """One for each two concepts: what a person decided, or else the surest. In that order."""
    decided = [
        (key, other, row.relation)
        for key, rows in network.entries.decisions.pairs.items()
        for other, row in rows.items()
        if key in home and other in home and row.relation != "narrower"
    ]
    decided.sort(key=lambda link: link[2] == NONE)
    surest = sorted(network.pairs(), key=lambda pair: -pair[2].confidence)
    found: dict[frozenset[str], tuple[str, str, str, bool]] = {}
    suggested = [(a, b, link.relation) for a, b, link in surest]
    for place, (key, other, relation) in enumerate(decided + suggested):
        if len(ends := frozenset((home[key], home[other]))) == 2:
            found.setdefault(ends, (home[key], home[other], relation, place < len(decided)))
    return list(found.values())


def _ancestors(concepts: dict[str, Concept], name: str) -> set[str]:
    found, level = set[str](), concepts[name].broader
    while level:
        found |= level
        level = {parent for own in level for parent in concepts[own].broader} - found
    return found
