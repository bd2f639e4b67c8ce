"""The user's cache, which several processes may fill at once."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

from ifsm.locks import exclusive


def cache_folder() -> Path:
    chosen = os.environ.get("IFSM_CACHE")
    return Path(chosen).expanduser().resolve() if chosen else user_cache_path("ifsm")


def cached(name: str, fill: Callable[[Path], None]) -> Path:
    """The cache's folder `name`. If it is not there, `fill` builds it beside its place."""
    target = cache_folder() / name
    if target.is_dir():
        return target
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    unfinished = target.with_name(f"{name}.unfinished")
    waiting = f"Waiting for another process that is preparing {target}."
    with exclusive(target.with_name(f"{name}.lock"), waiting):
        if not target.is_dir():
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir(mode=0o700)
            try:
                fill(unfinished)
                unfinished.rename(target)
            finally:
                shutil.rmtree(unfinished, ignore_errors=True)
    return target
