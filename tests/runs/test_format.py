"""A change of layout fails here. `support/pinned.py` says what to do then."""

import json
import tarfile

import numpy as np
import pyarrow.parquet as pq
import pytest

import ifsm
from ifsm.model.tables import STAGE_OF_TABLE
from ifsm.store.manifest import FORMAT_VERSION
from support import pinned


def unpacked(version, folder):
    with tarfile.open(pinned.archive(version)) as tar:
        for member in filter(tarfile.TarInfo.isfile, tar):
            (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / member.name).write_bytes(tar.extractfile(member).read())
    return folder / "run"


def layout(folder):
    manifest = json.loads((folder / "manifest.json").read_text())
    found = {"manifest": list(manifest)}
    for step, record in manifest["stages"].items():
        found[step] = list(record)
        for name in record["files"]:
            path = folder / record["folder"] / name
            if path.suffix == ".npy":
                found[f"{step}/{name}"] = (np.load(path).dtype, np.load(path).ndim)
            else:
                found[f"{step}/{name}"] = {field.name: field.type for field in pq.read_schema(path)}
    return found


def test_a_folder_of_format_1_answers(tmp_path):
    model = ifsm.load(unpacked(1, tmp_path))
    surface = model.table("surface").select(["noun1", "verb", "noun2", "frequency"]).to_pylist()
    assert {tuple(row.values()) for row in surface} == set(pinned.TRIPLES)
    assert sum(model.table("abstract")["frequency"].to_pylist()) == pytest.approx(20)
    for table in STAGE_OF_TABLE:
        assert len(list(model.tables.rows(table, None)[1])) == len(model.table(table))

    assert model.similarity("dog.n.01", "cat.n.01", measure="path") == pytest.approx(1 / 5)
    assert 1 > model.similarity("wolves", "dog") > model.similarity("wolf", "truck")
    assert model.explain("wolf", "dog").score == pytest.approx(model.similarity("wolf", "dog"))
    assert model.most_similar("truck")
    assert model.disambiguate("dog", "chase", "cat")


def test_a_new_run_has_the_layout_of_its_format(tiny_world, tmp_path):
    kept = unpacked(FORMAT_VERSION, tmp_path / "kept")
    assert layout(pinned.build(tiny_world, tmp_path)) == layout(kept)
