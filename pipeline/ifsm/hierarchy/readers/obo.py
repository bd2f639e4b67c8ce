"""Ontologies in the OBO format."""

import re
from pathlib import Path

from ifsm.base.errors import InputError
from ifsm.files.text import read_lines
from ifsm.hierarchy.builders import Edges
from ifsm.hierarchy.readers.ontology import CONDITIONAL, IS_A, Link, Term, ontology_edges, short_id
from ifsm.hierarchy.readers.options import Layout

QUOTED = re.compile(r'\s*"((?:[^"\\]|\\.)*)"\s*(EXACT\b)?')
# Qualifiers and a comment. Chemical names have braces of their own.
AFTER_NAME = re.compile(r"\s\{[\w:-]+=[^{}]*\}\s*(!.*)?$|\s!\s.*")
AFTER_IDS = re.compile(r"[{!]")
CONDITION = re.compile(r"[^{!]*\{[^}]*\bgci_(relation|filler)")
ESCAPE = re.compile(r"\\(.)")
ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "f": "\f"}


def read_obo(path: Path, layout: Layout) -> Edges:
    """Tags that a hierarchy has no use for are passed over, and publishers' slips with them."""
    stanzas: dict[str, dict[str, Term]] = {"[Term]": {}, "[Typedef]": {}}
    heading, namespace, term = "", "", None
    for number, line in enumerate(map(str.strip, read_lines(path)), 1):
        tag, _, value = line.partition(":")
        try:
            if line.startswith("["):
                heading, term = "".join(line.partition("]")[:2]).title(), None
            elif tag == "default-namespace":
                namespace = _ids(value)[0]
            elif tag == "id" and heading in stanzas and term is None:
                # Stanzas with one id describe one term.
                id = _ids(value)[0]
                term = stanzas[heading].setdefault(id, Term(id, namespace=namespace))
            elif term is not None:
                _fill(term, tag, value)
            elif heading in stanzas and line and not line.startswith("!"):
                raise ValueError("a stanza starts with its id")
        except ValueError as error:
            raise InputError(f"{path}, line {number}: this is not valid OBO ({error}).") from None
    relation_names = {id: own.name for id, own in stanzas["[Typedef]"].items() if own.name}
    return ontology_edges(list(stanzas["[Term]"].values()), relation_names, layout)


def _fill(term: Term, tag: str, value: str) -> None:
    match tag:
        case "name":
            term.name = _unescaped(AFTER_NAME.sub("", value))
        case "def" if found := QUOTED.match(value):
            term.definition = term.definition or _unescaped(found[1])
        # The second tag is that of OBO 1.0.
        case "synonym" | "exact_synonym" if found := QUOTED.match(value):
            term.synonyms += [_unescaped(found[1])] if found[2] or tag != "synonym" else []
        case "is_a" | "relationship" | "intersection_of":
            ids = _ids(value)[: 1 if tag == "is_a" else 2]
            if tag == "relationship" and len(ids) < 2:
                raise ValueError("a relationship has a relation and a term")
            relation, target = [IS_A, *ids][-2:]
            target = CONDITIONAL if CONDITION.match(value) else target
            term.links.append(Link(relation, target, tag == "intersection_of"))
        case "alt_id":
            term.other_ids.append(_ids(value)[0])
        case "namespace":
            term.namespace = _ids(value)[0]
        case "is_obsolete":
            if (flag := _ids(value)[0]) not in ("true", "false"):
                raise ValueError("expected true or false")
            term.is_obsolete = flag == "true"
        case "replaced_by":
            term.replaced_by = term.replaced_by or _ids(value)[0]
        case "id":
            raise ValueError("a second id needs a stanza of its own")


def _ids(value: str) -> list[str]:
    if not (words := AFTER_IDS.split(value, maxsplit=1)[0].split()):
        raise ValueError("the tag has no value")
    return list(map(short_id, words))


def _unescaped(text: str) -> str:
    return ESCAPE.sub(lambda found: ESCAPED.get(found[1], found[1]), text).strip()
