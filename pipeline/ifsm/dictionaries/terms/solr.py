"""A synonyms file of Solr or Elasticsearch, as a user's vocabulary."""

import re
from pathlib import Path

from ifsm.base.errors import InputError
from ifsm.dictionaries.terms.entries import Entry
from ifsm.dictionaries.terms.table import HEADER_NAMES, LATER_NAMES, TERM_NAMES, WORDS_IN_DEFINITION
from ifsm.files.columns import find_column
from ifsm.files.text import format_suffix, read_lines, read_start
from ifsm.lexicon.references import CONCEPT_NAME

_TERM_OR_ARROW = re.compile(r"=>|(?:\\.|(?!=>)[^,\\])+")


def is_synonyms_file(path: Path) -> bool:
    """Whether it has rules, or lists of terms with no sign of a header, parent or definition."""
    if format_suffix(path) not in (".txt", ".solr", ".syn", ""):
        return False
    start = read_start(path)
    lines = list(filter(_is_rule, start.splitlines()))
    if not lines or any("\t" in line.strip() or " > " in line for line in lines):
        return False
    rows = list(map(_terms, lines))
    if any("=>" in row for row in rows):
        return True
    # "longtail,bicycle" is a term and its parent, unless the file says otherwise.
    is_marked = "synonym" in path.name.lower() or start.startswith("#") or ", " in start
    is_table = (
        find_column(rows[0], (*HEADER_NAMES, *TERM_NAMES, *LATER_NAMES)) is not None
        or any(CONCEPT_NAME.fullmatch(cell) for row in rows for cell in row)
        or 2 * sum(len(" ".join(r[-1:]).split()) >= WORDS_IN_DEFINITION for r in rows) > len(rows)
        or (not is_marked and all(len(row) <= 2 for row in rows))
    )
    is_outline = any(line[0].isspace() for line in lines)
    return not (is_table or is_outline) and 2 * sum(len(row) > 1 for row in rows) > len(rows)


def read_synonyms(path: Path) -> list[Entry]:
    """A line is one concept, unless another line has all of its terms."""
    entries: dict[frozenset[str], Entry] = {}
    for number, line in enumerate(read_lines(path), 1):
        terms, place = _terms(line) if _is_rule(line) else [], f"{path}, line {number}"
        if terms.count("=>") > 1 or "=>" in terms[:1] + terms[-1:]:
            raise InputError(f"{place}: write a rule as `a, b` or as `a => b, c`.")
        if labels := [term for term in dict.fromkeys(terms) if term != "=>"]:
            entries.setdefault(frozenset(map(str.lower, labels)), Entry(labels, place))
    having: dict[str, list[frozenset[str]]] = {}
    for group in entries:
        for term in group:
            having.setdefault(term, []).append(group)
    return [e for own, e in entries.items() if not any(own < group for group in having[min(own)])]


def _is_rule(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith("#")


def _terms(line: str) -> list[str]:
    found = (re.sub(r"\\(.)", r"\1", text.strip()) for text in _TERM_OR_ARROW.findall(line))
    return list(filter(None, found))
