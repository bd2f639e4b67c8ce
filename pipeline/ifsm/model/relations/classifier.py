"""The chance of each relation for a pair: a multinomial regression over its signs.

A pair is read in both orders, and the two sums are added with broader and narrower exchanged. So
synonyms are symmetric, and broader is the inverse of narrower, whatever the weights.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from ifsm.base.arrays import Floats
from ifsm.base.fitted import CONSTANT, fitted
from ifsm.english.statements import assertion
from ifsm.model.links import INVERSE, NONE, RELATIONS
from ifsm.model.relations.signs import Signs
from ifsm.neural import judge

OUTCOMES = (*RELATIONS, NONE)
INVERTED = [OUTCOMES.index(INVERSE.get(name, name)) for name in OUTCOMES]
PLAIN, JUDGED = "plain", "judged"

Weights = Mapping[str, Sequence[float]]
"""For each sign, a number for each of `OUTCOMES`."""


@cache
def fitted_weights() -> Mapping[str, Any]:
    """`PLAIN` and `JUDGED`, which also has the judge's signs."""
    return fitted(__file__)


def chances(weights: Weights, signs: Signs) -> Floats:
    """A row for each pair. `signs` has the pairs, and then the same in the other order."""
    names = [name for name in weights if name != CONSTANT]
    table = np.array([signs[name] for name in names]).T
    forward, back = np.split(table @ [weights[name] for name in names] + weights[CONSTANT], 2)
    odds = np.exp((total := forward + back[:, INVERTED]) - total.max(axis=1, keepdims=True))
    found: Floats = odds / odds.sum(axis=1, keepdims=True)
    return found


def signs_of_judge(model: str, terms: Sequence[tuple[str, str, str]]) -> Signs:
    """For each term, another, and their part of speech."""
    texts = [(assertion(term, pos), assertion(other, pos)) for term, other, pos in terms]
    return judge.judged(judge.locate(model), texts).signs()
