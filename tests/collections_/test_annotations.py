import json

import pandas as pd
import polars as pl
import pytest
from typer.testing import CliRunner

import ifsm
from ifsm.cli.main import app
from ifsm.collections.columns import split_elements

TERMS = [
    ("T:1", "finding", ""),
    ("T:2", "Rash", "T:1"),
    ("T:3", "Cough", "T:1"),
    ("T:4", "Rash, mild", "T:2"),
    ("T:5", "Mild", "T:1"),
]
HPOA = """#description: made up
database_id\tdisease_name\tqualifier\thpo_id\tevidence\tfrequency\taspect
D:1\tOne\tNOT\tT:2\tPCS\t\tP
D:1\tOne\t\tT:3\tPCS\t\tP
D:2\tTwo\t\tT:2\tPCS\t0/9\tP
D:2\tTwo\t\tT:3\tIEA\t9/9\tP
D:3\tThree\t\tT:2\tPCS\t5/5\tP
D:3\tThree\t\tT:5\tPCS\t\tM
"""
GAF = "!gaf-version: 2.2\n" + "".join(
    f"DB\t{gene}\t{gene.upper()}\t{qualifier}\t{term}\tREF:1\t{evidence}\t\tP\t\t\tprotein\n"
    for gene, qualifier, term, evidence in [
        ("g1", "enables", "T:2", "IDA"),
        ("g1", "enables", "T:2", "IEA"),
        ("g2", "enables", "T:2", "IEA"),
        ("g3", "NOT|enables", "T:2", "IDA"),
        ("g3", "enables", "T:3", "IDA"),
        ("g3", "enables", "T:99", "IDA"),
        ("g4", "enables", "T:1", "ND"),
    ]
)
PACKET = {
    "id": "p1",
    "phenotypicFeatures": [{"type": {"id": "T:2"}}, {"type": {"id": "T:3"}, "excluded": True}],
}

pytestmark = pytest.mark.filterwarnings("ignore:.*left out annotations")


@pytest.fixture
def tree(tmp_path):
    frames = (
        f"[Term]\nid: {id}\nname: {name}\n" + f"is_a: {up}\n" * bool(up) for id, name, up in TERMS
    )
    (tmp_path / "t.obo").write_text("\n".join(frames))
    return ifsm.Hierarchy.read(tmp_path / "t.obo")


@pytest.fixture
def read(tree, tmp_path):
    def read(name, text, **options):
        (tmp_path / name).write_text(text)
        found = ifsm.read_collections(tmp_path / name, tree, **options)
        return {id: dict(bag.counts) for id, bag in found.items()}

    return read


@pytest.mark.parametrize(("name", "text"), [("a.hpoa", HPOA), ("a.csv", HPOA.replace("\t", ";"))])
def test_hpoa_has_no_absent_findings(read, name, text):
    assert read(name, text, aspect=["p"]) == {
        "D:1": {"T:3": 1},
        "D:2": {"T:3": 1},
        "D:3": {"T:2": 1},
    }
    assert read(name, text)["D:3"] == {"T:2": 1, "T:5": 1}


def test_gaf_gives_sets_without_negated_rows_or_roots(read):
    with pytest.warns(ifsm.InputWarning, match="1 that say.*1 whose term.*1 for a root.*T:99"):
        assert read("a.gaf", GAF) == {"g1": {"T:2": 1}, "g2": {"T:2": 1}, "g3": {"T:3": 1}}
    assert list(read("a.txt", GAF, without_evidence=["IEA"])) == ["g1", "g3"]
    assert list(read("a.txt", GAF, evidence=["IEA"])) == ["g1", "g2"]
    with pytest.raises(ifsm.InputError, match="It has: P"):
        read("a.gaf", GAF, aspect=["F"])


def test_gmt_holds_sets_of_terms_or_the_genes_of_terms(read):
    assert read("a.gmt", "s1\tna\tT:2\tT:3\tT:2\n") == {"s1": {"T:2": 1, "T:3": 1}}
    by_term = "Rash (T:2)\t\tg1\tg2\nCOUGH\tT:3\tg1\n"
    assert read("b.gmt", by_term) == {"g1": {"T:2": 1, "T:3": 1}, "g2": {"T:2": 1}}


@pytest.mark.parametrize(
    "value", [PACKET, {"id": "c", "members": [PACKET]}, {"id": "f", "proband": PACKET}]
)
def test_a_phenopacket_has_no_excluded_findings(read, value):
    assert read("a.json", json.dumps(value, indent=1)) == {"p1": {"T:2": 1}}


def test_annotations_of_another_ontology_and_idle_filters_are_refused(read):
    with pytest.raises(ifsm.InputError, match="none of the terms"):
        read("a.gaf", GAF.replace("T:", "GO:"))
    with pytest.raises(ifsm.InputError, match="no effect"):
        read("a.csv", "id,element\nc1,T:2\n", aspect=["P"])


def test_one_command_ranks_diseases_for_a_phenopacket(tree, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "d.hpoa").write_text(HPOA)
    (tmp_path / "p.json").write_text(json.dumps(PACKET))
    command = "collections search p.json --hierarchy t.obo --collections d.hpoa --json"
    hits = json.loads(CliRunner().invoke(app, command).stdout)
    assert [(hit["name"], hit["score"]) for hit in hits] == [("Three", 1), ("One", 0), ("Two", 0)]
    shown = json.loads(CliRunner().invoke(app, "hierarchy t.obo --json").stdout)
    assert (shown["format"], shown["nodes"], shown["depth"]) == ("obo", 5, 2)
    assert ["finding", "Rash", "T:4 Rash, mild"] in shown["paths"]


def test_a_name_with_a_comma_stays_whole_in_a_list(tree):
    assert split_elements("Rash, mild, Cough", tree) == ["Rash, mild", "Cough"]
    assert split_elements("Mild,Rash", tree) == ["Mild", "Rash"]


@pytest.mark.parametrize("library", [pd, pl])
def test_frames_and_series_are_collections(tree, library):
    frame = library.DataFrame(
        {"customer": ["a", "a", "a", "b"], "item": ["T:2", "T:2", "T:3", "T:3"]}
    )
    assert ifsm.read_collections(frame, tree)["a"].counts == {"T:2": 2, "T:3": 1}
    assert ifsm.CollectionIndex(tree, frame).ids == ["a", "b"]
    for bag in (frame["item"], frame["item"].value_counts(), frame[["item"]]):
        assert tree.similarity(bag, {"T:2": 2, "T:3": 2}, "jaccard") == 1


def test_many_perfect_ties_are_counted_exactly(tree):
    bags = [["T:2", "T:3"], ["T:4", "T:3", "T:5"], ["T:4"], ["T:3"]] * 150
    index = ifsm.CollectionIndex(tree, bags)
    assert (index.scores(["T:2", "T:3"]) == 1).sum() == 300
    assert index.ranking(["T:2", "T:3"], topn=2) == [(0, 1, 299), (1, 1, 299)]


def test_each_of_several_roots_means_that_nothing_is_known(tmp_path):
    tree = ifsm.Hierarchy.from_edges([("P:2", "P:1"), ("F:2", "F:1")])
    rows = (f"DB\tg\tG\t\t{term}\tREF:1\tND\t\tP\n" for term in ("P:1", "F:1", "F:2"))
    (tmp_path / "a.gaf").write_text("".join(rows))
    with pytest.warns(ifsm.InputWarning, match="2 for a root"):
        assert ifsm.read_collections(tmp_path / "a.gaf", tree)["g"].counts == {"F:2": 1}
