"""Arrays, rows and tables come back as they were, however they were cut up on the way."""

import shutil
from dataclasses import dataclass
from unittest.mock import patch

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ifsm.base import array_files, compiled, digests, partitions
from ifsm.base.array_files import Packable, load_arrays, writing_arrays
from ifsm.base.arrays import Floats, Ragged, SortedIndex, Strings
from ifsm.base.sparse import matrix_of
from ifsm.base.weighted_rows import COARSE_LEVELS, FINE_LEVELS, LARGEST, encoded, joined
from ifsm.measures.features import shared_weight

COLUMNS = 5 * LARGEST
# Steps that just fit into 16 bits, and those that just do not.
FEATURES = st.integers(0, COLUMNS - 1) | st.sampled_from(
    [n * LARGEST + near for n in range(4) for near in (0, 1, 2)]
)
ROWS = st.lists(
    st.dictionaries(FEATURES, st.integers(1, LARGEST), max_size=6), min_size=1, max_size=5
)


@dataclass(frozen=True, eq=False)
class Sample(Packable):
    SELDOM_READ = ("names", "grid")

    rows: Ragged
    names: Strings
    grid: Floats


@pytest.mark.parametrize("most_packed", [0, 30, 10_000])
def test_arrays_written_in_parts_open_as_one_even_once_removed(tmp_path, monkeypatch, most_packed):
    monkeypatch.setattr(array_files, "MOST_BYTES_PACKED", most_packed)
    parts = [([[1, 2], []], ["é", ""]), ([], []), ([[3]], ["dog"])]
    with writing_arrays(Sample, tmp_path / "a") as writer:
        for rows, names in parts:
            grid = np.arange(3.0 * len(rows)).reshape(-1, 3)
            writer.add(Sample(Ragged.from_rows(rows), Strings.of(names), grid))
    assert (tmp_path / "a/grid.zst").exists() == (most_packed == 10_000)
    assert np.load(tmp_path / "a/rows.offsets.npy").tolist() == [0, 2, 2, 3]
    opened = load_arrays(Sample, tmp_path / "a")
    shutil.rmtree(tmp_path / "a")
    assert opened.rows.tolist() == [[1, 2], [], [3]]
    assert list(opened.names) == ["é", "", "dog"]
    assert opened.grid.tolist() == [[0, 1, 2], [3, 4, 5], [0, 1, 2]]
    assert not hasattr(opened, "other")


def stored(rows, levels):
    cells = np.array([(n, *cell) for n, row in enumerate(rows) for cell in row.items()], int)
    return encoded(matrix_of(*cells.reshape(-1, 3).T, (len(rows), COLUMNS)), 1, levels)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(ROWS, ROWS)
def test_fine_rows_are_kept_exactly(first, second):
    rows, found = first + second, joined([stored(own, FINE_LEVELS) for own in (first, second)])
    order = np.arange(len(rows))[::-1]
    matrix, shared = found.matrix(order, COLUMNS), shared_weight(found, order, 0 * order)
    for place, number in enumerate(order):
        row = rows[number]
        assert list(zip(*found.one(number), strict=True)) == sorted(row.items())
        assert dict(zip(matrix[[place]].indices, matrix[[place]].data, strict=True)) == row
        assert found.totals[number] == sum(row.values())
        assert shared[place] == sum(min(w, rows[0].get(f, 0)) for f, w in row.items())
    for steps in (0, compiled.STEPS_THAT_REPAY_IMPORT):  # in NumPy, and compiled
        with patch.object(compiled, "_interpreted_steps", steps):
            assert shared_weight(found, order, 0 * order).tolist() == shared.tolist()


def test_a_coarse_weight_is_near_the_true_one():
    weights = np.arange(1, LARGEST + 1)
    found = stored([dict(enumerate(weights.tolist()))], COARSE_LEVELS)
    assert found.codes.dtype == np.uint8
    assert (abs(found.one(0)[1] - weights) <= 1 + 0.016 * weights).all()


@pytest.mark.parametrize("key", ["number", "text"])
def test_ranges_hold_all_rows_of_a_key_together_and_in_order(tmp_path, monkeypatch, key):
    monkeypatch.setattr(partitions, "ROWS_AT_ONCE", 50)
    numbers = np.random.default_rng(0).zipf(1.3, 1000) % 300
    table = pl.DataFrame({"number": numbers}).with_columns(text=pl.format("word {}", "number"))
    frames = table.with_row_index().iter_slices(20)
    ranges = list(partitions.in_ranges(frames, pl.col(key), tmp_path))
    assert len(ranges) > 5 and not any(tmp_path.iterdir())
    assert sum(own[key].n_unique() for own in ranges) == table[key].n_unique()
    found = pl.concat(own.sort(key, "index") for own in ranges)
    assert found.equals(table.with_row_index().sort(key, "index"))


def test_a_remembered_digest_follows_its_file(tmp_path, monkeypatch):
    monkeypatch.setattr(digests, "SECONDS_TO_SETTLE", -1)
    for content in (b"one", b"three"):
        (tmp_path / "file").write_bytes(content)
        assert digests.of_path(tmp_path / "file") == digests.of_bytes(content)


@given(st.sets(st.text("ab é", max_size=4)), st.lists(st.text("ab é", max_size=4), max_size=5))
def test_sorted_strings_are_found_alike_by_bisection_and_by_dict(texts, wanted):
    ordered = sorted(texts)
    strings = Strings.of(ordered)
    index = SortedIndex(strings)
    for text in wanted:
        place = ordered.index(text) if text in texts else None
        assert strings.find(text) == index.find(text) == index.places.get(text) == place
        longer = [i for i, own in enumerate(ordered) if own.startswith(text)]
        assert [i for i, _ in strings.starting_with(text, 3)] == longer[:3]
