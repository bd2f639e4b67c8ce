import csv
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


GENES = [("101", "", "T:2"), ("101", "NOT", "T:3"), ("102", "", "T:3")]
GENE2GO = "#tax_id\tGeneID\tGO_ID\tEvidence\tQualifier\tGO_term\tPubMed\tCategory\n"
GENE2GO_ROW = "3702\t{0}\t{2}\tIDA\t{1} involved_in\tx\t-\tProcess\n"
GPAD_ROW = "DB\t{0}\t{1}|enables\t{2}\tREF:1\tECO:0000314\t\t\t20200101\tDB\n"
HPO_GENES = "ncbi_gene_id\tgene_symbol\thpo_id\thpo_name\tfrequency\tdisease_id\n"
GENE_FILES = {
    "gene2go": (GENE2GO, GENE2GO_ROW),
    "gene2go.csv": ("My genes\n\n" + GENE2GO.upper(), GENE2GO_ROW + "\n"),
    "old.gene2go": ("#Format: tax_id GeneID GO_ID Evidence Qualifier\n", GENE2GO_ROW),
    "1.txt": ("!gpa-version: 1.1\n", GPAD_ROW),
    "2.gpad": ("!gpad-version: 2.0\n", "DB:{0}\t{1}\tRO:1\t{2}\tREF:1\tECO:0000314\r\n"),
    "gaf.csv": ("DB,DB Object ID,Qualifier,GO ID\n", "DB,{0},{1},{2}\n"),
}


def gene_file(name):
    header, row = GENE_FILES[name]
    text = header + "".join(row.format(*gene) for gene in GENES)
    return text.replace("\t", ";") if name.endswith(".csv") else text


@pytest.mark.parametrize("name", GENE_FILES)
def test_genes_share_no_negated_term(read, name):
    assert read(name, gene_file(name)) == {"101": {"T:2": 1}, "102": {"T:3": 1}}


def test_gene2go_with_named_columns_and_choices(read):
    columns = ifsm.Columns("GeneID", "GO_ID")
    found = read("a.tsv", gene_file("gene2go"), columns=columns, aspect=["P"], evidence=["IDA"])
    assert found == {"101": {"T:2": 1}, "102": {"T:3": 1}}
    with pytest.raises(ifsm.InputError, match="no effect"):
        read("a.tsv", gene_file("gene2go"), columns=ifsm.Columns(count="tax_id"))


@pytest.mark.parametrize("row", [GENE2GO_ROW, GPAD_ROW])
def test_rows_that_were_cut_from_their_header(tmp_path, row):
    tree = ifsm.Hierarchy.from_edges([("GO:2", "GO:1"), ("GO:3", "GO:1")])
    (tmp_path / "a.txt").write_text("".join(row.format(*g) for g in GENES).replace("T:", "GO:"))
    assert ifsm.read_collections(tmp_path / "a.txt", tree)["101"].counts == {"GO:2": 1}


def test_gpad_has_evidence_by_its_id_in_eco(read):
    assert len(read("a.gpad", gene_file("2.gpad"), evidence=["ECO:0000314"])) == 2
    with pytest.raises(ifsm.InputError, match="It has: ECO:0000314"):
        read("a.gpad", gene_file("2.gpad"), without_evidence=["IEA"])


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("hpo_id\thpo_name\tncbi_gene_id\tgene_symbol\tdisease_id\n", "{}\tx\t10\tG\tD:1\n"),
        ("HPO ID,HPO name,NCBI gene ID,Gene symbol\n", "{},x,10,G\n"),
        (HPO_GENES + "10\tG\tT:5\tx\t0/4\tD:1\n", "10\tG\t{}\tx\t-\tD:1\n"),
        ("#Format: HPO-id<tab>HPO label<tab>entrez-gene-id<tab>symbol\n", "{}\tx\t10\tG\n"),
        ("#Format: entrez-gene-id<tab>symbol<tab>HPO-Term-Name<tab>ID\n", "10\tG\tx\t{}\n"),
    ],
)
def test_hpo_tables_give_a_collection_for_each_gene(read, header, row):
    text = header + row.format("T:2") + row.format("T:3")
    assert read("a.txt", text) == {"10": {"T:2": 1, "T:3": 1}}


@pytest.mark.parametrize(
    ("name", "row"),
    [
        ("a.gaf", "{}\t{}\tG\t\t{}\tREF:1\tIDA\t\tP\n"),
        ("a.gpad", "{}:{}\t\tRO:1\t{}\tR:1\tECO:1\n"),
    ],
)
def test_an_id_of_two_databases_is_two_genes(read, name, row):
    rows = [("A", "123", "T:2"), ("B", "123", "T:3"), ("B", "P1", "T:3")]
    found = read(name, "".join(row.format(*own) for own in rows))
    assert found == {"A:123": {"T:2": 1}, "B:123": {"T:3": 1}, "P1": {"T:3": 1}}


def test_a_weight_in_gmt_is_no_part_of_a_name(read):
    text = "Rash (T:2)\t\tTP53,1.0\tBAX,1.0\t\nCough (T:3)\t\tTP53,0.5\t\n"
    assert read("a.gmt", text) == {"TP53": {"T:2": 1, "T:3": 1}, "BAX": {"T:2": 1}}
    assert read("b.gmt", "s\tna\tT:3,2e-3\tRash, mild\n") == {"s": {"T:3": 1, "T:4": 1}}


@pytest.mark.parametrize("above", [0, 9000])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("row", [GENE2GO_ROW, GPAD_ROW])
def test_negated_rows_that_lost_their_form_are_refused(tree, tmp_path, row, quoting, above):
    rows = [row.format(*gene).replace("T:", "GO:").strip().split("\t") for gene in GENES]
    frame = pd.DataFrame(rows[:1] * above + rows)
    frame.to_csv(tmp_path / "a.csv", index=False, header=False, quoting=quoting)
    for source in (tmp_path / "a.csv", frame):
        with pytest.raises(ifsm.InputError, match="rows with NOT would count"):
            ifsm.read_collections(source, tree, columns=ifsm.Columns(2, [3]))
