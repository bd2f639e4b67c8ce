"""The worked examples of Ganesan et al., and small cases with known answers."""

from functools import cache

import pytest

from ifsm import Hierarchy, top_k_distance, window_distance

MUSIC = Hierarchy.from_paths(
    [f"rock/beatles/b{n}" for n in range(1, 16)]
    + ["rock/stones/s1", "rock/stones/s2", "classical/mozart/m1"]
)
CUSTOMERS = {
    "A": ["b1", "b2"],
    "B": ["b3", "b4"],
    "C": ["s1", "s2"],
    "D": ["b1", "m1"],
    "E": [*(f"b{n}" for n in range(2, 16)), "m1"],
}
TABLE_1 = {
    "AB": (0, 0, 0, 0.8, 0.67),
    "AC": (0, 0, 0, 0.4, 0.33),
    "AD": (0.33, 0.5, 0.5, 0.65, 0.67),
    "BC": (0, 0, 0, 0.4, 0.33),
    "BD": (0, 0, 0, 0.52, 0.5),
    "CD": (0, 0, 0, 0.26, 0.25),
}
TABLE_2 = {
    1: (0.7, 0.7, 0.7, 0.7, 0.7),
    2: (0.717, 0.717, 0.467, 0.667, 0.638),  # The paper prints PGM with two decimals.
    3: (0.725, 0.703, 0.35, 0.620, 0.617),
    4: (0.730, 0.690, 0.28, 0.573, 0.606),
    20_000: (0.75, 0.612, 0, 0, 0.575),
}


def similarity(first, second, measure="bgm", **options):
    return Hierarchy.from_paths([*first, *second]).similarity(first, second, measure, **options)


@pytest.mark.parametrize("pair", TABLE_1)
@pytest.mark.parametrize(
    ("column", "measure"), [*enumerate(["jaccard", "dice", "cosine", "gcsm", "ogm"])]
)
def test_table_1(pair, column, measure):
    score = MUSIC.similarity(*(CUSTOMERS[name] for name in pair), measure, symmetry="mean")
    assert round(score, 2) == TABLE_1[pair][column]


@cache
def figure_4(i):
    first = ["2/3/4/5/6", *(f"10/11/12/{13 + n}" for n in range(i))]
    second = ["2/3/7/8/9", "10/11/12/13"]
    return Hierarchy.from_paths(first + second), first, second


@pytest.mark.parametrize("i", TABLE_2)
@pytest.mark.parametrize(("column", "measure"), [*enumerate(["ogm", "gcsm", "pgm", "bgm", "rgm"])])
def test_table_2(i, column, measure):
    tree, first, second = figure_4(i)
    score = tree.similarity(first, second, measure, **({"beta": 0.8} if measure == "bgm" else {}))
    assert score == pytest.approx(TABLE_2[i][column], abs=0.00051)


def test_customers_a_and_e():
    a, e = CUSTOMERS["A"], CUSTOMERS["E"]
    assert round(MUSIC.similarity(a, e, "gcsm"), 3) == 0.891
    assert MUSIC.similarity(a, e, "ogm", symmetry="mean") == pytest.approx(133 / 180)


def test_figure_7():
    assert top_k_distance("ABCDE", "BADCE", 5) == 0.4
    assert window_distance("ABCDE", "BADCE", start=2, k=3) == 1


@pytest.mark.parametrize(
    ("first", "second", "options", "expected"),
    [
        (["a/x", "a/y"], ["a/x", "a/z"], {"weights": {"a/y": 3}}, 5 / 8),
        (["a/x", "a/b/p/q/r"], ["a/b/t", "a/c"], {}, 9 / 20),
        ({"a/x": 2, "a/b/p/q/r": 2}, ["a/b/t", "a/c"], {}, 27 / 80),
        (["a/b/x", "a/b/y"], ["a/b/x", "a/c/z"], {"measure": "pgm"}, 1 / 2),
        (["a/x", "b/p", "b/q", "b/r"], ["a/x", "b/y"], {"measure": "rgm"}, 3 / 4),
        (["a/x", "b/p", "b/q", "b/r"], ["a/x", "b/y"], {"measure": "ogm"}, 5 / 8),
        (["a/x"], ["a/x", "b/y"], {"measure": "ogm"}, 1),
        (["a/x", "b/y"], ["a/x"], {"measure": "ogm"}, 1 / 2),
        (["a/x"], ["a/x", "b/y"], {"measure": "ogm", "symmetry": "min"}, 1 / 2),
        (["a/x", "b/y"], ["a/x"], {"measure": "ogm", "symmetry": "max"}, 1),
        (["a/x"], ["a/y"], {"weights": {"x": 4}, "skew": True}, 1 / 8),
        ({"a/x": 10**6}, ["a/x"], {}, 2 / 10**6),
        ({"a/x": 10**12}, {"a/y": 10**11, "a/z": 4 * 10**11}, {}, 3 / 8),
    ],
)
def test_known_values(first, second, options, expected):
    assert similarity(first, second, **options) == pytest.approx(expected, rel=1e-11, abs=0)


@pytest.mark.parametrize("measure", ["gcsm", "ogm", "bgm", "pgm", "rgm"])
@pytest.mark.parametrize("second", [["a/x/k", "a/x"], ["a/x", "a/x/k"]])
def test_an_element_is_its_own_match(measure, second):
    tree = Hierarchy.from_paths(second)
    (match,) = tree.explain(["a/x"], second, measure).forward.matches
    assert (match.element, match.match, match.ancestor, match.leafsim) == ("x", "x", "x", 1)


def test_gcsm_of_a_node_and_its_three_parents_is_at_most_1():
    tree = Hierarchy.from_edges([("x", parent) for parent in "abc"])
    assert tree.similarity(["x"], ["a", "b", "c"], "gcsm") == pytest.approx(1.2 / 3**0.5)


@pytest.mark.parametrize("measure", ["gcsm", "ogm", "bgm", "pgm", "rgm"])
def test_elements_under_different_top_nodes_score_0(measure):
    assert similarity(["a/x"], ["b/y"], measure) == 0
