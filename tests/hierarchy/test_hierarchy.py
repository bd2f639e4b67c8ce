import math

import numpy as np
import pytest

from ifsm import Hierarchy, InputError, UnknownTermError
from ifsm.base.arrays import Strings

EDGES = [("rock", "music"), ("jazz", "music"), ("beatles", "rock"), ("stones", "rock")]


def name_of(tree, element):
    return tree.names[tree.node(element)]


def test_a_single_top_node_is_the_root():
    assert Hierarchy.from_edges(EDGES).similarity("beatles", "stones", "ogm") == 0.5
    forest = Hierarchy.from_edges([*EDGES, ("sonnet", "poetry")])
    assert forest.similarity("beatles", "stones", "ogm") == pytest.approx(2 / 3)


def test_edges_may_be_a_mapping_and_ids_need_not_be_text():
    tree = Hierarchy.from_edges({1: math.nan, 2: 1.0, 3: [2], np.int64(4): {2, 1}})
    assert tree.similarity([3], ["4"], "ogm") == 0.5


@pytest.mark.parametrize(
    "paths",
    [
        ["a/b/x", "a/b/y"],
        ["a > b > x", "a>b>y"],
        [("a", "b", "x"), ["a", "b", "y"]],
        ["/a/b/x/", "a/b/y"],
    ],
)
def test_paths_in_any_spelling(paths):
    tree = Hierarchy.from_paths(paths)
    assert tree.similarity(paths[:1], paths[1:]) == pytest.approx(2 / 3)
    assert {name_of(tree, x) for x in ["x", " X ", "b/x", "A > B > X", ("a", "b", "x")]} == {"x"}
    assert "a/x" not in tree


def test_a_label_may_hold_a_slash():
    tree = Hierarchy.from_paths(["bread > rolls/buns", "bread > loaf"])
    assert tree.similarity("rolls/buns", "bread > loaf") == 0.5


def test_an_item_named_like_its_group_is_the_leaf():
    tree = Hierarchy.from_paths(["meat/sausage/sausage", "meat/sausage/ham", "meat/other/meat"])
    depths = {"sausage": 3, "SAUSAGE": 3, "meat/sausage": 2, "meat": 3, "/meat": 1}
    assert {element: tree.depths[tree.node(element)] for element in depths} == depths
    assert [tree.node(name) for name in tree.names[1:]] == list(range(1, len(tree)))


def test_an_ambiguous_label_is_an_error_even_when_skipping():
    tree = Hierarchy.from_paths(["fruit/other", "meat/other"])
    with pytest.raises(InputError, match=r"ambiguous.*'fruit/other' or 'meat/other'"):
        tree.similarity(["other"], ["fruit"], unknown="skip")


def test_an_unknown_element_gets_near_names():
    with pytest.raises(UnknownTermError, match="Did you mean 'beatles'"):
        Hierarchy.from_edges(EDGES).similarity(["beetles"], ["jazz"])


def test_hierarchies_with_the_same_ids_share_nothing():
    near = Hierarchy.from_paths(["a/x", "a/y"])
    far = Hierarchy.from_paths(["a/x", "b/y"])
    assert [tree.similarity("x", "y") for tree in (near, far, near)] == [0.5, 0, 0.5]


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        ([("a", "b"), ("b", "c"), ("c", "a")], "cycle: a > c > b > a"),
        ([], "empty"),
        (["ab"], "An edge is"),
        ([("", "b")], "no name"),
        ([("a", "b", -1)], "weight of 'b > a'"),
        ([("a", "b", 1), ("a", "b", 2)], "two weights"),
        ([(n + 1, n) for n in range(10_000)], "limit of 1,000 levels"),
    ],
)
def test_bad_edges(edges, message):
    with pytest.raises(InputError, match=message):
        Hierarchy.from_edges(edges)


def test_paths_up_to_the_depth_limit_work():
    tree = Hierarchy.from_paths([range(1000)])
    for measure in ("ogm", "bgm", "rgm"):
        assert tree.similarity([999], [499], measure) == 0.5
    with pytest.raises(InputError, match="limit of 1,000 levels"):
        Hierarchy.from_paths([["a"] * 10_000])


def test_edge_weights_replace_levels():
    tree = Hierarchy.from_edges([("rock", "music", 3), ("beatles", "rock", 1), ("stones", "rock")])
    assert tree.similarity("beatles", "stones", "ogm") == 0.75
    assert tree.similarity("beatles", "stones", "wup") == 0.75
    assert tree.similarity("beatles", "stones", "ogm", depth="levels") == 0.5


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ("path", 1 / 3),
        ("lch", math.log(2)),
        ("wup", 1 / 2),
        ("msca", 1),
        ("resnik", math.log(5 / 3)),
        ("lin", math.log(5 / 3) / math.log(5)),
        ("jcn", 1 / (1 + 2 * math.log(3))),
    ],
)
def test_concept_measures(measure, expected):
    tree = Hierarchy.from_edges(EDGES)
    assert tree.similarity("beatles", "stones", measure) == pytest.approx(expected)
    with pytest.raises(InputError, match="two nodes"):
        tree.similarity(["beatles", "jazz"], ["stones"], measure)


def test_an_existing_dag_is_wrapped():
    tree = Hierarchy.from_edges(EDGES)
    wrapped = Hierarchy(tree.dag, Strings.of(tree.names))
    assert wrapped.similarity(["Beatles"], ["rock/stones"]) == 0.5
