import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifsm.corpus.text.cleaning import LONGEST_PASSAGE, passages

PARAGRAPHS = [
    "The farmer who sold the cow bought a horse from Mary Smith. The well-known committee turned "
    "down the proposal on Monday, and the Board of Trade wants to hire a lawyer. Nobody in the "
    "strife-torn town knew why the police officer had stopped the truck.",
    "The bakery sells bread and employs students from New York. The teacher and the nurse wrote "
    "a letter to the chef, who cut the bread with a knife.",
]


@pytest.fixture(scope="module")
def texts(wordnet):
    return lambda text, lines="auto": [passage.text for passage in passages(text, wordnet, lines)]


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        ("\u201cThe dog\u2019s bone\u201d", '"The dog\'s bone"'),
        ("The o\ufb03cer \ufb01led it.", "The officer filed it."),
        ("The com\xadmit\u200btee\xa0met  the\tcafe\u0301.", "The committee met the café."),
        ("The com-\nmittee met.", "The committee met."),
        ("The com\xad\r\n  mittee met.", "The committee met."),
        ("The gov-\nern-\nment met.", "The government met."),
        ("Be-\ncause some-\none sent hand-\nbooks.", "Because someone sent handbooks."),
        ("A how-\nto on long-\nrunning jobs.", "A how-to on long-running jobs."),
        ("A pro-\ngrammatic, data-\nbased way.", "A programmatic, data-based way."),
        ("A good-\nnatured man.", "A good-natured man."),
        ("A well-\nknown man.", "A well-known man."),
        ("His mother-in-\nlaw came.", "His mother-in-law came."),
        ("An anti-\nAmerican in 1990-\n1995.", "An anti-American in 1990-1995."),
        ("Both pre-\nand post-war.", "Both pre- and post-war."),
        ("The <b>dog</b> &amp; \x1b[32mcat\x1b[0m: a < b.", "The dog & cat: a < b."),
    ],
)
def test_typography_does_not_change_words(texts, raw, clean):
    assert texts(raw) == [clean]


@pytest.mark.parametrize("width", range(24, 121, 4))
def test_hard_wrapping_is_undone_at_any_width(texts, width):
    wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS)
    assert texts(wrapped) == PARAGRAPHS


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_wrapping_is_undone_without_the_help_of_capitals(texts, case):
    assert texts(textwrap.fill(case(PARAGRAPHS[0]), 60)) == [case(PARAGRAPHS[0])]


@pytest.mark.parametrize(
    "lines",
    [
        ["The dog chased the cat.", "The farmer sold the cow.", '"The chef cut bread."'],
        ["Police stop truck", "Farmer sells cow", "iPhone beats rivals"],
        ["the dog chased the cat", "the farmer sold the cow", "the chef cut the bread"] * 3,
        ["Loved it. would buy again", "meh", "great phone!", "battery died after a week or so"],
        ["Annual Report", "The board hired a lawyer."],
        PARAGRAPHS,
    ],
)
def test_one_text_a_line_stays_apart(texts, lines):
    assert texts("\n".join(lines)) == lines


@pytest.mark.parametrize(
    "heading", ["Farm News", "Farm News\n=========", "FARMERS SELL MORE COWS AS PRICES RISE IN MAY"]
)
def test_a_heading_is_its_own_passage(texts, heading):
    text = f"{heading}\n{textwrap.fill(PARAGRAPHS[0], 50)}"
    assert texts(text) == [heading.partition("\n")[0], PARAGRAPHS[0]]


def test_capitals_above_lower_case_are_a_headline_unless_they_are_an_acronym(texts):
    assert texts("DOG BITES MAN\nthe farmer saw it.") == ["DOG BITES MAN", "the farmer saw it."]
    assert texts("NASA\nhired a pilot.") == ["NASA hired a pilot."]


def test_list_items_are_passages_without_their_bullets(texts):
    text = "The shop sells:\n- bread that the baker\n  made today\n- milk.\n"
    assert texts(text) == ["The shop sells:", "bread that the baker made today", "milk."]


def test_the_user_can_say_how_lines_are_used(texts):
    assert texts("the dog chased\nthe cat", "wrapped") == ["the dog chased the cat"]
    assert texts("The dog chased\nthe cat.", "separate") == ["The dog chased", "the cat."]


@pytest.mark.parametrize(
    ("unit", "ending"), [("The dog chased the cat. ", "cat."), ("word ", "word"), ("x", "x")]
)
def test_a_line_of_five_million_characters_is_split(texts, unit, ending):
    text = unit * (5_000_000 // len(unit))
    pieces = texts(text)
    assert all(len(piece) <= LONGEST_PASSAGE and piece.endswith(ending) for piece in pieces)
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")


@given(st.text("abAB.-\n \xad\u2019"), st.sampled_from(["auto", "wrapped", "separate"]))
def test_no_letter_is_lost_or_added(texts, text, lines):
    assert [*filter(str.isalpha, "".join(texts(text, lines)))] == [*filter(str.isalpha, text)]


@given(st.text("aB1.- <>&b\t"))
def test_a_line_end_after_a_text_changes_nothing(texts, text):
    assert texts(text) == texts(text + "\n")
