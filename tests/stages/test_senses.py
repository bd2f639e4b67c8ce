"""Senses' shares, and places for the words that WordNet lacks."""

from collections import Counter
from itertools import product

import pytest

import ifsm
from support.tiny import write_triples

PEOPLE = ("farmer", "teacher", "chef")
# "Bank" is used like "river" and "mouse" like "knife", against their tag counts.
USES = [
    (PEOPLE, ("follow", "find"), ("bank", "river", "shore")),
    (PEOPLE, ("make", "sell", "move"), ("mouse", "knife", "piano", "device")),
    (PEOPLE, ("drive", "buy"), ("car", "truck", "bicycle", "zorbo")),
    (("wolf", "fox", "lion", "Grendel"), ("hunt", "catch"), ("goose", "cow")),
    (("cat", "rat"), ("eat", "consume", "snarf"), ("cheese", "meat")),
]
ROWS = [(*triple, 20) for use in USES for triple in product(*use)]
ROWS += [("farmer", "drive", "blix", 2), ("farmer", "drive", "trucks", 30)]
SETTINGS = {"prior": "tagged", "adapt": 1.0, "infer": True, "min_count": 5}


@pytest.fixture(scope="module")
def build(tiny_world, tmp_path_factory):
    folder = tmp_path_factory.mktemp("senses")
    table = write_triples(folder / "triples.csv", ROWS)
    return lambda name, until="senses", **changes: tiny_world.run(
        "default",
        folder / name,
        corpus=table,
        overrides={"senses": SETTINGS | changes},
        until=until,
    )


@pytest.fixture(scope="module")
def model(build):
    return build("whole", None)


def senses(model):
    return {(row["word"], row["concept"]): row for row in model.table("senses").to_pylist()}


@pytest.mark.parametrize(
    ("word", "concept", "voter"), [("bank", "bank.n.01", "shore"), ("mouse", "mouse.n.02", "knife")]
)
def test_neighbours_raise_the_sense_that_is_like_them(model, word, concept, voter):
    row = senses(model)[word, concept]
    assert row["share"] > row["prior"] + 0.05
    assert voter in row["evidence"]
    assert {sense.name: sense.share for sense in model.senses(word)}[concept] == pytest.approx(
        row["share"]
    )


def test_shares_sum_to_one(model):
    totals = Counter()
    for row in senses(model).values():
        totals[row["word"], row["pos"]] += row["share"]
    assert totals == pytest.approx(dict.fromkeys(totals, 1))


def test_deep_triples_follow_the_shares(model):
    share = senses(model)["mouse", "mouse.n.02"]["share"]
    deep = model.table("deep").to_pylist()
    credit = sum(row["frequency"] for row in deep if row["noun2"] == "mouse.n.02")
    assert credit == pytest.approx(share * sum(row[3] for row in ROWS if row[2] == "mouse"))


@pytest.mark.parametrize("changes", [{"adapt": 0}, {"min_count": 10**6}])
def test_without_votes_the_tag_counts_decide(build, changes):
    rows = senses(build("part", **changes))
    assert all(row["share"] == pytest.approx(row["prior"]) for row in rows.values())
    assert (
        rows["mouse", "mouse.n.01"]["share"] > 0.8 > 0.2 > rows["mouse", "mouse.n.02"]["share"] > 0
    )


def test_the_papers_split_is_uniform_and_infers_nothing(build):
    plain = build("part", prior="uniform", adapt=0, infer=False)
    assert senses(plain)["mouse", "mouse.n.02"]["share"] == 0.5
    assert len(plain.table("inferred")) == 0


def test_only_frequent_new_words_are_placed(model):
    placed = {row["word"]: row["pos"] for row in model.table("inferred").to_pylist()}
    assert placed == {"zorbo": "n", "Grendel": "n", "snarf": "v"}
    with pytest.raises(ifsm.UnknownTermError):
        model.similarity("blix", "car")


@pytest.mark.parametrize(
    ("word", "like", "unlike"),
    [("zorbo", "truck", "cheese"), ("Grendel", "wolf", "car"), ("snarf", "eat", "sell")],
)
def test_a_new_word_is_placed_near_the_words_used_like_it(model, word, like, unlike):
    [sense] = model.senses(word)
    [row] = [row for row in model.table("inferred").to_pylist() if row["word"] == word]
    assert sense.inferred and sense.parents == [row["parent"]]
    assert like in row["evidence"] and 0 < row["confidence"] <= 1
    for measure in ("ifsm", "path"):
        near, far = model.similarities([(word, like), (word, unlike)], measure=measure)
        assert 1 > near > far


def test_a_new_word_takes_part_in_deep_triples(model):
    assert "zorbo.n.01" in model.table("deep")["noun2"].to_pylist()
    assert not model.senses("truck")[0].inferred
