"""The entailment model: where it comes from, and what it answers."""

import huggingface_hub
import numpy as np
import pytest

import ifsm
from ifsm.neural import judge
from ifsm.neural.judge import DEFAULT, LABELS, PUBLISHED, WIDTH, locate

PAIRS = [
    ("This is a dog.", "This is a cat."),
    ("This is a dog.", "This is an animal."),
    ("A man is walking.", "A man is walking to his sister's house."),
    ("This is a row.", "This is a tuple."),
    ("This is a car.", "This is a vehicle."),
]


def judged(folder, pairs):
    return np.hstack(judge.judged(folder, pairs))


@pytest.fixture(scope="module")
def folder():
    return locate(DEFAULT)


@pytest.fixture(autouse=True)
def empty_cache(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("IFSM_CACHE", str(tmp_path))


def test_the_labels_are_sensible(folder):
    assert tuple(LABELS[best] for best in judged(folder, PAIRS)[:3, :3].argmax(axis=1)) == LABELS


def test_an_answer_does_not_depend_on_its_batch(folder, tmp_path, monkeypatch):
    together = judged(folder, PAIRS)
    monkeypatch.setenv("IFSM_CACHE", str(tmp_path / "missing"))
    alone = np.concatenate([judged(folder, [pair]) for pair in PAIRS])
    assert alone == pytest.approx(together, abs=0.005)


def test_long_texts_are_cut_and_empty_ones_are_judged(folder):
    long, longer, empty = judged(folder, [("dog " * n, "") for n in (100, 200, 0)])
    assert np.array_equal(long, longer) and np.isfinite(empty).all()
    assert judged(folder, []).shape == (0, 3 + WIDTH)


def test_the_cache_answers_without_the_model_and_holds_no_text(folder, tmp_path, monkeypatch):
    first = judged(folder, PAIRS * 2)
    [store] = tmp_path.iterdir()
    assert b"tuple" not in store.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(judge, "_load", None)
        assert np.array_equal(judged(folder, PAIRS[::-1]), first[:4:-1])
    store.write_bytes(b"damaged" * 999)
    assert np.array_equal(judged(folder, PAIRS * 2), first)


def test_an_interrupted_call_resumes(folder, monkeypatch):
    load, loads = judge._load, []

    def interrupted_once(folder):
        loads.append(folder)
        if len(loads) == 3:
            raise KeyboardInterrupt
        return load(folder)

    monkeypatch.setattr(judge, "PAIRS_BETWEEN_SAVES", 2)
    monkeypatch.setattr(judge, "_load", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        judged(folder, PAIRS)
    assert len(judged(folder, PAIRS)) == 5 and len(loads) == 4


def test_a_folder_that_holds_no_judge_is_refused(tmp_path):
    with pytest.raises(ifsm.DataError, match="There is no judge"):
        locate(str(tmp_path))
    for name in PUBLISHED.files:
        (tmp_path / name).write_text("damaged")
    with pytest.raises(ifsm.DataError, match="are damaged"):
        locate(str(tmp_path))


def test_without_a_network_the_error_says_what_to_do(monkeypatch):
    def offline(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    with pytest.raises(ifsm.DataError, match=r"judge\.model=FOLDER"):
        locate(DEFAULT)
