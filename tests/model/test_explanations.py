"""Explanations, features, the feature matrix and readings of a triple."""

from collections import Counter

import numpy as np
import pytest

import ifsm
from support.reasons import single_features
from support.tiny import SENTENCES, write_triples

PAIRS = [
    ("dog", "cat"),
    ("dog", "dog"),
    ("car", "automobile"),
    ("mouse.n.02", "knife"),
    ("buy", "sell"),
    ("huge", "small"),
    ("entity", "size"),
    ("piano", "quickly"),
]


@pytest.mark.parametrize("pair", PAIRS, ids="-".join)
def test_the_parts_add_up_to_the_score(model, pair):
    explanation = model.explain(*pair, top=None)
    assert explanation.score == model.similarity(*pair)
    assert sum(explanation.shares.values()) == pytest.approx(explanation.score)
    assert sum(reason.weight for reason in explanation.shared) == pytest.approx(explanation.score)


@pytest.mark.parametrize("pair", [("dog.n.01", "cat.n.01"), ("buy.v.01", "find.v.01")])
def test_shared_features_are_held_by_both_and_distinctive_ones_by_one(model, pair):
    def named(features):
        return {(feature.source, feature.key) for feature in features if feature.key}

    explanation = model.explain(*pair, top=None)
    of_a, of_b = (named(model.features(term, top=None)) for term in pair)
    assert set() < named(single_features(explanation.shared)) <= of_a & of_b
    for holder, only in zip(pair, (of_a - of_b, of_b - of_a), strict=True):
        assert named(f for f in explanation.distinctive if f.holder == holder) == only != set()


def test_a_short_explanation_has_the_strongest_reasons_and_sums_the_others(model):
    short, whole = (model.explain("car", "truck", top=top).shared for top in (1, None))
    assert len(short) <= 2 and short[0] == whole[0]
    assert Counter(single_features(short)) == Counter(single_features(whole))


def test_the_senses_that_matter_come_first(model):
    best = model.explain("mouse", "rat").senses[0]
    assert (best.a.name, best.b.name) == ("mouse.n.01", "rat.n.01")
    assert best.a.definition == "a small rodent that a cat hunts"
    assert best.score == model.similarity("mouse.n.01", "rat.n.01")


def test_antonymy_takes_from_opposites_alone(tiny_model):
    for pair in [("big", "small"), ("huge", "little"), ("buy", "sell")]:
        assert tiny_model.explain(*pair).shares["antonymy"] < 0
    for pair in [("big", "huge"), ("buy", "find"), ("dog", "cat")]:
        assert "antonymy" not in tiny_model.explain(*pair).shares


def test_a_corpus_feature_cites_its_sentence(tiny_model):
    [feature] = [f for f in tiny_model.features("piano", top=None) if f.label == "object of: buy"]
    line = SENTENCES.index("Einstein bought a piano.") + 1
    assert (feature.source, feature.words[0]) == ("relations", "piano")
    assert feature.example == SENTENCES[line - 1]
    assert feature.example_source == f"story.txt, line {line}"


def test_just_the_corpus_features_have_evidence(model):
    sentences = set(zip(*model.table("sentences").to_pydict().values(), strict=True))
    reasons = model.explain("wolf", "lion", top=None).shared
    features = single_features(reasons)
    assert any(feature.example for feature in features)
    for feature in (feature for feature in reasons + features if feature.key):
        from_corpus = feature.source in ("triples", "relations", "usage")
        from_corpus &= not feature.label.startswith(("starts with", "ends in", "spelt with"))
        # A faint member may be inherited from words too remote to be evidence.
        if feature.example or feature.members or feature.weight > 1e-4:
            assert ((feature.example, feature.example_source) in sentences) == from_corpus
        if not feature.members and feature.source != "translations":
            assert bool(feature.words) == bool(feature.example)


def test_the_evidence_starts_with_the_words_asked_about(tiny_model):
    reasons = tiny_model.explain("wolf", "lion", top=None).shared
    shared = {f.label: f for f in single_features(reasons)}
    assert set(shared["subject of: hunt"].words[:2]) == {"wolf", "lion"}
    assert {"wolf", "lion"} & set(shared["subject of: hunt"].example.split())


def parts_of_sources(features):
    totals, parts = Counter(), Counter()
    for source, label, weight in features:
        totals[source] += weight
        parts[source, label] += weight
    return {key: weight / totals[key[0]] for key, weight in parts.items()}


def test_the_feature_matrix_holds_each_concepts_features(model, concepts):
    whole = model.feature_matrix()
    assert whole.rows == concepts
    assert (
        whole.matrix.shape
        == (len(concepts), len(whole.columns))
        == (len(concepts), len(whole.sources))
    )
    for concept in ("dog.n.01", "sell.v.01", "huge.s.01"):
        row = whole.matrix.toarray()[concepts.index(concept)]
        cells = [(whole.sources[i], whole.columns[i], row[i]) for i in np.flatnonzero(row)]
        if concept != "dog.n.01":  # The contexts of a verb, or of a single use, have no weight.
            cells = [cell for cell in cells if cell[0] != "usage"]
        listed = [(f.source, f.label, f.weight) for f in model.features(concept, top=None)]
        assert parts_of_sources(cells) == pytest.approx(parts_of_sources(listed), rel=1e-4)


def test_a_word_has_one_row_or_one_for_each_sense(tiny_model, tiny_paper):
    assert tiny_model.feature_matrix(["Mice", "cat.n.01"]).rows == ["mouse", "cat.n.01"]
    assert tiny_paper.feature_matrix("mice").rows == ["mouse.n.01", "mouse.n.02"]
    assert tiny_paper.feature_matrix("mice").matrix.sum(axis=0).all()
    assert tiny_model.feature_matrix([]).matrix.shape == (0, 0)
    with pytest.raises(ifsm.UnknownTermError):
        tiny_model.feature_matrix(["cat", "gizmo"])


@pytest.fixture(scope="module")
def reader(tiny_world, tmp_path_factory):
    """Senses are equally likely, and no ambiguous word is in the corpus."""
    folder = tmp_path_factory.mktemp("readings")
    rows = [
        ("wolf", "hunt", "goose", 9),
        ("lion", "pursue", "cow", 9),
        ("farmer", "make", "knife", 9),
        ("teacher", "create", "piano", 9),
    ]
    settings = {"group.method": "flat-depth", "group.depth": 4, "filter.support": 0}
    table = write_triples(folder / "triples.csv", rows)
    return tiny_world.run("paper", folder / "run", corpus=table, overrides=settings)


@pytest.mark.parametrize(
    ("triple", "senses", "objects"),
    [
        (("dogs", "chased", "mice"), ("dog.n.01", "chase.v.01", "mouse.n.01"), ["cow"]),
        (("chef", "makes", "mice"), ("chef.n.01", "make.v.01", "mouse.n.02"), ["knife", "piano"]),
    ],
)
def test_other_words_triples_choose_the_senses(reader, triple, senses, objects):
    readings = reader.disambiguate(*triple, topn=100)
    best, probabilities = readings[0], [reading.probability for reading in readings]
    assert (best.subject, best.verb, best.object) == senses
    assert best.evidence[0].objects == objects
    assert probabilities == sorted(probabilities, reverse=True)
    assert probabilities[0] > probabilities[1] and sum(probabilities) == pytest.approx(1)


@pytest.mark.parametrize(("subject", "bank"), [("river", "bank.n.01"), ("company", "bank.n.02")])
def test_without_triples_the_other_words_decide(reader, subject, bank):
    best, _ = reader.disambiguate(subject, "reject", "bank")
    assert (best.object, best.evidence) == (bank, [])
    assert (best.cues[0].sense, best.cues[0].word) == (bank, subject)


def test_a_synset_fixes_its_slot(reader):
    assert {r.subject for r in reader.disambiguate("sausage.n.01", "chase", "mouse")} == {
        "sausage.n.01"
    }


@pytest.mark.parametrize(
    "triple", [("dog", "piano", "cat"), ("dog", "dog.n.01", "cat"), ("big.a.01", "chase", "cat")]
)
def test_a_slot_takes_only_its_part_of_speech(reader, triple):
    with pytest.raises(ifsm.InputError, match="part of speech"):
        reader.disambiguate(*triple)


def test_a_pronoun_is_not_read_as_a_noun(reader):
    with pytest.raises(ifsm.InputError, match="is a pronoun"):
        reader.disambiguate("he", "eat", "bread")


@pytest.mark.parametrize("arguments", [("dog", 3), (3,), ([],)])
def test_arguments_of_the_wrong_kind_are_named(tiny_model, arguments):
    with pytest.raises(ifsm.InputError):
        tiny_model.most_similar(*arguments)
