"""A model is the same whether it is built whole or in ranges, with the cache or without."""

from itertools import combinations

import numpy as np
import pytest

import ifsm
from ifsm.base import arrow as tables
from ifsm.base import partitions, sparse
from ifsm.features import spaces
from ifsm.stages import plan
from ifsm.stages import source_steps as source
from ifsm.stages.steps import terms
from ifsm.store import surface
from support.tiny import World

TABLES = ("surface", "relations", "terms", "filtered", "senses", "inferred")


@pytest.fixture
def build(tiny_world, tmp_path):
    corpus = [tiny_world.text, tiny_world.triples]
    return lambda name: tiny_world.run("default", tmp_path / name, corpus=corpus)


def scores(model):
    return model.similarities(combinations(list(model)[::3], 2))


def test_ranges_give_the_model_that_whole_tables_do(build, monkeypatch):
    whole = build("whole")
    monkeypatch.setattr(partitions, "ROWS_AT_ONCE", 40)
    monkeypatch.setattr(partitions, "RANGES", 6)
    monkeypatch.setattr(sparse, "ENTRIES_AT_ONCE", 1000)
    monkeypatch.setattr(tables, "ROWS_IN_GROUP", 20)
    monkeypatch.setattr(tables, "PARTS_SUMMED_AT_ONCE", 2)
    monkeypatch.setattr(terms, "PARTS_AT_ONCE", 2)
    monkeypatch.setattr(surface, "TRIPLES_AT_ONCE", 7)
    cut = build("cut")
    for name in TABLES:
        assert cut.table(name).to_pylist() == whole.table(name).to_pylist()
    assert np.array_equal(scores(cut), scores(whole), equal_nan=True)
    for word in ("dog", "cat", "farmer"):
        assert cut.sketch(word, top=None) == whole.sketch(word, top=None)
        assert cut.concordance(word, per_page=None) == whole.concordance(word, per_page=None)
        assert cut.features(word, top=None) == whole.features(word, top=None)


def test_another_file_costs_only_its_own_vectors(tiny_world, tmp_path):
    (more := tmp_path / "more.txt").write_text(
        "\n".join(f"The zorbo saw {n} geese." for n in range(2, 9))
    )
    first = tiny_world.run("default", tmp_path / "grown", corpus=[tiny_world.text])
    known = first.manifest.stages["encode"].counts["terms"]
    grown, fresh = (
        tiny_world.run("default", tmp_path / name, corpus=[tiny_world.text, more])
        for name in ("grown", "fresh")
    )
    counts = grown.manifest.stages["encode"].counts
    assert counts["vectors reused"] == known < counts["terms"]
    for name in (*TABLES, "vectors"):
        assert grown.table(name).to_pylist() == fresh.table(name).to_pylist()
    assert np.array_equal(scores(grown), scores(fresh), equal_nan=True)


def test_the_cache_changes_no_score(build, monkeypatch):
    cached = scores(build("cached"))
    monkeypatch.setattr(plan, "_is_usual", lambda *_: False)
    assert np.array_equal(scores(build("anew")), cached, equal_nan=True)
    # Every word is mixed anew, and none keeps the dictionary's row.
    monkeypatch.setattr(spaces, "LEAST_CHANGE", -1)
    assert scores(build("mixed")) == pytest.approx(cached, abs=1e-3, nan_ok=True)


def test_only_the_usual_rows_are_cached_and_a_folder_needs_none(tmp_path, monkeypatch):
    world = World(tmp_path)
    first = world.run("default", tmp_path / "first")
    entries = set(world.cache.glob("features-*/"))
    (own := tmp_path / "terms.csv").write_text("term,parent\nzorbo,dog.n.01\n")
    for number, changes in enumerate(({"features.glosses.keep": 7}, {"lexicon.terms": [str(own)]})):
        world.run("default", tmp_path / str(number), overrides=changes)
    assert len(entries) == 6 and set(world.cache.glob("features-*/")) == entries
    world.cache.rename(tmp_path / "gone")
    monkeypatch.setenv("IFSM_CACHE", str(world.cache))
    assert np.array_equal(scores(ifsm.load(first.folder)), scores(first), equal_nan=True)
    assert not world.cache.exists()


def test_a_second_process_fills_the_cache_to_the_same_effect(tmp_path, tiny_world):
    beside = World(tmp_path).run("default", tmp_path / "beside", jobs=2)
    alone = tiny_world.run("default", tmp_path / "alone")
    assert np.array_equal(scores(beside), scores(alone), equal_nan=True)


def test_a_cache_that_cannot_grow_stops_no_run(build, monkeypatch):
    def refuse(*_):
        raise ifsm.DataError("The cache cannot be filled.")

    expected = scores(build("cached"))
    monkeypatch.setattr(source, "cached", refuse)
    assert np.array_equal(scores(build("read-only")), expected, equal_nan=True)
