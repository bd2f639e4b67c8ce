"""The default measure: words under BM25's weights, and the encoder."""

import math
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ifsm
from ifsm.documents.differences import difference
from ifsm.documents.hybrid import Weights
from ifsm.documents.passages import WORDS_IN_PASSAGE, passages_in
from ifsm.english.stems import terms_in
from ifsm.neural.encoder import LONGEST_READ, MINILM, load_encoder, locate
from support.tiny import SENTENCES


@pytest.fixture(scope="module")
def texts():
    return ifsm.DocumentComparer()


@pytest.fixture(scope="module")
def index():
    chance = random.Random(0)
    long = [" ".join(chance.choices(SENTENCES, k=90)) for _ in range(3)]
    return ifsm.DocumentIndex([*SENTENCES, *long, "The dog chased a cat."])


def stems(text):
    return Counter(term.stem for term in terms_in(text) if not term.is_stop)


def naive_scores(query, documents, by):
    """Exact matches only, and no first hits."""
    bags, asked = list(map(stems, documents)), stems(query)
    mean = np.mean([bag.total() for bag in bags])
    of_words = by.words * mean / (mean + by.half_length)
    first, *others = load_encoder(locate(MINILM.name)).vectors([query, *documents], LONGEST_READ)

    def saturation(stem, bag):
        return bag[stem] / (bag[stem] + by.k1 * (1 - by.b + by.b * bag.total() / mean))

    def weight(stem):
        holders = max(sum(stem in bag for bag in bags), 1)
        return asked[stem] * math.log(1 + (len(bags) - holders + 0.5) / (holders + 0.5))

    for bag, vector in zip(bags, others, strict=True):
        words = sum(weight(s) * min(saturation(s, bag) / saturation(s, asked), 1) for s in asked)
        yield of_words * words / sum(map(weight, asked)) + (1 - of_words) * max(first @ vector, 0)


@pytest.mark.parametrize("query", ["cats chasing cats", "The farmer sold bread to Quuxly."])
def test_scores_are_those_of_the_formula(query):
    index, by = ifsm.DocumentIndex(SENTENCES), Weights(near=0, feedback=0)
    index._searcher = replace(index._searcher, hybrid=replace(index._searcher.hybrid, weights=by))
    assert index.scores(query) == pytest.approx(list(naive_scores(query, SENTENCES, by)), abs=0.01)


@pytest.mark.parametrize("query", ["a puppy hunting birds", "lorry", " ".join(SENTENCES * 3)])
def test_an_explanation_adds_up_to_the_score_of_the_search(index, query):
    for id, score in index.search(query, topn=5):
        why = index.explain(query, index.texts[id]).forward
        assert why.score == pytest.approx(score, abs=1e-4)
        assert sum(row.share for row in why.matches) == pytest.approx(score, abs=1e-4)
        assert why.words + why.encoder == pytest.approx(score, abs=1e-4)


def test_a_matrix_holds_the_score_of_each_pair(index):
    matrix, some = index.matrix(), index.ids[::3]
    pairs = [[index.similarity(index.texts[a], index.texts[b]) for b in some] for a in some]
    assert matrix[::3, ::3] == pytest.approx(np.array(pairs), abs=1e-4)
    assert (matrix.diagonal() == 1).all()


def test_like_words_match_in_part(texts):
    why = texts.explain("The doctor left.", "A physician left.").forward
    found = {row.words: row for row in why.matches}
    assert (found["left",].leafsim, found["left",].ancestor) == (1, "same stem")
    assert found["doctor",].match_words == ("physician",)
    assert 0.5 < found["doctor",].leafsim < 1


@pytest.mark.parametrize(
    ("a", "b", "kind"),
    [
        ("Take the pill before dinner.", "Take the pill after dinner.", "an opposite"),
        ("Prices rose sharply in the spring.", "Prices fell sharply in the spring.", "an opposite"),
        ("Enable the cache on the server.", "Disable the cache on the server.", "an opposite"),
        ("The move was legal in Ohio.", "The move was illegal in Ohio.", "an opposite"),
        ("The payment did arrive.", "The payment didn't arrive.", "a negation"),
        ("The patient has a fever.", "The patient has no fever.", "a negation"),
        ("The scanner fails to detect the code.", "The scanner detects the code.", "a negation"),
        ("The backup starts at 3 a.m. daily.", "The backup starts at 3pm daily.", "a"),
        ("The plan is billed monthly.", "The plan is billed yearly.", "a unit"),
        ("I got the bill but not the parcel.", "I got the parcel but not the bill.", "the order"),
        ("The fee is $5.", "The fee is 5%.", "a unit"),
        ("Give 5 mg twice a day.", "Give 5mcg twice a day.", "a unit"),
        ("Wait for three days, then call.", "Wait for three weeks, then call.", "a unit"),
        ("The order has 12 boxes.", "The order has 13 boxes.", "a number"),
        ("Store it at -20 degrees.", "Store it at 20 degrees.", "a number"),
        ("She has type I diabetes.", "She has type II diabetes.", "a number"),
    ],
)
def test_a_telling_difference_makes_no_duplicate(texts, a, b, kind):
    assert difference(a, b).startswith(kind)
    assert ifsm.DocumentIndex([a, b]).duplicates(least=0.5) == []
    assert texts.similarity(a, b) <= 0.8


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("The payment did not arrive.", "The payment didn't arrive"),
        ("The order has twelve boxes.", "The order has 12 boxes."),
        ("It costs 1,500 dollars to repair.", "It costs 1500 dollars to repair."),
        ("I cannot log in to my account.", "I am unable to log in to my account."),
        ("My card was charged twice.", "My card was charged two times."),
        ("We sell cats and dogs.", "We sell dogs and cats."),
        ("How do I reset my password?", "How can I reset my password?"),
    ],
)
def test_another_way_to_write_it_is_a_duplicate(a, b):
    assert [pair[:2] for pair in ifsm.DocumentIndex([a, b]).duplicates(least=0.85)] == [(0, 1)]


@given(st.lists(st.sampled_from([*SENTENCES, "word " * 70, "Heading\n\n"]), max_size=120))
def test_passages_hold_every_term_once(sentences):
    text = " ".join(sentences)
    passages = [text[start:end] for start, end in passages_in(text)]
    assert sum(map(stems, passages), Counter()) == stems(text)
    assert all(len(terms_in(own)) <= 1.5 * WORDS_IN_PASSAGE for own in passages)


def test_a_thesaurus_and_its_decisions_make_matches(manual, tmp_path):
    def match(rows, query, text):
        (tmp_path / "decisions.csv").write_text(f"term,other,relation\n{rows}\n")
        model = ifsm.load(manual.folder, decisions=tmp_path / "decisions.csv")
        ifsm.DocumentIndex([text, "The dog slept."], model=model).save(tmp_path / "index")
        row = ifsm.DocumentIndex.load(tmp_path / "index").explain(query, text).forward.matches[0]
        return row.ancestor, row.match_words

    assert match("tuple,fox,synonym", "tuple", "The fox is gone.") == ("synonym", ("fox",))
    assert match("tuple,fox,none", "tuple", "The fox is gone.") == (None, ())
    assert match("tuple,fox,narrower", "tuple", "The fox is gone.")[0] == "narrower term"
    assert match("tuple,fox,narrower", "fox", "The tuple is gone.") == (None, ())
    assert match("car,truck,none", "car", "The truck is gone.") == (None, ())
    assert match("", "WAL", "See the write-ahead log.") == ("synonym", ("write-ahead log",))


def test_an_option_of_another_measure_is_never_ignored(texts):
    assert texts.similarity("a car", "a truck", beta=1) == texts.similarity(
        "a car", "a truck", "bgm", beta=1
    )
    with pytest.raises(ifsm.InputError, match="beta has no effect on hybrid"):
        texts.similarity("a car", "a truck", "hybrid", beta=1)
