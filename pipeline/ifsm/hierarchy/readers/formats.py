"""The choice of a reader for a hierarchy's file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ifsm.base.errors import InputError, at, choose
from ifsm.files.text import format_suffix
from ifsm.hierarchy.builders import Edges, Parts, Paths
from ifsm.hierarchy.readers.nested import read_nested
from ifsm.hierarchy.readers.obo import read_obo
from ifsm.hierarchy.readers.options import refuse_unused
from ifsm.hierarchy.readers.outline import read_outline
from ifsm.hierarchy.readers.tables import TABLE_FORMATS, TableLayout, read_tabular

FORMAT_OF_SUFFIX = {
    ".json": "json",
    ".obo": "obo",
    **dict.fromkeys([".ttl", ".nt", ".rdf", ".skos", ".xml"], "skos"),
}
UNREAD_SUFFIXES = (".owl", ".jsonld", ".yaml", ".yml")


def read_hierarchy(path: Path, format: str | None, layout: TableLayout) -> Parts:
    builder = read_nodes(path, format, layout)
    with at(path):
        return builder.build()


def read_nodes(path: Path, format: str | None, layout: TableLayout) -> Edges | Paths:
    readers: dict[str, Callable[[Path], Edges | Paths]] = {
        **{name: partial(read_tabular, format=name, layout=layout) for name in TABLE_FORMATS},
        "json": read_nested,
        "obo": read_obo,
        "skos": _read_skos,
    }
    suffix = format_suffix(path)
    format = FORMAT_OF_SUFFIX.get(suffix) if format is None else format
    if format is not None:
        format = choose("hierarchy format", format, {name: name for name in readers})
        refuse_unused(path, format, layout)
        return readers[format](path)
    if suffix in UNREAD_SUFFIXES:
        raise InputError(
            f"{path}: {suffix} files are not read. Give OBO, SKOS in Turtle or RDF/XML, nested "
            "JSON, or a table of edges, levels, paths or tree numbers."
        )
    if outline := read_outline(path):
        refuse_unused(path, "an outline", layout)
    return outline or read_tabular(path, None, layout)


def _read_skos(path: Path) -> Edges:
    # rdflib is slow to import.
    from ifsm.hierarchy.readers.skos import read_skos

    return read_skos(path)
