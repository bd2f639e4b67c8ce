"""Definitions from the user's terms, the corpus and WordNet, and examples in their place."""

import json

import pytest

import ifsm
from ifsm.english.definitions import Passage, defining, faults_as_example
from support.reasons import single_features

TEXT = """
The zorbo is an important part of this farm.
A zorbo is a vehicle that carries cheese between farms.
The farmer drove the zorbo. The chef bought a zorbo. The teacher sold the zorbo.
Blix again
The farmer sold 12 of these blixes. The blix sleeps under the old truck during most of the winter.
He saw a blix. The chef found a blix. The teacher fed the blix.
A quorn is a food that the chef cooks.
The wolf hunted the goose.
The farmer keeps a tool hut (TH). The TH leaks.
"""


@pytest.fixture(scope="module")
def model(tiny_world, tmp_path_factory):
    folder = tmp_path_factory.mktemp("definitions")
    (folder / "farm.txt").write_text(TEXT.replace("\n", "\n\n"))
    (folder / "own.csv").write_text("term,parent,definition\nquorn,food.n.01,a meatless mince\n")
    own = {"lexicon.terms": folder / "own.csv"}
    return tiny_world.run("default", folder / "run", corpus=folder / "farm.txt", overrides=own)


def test_the_corpus_defining_sentence_is_given_with_its_source(model):
    found = model.define("zorbos")
    assert found.text == "A zorbo is a vehicle that carries cheese between farms."
    assert found.origin == "corpus" and found.source.startswith("farm.txt, line")


def test_the_users_definition_wins(model):
    assert (model.define("quorn").text, model.define("quorn").origin) == (
        "a meatless mince",
        "user",
    )


def test_a_sure_sense_defines_what_the_corpus_does_not(model):
    assert model.define("wolf") == ifsm.Definition(
        model.senses("wolf")[0].definition, "wolf.n.01", "wordnet"
    )


@pytest.mark.parametrize("name", ["chase.v.01", "big.a.01", "wolf.n.01"])
def test_a_synset_of_any_part_of_speech_has_its_definition(model, name):
    assert model.define(name) == ifsm.Definition(model.senses(name)[0].definition, name, "wordnet")


def test_an_acronym_without_a_definition_is_spelt_out(model):
    assert model.define("TH").text == "TH stands for tool hut."


def test_without_a_definition_a_whole_typical_sentence_is_marked_as_an_example(model):
    found = model.define("blix")
    assert found.origin == "example" and found.text.startswith("The blix sleeps")


def test_an_export_without_text_has_no_sentence_to_give(model, tmp_path):
    model.export(tmp_path / "export", text=False)
    assert ifsm.load(tmp_path / "export").define("zorbo") is None


def test_a_doubtful_sense_gives_no_definition_parent_or_reason(manual):
    usual = manual.senses("fox")[0]
    assert (usual.origin, usual.definition, usual.parents) == ("own", "", [])
    assert manual.define("fox") is None  # Its corpus has no full sentence.
    explanation = manual.explain("fox", "wolf", top=10)
    assert {pair.a.name for pair in explanation.senses} == {usual.name}
    assert not [reason for reason in explanation.shared if reason.source == "taxonomy"]
    assert "canine.n.01" not in {feature.key for feature in single_features(explanation.shared)}


def test_the_command_answers_for_the_known_terms_and_names_the_others(tiny_world, model):
    done = tiny_world.command("define", "zorbo", "xyzzy", "--json", "--model", model.folder)
    assert done.returncode == 1 and "xyzzy" in done.stderr
    assert [(row["term"], row["origin"]) for row in json.loads(done.stdout)] == [
        ("zorbo", "corpus")
    ]


@pytest.mark.parametrize(
    ("passage", "pattern"),
    [
        (Passage("", "Bloat", " refers to dead space."), "refers to"),
        (Passage("A ", "view", " (or virtual table) is a stored query."), "is a"),
        (Passage("Dead space is called ", "bloat", "."), "named"),
        (Passage("", "Bloat", ": space that holds no row."), "entry"),
        (Passage("", "Bloat", "", "The space that holds no row."), "glossary"),
        (Passage("", "Economists", " refer to this as bloat."), None),
        (Passage("", "Rows", " are records of one table."), "are things"),
        (Passage("A ", "row", " is in the intersection of two sets."), None),
        (Passage("We think that the ", "view", " is a table."), None),
    ],
)
def test_the_shapes_of_a_definition(passage, pattern):
    found = defining(passage)
    assert found.signs[pattern] if pattern else found is None


def test_a_fragment_is_no_example():
    assert faults_as_example(Passage("the ", "view", " and (see")) == float("inf")
