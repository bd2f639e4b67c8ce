"""The files that a user means by paths, folders and globs."""

# Unlike the methods of Path, those of os.path never raise on an odd name or a locked folder.
# ruff: noqa: PTH110, PTH111, PTH112, PTH113

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from ifsm.base.errors import InputError

_WILDCARD = re.compile(r"[*?\[]")
_HIDDEN = re.compile(r"\..*|~\$.*|__MACOSX|__pycache__|CVS|Thumbs\.db|desktop\.ini", re.DOTALL)


@dataclass(frozen=True)
class CorpusFile:
    """`name` is relative to the folder or glob that the user gave, so it is safe to publish."""

    path: Path
    name: str


def find_files(
    specs: Sequence[str], *, is_run_folder: Callable[[Path], bool]
) -> tuple[list[CorpusFile], list[str]]:
    """Each file once, in a fixed order, and a note for whatever was passed over."""
    search = _Search(is_run_folder)
    files: dict[Path, CorpusFile] = {}
    for spec in specs:
        for file in search.files_of(spec):
            files.setdefault(file.path.resolve(), file)
    return _named_apart(list(files.values())), list(search.notes.values())


class _Search:
    def __init__(self, is_run_folder: Callable[[Path], bool]) -> None:
        self._is_run_folder = is_run_folder
        self.notes: dict[Path, str] = {}

    def files_of(self, spec: str) -> list[CorpusFile]:
        if not spec.strip():
            raise InputError("A corpus path is empty. Give a file, a folder or a glob.")
        path = Path(os.path.expanduser(spec))
        pattern: tuple[str, ...] = ()
        if os.path.isdir(path):
            if self._is_run_folder(path):
                raise InputError(f"{spec} is a run folder. Give the folder that holds the texts.")
            base = path
        elif os.path.exists(path):
            return [CorpusFile(path, path.name)]
        elif _WILDCARD.search(spec):
            fixed = next(i for i, part in enumerate(path.parts) if _WILDCARD.search(part))
            base, pattern = Path(*path.parts[:fixed]), path.parts[fixed:]
        else:
            raise InputError(
                f"The corpus {spec} does not exist. Give a file, a folder, a glob or nltk:NAME."
            )
        found = sorted(set(self._matches(base, pattern, set()))) if base.is_dir() else []
        if not found:
            cause = "matches no file" if pattern else "holds no files"
            message = f"The corpus {spec} {cause}. Check the path."
            raise InputError(" ".join([message, *self.notes.values()]))
        return [CorpusFile(file, file.relative_to(base).as_posix()) for file in found]

    def _matches(
        self, folder: Path, pattern: tuple[str, ...], seen: set[tuple[Path, int]]
    ) -> Iterator[Path]:
        """The files under `folder` that match. With no pattern left, all of them do."""
        if pattern == ("**", "*"):
            pattern = ()
        visit = (folder.resolve(), len(pattern))
        if visit in seen:
            return
        seen.add(visit)
        if self._is_run_folder(folder):
            self._pass_over(folder, "is a run folder")
            return
        part, rest = (pattern[0], pattern[1:]) if pattern else ("*", ())
        if part == "**":
            yield from self._matches(folder, rest, seen)
        for entry in self._entries(folder):
            if _HIDDEN.fullmatch(entry.name) and not part.startswith("."):
                continue
            if not fnmatch(entry.name, part):
                continue
            if os.path.isdir(entry):
                yield from self._matches(entry, pattern if part == "**" else rest, seen)
            elif not rest and os.path.isfile(entry):
                yield entry
            elif not rest:
                self._pass_over(entry, "is a broken link or a special file")

    def _entries(self, folder: Path) -> list[Path]:
        try:
            # Links come last, so that a folder is found under its real name.
            return sorted(folder.iterdir(), key=lambda entry: (entry.is_symlink(), entry))
        except OSError as error:
            self._pass_over(folder, f"cannot be listed ({error.strerror})")
            return []

    def _pass_over(self, path: Path, cause: str) -> None:
        self.notes.setdefault(
            path.parent.resolve() / path.name, f"{path} {cause}, so it is not read."
        )


def _named_apart(files: list[CorpusFile]) -> list[CorpusFile]:
    """Files that share a name get as much of their folders' names as tells them apart."""
    while True:
        uses = Counter(file.name for file in files)
        longer = [_with_parent(file) if uses[file.name] > 1 else file for file in files]
        if longer == files:
            return files
        files = longer


def _with_parent(file: CorpusFile) -> CorpusFile:
    parts = file.path.absolute().parts[1:]
    return CorpusFile(file.path, "/".join(parts[-file.name.count("/") - 2 :]))
