"""The sources of features. Each is the class `SOURCE` in the file of its name."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from ifsm.base.errors import RunError
from ifsm.features.source import Source

# Each has a section under `features` in a config.
SOURCES = (
    "distinctive",
    "triples",
    "relations",
    "taxonomy",
    "links",
    "glosses",
    "translations",
    "mentions",
    "encoder",
)
DISTINCTIVE, USAGE = "distinctive", "usage"


def source_named(name: str) -> type[Source]:
    source: type[Source] = import_module(f"ifsm.sources.{name}").SOURCE
    return source


def sources_in(config: Mapping[str, Any]) -> dict[type[Source], Mapping[str, Any]]:
    """Those that a config turns on, with their settings."""
    sections = [name for name, own in config["features"].items() if isinstance(own, Mapping)]
    if unknown := [n for n in sections if n not in SOURCES and config["features"][n]["weight"]]:
        raise RunError(
            f"This model has the source of features {unknown[0]!r}, which this ifsm lacks. Query "
            "it with the ifsm that built it, or repeat its `ifsm run`."
        )
    sources = map(source_named, (*SOURCES, USAGE))
    return {source: own for source in sources if (own := source.settings_in(config))}
