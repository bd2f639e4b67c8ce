"""Thesauri in SKOS, as Turtle, N-Triples or RDF/XML."""

import logging
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from xml.sax import SAXParseException

from rdflib import OWL, RDF, SKOS, BNode, Graph, Literal, Namespace
from rdflib.plugins.parsers.notation3 import BadSyntax
from rdflib.term import Node

from ifsm.base.errors import InputError
from ifsm.files.text import read_text
from ifsm.hierarchy.builders import Edges

SKOS_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
# Turtle may open with "<" too, but then an address follows, with no attributes.
XML_START = re.compile(r"\s*<(?:[?!]|[\w:.-]+\s)")
# Relative addresses would otherwise depend on the working folder.
BASE = "file:///"


def read_skos(path: Path) -> Edges:
    """The concepts by address, with `broader` and `narrower` as edges."""
    graph = _parsed(path)
    links = {*graph.subject_objects(SKOS.broader)}
    links |= {(child, parent) for parent, child in graph.subject_objects(SKOS.narrower)}
    labelled = {*graph.subjects(SKOS.prefLabel), *graph.subjects(SKOS_XL.prefLabel)}
    concepts = {*graph.subjects(RDF.type, SKOS.Concept), *(end for link in links for end in link)}
    concepts |= {node for node in labelled if (node, RDF.type, None) not in graph}
    concepts -= {*graph.subjects(OWL.deprecated, Literal(True))}
    if not concepts:
        raise InputError(f"{path} has no SKOS concepts. Of RDF, only skos:Concept is read.")

    edges, names = Edges(), {}
    for concept in sorted(concepts, key=str):
        texts = [*_labels(graph, concept, "prefLabel"), *_labels(graph, concept, "altLabel")]
        # A blank node's id changes with each reading.
        name = names[concept] = texts[0] if texts and isinstance(concept, BNode) else str(concept)
        edges.add(name)
        edges.labels[name] = texts[0] if texts else _local_name(name)
        if labelled and not texts:
            edges.unlabelled.add(name)
        notes = list(graph.objects(concept, SKOS.definition))
        notes += [value for note in notes for value in graph.objects(note, RDF.value)]
        edges.describe(name, texts[1:], next(iter(_english(notes)), ""))
    for child, parent in links:
        if child != parent and child in names and parent in names:
            edges.add(names[child], names[parent])
    # A label comes before the end of another concept's address.
    uses = Counter([*map(_local_name, edges.parents), *edges.labels.values()])
    edges.aliases = {short: name for name in edges.parents if uses[short := _local_name(name)] == 1}
    return edges


def _parsed(path: Path) -> Graph:
    """rdflib is given text, in a syntax that cannot make it fetch anything."""
    # Its warnings of odd addresses and literals would print the file's text as it is.
    logging.getLogger("rdflib.term").setLevel(logging.ERROR)
    text = read_text(path)
    syntax, title = ("xml", "RDF/XML") if XML_START.match(text) else ("turtle", "Turtle")
    try:
        return Graph().parse(data=text, format=syntax, publicID=BASE)
    except SAXParseException as error:
        place, cause = f", line {error.getLineNumber()}", error.getMessage()
    except BadSyntax as error:
        # Its own count of lines runs on when the parser backtracks.
        line = text.count("\n", 0, error._i if error._i >= 0 else len(text.rstrip())) + 1
        place, cause = f", line {line}", error._why
    except Exception as error:  # A text that breaks off fails in many ways.
        found = re.match(r".*?:(\d+):\d+: (.*)", str(error))
        place, cause = (f", line {found[1]}", found[2]) if found else ("", "it may be cut short")
    raise InputError(f"{path}{place}: this is not valid {title} ({cause}).")


def _labels(graph: Graph, concept: Node, kind: str) -> list[str]:
    texts = list(graph.objects(concept, SKOS[kind]))
    for label in graph.objects(concept, SKOS_XL[kind]):
        texts += graph.objects(label, SKOS_XL.literalForm)
    return _english(texts)


def _english(values: Iterable[Node]) -> list[str]:
    """The texts in English, in its regional forms and in no stated language, in that order."""
    tagged = (
        ((value.language or "").lower(), " ".join(value.split()))
        for value in values
        if isinstance(value, Literal)
    )
    kept = ((not tag, tag, text) for tag, text in tagged if tag.partition("-")[0] in ("en", ""))
    return [text for _, _, text in sorted(kept) if text]


def _local_name(address: str) -> str:
    return re.split("[/#]", address.rstrip("/#"))[-1] or address
