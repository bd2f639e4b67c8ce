"""Short digests that tell whether files or settings have changed."""

import hashlib
import json
import time
from functools import lru_cache
from pathlib import Path
from typing import Any

FILES_REMEMBERED = 1_000
# A file that has just changed may change again within one tick of its file system's clock.
SECONDS_TO_SETTLE = 3


def of_bytes(content: bytes) -> str:
    """The same as `of_path` gives for a file with this content."""
    return hashlib.sha256(content).hexdigest()[:16]


def of_value(value: Any) -> str:
    """The digest of anything that JSON can hold."""
    return of_bytes(json.dumps(value, sort_keys=True).encode())


def of_path(path: Path) -> str:
    """The digest of a file's content, or of the names and contents of a folder's files."""
    if path.is_dir():
        inside = (item for item in path.iterdir() if item.name != "__pycache__")
        return of_value({item.name: of_path(item) for item in inside})
    status = path.stat()
    if time.time() - status.st_ctime < SECONDS_TO_SETTLE:
        return _of_file.__wrapped__(path, ())
    return _of_file(
        path, (status.st_dev, status.st_ino, status.st_size, status.st_ctime_ns, status.st_mtime_ns)
    )


@lru_cache(maxsize=FILES_REMEMBERED)
def _of_file(path: Path, status: tuple[int, ...]) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:16]
