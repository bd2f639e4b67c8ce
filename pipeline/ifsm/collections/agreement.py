"""How far two rankings lie apart (Ganesan et al., section 5.1.1)."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from ifsm.base.arrays import Floats, Ints
from ifsm.base.errors import InputError


@dataclass(frozen=True)
class Agreement:
    """Mean distances, in ranks, of one measure's ranking from a reference measure's."""

    reference: str
    measure: str
    top_distance: float
    window_distance: float


def top_k_distance(reference: Sequence[Hashable], other: Sequence[Hashable], k: int) -> float:
    """How many ranks the reference's first `k` fall in `other`, on average. Rises count 0.

    >>> top_k_distance("ABCDE", "BADCE", 5)
    0.4
    """
    return distances(_moves(reference, other), 1, k)[0]


def window_distance(
    reference: Sequence[Hashable], other: Sequence[Hashable], start: int, k: int
) -> float:
    """How many ranks the reference's `k` from rank `start` move in `other`, on average.

    >>> window_distance("ABCDE", "ABDCE", start=3, k=2)
    1.0
    """
    return distances(_moves(reference, other), start, k)[1]


def distances(moves: Ints, start: int, k: int) -> tuple[float, float]:
    """The mean top-K and window distances, given the `displacements`."""
    if not (k >= 1 and start >= 1 and start + k - 1 <= moves.shape[1]):
        raise InputError(
            f"A ranking of {moves.shape[1]:,} has no {k} ranks from rank {start}. "
            "Choose a smaller window that starts at 1 or later."
        )
    window = moves[:, start - 1 : start - 1 + k]
    return float(moves[:, :k].clip(min=0).mean()), float(np.abs(window).mean())


def displacements(reference: Ints, other: Ints) -> Ints:
    """How many ranks each of the reference's results falls in `other`. A row is one ranking."""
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


def _moves(reference: Sequence[Hashable], other: Sequence[Hashable]) -> Ints:
    rank_of = {item: rank for rank, item in enumerate(other)}
    if not len(reference) == len(other) == len(rank_of) or rank_of.keys() != set(reference):
        raise InputError("Both rankings must hold the same items, each once.")
    return np.array([[rank_of[item] - rank for rank, item in enumerate(reference)]])
