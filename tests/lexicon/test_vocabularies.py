"""Synonyms, glossaries and thesauri as a user's terms."""

import json

import numpy as np
import pytest

import ifsm
from ifsm.dictionaries.terms.files import with_terms
from ifsm.dictionaries.wordnet import load_wordnet
from ifsm.english.resolver import Resolver
from ifsm.lexicon.lexicon import Origin
from ifsm.stages.config import load_config

SKOS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix : <http://example.org/> .
:pr a skos:Concept; skos:prefLabel "pull request"@en; skos:altLabel "PR"@en; skos:broader :req .
:req a skos:Concept; skos:prefLabel "change request"@en .
"""
TOP, CHILD, DEFINITION = "Change request", "Pull request", "a request that a branch be merged"
THESAURI = {
    "a.ttl": SKOS,
    "a.obo": f"[Term]\nid: X:1\nname: {TOP}\nis_a: BFO:1\n\n"
    f'[Term]\nid: X:2\nname: {CHILD}\nsynonym: "PR" EXACT []\nis_a: X:1\n',
    "numbers.csv": f"id,name,term,tree_number\nD1,{TOP},{TOP},A1.1\nD2,{CHILD},PR,A1.1.1\n"
    f'D2,{CHILD},"Request, Pull",A1.1.1\nD2,{CHILD},Pull Requests,A1.1.1\n',
    "prefixed.csv": f"mesh_id,mesh_name,mesh_tree_number\nD1,{TOP},A1.1\nD2,{CHILD} (PR),A1.1.1\n",
    "trees.txt": f"{TOP};A01\n{CHILD} (PR);A01.100\n",
    "ids.csv": f"id,name,parent_id,aliases\n1,{TOP},,\n2,{CHILD},1,PR\n",
    "levels.csv": f"level 1,level 2\n{TOP},{CHILD} (PR)\n",
    "items.csv": f"term,path,synonyms\n{CHILD},{TOP},PR\n",
    "paths.txt": f"{TOP} > {CHILD} (PR)\n",
    "outline.md": f"- {TOP}\n  - Other\n    - {CHILD} (PR)\n",
    "a.json": json.dumps({"name": TOP, "children": [{"name": CHILD, "synonyms": ["PR"]}]}),
    "table.csv": f"term,parent,abbreviation\n{TOP} ,,\n{CHILD},{TOP},PR\n",
}


@pytest.fixture
def concepts(tiny, tmp_path):
    """The spellings, parents and definition of each new concept, by name."""

    def concepts(content, name="terms.csv"):
        (tmp_path / name).write_text(content, encoding="utf-8")
        lexicon = with_terms(load_wordnet(), tmp_path / name)
        own = np.flatnonzero(lexicon.origin == Origin.USER).tolist()
        assert [Resolver(lexicon).concept(lexicon.names[concept]) for concept in own] == own
        return {
            lexicon.names[concept]: (
                {lexicon.spellings[s] for s in np.flatnonzero(lexicon.senses.values == concept)},
                [lexicon.names[parent] for parent in lexicon.dag.parents[concept] if parent],
                lexicon.definitions[concept],
            )
            for concept in own
        }

    return concepts


@pytest.mark.parametrize(
    "content",
    [
        "term,synonyms\npull request,PR; merge request\n",
        'term,aliases\npull request,"PR, merge request"\n',
        "term,synonym\npull request,PR\nPull Request,merge request\npull request,pr\n",
        "id,name,synonym 1,synonym 2\n1,pull request,PR,merge request\n",
        "Abbreviation;Expansion;Also known as\nPR;pull request;merge request\n",
        "term,synonyms\nPull request (PR),Merge requests|merge request\n",
    ],
)
def test_synonyms_are_one_concept(concepts, content):
    assert concepts(content) == {
        "pull_request.n.01": ({"pull_request", "PR", "merge_request"}, [], "")
    }


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f"term,definition\npull request,{DEFINITION}\n"),
        ("a.csv", f"Word,Meaning\nPull Request,{DEFINITION}\n"),
        ("a.csv", f"id,term,parent,description\n1,pull request,,{DEFINITION}\n"),
        ("a.csv", f"term,what it is\npull request,{DEFINITION}\n"),
        ("a.tsv", f"pull request\t{DEFINITION}\n"),
        ("a.json", json.dumps([{"term": "pull request", "definition": DEFINITION}])),
    ],
)
def test_a_glossary_has_no_parents(concepts, name, content):
    assert concepts(content, name) == {"pull_request.n.01": ({"pull_request"}, [], DEFINITION)}


def test_an_unknown_column_holds_parents_only_if_each_names_a_concept(concepts):
    assert concepts("term,kind,definition\nvan,truck,x\n")["van.n.01"][1] == ["truck.n.01"]
    with pytest.warns(ifsm.InputWarning, match="'source' is not used"):
        assert concepts("term,source,definition\nvan,handbook,x\n")["van.n.01"][1] == []


def test_tables_that_resemble_other_files(concepts):
    assert concepts("a/c,device\n", "a.txt")["a/c.n.01"][1] == ["device.n.01"]
    assert list(concepts("gloss,device\nvan,truck\n")) == ["gloss.n.01", "van.n.01"]


def test_parts_of_speech(concepts):
    found = concepts("term,pos,parent\nfork,noun,\nfork,v.,\nsquash,verb,fork\nstale,Adj,\n")
    assert list(found) == ["fork.n.01", "fork.v.01", "squash.v.01", "stale.a.01"]
    assert found["squash.v.01"][1] == ["fork.v.01"]


@pytest.mark.parametrize("name", THESAURI)
def test_every_hierarchy_is_a_thesaurus(concepts, name):
    assert concepts(THESAURI[name], name) == {
        "change_request.n.01": ({"change_request"}, [], ""),
        "pull_request.n.01": ({"pull_request", "PR"}, ["change_request.n.01"], ""),
    }


def test_a_thesaurus_may_hang_under_a_synset(concepts):
    assert concepts("truck.n.01 > van\n", "a.txt") == {"van.n.01": ({"van"}, ["truck.n.01"], "")}


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        ("Neoplasms|Neoplasm|Tumors|Tumor", "neoplasm tumor"),
        ("Sports Cars", "sports_car"),
        ("Benzamidines", "benzamidine"),
        ("Mice", "mouse"),
        ("Dogs of War", "dog_of_war"),
        ("Herpes|AIDS|Psoriasis|pg_views", "herpes AIDS psoriasis pg_views"),
        ("Calcimycin|A23187, Antibiotic|Antibiotic A23187", "calcimycin antibiotic_A23187"),
        ("Failure, Heart", "heart_failure"),
        ("1,2-Diol", "1,2-diol"),
        ("Iodine|I|As|53|WHO", "iodine WHO"),
        ("HIV Infection|mRNA|Vitamin A", "HIV_infection mRNA vitamin_A"),
        ("HEART FAILURE|HF", "heart_failure HF"),
        ("Paris", "Paris"),
        ("Mercury (Planet)", "mercury"),
        ("WAL (write-ahead log)", "WAL write-ahead_log"),
    ],
)
def test_labels_become_lemmas(concepts, labels, words):
    name = labels.partition("|")[0]
    rows = "".join(f"D1\t{name}\t{label}\tA1\n" for label in labels.split("|"))
    [(concept, (found, _, _))] = concepts("id\tname\tterm\ttree_number\n" + rows, "a.tsv").items()
    assert found == set(words.split()) and concept.startswith(words.split()[0].lower() + ".n.")


def test_a_tables_terms_stay_as_they_are_meant(concepts):
    found = concepts("term\nR\nKubernetes\nbank (finance)\nvan\n")
    assert [words for words, _, _ in found.values()] == [
        {"R"},
        {"Kubernetes"},
        {"bank", "bank_(finance)"},
        {"van"},
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.ttl", SKOS.replace("@en", "@de"), "a.ttl: .*English label"),
        ("a.json", json.dumps({"PR": DEFINITION}), "a.json: .*looks like a definition"),
        ("a.txt", "truck.n.09 > van\n", "a.txt: Unknown synset"),
    ],
)
def test_faults_are_named(concepts, name, content, message):
    with pytest.raises(ifsm.InputError, match=message):
        concepts(content, name)


def test_a_files_name_may_hold_a_comma(tmp_path):
    (path := tmp_path / "terms, new.csv").touch()
    assert load_config(overrides=[f"lexicon.terms={path}"]).lexicon.terms == [str(path)]


def test_a_run_with_several_files(tiny, tmp_path):
    files = {
        "a.ttl": SKOS,
        "b.txt": "Vehicles > Cargo Bikes\n",
        "c.csv": "term,parent\nhotfix,pull request\n",
        "text.txt": "The teacher bought a cargo bike.\nThe farmer found two pull requests.\n",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    *terms, text = (tmp_path / name for name in files)
    model = tiny.run(
        "default", tmp_path / "run", corpus=[tiny.triples, text], overrides={"lexicon.terms": terms}
    )
    assert model.similarity("PR", "pull requests") == pytest.approx(1)
    assert model.similarity("hotfix", "PR") > model.similarity("hotfix", "dog")
    deep = {(row["noun1"], row["noun2"]) for row in model.table("deep").to_pylist()}
    assert {("teacher.n.01", "cargo_bike.n.01"), ("farmer.n.01", "pull_request.n.01")} <= deep


def test_a_listed_synonym_outweighs_the_words_other_senses(tiny, tmp_path):
    (tmp_path / "terms.csv").write_text("term,synonyms\nmouse,clicker\n")
    model = tiny.run(
        "default", tmp_path / "run", overrides={"lexicon.terms": tmp_path / "terms.csv"}
    )
    assert model.similarity("mouse", "clicker") > 0.8
    assert model.most_similar("mouse", topn=1)[0][0] == "clicker"
