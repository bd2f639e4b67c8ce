"""The relations that a model finds, with the real judge."""

import shutil

import numpy as np
import pytest

import ifsm
from ifsm.english.wording import signs_of_wording, wording_of
from ifsm.model.links import INVERSE
from ifsm.model.relations import classifier
from ifsm.model.relations.candidates import PairFinder
from ifsm.model.relations.classifier import INVERTED, OUTCOMES, chances
from ifsm.model.relations.stated import statements

STATED = {
    "The zorbo, also called a blix, is old.": {("zorbo", "blix", "alias")},
    "He drove a zorbo (a blix) there.": {("zorbo", "blix", "bracket")},
    "She sold vehicles such as zorbos and blixes.": {
        ("vehicle", "zorbo", "such as"),
        ("vehicle", "blix", "such as"),
        ("zorbo", "blix", "list"),
    },
    "We saw zorbos and other vehicles.": {("zorbo", "vehicle", "and other")},
    "A blix is a kind of vehicle.": {("blix", "vehicle", "is a type of")},
    "They took a zorbo rather than a blix.": {("zorbo", "blix", "contrast")},
    "The owner of a zorbo is a farmer.": set(),
    "The zorbo hit the blix.": set(),
}


@pytest.fixture(scope="module")
def stating(tiny_world, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stating")
    (folder / "farm.txt").write_text("\n\n".join(STATED))
    return tiny_world.run("default", folder / "run", corpus=folder / "farm.txt")


def test_what_sentences_state(stating):
    vocabulary, found = stating.parts.vocabulary, {text: set() for text in STATED}
    terms = np.array([vocabulary.term(text, "n") for text in ("zorbo", "blix")])
    for *pair, statement, sentence in statements(stating.parts, stating.study.uses, terms).rows():
        found[vocabulary.sentence(sentence)[0]].add((*map(vocabulary.written, pair), statement))
    assert found == STATED


def test_the_evidence_is_the_sentence_that_states_it(stating):
    found = stating.relation("blix", "vehicle")
    assert found.relation == "broader"
    assert found.evidence.startswith("A blix is a kind of vehicle. (farm.txt, line")


@pytest.mark.parametrize(
    ("a", "b", "sign"),
    [
        ("rate of inflation", "inflation rate", "has the same words"),
        ("savings account", "account", "narrows its head"),
        ("log file", "log", "is modified by it"),
        ("major version", "minor version", "has another modifier"),
        ("regular expression", "regex", "is shortened to it"),
        ("net asset value", "NAV", "has its initials"),
        ("unrealized gain", "realized gain", "negates it"),
        ("Schedule C", "Schedule E", "differs in a number or letter"),
    ],
)
def test_signs_of_wording(a, b, sign):
    assert signs_of_wording(wording_of(a), wording_of(b))[sign]
    assert not signs_of_wording(wording_of("heap"), wording_of("cursor"))[sign]


def test_any_weights_give_inverse_chances_for_the_other_order():
    chance = np.random.default_rng(0)
    weights = {name: chance.normal(size=len(OUTCOMES)) for name in ("constant", "x", "y")}
    signs = {name: chance.normal(size=10) for name in "xy"}
    found = chances(weights, signs)
    other_order = chances(weights, {name: np.roll(own, 5) for name, own in signs.items()})
    assert other_order == pytest.approx(found[:, INVERTED]) and found.sum(1) == pytest.approx(1)


def test_a_pair_is_found_from_either_term(manual):
    finder = PairFinder(manual.parts)
    terms = np.flatnonzero(finder.pool)

    def pairs(own):
        stated = statements(manual.parts, manual.study.uses, own)
        return set(zip(*finder.pairs(own, stated), strict=True))

    every = pairs(terms)
    assert len(every) > 50
    for term in terms[::4]:
        assert pairs(np.array([term])) == {pair for pair in every if term in pair}


def test_a_relation_is_the_same_alone_in_a_list_and_from_the_other_side(manual):
    found = [(term, own) for term in ("WAL", "key", "tuple") for own in manual.related(term)]
    assert len({own.relation for _, own in found}) > 1
    for term, own in found:
        assert manual.relation(term, own.term) == own
        back = manual.relation(own.term, term)
        assert back.relation == INVERSE.get(own.relation, own.relation)
        assert (back.confidence, back.evidence) == (own.confidence, own.evidence)


def test_an_acronym_is_a_synonym_and_a_head_is_broader(manual):
    acronym, head = manual.relation("WAL", "write-ahead log"), manual.relation("foreign key", "key")
    assert (acronym.relation, head.relation) == ("synonym", "broader")
    assert head.evidence == "'key' is the head of 'foreign key'."
    rules = {term.term: dict(others) for term, others in manual.thesaurus(for_search=True)}
    assert "write-ahead log" in rules["WAL"]
    assert not {"key", "primary key"} & rules["foreign key"].keys()


def test_an_acronym_is_paired_with_an_expansion_that_is_too_rare_for_the_pool(manual):
    short, long = (manual.parts.vocabulary.find_word(t, "n") for t in ("WAL", "write-ahead log"))
    finder, asked = PairFinder(manual.parts), np.array([short])
    finder.pool[long] = False
    pairs = zip(*finder.pairs(asked, statements(manual.parts, None, asked)), strict=True)
    assert {short, long} in map(set, pairs)


@pytest.mark.parametrize(
    ("a", "b", "relation"),
    [
        ("car", "automobile", "synonym"),
        ("buy", "purchase", "synonym"),
        ("poodle", "dog", "broader"),
        ("vehicle", "truck", "narrower"),
        ("Tuesday", "Friday", "sibling"),
        ("hot", "cold", "opposite"),
        ("lender", "borrower", "opposite"),
        ("spoon", "democracy", "none"),
    ],
)
def test_everyday_words(real, a, b, relation):
    assert real.relation(a, b).relation == relation


def test_no_relation_has_no_evidence_of_one(real):
    assert real.relation("bread", "piano").evidence == "Nothing makes a relation likely."


def test_a_second_call_reads_the_cache(manual, monkeypatch):
    first = manual.related("foreign key")
    monkeypatch.setattr(PairFinder, "pairs", None)
    assert first and ifsm.load(manual.folder).related("foreign keys") == first


def test_without_a_judge_the_other_signs_decide(tiny, manual, manual_file, tmp_path, monkeypatch):
    folder = shutil.copytree(manual.folder, tmp_path / "run")
    model = tiny.run("default", folder, corpus=manual_file, overrides={"judge.model": ""})
    monkeypatch.setattr(classifier.judge, "judged", None)
    assert model.relation("WAL", "write-ahead log").relation == "synonym"


def test_the_users_own_synonyms_are_certain(tiny, manual_file, tmp_path):
    (tmp_path / "own.csv").write_text("term,synonyms\nplanner,rollback\n")
    own = {"lexicon.terms": tmp_path / "own.csv"}
    first = tiny.run("default", tmp_path / "run", corpus=manual_file, overrides=own).related(
        "planner"
    )[0]
    assert (first.term, first.relation, first.confidence) == ("rollback", "synonym", 1)


def test_other_models_have_relations_too(model):
    assert "hound" in [own.term for own in model.related("dog")]


def test_a_synset_is_refused(manual):
    with pytest.raises(ifsm.InputError, match="is a synset"):
        manual.related("dog.n.01")
