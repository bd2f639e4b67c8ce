"""Shared features summed into reasons, and the sentence above them."""

import re

import pytest

import ifsm
from support.reasons import at_any_depth

pytestmark = pytest.mark.filterwarnings("ignore:.*scored by its parts")

PAIRS = [
    ("fox", "tuple"),
    ("dog", "wolf"),
    ("car", "automobile"),
    ("dog", "animal"),
    ("big", "small"),
    ("foreign key", "key"),
    ("server tuple", "client record"),
    ("big dog", "small dog"),
    ("piano", "quickly"),
]


@pytest.mark.parametrize("measure", ["ifsm", "judged"])
@pytest.mark.parametrize("pair", PAIRS, ids="-".join)
def test_reasons_add_up_and_the_largest_lead(manual, pair, measure):
    score = manual.similarity(*pair, measure=measure)
    for top in (1, 3, None):
        reasons = manual.explain(*pair, top=top, measure=measure).shared
        assert sum(reason.weight for reason in reasons) == pytest.approx(score)
        for group in (own for own in at_any_depth(reasons) if own.members):
            weights = [member.weight for member in group.members]
            assert sum(weights) == pytest.approx(group.weight)
            assert weights == sorted(weights, reverse=True)
        named = [own for own in reasons if own.key and own.weight > 0]
        rest, deducted = (
            [own for own in reasons if not own.key],
            [o for o in reasons if o.weight < 0],
        )
        assert reasons == sorted(named, key=lambda own: -own.weight) + rest + deducted
        assert len(named) <= (top or len(named)) and len(rest) <= 1
        assert all(own.label.startswith("all other") for own in rest)
        assert len({own.label for own in reasons}) == len(reasons)


@pytest.mark.parametrize(
    ("pair", "source"), [(("big", "small"), "antonymy"), (("foreign key", "key"), "nesting")]
)
def test_a_deduction_is_the_last_line(manual, pair, source):
    found = manual.explain(*pair, top=1)
    last = found.shared[-1]
    assert last.label.startswith("deducted") and last.weight == found.shares[source] < 0


@pytest.mark.parametrize(
    ("pair", "common"),
    [(("pg_views", "pg_locks"), ["pg"]), (("planner", "server"), []), (("fox", "tuple"), [])],
)
def test_a_spelling_is_a_reason_only_as_a_whole_word(manual, pair, common):
    found = manual.explain(*pair, top=50)
    spelt = [
        own.label
        for own in found.shared + found.distinctive
        if re.search("starts with|ends in|spelt with", own.label)
    ]
    assert spelt == [f"both are spelt with: {word}" for word in common]


def test_a_typical_context_never_occurs_with_the_other_word(manual):
    checked = 0
    for pair in [("fox", "tuple"), ("tuple", "record"), ("fox", "WAL"), ("server", "tuple")]:
        for own in manual.explain(*pair, top=30).distinctive:
            if own.source == "usage" and own.relation != "near":
                counts = {word: manual.concordance(word, feature=own.key).count for word in pair}
                assert counts.pop(own.holder) and not any(counts.values()), own
                checked += 1
    assert checked > 5


@pytest.mark.parametrize(
    ("pair", "start"),
    [
        (("dog", "dogs"), "Both are dog"),
        (
            ("car", "automobile"),
            'car and automobile can both mean "a small vehicle with an engine".',
        ),
        (("dog", "animal"), "dog is a kind of animal"),
        (("animal", "dog"), "dog is a kind of animal"),
        (("dog", "wolf"), "dog and wolf are both kinds of canine; "),
        (("big", "small"), "big and small are opposites"),
        (("WAL", "write-ahead log"), "The text shortens write-ahead log to WAL."),
        (("fox", "tuple"), 'fox and tuple are used much alike; both are objects of "'),
        (("piano", "quickly"), "piano and quickly have little in common."),
        (("server tuple", "client record"), "server tuple and client record are compared through"),
    ],
)
def test_the_summary_says_how_two_are_related(manual, pair, start):
    assert manual.explain(*pair).summary.startswith(start)


@pytest.mark.parametrize(
    ("row", "pair", "start"),
    [
        ("tuples,fox,synonym", ("fox", "tuple"), "fox and tuple are synonyms"),
        ("fox,record,broader", ("fox", "record"), "record is broader than fox"),
        ("fox,record,broader", ("record", "fox"), "fox is narrower than record"),
        ("car,automobile,none", ("car", "automobile"), "car and automobile are close in meaning"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*the corpus lacks")
def test_a_persons_decision_leads_the_summary(manual, tmp_path, row, pair, start):
    (file := tmp_path / "decisions.csv").write_text(f"term,other,relation\n{row}\n")
    assert ifsm.load(manual.folder, decisions=file).explain(*pair).summary.startswith(start)
