"""The pretrained encoder: where it comes from, and what it gives."""

import shutil

import huggingface_hub
import numpy as np
import pytest

import ifsm
from ifsm.neural import vectors
from ifsm.neural.encoder import MINILM, TOKENIZER, load_encoder, locate
from ifsm.stages.steps import encode


@pytest.fixture(scope="module")
def folder():
    return locate(MINILM.name)


def test_texts_that_mean_alike_point_alike(folder):
    car, automobile, banana = load_encoder(folder).vectors(["car", "automobile", "banana"])
    assert car @ car == pytest.approx(1) and car @ automobile > 0.8 > 0.5 > car @ banana


def test_a_vector_does_not_depend_on_the_texts_beside_it(folder):
    vectors = load_encoder(folder).vectors
    assert np.array_equal(vectors(["row"])[0], vectors(["a much longer text", "row", "tuple"])[1])


def test_the_tables_do_not_depend_on_the_jobs(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(encode, "TERMS_IN_PART", 20)
    one, two = (
        tiny.run("default", tmp_path / str(n), corpus=tiny.text, until="termhood", jobs=n)
        for n in (1, 2)
    )
    for table in ("vectors", "termhood"):
        assert one.table(table).to_pylist() == two.table(table).to_pylist() != []


def test_a_config_names_a_folder_or_turns_it_off(folder, tiny, tmp_path):
    def termhood(model):
        out, overrides = tmp_path / "run", {"encoder.model": model}
        built = tiny.run("default", out, corpus=tiny.text, overrides=overrides, until="termhood")
        return built.table("termhood")

    assert termhood(shutil.copytree(folder, tmp_path / "copy")) == termhood(MINILM.name)
    assert "near the domain" in termhood(MINILM.name).column_names
    assert "near the domain" not in termhood("").column_names


def test_without_a_network_the_error_says_what_to_do(tmp_path, monkeypatch):
    def offline(*_, **__):
        raise ConnectionError

    monkeypatch.setenv("IFSM_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    with pytest.raises(ifsm.DataError, match=r'encoder\.model=FOLDER.*encoder\.model=""'):
        locate(MINILM.name)
    assert not (tmp_path / MINILM.cache_name).exists()


def test_a_folder_that_holds_no_encoder_is_refused(tmp_path):
    with pytest.raises(ifsm.DataError, match="There is no encoder"):
        locate(str(tmp_path))
    for name in (TOKENIZER, "model.onnx"):
        (tmp_path / name).write_text("damaged")
    with pytest.raises(ifsm.DataError, match="cannot be loaded"):
        load_encoder(locate(str(tmp_path)))


def test_the_cache_gives_the_same_vectors_and_may_be_damaged(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("IFSM_CACHE", str(tmp_path))
    texts, asked = ["row", "tuple", "row"], []

    def run(function, tasks):
        for task in tasks:
            asked.extend(task[2])
            yield function(*task)

    first, second = (vectors.remembered(folder, texts, run) for _ in range(2))
    assert asked == ["row", "tuple"]
    [store] = tmp_path.iterdir()
    assert b"tuple" not in store.read_bytes()
    store.write_bytes(b"damaged" * 999)
    for found in (first, second, vectors.remembered(folder, texts)):
        assert np.array_equal(found, vectors.encoded(folder, texts))


def test_a_word_is_read_in_its_sentence(folder):
    encoder = load_encoder(folder)
    shore, lender = encoder.vectors(["the sloping land beside a river", "a lender of money"])
    wet, dry = (encoder.read([start, "bank"])[1][1] for start in ("a muddy river", "a savings"))
    assert wet @ (shore - lender) > dry @ (shore - lender) + 0.1
