import math
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ifsm
from ifsm.measures.concepts import CONCEPT_MEASURES
from ifsm.model.parts import MEASURES
from support import naive_scores
from support.tiny import random_triples, write_triples

WITHOUT_JUDGE = [name for name in MEASURES if name != "judged"]
UP_TO_ONE = ("ifsm", "path", "wup", "lin", "jcn", "distributional")
SHARES = st.sampled_from([0, 0.3, 1])


def all_pairs(model, terms, **options):
    return model.similarities(product(terms, terms), **options).reshape(len(terms), -1)


def assert_only_a_concept_and_itself_score_one(scores):
    assert np.array_equal(scores, scores.T)
    assert np.array_equal(scores == 1, np.eye(len(scores), dtype=bool))
    assert 0 <= scores.min() <= scores.max() <= 1


def test_only_a_concept_and_itself_score_one(model, concepts):
    assert_only_a_concept_and_itself_score_one(all_pairs(model, concepts))


@settings(max_examples=5)
@given(
    seed=st.integers(0, 999),
    rows=st.integers(1, 60),
    features=st.fixed_dictionaries(
        {
            "normalize": st.booleans(),
            "words": st.sampled_from(["mixture", "best"]),
            "distinctive.inherit": SHARES,
            "triples.inherit": SHARES,
            "triples.children": SHARES,
            "triples.keep": st.sampled_from([0, 2]),
            "triples.weighting": st.just("idf"),
            "relations.weight": SHARES,
            "links.weight": SHARES,
        }
    ),
)
def test_that_holds_for_any_corpus_and_settings(
    tiny_world, tmp_path_factory, concepts, seed, rows, features
):
    folder = tmp_path_factory.mktemp("any")
    triples = random_triples(seed, rows)
    model = tiny_world.run(
        "paper",
        folder / "run",
        corpus=write_triples(folder / "triples.csv", triples),
        overrides={"features": features, "filter.support": 0, "senses.prior": "tagged"},
    )
    assert_only_a_concept_and_itself_score_one(all_pairs(model, concepts))
    for table in ("surface", "deep", "abstract", "filtered"):
        total = sum(model.table(table)["frequency"].to_pylist())
        assert total == pytest.approx(sum(row[-1] for row in triples))


@pytest.mark.parametrize("measure", WITHOUT_JUDGE)
@settings(max_examples=15)
@given(data=st.data())
def test_symmetry_range_and_identity(model, concepts, words, measure, data):
    terms = st.sampled_from([*concepts, *(lemma for lemma, _ in words)])
    a, b = data.draw(terms), data.draw(terms)
    pairs = [(a, b), (b, a), (a, a)]
    score, swapped, itself = model.similarities(pairs, measure=measure)
    if math.isnan(score):
        assert measure == "distributional" and math.isnan(swapped)
        return
    assert score == swapped == model.similarity(a, b, measure=measure)
    assert 0 <= score < math.inf
    assert measure not in UP_TO_ONE or score <= itself == 1


def test_the_score_is_a_weighted_mean_of_the_sources_jaccards_and_usage(tiny_model):
    terms = ["wolf", "cat", "mouse", "truck", "dog.n.01", "size", "chase", "hunt", "quickly"]
    expected = naive_scores.scores(tiny_model, terms)
    assert tiny_model.similarities(expected) == pytest.approx(list(expected.values()), abs=1e-5)
    assert {"usage", "mentions", "relations"} < set(tiny_model.feature_matrix(terms).sources)


@pytest.mark.parametrize(
    ("word", "near", "far"),
    [("dog", "wolf", "piano"), ("car", "truck", "cat"), ("chase", "hunt", "sell")],
)
def test_like_words_score_above_unlike_ones(model, word, near, far):
    assert model.similarity(word, near) > model.similarity(word, far)


def test_adjectives_and_adverbs_are_scored_by_their_links(tiny_model):
    assert tiny_model.similarity("big", "huge") > tiny_model.similarity("big", "slow")
    assert tiny_model.similarity("quickly", "quick") > tiny_model.similarity("quickly", "big")


def test_inflections_and_capitals_do_not_matter(model):
    typed = [("Dogs", "geese"), ("ICE CREAM", "knives"), ("bought", "Selling")]
    plain = [("dog", "goose"), ("ice_cream", "knife"), ("buy", "sell")]
    assert model.similarities(typed).tolist() == model.similarities(plain).tolist()


def test_a_pair_takes_the_part_of_speech_that_its_words_share(model):
    assert model.similarity("dog", "hunt") == model.similarity("dog", "hunt", "v")
    assert model.similarity("dog", "hunt.v.01") == model.similarity("dog", "hunt.v.01", "verb")
    each = model.similarities([("dog", "hound")] * 3, ["n", "v", None], "msca").tolist()
    assert each[0] == each[2] != each[1]


def test_many_pairs_score_as_they_do_alone(model, concepts, words, monkeypatch):
    terms = [*concepts, *(lemma for lemma, _ in words), "Dogs", "gizmo"]
    pairs = list(zip(terms, np.random.default_rng(0).permutation(terms), strict=True))
    alone = [model.similarities([pair])[0] for pair in pairs]
    monkeypatch.setattr("ifsm.measures.senses.SENSE_PAIRS_AT_ONCE", 7)
    np.testing.assert_array_equal(model.similarities(np.array(pairs)), alone)


@pytest.mark.parametrize("measure", WITHOUT_JUDGE)
def test_an_unknown_word_is_never_a_silent_zero(model, measure):
    scores = model.similarities([("dog", "trcuk"), ("dog", "cat"), ("", "cat")], measure=measure)
    assert np.isnan(scores).tolist() == [True, False, True]
    assert np.isnan(model.similarities([("gizmo", "gadget")], measure=measure)).all()
    assert len(model.similarities([], measure=measure)) == 0
    with pytest.raises(ifsm.UnknownTermError, match="Did you mean 'truck'"):
        model.similarity("dog", "trcuk", measure=measure)


def test_a_missing_cell_is_not_the_word_none_or_nan(real_paper):
    assert np.isnan(real_paper.similarities([("dog", None), (math.nan, "dog")])).all()


def test_distributional_uses_only_a_words_own_contexts(model):
    pairs = [("car", "automobile"), ("car", "share"), ("car", "entity"), ("car", "car.n.01")]
    synonyms, others, *unseen = model.similarities(pairs, measure="distributional")
    assert 1 > synonyms > others and np.isnan(unseen).all()
    with pytest.raises(ifsm.UnknownTermError, match="'entity' is not a word with contexts"):
        model.similarity("car", "entity", measure="distributional")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (lambda m: m.similarity("dog", "cat", pos="x"), "not a part of speech"),
        (lambda m: m.similarity("dog", "cat", measure="resnick"), "Did you mean 'resnik'"),
        (lambda m: m.similarities(("dog", "cat")), "pairs of two words"),
        (lambda m: m.similarities(["go", "be"]), "pairs of two words"),
        (lambda m: m.similarities([("dog", "cat", 7.5)]), "pairs of two words"),
        (lambda m: m.similarities([("dog", "cat")] * 3, ["n", "v"]), "3 pairs but 2"),
        (lambda m: m.most_similar("dog", topn=0), "topn is 0"),
        (lambda m: m.explain("dog", "cat", top=-1), "top is -1"),
        (lambda m: m.table("depe"), "Did you mean 'deep'"),
    ],
)
def test_a_bad_query_says_what_is_wrong(tiny_model, query, message):
    with pytest.raises(ifsm.InputError, match=message):
        query(tiny_model)


def test_eight_threads_get_the_results_of_one(model, concepts):
    def answers(loaded, word):
        return (
            loaded.most_similar(word),
            loaded.explain(word, "cat"),
            loaded.disambiguate("farmer", "buy", word),
            [loaded.similarity(word, "cat", measure=measure) for measure in CONCEPT_MEASURES],
            loaded.similarities(product([word, *concepts[:3]], concepts)).tolist(),
        )

    nouns = ["dog", "mouse", "bank", "bread", "car", "farmer", "share", "rat"]
    expected = [answers(model, word) for word in nouns]
    # A fresh model, so that the threads also race to fill its caches.
    fresh, usual_interval = ifsm.load(model.folder), sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    try:
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(lambda word: answers(fresh, word), nouns)) == expected
    finally:
        sys.setswitchinterval(usual_interval)
