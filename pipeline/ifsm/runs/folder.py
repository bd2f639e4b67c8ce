"""Writing to a run folder: one run at a time, and never over a file that ifsm did not write.

Each stage has a folder named for its inputs, settings and code. Nothing in use is overwritten: a
rebuild adds folders, then replaces the manifest, and only then removes the old ones.
"""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from ifsm import fingerprints
from ifsm.errors import InputError
from ifsm.locks import exclusive
from ifsm.runs.manifest import LOCK_FILE, Report, StageRecord, is_run_folder, refuse_newer
from ifsm.storage import UNFINISHED_SUFFIX, write_json

STAGES_FOLDER = "stages"
RECORD_FILE = "stage.json"
STAGE_FOLDER_NAME = re.compile(r"[a-z.]+-[0-9a-f]{16}")
WRITTEN_SUFFIXES = (".parquet", ".npy")


def check_writable(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --out a new or empty folder.")
    if folder.is_dir() and any(folder.iterdir()) and not is_run_folder(folder):
        raise InputError(
            f"{folder} holds files that ifsm did not write. Give --out a new or empty folder."
        )
    refuse_newer(folder)


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    check_writable(folder)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / LOCK_FILE).touch()
    with exclusive(folder / LOCK_FILE, f"Waiting for another run that is writing to {folder}."):
        yield


def finished_record(stage: Path) -> StageRecord | None:
    """The record of a stage that is whole. Damaged files are removed, so that they are remade."""
    record = _read_record(stage)
    if record is None:
        return None
    finished_at = (stage / RECORD_FILE).stat().st_mtime_ns

    def is_whole(path: Path, size: int, digest: str) -> bool:
        if not path.is_file() or path.stat().st_size != size:
            return False
        return path.stat().st_mtime_ns <= finished_at or fingerprints.of_path(path) == digest

    broken = [name for name, file in record.files.items() if not is_whole(stage / name, *file)]
    if not broken:
        return record
    for name in (*broken, RECORD_FILE):
        (stage / name).unlink(missing_ok=True)
    return None


def finish(stage: Path, report: Report, seconds: float) -> StageRecord:
    """Write a stage's record, which comes last and so marks the stage as whole."""
    files = {
        path.relative_to(stage).as_posix(): (path.stat().st_size, fingerprints.of_path(path))
        for path in _written_files(stage)
    }
    folder = f"{STAGES_FOLDER}/{stage.name}"
    record = StageRecord(folder=folder, **asdict(report), seconds=round(seconds, 2), files=files)
    write_json(asdict(record), stage / RECORD_FILE)
    return record


def remove_unused(folder: Path, used: Collection[str]) -> None:
    """Remove the stages whose folders are not in `used`, and what interrupted writes left."""
    leftovers = list(folder.glob(f".*{UNFINISHED_SUFFIX}"))
    unused = []
    for stage in (folder / STAGES_FOLDER).iterdir():
        if not STAGE_FOLDER_NAME.fullmatch(stage.name) or stage.is_symlink():
            continue
        leftovers += stage.rglob(f".*{UNFINISHED_SUFFIX}")
        if f"{STAGES_FOLDER}/{stage.name}" not in used:
            record = _read_record(stage)
            written = _written_files(stage)
            listed = (
                p for p in written if record and p.relative_to(stage).as_posix() in record.files
            )
            leftovers += [*(listed if record else written), stage / RECORD_FILE]
            unused += [*sorted(stage.rglob("*/"), reverse=True), stage]
    # Windows keeps a file that a query has open, and a folder stays if the user has put files in.
    for path in leftovers:
        with suppress(OSError):
            path.unlink()
    for path in unused:
        with suppress(OSError):
            path.rmdir()


def _written_files(stage: Path) -> list[Path]:
    return sorted(path for path in stage.rglob("*") if path.suffix in WRITTEN_SUFFIXES)


def _read_record(stage: Path) -> StageRecord | None:
    try:
        return StageRecord(**json.loads((stage / RECORD_FILE).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None
