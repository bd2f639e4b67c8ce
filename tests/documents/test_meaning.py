import json
import pickle
import shutil
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

import ifsm
from ifsm.cli.main import app

TEXTS = {
    "a": "The physician purchased a big automobile.",
    "b": "A storm hit the town.",
    "c": "The storm has hit a town.",
    "d": "The zorbo did not arrive.",
}


@pytest.fixture(scope="module")
def texts():
    return ifsm.DocumentComparer()


@pytest.mark.parametrize(
    ("a", "b", "low", "high"),
    [
        ("diabetes", "Diabetes", 1, 1),
        ("measles", "MEASLES", 1, 1),
        ("type II diabetes", "Type 2 Diabetes", 1, 1),
        ("type I diabetes", "type II diabetes", 0.7, 0.95),
        ("World War I ended.", "World War II ended.", 0.5, 0.95),
        ("Vitamin A deficiency", "Vitamin deficiency", 0.7, 0.95),
        ("hepatitis A", "hepatitis B", 0.5, 0.95),
        ("The payment did not arrive", "The payment didn't arrive", 1, 1),
        ("The payment did not arrive", "The payment did arrive", 0.3, 0.8),
        ("The patient has no fever", "The patient has a fever", 0.3, 0.8),
    ],
)
def test_case_letters_numerals_and_negation(texts, a, b, low, high):
    assert low <= texts.similarity(a, b, "bgm") <= high


def test_a_negation_is_the_reason(texts):
    why = texts.explain("The payment did not arrive", "The payment did arrive", "bgm")
    assert {m.words for m in why.forward.matches if m.match is None} == {("not",), ("not arrive",)}


@pytest.mark.parametrize("measure", ["hybrid", "bgm"])
def test_an_index_is_saved_added_to_and_pickled(tmp_path, measure):
    whole, (first, *rest) = ifsm.DocumentIndex(TEXTS), TEXTS.items()
    ifsm.DocumentIndex(dict([first]), measure=measure).save(tmp_path / "index")
    grown = ifsm.DocumentIndex.load(tmp_path / "index")
    grown.add(pd.DataFrame(rest, columns=["id", "text"]))
    for index in (grown, pickle.loads(pickle.dumps(grown))):
        assert index.texts == TEXTS
        query = "A zorbo hit the car."
        assert index.search(query, measure) == whole.search(query, measure)
    with pytest.raises(ifsm.InputError, match="already"):
        grown.add({"a": "A dog."})


@pytest.mark.parametrize("measure", ["hybrid", "bgm"])
def test_duplicates_are_all_the_pairs_above_a_score(measure):
    index = ifsm.DocumentIndex([*TEXTS.values(), *["A storm hit the town."] * 6])
    matrix = index.matrix(measure)
    expected = {(a, b) for a in index.ids for b in index.ids if a < b and matrix[a, b] >= 0.9}
    assert {pair[:2] for pair in index.duplicates(measure=measure)} == expected
    assert len(expected) == 28


def test_the_commands_take_a_saved_index_and_a_file_of_queries(tmp_path, monkeypatch):
    def run(command):
        result = CliRunner().invoke(app, f"documents {command}", catch_exceptions=False)
        return json.loads(result.stdout or "null")

    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.json").write_text(json.dumps(TEXTS))
    (tmp_path / "queries.txt").write_text("doctor car\nstorm\n")
    run("index notes.json --out saved")
    hits = run("search --queries queries.txt --index saved --top 1 --json")
    assert [hit["id"] for hit in hits] == ["a", "b"]
    assert [(p["first"], p["second"]) for p in run("duplicates --index saved --json")] == [
        ("b", "c")
    ]


def test_a_model_brings_its_phrases(manual):
    why = ifsm.DocumentComparer(model=manual).explain("a foreign key", "a primary key", "bgm")
    [phrase] = why.forward.matches
    assert (phrase.words, phrase.match_words) == (("foreign key",), ("primary key",))


@pytest.mark.parametrize("version", [1, 2])
def test_an_index_of_each_format_opens_whole(tmp_path, version):
    shutil.unpack_archive(
        Path(__file__).parents[1] / f"support/documents-{version}.tar.xz", tmp_path
    )
    texts, query = {id: TEXTS[id] for id in "abd"}, "A doctor bought a car."
    index, fresh = ifsm.DocumentIndex.load(tmp_path), ifsm.DocumentIndex(texts)
    assert index.texts == texts
    assert index.search(query, "bgm") == fresh.search(query, "bgm")
    # The encoder's last digits depend on the processor.
    assert index.scores(query) == pytest.approx(fresh.scores(query), abs=0.02)
    index.save(tmp_path)
    assert ifsm.DocumentIndex.load(tmp_path).hits(query) == index.hits(query)
