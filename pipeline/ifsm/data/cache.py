"""The user's cache, which mends itself, and which several processes may fill at once."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from ifsm.base.errors import DataError, cause_and_fix
from ifsm.base.locks import exclusive
from ifsm.base.notices import notify
from ifsm.base.storage import UNFINISHED_SUFFIX
from ifsm.data import cache_records, eviction

Fill = Callable[[Path], None]


class Entry(NamedTuple):
    """What `cached` takes."""

    name: str
    fill: Fill
    module: str

    def exists(self) -> bool:
        return (cache_folder() / self.name).exists()


def cache_folder() -> Path:
    chosen = os.environ.get("IFSM_CACHE")
    return Path(chosen).expanduser().resolve() if chosen else user_cache_path("ifsm")


def cached(name: str, fill: Fill, module: str) -> Path:
    """The folder `name`, which `fill` compiles if it is missing or damaged.

    The name ends in a digest that covers the code of `module`. The folder stays for as long as
    that code is installed.
    """
    entry = cache_folder() / name
    eviction.note_use(entry, module)  # first, so that nothing evicts it once it is checked
    _ensure(entry, cache_records.WHOLE, fill)
    eviction.note_use(entry, module)
    eviction.evict_if_due(entry.parent)
    return entry


def downloaded(name: str, part: str, fill: Fill) -> Path:
    """A file or folder in the download `name`, which `fill` fetches if that is missing or damaged.

    Only this part is checked, as a download may have many thousands of files.
    """
    entry = cache_folder() / name
    with suppress(OSError):
        if cache_records.adopt(entry, part):
            return entry / part
    _ensure(entry, part, fill)
    return entry / part


def _ensure(entry: Path, part: str, fill: Fill) -> None:
    try:
        if not cache_records.fault(entry, part):
            return
        entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        waiting = f"Waiting for another process that is preparing {entry}."
        with exclusive(eviction.lock_of(entry), waiting):
            if fault := cache_records.fault(entry, part):
                if entry.exists():
                    notify(f"Mending the cache: {fault}.")
                _fill(entry, part, fill)
    except OSError as error:
        raise DataError(
            f"The cache in {entry.parent} cannot be filled: {cause_and_fix(error)}, or set "
            "IFSM_CACHE to another folder."
        ) from error


def _fill(entry: Path, part: str, fill: Fill) -> None:
    unfinished = entry.with_name(entry.name + UNFINISHED_SUFFIX)
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir(mode=0o700)
    try:
        fill(unfinished)
        if not (unfinished / part).exists():
            raise DataError(f"The download lacks {part}. Set IFSM_CHANNEL to another mirror.")
        # The parts beside the wanted one are recorded now too, while they are known to be whole.
        wanted = Path(part)
        others = (unfinished / wanted.parent).iterdir() if wanted.name else [unfinished]
        for path in list(others):
            cache_records.record(unfinished, path.relative_to(unfinished).as_posix())
        if entry.exists():
            _move_files(unfinished, entry)
        else:
            unfinished.rename(entry)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)


def _move_files(source: Path, target: Path) -> None:
    """One by one, so that other processes never miss a file. The records go last."""
    target.mkdir(mode=0o755, exist_ok=True)
    for path in sorted(source.iterdir(), key=lambda path: path.name == cache_records.FOLDER):
        if path.is_dir():
            _move_files(path, target / path.name)
        else:
            path.replace(target / path.name)
