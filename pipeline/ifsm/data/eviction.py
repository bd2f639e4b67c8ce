"""Dropping what no installed version uses from the cache. Finished downloads always stay.

Each installation that uses a compiled entry leaves a claim in it: the digests of the source files
that the entry's name stands for. The claim lapses when those files change or go.
"""

import json
import re
import shutil
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ifsm.base import code, digests
from ifsm.base.locks import exclusive_if_free, hold, remove_unless_held
from ifsm.base.storage import UNFINISHED_SUFFIX, write_json
from ifsm.data import cache_records

DAY = 24 * 60 * 60
# An installation in a container or on another machine cannot be seen from here, but its use can.
DAYS_KEPT_UNCLAIMED = 7
# The name also stands for data, such as an edition of the user's own, which may be long gone.
DAYS_KEPT_CLAIMED = 180

COMPILED = re.compile(
    r"(wordnet|dictionary|features|translations|shares|documents|semcor)-[0-9a-f]{16}"
)
# What versions that kept no records wrote.
UNRECORDED_FILE = re.compile(r"[a-z0-9_.]+\.npy|names\.parquet|triples\.json")
DOWNLOADS_FOLDER = "unfinished-downloads"
DOWNLOAD = re.compile(r"[0-9a-f]{64}\.(conda|tar\.bz2)")
USED_FILE = f"{cache_records.FOLDER}/used"
EVICTED_FILE = ".ifsm-evicted"


def lock_of(entry: Path) -> Path:
    return entry.with_name(f"{entry.name}.lock")


def note_use(entry: Path, module: str) -> None:
    """Claim the entry, if it is there, and hold it while this process lives."""
    claim = entry / cache_records.FOLDER / f"claim-{digests.of_value(str(code.PACKAGE))}.json"
    with suppress(OSError):  # The cache may be read-only.
        (entry / USED_FILE).touch()
        if not claim.exists():
            write_json(code.files(module), claim)
    with suppress(OSError):
        _Holder.of(entry / USED_FILE, (entry / USED_FILE).stat().st_ino)


class _Holder:
    @staticmethod
    @lru_cache(maxsize=32)  # Each costs an open file.
    def of(path: Path, inode: int) -> "_Holder":
        hold(path, holder := _Holder())
        return holder


def evict_if_due(cache: Path) -> None:
    """Once a day. Whatever is busy, or may not be removed, is left for another day."""
    stamp = cache / EVICTED_FILE
    with suppress(OSError):
        if stamp.exists() and abs(_days_since(stamp.stat().st_mtime)) < 1:
            return
        stamp.touch()
        for name in {path.name.removesuffix(UNFINISHED_SUFFIX) for path in cache.iterdir()}:
            if COMPILED.fullmatch(name):
                with suppress(OSError):
                    _evict_entry(cache / name)
        _evict_downloads(cache / DOWNLOADS_FOLDER)


def _evict_entry(entry: Path) -> None:
    with exclusive_if_free(lock_of(entry)):
        shutil.rmtree(entry.with_name(entry.name + UNFINISHED_SUFFIX), ignore_errors=True)
        if entry.is_symlink():
            return
        if entry.exists():
            files = _own_files(entry)
            if not _is_unused(entry, files) or not remove_unless_held(entry / USED_FILE):
                return
            shutil.rmtree(entry / cache_records.FOLDER, ignore_errors=True)
            for path in files:
                path.unlink()
            # Without this, the user's own files would pass for those of an unrecorded entry.
            if any(entry.iterdir()):
                (entry / cache_records.FOLDER).mkdir()
                return
            entry.rmdir()
        lock_of(entry).unlink()


def _own_files(entry: Path) -> list[Path]:
    if (entry / cache_records.FOLDER).exists():
        recorded = cache_records.recorded(entry, cache_records.WHOLE)
        return [path for path in entry.iterdir() if path.name in recorded]
    return [path for path in entry.iterdir() if UNRECORDED_FILE.fullmatch(path.name)]


def _is_unused(entry: Path, files: list[Path]) -> bool:
    if (entry / USED_FILE).exists():
        used = (entry / USED_FILE).stat().st_mtime
    else:  # Versions that make no claims leave only the time at which they read.
        stats = [path.stat() for path in files]
        used = max((max(stat.st_atime, stat.st_mtime) for stat in stats), default=time.time())
    claimed = any(map(_is_installed, entry.glob(f"{cache_records.FOLDER}/claim-*.json")))
    return _days_since(used) > (DAYS_KEPT_CLAIMED if claimed else DAYS_KEPT_UNCLAIMED)


def _is_installed(claim: Path) -> bool:
    try:
        files = dict(json.loads(claim.read_bytes()))
        return all(digests.of_path(Path(path)) == digest for path, digest in files.items())
    except (OSError, ValueError, TypeError):
        return False


def _evict_downloads(folder: Path) -> None:
    if paths := [path for path in folder.iterdir() if DOWNLOAD.fullmatch(path.name)]:
        with exclusive_if_free(lock_of(folder)):
            for path in paths:
                if _days_since(path.stat().st_mtime) > DAYS_KEPT_UNCLAIMED:
                    path.unlink()


def _days_since(moment: float) -> float:
    return (time.time() - moment) / DAY
