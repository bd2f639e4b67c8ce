"""The features as one labelled sparse matrix."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from ifsm.base.arrays import Ints
from ifsm.base.sparse import Matrix
from ifsm.store.arrays import Space


@dataclass(frozen=True, eq=False)
class FeatureMatrix:
    matrix: Matrix
    """A SciPy `csr_array` of weights."""
    rows: list[str]
    columns: list[str]
    """The label of each feature."""
    sources: list[str]
    """The source of each feature."""
    keys: list[str]
    """With its source, each names its feature in every model."""


def feature_matrix(spaces: dict[str, Space], terms: Ints, names: list[str]) -> FeatureMatrix:
    """Only features that some of the terms have get a column."""
    blocks, columns, sources, keys = [], [], [], []
    for source, space in spaces.items():
        rows = space.matrix(space.row_of[terms], len(space.labels))
        used, column = np.unique(rows.indices, return_inverse=True)
        weights = rows.data * np.float32(space.unit[0])
        blocks.append(csr_array((weights, column, rows.indptr), shape=(len(terms), len(used))))
        columns += list(space.labels.take(used))
        keys += list(space.keys.take(used))
        sources += [source] * len(used)
    return FeatureMatrix(hstack(blocks, format="csr"), names, columns, sources, keys)
