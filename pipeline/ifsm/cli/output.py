"""Results on stdout: a table on a terminal, TSV in a pipe, JSON on request."""

import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ifsm.base.cells import DECIMALS, delimited_lines, joined, without_nan

Row = Mapping[str, Any]

COLUMN_GAP = 3


def on_terminal() -> bool:
    return sys.stdout.isatty()


def print_rows(
    columns: Sequence[str], rows: Iterable[Row], as_json: bool = False, decimals: int = DECIMALS
) -> None:
    """Print the named columns of each row. In a pipe, rows are written as they come."""
    if as_json:
        print_json([{column: row[column] for column in columns} for row in rows])
    elif on_terminal():
        _print_table(columns, rows)
    else:
        print_delimited(columns, rows, "\t", decimals)


def print_delimited(
    columns: Sequence[str], rows: Iterable[Row], separator: str, decimals: int = DECIMALS
) -> None:
    sys.stdout.writelines(delimited_lines(columns, rows, separator, decimals))


def print_sections(*sections: Sequence[Row], decimals: int = DECIMALS) -> None:
    """Print several tables with an empty line between them, leaving out those without rows."""
    for number, rows in enumerate(filter(None, sections)):
        if number:
            print()
        print_rows(list(rows[0]), rows, decimals=decimals)


def print_lines(*rows: Row) -> None:
    """For a terminal: each value on a line, after its heading."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    block = Table.grid(padding=(0, COLUMN_GAP))
    block.add_column(style="bold")
    block.add_column(overflow="fold")
    for heading, value in (item for row in rows for item in row.items()):
        block.add_row(Text(_readable_cell(heading)), Text(_readable_cell(value)))
    Console().print(block)


def print_text(text: str) -> None:
    """For a terminal: a paragraph, wrapped between its words."""
    from rich.console import Console
    from rich.text import Text

    Console().print(Text(_readable_cell(text)))


def print_aligned(lines: Sequence[tuple[str, str, str, str]]) -> None:
    """For a terminal: words one below the other, between what fits of their sides, and a source."""
    from rich.console import Console
    from rich.text import Text

    console, cells = Console(), [list(map(_readable_cell, line)) for line in lines]
    for_source = min(max((len(line[3]) for line in cells), default=0), console.width // 4)
    side = (console.width - for_source - COLUMN_GAP) // 2
    for left, word, right, source in cells:
        before, rest = Text(left[::-1]), Text.assemble((word, "bold"), right)
        for text in (before, rest):
            text.truncate(side, overflow="ellipsis", pad=True)
        place = source if len(source) <= for_source else f"\u2026{source[1 - for_source :]}"
        console.print(
            Text.assemble(before.plain[::-1], rest, " " * COLUMN_GAP, (place, "dim")), no_wrap=True
        )


def print_json(value: Any) -> None:
    text = json.dumps(without_nan(value), indent=2, ensure_ascii=False)
    # JSON escapes the control characters of ASCII only.
    print(re.sub(r"[\x7f-\x9f]", lambda match: f"\\u{ord(match[0]):04x}", text))


def _print_table(columns: Sequence[str], rows: Iterable[Row]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rows = list(rows)
    console = Console()
    cells = [[_readable_cell(row[column]) for row in rows] for column in columns]
    room = console.width - COLUMN_GAP * (len(columns) - 1)
    if (widths := _widths(columns, cells, room)) is None:
        # Too wide for the terminal: each row becomes a block of lines.
        for row in rows:
            print_lines({column: row[column] for column in columns})
            print()
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, width in zip(columns, widths, strict=True):
        numeric = any(isinstance(row[column], int | float) for row in rows)
        table.add_column(
            Text(_readable_cell(column)), justify="right" if numeric else "left", width=width
        )
    for texts in zip(*cells, strict=True):
        table.add_row(*map(Text, texts))
    console.print(table)


def _widths(columns: Sequence[str], cells: list[list[str]], room: int) -> list[int] | None:
    """The widest columns give way first, and no word is broken. None if that cannot be."""
    from rich.cells import cell_len

    texts = [[heading, *column] for heading, column in zip(columns, cells, strict=True)]
    full = [max(map(cell_len, column)) for column in texts]
    least = [max(map(cell_len, " ".join(column).split()), default=0) for column in texts]
    for cap in range(room, 0, -1):
        widths = [max(low, min(high, cap)) for low, high in zip(least, full, strict=True)]
        if sum(widths) <= room:
            return widths
    return None


def _readable_cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.2e}" if 0 < abs(value) < 0.0005 else f"{value:,.3f}"
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    # Control characters in a user's text must not drive the terminal.
    return "".join(char if char.isprintable() else " " for char in joined(value))
