"""Ontologies in the OBO format."""

import io
import re
from pathlib import Path
from typing import Any

import fastobo

from ifsm.base.errors import InputError
from ifsm.files.text import read_lines
from ifsm.hierarchy.builders import Edges

USED_LINES = ("[", "id:", "name:", "is_a:", "alt_id:", "is_obsolete:", "replaced_by:")
QUOTED = r'\s*("(?:[^"\\]|\\.)*")'
DEFINITION = re.compile(f"def:{QUOTED}")
# The second form is that of OBO 1.0.
EXACT_SYNONYM = re.compile(rf"synonym:{QUOTED}\s*EXACT\b|exact_synonym:{QUOTED}")


def read_obo(path: Path) -> Edges:
    """The terms, their exact synonyms and `is_a` edges. An alt_id or replaced term is an alias."""
    edges = Edges()
    successors: dict[str, str] = {}
    obsolete: set[str] = set()
    parents: dict[str, list[str]] = {}
    for term, clauses in _terms(path):
        successors |= dict.fromkeys(clauses.get("alt_id", ()), term)
        if clauses.get("is_obsolete") == ["true"]:
            obsolete.add(term)
            if "replaced_by" in clauses:
                successors[term] = clauses["replaced_by"][0]
        else:
            parents.setdefault(term, []).extend(clauses.get("is_a", ()))
            if "name" in clauses:
                edges.labels[term] = clauses["name"][0]
            edges.describe(term, clauses.get("synonym", ()), clauses.get("def", [""])[0])

    for old in successors.keys() - parents.keys():
        current, seen = old, set()
        while current not in parents and current in successors and current not in seen:
            seen.add(current)
            current = successors[current]
        if current in parents:
            edges.aliases[old] = current
    for term, above in parents.items():
        edges.add(term)
        for parent in {edges.aliases.get(parent, parent) for parent in above} - obsolete:
            edges.add(term, parent)
    edges.unlabelled |= edges.parents.keys() - edges.labels.keys()
    return edges


def _terms(path: Path) -> list[tuple[str, dict[str, list[str]]]]:
    lines = [_used_part(line.strip()) for line in read_lines(path)]
    try:
        document = fastobo.load(io.BytesIO("\n".join([*lines, ""]).encode()), threads=1)
    except SyntaxError as error:
        raise InputError(
            f"{path}, line {error.lineno}: this is not valid OBO ({error.msg})."
        ) from None
    terms = []
    for frame in document:
        if isinstance(frame, fastobo.term.TermFrame):
            clauses: dict[str, list[str]] = {}
            for clause in frame:
                clauses.setdefault(clause.raw_tag(), []).append(_value(clause))
            terms.append((str(frame.id), clauses))
    return terms


def _used_part(line: str) -> str:
    """The rest is blanked: that is faster, and a loose xref then cannot fail the strict parser."""
    if line.startswith(USED_LINES):
        return line
    if found := DEFINITION.match(line):
        return f"def: {found[1]} []"
    if found := EXACT_SYNONYM.match(line):
        return f"synonym: {found[1] or found[2]} EXACT []"
    return ""


def _value(clause: Any) -> str:
    """`raw_value` would put the quotes and escapes back into a text."""
    match clause.raw_tag():
        case "name":
            return str(clause.name).strip()
        case "def":
            return str(clause.definition).strip()
        case "synonym":
            return str(clause.synonym.desc).strip()
    return str(clause.raw_value())
