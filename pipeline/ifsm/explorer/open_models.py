"""The models on show, each opened again when its folder is rebuilt."""

import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from ifsm.base.errors import IfsmError
from ifsm.base.notices import notify
from ifsm.explorer.ledger import Ledger
from ifsm.explorer.relations import Suggested
from ifsm.model.model import Model, load
from ifsm.model.search.pools import SCANS_BEFORE_INDEX
from ifsm.model.study.names import short_names
from ifsm.model.thesaurus.decisions_editor import create, require_editable
from ifsm.store.manifest import MANIFEST_FILE

T = TypeVar("T")

SECONDS_OF_NOTICE = 60
MOST_RESULTS_KEPT = 16


@dataclass(frozen=True, eq=False)
class Shown:
    name: str
    model: Model
    suggested: Suggested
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
        """With a file of `decisions`, pages can write to it."""
        self._decisions, self.can_write = decisions, bool(decisions)
        if decisions:
            require_editable(path := Path(decisions).expanduser())
            if not path.exists():
                create(path)
                notify(f"Your decisions will be kept in the new file {path}.")
        distinct = list(
            {f.expanduser().resolve(): f.expanduser().absolute() for f in folders}.values()
        )
        # A name is one segment of an address.
        names = [name.strip("/").replace("/", " \u203a ") for name in short_names(distinct)]
        self._folders, self._lock = dict(zip(names, distinct, strict=True)), Lock()
        self._stamps = {name: self._stamp(name) for name in names}
        self._shown: dict[str, Shown] = {}
        self._bases: dict[str, Model] = {}
        self.ledgers: dict[str, Ledger] = {}
        for name in names:
            self._show(name, _opened(self._folders[name], decisions))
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
            shown, ledger = self._shown[name], self.ledgers.get(name)
            if ledger and (decisions := ledger.current()) is not shown.model.entries.decisions:
                self._shown[name] = replace(
                    shown, model=self._bases[name].with_decisions(decisions)
                )
            return self._shown[name]

    def _show(self, name: str, model: Model, rebuilt_at: float | None = None) -> None:
        self._bases[name], decisions = model, model.entries.decisions
        self._shown[name] = Shown(name, model, Suggested(model), rebuilt_at)
        if name in self.ledgers:
            self.ledgers[name].move_to(decisions)
        elif decisions.path:
            self.ledgers[name] = Ledger(decisions, decisions.path)

    def notices(self, name: str) -> Iterator[str]:
        rebuilt_at, ledger = self._shown[name].rebuilt_at, self.ledgers.get(name)
        if fault := self._faults.get(name):
            yield f"This is the model as it was: its folder has changed and cannot be read. {fault}"
        elif rebuilt_at is not None and time.monotonic() - rebuilt_at < SECONDS_OF_NOTICE:
            yield "This model has been rebuilt. The pages now show the new one."
        if ledger and ledger.fault:
            yield f"Your decisions are shown as they were: their file has a fault. {ledger.fault}"
        if ledger and ledger.restored:
            count, ledger.restored = ledger.restored, 0
            yield (
                f"{ledger.path.name} was saved without the last {count} of your decisions here, as "
                "by a spreadsheet that had an older copy. They are back in it, beside your edits. "
                "To remove one, use Undo or the page of its pair."
            )

    def warm_up(self) -> None:
        """The first query of a process pays for imports and indexes, so it is made early."""
        for shown in list(self._shown.values()):
            for pos in "nvar":
                with suppress(IfsmError):
                    for term in shown.model.terms(SCANS_BEFORE_INDEX + 1, pos):
                        shown.model.most_similar(term.term, pos)
                        shown.model.sketch(term.term, None, pos)
            if shown.name == self.names[0]:
                shown.suggested.is_ready()

    def _reopen(self, name: str) -> None:
        model = _opened(self._folders[name], self._decisions)
        if model.manifest != self._shown[name].model.manifest:
            self._show(name, model, time.monotonic())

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
