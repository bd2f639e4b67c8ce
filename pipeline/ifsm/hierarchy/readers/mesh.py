"""MeSH's descriptors, in its XML (`desc2025.xml`) or its ASCII format (`d2025.bin`)."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from ifsm.base.errors import InputError
from ifsm.files.rows import as_name
from ifsm.files.text import read_blocks, read_lines, read_start
from ifsm.hierarchy.builders import Edges
from ifsm.hierarchy.readers.tree_numbers import Heading, placed

NEW_RECORD = "*NEWRECORD"


def read_mesh(path: Path) -> Edges:
    is_xml = read_start(path).lstrip().startswith("<")
    return placed(_from_xml(path) if is_xml else _from_ascii(path), path)


def _from_ascii(path: Path) -> Iterator[Heading]:
    fields: dict[str, list[str]] = defaultdict(list)
    for number, line in enumerate(chain(read_lines(path), [NEW_RECORD]), 1):
        key, sign, value = line.strip().partition(" = ")
        if sign:
            fields[key].append(value)
        elif key == NEW_RECORD and fields:
            id, name, note = ("".join(fields[key][:1]) for key in ("UI", "MH", "MS"))
            terms = [entry.partition("|")[0] for entry in fields["PRINT ENTRY"] + fields["ENTRY"]]
            yield Heading(f"{path}, above line {number}", id, name, fields["MN"], terms, note)
            fields = defaultdict(list)


def _from_xml(path: Path) -> Iterator[Heading]:
    from lxml.etree import XMLPullParser, XMLSyntaxError

    parser = XMLPullParser(tag="DescriptorRecord", encoding="utf-8", resolve_entities=False)
    try:
        for block in read_blocks(path):
            parser.feed(block.encode())
            for _, record in parser.read_events():
                yield _heading(record, path)
                record.clear()
        parser.close()
    except XMLSyntaxError as error:
        raise InputError(f"{path}: this is not well-formed XML ({error.msg}).") from None


def _heading(record: Any, path: Path) -> Heading:
    def texts(place: str) -> list[str]:
        return list(filter(None, (as_name(element.text) for element in record.iterfind(place))))

    return Heading(
        f"{path}, line {record.sourceline}",
        "".join(texts("DescriptorUI")),
        "".join(texts("DescriptorName/String")),
        texts("TreeNumberList/TreeNumber"),
        texts("ConceptList/Concept/TermList/Term/String"),
        "".join(texts("ConceptList/Concept[@PreferredConceptYN='Y']/ScopeNote")),
    )
