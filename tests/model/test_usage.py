"""Scores in which a word's own usage shares, on the corpus of `support/manual.py`."""

import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ifsm
from ifsm.lookup.phrases import HEAD_WEIGHT
from ifsm.model.parts import MEASURES
from support import naive_scores
from support.reasons import single_features
from support.tiny import write_triples

pytestmark = pytest.mark.filterwarnings("ignore:.*scored by its parts")

NOUNS = [
    *("fox", "tuple", "record", "Postgres", "server", "pg_views", "LION", "GiST", "WAL", "journal"),
    *("write-ahead log", "foreign key", "tow truck", "zorbo", "quorn", "truck", "lorry", "wolf"),
]
# The model lacks these, but has their words.
COMPOSED = ["visible tuple", "big local record", "tuple of the server", "small foreign key"]
TEXTS = st.sampled_from([*NOUNS, *COMPOSED, "fox.n.01", "truck.n.01", "insert", "flush", "visible"])


def test_the_score_blends_usage_with_the_sources(manual):
    terms = [*NOUNS, "fox.n.01", "insert", "delete", "chase", "visible", "local"]
    expected = naive_scores.scores(manual, terms)
    assert manual.similarities(expected) == pytest.approx(list(expected.values()), abs=1e-5)


@pytest.mark.parametrize("measure", MEASURES)
@settings(max_examples=20)
@given(a=TEXTS, b=TEXTS)
def test_symmetry_range_and_identity(manual, measure, a, b):
    score, swapped, itself = manual.similarities([(a, b), (b, a), (a, a)], measure=measure)
    if math.isnan(score):
        assert measure == "distributional" and math.isnan(swapped)
        return
    assert score == pytest.approx(swapped) == manual.similarity(a, b, measure=measure)
    assert 0 <= score < math.inf
    if measure in ("ifsm", "path", "wup"):
        assert score <= itself == 1


@pytest.mark.parametrize("measure", MEASURES)
@settings(max_examples=8)
@given(word=st.sampled_from(["fox", "tuple", "WAL", "truck", "pg_views", *COMPOSED[::2]]))
def test_a_neighbours_score_is_its_similarity(manual, measure, word):
    names, scores = zip(*manual.most_similar(word, "n", 6, measure=measure), strict=True)
    assert scores == pytest.approx(manual.similarities([(word, n) for n in names], "n", measure))
    assert list(scores) == sorted(scores, reverse=True)


@settings(max_examples=15)
@given(a=TEXTS, b=TEXTS)
def test_shared_features_sum_to_the_score(manual, a, b):
    explanation = manual.explain(a, b, top=None)
    assert explanation.score == pytest.approx(manual.similarity(a, b))
    assert sum(explanation.shares.values()) == pytest.approx(explanation.score)
    assert sum(reason.weight for reason in explanation.shared) == pytest.approx(explanation.score)
    assert bool(explanation.parts) == (a in COMPOSED or b in COMPOSED)


def test_usage_decides_more_for_the_corpus_own_words(manual):
    def part(*pair):
        explanation = manual.explain(*pair)
        return explanation.shares.get("usage", 0) / explanation.score

    assert part("fox", "tuple") > part("car", "truck") > part("car", "piano") == 0
    assert manual.explain("fox", "tuple").shared[0].source == "usage"


def test_without_usage_no_feature_comes_from_it(tiny_world, manual, manual_file, tmp_path):
    plain = tiny_world.run(
        "default", tmp_path / "run", corpus=manual_file, overrides={"usage.weight": 0}
    )
    assert "usage" in manual.built and "usage" not in plain.built
    assert "usage" not in {
        feature.source for feature in single_features(plain.explain("fox", "tuple").shared)
    }
    assert plain.similarity("car", "piano") == manual.similarity("car", "piano") > 0


@pytest.mark.parametrize(
    "pair",
    [
        *combinations(["fox", "tuple", "record"], 2),
        ("foreign key", "primary key"),
        ("server", "Postgres"),
    ],
)
def test_each_example_holds_its_word_and_its_feature(manual, pair):
    sentences = set(zip(*manual.table("sentences").to_pydict().values(), strict=True))
    usage = [f for f in single_features(manual.explain(*pair).shared) if f.source == "usage"]
    cited = [feature for feature in usage if feature.example]
    for feature in cited:
        first = feature.example, feature.example_source
        for word, (text, source) in zip(pair, (first, feature.other_example or first), strict=True):
            assert (text, source) in sentences
            assert word in text and feature.label.partition(": ")[2] in text, (feature, word)
    assert {"near"} < {feature.label.partition(":")[0] for feature in cited}


def test_an_unknown_phrase_is_scored_by_its_parts_and_marked_so(manual):
    head, modifier = manual.similarities([("tuple", "record"), ("server", "record")])
    expected = HEAD_WEIGHT * head + (1 - HEAD_WEIGHT) * modifier
    for phrase in ("server tuples", "tuple of the server"):
        with pytest.warns(ifsm.InputWarning, match=r"scored by its parts: server \+ tuple"):
            assert manual.similarity(phrase, "record") == pytest.approx(expected)
    parts = manual.explain("server tuple", "client record").parts
    assert parts[0] == ("tuple", "record", HEAD_WEIGHT)
    assert [part[:2] for part in parts[1:]] == [("server", "client")]
    assert sum(part[2] for part in parts) == pytest.approx(1)


@pytest.mark.parametrize("phrase", ["blorp tuple", "tuple blorp", "of the"])
def test_a_phrase_with_an_unknown_word_has_no_score(manual, phrase):
    assert np.isnan(manual.similarities([(phrase, "tuple")])).all()
    with pytest.raises(ifsm.UnknownTermError):
        manual.similarity(phrase, "tuple")


def test_in_tells_the_models_own_terms(manual):
    assert all(text in manual for text in ("Foreign Keys", "wal", "pg_views", "lorry", "dog.n.01"))
    assert not any(text in manual for text in ("visible tuple", "pg_view", "postgre", "", None, 3))


def test_neighbours_are_words_that_the_corpus_uses_often_enough(manual):
    counts = {
        row["written"].replace(" ", "_"): row["frequency"]
        for row in manual.table("terms").to_pylist()
        if row["pos"] == "n" and row["term"] != "truck"
    }

    def neighbours(**options):
        return set(dict(manual.most_similar("truck", topn=None, **options)))

    assert neighbours() == set(counts) < neighbours(all_words=True)
    assert manual.most_similar("truck", all_words=True)[0][0] == "lorry"
    least = counts["key"]
    frequent = {word for word, count in counts.items() if count >= least}
    assert neighbours(min_count=least) == neighbours(min_count=least, all_words=True) == frequent
    assert neighbours(min_count=least + 1) == frequent - {w for w in counts if counts[w] == least}


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (lambda m: m.most_similar("tuple", min_count=0), "min_count is 0"),
        (lambda m: m.most_similar("dog.n.01", min_count=2), "least count is for words"),
        (lambda m: m.terms(0), "top is 0"),
        (lambda m: m.terms(kind="phrases"), "Did you mean 'phrase'"),
        (lambda m: list(m.thesaurus(0)), "terms is 0"),
    ],
)
def test_a_bad_query_says_what_is_wrong(manual, query, message):
    with pytest.raises(ifsm.InputError, match=message):
        query(manual)


def test_a_phrase_loses_a_stated_part_with_a_term_inside_it(manual):
    nested, other = (manual.explain("foreign key", word).shares for word in ("key", "primary key"))
    rest = sum(share for share in nested.values() if share > 0)
    assert nested["nesting"] == pytest.approx(-0.3 * rest) and "nesting" not in other


def test_synonyms_that_the_corpus_both_uses_often_score_high_and_below_one(tiny, tmp_path):
    rows = [("farmer", verb, "truck", 40) for verb in ("drive", "buy")]
    rows += [("chef", verb, "lorry", 40) for verb in ("drive", "sell")]
    rows += [("zorbo", "snarf", "blix", 500)]
    model = tiny.run("default", tmp_path / "run", corpus=write_triples(tmp_path / "a.csv", rows))
    assert 0.8 < model.similarity("truck", "lorry") < 1
