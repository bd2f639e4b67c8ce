"""Ontologies in OBO Graphs JSON, such as `hp.json`."""

from collections import defaultdict
from typing import Any

from ifsm.base.errors import InputError
from ifsm.hierarchy.builders import Edges, local_name
from ifsm.hierarchy.readers.ontology import CONDITIONAL, IS_A, Link, Term, ontology_edges, short_id
from ifsm.hierarchy.readers.options import Layout

REPLACED_BY = "IAO_0100001"
PROPERTIES = ("meta", "basicPropertyValues")


def is_obographs(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("graphs"), list)


def read_obographs(value: Any, layout: Layout) -> Edges:
    try:
        terms, relation_names = _terms(_all(value, "graphs"))
    except (AttributeError, KeyError, TypeError) as error:
        fault = f"{error} is missing" if type(error) is KeyError else "a value has the wrong type"
        raise InputError(f"this is not valid OBO Graphs JSON ({fault}).") from None
    edges = ontology_edges(terms, relation_names, layout)
    edges.format = "obographs"
    return edges


def _terms(graphs: list[Any]) -> tuple[list[Term], dict[str, str]]:
    nodes = [(node.get("type"), _term(node)) for node in _all(graphs, "nodes")]
    # Properties and imported ids may have no type, but then they have no label either.
    is_typed = any(kind for kind, _ in nodes)
    classes = (t for kind, t in nodes if kind == "CLASS" or not (kind or (is_typed and not t.name)))
    terms = {term.id: term for term in classes}
    for edge in _all(graphs, "edges"):
        if term := terms.get(short_id(edge["sub"])):
            relation = IS_A if edge["pred"].endswith("subClassOf") else short_id(edge["pred"])
            is_conditional = any("gci_" in pred for pred in _all(edge, *PROPERTIES, "pred"))
            target = CONDITIONAL if is_conditional else short_id(edge["obj"])
            term.links.append(Link(relation, target))
    for defined in _all(graphs, "logicalDefinitionAxioms"):
        if term := terms.get(short_id(_text(defined, "definedClassId"))):
            term.links += [Link(IS_A, short_id(genus), True) for genus in _all(defined, "genusIds")]
    for term in terms.values():
        # Early writers mark a retired term only by its label, and by its lack of a parent.
        term.is_obsolete |= term.name.startswith("obsolete ") and not term.links
    names = {term.id: term.name for kind, term in nodes if kind == "PROPERTY" and term.name}
    return list(terms.values()), names


def _term(node: Any) -> Term:
    values = defaultdict(list)
    for own in _all(node, "meta", "synonyms") + _all(node, *PROPERTIES):
        values[local_name(own.get("pred") or "")].append(own.get("val") or "")
    return Term(
        short_id(node["id"]),
        _text(node, "lbl"),
        _text(node, "meta", "definition", "val"),
        _text(values, "hasOBONamespace"),
        list(map(str, values["hasExactSynonym"])),
        list(map(str, values["hasAlternativeId"])),
        is_obsolete=_text(node, "meta", "deprecated").lower() == "true",
        replaced_by=short_id(_text(values, REPLACED_BY) or _text(values, "replacedBy")),
    )


def _all(value: Any, *keys: str) -> list[Any]:
    """What lies at a path through objects and lists. Some writers give nulls for what they lack."""
    if isinstance(value, list):
        return [found for item in value for found in _all(item, *keys)]
    return [] if value is None else _all(value.get(keys[0]), *keys[1:]) if keys else [value]


def _text(value: Any, *keys: str) -> str:
    return str(next(iter(_all(value, *keys)), ""))
