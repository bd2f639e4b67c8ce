"""What a matrix of scores says: retrieval against labels, and Ganesan et al.'s rank distances.

A matrix has a row for each query. NaN marks a collection that the query does not rank: itself.
"""

import numpy as np

from ifsm.base.arrays import Flags, Floats, Ints, ratio


def orders(scores: Floats) -> Ints:
    """Each row's columns from the best. Ties follow one shuffle, as files are often sorted."""
    shuffle = np.random.default_rng(0).permutation(scores.shape[1])
    order = shuffle[np.argsort(-scores[:, shuffle], axis=1, kind="stable")]
    return order[:, : np.count_nonzero(~np.isnan(scores[0]))]


def retrieval(relevant: Flags, top: int) -> dict[str, Floats]:
    """Each query's figures, from whether each of its results, the best first, is relevant."""
    ranks = np.arange(1, relevant.shape[1] + 1)
    precisions = relevant * relevant.cumsum(axis=1) / ranks
    return {
        "mean average precision": ratio(precisions.sum(axis=1), relevant.sum(axis=1)),
        "mean reciprocal rank": (relevant / ranks).max(axis=1),
        f"precision at {top}": relevant[:, :top].mean(axis=1),
    }


def displacements(reference: Ints, other: Ints) -> Ints:
    """How many ranks each of the reference's results falls in the other order."""
    ranks = np.zeros((len(other), other.max() + 1), np.int32)
    places = np.arange(other.shape[1], dtype=np.int32)
    np.put_along_axis(ranks, other, places[None], axis=1)
    moves: Ints = np.take_along_axis(ranks, reference, axis=1) - places
    return moves


def top_k_curve(moves: Ints) -> Floats:
    """Figure 8: the mean top-K distance for each K from 1."""
    falls: Floats = moves.clip(min=0).mean(axis=0)
    return np.cumsum(falls) / np.arange(1, len(falls) + 1)


def window_curve(moves: Ints, size: int) -> Floats:
    """Figure 9: the mean distance in the window of `size` ranks from each rank."""
    return np.convolve(np.abs(moves).mean(axis=0), np.ones(size) / size, "valid")
