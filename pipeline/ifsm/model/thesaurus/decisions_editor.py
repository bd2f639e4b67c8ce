"""Changing one decision in a person's file, and leaving every other line as it is."""

import csv
import io
from pathlib import Path
from typing import NamedTuple

from ifsm.base.cells import as_text_cell, from_text_cell
from ifsm.base.errors import InputError
from ifsm.base.storage import replacing
from ifsm.files.columns import column_key, find_column
from ifsm.files.delimited import SEPARATORS, delimited_rows, find_separator
from ifsm.files.tables import binary_format
from ifsm.files.text import COMPRESSION_SUFFIXES, first_bytes, read_lines
from ifsm.model.links import INVERSE
from ifsm.model.thesaurus.decisions import Decisions
from ifsm.model.thesaurus.decisions_file import COLUMNS, Decision

RELATION, DEFINITION = "relation", "definition"

Stamp = tuple[int, int, int]


class Change(NamedTuple):
    column: str
    term: str
    other: str
    """Empty for a definition, and for dropping a term."""
    value: str
    """Empty to take a decision back."""


class ChangedMeanwhileError(InputError):
    """Another program has saved the file since it was read."""


def stamp_of(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


def create(path: Path) -> None:
    with replacing(path) as stream:
        stream.write((("\t" if path.suffix == ".tsv" else ",").join(COLUMNS) + "\n").encode())


def require_editable(path: Path) -> None:
    is_binary = path.suffix.lower() in (".xlsx", ".parquet", *COMPRESSION_SUFFIXES)
    if is_binary or (
        path.exists() and (binary_format(path) or _separator(path)[0] not in SEPARATORS)
    ):
        raise InputError(f"The explorer cannot write to {path}. Save it as CSV, and give that.")


def value_in(decisions: Decisions, change: Change) -> str:
    """What is decided now of that which `change` is about."""
    key, row = decisions.key(change.term), next(iter(_rows_about(decisions, change)), None)
    if row is None or change.column == DEFINITION:
        return row.definition if row else ""
    is_turned = decisions.key(row.term) != key
    return INVERSE.get(row.relation, row.relation) if is_turned else row.relation


def write_change(decisions: Decisions, path: Path, stamp: Stamp | None, change: Change) -> None:
    """`decisions` are those of the file with that `stamp`. A contradiction writes nothing."""
    about = _rows_about(decisions, change)
    kept = [row._replace(**{change.column: ""}) if row in about else row for row in decisions.rows]
    new = Decision("this decision", change.term, change.other, "", "", "")
    decisions.with_rows([*kept, new._replace(**{change.column: change.value})])

    sheet = _Sheet(path)
    lines = [int(row.place.removeprefix("line ")) for row in about]
    for line in lines:
        sheet.set(line, change.column, "")
    if change.value:
        line = lines[0] if lines else sheet.open_row(change)
        is_turned = decisions.key(sheet.cell(line, "term")) != decisions.key(change.term)
        value = INVERSE.get(change.value, change.value) if is_turned else change.value
        sheet.set(line, change.column, value)
    target = path.resolve()
    target.open("r+b").close()  # A file that is read-only stays so, whatever its folder allows.
    with replacing(target, like=target) as stream:
        stream.write(sheet.content())
        if stamp_of(path) != stamp:
            raise ChangedMeanwhileError(f"{path} was saved just now. Try again.")


def _rows_about(decisions: Decisions, change: Change) -> list[Decision]:
    def keys(own: Change | Decision) -> set[str]:
        other = own.other if change.column == RELATION else ""
        return {decisions.key(own.term), other and decisions.key(other)}

    wanted = keys(change)
    return [row for row in decisions.rows if getattr(row, change.column) and keys(row) == wanted]


def _separator(path: Path) -> tuple[str | None, int]:
    return find_separator(path, lambda cell: column_key(cell) in COLUMNS)


class _Sheet:
    """A file's lines, of which only the rows that change are written anew."""

    def __init__(self, path: Path) -> None:
        require_editable(path)
        separator, skipped = _separator(path)
        self._separator, self._lines = (
            str(separator),
            [line.removesuffix("\n") for line in read_lines(path)],
        )
        self._line_end = "\r\n" if b"\r" in first_bytes(path) else "\n"
        rows = delimited_rows(path, separator, skipped, lambda line, fault: None)
        self._cells = {row.line: row.cells for row in rows}
        self._header = next(
            line
            for line, cells in self._cells.items()
            if len({*map(column_key, cells)} & {*COLUMNS}) > 1
        )
        self._changed: set[int] = set()

    def cell(self, line: int, column: str) -> str:
        place, cells = find_column(self._cells[self._header], [column]), self._cells[line]
        return "" if place is None or place >= len(cells) else from_text_cell(cells[place])

    def set(self, line: int, column: str, text: str) -> None:
        if (place := find_column(self._cells[self._header], [column])) is None:
            place = max(len(cells) for own, cells in self._cells.items() if own >= self._header)
            self._put(self._header, place, column)
        self._put(line, place, as_text_cell(text))

    def open_row(self, change: Change) -> int:
        """The pair's row in a review sheet that is still to be filled in, or else a new one."""
        texts = {change.term, change.other}
        for line, cells in self._cells.items() if change.other else ():
            if change.term in cells and {self.cell(line, name) for name in COLUMNS[:2]} == texts:
                return line
        self._lines.append("")
        self._cells[line := len(self._lines)] = ()
        self.set(line, "term", change.term)
        if change.other:
            self.set(line, "other", change.other)
        return line

    def content(self) -> bytes:
        lines, starts = list(self._lines), [*self._cells, len(self._lines) + 1]
        for line in sorted(self._changed, reverse=True):
            end = starts[starts.index(line) + 1] - 1
            while end > line and not lines[end - 1].replace(self._separator, "").strip():
                end -= 1  # The empty lines below a row are no part of it.
            lines[line - 1 : end] = self._written(line)
        text = "".join(line + self._line_end for line in lines)
        # Without the mark, a spreadsheet misreads all but ASCII.
        return text.encode("utf-8" if text.isascii() else "utf-8-sig")

    def _written(self, line: int) -> list[str]:
        """A row that only names its terms goes."""
        cells, width = self._cells[line], len(self._cells[self._header])
        named = sum(bool(self.cell(line, name)) for name in COLUMNS[:2])
        if line != self._header and sum(map(bool, cells)) == named:
            return []
        buffer = io.StringIO()
        writer = csv.writer(buffer, delimiter=self._separator, lineterminator="\n")
        writer.writerow([*cells, *[""] * (width - len(cells))])
        return buffer.getvalue().removesuffix("\n").split("\n")

    def _put(self, line: int, place: int, text: str) -> None:
        cells = [*self._cells[line], *[""] * (place + 1 - len(self._cells[line]))]
        self._cells[line] = (*cells[:place], text, *cells[place + 1 :])
        self._changed.add(line)
