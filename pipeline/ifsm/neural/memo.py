"""A model's answers, kept in the cache under hashes of the questions, so that it holds no text.

A cache that is read-only, full or damaged only costs time.
"""

import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from hashlib import blake2b
from pathlib import Path

from ifsm.data.cache import cache_folder

KEYS_IN_QUERY = 900
SECONDS_FOR_LOCK = 30


_in_memory: dict[Path, dict[bytes, bytes]] | None = None


def write_nothing() -> None:
    """From now on this process keeps new answers to itself."""
    global _in_memory
    _in_memory = {}


def key_of(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=16).digest()


class Memo:
    def __init__(self, table: str, digest: str) -> None:
        self._table, self._path = table, cache_folder() / f"{table}-{digest}.sqlite"

    def read(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        own = (_in_memory or {}).get(self._path, {})
        known = {key: own[key] for key in keys if key in own}
        if not self._path.exists():
            return known
        with suppress(sqlite3.Error), self._opened() as store:
            for start in range(0, len(keys), KEYS_IN_QUERY):
                some = keys[start : start + KEYS_IN_QUERY]
                query = f"SELECT * FROM {self._table} WHERE key IN ({','.join('?' * len(some))})"
                known.update(store.execute(query, some))
        return known

    def write(self, answers: Mapping[bytes, bytes]) -> None:
        if _in_memory is not None:
            _in_memory.setdefault(self._path, {}).update(answers)
            return
        with suppress(sqlite3.Error), self._opened() as store:
            store.execute(f"CREATE TABLE IF NOT EXISTS {self._table} (key BLOB PRIMARY KEY, value)")
            store.executemany(f"INSERT OR IGNORE INTO {self._table} VALUES (?, ?)", answers.items())
            store.commit()

    def _opened(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(self._path, SECONDS_FOR_LOCK))
