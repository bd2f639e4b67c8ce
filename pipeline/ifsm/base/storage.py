"""Writing files so that no reader sees half of one."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

UNFINISHED_SUFFIX = ".unfinished"
UNFINISHED_FILES = f".*.{'[0-9a-f]' * 8}{UNFINISHED_SUFFIX}"


@contextmanager
def replacing(path: Path, like: Path | None = None) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` once it is whole and on disk.

    It gets the permissions of the file that it is `like`.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.{os.urandom(4).hex()}{UNFINISHED_SUFFIX}")
    try:
        with unfinished.open("wb") as stream:
            if like:
                unfinished.chmod(like.stat().st_mode)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def write_json(value: Any, path: Path) -> None:
    with replacing(path) as stream:
        stream.write(json.dumps(value, indent=2).encode() + b"\n")
