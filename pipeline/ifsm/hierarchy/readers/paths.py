"""Lines or cells that each hold a path from the top, perhaps with its id."""

import re
from collections.abc import Sequence
from pathlib import Path

from ifsm.base.errors import at
from ifsm.files.columns import find_column
from ifsm.files.tables import Table
from ifsm.files.text import format_suffix, read_lines
from ifsm.hierarchy.builders import Paths, path_separator
from ifsm.hierarchy.readers.columns import CHILD_NAMES, ITEM_NAMES, PATH_NAMES, are_numbers
from ifsm.hierarchy.readers.options import Layout
from ifsm.hierarchy.readers.wording import WordingColumns, synonym_columns

# Google writes "7 - Garden > Tools", and Shopify "gid://.../hg-1 : Garden > Tools".
ID_AND_PATH = re.compile(r"(\S+?) *(?: -|:) +(.+)")


def path_lines(path: Path, layout: Layout) -> list[str]:
    """The lines of a text file with one path on each, where a comma is part of a label."""
    if format_suffix(path) not in (".txt", ".paths", ""):
        return []
    lines = [line for line in map(str.strip, read_lines(path)) if line and line[0] != "#"]
    separator = layout.get("separator") or path_separator(lines)
    if any("\t" in line for line in lines) or 2 * sum(separator in x for x in lines) < len(lines):
        return []
    has_header = layout.get("header")
    if has_header is None:
        has_header = find_column(lines[:1], PATH_NAMES) is not None
    return lines[1:] if has_header else lines


def read_path_lines(lines: list[str], layout: Layout) -> Paths:
    paths = Paths()
    found = [match for match in map(ID_AND_PATH.fullmatch, lines) if match]
    if len({match[1] for match in found}) < len(lines):
        paths.add_all(lines, layout.get("separator"))
        return paths
    separator = layout.get("separator") or path_separator(match[2] for match in found)
    for id, path in (match.groups() for match in found):
        paths.identify(paths.add(path.split(separator)), id)
    return paths


def fit_paths(texts: Sequence[str], layout: Layout) -> bool:
    """Dates have slashes too, and a list of names has no steps."""
    separator = layout.get("separator") or path_separator(texts)
    tops = [text.split(separator)[0] for text in texts if separator in text]
    if separator != "/" or layout.get("separator"):
        return bool(tops)
    is_dated = sum(bool(re.search(r"\d/\d\d?/\d", text)) for text in texts) * 2 > len(texts)
    return 2 * len(tops) >= len(texts) > 0 and not (is_dated or are_numbers(tops))


def path_column(table: Table, layout: Layout) -> int | None:
    if (column := table.pick(PATH_NAMES, layout.get("path_column"))) is not None:
        return column
    columns, separator = table.sampled(), layout.get("separator") or " > "
    shares = [sum(separator in cell for cell in cells) for cells in columns]
    return shares.index(max(shares)) if 2 * max(shares) > len(columns[0]) else None


def read_paths(table: Table, layout: Layout) -> Paths:
    column = path_column(table, layout) or 0
    item = table.pick((*ITEM_NAMES, *CHILD_NAMES, "term"), layout.get("child"))
    if item is None and table.width == 2:
        is_described = synonym_columns(table) or table.find("definition") is not None
        item = None if is_described else 1 - column
    wording = WordingColumns(table, column if item is None else item, taken=[column])
    separator = layout.get("separator") or path_separator(row.cells[column] for row in table)
    rows = [(row, tuple(s.strip() for s in row.cells[column].split(separator))) for row in table]
    # Where each node has one row, inner ones too, the other column holds its id and no item.
    listed = {steps for _, steps in rows}
    is_complete = len(listed) == len(rows) and any(steps[:-1] in listed for steps in listed)
    has_ids = is_complete and layout.get("child") is None and item != table.find(*ITEM_NAMES)
    paths = Paths()
    for row, steps in rows:
        name = "" if item is None or item == column else row.cells[item]
        end = paths.add(steps if has_ids or name == steps[-1] else [*steps, name])
        paths.describe(end, wording.synonyms(row), wording.definition(row))
        with at(table.where(row)):
            paths.identify(end, name if has_ids and name != steps[-1] else "")
    paths.columns = table.roles(**{"id" if has_ids else "item": item}, path=column)
    return paths
