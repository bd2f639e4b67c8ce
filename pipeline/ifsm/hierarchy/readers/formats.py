"""The choice of a reader for a hierarchy's file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ifsm.base.errors import InputError, at, choose
from ifsm.files.text import format_suffix
from ifsm.hierarchy.builders import Edges, Parts, Paths
from ifsm.hierarchy.readers.nested import read_nested
from ifsm.hierarchy.readers.obo import read_obo
from ifsm.hierarchy.readers.outline import read_outline
from ifsm.hierarchy.readers.tables import TABLE_FORMATS, TableLayout, read_tabular

UNREAD_SUFFIXES = (".owl", ".rdf", ".ttl", ".xml", ".yaml", ".yml")


def read_hierarchy(path: Path, format: str | None, layout: TableLayout) -> Parts:
    readers: dict[str, Callable[[Path], Edges | Paths]] = {
        **{name: partial(read_tabular, format=name, layout=layout) for name in TABLE_FORMATS},
        "json": read_nested,
        "obo": read_obo,
    }
    suffix = format_suffix(path)
    if format is not None:
        builder = choose("hierarchy format", format, readers)(path)
    elif suffix in (".json", ".obo"):
        builder = readers[suffix[1:]](path)
    elif suffix in UNREAD_SUFFIXES:
        raise InputError(
            f"{path}: {suffix} files are not read. Give OBO, nested JSON, or a table of edges, "
            "levels or paths."
        )
    else:
        builder = read_outline(path) or read_tabular(path, None, layout)
    with at(path):
        return builder.build()
