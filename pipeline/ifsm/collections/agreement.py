"""How far two rankings lie apart (Ganesan et al., section 5.1.1)."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from ifsm.base.arrays import Ints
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
    return distances(_ranks_in(other, reference), 1, k)[0]


def window_distance(
    reference: Sequence[Hashable], other: Sequence[Hashable], start: int, k: int
) -> float:
    """How many ranks the reference's `k` from rank `start` move in `other`, on average."""
    return distances(_ranks_in(other, reference), start, k)[1]


def distances(ranks: Ints, start: int, k: int) -> tuple[float, float]:
    """Both distances, given each item's other rank, from 0, in the reference's order."""
    if not (k >= 1 and start >= 1 and start + k - 1 <= len(ranks)):
        raise InputError(
            f"A ranking of {len(ranks):,} has no {k} ranks from rank {start}. "
            "Choose a smaller window that starts at 1 or later."
        )
    moves = ranks[: start + k - 1] - np.arange(start + k - 1)
    return float(moves[:k].clip(min=0).mean()), float(np.abs(moves[start - 1 :]).mean())


def _ranks_in(ranking: Sequence[Hashable], items: Sequence[Hashable]) -> Ints:
    rank_of = {item: rank for rank, item in enumerate(ranking)}
    if not len(items) == len(ranking) == len(rank_of) or rank_of.keys() != set(items):
        raise InputError("Both rankings must hold the same items, each once.")
    return np.array([rank_of[item] for item in items])
