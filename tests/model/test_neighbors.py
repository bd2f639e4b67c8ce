import subprocess
import sys

import numpy as np
import pytest

import ifsm
from ifsm.base import compiled
from ifsm.lexicon.lexicon import POS_CODES
from ifsm.model import neighbors
from ifsm.model.search.candidates import CandidateFilter
from ifsm.model.search.comparison import Comparison


def assert_best(model, term, pos, others, topn, **options):
    scores = dict(zip(others, model.similarities([(term, o) for o in others], pos), strict=True))
    found = model.most_similar(term, pos, topn, **options)
    assert [score for _, score in found] == sorted(scores.values(), reverse=True)[:topn]
    assert all(scores[name.lower()] == score for name, score in found)
    assert len(dict(found)) == len(found)


@pytest.mark.parametrize("topn", [3, 1000])
def test_neighbours_of_words_are_those_of_brute_force(model, words, topn):
    for word, pos in words[topn % 2 :: 2]:
        others = [other for other, its_pos in words if its_pos == pos and other != word]
        assert_best(model, word, pos, others, topn, all_words=True)


@pytest.mark.parametrize("topn", [3, 1000])
def test_neighbours_of_synsets_are_those_of_brute_force(model, concepts, topn):
    def pos(name):
        return name.split(".")[1].replace("s", "a")

    for concept in concepts[topn % 2 :: 2]:
        others = [other for other in concepts if pos(other) == pos(concept) and other != concept]
        assert_best(model, concept, None, others, topn)


@pytest.fixture(scope="module")
def general(tiny_world, tmp_path_factory):
    folder, overrides = tmp_path_factory.mktemp("general") / "run", {"vocabulary": "general"}
    return tiny_world.run("default", folder, corpus="nltk:abc", overrides=overrides)


def test_neighbours_are_the_words_of_a_users_corpus(model):
    usual = model.most_similar("town", topn=1000)
    everything = model.most_similar("town", topn=1000, all_words=True)
    nouns = {row["form"] for row in model.table("words").to_pylist() if row["pos"] == "n"}
    assert dict(usual).keys() == nouns
    assert usual == [entry for entry in everything if entry in usual]
    assert everything[0] == ("city", pytest.approx(1))


def test_otherwise_rare_words_and_names_come_only_on_request(general):
    usual = general.most_similar("town", topn=1000)
    everything = general.most_similar("town", topn=1000, all_words=True)
    assert {"Paris", "canine"} <= dict(everything).keys() - dict(usual).keys()
    assert usual == [entry for entry in everything if entry in usual]
    assert usual[0] == ("city", pytest.approx(1))


def test_a_name_has_names_for_neighbours(general):
    assert "Paris" in dict(general.most_similar("Einstein", topn=1000))


def test_a_words_own_inflections_are_left_out(real_paper):
    assert "years" in dict(real_paper.most_similar("year", "n", topn=2000, all_words=True))
    # As if the corpus had every word.
    fresh = ifsm.load(real_paper.folder)
    fresh.parts.vocabulary.frequency = fresh.parts.vocabulary.frequency + 1
    found = dict(fresh.most_similar("year", "n", topn=2000))
    assert "decade" in found and "years" not in found


@pytest.mark.parametrize(
    ("word", "kept", "left_out"),
    [
        ("river", "stream", {"Tagus", "Garonne"}),
        ("poet", "bard", {"Byron", "Keats"}),
        ("emperor", "sovereign", {"Nero", "Caligula"}),
        ("city", "town", {"bologna", "cologne"}),
        ("sausage", "bologna", set()),
        ("Keats", "Byron", set()),
        ("programming language", "Prolog", set()),
    ],
)
def test_a_common_words_neighbours_are_not_its_individuals(real_paper, word, kept, left_out):
    fresh = ifsm.load(real_paper.folder)
    fresh.parts.vocabulary.frequency = fresh.parts.vocabulary.frequency + 1
    found, everything = (dict(fresh.most_similar(word, "n", 600, own)) for own in (False, True))
    assert kept in found
    assert left_out <= everything.keys() - found.keys()


@pytest.mark.parametrize("queries", [("dog", "cat"), ("dog.n.01", "car.n.01"), ("buy", "sell")])
def test_a_scan_and_the_index_give_the_same_neighbours(model, queries):
    fresh = ifsm.load(model.folder)
    first, *later = ([fresh.most_similar(word, topn=None) for word in queries] for _ in range(4))
    assert later == [first] * 3 and all(first)


@pytest.mark.parametrize("all_words", [False, True])
def test_bounds_lose_no_neighbour_singly_or_in_a_batch(model, words, monkeypatch, all_words):
    nouns = [word for word, pos in words if pos == "n"] + ["big dog", "wolves", "dog.n.01"]
    monkeypatch.setattr(neighbors, "SHORTLISTED_FOR_EACH", 1000)
    expected = {word: model.most_similar(word, "n", 2, all_words) for word in nouns}
    monkeypatch.setattr(neighbors, "SHORTLISTED_FOR_EACH", 1)
    assert {word: model.most_similar(word, "n", 2, all_words) for word in nouns} == expected
    assert ifsm.load(model.folder).neighbors(nouns, "n", 2, all_words) == expected


@pytest.mark.parametrize("steps_before_compiling", [0, 10**18], ids=["compiled", "interpreted"])
def test_no_score_exceeds_its_bound(tiny_model, monkeypatch, steps_before_compiling):
    monkeypatch.setattr(compiled, "STEPS_THAT_REPAY_IMPORT", steps_before_compiling)
    search = tiny_model.parts.search(CandidateFilter("n", of_words=True, all_words=True))
    for term in search.pool.terms.tolist():
        compared = Comparison(search, term)
        bounds = compared.at_most()
        assert (compared.scores(search.pool.terms) <= bounds).all() and bounds.min() < 0.5


def test_a_batch_names_an_unknown_word(tiny_model):
    with pytest.raises(ifsm.UnknownTermError, match="xyzzy"):
        tiny_model.neighbors(["dog", "xyzzy"])
    assert tiny_model.neighbors([]) == {}


@pytest.mark.parametrize("pos", "nvar")
def test_no_plain_word_can_be_read_as_another(real_paper, pos):
    vocabulary = real_paper.parts.vocabulary
    words = np.flatnonzero(vocabulary.lexicon.word_pos == POS_CODES[pos])[::5]
    plain = words[vocabulary.are_plain(words, pos)].tolist()
    names = (vocabulary.name(vocabulary.concepts + word) for word in plain)
    assert len(plain) > len(words) / 2
    assert not any(map(vocabulary.resolver.may_be_another, plain, names))


def test_single_queries_import_no_slow_library(tiny_model):
    program = (
        "import sys, ifsm; model = ifsm.load(sys.argv[1]); model.similarity('dog', 'cat')\n"
        "model.define('dog'), model.sketch('dog'), model.concordance('dog')\n"
        "model.contrast(model), model.plausibility(verb='chase', object='cat')\n"
        "print({'scipy', 'numba', 'polars', 'pyarrow'} & set(sys.modules))"
    )
    found = subprocess.check_output([sys.executable, "-c", program, tiny_model.folder], text=True)
    assert found.strip() == "set()"
