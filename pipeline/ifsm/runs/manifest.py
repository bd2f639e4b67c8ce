"""The manifest, which says what a run folder holds and how it was made."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ifsm.errors import RunError

FORMAT_VERSION = 1
DEFAULT_FOLDER = Path("runs/default")
MANIFEST_FILE = "manifest.json"
# Written before anything else, so it marks the folder as ifsm's even if the first run fails.
LOCK_FILE = "ifsm.lock"


@dataclass(frozen=True)
class Report:
    """What a stage made, and what it dropped or left out for which reason."""

    counts: dict[str, int]
    drops: dict[str, int] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class StageRecord:
    folder: str
    counts: dict[str, int]
    drops: dict[str, int]
    left_out: list[str]
    seconds: float
    files: dict[str, tuple[int, str]]
    """The size and digest of each file that the stage wrote."""


@dataclass(frozen=True)
class Manifest:
    format_version: int
    config: dict[str, Any]
    versions: dict[str, str]
    inputs: dict[str, str]
    left_out: list[str]
    stages: dict[str, StageRecord]


def is_run_folder(folder: Path) -> bool:
    try:
        return (folder / LOCK_FILE).is_file() or (
            (folder / MANIFEST_FILE).is_file() and any(folder.glob("stages/lexicon-*/stage.json"))
        )
    except PermissionError:
        return False


def damaged(folder: Path, cause: str) -> RunError:
    return RunError(
        f"The run folder {folder} is damaged: {cause}. Repeat the `ifsm run` that made it; only "
        "what is damaged will be rebuilt."
    )


def refuse_newer(folder: Path) -> None:
    try:
        version = json.loads((folder / MANIFEST_FILE).read_bytes())["format_version"]
    except (OSError, ValueError, TypeError, KeyError):
        return
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise RunError(
            f"The run folder {folder} was written by a newer ifsm (format {version}; this one "
            f"reads up to {FORMAT_VERSION}). Upgrade ifsm, or use another folder."
        )


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST_FILE).is_file():
        if is_run_folder(folder):
            raise RunError(
                f"The run in {folder} has not finished. Repeat its `ifsm run` to resume."
            )
        raise RunError(
            f"There is no model in {folder}. Build one with `ifsm run`, or point --model at the "
            "folder that an earlier run wrote."
        )
    refuse_newer(folder)
    try:
        fields = json.loads((folder / MANIFEST_FILE).read_bytes())
        stages = {name: StageRecord(**record) for name, record in fields["stages"].items()}
        return Manifest(**fields | {"stages": stages})
    except (ValueError, TypeError, KeyError, AttributeError):
        raise damaged(folder, f"{MANIFEST_FILE} cannot be read") from None


def stage_folder(folder: Path, manifest: Manifest, stage: str) -> Path:
    """Where a stage's files are, having checked that they are there and of the right size."""
    if (record := manifest.stages.get(stage)) is None:
        raise RunError(
            f"The run in {folder} stopped before the {stage} stage. Repeat its `ifsm run` "
            "without --until."
        )
    path = folder / record.folder
    for name, (size, _) in record.files.items():
        if not (path / name).is_file() or (path / name).stat().st_size != size:
            raise damaged(folder, f"{record.folder}/{name} is missing or has the wrong size")
    return path
