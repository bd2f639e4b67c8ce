import json

import pytest
from typer.testing import CliRunner

import ifsm
from ifsm.cli.main import app


@pytest.fixture(scope="module")
def wordnet():
    return ifsm.wordnet_hierarchy()


@pytest.mark.parametrize(
    ("element", "synset"),
    [
        ("Dogs", "dog.n.01"),
        ("domestic_dog.n.01", "dog.n.01"),
        ("ice cream", "ice_cream.n.01"),
        ("geese", "goose.n.01"),
        ("bear", "bear.v.01"),
        ("bear.n.01", "bear.n.01"),
        ("devour", "devour.v.01"),
    ],
)
def test_elements_are_synsets_or_words(wordnet, element, synset):
    assert wordnet.names[wordnet.node(element)] == synset


def test_a_misspelt_word_gets_suggestions(wordnet):
    with pytest.raises(ifsm.UnknownTermError, match="'giraffe'"):
        wordnet.similarity(["girafe"], ["dog"])


def test_ids_and_headers_that_are_words_are_announced(wordnet, tmp_path):
    path = tmp_path / "pets.csv"
    path.write_text("home,dog\nhome,cat\nzoo,lion\n")
    with pytest.warns(ifsm.InputWarning) as notes:
        bags = ifsm.read_collections(path, wordnet)
    assert {id: list(bag.counts) for id, bag in bags.items()} == {
        "home": ["dog", "cat"],
        "zoo": ["lion"],
    }
    assert ["--header" in str(note.message) for note in notes] == [True, False]


def test_command():
    arguments = ["compare", "policeman", "chef.n.01", "--hierarchy", "wordnet", "--explain"]
    (explanation,) = json.loads(
        CliRunner().invoke(app, ["collections", *arguments, "--json"]).stdout
    )
    assert explanation["forward"]["matches"][0]["ancestor"] == "person.n.01"
