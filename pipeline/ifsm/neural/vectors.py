"""The vectors of many texts, in 8 bits: shared out among workers, and kept in the cache."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise, starmap
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ifsm.base import digests
from ifsm.base.arrays import Floats, run_starts
from ifsm.base.notices import track
from ifsm.neural.encoder import MOST_PIECES, WIDTH, files_in, load_encoder
from ifsm.neural.memo import Memo, key_of

# About two seconds of work. Each text costs as much as some characters more.
CHARACTERS_IN_TASK, COST_OF_TEXT = 100_000, 30
# Hardly any number of a unit vector is beyond a quarter.
SCALE = 500

Stored = NDArray[np.int8]
Map = Callable[[Callable[..., Any], Iterable[tuple[Any, ...]]], Iterator[Any]]
"""As `starmap`, but the results may come in any order."""


def stored(vectors: Floats) -> Stored:
    return (SCALE * vectors).round().clip(-127, 127).astype(np.int8)


def restored(vectors: Stored) -> Floats:
    return vectors * np.float32(1 / SCALE)


@cache
def digest(folder: Path) -> str:
    return digests.of_value(list(map(digests.of_path, files_in(folder))))


def encoded(
    folder: Path, texts: Sequence[str], run: Map = starmap, reach: int = MOST_PIECES
) -> Stored:
    costs = np.cumsum([len(text) + COST_OF_TEXT for text in texts], dtype=np.int64)
    spans = list(pairwise([*run_starts(costs // CHARACTERS_IN_TASK).tolist(), len(texts)]))
    tasks = ((folder, start, texts[start:end], reach) for start, end in spans)
    vectors = np.zeros((len(texts), WIDTH), np.int8)
    for start, own in track(run(_encode, tasks), "encode", len(spans)):
        vectors[start : start + len(own)] = own
    return vectors


def remembered(folder: Path, texts: Sequence[str], run: Map = starmap) -> Stored:
    """For the lexicon's texts, which many models share. The cache holds no text itself."""
    keys, memo = list(map(key_of, texts)), Memo("vectors", digest(folder))
    known = memo.read(keys)
    if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
        new = dict(zip(missing, map(bytes, encoded(folder, [*missing.values()], run)), strict=True))
        known |= new
        memo.write(new)
    return np.frombuffer(b"".join(map(known.__getitem__, keys)), np.int8).reshape(-1, WIDTH)


def _encode(folder: Path, start: int, texts: Sequence[str], reach: int) -> tuple[int, Stored]:
    return start, stored(load_encoder(folder).vectors(texts, reach))
