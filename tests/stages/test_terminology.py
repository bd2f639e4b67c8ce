"""Which runs of a text are terms, with the real parser, WordNet and encoder."""

import re

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ifsm
from ifsm.corpus.terms import terminology
from ifsm.corpus.terms.acronyms import expansions, stated_meanings
from ifsm.corpus.terms.spelling import respellings
from ifsm.english.term_spelling import closed_up, plural_of, spelling_of
from ifsm.store.arrays import KINDS

FRAMES = (
    "The team measured the {} in the first week.",
    "The {} changed slowly during the winter.",
    "Nobody expected the {} to matter so much.",
    "The report describes the {} in some detail.",
    "Our staff checked the {} again on Monday.",
    "We recorded the {} before the holiday.",
)
AS_WRITTEN = (
    *(
        "5G network",
        "C# compiler",
        "I/O",
        "\u03b2-blocker",
        "A/R",
        "PL/pgSQL",
        "B-tree",
        "3D model",
    ),
    *("chart of accounts", "accounts payable", "return on equity", "brine pump", "pg_views"),
)
ACRONYMS = {
    "The flue gas damper [FGD] closes at night.": ("FGD", "flue gas damper"),
    'The turbine oil analysis ("TOA") takes a day.': ("TOA", "turbine oil analysis"),
    "The budget for operation and maintenance (O&M) grew.": ("O&M", "operation and maintenance"),
    "The lab measured interleukin 6 (IL-6) in the blood.": ("IL-6", "interleukin 6"),
    "Two pressure relief valves (PRVs) protect the drum.": ("PRV", "pressure relief valve"),
}
OWN_TERMS = (".NET", "C++", "Node.js", "TCP/IP", "401(k) plan")
OTHERS = (
    # Inside longer phrases, under other tags, and in other spellings.
    "The brine pump seal leaks.",
    "Brine Pumps",
    "They brine pump the tank.",
    "A spare brine-pump stood there.",
    "The B-tree index grew.",
    "Tuples",
    "Dead Tuples",
    *(f"We {verb} the tuples and one tuple." for verb in ("read", "lock", "sort", "copy", "scan")),
    *(f"We {verb} the packfile." for verb in ("read", "lock", "sort", "copy", "scan")),
    *(f"We {verb} a pack file." for verb in ("read", "lock", "sort")),
    *(
        f"We {verb} the {noun}."
        for verb in ("type", "press", "hit", "hold", "use", "tap")
        for noun in ("zorbq", "zorb-Q")
    ),
    *(f"Add ORDER BY to the {noun}." for noun in ("query", "view", "text", "line", "form")),
    "They are put in order by size.",
    *(
        frame.format(name)
        for frame in FRAMES
        for name in ("is_valid flag", "ZQP link", "ZQPS link")
    ),
    "The ticket is valid today.",
    "We wrote two zqps there.",
    # Rare phrases: under a heading, defined, and neither.
    "Slurry Gate",
    "We oiled the slurry gate.",
    "A drift fence is a barrier that guides animals.",
    "We built a drift fence.",
    "We saw a tin ladder.",
    "He sold a tin ladder.",
    *(
        f"The driver runs on Windows {when}."
        for when in ["now", "too", "again", "today", "still", "well"]
    ),
    *(
        f"She {verb} the windows."
        for verb in ["opened", "shut", "cleaned", "broke", "painted", "sold"]
    ),
    *(f"Tom Lane {verb} it." for verb in ["wrote", "fixed", "found", "tested", "moved", "sent"]),
    *(f"They {verb} to Portugal." for verb in ["went", "flew", "moved", "sailed", "drove", "came"]),
    *(f"Then click Apply {how}." for how in ["now", "again", "twice", "once", "here", "first"]),
)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("terms")
    used = (*AS_WRITTEN, *OWN_TERMS, *(short for short, _ in ACRONYMS.values()))
    lines = [*(frame.format(term) for term in used for frame in FRAMES), *ACRONYMS, *OTHERS]
    (folder / "text.txt").write_text("\n\n".join(lines), "utf-8")
    rows = [f"{term},software.n.01" for term in (*OWN_TERMS, "bill of materials")]
    (folder / "own.csv").write_text("\n".join(["term,parent", *rows]))
    # Inherited features take the time, and terms need none.
    unused = ("taxonomy", "links", "glosses", "translations", "mentions")
    overrides = {f"features.{name}.weight": 0 for name in unused}
    overrides["lexicon.terms"] = [folder / "own.csv"]
    return ifsm.run(corpus=folder / "text.txt", out=folder / "run", overrides=overrides, jobs=1)


@pytest.fixture(scope="module")
def listed(model):
    return {term.term: term for kind in KINDS for term in model.terms(None, kind=kind)}


@pytest.mark.parametrize("term", [*AS_WRITTEN, *OWN_TERMS])
def test_a_term_is_listed_as_written_with_every_use_that_a_search_finds(model, listed, term):
    text = "\n".join(model.table("sentences")["text"].to_pylist())
    uses = len(re.findall(re.escape(term).replace(r"\ ", "[ -]"), text, re.IGNORECASE))
    assert listed[term].frequency == model.concordance(term).count == uses


@pytest.mark.parametrize(("short", "long"), ACRONYMS.values())
def test_an_acronym_of_any_shape_has_its_long_form(model, listed, short, long):
    assert listed[short].expansion == long
    assert model.similarity(short, long) == pytest.approx(1)


def test_variants_are_one_term(model, listed):
    assert set(listed["brine pump"].variants) == {"Brine Pumps", "brine-pump"}
    assert (listed["packfile"].frequency, listed["packfile"].variants) == (8, ("pack file",))
    assert listed["tuple"].frequency == 12 and "Tuples" not in listed
    assert model.similarity("pack-files", "Tuples") == model.similarity("packfile", "tuple")


def test_a_letter_after_a_word_makes_another_term(model):
    assert model.concordance("zorbq").count == 6


def test_keywords_count_only_in_capitals(model):
    assert model.concordance("ORDER BY").count == 5


def test_an_identifier_is_not_the_clause_that_it_spells(listed):
    assert listed["is_valid"].frequency == len(FRAMES)


def test_a_capital_s_makes_no_plural_of_an_acronym(listed):
    assert listed["ZQP"].frequency == len(FRAMES) and "ZQPS" in listed


def test_a_rare_phrase_is_a_term_only_if_the_text_marks_it(model):
    assert "slurry gate" in model and "drift fence" in model and "tin ladder" not in model


def test_a_name_is_apart_from_the_common_noun(model):
    name, common = (model.concordance(text) for text in ("Windows", "windows"))
    assert (name.word, name.count, common.word, common.count) == ("Windows", 6, "window", 6)
    assert model.senses("lane")[0].name == "lane.n.01" != model.senses("Lane")[0].name


def test_people_places_and_code_are_listed_only_when_asked_for(model, listed):
    kinds = {"Tom Lane": "person", "Lane": "person", "Portugal": "place", "pg_views": "code"}
    assert {term: listed[term].kind for term in kinds} == kinds
    assert {term.term for term in model.terms(None)}.isdisjoint([*kinds, "Apply"])


def test_a_users_label_keeps_a_plural_that_is_not_its_head(model):
    assert (
        model.parts.vocabulary.written(model.parts.vocabulary.term("bills of materials", "n"))
        == "bill of materials"
    )


@given(st.data())
def test_whatever_is_listed_can_be_looked_up_and_is_that_term(model, manual, data):
    own = data.draw(st.sampled_from([model, manual]))
    vocabulary, kind = own.parts.vocabulary, data.draw(st.sampled_from(KINDS))
    for term in own.terms(None, None, kind=kind):
        for text in (term.term, *term.variants):
            assert vocabulary.written(vocabulary.term(text, term.pos)) == term.term
        for name, _ in own.most_similar(term.term, term.pos, 2) if data.draw(st.booleans()) else ():
            assert vocabulary.name(vocabulary.term(name, term.pos)) == name


@given(st.lists(st.sampled_from(["pack", "File", "\u00e9t\u00e9", "5G"]), min_size=1), st.data())
def test_case_and_spacing_make_no_other_spelling(words, data):
    first, second = (data.draw(st.sampled_from(" -_\u2013")).join(words) for _ in range(2))
    assert spelling_of(first.upper()) == spelling_of(second)
    assert closed_up(first) == closed_up("".join(words))


@pytest.mark.parametrize(
    ("singular", "plural"),
    [("query", "queries"), ("angle_of_attack", "angles_of_attack"), ("tax_box", "tax_boxes")],
)
def test_the_head_takes_the_plural(singular, plural):
    assert plural_of(singular) == plural


@pytest.mark.parametrize(
    ("mentions", "expected"),
    [
        ([("tuple", "n", "tuples"), ("tuple", "n", "tuple")], {}),
        ([("postgre", "n", "postgres")], {"postgre": "postgres"}),
        ([("Postgre", "n", "Postgres")], {"Postgre": "Postgres"}),
        ([("rebas", "v", "rebased"), ("rebase", "v", "rebase")], {"rebas": "rebase"}),
        (
            [("Functions", "n", "Functions"), ("function", "n", "functions")],
            {"Functions": "function"},
        ),
        ([("Functions", "n", "Functions")], {}),
        ([("goose", "n", "geese")], {}),
    ],
)
def test_a_guessed_base_form_must_be_in_the_corpus(wordnet, mentions, expected):
    table = pl.DataFrame(mentions, ["form", "pos", "written"], orient="row")
    better = respellings(table.with_columns(frequency=3), wordnet)
    assert dict(better.select("form", "better").rows()) == expected


def test_a_larger_corpus_asks_more_of_a_phrase():
    size = terminology.WORDS_AT_LEAST_COUNT
    small, usual, large = (terminology.least_phrase_count(n, 5) for n in (0, size, 100 * size))
    assert 5 == small == usual < large


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ({"write-ahead log": 2, "Write-Ahead Logging": 1, "wide area link": 2}, 3),
        ({"write-ahead log": 2, "wide area link": 2}, 0),
        ({"walrus": 1}, 0),
        ({"walrus": 2}, 2),
    ],
)
def test_an_acronym_needs_one_meaning(stated, expected):
    rows = pl.DataFrame({"acronym": "WAL", "expansion": list(stated), "frequency": stated.values()})
    assert sum(own.expansions.total() for own in stated_meanings(rows)) == expected


@pytest.mark.parametrize(
    ("written", "count", "specialised", "is_expanded"),
    [("San", 20, 1, False), ("SAN", 20, 0, True), ("SAN", 900, 0, False), ("SAN", 900, 1, True)],
)
def test_one_statement_does_not_decide_a_common_word(written, count, specialised, is_expanded):
    rows = [(0, "san", written, count, False), (1, "storage_network", "storage network", 2, False)]
    terms = pl.DataFrame(rows, ["candidate", "term", "written", "frequency", "apart"], orient="row")
    assert bool(expansions(terms, {0: [1]}, specialised)[0]) == is_expanded
