"""A thesaurus for a taxonomy tool: SKOS, in Turtle."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from ifsm.base.errors import InputError
from ifsm.model.thesaurus.concepts import Concept, concepts_of
from ifsm.model.thesaurus.entries import spellings
from ifsm.model.thesaurus.relations import Network

_IRI = re.compile(r'[A-Za-z][A-Za-z0-9+.-]*:[^\0- <>"{}|^`\\]+')


def checked_base(base: str) -> str:
    """With an ending that an id can follow."""
    if not (_IRI.fullmatch(base) and base.isprintable()):
        raise InputError(f"The base {base!r} is no IRI. Write one like https://example.org/terms/")
    return base if base.endswith(("/", "#", ":")) else f"{base}/"


def skos_lines(network: Network, base: str) -> Iterator[str]:
    """In the order of the ids, so that two builds can be compared line by line."""
    concepts, scheme = concepts_of(network), f"<{base}>"

    def ids(names: Iterable[str]) -> list[str]:
        return [f"<{base}{quote(name, safe='')}>" for name in sorted(names)]

    yield "@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."
    tops = ids(name for name, concept in concepts.items() if not concept.broader)
    about = {"prefLabel": [_literal("Thesaurus")], "hasTopConcept": tops}
    yield from _statements(scheme, "ConceptScheme", about)
    for name, concept in sorted(concepts.items()):
        about = _wording(network, concept) | {
            "inScheme": [scheme],
            "topConceptOf": [] if concept.broader else [scheme],
            "broader": ids(concept.broader),
            "narrower": ids(concept.narrower),
            "related": ids(concept.related),
        }
        yield from _statements(ids([name])[0], "Concept", about)


def _wording(network: Network, concept: Concept) -> dict[str, list[str]]:
    nodes = [network.nodes[key] for key in concept.members]
    labels: dict[str, str] = {}
    for text in (text for node in nodes for text in spellings(node.term, node.written)):
        labels.setdefault(text.lower(), _literal(text))
    preferred, *others = labels.values()
    wording = {"prefLabel": [preferred], "altLabel": sorted(others)}
    found = filter(None, (network.entries.define(node.number, node.written) for node in nodes))
    best = min(found, key=lambda own: (own.origin != "user", own.origin == "example"), default=None)
    if best:
        wording["example" if best.origin == "example" else "definition"] = [_literal(best.text)]
    return wording


def _statements(subject: str, kind: str, about: dict[str, list[str]]) -> Iterator[str]:
    yield ""
    yield f"{subject} a skos:{kind} ;"
    yield from (f"    skos:{name} {value} ;" for name, values in about.items() for value in values)
    yield "    ."


def _literal(text: str) -> str:
    escaped = re.sub(r'["\\]', r"\\\g<0>", text)
    return '"' + "".join(c if c.isprintable() else f"\\U{ord(c):08X}" for c in escaped) + '"@en'
