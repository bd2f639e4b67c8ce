"""The tables of occurrences. `token`, `start` and `end` count the tokens of a sentence."""

from typing import Any

import polars as pl

_PLACE = {"frequency": pl.Int64, "sentence": pl.Int32}
_SPAN = dict.fromkeys(("token", "start", "end"), pl.Int32)


def _texts(*names: str) -> dict[str, type[pl.String]]:
    return dict.fromkeys(names, pl.String)


def _flags(*names: str) -> dict[str, type[pl.Boolean]]:
    return dict.fromkeys(names, pl.Boolean)


SCHEMAS: dict[str, dict[str, Any]] = {
    "phrases": _texts("before", "head", "after") | _SPAN | _flags("free", "marked") | _PLACE,
    "links": _texts("relation") | {"head": pl.Int32, "dependent": pl.Int32} | _PLACE,
    "triples": _texts("type", "verb", "noun1", "noun2") | _PLACE,
    "dropped": _texts("reason") | _PLACE,
    "acronyms": _texts("acronym", "expansion") | _PLACE,
    "kinds": {"kind": pl.Int32, "member": pl.Int32} | _PLACE,
    "defined": {"token": pl.Int32} | _PLACE,
    "mentions": _texts("form", "pos", "written")
    | _SPAN
    | _flags("sure", "bound", "free", "marked")
    | _PLACE,
}
