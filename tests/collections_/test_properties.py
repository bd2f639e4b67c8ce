"""Every measure on random trees and DAGs."""

import math
import random
from dataclasses import dataclass
from functools import partial
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from collections_.reference import Reference
from ifsm import Bag, CollectionIndex, Hierarchy
from ifsm.measures.collections import COLLECTION_MEASURES
from ifsm.measures.concepts import CONCEPT_MEASURES

BOUNDED = [measure for measure in COLLECTION_MEASURES if measure not in ("pearson", "likelihood")]
BETAS = st.sampled_from([0, 0.3, 0.5, 0.9, 0.999, 1])


@dataclass
class World:
    edges: list
    bags: list
    """Each is {node: (count, weight of a copy)}."""

    @property
    def tree(self):
        return Hierarchy.from_edges(self.edges)

    @property
    def given(self):
        return [
            Bag({n: c for n, (c, _) in bag.items()}, {n: c * w for n, (c, w) in bag.items()})
            for bag in self.bags
        ]

    @property
    def copies(self):
        return [[(n, w) for n, (c, w) in bag.items() for _ in range(c)] for bag in self.bags]


def worlds(bags=2, size=6, counts=(1, 1, 2, 3)):
    def build(seed):
        rng = random.Random(seed)
        most_parents, lengths = rng.choice([1, 3]), rng.choice([[1], [1], [0, 0.5, 1, 2]])
        weights = rng.choice([[1], [0.25, 1, 2, 3.5]])
        nodes, edges = ["root"], []
        for number in range(rng.randint(2, 3 * size)):
            parents = dict.fromkeys(rng.choices(nodes[1:] or nodes, k=rng.randint(1, most_parents)))
            parents = ["root"] if rng.random() < 0.1 else parents
            edges += [(f"n{number}", parent, rng.choice(lengths)) for parent in parents]
            nodes.append(f"n{number}")
        return World(
            edges,
            [
                {
                    node: (rng.choice(counts), rng.choice(weights))
                    for node in rng.choices(nodes, k=rng.randint(1, size))
                }
                for _ in range(bags)
            ],
        )

    return st.integers(0, 2**32).map(build)


@pytest.mark.parametrize("steps_before_compiling", [math.inf, 0], ids=["interpreted", "compiled"])
@given(worlds(counts=[1, 1, 2, 3, 40]))
def test_every_measure_agrees_with_the_reference(steps_before_compiling, world):
    for measure in COLLECTION_MEASURES:
        expected = Reference(world.edges).score(measure, *world.copies)
        with patch("ifsm.base.compiled.STEPS_THAT_REPAY_IMPORT", steps_before_compiling):
            score = world.tree.similarity(*world.given, measure)
        assert score == pytest.approx(expected, nan_ok=True, abs=1e-9), measure


@settings(max_examples=100)
@given(worlds(size=5, counts=[1]), BETAS)
def test_bgm_is_the_best_order_of_visits(world, beta):
    expected = Reference(world.edges).bgm_by_every_order(*world.copies, beta)
    assert world.tree.similarity(*world.given, beta=beta) == pytest.approx(expected)


@settings(max_examples=150)
@given(worlds(size=5, counts=[1, 1, 2, 7, 45, 90]) | worlds(size=25), BETAS, st.booleans())
def test_bgm_with_many_copies_is_the_best_assignment(world, beta, skew):
    expected = Reference(world.edges).bgm(*world.copies, beta, skew)
    score = world.tree.similarity(*world.given, beta=beta, skew=skew)
    assert score == pytest.approx(expected, abs=1e-11)


@given(worlds(), BETAS)
def test_bgm_is_unchanged_when_all_counts_are_multiplied(world, beta):
    larger = [{n: (c * 1_000_003, w) for n, (c, w) in bag.items()} for bag in world.bags]
    expected = world.tree.similarity(*world.given, beta=beta)
    score = world.tree.similarity(*World(world.edges, larger).given, beta=beta)
    assert score == pytest.approx(expected)


@given(worlds())
def test_ogm_with_skew_takes_the_heaviest_best_match(world):
    expected = Reference(world.edges).ogm(*world.copies, skew=True)
    assert world.tree.similarity(*world.given, "ogm", skew=True) == pytest.approx(expected)


@given(worlds())
def test_rgm_combines_weights_as_asked(world):
    ways = {
        "max": max,
        "mean": lambda p, q: (p + q) / 2,
        "geometric": lambda p, q: math.sqrt(p * q),
        "harmonic": lambda p, q: 2 * p * q / (p + q),
    }
    for name, combine in ways.items():
        expected = Reference(world.edges).rgm(*world.copies, combine)
        assert world.tree.similarity(*world.given, "rgm", combine=name) == pytest.approx(expected)


@given(worlds(), st.sampled_from(["uniform", "idf", "ic"]), st.sampled_from(["edges", "ic"]))
def test_range_and_identity_hold_before_any_rounding(world, weights, depth):
    index = CollectionIndex(world.tree, world.given, weights=weights, depth=depth)
    first, second = world.given
    for measure in BOUNDED:
        assert index.similarity(first, first, measure) == 1, measure
        explanation = index.explain(first, second, measure)
        total = sum(match.share for match in explanation.forward.matches)
        assert 0 <= total <= 1 + 1e-12, measure
        assert total == pytest.approx(explanation.forward.score), measure


@given(worlds(), st.randoms(use_true_random=False))
def test_order_and_names_of_the_input_do_not_matter(world, rng):
    def shuffled(items):
        return rng.sample(list(items), len(items))

    nodes = dict.fromkeys(name for edge in world.edges for name in edge[:2])
    name = dict(zip(nodes, shuffled(nodes), strict=True))
    other = World(
        [(name[child], name[parent], weight) for child, parent, weight in shuffled(world.edges)],
        [{name[node]: value for node, value in shuffled(bag.items())} for bag in world.bags],
    )
    for measure in COLLECTION_MEASURES:
        expected = world.tree.similarity(*world.given, measure)
        assert other.tree.similarity(*other.given, measure) == pytest.approx(expected, nan_ok=True)


@given(worlds(), BETAS)
def test_bgm_lies_between_pgm_and_ogm(world, beta):
    pgm, bgm, ogm = (
        world.tree.similarity(*world.given, measure, **options)
        for measure, options in [("pgm", {}), ("bgm", {"beta": beta}), ("ogm", {})]
    )
    assert pgm <= bgm <= ogm


@settings(max_examples=20)
@given(worlds(bags=15, size=4), st.sampled_from(["none", "mean", "min", "max"]), st.integers(1, 3))
def test_search_and_scores_equal_scoring_every_pair(world, symmetry, topn):
    tree, bags = world.tree, world.given
    index = CollectionIndex(tree, bags)
    for measure in COLLECTION_MEASURES:
        scores = [index.similarity(bags[-1], bag, measure, symmetry=symmetry) for bag in bags]
        np.testing.assert_allclose(index.scores(bags[-1], measure, symmetry=symmetry), scores)
        hits = index.search(bags[-1], measure, topn, symmetry=symmetry)
        best = np.argsort(-np.array(scores), kind="stable")[:topn]
        assert [name for name, _ in hits] == best.tolist(), measure
        np.testing.assert_allclose([score for _, score in hits], np.take(scores, best))


@settings(max_examples=10)
@given(worlds(bags=4))
def test_a_matrix_holds_the_mean_of_both_directions(world):
    index = CollectionIndex(world.tree, world.given)
    for measure in COLLECTION_MEASURES:
        directed = np.array([index.scores(bag, measure, symmetry="none") for bag in world.given])
        chunks = np.vstack(list(index.matrix_chunks(measure)))
        for matrix in (index.matrix(measure), chunks):
            np.testing.assert_allclose(matrix, (directed + directed.T) / 2, atol=1e-9)


@given(worlds(bags=5))
def test_likelihood_is_its_formula_and_splits_exactly(world):
    index, reference = CollectionIndex(world.tree, world.given), Reference(world.edges)
    expected = [reference.likelihood(world.copies[0], bag, world.copies) for bag in world.copies]
    np.testing.assert_allclose(index.scores(world.given[0], "likelihood"), expected, atol=1e-9)
    explanation = index.explain(world.given[0], world.given[1], "likelihood")
    for side in (explanation.forward, explanation.backward):
        assert sum(match.share for match in side.matches) == pytest.approx(side.score, abs=1e-9)


@given(worlds(), st.sampled_from(list(CONCEPT_MEASURES)))
def test_best_match_average_takes_any_concept_measure(world, name):
    tree = world.tree
    between = partial(tree.similarity, measure=name)
    expected = Reference(world.edges).best_match_average(between, *world.copies)
    assert tree.similarity(*world.given, "bma", concept_measure=name) == pytest.approx(expected)


@settings(max_examples=20)
@given(worlds(bags=15, size=4), st.sampled_from(["ogm", "bgm", "pgm"]))
def test_the_first_queries_of_a_large_index_need_no_trees(world, measure):
    expected = CollectionIndex(world.tree, world.given).search(world.given[0], measure, 2)
    with patch("ifsm.measures.bags.ENTRIES_WORTH_TREES", 0):
        index = CollectionIndex(world.tree, world.given)
        assert index.search(world.given[0], measure, 2) == expected
    assert "trees" not in vars(index._bags)


@settings(max_examples=20)
@given(worlds(bags=25, size=2, counts=[1]), st.sampled_from(["bgm", "jaccard"]), st.integers(1, 4))
def test_a_ranking_counts_every_tie(world, measure, topn):
    index = CollectionIndex(world.tree, world.given)
    scores = index.scores(world.given[0], measure)[1:].tolist()
    ranking = index.ranking(0, measure, topn, is_id=True)
    assert [hit[:2] for hit in ranking] == index.neighbors(0, measure, topn)
    assert [ties for *_, ties in ranking] == [scores.count(score) - 1 for _, score, _ in ranking]
