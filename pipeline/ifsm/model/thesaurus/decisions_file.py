"""The table in which a person corrects a thesaurus."""

from pathlib import Path
from typing import NamedTuple

from ifsm.base.cells import from_text_cell
from ifsm.base.errors import InputError, at, choose
from ifsm.files.tables import read_table
from ifsm.model.links import NONE, RELATIONS

COLUMNS = ("term", "other", "relation", "label", "definition")


class Decision(NamedTuple):
    place: str
    term: str
    other: str
    relation: str
    label: str
    definition: str


def read_decisions(path: Path) -> list[Decision]:
    """The rows that decide something."""
    if not path.exists():
        raise InputError(
            f"There is no file of decisions at {path}. Check --decisions, or the config's "
            "thesaurus.decisions."
        )
    table = read_table(path, names=COLUMNS)
    columns = [table.find(name) for name in COLUMNS]
    if columns[0] is None or columns[2:] == [None] * 3:
        raise InputError(f"{path} needs a header with the columns term, other and relation.")
    found = []
    for row in table:
        cells = ("" if column is None else row.cells[column] for column in columns)
        own = Decision(table.place(row), *(from_text_cell(" ".join(c.split())) for c in cells))
        if own.relation or own.label or own.definition:
            with at(table.where(row)):
                found.append(_checked(own))
    return found


def _checked(row: Decision) -> Decision:
    if not row.term:
        raise InputError("the row has no term. Write one, or remove the row.")
    if not row.relation:
        return row
    relation = choose("relation", row.relation, {name: name for name in (*RELATIONS, NONE)})
    if relation != NONE and not row.other:
        raise InputError(f"{relation} needs a second term. Write one in the column 'other'.")
    return row._replace(relation=relation)
