"""Which options each format of a hierarchy uses."""

from collections.abc import Mapping

from ifsm.base.errors import InputError

_FLAGS = {
    "child": "--child-column",
    "parent": "--parent-column",
    "weight": "--edge-weight-column",
    "levels": "--level-column",
    "path_column": "--path-column",
    "separator": "--path-separator",
    "header": "--hierarchy-header",
    "format": "--hierarchy-format",
}
_USED = {
    "edges": ("child", "parent", "weight", "header"),
    "levels": ("levels", "header"),
    "paths": ("child", "path_column", "separator", "header"),
    "tree-numbers": ("header",),
}


def refuse_unused(source: object, format: str, layout: Mapping[str, object]) -> None:
    for key, value in layout.items():
        if value not in (None, [], ()) and key not in _USED.get(format, ()):
            raise InputError(
                f"{_FLAGS.get(key, key)} has no effect on {source}, which is read as {format}. "
                "Drop it, or give a table in a format that uses it."
            )
