"""A user's file of terms."""

import pytest

import ifsm
from ifsm.dictionaries.terms.files import with_terms
from ifsm.dictionaries.wordnet import load_wordnet
from ifsm.english.resolver import Resolver

TERMS = """term,parent,definition
cargo bike,e-bike,an e-bike that moves food
e-bike,bicycle,a bicycle with an engine
e-bike,device.n.01,
cat,truck.n.01,a big truck
Tesla,company,
zap,cook.v.01,
"""


@pytest.fixture
def extended(tiny, tmp_path):
    def extended(content, name="terms.csv"):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return with_terms(load_wordnet(), tmp_path / name)

    return extended


@pytest.fixture(scope="module")
def model(tiny_world, tmp_path_factory):
    folder = tmp_path_factory.mktemp("terms")
    (folder / "terms.csv").write_text(TERMS)
    (folder / "text.txt").write_text("The teacher bought two cargo bikes.\nTesla sold a car.\n")
    corpus = [tiny_world.triples, folder / "text.txt"]
    overrides = {"lexicon.terms": folder / "terms.csv"}
    return tiny_world.run("default", folder / "run", corpus=corpus, overrides=overrides)


def parents(lexicon, name):
    return [
        lexicon.names[parent] for parent in lexicon.dag.parents[Resolver(lexicon).concept(name)]
    ]


def test_terms_have_their_parents_and_definitions(model):
    [sense] = model.senses("E-Bikes")
    assert (sense.name, sense.definition) == ("e-bike.n.01", "a bicycle with an engine")
    assert sorted(sense.parents) == ["bicycle.n.01", "device.n.01"] and not sense.inferred
    assert model.senses("cargo bike")[0].parents == ["e-bike.n.01"]
    assert model.senses("zapped")[0].name == "zap.v.01"
    assert model.manifest.stages["lexicon"].counts["own terms"] == 5


def test_terms_are_scored_and_offered_as_neighbours(model):
    assert model.similarity("cargo bike", "bicycle", measure="path") == 1 / 3
    assert 1 > model.similarity("e-bike", "bicycle") > model.similarity("e-bike", "cheese")
    assert "e-bike" in dict(model.most_similar("bicycle", topn=8))


def test_a_known_word_gains_a_sense_that_counts(model):
    old, new = sorted(model.senses("cat"), key=lambda sense: sense.name)
    assert (old.name, new.name, new.parents) == ("cat.n.01", "cat.n.02", ["truck.n.01"])
    assert new.share > 0.1


def test_terms_are_found_in_the_corpus(model):
    deep = {(row["noun1"], row["noun2"]) for row in model.table("deep").to_pylist()}
    assert {("teacher.n.01", "cargo_bike.n.01"), ("tesla.n.01", "car.n.01")} <= deep


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("terms.csv", "van,truck\nbus,truck\n"),
        ("terms.tsv", "van\ttruck.n.01\ta small truck\n"),
        ("terms.csv", "\ufeffHypernym;Word\r\nTrucks;Van\r\n"),
        ("terms.csv", "id,term,parent\n1,van,lorry\n2,van,lorry\n"),
    ],
)
def test_layouts(extended, name, content):
    assert parents(extended(content, name), "van.n.01") == ["truck.n.01"]


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("farmer\u2019s van", "farmer's van"),
        ("farmer\u2019s van", "farmer\u2019s van"),
        ("coupe\u0301", "coup\u00e9"),
        ("\ufb02atbed", "flatbed"),
        ("CO\u2082 truck", "CO\u2082 truck"),
    ],
)
def test_a_typeset_term_can_be_looked_up(extended, written, typed):
    assert list(Resolver(extended(f"term,parent\n{written},truck\n")).readings(typed)) == ["n"]


def test_a_term_may_refine_the_word_that_it_spells(extended):
    assert parents(extended("term,parent\ntruck,truck\n"), "truck.n.02") == ["truck.n.01"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("van\nbus\n", "needs two columns"),
        ("term,parent\n", "has no"),
        ("term,parent\nbus,truck\n,truck\n", "line 3.*has no term"),
        ("van,a small truck for goods\nbus,truck.n.01\n", "line 1.*definition.*line 2.*header"),
        ("PR,pull request\n", "line 1.*Unknown word.*header.*synonyms"),
        ("term,pos\nvan,thing\n", "line 2.*not a part of speech"),
        ("term,parent,pos\nvan,truck.n.01,verb\n", "line 2.*parts of speech"),
        ("term,alias,parent\nvan,xx,\nbus,xx,\ncab,,xx\n", "line 4.*fits 'van'.* and 'bus'"),
        ("term,parent\nvan,trcuk\n", "line 2.*Did you mean 'truck'"),
        ("term,parent\nvan,truck.n.07\n", "line 2.*The word has: truck.n.01"),
        ("term,parent\nvole,mouse\n", "(?s)several senses.*mouse.n.01: a small rodent.*mouse.n.02"),
        ("term,parent\nvan,bus\nbus,van\n", "terms.csv.*cycle: .*van"),
        ("term,parent\nvan,truck\nvan,drive\n", "'van'.*parts of speech"),
    ],
)
def test_faults_are_named(extended, content, message):
    with pytest.raises(ifsm.InputError, match=message):
        extended(content)


@pytest.mark.parametrize(
    "text",
    [
        "# shop\nhoodie, sweatshirt, pullover\nflipflop, sandal\n",
        "hoodie => hoodie, sweatshirt, pullover\npullover => pullover, hoodie\n",
    ],
)
def test_a_synonyms_file_gives_synonyms(extended, text):
    lexicon = extended(text, "synonyms.txt")
    words = ("hoodie", "sweatshirt", "pullover")
    [[_]] = {tuple(lexicon.senses[lexicon.word(word, "n")]) for word in words}


def test_a_broken_rule_is_refused(extended):
    with pytest.raises(ifsm.InputError, match="line 2: write a rule"):
        extended("a1 => b1\nhoodie =>\n", "synonyms.txt")


def test_no_column_is_ignored_in_silence(extended):
    with pytest.raises(ifsm.InputError, match=r"'not synonyms' and 'related'.*--decisions"):
        extended("term,synonyms,not synonyms,related\nvendor,supplier,customer,bill\n")
    with pytest.warns(ifsm.InputWarning, match="'owner' is not used"):
        extended("term,parent,owner\ne-bike,bicycle,Ann\n")
