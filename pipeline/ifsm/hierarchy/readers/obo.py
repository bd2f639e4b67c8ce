"""Ontologies in the OBO format."""

import io
import re
from pathlib import Path
from typing import Any

import fastobo

from ifsm.base.errors import InputError
from ifsm.files.text import read_lines
from ifsm.hierarchy.builders import Edges
from ifsm.hierarchy.readers.ontology import IS_A, Term, ontology_edges
from ifsm.hierarchy.readers.options import Layout

USED_LINES = (
    "[",
    "id:",
    "alt_id:",
    "is_obsolete:",
    "replaced_by:",
    "namespace:",
    "default-namespace:",
)
QUOTED = r'\s*("(?:[^"\\]|\\.)*")'
DEFINITION = re.compile(f"def:{QUOTED}")
# The second form is that of OBO 1.0.
EXACT_SYNONYM = re.compile(rf"synonym:{QUOTED}\s*EXACT\b|exact_synonym:{QUOTED}")
LINK = re.compile(r"(is_a:\s*[^\s{!]*|relationship:\s*\S+\s+[^\s{!]*)(.*)")
# Such an edge holds only in some species, say.
CONDITION = re.compile(r"\s*\{[^}]*\bgci_(relation|filler)")
AFTER_NAME = re.compile(r"\s\{[\w:-]+=[^{}]*\}\s*(!.*)?$|\s!\s.*")
BARE_MARK = re.compile(r"(?<!\\)([{!])")
ESCAPED_MARK = re.compile(r"\\([{}!])")


def read_obo(path: Path, layout: Layout) -> Edges:
    lines = [_used_part(line.strip()) for line in read_lines(path)]
    try:
        document = fastobo.load(io.BytesIO("\n".join([*lines, ""]).encode()), threads=1)
    except SyntaxError as error:
        raise InputError(
            f"{path}, line {error.lineno}: this is not valid OBO ({error.msg})."
        ) from None
    namespace = next((clause.raw_value() for clause in document.header), "")
    terms, relation_names = [], {}
    for frame in document:
        term = _term(frame, namespace)
        if isinstance(frame, fastobo.term.TermFrame):
            terms.append(term)
        elif term.name:
            relation_names[term.id] = term.name
    return ontology_edges(terms, relation_names, layout)


def _used_part(line: str) -> str:
    """The rest is blanked: that is faster, and publishers' slips then cannot fail the parser."""
    if line.startswith(USED_LINES):
        return line
    if line.startswith("name:"):
        return BARE_MARK.sub(r"\\\1", AFTER_NAME.sub("", line))
    if found := LINK.match(line):
        return "" if CONDITION.match(found[2]) else found[1]
    if found := DEFINITION.match(line):
        return f"def: {found[1]} []"
    if found := EXACT_SYNONYM.match(line):
        return f"synonym: {found[1] or found[2]} EXACT []"
    return ""


def _term(frame: Any, namespace: str) -> Term:
    term = Term(str(frame.id), namespace=namespace)
    for clause in frame:
        # `raw_value` would put the quotes and escapes back into a text.
        match clause.raw_tag():
            case "name":
                term.name = ESCAPED_MARK.sub(r"\1", str(clause.name)).strip()
            case "def":
                term.definition = term.definition or str(clause.definition).strip()
            case "synonym":
                term.synonyms.append(str(clause.synonym.desc).strip())
            case "is_a":
                term.links.append((IS_A, clause.raw_value()))
            case "relationship":
                relation, _, target = clause.raw_value().partition(" ")
                term.links.append((relation, target))
            case "alt_id":
                term.other_ids.append(clause.raw_value())
            case "namespace":
                term.namespace = clause.raw_value()
            case "is_obsolete":
                term.is_obsolete = clause.raw_value() == "true"
            case "replaced_by":
                term.replaced_by = term.replaced_by or clause.raw_value()
    return term
