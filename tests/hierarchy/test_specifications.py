"""What OWL, SKOS, OBO and tree numbers mean. The entries are made up."""

import json

import pytest

from ifsm import Hierarchy, InputError, InputWarning
from ifsm.hierarchy.builders import local_name

PREFIXES = """@prefix s: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix iso: <http://purl.org/iso25964/skos-thes#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix dct: <http://purl.org/dc/terms/> .
@prefix other: <http://example.com/other#> .
@prefix : <http://example.org/t#> .
"""
SOME = "[owl:onProperty :has; owl:someValuesFrom :Cheese]"
FOOD = ":Food a owl:Class . :Pizza rdfs:subClassOf :Food . :Cheese rdfs:subClassOf :Food ."
ANIMALS = (
    ":Animal rdfs:subClassOf owl:Thing . :Dog rdfs:subClassOf :Animal . :Car rdfs:subClassOf {} ."
)
OBO = "[Term]\nid: X:1\n\n[Term]\nid: X:2\nis_a: X:1\n\n"
NUMBERS = [
    ("D1", "Animals", "A01"),
    ("D2", "Pets", "A01.100"),
    ("D3", "Dogs", "A01.100.200"),
    ("D4", "Work", "B01"),
    ("D5", "Herding", "B01.500"),
    ("D3", "Dogs", "B01.500.200"),
]


@pytest.fixture
def read(tmp_path):
    def read(name, text, encoding="utf-8", **options):
        (tmp_path / name).write_text(PREFIXES * name.endswith(".ttl") + text, encoding=encoding)
        return Hierarchy.read(tmp_path / name, **options)

    return read


def edges(tree):
    """As "child<parent", with nothing after the sign for an unnamed root."""
    names = [local_name(name) for name in tree.names]
    rows = enumerate(tree.dag.parents.tolist())
    return {f"{names[child]}<{names[parent]}" for child, own in rows for parent in own}


@pytest.mark.parametrize("above", ["owl:Thing", "other:Vehicle"])
def test_a_second_top_is_no_kind_of_the_first(read, above):
    with pytest.warns(InputWarning, match="Car' has no edges"):
        assert edges(read("a.ttl", ANIMALS.format(above))) == {"Animal<", "Dog<Animal", "Car<"}


@pytest.mark.parametrize("stanza", ["id: X:3", "id: Y:3\nis_a: Y:1"])
def test_a_second_top_in_obo(read, stanza):
    with pytest.warns(InputWarning, match="has no edges"):
        assert read("a.obo", f"{OBO}[Term]\n{stanza}\n").names[0] == ""


GRAPHS = {
    "equal to an intersection": (
        f"{FOOD} :P a owl:Class; owl:equivalentClass [owl:intersectionOf (:Pizza {SOME})] .",
        "Pizza<Food Cheese<Food P<Pizza",
    ),
    "under an intersection": (
        f"{FOOD} :P rdfs:subClassOf [a owl:Class; owl:intersectionOf (:Pizza {SOME})] .",
        "Pizza<Food Cheese<Food P<Pizza",
    ),
    "nested intersections, with a part that is no parent": (
        f"{FOOD} :P a owl:Class; owl:intersectionOf (:Food [owl:intersectionOf (:Pizza :Cheese)]).",
        "Pizza<Food Cheese<Food P<Pizza P<Cheese",
    ),
    "a union lies above its parts": (
        f"{FOOD} :U rdfs:subClassOf :Food; owl:equivalentClass [owl:unionOf (:Pizza :Cheese)] ."
        ":V rdfs:subClassOf :Food, [owl:unionOf (:Pizza :Cheese)], [owl:complementOf :U] .",
        "Pizza<Food Cheese<Food U<Food Pizza<U Cheese<U V<Food",
    ),
    "an equal class is another name": (
        f"{FOOD} :Pizza owl:equivalentClass :Pie . :Pie a owl:Class . :P rdfs:subClassOf :Pie .",
        "Pizza<Food Cheese<Food P<Pizza",
    ),
    "classes with broader": (
        f"{FOOD} :P rdfs:subClassOf :Pizza; s:broader :Cheese .",
        "Pizza<Food Cheese<Food P<Pizza P<Cheese",
    ),
    "concepts under classes": (
        f"{FOOD} :Cheese s:narrower :brie .",
        "Pizza<Food Cheese<Food brie<Cheese",
    ),
    "a flat list": (
        ":My a owl:Class; rdfs:subClassOf s:Concept . :a a s:Concept . :b a s:Concept .",
        "a< b<",
    ),
    "a kind of concept, and a scheme's top": (
        ":My rdfs:subClassOf s:Concept . :Note a owl:Class . :a a :My . :all s:hasTopConcept :b .",
        "a< b<",
    ),
    "transitive and generic": (":d s:broaderTransitive :a . :c iso:broaderGeneric :a .", "d<a c<a"),
    "a closure adds no edge": (
        ":c s:broaderTransitive :a, :b, :c . :a s:narrowerTransitive :b, :c .",
        "c<b b<a",
    ),
    "a subproperty": (":in rdfs:subPropertyOf s:broader . :b :in :a .", "b<a"),
    "matches": (
        ":b s:broader :a; s:broadMatch other:x . :c a s:Concept; s:broadMatch :b .",
        "b<a c<b",
    ),
}


@pytest.mark.parametrize("case", GRAPHS)
def test_edges_in_rdf(read, case):
    text, expected = GRAPHS[case]
    assert edges(read("a.ttl", text)) == set(expected.split())


def test_a_format_chooses_between_classes_and_concepts(read):
    text = GRAPHS["classes with broader"][0]
    assert edges(read("a.ttl", text, format="skos")) == {"P<Cheese"}
    assert "P<Cheese" not in edges(read("a.ttl", text, format="owl"))


@pytest.mark.parametrize(
    "text",
    [
        ':c2 s:hiddenLabel "lorrie"@en . :c4 owl:deprecated true; dct:isReplacedBy :c2 .',
        ':c2 xl:hiddenLabel [xl:literalForm "lorrie"]; dct:replaces :c5 .'
        ":c5 a s:Concept; dct:replaces :c4 .",
    ],
)
def test_hidden_labels_and_replaced_concepts_name_the_current_one(read, text):
    both = ':c2 s:broader :c1; s:prefLabel "lorry" . :c4 a s:Concept; s:prefLabel "motor wagon" .'
    tree = read("a.ttl", both + text)
    assert edges(tree) == {"c2<c1"}
    assert {tree.node(name) for name in ("lorrie", "Motor wagon", "c4")} == {tree.node("lorry")}


@pytest.mark.parametrize("kind", ["Instance", "Annotation"])
def test_other_stanzas_of_obo_are_passed_over(read, kind):
    stanza = f"[{kind}]\nid: I:1\nname: one\ninstance_of: X:1\nrelationship: near I:2\n\n"
    tree = read("a.obo", f"{OBO}{stanza}[Term]\nid: X:3\nis_a: X:2\n")
    assert edges(tree) == {"X:2<X:1", "X:3<X:2"}


def test_intersections_and_split_stanzas_in_obo(read):
    text = (
        f"{OBO}[Term]\nid: X:3\nintersection_of: X:2 ! two\nintersection_of: part_of X:4\n\n"
        "[Term]\nid: X:4\nis_a: X:2\nintersection_of: X:1\n\n"
        "[Term]\nid: X:5\nname: old\n\n[Term]\nid: X:5\nis_obsolete: true\n"
    )
    assert edges(read("a.obo", text)) == {"X:2<X:1", "X:3<X:2", "X:4<X:2"}
    assert "X:3<X:4" in edges(read("a.obo", text, relations=["part_of"]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_rdf_xml_with_owl_as_its_default_namespace(read, encoding):
    text = f"""<?xml version="1.0" encoding="{encoding}"?>
<!-- <Ontology in a comment -->
<rdf:RDF xmlns="http://www.w3.org/2002/07/owl#" xmlns:s="http://www.w3.org/2000/01/rdf-schema#"
  xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<Ontology rdf:about="http://e/"/>
<Class rdf:about="http://e/A"><s:label>Café</s:label><s:subClassOf rdf:resource="http://e/B"/>
</Class></rdf:RDF>"""
    tree = read("a.owl", text, encoding)
    assert edges(tree) == {"A<B"} and "Café" in tree


def test_owl_xml_is_still_refused(read):
    with pytest.raises(InputError, match="syntax of OWL is not read"):
        read("a.owl", '<?xml version="1.0"?><!-- <a> --><Ontology xmlns="urn:x"></Ontology>')


@pytest.mark.parametrize("condition", ["gci_relation", "gci_filler"])
def test_a_conditional_edge_in_obo_graphs_is_no_edge(read, condition):
    labels = ["top", "a", "b", "obsolete tooth", "c"]
    meta = {"basicPropertyValues": [{"pred": f"http://example.org/o#{condition}", "val": "x"}]}
    graph = {
        "nodes": [{"id": f"X:{n}", "lbl": own, "type": "CLASS"} for n, own in enumerate(labels, 1)],
        "edges": [{"sub": f"X:{n}", "pred": "is_a", "obj": "X:1"} for n in (2, 3, 4)]
        + [{"sub": "X:3", "pred": "is_a", "obj": "X:2", "meta": meta}],
        "logicalDefinitionAxioms": [{"definedClassId": "X:5", "genusIds": ["X:2"]}],
    }
    tree = read("a.json", json.dumps({"graphs": [graph]}))
    assert edges(tree) == {"X:2<X:1", "X:3<X:1", "X:4<X:1", "X:5<X:2"}


def test_a_term_with_only_a_conditional_edge_hangs_under_the_root(read):
    tree = read("a.obo", OBO + '[Term]\nid: X:3\nis_a: X:2 {gci_relation="part_of"}\n')
    assert edges(tree) == {"X:2<X:1", "X:3<X:1"}


@pytest.mark.parametrize("more", [0, 900])
@pytest.mark.parametrize(
    ("header", "template"),
    [
        ("mesh_id\tmesh_name\tmesh_tree_number\n", "{0}\t{1}\t{2}\n"),
        ("Our headings\n\nMeSH Tree Number;MeSH Heading;MeSH UI\n", "{2};{1};{0}\r\n\r\n"),
        ("UI,MH,MN\n", "{0},{1},{2}\n"),
        ("", "{1}\t{0}\t{2}\n"),
    ],
)
def test_tree_numbers_under_any_header(read, header, template, more):
    rows = NUMBERS + [(f"D9{n}", f"Breed {n}x", f"A01.100.200.{n:03}") for n in range(more)]
    tree = read("a.txt", header + "".join(template.format(*row) for row in rows))
    assert {edge for edge in edges(tree) if edge.startswith("D3<")} == {"D3<D2", "D3<D5"}
    assert tree.node("Dogs") == tree.node("D3") and len(tree) == 6 + more


@pytest.mark.parametrize("third", ["Remarks", "category", "checked"])
@pytest.mark.parametrize("title", ["", "Our headings\n\n"])
def test_a_row_with_a_tree_number_is_no_header(read, title, third):
    rows = f"Body;A01;{third}\nBreast;A01.236;checked\nNipples;A01.236.500;checked\n"
    assert edges(read("a.txt", title + rows)) == {"Body<", "Breast<Body", "Nipples<Breast"}
