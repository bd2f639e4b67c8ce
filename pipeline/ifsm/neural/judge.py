"""An entailment model on ONNX Runtime: whether one short text follows from another."""

import json
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ifsm.base import digests
from ifsm.base.arrays import Floats
from ifsm.base.errors import DataError
from ifsm.base.notices import progress_bar
from ifsm.data.cache import downloaded
from ifsm.neural.hub import Published, fetched
from ifsm.neural.memo import Memo, key_of

KEY = "judge.model"
DEFAULT = "nli-deberta-v3-xsmall"
LABELS = ("contradiction", "entailment", "neutral")
WEIGHTS, TOKENIZER, CONFIG = "model.safetensors", "tokenizer.json", "config.json"
GRAPH, EMBEDDINGS = "graph.onnx", "embeddings.npy"
# Raise it when the graph changes, so that caches are written anew.
GRAPH_VERSION = 2
STATE, WIDTH = "state ", 384
MOST_PIECES = 64
PIECES_IN_BATCH = 256
PAIRS_BETWEEN_SAVES = 2_000
PUBLISHED = Published(
    f"cross-encoder/{DEFAULT}",
    "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    (WEIGHTS, TOKENIZER, CONFIG),
    megabytes=292,
)


def locate(model: str) -> Path:
    """The folder in the cache of the judge that a config names, converted for `judged`."""
    folder = Path(model).expanduser()
    if not folder.is_dir() and model in (DEFAULT, PUBLISHED.repository):
        return downloaded(f"{PUBLISHED.cache_name}-graph{GRAPH_VERSION}", "model", _fetch)
    files = [folder / name for name in PUBLISHED.files]
    if not all(file.is_file() for file in files):
        raise DataError(
            f"There is no judge {model!r}. Set {KEY} to {DEFAULT}, or to a folder with its "
            f"{WEIGHTS}, {TOKENIZER} and {CONFIG}."
        )
    name = f"judge-{digests.of_value(list(map(digests.of_path, files)))}-graph{GRAPH_VERSION}"
    return downloaded(name, "model", lambda entry: _convert(folder, entry / "model"))


class Judgements(NamedTuple):
    """A row for each premise and hypothesis."""

    logits: Floats
    """In the order of `LABELS`."""
    states: Floats
    """The mean of the pieces' states, which holds more of the words' meanings."""

    def signs(self) -> dict[str, Floats]:
        """As named columns, for a regression."""
        logits, odds = self.logits, np.exp(self.logits)
        return {
            **{f"{LABELS[i]}, log odds": logits[:, i] - logits[:, 2] for i in (0, 1)},
            **{LABELS[i]: odds[:, i] / odds.sum(axis=1) for i in (0, 1)},
            **{f"{STATE}{i}": own for i, own in enumerate(self.states.T)},
        }


def judged(folder: Path, pairs: Sequence[tuple[str, str]]) -> Judgements:
    keys = [key_of(json.dumps(pair)) for pair in pairs]
    memo = Memo("judgements", digests.of_path(folder))
    known = memo.read(keys)
    if missing := {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in known}:
        waiting = list(missing)
        with progress_bar("judge", len(waiting), "pair") as bar:
            for start in range(0, len(waiting), PAIRS_BETWEEN_SAVES):
                some, new = waiting[start : start + PAIRS_BETWEEN_SAVES], dict[bytes, bytes]()
                for rows, answers in _load(folder).batches([missing[key] for key in some]):
                    new.update(zip((some[row] for row in rows), map(bytes, answers), strict=True))
                    bar.update(len(rows))
                memo.write(new)
                known |= new
    table = np.frombuffer(b"".join(map(known.__getitem__, keys)), np.float16).astype(np.float32)
    return Judgements(*np.hsplit(table.reshape(-1, len(LABELS) + WIDTH), [len(LABELS)]))


def _fetch(entry: Path) -> None:
    download = fetched(PUBLISHED, KEY)
    _convert(download, entry / "model")
    shutil.rmtree(download.parent, ignore_errors=True)


def _convert(source: Path, target: Path) -> None:
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    from ifsm.neural import deberta

    try:
        config = json.loads((source / CONFIG).read_bytes())
        if config["id2label"] != {str(number): label for number, label in enumerate(LABELS)}:
            raise ValueError("Its labels differ.")
        Tokenizer.from_file(str(source / TOKENIZER))
        weights = load_file(source / WEIGHTS)
        embeddings = weights.pop(deberta.WORDS).astype(np.float16)
        graph = deberta.classifier(weights, config, MOST_PIECES)
    except Exception as error:  # Both libraries raise plain exceptions.
        raise DataError(
            f"The files in {source} are damaged, or are not those of {PUBLISHED.repository}. "
            f"Copy them again, or set {KEY} to {DEFAULT}."
        ) from error
    target.mkdir()
    np.save(target / EMBEDDINGS, embeddings)
    (target / GRAPH).write_bytes(graph.SerializeToString())
    shutil.copyfile(source / TOKENIZER, target / TOKENIZER)


class _Classifier:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Each core takes whole batches.
        slower = ["SkipLayerNormFusion"]
        try:
            self._session = onnxruntime.InferenceSession(
                folder / GRAPH, options, ["CPUExecutionProvider"], disabled_optimizers=slower
            )
        except Exception as error:  # It raises plain exceptions.
            raise DataError(
                f"The judge in {folder} cannot be loaded. Upgrade onnxruntime, or delete that "
                "folder to have it written again."
            ) from error
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        tokenizer.padding, tokenizer.truncation = None, Truncation(MOST_PIECES)
        self._tokenizer = tokenizer.compile()
        self._embeddings = np.load(folder / EMBEDDINGS, mmap_mode="r")

    def batches(self, pairs: Sequence[tuple[str, str]]) -> Iterator[tuple[list[int], Floats]]:
        """The indices of some pairs of one length, and the answers to them."""
        from joblib import cpu_count

        pieces = [list(self._tokenizer.encode(pair).ids) for pair in pairs]
        lengths, batches = list(map(len, pieces)), list[list[int]]()
        by_length = sorted(range(len(pairs)), key=lengths.__getitem__)
        for length, group in groupby(by_length, lengths.__getitem__):
            rows, size = list(group), PIECES_IN_BATCH // length
            batches += [rows[start : start + size] for start in range(0, len(rows), size)]
        threads = ThreadPoolExecutor(cpu_count())
        try:
            texts = ([pieces[row] for row in rows] for rows in batches)
            yield from zip(batches, threads.map(self._answers, texts), strict=True)
        finally:
            threads.shutdown(cancel_futures=True)

    def _answers(self, texts: list[list[int]]) -> Floats:
        length = len(texts[0])
        offsets, (i, j) = np.arange(1 - length, length), np.indices((length, length))
        given = {
            "embeddings": self._embeddings[np.array(texts)].astype(np.float32),
            "offsets": offsets + MOST_PIECES,
            "by_query": i * len(offsets) + (i - j - offsets[0]),
            "by_key": j * len(offsets) + (i - j - offsets[0]),
        }
        answers: Floats = self._session.run(None, given)[0].astype(np.float16)
        return answers


_load = lru_cache(maxsize=1)(_Classifier)
