"""Indexes that are saved, pickled and added to."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import ifsm
from ifsm import Bag, CollectionIndex, Hierarchy
from ifsm.cli.main import app
from ifsm.measures.collections import COLLECTION_MEASURES

MUSIC = Path(__file__).parents[2] / "docs" / "examples" / "music"
FILES = ["--hierarchy", MUSIC / "genres.txt", "--collections", MUSIC / "purchases.csv"]
EDGES = [("a", "top", 2), ("b", "top", 1), ("a1", "a", 1), ("a2", "a", 0.5), ("b1", "b", 1)]
BAGS = {"x": ["a1", "a1", "b1"], 7: Bag({"a2": 2}, {"a2": 0.5}), ("y", 1): ["b", "a"], "z": ["b1"]}
SETTINGS = [
    {},
    {"weights": "idf", "depth": "ic"},
    {"weights": {"a1": 3}, "depth": {"a": 1, "b": 1, "a1": 2, "a2": 4, "b1": 2}},
    {"weights": "ic", "information": np.arange(6.0)},
]


def answers(index):
    return [
        index.ids,
        *(index.scores(["a2", "b1"], m).tolist() for m in COLLECTION_MEASURES if m != "pearson"),
    ]


def command(*arguments):
    return (
        CliRunner()
        .invoke(app, ["collections", *map(str, arguments)], catch_exceptions=False)
        .stdout
    )


@pytest.fixture
def saved(tmp_path):
    CollectionIndex(Hierarchy.from_edges(EDGES), BAGS).save(tmp_path / "index")
    return tmp_path / "index"


@pytest.mark.parametrize("settings", SETTINGS)
def test_saving_pickling_and_adding_change_no_score(tmp_path, settings):
    tree, items = Hierarchy.from_edges(EDGES), list(BAGS.items())
    whole = CollectionIndex(tree, BAGS, **settings)
    assert answers(pickle.loads(pickle.dumps(whole))) == answers(whole)
    CollectionIndex(tree, dict(items[:2]), **settings).save(tmp_path)
    grown = CollectionIndex.load(tmp_path)
    grown.add(dict(items[2:]))
    grown.save(tmp_path)
    assert answers(grown) == answers(CollectionIndex.load(tmp_path)) == answers(whole)
    assert len(list(tmp_path.glob("arrays-*"))) == 1


def test_an_index_of_format_1_opens(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "support" / "index-1.tar.xz", tmp_path)
    expected = CollectionIndex(Hierarchy.from_edges(EDGES), BAGS, **SETTINGS[2])
    assert answers(CollectionIndex.load(tmp_path)) == answers(expected)


def test_a_failed_addition_changes_nothing(saved):
    index = CollectionIndex.load(saved)
    before = answers(index)
    for new, error in [
        ({"x": ["a"]}, "has these ids already"),
        ({"w": ["zzz"]}, "not in the hier"),
    ]:
        with pytest.raises(ifsm.InputError, match=error):
            index.add(new)
    assert answers(index) == before
    index.add([["a"]])
    assert index.ids[-1] == 4 and index[4].counts == {"a": 1}


def test_labels_and_synonyms_are_saved(tmp_path):
    terms = "[Term]\nid: T:1\nname: Sign\n\n[Term]\nid: T:2\nalt_id: T:9\nname: Cough\nis_a: T:1\n"
    (tmp_path / "a.obo").write_text(terms + 'synonym: "Tussis" EXACT []\n')
    CollectionIndex(Hierarchy.read(tmp_path / "a.obo"), [["T:2"]]).save(tmp_path / "index")
    index = CollectionIndex.load(tmp_path / "index")
    assert [index.scores([name])[0] for name in ("cough", "tussis", "T:9")] == [1, 1, 1]


def test_wordnet_still_reads_words(tiny, tmp_path):
    CollectionIndex(ifsm.wordnet_hierarchy(), [["dog"], ["piano"]]).save(tmp_path)
    assert CollectionIndex.load(tmp_path).search(["wolves"], topn=1)[0][0] == 0


def test_only_an_index_is_replaced(tmp_path, saved):
    index = CollectionIndex.load(saved)
    with pytest.raises(ifsm.InputError, match="neither empty nor an index"):
        index.save(tmp_path)
    (saved / "notes.txt").write_text("mine")
    index.save(saved)
    assert (saved / "notes.txt").exists() and len(index.search(["a"])) == 4


def test_damage_and_newer_formats_are_named(tmp_path, saved):
    with pytest.raises(ifsm.RunError, match="no index in"):
        CollectionIndex.load(tmp_path)
    [counts] = saved.glob("*/counts.npy")
    counts.write_bytes(counts.read_bytes()[:-8] + bytes(8))
    with pytest.raises(ifsm.RunError, match=r"damaged \(counts\.npy has been changed"):
        CollectionIndex.load(saved)
    (saved / "index.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(ifsm.RunError, match="newer ifsm"):
        CollectionIndex.load(saved)


@pytest.mark.parametrize(
    "asked", [["search", "c1", "--explain"], ["compare", "c1", "bebop"], ["matrix"], ["agreement"]]
)
def test_every_command_takes_an_index_in_place_of_the_files(tmp_path, asked):
    command("index", *FILES, "--out", tmp_path)
    assert command(*asked, "--index", tmp_path) == command(*asked, *FILES) != ""
    with pytest.raises(ifsm.InputError, match="An index has its own"):
        command(*asked, "--index", tmp_path, "--weights", "idf")


def test_the_command_adds_to_an_index_and_takes_a_file_as_query(tmp_path):
    index, more = tmp_path / "index", tmp_path / "more.csv"
    more.write_text("id,element\nc9,bebop\n")
    command("index", *FILES, "--out", index)
    command("index", "--index", index, "--collections", more, "--out", index)
    asked = ["search", more, "--index", index, "--measure", "likelihood", "--explain", "--json"]
    best = json.loads(command(*asked))[0]
    assert (best["query"], best["id"], best["ties"]) == ("c9", "c9", 0)
    assert best["explanation"]["forward"]["matches"][0]["share"] == pytest.approx(best["score"])


def test_under_likelihood_an_empty_collection_ranks_last_and_there_is_no_distance():
    with pytest.warns(ifsm.InputWarning):
        index = CollectionIndex(Hierarchy.from_edges(EDGES), [[], ["b1"], ["a1"]])
    hits = index.search(["a1"], "likelihood")
    assert [id for id, _ in hits] == [2, 1, 0] and hits[1][1] < 0
    with pytest.raises(ifsm.InputError, match="gives no distance"):
        index.matrix("likelihood", distance=True)
