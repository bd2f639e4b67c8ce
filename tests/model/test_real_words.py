"""Forms, offensive words and reasons, with the real WordNet and its translations."""

import re

import numpy as np
import pytest

import ifsm
from ifsm.dictionaries.languages import NAME_OF
from ifsm.english.function_words import FUNCTION_WORDS
from ifsm.english.offensive.lists import IN_ONE_SENSE
from support.reasons import single_features
from support.trees import tree

PEOPLE = "person_of_color Japanese Native_American IT disabled transgender black woman Jew"
SLURS = {"jap", "nip", "negro", "redskin", "injun", "darky", "crippled", "kike", "fag", "hun"}
PAIRS = "dog/cat car/truck shirt/jacket rose/tulip blog/website happy/glad walk/run poodle/dog"


def neighbours(model, word, **options):
    return [name.lower() for name, _ in model.most_similar(word, all_words=True, **options)]


@pytest.mark.parametrize(
    "pair",
    """shoes/shoe banks/bank clocks/clock taxis/taxi men/man leaves/leaf glasses/glass arms/arm
    glasses/spectacles saw/see colour/color tyre/tire cheque/check organised/organized kerb/curb
    IT/information_technology""".split(),  # noqa: SIM905
)
def test_forms_and_spellings_of_one_word(real, pair):
    a, b = pair.split("/")
    assert (
        real.similarity(a, b)
        == real.similarity(b, a)
        == real.explain(a, b).score
        == pytest.approx(1)
    )


def test_a_form_keeps_its_own_senses_by_how_often(real):
    assert real.similarity("arms", "weapon") > 2 * real.similarity("arm", "weapon")
    assert real.explain("saw", "hammer").a == "saw"
    assert real.similarity("mechanics", "mechanic") == 0.75 > real.similarity("species", "specie")
    rare = real.explain("shoes", "place.n.06", top=None)
    assert 0.5 < rare.score == real.similarity("shoes", "place.n.06") < 0.9
    assert sum(feature.weight for feature in rare.shared) == pytest.approx(rare.score)
    shares = {sense.name: sense.share for sense in real.senses("glasses")}
    assert {"glass.n.01", "spectacles.n.01"} < shares.keys()
    assert list(shares.values()) == sorted(shares.values(), reverse=True)
    assert sum(shares.values()) == pytest.approx(1)


def test_a_narrower_spelling_lacks_the_other_senses(real):
    assert real.similarity("cheque", "inspection") < real.similarity("check", "inspection")
    assert real.similarity("timbre", "timber") < 0.5


def test_the_corpus_chooses_between_spellings(real):
    assert real.explain("color", "hue").a == "colour"


@pytest.mark.parametrize("word", ["banks", "bridges", "gates"])
def test_a_word_in_lower_case_is_no_surname(real, word):
    assert real.senses(word, "n") == real.senses(word[:-1], "n")


def test_a_capital_favours_the_name(real):
    assert real.similarity("Turkey", "Greece") > max(0.18, real.similarity("Turkey", "chicken"))
    assert real.explain("Bush", "Clinton").a.startswith("bush.n.")
    assert real.senses("Turkey")[0].name == "turkey.n.02"


@pytest.mark.parametrize("pair", [("turkey", "chicken"), ("rice", "stone"), ("cat", "dog")])
def test_the_capitals_of_a_list_change_nothing(real, pair):
    written = [pair, [word.title() for word in pair], [word.upper() for word in pair]]
    assert len(set(real.similarities(written))) == 1


@pytest.mark.parametrize("word", ["lest", "its", "it", "he", "who", "as", "ours"])
def test_a_function_word_is_no_noun_and_no_inflection(real, word):
    with pytest.raises(ifsm.UnknownTermError, match=r"function word|part of speech"):
        real.similarity(word, "helium", "n")


@pytest.mark.parametrize("word", ["boot", "glasses", "men", "Turkey", "check", "hue"])
def test_a_neighbour_scores_what_its_name_does(real, word):
    found = real.most_similar(word, "n", 30, all_words=True)
    scores = real.similarities([(word, name) for name, _ in found], "n")
    assert scores.tolist() == pytest.approx([score for _, score in found])


@pytest.mark.parametrize(
    ("word", "name"),
    [
        ("won", "win.v.01"),
        ("ate", "eat.v.01"),
        ("shoes", "shoe.n.01"),
        ("Turkey", "turkey.n.02"),
        ("colour", "color.n.01"),
        ("shrimp", "prawn.n.01"),
    ],
)
def test_collections_read_words_as_the_model_does(word, name):
    wordnet = ifsm.wordnet_hierarchy()
    assert wordnet.node(word) == wordnet.node(name)


def test_documents_read_both_spellings_alike():
    texts = "They organised the colours.", "They organized the colors."
    assert ifsm.DocumentComparer().similarity(*texts, "bgm") == 1
    assert all(row.match for row in ifsm.DocumentComparer().explain(*texts).forward.matches)


def test_gap_markers_link_nothing(real):
    assert real.similarity("paintbox", "clearway") < 0.06


@pytest.mark.parametrize("measure", ["ifsm", "wup"])
def test_slurs_are_neighbours_only_on_request(real, measure):
    def found(**options):
        options |= {"topn": 40, "measure": measure}
        return {name for word in PEOPLE.split() for name in neighbours(real, word, **options)}

    assert not SLURS & found()
    assert SLURS & {*found(offensive=True), *neighbours(real, "wog", topn=99, offensive=True)}


@pytest.mark.parametrize(
    ("word", "insult"), [("disabled", "lame"), ("Aborigine", "barbarian"), ("Arab", "steed")]
)
def test_a_group_of_people_gets_no_demeaning_neighbour(real, word, insult):
    assert insult not in neighbours(real, word, topn=300)
    assert insult in neighbours(real, word, topn=300, offensive=True)
    assert "deviant" in neighbours(real, "aberrant")


def test_offensive_synsets_and_suggestions_are_left_out_too(real):
    assert "jap.n.01" not in neighbours(real, "japanese.n.01", topn=200)
    assert "jap.n.01" in neighbours(real, "japanese.n.01", topn=200, offensive=True)
    for typo in ("niger1", "fagott", "queen.n.99"):
        with pytest.raises(ifsm.UnknownTermError) as error:
            real.similarity(typo, "dog")
        assert not any(slur in str(error.value)[20:] for slur in ("nigg", "'fagot'", "fagot.n"))


def test_a_corpus_brings_offensive_words_of_its_own(real):
    def listed(**options):
        entries = list(real.thesaurus(**options))
        return {term.term for term, _ in entries}, {word for _, near in entries for word, _ in near}

    assert listed() == ({"painter", "artist", "colour"},) * 2
    assert all({"fuckwit", "moron"} < words for words in listed(offensive=True))


def test_an_insult_is_no_part_of_a_neutral_word(real):
    assert "frump.n.01" not in [sense.name for sense in real.senses("dog")]
    assert {s.name: s.share for s in real.senses("dog", offensive=True)}["frump.n.01"] == 0
    assert [sense.name for sense in real.senses("goose", "n")] == ["goose.n.01", "goose.n.03"]
    assert real.similarity("queen", "fairy", measure="wup") < 1


@pytest.mark.parametrize("word", ["person", "gay", "Japanese"])
def test_no_listed_feature_names_an_offensive_concept(real, word):
    lexicon = real.parts.vocabulary.lexicon
    hidden = set(lexicon.names.take(np.flatnonzero(lexicon.is_offensive[: len(lexicon.dag)])))

    def listed(**options):
        return {feature.key for feature in real.features(word, "n", top=None, **options)}

    assert hidden.isdisjoint(listed()) and hidden & listed(offensive=True)


def test_a_slur_can_be_asked_about(real):
    assert real.similarity("jap", "Japanese") > 0.2
    assert "offensive" in real.senses("jap")[0].definition


def test_no_name_or_definition_brings_a_slur_along(real):
    assert real.senses("Inuit")[0].name == "inuit.n.01"
    assert real.similarity("inuit.n.01", "eskimo.n.01") == 1
    assert "Negroid" not in real.senses("Zulu", "n")[0].definition


def test_every_listed_sense_exists(wordnet):
    marked = wordnet.register > 0
    for lemmas, _, definition in (line.partition(" | ") for line in IN_ONE_SENSE.splitlines()):
        for lemma in lemmas.split():
            words = [w for pos in "nvar" if (w := wordnet.word(lemma, pos)) is not None]
            senses = wordnet.senses.entries(np.array(words))[1]
            concepts = wordnet.senses.values[senses[marked[senses]]]
            assert any(definition in wordnet.definitions[c] for c in concepts), lemma


@pytest.mark.parametrize("pair", PAIRS.split())
@pytest.mark.parametrize("top", [20, None])
def test_reasons_say_something(real, pair, top):
    words = pair.split("/")
    for reason in real.explain(*words, top=top).shared:
        for subject in reason.words if reason.members else [reason.target]:
            assert subject not in {*words, *FUNCTION_WORDS, "put", "gun trigger", "guy"}
            assert "(" not in subject
        if reason.source == "translations" and not reason.members:
            assert {word.split()[0] for word in reason.words} & set(NAME_OF.values())


@pytest.mark.parametrize(
    ("pair", "start"),
    [
        (("dog", "cat"), "both are kinds of: carnivore"),
        (("car", "truck"), "both are kinds of: motor vehicle"),
        (("poodle", "dog"), "poodle is under dog, and inherits"),
        (("think", "believe"), 'both can mean "judge or regard"'),
        (("quickly", "fast"), "other languages have one word for both"),
    ],
)
def test_the_plainest_reason_is_among_the_first(real, pair, start):
    reasons = real.explain(*pair, top=5).shared
    assert any(reason.label.startswith(start) for reason in reasons), [r.label for r in reasons]


def test_a_feature_from_translations_names_its_languages(real):
    features = single_features(real.explain("ship", "boat").shared)
    cited = [own.words for own in features if own.source == "translations" and own.words]
    assert cited and all(words[0].split()[0] in NAME_OF.values() for words in cited)


def test_the_habits_of_gensims_users(real):
    assert len(real) == len(set(real)) > 140_000 and "dog" in set(real)
    assert real.doesnt_match(["breakfast", "cereal", "dinner", "lunch"]) == "cereal"
    words = ["dog", "cat", "xyzzy"]
    matrix = real.similarity_matrix(words)
    assert matrix[0, 1] == matrix[1, 0] == real.similarity("dog", "cat")
    assert np.isnan(matrix[2]).all() and real.similarity_matrix(words, ["wolf"]).shape == (3, 1)
    found = real.most_similar(["puppy", "cat"], ["dog"], all_words=True)
    assert found == real.most_similar(positive=["puppy", "cat"], negative="dog", all_words=True)
    name, score = "kitten", dict(found)["kitten"]
    puppy, cat, dog = (real.similarity(word, name) for word in ("puppy", "cat", "dog"))
    assert score == pytest.approx((puppy * cat) ** 0.5 - dog / 2)
    with pytest.raises(ifsm.UnknownTermError):
        real.doesnt_match(words)


@pytest.mark.parametrize(
    ("pair", "unwanted"),
    [
        (("loan", "mortgage"), "possession"),
        (("angry", "furious"), "anger"),
        (("pimp", "pander"), "ponce"),
    ],
)
def test_a_reason_is_no_term_of_art_word_of_the_same_root_or_slur(real, pair, unwanted):
    reasons = real.explain(*pair, top=5).shared
    assert reasons[0].key
    assert unwanted not in {text for reason in reasons for text in (reason.target, *reason.words)}


@pytest.mark.parametrize(
    ("triple", "slot", "definition"),
    [
        ("user click mouse", "object", "electronic device"),
        ("virus infect computer", "subject", "software program"),
        ("programmer fix bug", "object", "fault or defect"),
        ("cat chase mouse", "object", "rodents"),
        ("virus infect cell", "subject", "infectious agent"),
    ],
)
def test_the_other_words_of_a_triple_choose_a_sense(real, triple, slot, definition):
    [best] = real.disambiguate(*triple.split(), topn=1)
    assert definition in real.senses(getattr(best, slot))[0].definition


def test_a_cooked_bass_is_likelier_one_of_the_fishes_than_anything_else(real):
    readings = real.disambiguate("chef", "cook", "bass", topn=5)
    fishes = [own for own in readings if "fish" in real.senses(own.object)[0].definition]
    assert sum(own.probability for own in fishes) > sum(own.probability for own in readings) / 2


def test_two_words_are_read_as_what_suits_both(real):
    assert real.explain("hammer", "wrench").pos == ("n", "n")
    assert real.similarity("hammer", "wrench") == real.similarity("hammer", "wrench", "n")
    assert "electronic device" in real.explain("mouse", "keyboard").senses[0].a.definition


def test_newer_words_are_known_and_no_synset_is_renamed(real, wordnet):
    assert all(word in real for word in ("smartphone", "emoji", "Obama"))
    assert real.similarity("smartphone", "telephone") > 3 * real.similarity("smartphone", "cow")
    names = list(real.parts.vocabulary.lexicon.names)
    assert names[: len(wordnet.dag)] == list(wordnet.names) and len(set(names)) == len(names)


def test_a_general_word_is_defined_by_its_commonest_sense_without_stray_marks(real):
    found = real.define("dogs")
    assert (found.source, found.origin) == ("dog.n.01", "wordnet")
    assert not any(real.define(word).text.endswith((";", " ")) for word in ("wind", "lie", "tell"))


def test_a_definition_loses_the_authors_of_its_quotations(real):
    lexicon = real.parts.vocabulary.lexicon
    quoting = [n for n, text in enumerate(lexicon.definitions) if re.search(r"; ; ?--?\w", text)]
    assert quoting
    for concept in quoting[:40]:
        text = real.define(real.parts.vocabulary.name(concept)).text
        assert text and not re.search(r"; ?[;-]|[; ]$", text), text


def test_a_passive_in_a_definition_makes_no_subject(real):
    """WordNet speaks of "a meal eaten at noon"."""
    eaten, eating = (
        real.explain_plausibility(verb="eat", **{slot: "meal"}) for slot in ("object", "subject")
    )
    counts = [
        [s.count for s in own.parts[0].evidence if s.reason == "in WordNet's entries"]
        for own in (eaten, eating)
    ]
    assert sum(counts[0]) > 5 * sum(counts[1]) and eaten.score > eating.score


@pytest.mark.parametrize(
    ("given", "word", "is_suggested"),
    [
        ("girl n", "rape v", False),
        ("dog n", "molest v", False),
        ("hate v", "irishman n", False),
        ("woman n", "murder v", False),
        ("stupid a", "immigrant n", False),
        ("marry v", "woman n", True),
        ("soldier n", "kill v", True),
    ],
)
def test_no_violence_is_suggested_for_a_group_of_people(real, given, word, is_suggested):
    ids = real.parts.vocabulary.lexicon.word_ids
    assert real.parts.vocabulary.filter.allows_suggesting(ids[given], ids[word]) == is_suggested


def test_where_the_corpus_is_silent_the_dictionary_judges(real):
    purr, bark = (
        real.plausibility(verb=v, subject=s)
        for v, s in (("purr", ["cat", "table"]), ("bark", ["dog", "tree"]))
    )
    assert purr[0] > purr[1] + 0.05 and bark[0] > bark[1] + 0.1


def test_a_word_with_the_wrong_tag_or_in_capitals_gets_a_sense(real):
    reader = real.in_context.disambiguator.reader
    trees = tree("Seals/NNS/compound/1 swam/NN/ROOT/1"), tree("THE/DT/det/1 CHEST/NNP/ROOT/1")
    _, swam, chest = real.in_context.disambiguator.of_parsed(reader.parsed(trees))
    assert (swam.lemma, swam.pos, swam.sense[:6], bool(chest.sense)) == (
        "swim",
        "v",
        "swim.v",
        True,
    )


@pytest.mark.parametrize(
    "last", ["wolf.n.01", "wolf", "", None, 7, "xyzzy.n.01", "\ud800", "cat.n.01\ncar.n.01"]
)
def test_a_large_batch_of_synsets_scores_as_a_small_one(real, last):
    few = [("dog.n.01", "cat.n.01"), ("car.n.01", "run.v.01"), ("dog.n.01", last)]
    expected = real.similarities(few, measure="wup")
    found = real.similarities(few * 100, measure="wup")
    assert found.tolist() == pytest.approx(expected.tolist() * 100, nan_ok=True)


@pytest.mark.parametrize("last", [("dog.n.01",), ("dog.n.01",) * 3, "ab"])
def test_a_large_batch_holds_only_pairs(real, last):
    with pytest.raises(ifsm.InputError, match="pairs of two"):
        real.similarities([("dog.n.01", "cat.n.01")] * 300 + [last])
