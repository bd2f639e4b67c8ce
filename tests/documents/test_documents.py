"""The measures between collections, on texts."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ifsm
from ifsm.documents import named
from ifsm.documents.bags import load_vocabulary
from ifsm.english.grammar.analysis import analysed
from ifsm.english.grammar.content_words import words_of
from ifsm.english.grammar.lemmas import Lemmatizer
from ifsm.english.grammar.trees import Tree

TEXTS = {
    "pets": "The dog chased a cat across the garden.",
    "money": "The bank raised its rates by 2 points.",
    "firm": "Zorblat hired a lawyer.",
    "nothing": "Of the, and?",
    "clinic": "A physician examined the child.",
}


@pytest.fixture(scope="module")
def texts():
    return ifsm.DocumentComparer()


@pytest.fixture(scope="module")
def index():
    with pytest.warns(ifsm.InputWarning, match="1 document.* no usable word.*'nothing'"):
        return ifsm.DocumentIndex(TEXTS)


def match_of(explanation, word):
    (row,) = (row for row in explanation.forward.matches if word in row.words)
    return row


@pytest.mark.parametrize(
    ("first", "second", "word", "match", "ancestor", "leafsim"),
    [
        ("The doctor slept.", "A physician slept.", "doctor", "physician", "doctor.n.01", 0.9),
        ("The geese slept.", "A goose slept.", "geese", "goose", "goose.n.01", 1),
        ("It is a huge rock.", "It is a big rock.", "huge", "big", "large.a.01", 0.9),
        ("She ran quickly.", "She is a quick runner.", "quickly", "quick", "quick.s.01", 0.9),
        ("They like to dance.", "The dance ended.", "dance", "dance", "dance", 1),
        ("Zorblat won.", "They sued ZORBLAT.", "Zorblat", "ZORBLAT", "zorblat", 1),
        ("He has two cats.", "She has 2 cats.", "two", "2", "2", 1),
        ("It cost 1,500 dollars.", "It cost 1500 dollars.", "1,500", "1500", "1500", 1),
    ],
)
def test_words_meet(texts, first, second, word, match, ancestor, leafsim):
    row = match_of(texts.explain(first, second, "bgm"), word)
    assert (row.match_words, row.ancestor) == ((match,), ancestor)
    assert row.leafsim == pytest.approx(leafsim)


@pytest.mark.parametrize(
    ("first", "second", "word"),
    [
        ("Zorblat won.", "Quuxly won.", "Zorblat"),
        ("He has 7 cats.", "He has 8 cats.", "7"),
        ("They met John.", "They cleaned the toilet.", "John"),
    ],
)
def test_words_stay_apart(texts, first, second, word):
    assert match_of(texts.explain(first, second, "bgm"), word).leafsim < 0.01


def test_the_other_text_picks_the_sense(texts):
    def sense(other):
        return match_of(texts.explain("It is a large plant.", other, "bgm"), "plant").element

    assert (sense("It is a factory."), sense("It is a shrub.")) == ("plant.n.01", "plant.n.02")


def test_phrases_are_quoted_as_written():
    tree = Tree(
        ["Courts", "of", "law", "gave", "ice", "creams", "up"],
        ["NNS", "IN", "NN", "VBD", "NN", "NNS", "RP"],
        ["nsubj", "prep", "pobj", "ROOT", "compound", "dobj", "prt"],
        [3, 0, 1, 3, 5, 3, 3],
        [1] * 7,
    )
    lemmatizer = Lemmatizer(load_vocabulary().lexicon)
    words = words_of(*analysed([tree], lemmatizer), lemmatizer)
    assert [(word.written, word.form) for word in words] == [
        ("Courts of law", "court_of_law"),
        ("gave up", "give_up"),
        ("ice creams", "ice_cream"),
    ]


@pytest.mark.parametrize("measure", ["bgm", "ogm", "pgm", "rgm", "gcsm", "jaccard", "cosine"])
def test_identity_symmetry_and_shares(texts, measure):
    first, second = TEXTS["pets"], "Zorblat's puppy chased 3 cats."
    assert texts.similarity(second, second, measure) == 1
    explanation = texts.explain(first, second, measure)
    assert 0 < explanation.score == texts.similarity(second, first, measure) < 1
    for side in (explanation.forward, explanation.backward):
        assert sum(row.share for row in side.matches) == pytest.approx(side.score)


@pytest.mark.parametrize("measure", ["bgm", "rgm", "cosine"])
def test_search_equals_scoring_each_pair(index, measure):
    query = "Zorblat and Quuxly sent a doctor to the dog."
    scores = [
        0 if id == "nothing" else index.similarity(query, text, measure)
        for id, text in TEXTS.items()
    ]
    assert index.scores(query, measure) == pytest.approx(scores)
    best = [index.ids[row] for row in np.argsort(np.negative(scores), kind="stable")[:2]]
    assert [id for id, _ in index.search(query, measure, topn=2)] == best


def test_a_word_new_to_the_index_counts_against_a_match(index):
    assert index.search(TEXTS["firm"], "bgm", topn=1) == [("firm", 1)]
    assert index.search("Quuxly hired a lawyer.", "bgm", topn=1)[0][1] < 0.7
    assert not index.scores("Quuxly", "bgm").any()


@pytest.mark.parametrize("measure", ["hybrid", "bgm"])
def test_a_document_without_words_scores_zero(index, measure):
    assert index.empty == ["nothing"]
    assert not index.matrix(measure)[index.ids.index("nothing")].any()
    assert "pets" not in dict(index.neighbors("pets", measure))


@pytest.mark.parametrize("measure", ["hybrid", "bgm"])
def test_threads_get_the_answers_of_one_thread(index, measure):
    queries = [f"Quuxly{number} hired a doctor and {number} dogs." for number in range(8)]
    expected = [index.search(query, measure) for query in queries]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(index.search, queries, [measure] * 8)) == expected


def test_bad_input(texts, index, monkeypatch):
    with pytest.raises(ifsm.InputError, match=r"second text \('of the'\) has no usable word"):
        texts.similarity("A dog barked.", "of the")
    with pytest.raises(ifsm.InputError, match=r"query .* no usable word"):
        index.search("")
    with pytest.raises(ifsm.InputError, match="is a string, not list"):
        texts.similarity(["dog"], "cat")
    with pytest.raises(ifsm.InputError, match="read_documents"):
        ifsm.DocumentIndex("notes.txt")
    monkeypatch.setattr(named, "PLACEHOLDERS", named.PLACEHOLDERS[:1])
    with pytest.raises(ifsm.InputError, match="limit of 1 distinct"):
        texts.similarity("Zorblat won.", "Quuxly won.", "bgm")


def test_bags_give_the_scores_of_the_index(index):
    hierarchy, bags = ifsm.document_bags(TEXTS)
    with pytest.warns(ifsm.InputWarning):
        collections = ifsm.CollectionIndex(hierarchy, bags, weights="idf")
    assert collections.matrix() == pytest.approx(index.matrix("bgm"))
