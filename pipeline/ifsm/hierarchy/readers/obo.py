"""Ontologies in the OBO format."""

import io
from pathlib import Path

import fastobo

from ifsm.base.errors import InputError
from ifsm.files.text import read_lines
from ifsm.hierarchy.builders import Edges

USED_LINES = ("[", "id:", "name:", "is_a:", "alt_id:", "is_obsolete:", "replaced_by:")


def read_obo(path: Path) -> Edges:
    """The terms and their `is_a` edges. An alt_id or a replaced term becomes an alias."""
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
            edges.labels[term] = clauses.get("name", [term])[0]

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
    return edges


def _terms(path: Path) -> list[tuple[str, dict[str, list[str]]]]:
    # Unused lines are blanked: that is faster, and a loose xref then cannot fail the strict parser.
    stripped = map(str.strip, read_lines(path))
    lines = [line if line.startswith(USED_LINES) else "" for line in stripped]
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
                clauses.setdefault(clause.raw_tag(), []).append(clause.raw_value())
            terms.append((str(frame.id), clauses))
    return terms
