"""Sketches, concordances and contrasts."""

import math
import random
from collections import Counter
from itertools import product

import pytest

import ifsm
from ifsm.base.arrays import Strings
from ifsm.model.study.patterns import counts_of
from support.tiny import SCENES, write_triples


@pytest.fixture(params=["tiny_model", "manual"])
def corpus(request):
    """One has parsed text and counted triples, and the other phrases and lists."""
    return request.getfixturevalue(request.param)


def used(model):
    return [
        (row["written"], row["pos"], row["frequency"]) for row in model.table("terms").to_pylist()
    ]


def test_sketch_counts_equal_concordance_counts(corpus):
    checked = 0
    for word, pos, frequency in used(corpus):
        sketch = corpus.sketch(word, pos=pos, top=None, min_count=1)
        whole = corpus.concordance(word, pos, per_page=None)
        assert sketch.count == whole.count == frequency == sum(line.count for line in whole.lines)
        for relation in sketch.relations:
            assert relation.count == sum(context.count for context in relation.contexts)
            for context in relation.contexts:
                found = corpus.concordance(word, pos, feature=context.feature, per_page=1)
                assert found.count == context.count, (word, context.feature)
                checked += 1
    assert checked > 300


def test_lines_are_the_corpuss_sentences_with_the_word_set_off(corpus):
    sentences = {(row["text"], row["source"]) for row in corpus.table("sentences").to_pylist()}
    for word, pos, _ in used(corpus):
        for line in corpus.concordance(word, pos, per_page=3).lines:
            assert (line.left + line.word + line.right, line.source) in sentences
            assert line.word == line.word.strip() != "" and not line.left[-1:].isalpha()
            assert not line.right[:1].isalpha()
    assert {line.word for line in corpus.concordance("goose", per_page=None).lines} == {"goose"}


def test_counts_and_log_dice_are_those_of_the_table_of_relations(tiny_model):
    objects = Counter()
    for row in tiny_model.table("relations").to_pylist():
        objects[row["head"], row["dependent"]] += row["frequency"] * (row["relation"] == "object")
    [relation] = [own for own in tiny_model.sketch("car").relations if own.name == "object of"]
    for context in relation.contexts:
        count = objects[context.word, "car"]
        both = sum(
            n * ((verb == context.word) + (noun == "car")) for (verb, noun), n in objects.items()
        )
        assert (context.count, context.log_dice) == (
            count,
            pytest.approx(14 + math.log2(2 * count / both)),
        )
    assert [c.log_dice for c in relation.contexts] == sorted(
        (c.log_dice for c in relation.contexts), reverse=True
    )


def test_a_sketch_names_classes(tiny_model):
    [objects] = [own for own in tiny_model.sketch("drive").relations if own.name == "done to"]
    assert {context.kind for context in objects.contexts} == {"vehicle"}


def test_a_phrases_own_modifier_is_no_context_of_it(manual):
    def features(word):
        return {c.feature for own in manual.sketch(word, top=None).relations for c in own.contexts}

    assert "described as: foreign" in features("key") - features("foreign key")
    assert {line.word for line in manual.concordance("foreign key").lines} == {
        "foreign key",
        "foreign keys",
    }


def test_two_words_share_some_contexts_and_have_others_alone(tiny_model):
    found = tiny_model.sketch("truck", "bread", top=None, min_count=1)
    shared = {context.feature: context.counts for context in found.shared}
    assert shared
    for feature, counts in shared.items():
        assert counts == tuple(
            tiny_model.concordance(w, feature=feature).count for w in found.words
        )
    assert "object of: drive" in {context.feature for context in found.only_first}
    assert {context.counts[0] for context in found.only_second} == {0}


def test_pages_hold_every_line_once(tiny_model):
    whole = tiny_model.concordance("cats", per_page=None).lines
    pages = tiny_model.concordance("cat", per_page=7).pages
    assert [
        line
        for n in range(pages)
        for line in tiny_model.concordance("cat", page=n + 1, per_page=7).lines
    ] == whole
    with pytest.raises(ifsm.InputError, match=f"last is {pages}"):
        tiny_model.concordance("cat", page=pages + 1, per_page=7)


def test_a_words_senses_divide_its_uses(tiny, tmp_path):
    rows = [
        ("river", "follow", "bank", 2),
        ("company", "buy", "bank", 3),
        ("river", "follow", "shore", 4),
    ]
    model = tiny.run("default", tmp_path / "run", corpus=write_triples(tmp_path / "t.csv", rows))
    assert [model.concordance("bank", sense=f"bank.n.0{n}").count for n in (1, 2)] == [2, 3]
    assert {line.word for line in model.concordance("bank.n.01").lines} == {"bank", "shore"}


def test_every_feature_from_the_corpus_has_sentences(corpus):
    sources, terms = set(), used(corpus)
    for word, pos, _ in terms:
        for feature in corpus.features(word, pos, top=None)[::7]:
            is_of_terms = feature.source == "triples" or feature.key.partition(": ")[2] in corpus
            if (
                feature.example
                and is_of_terms
                and (feature.words[0], pos) in {own[:2] for own in terms}
            ):
                found = corpus.concordance(
                    feature.words[0], pos, feature=feature.key, per_page=None
                )
                assert found.count, (word, feature)
                sources.add(feature.source)
    assert {"usage", "triples"} <= sources


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda model: model.sketch("toilet"), "does not use 'toilet'"),
        (lambda model: model.sketch("dgo"), "Did you mean 'dog'"),
        (lambda model: model.sketch("dog.n.01"), "is a synset"),
        (lambda model: model.concordance("dog", sense="cat.n.01"), "no sense of 'dog'"),
        (
            lambda model: model.concordance("dog", feature="a kind of: canine"),
            "no feature with sentences",
        ),
        (lambda model: model.concordance("dog", page=0), "1 or more"),
        (lambda model: model.concordance("* *"), "would match every word"),
        (lambda model: model.concordance("a* " * 11), "at most 10 of them"),
        (lambda model: model.concordance("the cat " * 30), "at most 200 characters"),
        (lambda model: model.concordance("chased the piano"), "chased the piano"),
        (lambda model: model.contrast("runs/other"), "ifsm.load"),
        (lambda model: model.contrast(model, "toilet"), "Neither corpus"),
    ],
)
def test_a_bad_question_is_named(tiny_model, ask, message):
    with pytest.raises(ifsm.InputError, match=message):
        ask(tiny_model)


@pytest.fixture(scope="module")
def halves(tiny_world, tmp_path_factory):
    """Two halves in which each noun has its own verbs, and the second with two nouns swapped."""
    folder, chance = tmp_path_factory.mktemp("halves"), random.Random(0)
    nouns = sorted({noun for _, _, objects in SCENES for noun in objects if " " not in noun})
    verbs = ["".join(letters) + "ify" for letters in product("bdgklmprst", "aeiou", "bdgklmprst")]
    own = {noun: chance.sample(verbs, 60) for noun in nouns}
    rows = [("farmer", chance.choice(own[noun]), noun) for noun in chance.choices(nouns, k=12_000)]
    swap = {"car": "cheese", "cheese": "car"}
    swapped = [(subject, verb, swap.get(noun, noun)) for subject, verb, noun in rows[6_000:]]
    burst = [("wolf", "hunt", "lion")] * 150
    models = []
    for name, half in enumerate((rows[:6_000] + burst, rows[6_000:], swapped)):
        table = write_triples(folder / f"{name}.csv", half, ("subject", "verb", "object"))
        models.append(tiny_world.run("default", folder / str(name), corpus=table))
    return models


def test_two_halves_of_a_corpus_show_no_contrast_even_with_a_burst(halves):
    found = halves[0].contrast(halves[1])
    assert (found.typical, found.typical_of_other, found.shifted) == ([], [], [])


def test_words_whose_contexts_were_swapped_come_first(halves):
    first, second, *_ = halves[0].contrast(halves[2]).shifted
    assert {first.word, second.word} == {"car", "cheese"} and second.difference > 0.8
    assert halves[0].concordance(first.word, feature=first.contexts[0]).count
    assert not halves[2].concordance(first.word, feature=first.contexts[0]).count


def test_each_corpus_has_its_typical_words(manual, tiny_model):
    found = manual.contrast(tiny_model, top=None, pos="n")
    [own] = [term for term in found.typical if term.word == "tuple"]
    assert (own.count, own.other_count) == (manual.sketch("tuple").count, 0)
    assert "cheese" in {term.word for term in found.typical_of_other}
    assert tiny_model.contrast(manual, top=None, pos="n").typical == found.typical_of_other


def test_a_word_that_the_other_corpus_has_as_no_such_term_is_not_typical(tiny_world, tmp_path):
    models = []
    for name, row in {"a": ("wolf", "see", "hunt"), "b": ("wolf", "hunt", "cheese")}.items():
        table = write_triples(tmp_path / f"{name}.csv", [row] * 90, ("subject", "verb", "object"))
        models.append(tiny_world.run("default", tmp_path / name, corpus=table))
    found = models[0].contrast(models[1])
    assert [[own.word for own in side] for side in (found.typical, found.typical_of_other)] == [
        ["see"],
        ["cheese"],
    ]


def test_many_phrases_are_counted_as_whole_words():
    sentences = Strings.of(["One row, one ROW; throw one.", "A built-in row", ""])
    phrases = ["one row", "row", "built_in", "row one", "row", "one a", "thro"]
    assert counts_of(sentences, phrases).tolist() == [2, 3, 1, 1, 3, 0, 0]


def test_one_word_side_by_side(manual, tiny_model):
    here, there = manual.contrast(tiny_model, "foxes")
    assert here.neighbors[0][0] in ("tuple", "record") and there.senses[0].name == "fox.n.01"
    assert (here.count, there.count) == (manual.sketch("fox").count, tiny_model.sketch("fox").count)
    assert [own.count > 0 for own in tiny_model.contrast(manual, "tuple")] == [False, True]


def test_a_line_keeps_the_capitals_that_the_parser_did_not_get(tiny, tmp_path):
    (tmp_path / "news.txt").write_text("The cat ate the meat. THE DOG CHASED THE GOOSE. It ran.")
    model = tiny.run("default", tmp_path / "run", corpus=tmp_path / "news.txt")
    [line] = model.concordance("dog", feature="subject of: chase").lines
    assert (line.left, line.word, line.right) == ("THE ", "DOG", " CHASED THE GOOSE.")


def test_lines_can_be_narrowed_to_some_text_or_a_source(tiny_model):
    assert [line.word for line in tiny_model.concordance("cat", containing="BIG  dog").lines] == [
        "cat"
    ]
    counts = [
        tiny_model.concordance("cat", source=name).count for name in ("story.txt", "triples.csv")
    ]
    assert min(counts) > 0 and sum(counts) == tiny_model.concordance("cat").count


@pytest.mark.parametrize(
    ("typed", "filters", "found"),
    [
        ("chased a", {}, ["chased a"] * 2),
        ("WAS  chased by", {}, ["was chased by"]),
        ("with a", {}, ["with a"]),
        ("chas* the", {}, ["chased the"]),
        ("*ly caught", {}, ["quickly caught"]),
        ("a * cat", {}, ["a small cat"]),
        ("piano*", {}, ["piano"]),
        ("chased a", {"containing": "HOUND"}, ["chased a"]),
        ("chased *", {"containing": "dog", "source": "story.txt"}, ["chased the", "chased a"]),
        ("chased *", {"containing": "dog", "source": "story.txt, line 2"}, ["chased a"]),
        ("chased *", {"containing": "dog", "source": "triples.csv"}, []),
        ("cat", {"source": "story.txt, line 1"}, ["cat"]),
        ("farmer", {"source": "story.txt, line 1"}, []),
        ("cat", {"source": "story"}, []),
        ("cat", {"containing": "line"}, []),
        ("cat", {"containing": "story.txt"}, []),
    ],
)
def test_any_phrase_is_found_and_narrowed(tiny_model, typed, filters, found):
    lines = tiny_model.concordance(typed, per_page=None, **filters).lines
    assert [line.word for line in lines] == found


@pytest.mark.parametrize("typed", ["hased th", "chased . cat", "chased (a|the)", "story.txt, line"])
def test_a_phrase_is_whole_words_of_a_sentence_and_no_regular_expression(tiny_model, typed):
    with pytest.raises(ifsm.UnknownTermError):
        tiny_model.concordance(typed)


def test_a_contrast_of_one_word_has_sentences_from_each_corpus(manual, tiny_model):
    for model, profile in zip(
        (manual, tiny_model), manual.contrast(tiny_model, "dog"), strict=True
    ):
        every = {line.source for line in model.concordance("dog", per_page=None).lines}
        texts = {line.left + line.word + line.right for line in profile.examples}
        assert len(texts) == len(profile.examples) == 3
        assert {line.source for line in profile.examples} <= every
