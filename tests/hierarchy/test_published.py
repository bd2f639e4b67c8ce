"""Files in the layouts that publishers use. The entries are made up."""

import json

import networkx as nx
import pandas as pd
import polars as pl
import pytest

from ifsm import Hierarchy, InputError

PURL = "http://purl.obolibrary.org/obo/"
MESH = [
    ("D1", "Blights", "C01"),
    ("D2", "Rusts, Cereal", "C01.100"),
    ("D3", "Leaf rust", "C01.100.200"),
    ("D4", "Stem rust", "C01.100.300"),
]
ICD = [
    ("A00", "Blight"),
    ("A000", "Early blight"),
    ("A0010", "Late blight of leaves"),
    ("A0011", "Late blight of roots"),
    ("A001", "Late blight"),
    ("B20", "Rot"),
]
SHOP = [
    ("ga", None, "Garden"),
    ("ga-1", "ga", "Tools"),
    ("ga-1-1", "ga-1", "Spades"),
    ("ga-1-2", "ga-1", "Rakes"),
]
GID = "gid://shop/TaxonomyCategory/"
OBO = """format-version: 1.2
default-namespace: signs

[Term]
id: T:1
name: finding
is_a: BFO:0000040 ! material entity

[Term]
id: T:2
name: Rash
is_a: T:1 {is_inferred=true} ! finding

[Term]
id: T:3
name: Cough
synonym: "Tussis" EXACT []
synonym: "Hack" RELATED []
is_a: T:1
is_a: T:2 {gci_relation="part_of", gci_filler="NCBITaxon:7776"} ! Rash

[Term]
id: T:4
name: Rash, mild
is_a: T:2

[Term]
id: T:5
name: Mild
is_a: OTHER:1

[Term]
id: T:6
name: N(4)-{beta}-di\\{1}
namespace: parts
is_a: T:1
relationship: part_of T:2
"""
GRAPH = {
    "graphs": [
        {
            "nodes": [
                {
                    "id": f"{PURL}T_1",
                    "lbl": "finding",
                    "type": "CLASS",
                    "meta": {"definition": None},
                },
                {"id": f"{PURL}T_2", "lbl": "Rash", "type": "CLASS"},
                {
                    "id": f"{PURL}T_3",
                    "lbl": "Cough",
                    "type": "CLASS",
                    "meta": {"synonyms": [{"pred": "hasExactSynonym", "val": "Tussis"}]},
                },
                {"id": f"{PURL}T_6", "lbl": "Border", "type": "CLASS"},
                {
                    "id": f"{PURL}T_9",
                    "type": "CLASS",
                    "meta": {
                        "deprecated": True,
                        "basicPropertyValues": [
                            {"pred": f"{PURL}IAO_0100001", "val": f"{PURL}T_2"}
                        ],
                    },
                },
                {"id": f"{PURL}IAO_0000115", "lbl": "definition", "type": "PROPERTY"},
            ],
            "edges": [
                *({"sub": f"{PURL}T_{n}", "pred": "is_a", "obj": f"{PURL}T_1"} for n in (2, 3, 6)),
                {"sub": f"{PURL}T_6", "pred": f"{PURL}BFO_0000050", "obj": f"{PURL}T_2"},
            ],
        }
    ]
}
OWL = f"""@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix in: <http://www.geneontology.org/formats/oboInOwl#> .
@prefix : <{PURL}> .
:T_1 a owl:Class; rdfs:subClassOf owl:Thing, :BFO_0000040 .
:T_2 a owl:Class; rdfs:label "Rash"; rdfs:subClassOf :T_1 .
:T_3 a owl:Class; rdfs:label "Cough"; in:hasExactSynonym "Tussis"; rdfs:subClassOf :T_1 .
:T_6 a owl:Class; rdfs:subClassOf :T_1, [owl:onProperty :BFO_0000050; owl:someValuesFrom :T_2] .
"""
ONTOLOGIES = {"a.obo": OBO, "a.json": json.dumps(GRAPH), "a.owl": OWL}


def lines(template, rows):
    return "".join(template.format(*row) + "\n" for row in rows)


def read(folder, name, text, **options):
    (folder / name).write_text(text)
    return Hierarchy.read(folder / name, **options)


# Each has the file's name and text, two nodes, and the depth of their meeting over the first's.
LAYOUTS = {
    "an outline of many sections": (
        "a.csv",
        "number,title\n" + lines("{0},Part\n{0}.1,Start\n{0}.2,End", zip(range(1, 12))),
        "10.1",
        "10.2",
        1 / 2,
    ),
    "unspsc": (
        "a.csv",
        "Code,Title\n10000000,Life\n10100000,Beasts\n10101500,Pets\n10101501,Cats\n10110000,Feed\n11000000,Ores\n",
        "Cats",
        "Feed",
        1 / 4,
    ),
    "accounts": (
        "a.csv",
        "Account No,Account Name\n1000,Assets\n1100,Cash\n1110,Till\n1120,Bank\n2000,Debts\n",
        "Till",
        "Bank",
        2 / 3,
    ),
    "naics": (
        "a.csv",
        "Code,Title\n11,Farms\n111,Crops\n31-33,Making\n311,Food\n3111,Feed\n321,Wood\n",
        "3111",
        "321",
        1 / 3,
    ),
    "esco's codes": (
        "a.csv",
        "code,preferredLabel\n2654.1,director\n2654.1.1,of cartoons\n2654.1.10,of videos\n2654.2,producer\n",
        "2654.1.10",
        "2654.1.1",
        2 / 3,
    ),
    "an organisation": (
        "a.csv",
        "Post,Floor,Reports To\nhead,3,\nchef,1,head\ncook,1,chef\nporter,1,chef\n",
        "cook",
        "porter",
        1 / 2,
    ),
    "an unusual parent": (
        "a.csv",
        "No;Category;Belongs to\n1;Fresh;\n2;Fruit;1\n3;Veg;1\n4;Home;\n5;Soap;4\n",
        "Fruit",
        "Veg",
        1 / 2,
    ),
    "google": (
        "a.txt",
        "# Version: 1\n1 - Garden\n7 - Garden > Tools\n8 - Garden > Tools > Spades\n9 - Garden > Tools > Rakes, Hoes\n",
        "8",
        "Rakes, Hoes",
        2 / 3,
    ),
    "google's sheet": (
        "a.csv",
        "1,Garden,,\n7,Garden,Tools,\n8,Garden,Tools,Spades\n9,Garden,Tools,Rakes\n",
        "8",
        "Rakes",
        2 / 3,
    ),
    "id and path": (
        "a.csv",
        "id,path\n1,Garden\n7,Garden > Tools\n8,Garden > Tools > Spades\n9,Garden > Tools > Rakes\n",
        "8",
        "Rakes",
        2 / 3,
    ),
    "shopify": (
        "a.txt",
        f"# Format\n\n{GID}ga   : Garden\n{GID}ga-1 : Garden > Tools\n{GID}ga-1-1: Garden > Tools > Spades\n{GID}ga-1-2: Garden > Tools > Rakes\n",
        "ga-1-1",
        f"{GID}ga-1-2",
        2 / 3,
    ),
    "shopify's json": (
        "a.json",
        json.dumps(
            {
                "verticals": [
                    {"categories": [{"id": a, "parent_id": b, "name": c} for a, b, c in SHOP]}
                ]
            }
        ),
        "ga-1-1",
        "Rakes",
        2 / 3,
    ),
    "mesh's trees": ("mtrees.bin", lines("{1};{2}", MESH), "Stem rust", "Rusts, Cereal", 2 / 3),
    "mesh's table": (
        "a.csv",
        "id,name,tree_number\n" + lines('{},"{}",{}', [*MESH, ("D3", "Leaf rust", "B01.500")]),
        "D4",
        "D2",
        2 / 3,
    ),
    "mesh's ascii": (
        "d.bin",
        lines("*NEWRECORD\nMH = {1}\nENTRY = Old {1}|T047\nMN = {2}\nUI = {0}\n", MESH),
        "Old stem rust",
        "D3",
        2 / 3,
    ),
    "mesh's xml": (
        "desc.xml",
        '<?xml version="1.0"?>\n<DescriptorRecordSet>\n'
        + lines(
            "<DescriptorRecord><DescriptorUI>{}</DescriptorUI><DescriptorName><String>{}</String></DescriptorName><TreeNumberList><TreeNumber>{}</TreeNumber></TreeNumberList></DescriptorRecord>",
            MESH,
        )
        + "</DescriptorRecordSet>",
        "Stem rust",
        "D3",
        2 / 3,
    ),
    "ncbi": (
        "nodes.dmp",
        lines("{}\t|\t{}\t|\tno rank\t|", [(1, 1), (2, 1), (3, 2), (4, 3), (5, 3)]),
        "4",
        "5",
        2 / 3,
    ),
    "dotted codes": (
        "a.csv",
        "Code,Description\n01,Farming\n01.1,Crops\n01.1.1,Wheat\n01.1.2,Barley\n02,Mining\n02.1,Coal\n",
        "01.1.1",
        "Barley",
        2 / 3,
    ),
    "an outline's numbers": (
        "a.csv",
        "number,title\n1,Top\n" + lines("1.{0},Part {0}", zip(range(1, 12))),
        "1.10",
        "1.1",
        1 / 2,
    ),
    "nace": (
        "a.csv",
        "code,name\n01,Farming\n01.1,Crops\n01.11,Wheat\n01.12,Rice\n",
        "01.11",
        "01.12",
        2 / 3,
    ),
    "icd": ("a.csv", "code,description\n" + lines("{},{}", ICD), "A00.10", "A0011", 2 / 3),
    "icd's order": (
        "a.txt",
        lines("00001 {0:<7} 1 {1:<60} {1}", ICD),
        "A00.10",
        "Late blight of roots",
        2 / 3,
    ),
    "icd's leaves": ("a.txt", lines("{:<7} {}", ICD[1:4]), "A0010", "A0011", 2 / 3),
    "icd's blocks": (
        "a.csv",
        "code,title\nA00-B99,Ills\nA00-A09,Blights\nA00,Early\nA00.1,Very early\nA01,Late\n",
        "A00",
        "A01",
        2 / 3,
    ),
    "atc": (
        "a.csv",
        "atc_code,atc_name,ddd\nA,Gut,NA\nA01,Mouth,NA\nA01A,Mouth,NA\nA01AA,Teeth,NA\nA01AA01,paste,1.1\nA01AA01,paste,2\nA01AA02,gel,NA\n",
        "A01AA01",
        "gel",
        4 / 5,
    ),
    "isco": (
        "a.csv",
        "Level,ISCO 08 Code,Title EN\n1,1,Heads\n2,11,Chiefs\n3,111,Officials\n4,1111,Mayors\n4,1112,Envoys\n1,0,Forces\n2,01,Officers\n",
        "1111",
        "Envoys",
        3 / 4,
    ),
    "isco's columns": (
        "a.csv",
        "major,major_label,minor,minor_label,unit,description\n1,Heads,11,Chiefs,111,Mayors\n1,Heads,11,Chiefs,112,Envoys\n1,Heads,12,Bosses,121,Owners\n",
        "111",
        "Envoys",
        2 / 3,
    ),
    "esco": (
        "a.csv",
        "conceptType,conceptUri,broaderType,broaderUri\n"
        + lines(
            "Job,http://example.org/{},Group,http://example.org/{}",
            [("C1", "C0"), ("baker", "C1"), ("cook", "C1")],
        ),
        "http://example.org/baker",
        "cook",
        1 / 2,
    ),
    "a root that is its own parent": ("a.csv", "id,parent\n1,1\n2,1\n3,2\n4,2\n", "3", "4", 1 / 2),
    "ids that pandas wrote": (
        "a.csv",
        "id,parent\n1,\n2,\n3,1.0\n4,1.0\n5,2.0\n6,3.0\n",
        "6",
        "4",
        1 / 3,
    ),
    "skos without types": (
        "a.ttl",
        "@prefix s: <http://www.w3.org/2004/02/skos/core#> .\n<spade> s:broader <tool> .\n<rake> s:broader <tool> .\n<tool> s:broader <thing> .",
        "spade",
        "rake",
        1 / 2,
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_published_layout_loads_with_no_options(tmp_path, layout):
    name, text, a, b, expected = LAYOUTS[layout]
    assert read(tmp_path, name, text).similarity([a], [b]) == pytest.approx(expected)


NO_HIERARCHIES = [
    "name,age,city\nAnn,31,Oslo\nBob,45,Lima\nCy,28,Oslo\n",
    "id,name\n" + lines("{0},Thing {0}", zip(range(1, 120))),
    "code,name\n" + lines("P{0:03},Thing {0}", zip(range(1, 120))),
    "date,product,amount\n2024-01-02,tea,3\n2024-01-02,jam,1\n2024-01-03,tea,2\n",
    "customer,item\nc1,tea\nc1,jam\nc2,tea\nc2,egg\nc3,jam\n",
    "word1,word2,score\ndog,cat,7.5\ncat,tiger,8\ncar,auto,9\n",
    "country,capital\nPeru,Lima\nNorway,Oslo\nMali,Bamako\n",
    "id,text\n1,The parcel came late.\n2,I lost my card.\n3,Where is my order?\n",
    "5.1,3.5,1.4,iris\n4.9,3.0,1.4,iris\n6.2,2.9,4.3,lily\n",
    "first,last,email\nAnn,Lee,a@example.org\nBob,Ray,b@example.org\n",
    "tea\njam\negg\n",
    "case,finding\ncase1,cough\ncase12,rash\ncase125,fever\n",
    "first,second\nrow,tuple\ntuple,record\nlock,latch\nuser,role\nlog,journal\n",
    "01/02/2024\n03/02/2024\n",
]


@pytest.mark.parametrize("text", NO_HIERARCHIES, ids=lambda text: text[:16])
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_a_table_that_is_no_hierarchy_is_refused(tmp_path, name, text):
    with pytest.raises(InputError, match="fits no layout"):
        read(tmp_path, name, text)


@pytest.mark.parametrize("name", ONTOLOGIES)
def test_ontologies_agree_across_formats(tmp_path, name):
    tree = read(tmp_path, name, ONTOLOGIES[name])
    assert tree.names[0] == "T:1"
    assert tree.similarity(["Tussis"], ["Cough"]) == 1
    assert tree.similarity(["T:3"], ["T:2"]) == tree.similarity(["T:6"], ["T:2"]) == 0
    assert "Hack" not in tree
    with_parts = Hierarchy.read(tmp_path / name, relations=["part of"], root="Rash")
    assert with_parts.names[0] == "T:2"
    assert "T:6" in with_parts and "T:3" not in with_parts
    with pytest.raises(InputError, match="part_of"):
        Hierarchy.read(tmp_path / name, relations=["regulates"])


def test_braces_and_namespaces_in_obo(tmp_path):
    assert read(tmp_path, "a.obo", OBO, namespace="parts").labels == ["N(4)-{beta}-di{1}"]
    assert "T:6" not in read(tmp_path, "a.obo", OBO, namespace="signs")


def test_ncbi_takes_names_and_merged_ids_from_the_folder(tmp_path):
    (tmp_path / "nodes.dmp").write_text(LAYOUTS["ncbi"][1])
    (tmp_path / "merged.dmp").write_text("9\t|\t4\t|\n")
    names = [(4, "Avis alba", "scientific name"), (4, "white bird", "genbank common name")]
    (tmp_path / "names.dmp").write_text(lines("{}\t|\t{}\t|\t\t|\t{}\t|", names))
    tree = Hierarchy.read(tmp_path)
    assert {tree.node(name) for name in ("4", "9", "Avis alba", "white bird")} == {tree.node(4)}


EDGES = [("rock", "music"), ("punk", "rock"), ("glam", "rock")]
PATHS = [("rock", "punk"), ("rock", "glam")]


@pytest.mark.parametrize(
    "make",
    [
        lambda: Hierarchy.from_edges(nx.DiGraph(EDGES)),
        lambda: Hierarchy.from_edges(nx.DiGraph(EDGES).edges),
        lambda: Hierarchy.from_edges(nx.DiGraph(EDGES).edges(data=True)),
        lambda: Hierarchy.from_edges(nx.DiGraph(EDGES).reverse()),
        lambda: Hierarchy.from_edges(nx.MultiDiGraph(EDGES).edges),
        lambda: Hierarchy.from_edges(pd.DataFrame(EDGES)),
        lambda: Hierarchy.from_edges(pd.DataFrame([*EDGES, ("music", None)], columns=["a", "b"])),
        lambda: Hierarchy.from_edges(pd.Series(dict(EDGES))),
        lambda: Hierarchy.read(pl.DataFrame(EDGES, ["child", "parent"], orient="row")),
        lambda: Hierarchy.from_paths(pd.DataFrame(PATHS, columns=["a", "b"])),
        lambda: Hierarchy.from_paths(pl.DataFrame({"path": ["rock/punk", "rock/glam"]})),
        lambda: Hierarchy.from_paths(pd.Series(["rock/punk", None, "rock/glam"])),
    ],
)
def test_frames_and_graphs_give_what_they_hold(make):
    tree = make()
    assert len(tree) == 4
    assert tree.similarity(["punk"], ["glam"]) == 0.5


def test_an_unfamiliar_header_is_not_read_as_a_path(tmp_path):
    rows = "Fresh,Fruit,Apple,\n,,Pear,check\n,Veg,Leek,\nHome,Cleaning,Soap,old\n,,Mop,\n"
    with pytest.warns(UserWarning, match="'Notes' is not used"):
        assert len(read(tmp_path, "a.csv", "Area,Topic,Detail,Notes\n" + rows)) == 11
    with pytest.raises(InputError, match="could be a header"):
        read(tmp_path, "a.csv", "Area,Topic,Detail,More\n" + rows)


def test_stray_spaces_in_mesh_numbers_make_no_crash(tmp_path):
    name, text, *_ = LAYOUTS["mesh's xml"]
    tree = read(tmp_path, name, text.replace("C01.100.300", "\n C01.100.300 C02\n.5"))
    assert tree.similarity(["D4"], ["D3"]) == pytest.approx(2 / 3)
