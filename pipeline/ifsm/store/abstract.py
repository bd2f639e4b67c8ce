"""The filtered subject-verb-object triples, as what they say about any three concepts."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ifsm.base.arrays import Floats, Ints, found_at, ratio
from ifsm.store.schemas import SLOTS

# Below the group of a concept that has none.
OPEN = -2
BITS = 21
SLOT_OF = {"subject": "noun1", "object": "noun2"}
# Added to what is seen and to what is expected, so that little evidence says little.
PRIOR_FREQUENCY = 0.3


@dataclass(frozen=True, eq=False)
class AbstractTriples:
    group_of: Ints
    keys: Ints
    """Sorted, as `triple_keys` makes them."""
    frequency: Floats
    """For each key, and then a 0 for all others."""

    def lift(self, concepts: Mapping[str, Ints]) -> Floats:
        """How many times commoner the groups in some slots are together than by chance."""
        groups = {slot: self.group_of[own] for slot, own in concepts.items()}
        total = self._seen({})
        expected = total * np.prod([ratio(self._seen({s: g}), total) for s, g in groups.items()], 0)
        lift: Floats = (self._seen(groups) + PRIOR_FREQUENCY) / (expected + PRIOR_FREQUENCY)
        return lift

    def _seen(self, groups: Mapping[str, Ints]) -> Floats:
        return self.frequency[found_at(self.keys, triple_keys(groups))]


def triple_keys(groups: Mapping[str, Ints]) -> Ints:
    """The slots that are not given are summed over."""
    keys = np.zeros(1, np.int64)
    for slot in SLOTS:
        keys = keys << BITS | groups.get(slot, OPEN) - OPEN
    return keys
