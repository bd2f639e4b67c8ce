"""The measure `judged`, with the real pretrained models."""

import math
from copy import deepcopy
from dataclasses import replace
from itertools import combinations

import pytest

import ifsm
from ifsm.model.neighbors import RERANKED
from ifsm.neural import judge

WORDS = ("dog", "wolf", "truck", "chase", "hunt", "dog.n.01", "big farmer")


@pytest.mark.filterwarnings("ignore::ifsm.InputWarning")
def test_it_is_symmetric_bounded_and_the_same_alone(tiny_model):
    table = tiny_model.similarity_matrix(WORDS, measure="judged")
    assert table == pytest.approx(table.T) and table.diagonal() == pytest.approx(1)
    assert ((table >= 0) & (table <= 1)).all()
    for (i, a), (j, b) in combinations(enumerate(WORDS), 2):
        assert tiny_model.similarity(a, b, measure="judged") == pytest.approx(table[i, j])


def test_an_unknown_word_has_no_score(tiny_model):
    assert math.isnan(tiny_model.similarities([("dog", "xyzzy")], measure="judged")[0])
    assert len(tiny_model.similarities([], measure="judged")) == 0


def test_synonyms_lead_and_opposites_fall(real):
    pairs = [("buy", "purchase"), ("buy", "rent"), ("buy", "sneeze"), ("buy", "sell")]
    synonym, near, unrelated, opposite = real.similarities(pairs, "v", "judged")
    assert synonym > 0.8 > near > unrelated and opposite < 0.4


def test_neighbours_are_those_of_ifsm_in_another_order(real):
    plain = [word for word, _ in real.most_similar("cold", "a", RERANKED, True)]
    found = real.most_similar("cold", "a", RERANKED, True, measure="judged")
    assert sorted(plain) == sorted(dict(found)) and plain != list(dict(found))
    assert found[:3] == real.most_similar("cold", "a", 3, True, measure="judged")
    word, score = found[0]
    assert real.similarity("cold", word, "a", "judged") == pytest.approx(score)


def test_the_explanation_adds_up_and_names_the_relation(real):
    found = real.explain("car", "automobile", top=None, measure="judged")
    assert found.score == pytest.approx(real.similarity("car", "automobile", measure="judged"))
    assert sum(found.shares.values()) == pytest.approx(found.score)
    assert sum(reason.weight for reason in found.shared) == pytest.approx(found.score)
    [of_judge] = [reason for reason in found.shared if reason.source == "judge"]
    assert of_judge.weight == found.shares["judge"]
    assert found.summary.startswith("car and automobile are synonyms")


@pytest.mark.filterwarnings("ignore::ifsm.InputWarning")
def test_a_phrase_shows_both_corrections(real):
    reasons = real.explain("small red car", "truck", top=None, measure="judged").shared
    assert {"judge", "cosine"} < {own.source for own in reasons if "car and truck" in own.label}


def test_the_corpus_decides_for_its_own_words(manual):
    def score(other):
        return manual.similarity("tuple", other, measure="judged")

    assert score("fox") == pytest.approx(manual.similarity("tuple", "fox") ** 0.5, abs=0.1)
    assert score("fox") > 2 * score("dog")


def test_it_needs_the_judge_but_not_the_encoder(tiny_paper):
    config = tiny_paper.manifest.config | {"judge": {"model": judge.DEFAULT}}
    model = ifsm.Model(tiny_paper.folder, replace(tiny_paper.manifest, config=config))
    found = model.explain("dog", "wolf", measure="judged")
    assert found.shares["judge"] and not found.shares["cosine"]
    with pytest.raises(ifsm.InputError, match="needs the entailment model"):
        tiny_paper.similarity("dog", "wolf", measure="judged")


def test_other_measures_have_no_reasons(tiny_model):
    with pytest.raises(ifsm.InputError, match="has no reasons"):
        tiny_model.explain("dog", "wolf", measure="lin")


def test_only_verbs_lose_their_topical_sources(real):
    config = deepcopy(real.manifest.config)
    config["similarity"]["verbs"] = 1
    whole = ifsm.Model(real.folder, replace(real.manifest, config=config))
    for pair, pos in ((("cook", "eat"), "v"), (("oven", "stove"), "n")):
        ours, theirs = (model.explain(*pair, pos).shares["mentions"] for model in (real, whole))
        assert 0 < ours < theirs / 4 if pos == "v" else ours == theirs
