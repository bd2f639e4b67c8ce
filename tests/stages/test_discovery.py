"""What the corpus of `support/manual.py` adds to the lexicon."""

import pytest

import ifsm
from ifsm.dictionaries.wordnet import load_wordnet
from ifsm.senses import fit
from ifsm.senses.placement import LEAST_CONFIDENCE
from support.manual import ROW_VERBS, clause
from support.trees import write_conllu

FROM_DICTIONARY = {"taxonomy", "links", "glosses", "translations"}


@pytest.fixture(scope="module")
def places(manual):
    return {row["word"]: row for row in manual.table("inferred").to_pylist() if row["pos"] == "n"}


def lent(model, word):
    """The dictionary's features of a word, but for those that only name it."""
    features = (f for f in model.features(word, "n", top=None) if f.source in FROM_DICTIONARY)
    name = word.lower().replace("_", " ")
    return {(f.source, f.label) for f in features if f.label.partition(": ")[2] != name}


def test_phrases_and_acronyms_are_terms(manual):
    phrases = {
        row["written"]
        for row in manual.table("terms").to_pylist()
        if " " in row["term"].replace("_", " ") and row["head"]
    }
    assert phrases == {"foreign key", "primary key", "tow truck", "write-ahead log"}
    [acronym] = manual.terms(None, kind="acronym")
    assert (acronym.term, acronym.expansion) == ("WAL", "write-ahead log")


def test_a_term_counts_its_inflections_and_hyphen_variants(manual):
    texts = manual.table("sentences")["text"].to_pylist()
    counts = {row["written"]: row["frequency"] for row in manual.table("terms").to_pylist()}
    for term in ("tuple", "foreign key", "write-ahead log"):
        spaced = term.replace("-", " ")
        assert counts[term] == sum(text.replace("-", " ").count(spaced) for text in texts)
    assert manual.similarity("write ahead logs", "Write-Ahead Log") == 1


@pytest.mark.parametrize("word", ["pg_views", "generate_series", "Postgres", "GiST"])
def test_identifiers_and_names_stay_as_written(manual, word):
    assert word in {term.term for term in manual.terms(None, kind="code" if "_" in word else None)}
    assert word in dict(manual.most_similar("tuple", topn=None))


def test_every_listed_word_is_in_the_corpus_or_the_lexicon(tiny, manual):
    text = f" {' '.join(manual.table('sentences')['text'].to_pylist())} ".lower().replace("_", " ")
    known = {key[:-2] for key in load_wordnet().words}
    listed = {term.term for term in manual.terms(None, None)}
    listed |= set(dict(manual.most_similar("tuple", topn=None, all_words=True)))
    listed |= {
        *manual.table("words")["form"].to_pylist(),
        *manual.table("inferred")["word"].to_pylist(),
    }
    new = {word.lower() for word in listed} - known
    assert {word for word in new if f" {word.replace('_', ' ')} " not in text} == set() != new


def test_a_known_verb_that_is_used_as_a_noun_is_one(manual):
    assert [sense.origin for sense in manual.senses("catch", "n")] == ["inferred"]
    assert [sense.origin for sense in manual.senses("catch", "v")] == ["wordnet"]
    assert manual.most_similar("catch", "n")[0][0] == "rollback"


def test_an_acronym_means_its_expansion(manual):
    assert manual.similarity("WAL", "write-ahead log") == pytest.approx(1)
    short, long = manual.similarities([("WAL", "journal"), ("write-ahead log", "journal")])
    assert short == long > manual.similarity("WAL", "tuple")


def test_a_phrase_inherits_from_its_head(manual):
    [sense] = manual.senses("tow truck")
    assert (sense.origin, sense.parents) == ("phrase", ["truck.n.01"])
    assert ("glosses", "defined with: big") in lent(manual, "truck") & lent(manual, "tow truck")
    # The corpus never says "lorry".
    assert manual.similarity("tow truck", "lorry") > manual.similarity("foreign key", "lorry")


def test_a_word_that_is_used_in_its_own_way_has_a_sense_of_the_corpus(manual):
    shares = {sense.origin: sense.share for sense in manual.senses("fox")}
    assert shares["own"] > shares["wordnet"] > 0
    assert sum(shares.values()) == pytest.approx(1)
    assert manual.similarity("fox", "tuple") > manual.similarity("fox", "wolf")


def test_a_name_in_capitals_is_not_the_common_noun(manual):
    assert [sense.origin for sense in manual.senses("LION")] == ["inferred"]
    assert [sense.origin for sense in manual.senses("lion.n.01")] == ["wordnet"]
    assert manual.similarity("LION", "GiST") > manual.similarity("LION", "wolf")


@pytest.mark.parametrize(("word", "near"), [("dog", "wolf"), ("truck", "car")])
def test_an_everyday_word_keeps_its_senses(manual, word, near):
    assert {sense.origin for sense in manual.senses(word, "n")} == {"wordnet"}
    assert manual.similarity(word, near) > manual.similarity(word, "tuple")


def test_such_as_places_a_word(tiny, manual_file, tmp_path):
    # Its sentences say too little of food to be sure of the word's sense.
    manual = tiny.run("default", tmp_path, corpus=manual_file, overrides={"senses.adapt": 0})
    places = {row["word"]: row for row in manual.table("inferred").to_pylist()}
    assert (places["quorn"]["parent"], places["quorn"]["evidence"]) == ("food.n.01", ["food"])
    assert manual.similarity("quorn", "cheese") > manual.similarity("quorn", "piano")


def test_a_weak_guess_is_no_place_and_lends_no_features(manual, places):
    weak = {word for word, row in places.items() if row["confidence"] < LEAST_CONFIDENCE}
    assert "tuple" in weak
    for word in weak:
        assert places[word]["parent"] is None
        assert manual.senses(word, "n")[0].parents == []
        for voter in places[word]["evidence"]:
            assert lent(manual, word).isdisjoint(lent(manual, voter))
    assert places["zorbo"]["parent"] == "vehicle.n.01"
    assert lent(manual, "zorbo") & lent(manual, "vehicle")


@pytest.mark.parametrize(("case", "is_own"), [(str.upper, True), (str.lower, False)])
def test_a_frequent_short_word_is_no_abbreviation_where_those_have_capitals(
    tmp_path, monkeypatch, case, is_own
):
    monkeypatch.setattr(fit, "specialisation", lambda *_: 0)  # as in general text
    nouns = ["de", "us"] * 3 + ["il"]
    rows = [clause("man", verb, noun) for verb in ROW_VERBS for noun in nouns]
    rows += [clause("dog", "chase", "cat")] * 400
    names = ("fbi", "cia", "usa", "dna") * 5
    rows += [clause(f"{case(name)}/NNP", "see", "man") for name in names]
    corpus = write_conllu(tmp_path / "a.conllu", rows)
    model = ifsm.run(corpus=corpus, out=tmp_path / "run", until="senses", jobs=1)
    added = {"de.n.02", "us.n.02", "il.n.03"} & set(model.table("concepts")["name"].to_pylist())
    assert added == ({"de.n.02"} if is_own else set())
