"""Thesauri in SKOS."""

from rdflib import OWL, RDF, RDFS, SKOS, BNode, Graph, Literal, Namespace
from rdflib.term import Node

from ifsm.base.errors import InputError
from ifsm.hierarchy.builders import Edges, local_name
from ifsm.hierarchy.readers.rdf import english

SKOS_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")


def is_skos(graph: Graph) -> bool:
    """An ontology may borrow SKOS's labels, and a thesaurus may declare a few classes."""
    has_edges = any((None, link, None) in graph for link in (SKOS.broader, SKOS.narrower))
    return has_edges or (None, RDFS.subClassOf, None) not in graph


def read_skos(graph: Graph) -> Edges:
    """The concepts by address, with `broader` and `narrower` as edges."""
    links = {*graph.subject_objects(SKOS.broader)}
    links |= {(child, parent) for parent, child in graph.subject_objects(SKOS.narrower)}
    labelled = {*graph.subjects(SKOS.prefLabel), *graph.subjects(SKOS_XL.prefLabel)}
    concepts = {*graph.subjects(RDF.type, SKOS.Concept), *(end for link in links for end in link)}
    concepts |= {node for node in labelled if (node, RDF.type, None) not in graph}
    concepts -= {*graph.subjects(OWL.deprecated, Literal(True))}
    if not concepts:
        raise InputError("there are no SKOS concepts and no subclasses. Other RDF is not read.")

    edges, names = Edges(), {}
    for concept in sorted(concepts, key=str):
        texts = [*_labels(graph, concept, "prefLabel"), *_labels(graph, concept, "altLabel")]
        # A blank node's id changes with each reading.
        name = names[concept] = texts[0] if texts and isinstance(concept, BNode) else str(concept)
        edges.add(name)
        edges.labels[name] = texts[0] if texts else local_name(name)
        if labelled and not texts:
            edges.unlabelled.add(name)
        notes = list(graph.objects(concept, SKOS.definition))
        notes += [value for note in notes for value in graph.objects(note, RDF.value)]
        edges.describe(name, texts[1:], next(iter(english(notes)), ""))
    for child, parent in links:
        if child != parent and child in names and parent in names:
            edges.add(names[child], names[parent])
    edges.shorten_addresses()
    return edges


def _labels(graph: Graph, concept: Node, kind: str) -> list[str]:
    texts = list(graph.objects(concept, SKOS[kind]))
    for label in graph.objects(concept, SKOS_XL[kind]):
        texts += graph.objects(label, SKOS_XL.literalForm)
    return english(texts)
