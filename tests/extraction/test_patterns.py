"""Phrases, acronyms, kinds and identifiers, in trees that no parser has touched."""

import pytest

from ifsm.corpus.parsing.occurrences import occurrences
from ifsm.english.grammar.arguments import Arguments
from ifsm.english.grammar.forest import Forest
from ifsm.english.grammar.lemmas import Lemmatizer
from ifsm.english.grammar.patterns import acronyms, is_defined, kinds
from ifsm.english.grammar.phrases import MOST_MODIFIERS
from support.trees import tree

WRITE_AHEAD_LOG = "write/VB/nmod/3~ -/HYPH/punct/3~ ahead/RB/amod/3 logs/NNS/ROOT/3"
# A phrase in brackets is part of a longer one.
PHRASES = {
    "the/DT/det/2 Foreign/JJ/amod/2 keys/NNS/ROOT/2": "Foreign_keys",
    "materialized/VBN/amod/1 view/NN/ROOT/1": "materialized_view",
    "foreign/JJ/amod/1 key/NN/compound/2 constraint/NN/ROOT/2": (
        "(foreign_key) (key_constraint) foreign_key_constraint"
    ),
    WRITE_AHEAD_LOG: "write-ahead_logs",
    "b/NN/compound/2~ -/HYPH/punct/2~ tuple/NN/ROOT/2": "b-tuple",
    "level/NN/ROOT/0 of/IN/prep/0 isolation/NN/pobj/1": "level_of_isolation",
    "level/NN/ROOT/0 of/IN/prep/0 the/DT/det/3 tree/NN/pobj/1": "level_of_the_tree",
    "return/NN/ROOT/0 on/IN/prep/0 net/JJ/amod/3 assets/NNS/pobj/1": (
        "return_on_net_assets net_assets"
    ),
    "use/VB/ROOT/0 tools/NNS/dobj/0 at/IN/prep/0 work/NN/pobj/2": "",
    "accounts/NNS/ROOT/0 payable/JJ/amod/0": "accounts_payable",
    "zorb/NN/ROOT/0~ -/HYPH/punct/0~ up/RP/prt/0": "zorb-up",
    "5/CD/nummod/1~ G/NN/compound/2 network/NN/ROOT/2": "5G_network",
    "use/VB/ROOT/0 ORDER/NN/dobj/0 BY/IN/prep/1 here/RB/advmod/0": "ORDER_BY",
    "new/JJ/amod/2 foreign/JJ/amod/2 key/NN/ROOT/2": "foreign_key",
    "following/VBG/amod/1 query/NN/ROOT/1": "",
    "larger/JJR/amod/1 query/NN/ROOT/1": "",
    "3/CD/nummod/1 queries/NNS/ROOT/1": "",
    "give/VB/ROOT/0 users/NNS/dative/0 access/NN/dobj/0": "",
    "index/NN/nmod/2 -/:/punct/2 scan/NN/ROOT/2": "",
}
KINDS = {
    "types/NNS/ROOT/0 such/JJ/amod/2 as/IN/prep/0 bool/NN/pobj/2 and/CC/cc/3 bytea/NN/conj/3": [
        ("types", "bool"),
        ("types", "bytea"),
    ],
    "types/NNS/ROOT/0 including/VBG/prep/0 bool/NN/pobj/1": [("types", "bool")],
    "bool/NN/ROOT/0 and/CC/cc/0 other/JJ/amod/3 types/NNS/conj/0": [("types", "bool")],
    "bool/NN/nsubj/1 is/VBZ/ROOT/1 a/DT/det/3 type/NN/attr/1": [("type", "bool")],
    "null/NN/nsubj/1 is/VBZ/ROOT/1 not/RB/neg/1 a/DT/det/4 type/NN/attr/1": [],
    "bool/NN/nsubj/1 is/VBZ/ROOT/1 the/DT/det/3 default/NN/attr/1": [],
    "bool/NN/nsubj/1 became/VBD/ROOT/1 a/DT/det/3 type/NN/attr/1": [],
    "values/NNS/ROOT/0 as/IN/prep/0 text/NN/pobj/1": [],
    "other/JJ/amod/1 types/NNS/ROOT/1": [],
}


@pytest.fixture(scope="module")
def found(wordnet):
    lemmatizer = Lemmatizer(wordnet)

    def found(sentence, table):
        return occurrences(Forest.of([tree(sentence)]), lemmatizer)[table].to_dicts()

    return found


@pytest.mark.parametrize(("sentence", "expected"), PHRASES.items())
def test_phrases(found, sentence, expected):
    rows = found(sentence, "phrases")
    texts = ((p["before"] + p["head"] + p["after"]).replace(" ", "_") for p in rows)
    forms = (text if p["free"] else f"({text})" for text, p in zip(texts, rows, strict=True))
    assert " ".join(forms) == expected


def test_a_phrase_has_its_head_its_span_and_its_spelling(found):
    [phrase] = found(WRITE_AHEAD_LOG, "phrases")
    assert (phrase["before"], phrase["head"]) == ("write-ahead ", "logs")
    assert (phrase["token"], phrase["start"], phrase["end"]) == (3, 0, 4)


def test_a_phrase_has_few_modifiers(found):
    sentence = "tuple/NN/compound/20 " * 20 + "tuple/NN/ROOT/20"
    assert max(p["end"] - p["start"] for p in found(sentence, "phrases")) == MOST_MODIFIERS + 1


def test_the_parts_of_a_hyphenated_word_are_bound(found):
    bound = {word["form"]: word["bound"] for word in found(WRITE_AHEAD_LOG, "mentions")}
    assert bound == {"write": True, "ahead": True, "log": False}


@pytest.mark.parametrize("word", ["pg_views", "generate_series", "MAX_ROWS", "getValues"])
@pytest.mark.parametrize("tag", ["NNS", "NNPS", "VBZ", "JJ", "IN"])
def test_an_identifier_is_a_noun_as_written_whatever_its_tag(found, word, tag):
    [mention] = found(f"{word}/{tag}/ROOT/0", "mentions")
    assert (mention["form"], mention["pos"]) == (word, "n")


@pytest.mark.parametrize("tag", ["NN", "NNS", "NNP"])
def test_an_acronym_loses_its_plural(found, tag):
    assert [word["form"] for word in found(f"CTEs/{tag}/ROOT/0", "mentions")] == ["CTE"]


@pytest.mark.parametrize(
    ("text", "acronym", "expansion"),
    [
        ("It keeps a write-ahead log (WAL) on disk", "WAL", "write-ahead log"),
        ("The WAL (write-ahead log) is on disk", "WAL", "write-ahead log"),
        ("Grant an access control list (ACL)", "ACL", "access control list"),
        ("Use common table expressions (CTEs)", "CTE", "common table expressions"),
        ("We measured quality of life (QoL)", "QoL", "quality of life"),
        ("Ask the Food and Drug Administration (FDA)", "FDA", "Food and Drug Administration"),
        ("A high body mass index (BMI; in kg)", "BMI", "body mass index"),
        ("Build a Generalized Inverted Index (GIN)", "GIN", "Generalized Inverted Index"),
        ("The flue gas damper [FGD] closes", "FGD", "flue gas damper"),
        ('The turbine oil analysis ("TOA") takes a day', "TOA", "turbine oil analysis"),
        ("Use a virtual machine (or VM for short)", "VM", "virtual machine"),
        ("The gross domestic product, or GDP, rose", "GDP", "gross domestic product"),
        ("Here GPU stands for graphics processing unit.", "GPU", "graphics processing unit"),
        ("At the project leader's (PL) wish", "PL", "project leader"),
        ("They had an electrocardiogram (ECG)", "ECG", "electrocardiogram"),
    ],
)
def test_an_acronym_is_found_with_its_expansion(text, acronym, expansion):
    assert list(acronyms(text)) == [(acronym, expansion)]


@pytest.mark.parametrize(
    "text",
    [
        "Flush the log (WAL) first",
        "The WAL (see below) is on disk",
        "Set the WAL level (WAL)",
        "Start the walsender (WAL)",
        "A table scan (ts)",
        "A table (T)",
        "It was in the (IT) budget",
        "We wrote, and logged (WAL)",
        "Call COUNT() first",
        "(WAL) opens the sentence",
        "It ends with WAL (",
    ],
)
def test_other_brackets_define_no_acronym(text):
    assert list(acronyms(text)) == []


@pytest.mark.parametrize(("sentence", "expected"), KINDS.items())
def test_kinds_and_their_members(sentence, expected):
    parsed = tree(sentence)
    assert [
        (parsed.words[kind], parsed.words[one])
        for kind, one in kinds(Arguments(Forest.of([parsed]))).T
    ] == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("A/DT/det/1 view/NN/nsubj/2 is/VBZ/ROOT/2 a/DT/det/4 kind/NN/attr/2 of/IN/prep/4", "view"),
        ("This/DT/det/1 view/NN/nsubj/2 is/VBZ/ROOT/2 part/NN/attr/2 of/IN/prep/3", ""),
        ("It/PRP/nsubjpass/2 is/VBZ/auxpass/2 called/VBN/ROOT/2 bloat/NN/oprd/2", "bloat"),
        ("rows/NNS/ROOT/0 known/VBN/acl/0 as/IN/prep/1 tuples/NNS/pobj/2", "tuples"),
        ("Bloat/NN/nsubj/1 is/VBZ/ROOT/1 bad/JJ/acomp/1", ""),
    ],
)
def test_the_nouns_that_a_sentence_defines(sentence, expected):
    parsed = tree(sentence)
    assert (
        " ".join(parsed.words[token] for token in is_defined(Forest.of([parsed])).nonzero()[0])
        == expected
    )
