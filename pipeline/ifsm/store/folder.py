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

import pyarrow as pa
import pyarrow.parquet as pq

from ifsm.base.errors import InputError
from ifsm.base.locks import exclusive, remove_unless_held
from ifsm.base.notices import notify
from ifsm.base.storage import UNFINISHED_SUFFIX, write_json
from ifsm.model.tables import STAGE_OF_TABLE
from ifsm.store.integrity import CHECKED_FILE, damaged_files, describe_files
from ifsm.store.manifest import (
    LOCK_FILE,
    MALFORMED,
    RECORD_FILE,
    Report,
    StageRecord,
    is_run_folder,
    refuse_newer,
)

STAGES_FOLDER = "stages"
STAGE_FOLDER_NAME = re.compile(r"[a-z.]+-[0-9a-f]{16}")
# Whatever else a stage's folder holds is the user's.
WRITTEN_NAME = re.compile(
    rf"arrays/[\w.]+\.npy|(shards/\d+|({'|'.join(STAGE_OF_TABLE)})(/part-\d+)?)\.parquet"
)
UNFINISHED_FILES = f".*.{'[0-9a-f]' * 8}{UNFINISHED_SUFFIX}"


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
        refuse_newer(folder)
        yield


def finished_record(stage: Path) -> StageRecord | None:
    """The record of a stage that is whole. Damaged files are removed, so that they are remade."""
    try:
        record = StageRecord.from_json(json.loads((stage / RECORD_FILE).read_bytes()))
    except FileNotFoundError:
        broken = [path for path in _written_files(stage) if _is_cut_short(path)]
    except MALFORMED:
        notify(f"Damaged: {stage / RECORD_FILE} cannot be read.")
        broken = _written_files(stage)
    else:
        if not (faults := damaged_files(stage, record.files)):
            return record
        for name, fault in faults.items():
            notify(f"Damaged: {stage / name} {fault}.")
        broken = [stage / name for name in faults if WRITTEN_NAME.fullmatch(name)]
    for path in (*broken, stage / RECORD_FILE):
        path.unlink(missing_ok=True)
    return None


def finish(stage: Path, report: Report, seconds: float) -> StageRecord:
    """Write a stage's record, which comes last and so marks the stage as whole."""
    files = describe_files(stage, _written_files(stage))
    folder = f"{STAGES_FOLDER}/{stage.name}"
    record = StageRecord(folder=folder, **asdict(report), seconds=round(seconds, 2), files=files)
    write_json(asdict(record), stage / RECORD_FILE)
    return record


def remove_unused(folder: Path, used: Collection[str]) -> None:
    """Remove the stages whose folders are not in `used`, and what interrupted writes left.

    A stage whose tables an open model holds is left for a later run to remove.
    """
    leftovers = list(folder.glob(UNFINISHED_FILES))
    unused = []
    for stage in folder.glob(f"{STAGES_FOLDER}/*/"):
        if not STAGE_FOLDER_NAME.fullmatch(stage.name) or stage.is_symlink():
            continue
        leftovers += stage.rglob(UNFINISHED_FILES)
        if f"{STAGES_FOLDER}/{stage.name}" not in used and remove_unless_held(stage / RECORD_FILE):
            leftovers += [*_written_files(stage), stage / CHECKED_FILE]
            unused += [*stage.glob("*/"), stage]
    # Windows keeps a file that a query has open, and a folder stays if the user has put files in.
    for path in leftovers:
        with suppress(OSError):
            path.unlink()
    for path in unused:
        with suppress(OSError):
            path.rmdir()


def _written_files(stage: Path) -> list[Path]:
    paths = sorted(stage.rglob("*"))
    return [path for path in paths if WRITTEN_NAME.fullmatch(path.relative_to(stage).as_posix())]


def _is_cut_short(path: Path) -> bool:
    """A resumed stage trusts the parts that it finds, which a broken copy may have cut."""
    try:
        if path.suffix == ".parquet":
            pq.read_metadata(path)
    except (OSError, pa.ArrowException):
        return True
    return False
