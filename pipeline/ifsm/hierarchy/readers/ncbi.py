"""NCBI's taxonomy: `nodes.dmp`, with the names and merged ids of the files beside it."""

from collections.abc import Iterator
from pathlib import Path

from ifsm.base.errors import InputError
from ifsm.files.text import read_lines
from ifsm.hierarchy.builders import Edges

NODES, NAMES, MERGED = "nodes.dmp", "names.dmp", "merged.dmp"
SYNONYM_CLASSES = ("synonym", "equivalent name", "common name", "genbank common name")


def read_ncbi(path: Path) -> Edges:
    path = path / NODES if path.is_dir() else path
    edges = Edges()
    for line, (id, parent, *_) in _rows(path, 2):
        if not (id.isdecimal() and parent.isdecimal()):
            raise InputError(f"{path}, line {line}: this is no id and parent. Give {NODES}.")
        edges.add(id, parent)
    for _, (id, name, _, kind, *_) in _rows_beside(path, NAMES, 4):
        if kind == "scientific name":
            edges.labels[id] = name
        elif kind in SYNONYM_CLASSES:
            edges.describe(id, [name])
    merged = (cells[:2] for _, cells in _rows_beside(path, MERGED, 2))
    edges.aliases = {old: new for old, new in merged if new in edges.parents}
    edges.unlabelled |= edges.parents.keys() - edges.labels.keys()
    return edges


def _rows_beside(nodes: Path, name: str, width: int) -> Iterator[tuple[int, list[str]]]:
    """The file is compressed as the nodes are, or not at all."""
    paths = [nodes.with_name(nodes.name.replace(NODES, name)), nodes.with_name(name)]
    found = [path for path in paths if path != nodes and path.is_file()]
    return _rows(found[0], width) if found else iter(())


def _rows(path: Path, width: int) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(read_lines(path), 1):
        if len(cells := [cell.strip() for cell in line.split("|", width)]) >= width:
            yield number, cells
        elif line.strip():
            raise InputError(f"{path}, line {number}: a row needs {width} fields, with | between.")
