"""The file of decisions while the explorer runs: reading it again, writing to it, and undoing."""

import secrets
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import RLock

from ifsm.base.errors import InputError
from ifsm.base.locks import exclusive
from ifsm.base.notices import warnings_to
from ifsm.model.links import INVERSE
from ifsm.model.thesaurus.decisions import ContradictionError, Decisions
from ifsm.model.thesaurus.decisions_editor import (
    Change,
    Stamp,
    stamp_of,
    value_in,
    write_change,
)
from ifsm.model.thesaurus.decisions_file import read_decisions

Subject = tuple[str, frozenset[str]]


class ConflictError(InputError):
    """The file no longer has what the page showed."""

    def __init__(self, change: Change, present: str) -> None:
        super().__init__(
            "This has been decided otherwise meanwhile, in another tab or in the file."
        )
        self.change, self.present = change, present


@dataclass(frozen=True)
class Action:
    change: Change | None
    """None for a skip."""
    before: str
    view: Mapping[str, str]
    """The arguments of the page that it was taken on. `did` names that tab's action before it."""


@dataclass
class Ledger:
    decisions: Decisions
    path: Path
    actions: dict[str, Action] = field(default_factory=dict)
    fault: str = ""
    restored: int = 0
    """How many decisions have been put back, since a page last said so."""
    _stamp: Stamp | None = None
    _made: dict[Subject, tuple[Change, set[str]]] = field(default_factory=dict)
    """Each thing decided here, the latest last, with the values that it had before."""
    _lock: RLock = field(default_factory=RLock)

    def current(self) -> Decisions:
        """Those of the file, or the last good ones if it cannot be read."""
        with self._lock:
            try:
                self._refresh()
            except (InputError, OSError) as error:
                self.fault = str(error)
            return self.decisions

    def move_to(self, decisions: Decisions) -> None:
        """For a model that has been rebuilt."""
        with self._lock:
            self.decisions, self._stamp = decisions, None

    def decide(self, change: Change, shown: str) -> str:
        """Returns once the change is on disk, with the value before it."""
        try:
            with self._lock, self._alone():
                self._refresh()
                before = value_in(self.decisions, change)
                if before not in (shown, change.value):
                    raise ConflictError(change, before)
                if before != change.value:
                    self._write(change, before)
                return before
        except OSError as error:
            raise InputError(
                f"Nothing was saved, since {self.path} cannot be written: {error.strerror}. "
                "The file is as it was. Make room on the disk, or close the program that holds "
                "the file, and try again."
            ) from error

    def note(self, action: Action) -> str:
        self.actions[name := secrets.token_hex(4)] = action
        return name

    def _alone(self) -> AbstractContextManager[object]:
        path = self.path.resolve()
        return exclusive(
            path.with_name(f".{path.name}.lock"), f"Waiting for another explorer of {path}."
        )

    def _write(self, change: Change, before: str) -> None:
        with warnings_to(lambda _: None):
            write_change(self.decisions, self.path, self._stamp, change)
            subject = change.column, frozenset((change.term, change.other))
            last, earlier = self._made.pop(subject, (change, set[str]()))
            if last.term != change.term:
                earlier = {INVERSE.get(value, value) for value in earlier}
            self._made[subject] = change, earlier | {before}
            self._read()

    def _read(self) -> None:
        stamp = stamp_of(self.path)
        if (rows := read_decisions(self.path)) != self.decisions.rows:
            self.decisions = self.decisions.with_rows(rows)
        self._stamp, self.fault = stamp, ""

    def _refresh(self) -> None:
        if self._stamp is None or stamp_of(self.path) != self._stamp:
            self._read()
            self._restore()
        self.fault = ""

    def _restore(self) -> None:
        """A spreadsheet saves the copy that it opened, which lacks all decisions made since.

        So the latest ones that are missing come back. One that is missing beside a later one was
        removed on purpose, and one with a new value was changed on purpose.
        """
        lost, is_older = [], False
        for subject, (change, earlier) in reversed(list(self._made.items())):
            present = value_in(self.decisions, change)
            if present == change.value:
                is_older |= present not in earlier
            elif is_older or present not in earlier:
                del self._made[subject]
            else:
                lost.append((change, present))
        try:
            for change, present in reversed(lost):
                with suppress(ContradictionError), self._alone():
                    self._write(change, present)
                    self.restored += 1
        except (InputError, OSError):
            self._stamp = None  # So that the next request tries again.
            raise
