"""The choice among the layouts of a hierarchy's table. It must fit one, or it is refused."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ifsm.base.errors import InputError
from ifsm.files.frames import tuples_of
from ifsm.files.tables import Row, Table, read_table, source_of
from ifsm.hierarchy.builders import Edges, Paths
from ifsm.hierarchy.codes import Codes
from ifsm.hierarchy.readers.code_tables import code_column, code_lines, read_codes
from ifsm.hierarchy.readers.columns import EXPECTED_NAMES, LEVEL_NAMES, NOTE_NAMES, SUPERIOR_NAMES
from ifsm.hierarchy.readers.edges import fits_edges, parent_column, read_edges
from ifsm.hierarchy.readers.levels import fits_levels, read_levels
from ifsm.hierarchy.readers.options import Layout, refuse_unused
from ifsm.hierarchy.readers.paths import (
    fit_paths,
    path_column,
    path_lines,
    read_path_lines,
    read_paths,
)
from ifsm.hierarchy.readers.tree_numbers import (
    has_header_of_numbers,
    number_column,
    read_tree_numbers,
)

TABLE_FORMATS: dict[str, Callable[[Table, Layout], Edges | Paths]] = {
    "edges": read_edges,
    "levels": read_levels,
    "paths": read_paths,
    "codes": read_codes,
    "tree-numbers": lambda table, _: read_tree_numbers(table),
}
LAYOUTS = """
  edges: each row has a child and its parent (--child-column, --parent-column)
  levels: each column divides the groups of the one before (--level-column, from the top down)
  paths: each row has a path such as A > B > C (--path-column, --path-separator)
  codes: each code starts with its parent's, as 01.1 does with 01 (--child-column)
  tree-numbers: a column "tree_number" holds places such as C01.100"""


def read_tabular(
    path: Path, format: str | None, layout: Layout, rows: list[Row] | None = None
) -> Edges | Paths:
    """A table that is in memory has its `rows`."""
    choices = [layout.get(key) for key in ("child", "parent", "weight", "path_column")]
    named = [name for name in (*choices, *(layout.get("levels") or ())) if isinstance(name, str)]
    if rows is None and not named:
        rows = (format in (None, "codes") and code_lines(path)) or None
        lines = path_lines(path, layout) if format in (None, "paths") and not rows else []
        if lines and (format or fit_paths(lines, layout)):
            refuse_unused(path, "paths", layout)
            paths = read_path_lines(lines, layout)
            paths.format = "paths"
            return paths
    names, header = (*EXPECTED_NAMES, *SUPERIOR_NAMES, *NOTE_NAMES, *named), layout.get("header")
    table = read_table(path, names=names, header=header, rows=rows)
    has_header = has_header_of_numbers(table) if header is None else None
    if has_header not in (None, bool(table.header)):
        first = table.header or table.sample()[0].cells
        table = read_table(path, names=first, header=has_header, rows=rows)
    refuse_unused(path, format := format or _detect(table, layout), layout)
    builder = TABLE_FORMATS[format](table, layout)
    builder.format = format
    return builder


def paths_of_frame(frame: Any, separator: str | None) -> Edges | Paths:
    """From its column of paths, or else with each row as the steps of one."""
    path, rows = source_of(frame)
    table, layout = read_table(path, names=EXPECTED_NAMES, rows=rows), Layout(separator=separator)
    if table.width == 1 or path_column(table, layout) is not None:
        return read_paths(table, layout)
    paths = Paths()
    paths.add_all(list(tuples_of(frame)))
    return paths


def _detect(table: Table, layout: Layout) -> str:
    for option, format in {"levels": "levels", "parent": "edges", "path_column": "paths"}.items():
        if layout.get(option) not in (None, [], ()):
            return format
    if parent_column(table) is not None:
        return "edges"
    if number_column(table) is not None:
        return "tree-numbers"
    column = 0 if table.width == 1 else path_column(table, layout)
    texts = [] if column is None else [row.cells[column] for row in table]
    if column is not None and ((table.header and table.width > 1) or fit_paths(texts, layout)):
        return "paths"
    child = table.pick((), layout.get("child"))
    if child is not None and Codes(table.values(child)).fit(True) and not fits_edges(table):
        return "codes"
    has_levels = table.find(*LEVEL_NAMES) is not None
    if not has_levels and code_column(table) is not None and not _has_codes_for_parents(table):
        return "codes"
    if layout.get("child") is not None or (not has_levels and fits_edges(table)):
        return "edges"
    if fits_levels(table):
        return "levels"
    columns = ", ".join(table.header[:10]) if table.header else f"{table.width}, with no header"
    raise InputError(
        f"{table.path} fits no layout of a hierarchy (its columns: {columns}). If it is one of "
        f"these, say which with --hierarchy-format, or name its columns:{LAYOUTS}"
    )


def _has_codes_for_parents(table: Table) -> bool:
    """As an edge list without a header has."""
    firsts = {row.cells[0] for row in table}
    pairs = [row.cells[:2] for row in table if table.width > 1]
    return 2 * sum(first != second in firsts for first, second in pairs) > len(pairs)
