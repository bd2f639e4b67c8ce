"""The options for reading a hierarchy, and which of them each format uses."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from ifsm.base.errors import InputError
from ifsm.files.columns import Choice


class Layout(TypedDict, total=False):
    """A column is given by its name or its number from 1."""

    child: Choice
    parent: Choice
    weight: Choice
    levels: Sequence[str | int] | None
    path_column: Choice
    separator: str | None
    header: bool | None
    relations: Sequence[str] | None
    """What an ontology's edges follow beside `is_a`."""
    namespace: str | None


_FLAGS = {
    "child": "--child-column",
    "parent": "--parent-column",
    "weight": "--edge-weight-column",
    "levels": "--level-column",
    "path_column": "--path-column",
    "separator": "--path-separator",
    "header": "--hierarchy-header",
    "format": "--hierarchy-format",
    "relations": "--relation",
    "namespace": "--namespace",
    "root": "--root",
}
_USED = {
    "edges": ("child", "parent", "weight", "header"),
    "levels": ("levels", "header"),
    "paths": ("child", "path_column", "separator", "header"),
    "tree-numbers": ("header",),
    "codes": ("child", "header"),
    **dict.fromkeys(["obo", "obographs", "owl"], ("relations", "namespace")),
}


def refuse_unused(
    source: object, format: str, layout: Mapping[str, object], used: Sequence[str] | None = None
) -> None:
    used = _USED.get(format, ()) if used is None else used
    for key, value in layout.items():
        if value not in (None, [], ()) and key not in used:
            raise InputError(
                f"{_FLAGS.get(key, key)} has no effect on {source}, which is read as {format}. "
                "Drop it, or give a file in a format that uses it."
            )
