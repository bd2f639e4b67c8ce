"""Results on stdout: a table on a terminal, TSV in a pipe, JSON on request."""

import csv
import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, TextIO

import typer

from ifsm.cells import as_text_cell, without_nan

JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Row = Mapping[str, Any]


def print_rows(columns: Sequence[str], rows: Iterable[Row], as_json: bool = False) -> None:
    """Print the named columns of each row. In a pipe, rows are written as they come."""
    if as_json:
        print_json([{column: row[column] for column in columns} for row in rows])
    elif sys.stdout.isatty():
        print_table(columns, rows, sys.stdout)
    else:
        writer = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
        writer.writerow(map(as_text_cell, columns))
        writer.writerows([_tsv_cell(row[column]) for column in columns] for row in rows)


def print_sections(sections: Iterable[tuple[Sequence[str], Sequence[Row]]]) -> None:
    """Print several tables with an empty line between them, leaving out those without rows."""
    for number, (columns, rows) in enumerate(section for section in sections if section[1]):
        if number:
            print()
        print_rows(columns, rows)


def print_json(value: Any) -> None:
    print(json.dumps(without_nan(value), indent=2, ensure_ascii=False))


def print_table(columns: Sequence[str], rows: Iterable[Row], stream: TextIO) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        numeric = any(isinstance(row[column], int | float) for row in rows)
        table.add_column(Text(column), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(_readable_cell(row[column])) for column in columns))
    Console(file=stream, width=None if stream.isatty() else 120).print(table)


def _readable_cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.2e}" if 0 < abs(value) < 0.0005 else f"{value:,.3f}"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    # Control characters in a user's text must not drive the terminal.
    return "".join(char if char.isprintable() else " " for char in _joined(value))


def _tsv_cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.9g}"
    return str(value) if isinstance(value, int) else as_text_cell(_joined(value))


def _joined(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return "" if value is None else str(value)
