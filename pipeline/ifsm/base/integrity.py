"""Telling whether a folder's files are as they were written, without reading them all each time."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ifsm.base import digests

# The digest of each file, and its modification time when that was taken. It only saves time.
CHECKED_FILE = "checked.json"
NANOSECONDS = 10**9

Files = Mapping[str, tuple[int, str]]

_saves_checks = True


def write_nothing() -> None:
    """From now on this process notes no checks, so a copied folder is read whole at each start."""
    global _saves_checks
    _saves_checks = False


def describe_files(
    folder: Path, paths: list[Path], checked_file: str = CHECKED_FILE
) -> dict[str, tuple[int, str]]:
    """The size and digest of each file, by its name within the folder."""
    names = [path.relative_to(folder).as_posix() for path in paths]
    digests = _digests(folder, names, {}, folder / checked_file)
    return {name: ((folder / name).stat().st_size, digests[name]) for name in names}


def damaged_files(folder: Path, files: Files, checked_file: str = CHECKED_FILE) -> dict[str, str]:
    """What is wrong with each file that is not as described."""
    faults = {}
    for name, (size, _) in files.items():
        if not (path := folder / name).is_file():
            faults[name] = "is missing"
        elif path.stat().st_size != size:
            faults[name] = "has the wrong size"
    names = [name for name in files if name not in faults]
    digests = _digests(folder, names, _checked(folder / checked_file), folder / checked_file)
    changed = (name for name, digest in digests.items() if digest != files[name][1])
    return faults | dict.fromkeys(changed, "has been changed")


def _digests(
    folder: Path, names: list[str], checked: dict[str, tuple[int, str]], checked_path: Path
) -> dict[str, str]:
    stale = False
    for name in names:
        modified = (folder / name).stat().st_mtime_ns
        then = checked[name][0] if name in checked else -1
        # Archives and container images keep only whole seconds.
        if modified not in (then, then - then % NANOSECONDS):
            checked[name], stale = (modified, digests.of_path(folder / name)), True
    if stale and _saves_checks:
        with suppress(OSError):  # a query may have the folder only to read
            checked_path.write_text(json.dumps(checked))
    return {name: checked[name][1] for name in names}


def _checked(path: Path) -> dict[str, tuple[int, str]]:
    try:
        return numbered_digests(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def numbered_digests(value: Any) -> dict[str, tuple[int, str]]:
    """JSON that gives each name a number and a digest. Other JSON is a ValueError or TypeError."""
    return {name: (int(number), str(digest)) for name, (number, digest) in dict(value).items()}
