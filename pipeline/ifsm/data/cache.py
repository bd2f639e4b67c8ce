"""The user's cache, which several processes may fill at once."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

from ifsm.base.errors import DataError, cause_and_fix
from ifsm.base.locks import exclusive


def cache_folder() -> Path:
    chosen = os.environ.get("IFSM_CACHE")
    return Path(chosen).expanduser().resolve() if chosen else user_cache_path("ifsm")


def cached(name: str, fill: Callable[[Path], None]) -> Path:
    """The cache's folder `name`. If it is not there, `fill` builds it beside its place."""
    target = cache_folder() / name
    try:
        if not target.is_dir():
            _fill_once(target, fill)
    except OSError as error:
        raise DataError(
            f"The cache in {target.parent} cannot be filled: {cause_and_fix(error)}, or set "
            "IFSM_CACHE to another folder."
        ) from error
    return target


def _fill_once(target: Path, fill: Callable[[Path], None]) -> None:
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    unfinished = target.with_name(f"{target.name}.unfinished")
    waiting = f"Waiting for another process that is preparing {target}."
    with exclusive(target.with_name(f"{target.name}.lock"), waiting):
        if not target.is_dir():
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir(mode=0o700)
            try:
                fill(unfinished)
                unfinished.rename(target)
            finally:
                shutil.rmtree(unfinished, ignore_errors=True)
