"""The vectors of many texts, in 8 bits: shared out among workers, and kept in the cache."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import cache
from hashlib import blake2b
from itertools import starmap
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ifsm.base import digests
from ifsm.base.arrays import Floats
from ifsm.base.notices import track
from ifsm.data.cache import cache_folder
from ifsm.neural.encoder import WIDTH, files_in, load_encoder

TEXTS_IN_TASK = 1_000
KEYS_IN_QUERY = 900
SECONDS_FOR_LOCK = 30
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


def encoded(folder: Path, texts: Sequence[str], run: Map = starmap) -> Stored:
    starts, vectors = range(0, len(texts), TEXTS_IN_TASK), np.zeros((len(texts), WIDTH), np.int8)
    tasks = ((folder, start, texts[start : start + TEXTS_IN_TASK]) for start in starts)
    for start, own in track(run(_encode, tasks), "encode", len(starts)):
        vectors[start : start + len(own)] = own
    return vectors


def remembered(folder: Path, texts: Sequence[str], run: Map = starmap) -> Stored:
    """For the lexicon's texts, which many models share. The cache holds no text itself."""
    keys = [blake2b(text.encode(), digest_size=16).digest() for text in texts]
    path, known = cache_folder() / f"vectors-{digest(folder)}.sqlite", dict[bytes, bytes]()
    # A cache that is read-only, full or damaged only costs time.
    with suppress(sqlite3.Error), closing(sqlite3.connect(path, SECONDS_FOR_LOCK)) as store:
        for start in range(0, len(keys), KEYS_IN_QUERY):
            some = keys[start : start + KEYS_IN_QUERY]
            marks = ",".join("?" * len(some))
            known.update(store.execute(f"SELECT * FROM vectors WHERE key IN ({marks})", some))
    if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
        new = dict(zip(missing, map(bytes, encoded(folder, [*missing.values()], run)), strict=True))
        known |= new
        with suppress(sqlite3.Error), closing(sqlite3.connect(path, SECONDS_FOR_LOCK)) as store:
            store.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", new.items())
            store.commit()
    return np.frombuffer(b"".join(map(known.__getitem__, keys)), np.int8).reshape(-1, WIDTH)


def _encode(folder: Path, start: int, texts: Sequence[str]) -> tuple[int, Stored]:
    return start, stored(load_encoder(folder).vectors(texts))
