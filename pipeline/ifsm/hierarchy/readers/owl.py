"""The classes of OWL or RDFS and the concepts of SKOS, which a file may mix. No reasoner runs."""

from collections.abc import Iterator
from pathlib import Path

from rdflib import DCTERMS, OWL, RDF, RDFS, SKOS, BNode, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from ifsm.base.errors import InputError
from ifsm.hierarchy.builders import Edges, local_name
from ifsm.hierarchy.readers.ontology import IS_A, Link, Term, ontology_edges, short_id
from ifsm.hierarchy.readers.options import Layout
from ifsm.hierarchy.readers.rdf import english, read_graph

OBO = Namespace("http://purl.obolibrary.org/obo/")
OBO_IN_OWL = Namespace("http://www.geneontology.org/formats/oboInOwl#")
SKOS_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
ISO_THES = Namespace("http://purl.org/iso25964/skos-thes#")
Pairs = set[tuple[Node, Node]]


def read_rdf(path: Path, layout: Layout, format: str) -> Edges:
    """The format "owl" reads only the classes, and "skos" only the concepts."""
    graph = read_graph(path)
    concepts, broader, above = (set(), set(), set()) if format == "owl" else _concepts(graph)
    classes = set() if format == "skos" else _classes(graph, concepts)
    if not (nodes := sorted(concepts | classes, key=str)):
        raise InputError("there are no SKOS concepts and no subclasses. Other RDF is not read.")
    terms = {node: _term(graph, node, node in classes) for node in nodes}
    for child, parent in sorted(broader | above, key=str):
        terms[child].links.append(Link(IS_A, terms[parent].id, (child, parent) not in broader))
    for node in sorted(classes, key=str):
        terms[node].links += _superclasses(graph, node)
    for node, other in sorted(graph.subject_objects(OWL.equivalentClass), key=str):
        for part in _members(graph, other, OWL.unionOf):
            if part in classes and node in classes:
                terms[part].links.append(Link(IS_A, terms[node].id, True))
    for old, new in sorted(_pairs(graph, [OWL.equivalentClass], [OWL.equivalentClass]), key=str):
        # A class that has no place of its own is another name for its equal.
        if len({old, new} & classes) == 2 and not (terms[old].links or terms[new].is_obsolete):
            terms[old].is_obsolete, terms[old].replaced_by = True, terms[new].id
    replaced = {*graph.subject_objects(OBO.IAO_0100001)}
    replaced |= _pairs(graph, [DCTERMS.isReplacedBy], [DCTERMS.replaces])
    for old, new in sorted(replaced, key=str):
        if old in terms and old != new and (terms[old].is_obsolete or new in terms):
            terms[old].is_obsolete = True
            terms[old].replaced_by = terms[old].replaced_by or short_id(str(new))
    if (None, SKOS.prefLabel | SKOS_XL.prefLabel | RDFS.label, None) not in graph:
        for node in concepts - classes:
            terms[node].name = local_name(str(node))
    relations = {
        short_id(str(relation)): label
        for relation in graph.subjects(RDF.type, OWL.ObjectProperty)
        for label in english(graph.objects(relation, RDFS.label))[:1]
    }
    edges = ontology_edges(list(terms.values()), relations, layout)
    edges.labels |= {} if classes else {name: local_name(name) for name in edges.unlabelled}
    edges.format = "owl" if classes else "skos"
    return edges


def _pairs(graph: Graph, forward: list[URIRef], backward: list[URIRef]) -> Pairs:
    """What these properties and their declared subproperties join."""
    return {
        (a, b) if is_forward else (b, a)
        for is_forward, kinds in ((True, forward), (False, backward))
        for kind in kinds
        for own in graph.transitive_subjects(RDFS.subPropertyOf, kind)
        for a, b in graph.subject_objects(own)
    }


def _concepts(graph: Graph) -> tuple[set[Node], Pairs, Pairs]:
    """The concepts, the pairs of a concept and its parent, and those with any ancestor."""
    up, down = (
        [SKOS[way], *(ISO_THES[way + kind] for kind in ("Generic", "Partitive", "Instantial"))]
        for way in ("broader", "narrower")
    )
    matches = _pairs(graph, [SKOS.broadMatch], [SKOS.narrowMatch])
    broader = _pairs(graph, up, down)
    above = _pairs(graph, [SKOS.broaderTransitive], [SKOS.narrowerTransitive])
    concepts = {end for link in (broader | above) - matches for end in link}
    concepts |= {top for top, _ in _pairs(graph, [SKOS.topConceptOf], [SKOS.hasTopConcept])}
    for kind in graph.transitive_subjects(RDFS.subClassOf, SKOS.Concept):
        concepts |= {*graph.subjects(RDF.type, kind)}
    labelled = {*graph.subjects(SKOS.prefLabel), *graph.subjects(SKOS_XL.prefLabel)}
    concepts |= {node for node in labelled if (node, RDF.type, None) not in graph}
    # A match mostly leads to another thesaurus, which is no part of this one.
    outside = {link for link in matches if not concepts.issuperset(link)}
    return concepts, (broader | matches) - outside, above - outside


def _classes(graph: Graph, concepts: set[Node]) -> set[Node]:
    classes = {*graph.subjects(RDF.type, OWL.Class), *graph.subjects(RDF.type, RDFS.Class)}
    for child, parent in graph.subject_objects(RDFS.subClassOf):
        is_own = str(child).startswith(str(parent).removesuffix(local_name(str(parent))))
        is_defined = (parent, None, None) in graph or (is_own and not str(parent).startswith(OBO))
        classes |= {child, parent} if is_defined else {child}
    # A thesaurus declares classes to describe itself: kinds of concept, of scheme and of label.
    schema: set[Node | None] = {OWL.Thing, OWL.Nothing}
    for kind in (SKOS.Concept, SKOS.ConceptScheme, SKOS.Collection, SKOS_XL.Label):
        kinds = {*graph.transitive_subjects(RDFS.subClassOf, kind)}
        schema |= kinds if concepts - classes else {kind}
    named: set[Node] = {node for node in classes - schema if isinstance(node, URIRef)}
    has_edges = any(link for node in named for link in _superclasses(graph, node))
    return named if has_edges or not concepts else set()


def _term(graph: Graph, node: Node, is_class: bool) -> Term:
    def texts(*predicates: Node) -> list[str]:
        """A label of SKOS-XL, or a note, may be a node that holds the text."""
        found = []
        for kind in predicates:
            values = list(graph.objects(node, kind))
            for holder in [value for value in values if not isinstance(value, Literal)]:
                values += graph.objects(holder, SKOS_XL.literalForm | RDF.value)
            found += english(values)
        return found

    preferred, plain = texts(SKOS.prefLabel, SKOS_XL.prefLabel), texts(RDFS.label)
    labels = plain + preferred if is_class else preferred + plain
    name, *synonyms = labels + texts(SKOS.altLabel, SKOS_XL.altLabel) or [""]
    return Term(
        # A blank node's id changes with each reading.
        name if name and isinstance(node, BNode) else short_id(str(node)),
        name,
        next(iter(texts(OBO.IAO_0000115, SKOS.definition)), ""),
        next(iter(texts(OBO_IN_OWL.hasOBONamespace)), ""),
        synonyms + texts(OBO_IN_OWL.hasExactSynonym, SKOS.hiddenLabel, SKOS_XL.hiddenLabel),
        texts(OBO_IN_OWL.hasAlternativeId),
        is_obsolete="true" in map(str.lower, texts(OWL.deprecated)),
    )


def _superclasses(graph: Graph, node: Node) -> Iterator[Link]:
    """A class lies under each part of an intersection that it equals or lies under."""
    stated = [*graph.objects(node, RDFS.subClassOf)]
    equal = [own for own in graph.objects(node, OWL.equivalentClass) if isinstance(own, BNode)]
    pending, seen = [node, *stated, *equal], set[Node]([OWL.Thing])
    while pending:
        if (own := pending.pop()) in seen:
            continue
        seen.add(own)
        if isinstance(own, URIRef) and own != node:
            yield Link(IS_A, short_id(str(own)), own not in stated)
        elif isinstance(target := graph.value(own, OWL.someValuesFrom), URIRef):
            relation = short_id(str(graph.value(own, OWL.onProperty)))
            yield Link(relation, short_id(str(target)), own not in stated)
        else:
            pending += _members(graph, own, OWL.intersectionOf)


def _members(graph: Graph, node: Node, operator: Node) -> list[Node]:
    try:
        return [item for first in graph.objects(node, operator) for item in graph.items(first)]
    except ValueError:
        raise InputError(f"a list of classes ({local_name(str(operator))}) never ends.") from None
