"""A user's file of terms, which extends the hierarchy."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from ifsm.base.errors import InputError
from ifsm.files.tables import Row, Table, read_table
from ifsm.lexicon.builder import NewConcept, NewSense, extend
from ifsm.lexicon.lexicon import Lexicon, Origin
from ifsm.lexicon.resolver import Resolver, normalized, plain_spelling

TERM_NAMES = ("term", "child", "word", "name")
PARENT_NAMES = ("parent", "parents", "hypernym", "is a", "parent concept", "broader")
DEFINITION_NAMES = ("definition", "gloss", "description")


@dataclass
class _Entry:
    spelling: str = ""
    definition: str = ""
    parents: list[tuple[Row, str]] = field(default_factory=list)


def with_terms(lexicon: Lexicon, path: Path) -> Lexicon:
    """Each row has a term, its parent, and perhaps a definition.

    A parent is a synset, a word with one sense, or another term of the file. A term with several
    rows has several parents.
    """
    table = read_table(path, names=(*PARENT_NAMES, "term", "child"))
    entries, resolver = _entries(table), Resolver(lexicon)
    ids = {term: len(lexicon.dag) + number for number, term in enumerate(entries)}
    parents = {
        ids[term]: tuple(
            ids[name]
            if (name := normalized(parent)) in ids and name != term
            else _known_parent(resolver, table, row, parent)
            for row, parent in entry.parents
        )
        for term, entry in entries.items()
    }
    new = [
        NewConcept([NewSense(entry.spelling)], parents[ids[term]], entry.definition)
        for term, entry in entries.items()
    ]
    try:
        extended = extend(lexicon, new, Origin.USER)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    for term, entry in entries.items():
        if len({extended.pos[parent] for parent in parents[ids[term]]}) > 1:
            raise table.error(
                entry.parents[-1][0],
                f"the parents of {term!r} have different parts of speech. Keep those of one.",
            )
    return extended


def _entries(table: Table) -> dict[str, _Entry]:
    if table.width < 2:
        raise InputError(f"{table.path} needs two columns: a term, and its parent concept.")
    term, parent = table.find(*TERM_NAMES), table.find(*PARENT_NAMES)
    if parent is None:
        parent = int(term != 1)
    if term is None:
        term = int(parent == 0)
    definition = 2 if table.header is None and table.width > 2 else table.find(*DEFINITION_NAMES)
    entries: dict[str, _Entry] = defaultdict(_Entry)
    for row in table:
        if not (row.cells[term] and row.cells[parent]):
            raise table.error(row, "a row needs a term and its parent, such as fuel.n.01.")
        entry = entries[normalized(row.cells[term])]
        entry.spelling = entry.spelling or plain_spelling(row.cells[term])
        entry.definition = entry.definition or ("" if definition is None else row.cells[definition])
        entry.parents.append((row, row.cells[parent]))
    if not entries:
        raise InputError(f"{table.path} has no terms. Put a term and its parent on each line.")
    return entries


def _known_parent(resolver: Resolver, table: Table, row: Row, text: str) -> int:
    if (concept := resolver.concept(text)) is not None:
        return concept
    if (word := resolver.word(text, "n")) is None:
        raise table.error(row, str(resolver.unknown(text)))
    lexicon = resolver.lexicon
    concepts: list[int] = lexicon.senses[word].tolist()
    if len(concepts) > 1:
        choices = "".join(f"\n  {lexicon.names[c]}: {lexicon.definitions[c]}" for c in concepts)
        raise table.error(row, f"the parent {text!r} has several senses. Write one of:{choices}")
    return concepts[0]
