"""From text to surface triples, with the small English model and WordNet."""

import pytest
import spacy

import ifsm
from ifsm.corpus.nltk_corpora import corpus_name, untagged
from ifsm.corpus.parsing.shortcuts import (
    annotator,
    drop_unread_flags,
    embed_each_word_once,
    predict_without_gradients,
)
from ifsm.data import spacy_models
from ifsm.english.capitals.casing import recased
from ifsm.english.resolver import Resolver
from support.tiny import PARSER

SENTENCES = {
    "A dog chased a cat.": "SO dog chase cat",
    "The mouse was chased by the cat.": "SO cat chase mouse",
    "The farmer who sold the cow bought a horse.": "SO farmer sell cow; SO farmer buy horse",
    "The committee turned down the proposal.": "SO committee turn_down proposal",
    "The bakery sells bread and employs students.": "SO bakery sell bread; "
    "SO bakery employ student",
    "The teacher and the nurse wrote a letter.": "SO teacher write letter; SO nurse write letter",
    "The board wants to hire a lawyer.": "SO board hire lawyer",
    "The police officer stopped the truck.": "SO police_officer stop truck",
    "The chef cut the bread with a knife.": "SO chef cut bread; O-with bread cut knife",
    "The tourist walked to the museum.": "S-to tourist walk museum",
    "He sold it.": "",
    "John bought a piano.": "SO John buy piano",
    "The company reported earnings.": "SO company report earnings",
    "The tailor made clothes.": "SO tailor make clothes",
    "The students discussed politics.": "SO student discuss politics",
    "The banker founded a school.": "SO banker found school",
    "The children found the mice.": "SO child find mouse",
}


def triples(text):
    [found] = ifsm.extract_triples([text])
    return "; ".join(f"{t.type} {t.noun1} {t.verb} {t.noun2}" for t in found)


@pytest.mark.parametrize(("text", "expected"), SENTENCES.items())
def test_triples(text, expected):
    assert triples(text) == expected


@pytest.mark.parametrize(
    ("plain", "typeset"),
    [
        (
            "The farmer's dog didn't chase the cat.",
            "The farmer\u2019s dog didn\u2019t chase the cat.",
        ),
        ('"The chef cut the bread," she said.', "\u201cThe chef cut the bread,\u201d she said."),
        ("The officer filed the affidavit.", "The o\ufb03cer \ufb01led the a\ufb03davit."),
        ("The committee rejected the proposal.", "The com-\nmittee rejected the pro-\r\nposal."),
        ("The committee rejected the proposal.", "The com\u00admittee\u00a0rejected the proposal."),
        ("The police officer stopped the truck.", "THE POLICE OFFICER STOPPED THE TRUCK."),
        ("The farmer sold the cow.", "THE FARMER SOLD THE COW."),
        ("John bought a piano.", "JOHN BOUGHT A PIANO."),
        ("The farmer sold the cow.", "the farmer sold the cow"),
    ],
)
def test_typography_does_not_change_triples(plain, typeset):
    assert triples(typeset) == triples(plain) != ""


def test_each_text_gets_its_own_list():
    found = ifsm.extract_triples(
        iter(["", "A dog chased a cat.\n\nA cat ate a fish.", " \n", "Hi."])
    )
    assert list(map(len, found)) == [0, 2, 0, 0]
    assert found[1][0] == ifsm.Triple(type="SO", verb="chase", noun1="dog", noun2="cat")
    assert ifsm.extract_triples("A dog chased a cat.") == [found[1][:1]]
    assert ifsm.extract_triples([]) == []


def test_a_line_of_five_million_characters_is_split_and_parsed():
    # Long tokens keep the parser's work small.
    filler = f"See {'x' * 4990}. " * 1001
    found = triples(f"A dog chased a cat. {filler}The farmer sold the cow.")
    assert len(filler) > 5_000_000
    assert found.startswith("SO dog chase cat") and found.endswith("SO farmer sell cow")


@pytest.mark.parametrize(
    ("capitals", "ordinary"),
    [
        ("JAPAN BUYS WHEAT FROM CANADA", "Japan buys wheat from Canada"),
        ("U.S. BANKS DON'T TRUST OPEC", "U.S. banks don't trust OPEC"),
        ("FIRM RAISES PRICES The firm said so.", "Firm raises prices The firm said so."),
        ("She works for NASA and IBM.", "She works for NASA and IBM."),
    ],
)
def test_headlines_are_recased_but_names_and_acronyms_stay(wordnet, capitals, ordinary):
    assert recased(capitals, Resolver(wordnet)) == ordinary


def test_brown_loses_its_tags_and_odd_punctuation():
    tagged = "``/`` Is/bez it/pps 1/2/cd ''/'' ?/. ?/. (/( Yes/rb ,/, twice/rb )/) ./."
    assert untagged(tagged) == '"Is it 1/2"? (Yes, twice).'


def test_named_corpora():
    assert corpus_name("NLTK:Brown") == "brown"
    assert corpus_name("texts/brown") is None
    with pytest.raises(ifsm.InputError, match="Did you mean 'reuters'"):
        corpus_name("nltk:reuter")


def test_the_shortcuts_leave_the_models_predictions_alone():
    nlp = spacy.load(spacy_models.locate(PARSER), enable=["tok2vec"])
    text = " ".join(SENTENCES)
    stock = nlp(text).tensor
    drop_unread_flags(nlp)
    embed_each_word_once(nlp)
    predict_without_gradients(nlp)
    layers = {node.name for node in nlp.get_pipe("tok2vec").model.walk()}
    assert {"distinct", "normalised maxout"} <= layers
    assert nlp(text).tensor == pytest.approx(stock, abs=1e-4)


@pytest.mark.parametrize("texts", [[*SENTENCES, " ".join(SENTENCES), "", "Go"], [""]])
def test_stepping_through_the_parser_gives_spacys_own_trees(texts):
    nlp = spacy.load(spacy_models.locate(PARSER), enable=["tok2vec", "parser"])
    stock = list(nlp.pipe(texts))
    parse = annotator(nlp.get_pipe("parser"))
    assert parse.func.__name__ == "_parse_greedily"
    own = parse(list(nlp.pipe(texts, disable=["parser"])))
    columns = ["HEAD", "DEP", "SENT_START"]
    assert [d.to_array(columns).tolist() for d in own] == [
        d.to_array(columns).tolist() for d in stock
    ]


def test_a_word_that_is_spelt_like_a_contraction_stays_whole():
    assert ifsm.extract_triples(["The table stores the id."]) == [[("SO", "store", "table", "id")]]
