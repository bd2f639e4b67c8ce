"""The notes on what a corpus's files lost. Like notes on many files make one line."""

import re
from collections import defaultdict
from pathlib import Path

FILES_SHOWN = 3
_DETAIL = re.compile(r"^, [^:]*:|[\d,]*\d")


class Notes:
    def __init__(self) -> None:
        self._by_cause: dict[str, dict[Path, list[str]]] = defaultdict(dict)

    def add(self, path: Path, note: str, cause: str | None = None) -> None:
        """By default the cause is the note without its file, place and numbers."""
        cause = cause or _DETAIL.sub("", note.replace(str(path), ""))
        self._by_cause[cause].setdefault(path, []).append(note)

    def lines(self, hint: str = "") -> list[str]:
        found = []
        for by_file in self._by_cause.values():
            if len(by_file) <= FILES_SHOWN:
                found += [note for notes in by_file.values() for note in notes]
                continue
            first, *others = by_file
            names = ", ".join(path.name for path in others[:FILES_SHOWN])
            found.append(
                f"{by_file[first][0]} The same goes for {len(others):,} more files, such as "
                f"{names}.{hint}"
            )
        return found
