"""The findings in phenopackets: one in a file, a family's, a cohort's, or a folder of files."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ifsm.base.errors import InputError
from ifsm.files.columns import field_of
from ifsm.files.json_values import json_records
from ifsm.files.text import LINES_SUFFIXES, format_suffix

TELLTALE = re.compile(
    r'\s*[\[{].*?"(phenotypic_?[fF]eatures|phenopacketSchemaVersion)"\s*:', re.DOTALL
)
HOLDERS = ("members", "proband", "relatives")
RECORD_KEYS = ("id", "phenotypic_features", "meta_data", *HOLDERS)


def is_phenopacket(start: str) -> bool:
    return bool(TELLTALE.match(start))


def read_phenopackets(path: Path) -> Iterator[tuple[str, str, bool]]:
    """Each finding's packet and term, and whether it was excluded."""
    files = [path]
    if path.is_dir():
        files = sorted(f for f in path.rglob("*") if format_suffix(f) in (".json", *LINES_SUFFIXES))
        if not files:
            raise InputError(f"{path} is a folder without phenopackets in JSON. Give a file.")
    seen = set()
    for file in files:
        for place, record, _ in json_records(file, RECORD_KEYS):
            for packet in _packets(record):
                if (id := str(field_of(packet, "id") or file.stem)) in seen:
                    raise InputError(f"{file}, {place}: another phenopacket has the id {id!r}.")
                seen.add(id)
                for feature in _as_list(field_of(packet, "phenotypic_features")):
                    if not isinstance(term := field_of(field_of(feature, "type"), "id"), str):
                        raise InputError(
                            f'{file}, {place}: a feature of {id} has no "type" with an "id".'
                        )
                    # Version 1 says "negated".
                    yield id, term, field_of(feature, "excluded", "negated") in (True, "true")


def _packets(record: Any) -> list[Any]:
    return [packet for key in HOLDERS for packet in _as_list(field_of(record, key))] or [record]


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []
