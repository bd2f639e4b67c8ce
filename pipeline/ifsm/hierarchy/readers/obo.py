"""Ontologies in the OBO format."""

import re
from pathlib import Path

from ifsm.base.errors import InputError
from ifsm.files.text import read_lines
from ifsm.hierarchy.builders import Edges
from ifsm.hierarchy.readers.ontology import CONDITIONAL, IS_A, Link, Term, ontology_edges, short_id
from ifsm.hierarchy.readers.options import Layout

USED_TAGS = (
    *("name", "def", "synonym", "exact_synonym", "is_a", "relationship", "intersection_of"),
    *("alt_id", "namespace", "is_obsolete", "replaced_by"),
)
QUOTED = re.compile(r'\s*"((?:[^"\\]|\\.)*)"\s*(EXACT\b)?')
# Qualifiers and a comment. Chemical names have braces of their own.
AFTER_NAME = re.compile(r"\s\{[\w:-]+=[^{}]*\}\s*(!.*)?$|\s!\s.*")
AFTER_IDS = re.compile(r"[{!]")
CONDITION = re.compile(r"[^{!]*\{[^}]*\bgci_(relation|filler)")
ESCAPE = re.compile(r"\\(.)")
ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "f": "\f"}


def read_obo(path: Path, layout: Layout) -> Edges:
    """Tags that a hierarchy has no use for are passed over, and publishers' slips with them."""
    stanzas: dict[str, dict[str, Term]] = {"[term": {}, "[typedef": {}}
    heading, namespace, term = "", "", None
    for number, line in enumerate(map(str.strip, read_lines(path)), 1):
        tag, _, value = line.partition(":")
        try:
            if line.startswith("["):
                heading, term = next(filter(line.lower().startswith, stanzas), ""), None
            elif tag == "default-namespace":
                namespace = _id(value)
            elif tag == "id" and heading and term is None:
                # Stanzas with one id describe one term.
                id = _id(value)
                term = stanzas[heading].setdefault(id, Term(id, namespace=namespace))
            elif term is not None:
                _fill(term, tag, value)
            elif heading and tag in USED_TAGS:
                raise ValueError("a stanza starts with its id")
        except ValueError as error:
            raise InputError(f"{path}, line {number}: this is not valid OBO ({error}).") from None
    relation_names = {id: own.name for id, own in stanzas["[typedef"].items() if own.name}
    return ontology_edges(list(stanzas["[term"].values()), relation_names, layout)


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
            term.other_ids.append(_id(value))
        case "namespace":
            term.namespace = _id(value)
        case "is_obsolete":
            if (flag := _id(value)) not in ("true", "false"):
                raise ValueError("expected true or false")
            term.is_obsolete = flag == "true"
        case "replaced_by":
            term.replaced_by = term.replaced_by or _id(value)
        case "id":
            raise ValueError("a second id needs a stanza of its own")


def _ids(value: str) -> list[str]:
    if not (words := AFTER_IDS.split(value, maxsplit=1)[0].split()):
        raise ValueError("the tag has no value")
    return list(map(short_id, words))


def _id(value: str) -> str:
    if len(ids := _ids(value)) > 1:
        raise ValueError("an id has no spaces")
    return ids[0]


def _unescaped(text: str) -> str:
    return ESCAPE.sub(lambda found: ESCAPED.get(found[1], found[1]), text).strip()
