"""The named classes of OWL or RDFS. No reasoner runs, so only stated edges count."""

from rdflib import OWL, RDF, RDFS, SKOS, Graph, Namespace, URIRef
from rdflib.term import Node

from ifsm.hierarchy.builders import Edges, local_name
from ifsm.hierarchy.readers.ontology import IS_A, Term, ontology_edges, short_id
from ifsm.hierarchy.readers.options import Layout
from ifsm.hierarchy.readers.rdf import english

OBO = Namespace("http://purl.obolibrary.org/obo/")
OBO_IN_OWL = Namespace("http://www.geneontology.org/formats/oboInOwl#")
DEFINITION, REPLACED_BY = OBO.IAO_0000115, OBO.IAO_0100001


def read_owl(graph: Graph, layout: Layout) -> Edges:
    classes = {*graph.subjects(RDF.type, OWL.Class), *graph.subjects(RDF.type, RDFS.Class)}
    for child, parent in graph.subject_objects(RDFS.subClassOf):
        is_own = str(child).startswith(str(parent).removesuffix(local_name(str(parent))))
        is_defined = (parent, None, None) in graph or (is_own and not str(parent).startswith(OBO))
        classes |= {child, parent} if is_defined else {child}
    named = sorted(node for node in classes - {OWL.Thing} if isinstance(node, URIRef))
    relations = {
        short_id(str(relation)): label
        for relation in graph.subjects(RDF.type, OWL.ObjectProperty)
        for label in english(graph.objects(relation, RDFS.label))[:1]
    }
    return ontology_edges([_term(graph, node) for node in named], relations, layout)


def _term(graph: Graph, node: Node) -> Term:
    def texts(*predicates: Node) -> list[str]:
        return [text for kind in predicates for text in english(graph.objects(node, kind))]

    labels = texts(RDFS.label, SKOS.prefLabel)
    term = Term(
        short_id(str(node)),
        next(iter(labels), ""),
        next(iter(texts(DEFINITION, SKOS.definition)), ""),
        next(iter(texts(OBO_IN_OWL.hasOBONamespace)), ""),
        labels[1:] + texts(OBO_IN_OWL.hasExactSynonym, SKOS.altLabel),
        texts(OBO_IN_OWL.hasAlternativeId),
        is_obsolete="true" in texts(OWL.deprecated),
        replaced_by=short_id(str(next(graph.objects(node, REPLACED_BY), ""))),
    )
    for parent in set(graph.objects(node, RDFS.subClassOf)) - {OWL.Thing}:
        if isinstance(parent, URIRef):
            term.links.append((IS_A, short_id(str(parent))))
        elif isinstance(target := graph.value(parent, OWL.someValuesFrom), URIRef):
            term.links.append(
                (short_id(str(graph.value(parent, OWL.onProperty))), short_id(str(target)))
            )
    return term
