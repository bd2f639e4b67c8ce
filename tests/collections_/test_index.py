import math
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from ifsm import (
    Bag,
    CollectionIndex,
    Hierarchy,
    InputError,
    InputWarning,
    UnknownTermError,
    top_k_distance,
)
from ifsm.collections.explanation import Match
from ifsm.measures.collections import COLLECTION_MEASURES

TREE = Hierarchy.from_paths(["a/x", "a/y", "a/z", "b/p", "b/q"])
BAGS = {"A": ["x", "p"], "B": {"x": 2, "y": 1}, "C": ["q"], "D": ["x", "q"]}


def test_search_includes_an_equal_collection_and_neighbors_do_not():
    index = CollectionIndex(TREE, BAGS)
    assert index.search(["x", "p"], "ogm", topn=2) == [("A", 1), ("D", 0.75)]
    assert index.neighbors("A", "ogm", topn=9) == [("D", 0.75), ("B", 0.5), ("C", 0.25)]
    with pytest.raises(UnknownTermError, match="No collection"):
        index.neighbors("E")


def test_idf_weights():
    x, p = 1 + math.log(5 / 4), 1 + math.log(5 / 2)
    scores = CollectionIndex(TREE, BAGS, weights="idf").scores(["x", "p"], "inclusion")
    assert scores == pytest.approx([1, x / (x + p), 0, x / (x + p)])


def test_information_content_comes_from_the_collections():
    index = CollectionIndex(TREE, BAGS, weights="ic", depth="ic")
    a = math.log(5 / (3 + 1 - math.log(8 / 4) / math.log(8) / 2))
    y, z = math.log(5 / 1.5), math.log(5 / 0.5)
    assert index.similarity("y", "z", "resnik") == pytest.approx(a)
    assert index.similarity(["y", "z"], ["y"], "ogm") == pytest.approx((y + a) / (y + z))


def test_given_weights_and_depths_as_mappings_or_arrays():
    weights, depths = {"x": 3}, {"a": 1, "x": 4, "y": 2, "z": 2}
    arrays = [
        np.array([v.get(n, fill) for n in TREE.names]) for v, fill in [(weights, 1), (depths, 0)]
    ]
    for given_weights, depth in [(weights, depths), arrays]:
        score = TREE.similarity(["x", "y"], ["z"], "ogm", weights=given_weights, depth=depth)
        assert score == (3 / 4 + 1 / 2) / 4


def test_amounts_weigh_elements_within_a_collection():
    assert TREE.similarity(Bag(amounts={"x": 1.5, "p": 0.5}), ["x"]) == 0.75
    assert TREE.similarity(Bag({"x": 3, "p": 1}, {"x": 1}), ["x"], "ogm") == 0.5


def test_skipping_is_counted_and_an_empty_collection_scores_0():
    with pytest.warns(InputWarning) as notes:
        index = CollectionIndex(
            TREE, {"A": {"x": 1, "new": 2}, "B": ["new"], "C": []}, unknown="skip"
        )
    assert ["Skipped 3" in str(notes[0].message), "'B', 'C'" in str(notes[1].message)] == [True] * 2
    assert (index.skipped, index.empty) == ({"new": 3}, ["B", "C"])
    for measure in COLLECTION_MEASURES:
        empty = np.nan if measure == "likelihood" else 0
        np.testing.assert_equal(index.scores(["x"], measure, symmetry="mean")[1:], [empty] * 2)
    assert index.matrix(distance=True).tolist() == [[0, 1, 1], [1, 0, 1], [1, 1, 0]]
    with pytest.warns(InputWarning):
        assert index.explain(["x", "old"], ["x"]).skipped == {"old": 1}


@pytest.mark.parametrize(
    ("first", "options", "message"),
    [
        ([], {}, "first collection is empty"),
        ({"x": 0}, {}, "empty"),
        ({"x": -1}, {}, "count of 'x'"),
        ({"x": "2"}, {}, "count of 'x'"),
        ({"x": 1.5}, {}, "whole number"),
        ({"x": 10**400}, {}, "count of 'x'"),
        ([{"x": 1}], {}, "must be a name"),
        (["x"], {"beta": 1.5}, "beta"),
        (["x"], {"beta": math.nan}, "beta"),
        (["x"], {"measure": "bmg"}, "Did you mean 'bgm'"),
        (["x"], {"symmetry": "both"}, "none, mean, min, max"),
        (["x"], {"weights": {"x": -1}}, "weight of 'x'"),
        (["x"], {"weights": {"x": 0}}, "weighs 0"),
        (["x"], {"weights": np.full(len(TREE), math.nan)}, "weight of 'x'"),
        (["x"], {"weights": [1, 2]}, "one for each node"),
        (["x"], {"weights": "idf"}, "stored collections"),
        (["x"], {"depth": {"x": 1}}, "depth of 'a' is missing"),
        (["x"], {"depth": {"a": 2, "x": 1}}, "less than its parent's"),
    ],
)
def test_bad_arguments(first, options, message):
    with pytest.raises(InputError, match=message):
        TREE.similarity(first, ["y"], **options)


def test_an_explanation_shows_where_copies_went():
    explanation = TREE.explain({"x": 3, "p": 1}, ["y", "z"], "pgm", weights={"x": 2})
    assert sum(match.count for match in explanation.forward.matches) == 4
    assert {match.match for match in explanation.forward.matches} == {"y", "z", None}
    assert explanation.forward.matches[-1] == Match("p", 1, 1, None, None, 0, 0)
    assert explanation.backward.matches[0] == Match("y", 1, 1, "x", "a", 0.5, 0.25)


def test_distances_are_symmetric_with_a_zero_diagonal_in_any_chunks(monkeypatch):
    monkeypatch.setattr("ifsm.collections.index.CELLS_IN_A_CHUNK", 12)
    index = CollectionIndex(TREE, BAGS)
    distances = index.matrix(distance=True)
    assert (distances == distances.T).all()
    assert distances[0].tolist() == pytest.approx([0, 23 / 48, 5 / 8, 1 / 4])
    chunks = list(index.matrix_chunks(distance=True))
    assert [len(chunk) for chunk in chunks] == [3, 1]
    np.testing.assert_allclose(np.vstack(chunks), distances, atol=1e-11)


def test_agreement_is_the_mean_over_queries():
    index = CollectionIndex(TREE, BAGS)

    def ranking(name, measure):
        return [found for found, _ in index.neighbors(name, measure)]

    expected = np.mean([top_k_distance(ranking(n, "ogm"), ranking(n, "dice"), 1) for n in BAGS])
    rows = {(r.reference, r.measure): r for r in index.agreement(["ogm", "dice", "bgm:1"], topn=1)}
    assert rows["ogm", "dice"].top_distance == expected > 0
    assert rows["ogm", "bgm:1"].window_distance == 0
    with pytest.raises(InputError, match="smaller window"):
        index.agreement(["ogm", "dice"], topn=2, start=3)


def test_threads_get_the_same_results():
    def scores(index, measure):
        return index.scores(["x", "y", "q"], measure, symmetry="mean")

    shared, measures = CollectionIndex(TREE, BAGS), COLLECTION_MEASURES * 4
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(scores, [shared] * len(measures), measures))
    np.testing.assert_array_equal(
        together, [scores(CollectionIndex(TREE, BAGS), m) for m in measures]
    )


def test_a_count_of_a_million_has_no_row_for_each_copy():
    pair = {"x": 10**6, "y": 10**6}, ["x", "z", "a"]
    TREE.similarity(*pair)
    tracemalloc.start()
    TREE.similarity(*pair)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200_000


def test_too_many_equal_matches_are_refused(monkeypatch):
    monkeypatch.setattr("ifsm.measures.bgm.MAX_EDGES", 3)
    with pytest.raises(InputError, match="limit of 3 equally good"):
        TREE.similarity(["x", "a"], ["y", "z"])
