"""The models on show, each opened again when its folder is rebuilt."""

import time
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from ifsm.base.errors import IfsmError
from ifsm.model.model import Model, load
from ifsm.model.search.pools import SCANS_BEFORE_INDEX
from ifsm.model.study.names import short_names
from ifsm.store.manifest import MANIFEST_FILE

T = TypeVar("T")

SECONDS_OF_NOTICE = 60
MOST_RESULTS_KEPT = 16


@dataclass(frozen=True, eq=False)
class Shown:
    name: str
    model: Model
    rebuilt_at: float | None = None
    _kept: dict[Hashable, Any] = field(default_factory=dict)

    def kept(self, key: Hashable, make: Callable[[], T]) -> T:
        """A result that is slow to make, and holds for as long as this model does."""
        found: T | None = self._kept.get(key)
        if found is None:
            found = make()
            if len(self._kept) >= MOST_RESULTS_KEPT:
                self._kept.clear()
            self._kept[key] = found
        return found


class OpenModels:
    def __init__(self, folders: Sequence[Path], decisions: str | None = None) -> None:
        self._decisions = decisions
        distinct = list(
            {f.expanduser().resolve(): f.expanduser().absolute() for f in folders}.values()
        )
        # A name is one segment of an address.
        names = [name.strip("/").replace("/", " \u203a ") for name in short_names(distinct)]
        self._folders, self._lock = dict(zip(names, distinct, strict=True)), Lock()
        self._stamps = {name: self._stamp(name) for name in names}
        self._shown = {name: Shown(name, _opened(self._folders[name], decisions)) for name in names}
        self._faults: dict[str, str] = {}

    @property
    def names(self) -> list[str]:
        return list(self._folders)

    def shown(self, name: str) -> Shown:
        with self._lock:
            if (stamp := self._stamp(name)) != self._stamps[name] or name in self._faults:
                self._stamps[name] = stamp
                try:
                    self._reopen(name)
                    self._faults.pop(name, None)
                except (IfsmError, OSError) as error:
                    self._faults[name] = str(error)
            return self._shown[name]

    def notice(self, name: str) -> str | None:
        if fault := self._faults.get(name):
            return (
                f"This is the model as it was: its folder has changed, and cannot be read. {fault}"
            )
        rebuilt_at = self._shown[name].rebuilt_at
        is_recent = rebuilt_at is not None and time.monotonic() - rebuilt_at < SECONDS_OF_NOTICE
        return "This model has been rebuilt. The pages now show the new one." if is_recent else None

    def warm_up(self) -> None:
        """The first query of a process pays for imports and indexes, so it is made early."""
        for shown in self._shown.values():
            for pos in "nvar":
                with suppress(IfsmError):
                    for term in shown.model.terms(SCANS_BEFORE_INDEX + 1, pos):
                        shown.model.most_similar(term.term, pos)
                        shown.model.sketch(term.term, None, pos)

    def _reopen(self, name: str) -> None:
        model = _opened(self._folders[name], self._decisions)
        if model.manifest != self._shown[name].model.manifest:
            self._shown[name] = Shown(name, model, time.monotonic())

    def _stamp(self, name: str) -> tuple[int, int] | None:
        try:
            status = (self._folders[name] / MANIFEST_FILE).stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns


def _opened(folder: Path, decisions: str | None) -> Model:
    model = load(folder, decisions=decisions)
    _ = model.study  # Mapped now, so that it outlasts its files.
    _ = model.entries  # Bad decisions are refused before any page is served.
    return model
