"""The choice of a reader for a hierarchy's file."""

import re
from pathlib import Path
from typing import Any

from ifsm.base.errors import InputError, at, choose
from ifsm.files.json_values import read_json
from ifsm.files.tables import Row, binary_format, source_of
from ifsm.files.text import format_suffix, read_start
from ifsm.hierarchy.branches import branch
from ifsm.hierarchy.builders import Edges, HierarchyParts, Paths
from ifsm.hierarchy.readers.mesh import read_mesh
from ifsm.hierarchy.readers.ncbi import NODES, read_ncbi
from ifsm.hierarchy.readers.nested import read_nested
from ifsm.hierarchy.readers.obo import read_obo
from ifsm.hierarchy.readers.obographs import is_obographs, read_obographs
from ifsm.hierarchy.readers.ontology import adopt_orphans
from ifsm.hierarchy.readers.options import Layout, refuse_unused
from ifsm.hierarchy.readers.outline import read_outline
from ifsm.hierarchy.readers.table_layouts import TABLE_FORMATS, read_tabular

Builder = Edges | Paths

FORMAT_OF_SUFFIX = {
    ".json": "json",
    ".obo": "obo",
    ".dmp": "ncbi",
    **dict.fromkeys([".ttl", ".nt", ".rdf", ".skos", ".xml", ".owl"], "rdf"),
}
UNREAD_SUFFIXES = (".jsonld", ".yaml", ".yml", ".ofn", ".owx", ".omn")
ONTOLOGIES = ("obo", "obographs", "owl")
OTHER_FORMATS = ("json", *ONTOLOGIES, "skos", "rdf", "mesh", "ncbi")
FORMAT_OF_OPENING = {
    r"(?m)\A\s*\*NEWRECORD|^<DescriptorRecordSet": "mesh",
    r"(?m)\Aformat-version:|^\[Term\]\s*\nid:": "obo",
    r"\A\d+\t\|\t": "ncbi",
    r"(?m)^(@prefix|PREFIX) +[\w-]*:|<rdf:RDF\s": "rdf",
    r'\A\s*(\[\s*)?\{\s*"': "json",
}


def read_hierarchy(
    source: Any, format: str | None, layout: Layout, root: object = None
) -> tuple[HierarchyParts, Builder]:
    """The hierarchy in a file or data frame, and its builder, which knows how it was read."""
    path, rows = source_of(source)
    builder = read_nodes(path, format, layout, rows)
    if isinstance(builder, Edges) and builder.format in ONTOLOGIES:
        adopt_orphans(builder)
    with at(path):
        parts = builder.build()
        is_flat = len(parts.dag) == 1 or (parts.dag.depth.max() == 1 and not parts.names[0])
        if is_flat and format is None and builder.format == "json":
            raise InputError(
                "no node lies under another, so this is no hierarchy. Nest the nodes, give each "
                'record a "parent", or read it as it is with --hierarchy-format json.'
            )
        return (parts if root is None else branch(parts, root)), builder


def read_nodes(
    path: Path, format: str | None, layout: Layout, rows: list[Row] | None = None
) -> Builder:
    if format is not None:
        names = (*TABLE_FORMATS, *(OTHER_FORMATS if rows is None else ()))
        format = choose("hierarchy format", format, {name: name for name in names})
    elif rows is None:
        format = _format_of(path)
    if format in OTHER_FORMATS:
        with at(path):
            builder = _read(path, format, layout)
    else:
        outline = read_outline(path) if format is None and rows is None else None
        builder = outline or read_tabular(path, format, layout, rows)
    builder.format = builder.format or format or "outline"
    refuse_unused(path, builder.format, layout)
    return builder


def _read(path: Path, format: str, layout: Layout) -> Builder:
    if format == "obo":
        return read_obo(path, layout)
    if format in ("mesh", "ncbi"):
        return read_mesh(path) if format == "mesh" else read_ncbi(path)
    if format in ("json", "obographs"):
        is_graph = is_obographs(value := read_json(path)) or format == "obographs"
        return read_obographs(value, layout) if is_graph else read_nested(path, value)
    # rdflib is slow to import.
    from ifsm.hierarchy.readers.owl import read_rdf

    return read_rdf(path, layout, format)


def _format_of(path: Path) -> str | None:
    """None for a table or an outline."""
    if (path / NODES).is_file():
        return "ncbi"
    if (suffix := format_suffix(path)) in UNREAD_SUFFIXES:
        raise InputError(
            f"{path}: {suffix} files are not read. Give OBO, OBO Graphs, OWL or SKOS in RDF/XML or "
            "Turtle, nested JSON, or a table."
        )
    if binary_format(path):
        return None
    if suffix != ".xml" and suffix in FORMAT_OF_SUFFIX:
        return FORMAT_OF_SUFFIX[suffix]
    text = read_start(path)
    found = (name for opening, name in FORMAT_OF_OPENING.items() if re.search(opening, text))
    return next(found, FORMAT_OF_SUFFIX.get(suffix))
