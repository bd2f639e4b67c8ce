"""Senses' shares, and places for the words that WordNet lacks."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

import ifsm
from ifsm.lexicon.priors import prior_shares, with_translations
from ifsm.lexicon.specificity import specialisation
from ifsm.senses import fit
from ifsm.senses.evidence import Candidates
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


@pytest.fixture(scope="module")
def judged(build):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fit, "FEWEST_SENTENCES", 0)
        return build("judged", None)


def senses(model):
    return {(row["word"], row["concept"]): row for row in model.table("senses").to_pylist()}


@pytest.mark.parametrize(
    ("word", "concept", "voter"), [("bank", "bank.n.01", "shore"), ("mouse", "mouse.n.02", "knife")]
)
def test_neighbours_raise_the_sense_that_is_like_them(judged, word, concept, voter):
    row = senses(judged)[word, concept]
    of_wordnet = sum(own["share"] for key, own in senses(judged).items() if key[0] == word)
    assert row["share"] / of_wordnet > row["prior"] + 0.05
    assert voter in row["evidence"]
    assert {sense.name: sense.share for sense in judged.senses(word)}[concept] == pytest.approx(
        row["share"]
    )


def test_shares_sum_to_one(model):
    totals = Counter()
    for row in senses(model).values():
        totals[row["word"], row["pos"]] += row["share"]
    assert totals == pytest.approx(dict.fromkeys(totals, 1))


def credit_of(model, concept, verb=""):
    deep = model.table("deep").to_pylist()
    return sum(r["frequency"] for r in deep if r["noun2"] == concept and r["verb"].startswith(verb))


def test_without_context_deep_triples_follow_the_shares(tiny, tmp_path):
    table = write_triples(tmp_path / "triples.csv", ROWS)
    model = tiny.run(
        "default", tmp_path / "run", corpus=table, overrides={"expand.context": 0}, until="expand"
    )
    share = senses(model)["mouse", "mouse.n.02"]["share"]
    uses = sum(row[3] for row in ROWS if row[2] == "mouse")
    assert credit_of(model, "mouse.n.02") == pytest.approx(share * uses)


def test_a_triples_other_words_move_its_credit_and_lose_none(tiny, tmp_path):
    rows = [("river", "follow", "bank", 10), ("company", "buy", "bank", 10)]
    model = tiny.run(
        "default", tmp_path / "run", corpus=write_triples(tmp_path / "t.csv", rows), until="expand"
    )
    assert credit_of(model, "bank.n.01", "follow") > 9 and credit_of(model, "bank.n.02", "buy") > 9
    assert sum(model.table("deep")["frequency"].to_pylist()) == pytest.approx(20)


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


def test_text_like_the_tagged_corpus_is_not_specialised(wordnet):
    general = wordnet.word_tag_counts * 5.0
    assert specialisation(wordnet, general) == 0
    general[[wordnet.word(term, "n") for term in ("database", "query", "server")]] = (
        general.sum() / 4
    )
    assert specialisation(wordnet, general) == 1


def test_translations_favour_the_concept_that_more_languages_name(wordnet):
    prior, languages = prior_shares(wordnet), np.ones(len(wordnet.dag), int)
    spans = [
        wordnet.senses.span(wordnet.word("bass", "n")),
        wordnet.senses.span(wordnet.word("run", "v")),
    ]
    plain = with_translations(wordnet, prior, languages)
    languages[[wordnet.senses.values[span][-1] for span in spans]] = 20
    noun, verb = (with_translations(wordnet, prior, languages)[s] / plain[s] for s in spans)
    assert noun[-1] > 10 and verb[-1] == pytest.approx(1)


def test_a_word_has_a_sense_of_its_own_just_if_none_is_sure():
    rows = Candidates(np.array([0, 0, 1, 1]), np.arange(4))
    found = fit.judged(rows, np.array([0.9, 0.5, 0.55, 0.1]), [[]] * 4)
    assert found.table["sure"].to_list() == [True, False, False, False]
    assert found.table["share"][1] < 0.05 and list(found.own) == [1] and found.own[1] > 0.5
