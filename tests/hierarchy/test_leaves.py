from dataclasses import astuple

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from ifsm.base.arrays import Ragged
from ifsm.hierarchy.dag import Dag
from ifsm.hierarchy.leaves import with_leaves


@settings(max_examples=20)
@given(st.data(), st.integers(1, 8), st.integers(1, 4))
def test_adding_leaves_equals_building_anew(data, old, new):
    def parents_below(limit):
        return sorted(data.draw(st.sets(st.integers(0, limit - 1), min_size=1)))

    inner = [[], *map(parents_below, range(1, old))]
    leaves = [parents_below(old) for _ in range(new)]
    extended = with_leaves(Dag.from_parents(inner, []), Ragged.from_rows(leaves))
    np.testing.assert_equal(astuple(extended), astuple(Dag.from_parents(inner + leaves, [])))
