"""The folder of a saved index: a manifest, and arrays without pickles.

A save adds a folder of arrays, then replaces the manifest, and only then removes the old arrays.
"""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from ifsm.base.array_files import load_arrays, save_arrays
from ifsm.base.errors import InputError, RunError, cause_and_fix
from ifsm.base.integrity import CHECKED_FILE, damaged_files, describe_files, numbered_digests
from ifsm.base.locks import exclusive
from ifsm.base.storage import write_json
from ifsm.store.manifest import MALFORMED

T = TypeVar("T")

INDEX_VERSION = 1
INDEX_FILE = "index.json"
INDEX_LOCK_FILE = "ifsm-index.lock"
ARRAYS_FOLDER = re.compile(r"arrays-[0-9a-f]{8}")


def check_writable(folder: Path) -> None:
    """Call it before the work of indexing."""
    is_ours = (folder / INDEX_LOCK_FILE).is_file()
    if folder.exists() and not (folder.is_dir() and (is_ours or not any(folder.iterdir()))):
        raise InputError(f"{folder} is neither empty nor an index. Give a new or empty folder.")
    with suppress(OSError, *MALFORMED):
        _refuse_newer(folder, json.loads((folder / INDEX_FILE).read_bytes()))


def save_index(folder: Path, kind: str, arrays: Any, settings: Mapping[str, Any]) -> None:
    """`arrays` is a dataclass of arrays, and `settings` is what JSON can hold."""
    check_writable(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / INDEX_LOCK_FILE).touch()
        with exclusive(folder / INDEX_LOCK_FILE, f"Waiting for another save into {folder}."):
            new = folder / f"arrays-{os.urandom(4).hex()}"
            save_arrays(arrays, new)
            files = describe_files(new, sorted(new.glob("*.npy")))
            manifest = {"kind": kind, "format_version": INDEX_VERSION, "arrays": new.name}
            write_json(manifest | {"files": files, "settings": settings}, folder / INDEX_FILE)
            for old in folder.iterdir():
                if old != new and ARRAYS_FOLDER.fullmatch(old.name) and not old.is_symlink():
                    _remove(old)
    except OSError as error:
        raise RunError(f"The index cannot be saved: {cause_and_fix(error)}.") from error


def open_index(folder: Path, kind: str, arrays: type[T]) -> tuple[T, dict[str, Any]]:
    """The arrays, memory-mapped, and the settings."""
    if not (folder / INDEX_FILE).is_file():
        raise RunError(f"There is no index in {folder}. Make one with `ifsm {kind} index`.")
    text = (folder / INDEX_FILE).read_bytes()
    try:
        manifest = json.loads(text)
        _refuse_newer(folder, manifest)
        if manifest["kind"] != kind:
            raise RunError(f"{folder} is an index of {manifest['kind']}, not of {kind}.")
        if not ARRAYS_FOLDER.fullmatch(manifest["arrays"]):
            raise ValueError(f"{INDEX_FILE} names no folder of arrays")
        place = folder / manifest["arrays"]
        for name, fault in damaged_files(place, numbered_digests(manifest["files"])).items():
            raise ValueError(f"{name} {fault}")
        return load_arrays(arrays, place), dict(manifest["settings"])
    except (OSError, EOFError, *MALFORMED) as error:
        if (folder / INDEX_FILE).read_bytes() != text:  # A save replaced it meanwhile.
            return open_index(folder, kind, arrays)
        raise RunError(f"The index in {folder} is damaged ({error}). Make it again.") from error


def _refuse_newer(folder: Path, manifest: Any) -> None:
    if (version := manifest["format_version"]) > INDEX_VERSION:
        raise RunError(
            f"The index in {folder} was written by a newer ifsm (format {version}; this one reads "
            f"up to {INDEX_VERSION}). Upgrade ifsm, or use another folder."
        )


def _remove(arrays: Path) -> None:
    # Windows keeps a file that a query has open, and the folder stays if the user put files in.
    with suppress(OSError):
        for path in (*arrays.glob("*.npy"), *arrays.glob(CHECKED_FILE)):
            path.unlink()
        arrays.rmdir()
