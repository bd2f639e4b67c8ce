"""The columns of a table that hold synonyms and definitions."""

import re
from collections.abc import Iterable, Sequence

from ifsm.files.columns import column_key
from ifsm.files.numbers import MISSING
from ifsm.files.tables import Row, Table

SYNONYM_NAMES = (
    *(
        stem + ending
        for stem in ("synonym", "abbreviation", "acronym", "variant", "alt label", "entry term")
        for ending in ("", "s", "(s)")
    ),
    *("alias", "aliases", "abbr", "abbrev", "aka", "also known as", "other names", "used for"),
)
DEFINITION_NAMES = ("definition", "definitions", "gloss", "description", "meaning", "scope note")
SEPARATOR = re.compile(r"[;|\n]")
# Not the commas of "1,2-diol" and "N,N-dimethyl", nor those in brackets.
COMMA = re.compile(r"(?:,\s|(?<!\b\w)(?<!\d),)(?![^()]*\))")


class WordingColumns:
    def __init__(
        self,
        table: Table,
        subject: int,
        taken: Iterable[int | None] = (),
        definition_names: Sequence[str] = DEFINITION_NAMES,
    ) -> None:
        """`subject` is the column that says what each row is about."""
        used = {subject, *taken}
        self._synonyms = {
            column: _separator(table, subject, column)
            for column in synonym_columns(table)
            if column not in used
        }
        definition = table.find(*definition_names)
        self._definition = None if definition in used else definition
        self.columns = {*self._synonyms, self._definition} - {None}

    def synonyms(self, row: Row) -> list[str]:
        return [
            text
            for column, separator in self._synonyms.items()
            for text in _split(row.cells[column], separator)
        ]

    def definition(self, row: Row) -> str:
        return "" if self._definition is None else row.cells[self._definition]


def synonym_columns(table: Table) -> list[int]:
    """They may be numbered, as in "synonym 1"."""
    keys = set(map(column_key, SYNONYM_NAMES))
    return [column for column, key in enumerate(table.keys) if key.rstrip("0123456789") in keys]


def split_synonyms(text: str) -> list[str]:
    return _split(text, SEPARATOR if SEPARATOR.search(text) else COMMA)


def _split(text: str, separator: re.Pattern[str]) -> list[str]:
    parts = map(str.strip, separator.split(text))
    # "NA" may be an abbreviation, but alone in a cell it is how R writes a gap.
    return [] if text.lower() in MISSING else list(filter(None, parts))


def _separator(table: Table, subject: int, column: int) -> re.Pattern[str]:
    """A comma is part of a synonym where they have another separator, or a row each."""
    first_cell: dict[str, str] = {}
    for row in table:
        cell = row.cells[column]
        if cell and (
            SEPARATOR.search(cell) or first_cell.setdefault(row.cells[subject], cell) != cell
        ):
            return SEPARATOR
    return COMMA
