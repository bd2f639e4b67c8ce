"""Tree numbers, SKOS, and the synonyms and definitions of every format."""

import json

import pytest

from ifsm import Hierarchy, InputError, InputWarning

NUMBERS = """id,name,tree_number
D1,Plant diseases,C01
D2,Rusts,C01.100
D3,Leaf rust,C01.100.200
D4,Stem rust,C01.100.300
D5,Fungi,B01
D3,Leaf rust,B01.500
"""
PREFIXES = "@prefix s: <http://www.w3.org/2004/02/skos/core#> .\n@prefix : <urn:x/> .\n"
XML = """<?xml version="1.0"?>{doctype}
<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
       xmlns:s="http://www.w3.org/2004/02/skos/core#">
  <s:Concept r:about="urn:x/1"><s:prefLabel xml:lang="en">Cough{entity}</s:prefLabel>
    <s:altLabel>Tussis</s:altLabel><s:definition>A "bark".</s:definition>
    <s:broader r:resource="urn:x/0"/></s:Concept>
</r:RDF>"""
RECORD = {"name": "Cough", "synonyms": ["Tussis"], "definition": 'A "bark".'}
DESCRIBED = {
    "a.obo": '[Term]\nid: T:1\nname: Cough\ndef: "A \\"bark\\"." [a loose: xref]\n'
    'synonym: "Tussis" EXACT layperson [x y]\nsynonym: "Noise" BROAD []\n',
    "a.ttl": PREFIXES + ':c s:prefLabel "Cough"@en-GB, "Toux"@fr; s:altLabel "Tussis", "Tos"@es;'
    "s:definition 'A \"bark\".'@en . :top s:narrower :c .",
    "a.rdf": XML.format(doctype="", entity=""),
    "nested.json": json.dumps({"name": "finding", "children": [RECORD]}),
    "records.json": json.dumps([{"id": 1, "parent": 0, **RECORD}]),
    "edges.tsv": 'id\tparent\tname\tsynonyms\tdefinition\n1\t0\tCough\tTussis\tA "bark".\n',
    "levels.tsv": 'level1\tlevel2\talias\tdefinition\nfinding\tCough\tTussis\tA "bark".\n',
    "paths.tsv": 'path\tsynonyms\tdefinition\nfinding > Cough\tTussis\tA "bark".\n',
    "numbers.tsv": "id\tname\tterm\ttree_number\tscope note\n"
    'D1\tCough\tCough\tC1\tA "bark".\nD1\tCough\tTussis\tC1\t\n',
}


@pytest.fixture
def read(tmp_path):
    def read(name, text):
        (tmp_path / name).write_text(text)
        return Hierarchy.read(tmp_path / name)

    return read


@pytest.mark.parametrize("name", DESCRIBED)
def test_synonyms_and_definitions(read, name):
    tree = read(name, DESCRIBED[name])
    assert tree.node("tussis") == tree.node("Cough")
    assert (tree.synonyms("Cough"), tree.definition("Cough")) == (["Tussis"], 'A "bark".')


def test_a_label_comes_before_a_synonym(read):
    tree = read("a.csv", "child,parent,synonyms\ncold,ill,chill; bug\nchill,ill,bug\n")
    assert tree.names[tree.node("Chill")] == "chill"
    with pytest.raises(InputError, match="ambiguous"):
        tree.node("bug")


def test_tree_numbers(read):
    tree = read("a.csv", NUMBERS)
    assert tree.similarity(["D4"], ["D2"], "ogm") == pytest.approx(2 / 3)
    assert [tree.names[node] for node in tree.dag.parents[tree.node("D3")]] == ["D2", "D5"]
    assert tree.node("B01.500") == tree.node("leaf rust")


def test_tree_numbers_without_a_parent_row_stay_siblings(read):
    tree = read("a.csv", "name,tree numbers\nx,C01.1;D02\ny,C01.2\n")
    assert tree.similarity(["y"], ["x"], "ogm") == 0.5


def test_nodes_that_lie_under_each_other(read):
    with pytest.warns(InputWarning, match="a is both above and below b"):
        tree = read("a.csv", "id,tree_number\na,F1\nb,F1.1\nk,K1\nb,K1.1\na,K1.1.1\n")
    assert tree.node("a") in tree.dag.parents[tree.node("b")]


def test_skos_without_labels(read):
    edges = ":spade s:broader :tool . :rake s:broader :tool . :tool s:broader :thing ."
    tree = read("a.ttl", PREFIXES + edges)
    assert tree.similarity(["spade"], ["urn:x/rake"], "ogm") == 0.5


def test_rdf_reads_no_other_file(read, tmp_path):
    (tmp_path / "other.txt").write_text(" from elsewhere")
    doctype = f'<!DOCTYPE r:RDF [<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    assert "Cough" in read("a.rdf", XML.format(doctype=doctype, entity="&e;")).labels


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", NUMBERS + "D6,Smuts,C01.100\n", "line 8: C01.100 .* both D2 and D6"),
        ("a.csv", NUMBERS + ",Smuts,C02\n", "line 8: .*no id"),
        ("a.ttl", PREFIXES + ":a s:broader :b .\n:c x:broader :b .\n", "line 4: .*Turtle"),
        ("a.ttl", PREFIXES + ':a s:prefLabel "cut', "a.ttl.*not valid Turtle"),
        ("a.ttl", PREFIXES + ":a :b :c .", "no SKOS concepts"),
        ("a.rdf", XML.format(doctype="", entity="<"), "line 4: .*RDF/XML"),
    ],
    ids=lambda value: value[-20:],
)
def test_bad_files(read, name, text, message):
    with pytest.raises(InputError, match=message):
        read(name, text)
