"""A table of terms, with their parents, synonyms, definitions and parts of speech."""

import re

from ifsm.base.errors import InputError, at
from ifsm.base.notices import warn
from ifsm.dictionaries.terms.entries import Entry
from ifsm.english.labels.conventions import without_brackets
from ifsm.english.resolver import Resolver, normalized, pos_letter
from ifsm.files.numbers import MISSING, mostly_numbers
from ifsm.files.tables import Row, Table
from ifsm.hierarchy.readers.wording import (
    DEFINITION_NAMES,
    SYNONYM_NAMES,
    WordingColumns,
    synonym_columns,
)
from ifsm.lexicon.references import CONCEPT_NAME

TERM_NAMES = (
    *("term", "child", "word", "name", "terms", "preferred term", "pref label", "label"),
    *("headword", "concept", "expansion", "full form", "long form", "stands for"),
)
PARENT_NAMES = (
    "parent",
    "parents",
    "hypernym",
    "is a",
    "parent concept",
    "broader",
    "broader term",
    "parent id",
    "parent code",
)
POS_NAMES = ("pos", "part of speech", "word class")
ID_NAMES = ("id", "code", "no", "number")
HEADER_NAMES = (*PARENT_NAMES, "term", "child")
# These mark a header only after the first column, as "gloss" or "alias" may well be a term.
LATER_NAMES = (*SYNONYM_NAMES, *DEFINITION_NAMES, *POS_NAMES, "synonym 1", "expansion")
# The lexicon has no place for these relations, but a file of decisions has.
RELATION_COLUMNS = {
    "none": ("not synonyms", "not synonym", "do not confuse with", "not to be confused with"),
    "related": ("related", "related term", "related terms", "see also", "rt"),
    "opposite": ("opposite", "opposites", "antonym", "antonyms"),
    "narrower": ("narrower", "narrower term", "narrower terms", "nt"),
}
WORDS_IN_DEFINITION = 4
SHARE_OF_DEFINITIONS = 0.8
NAME_THE_COLUMNS = "Add a header that names the columns: term, and parent, definition or synonyms."


def read_term_table(table: Table, resolver: Resolver) -> list[Entry]:
    """The rows of one term, in one part of speech, make one entry."""
    _refuse_relations(table)
    term, parent, definition, pos = _columns(table, resolver)
    wording = WordingColumns(table, term, taken=[parent, pos])
    used = {term, parent, definition, pos, table.find(*ID_NAMES), *wording.columns}
    _report_unused(table, [column for column in range(table.width) if column not in used], parent)
    entries: dict[tuple[str, str], Entry] = {}
    links: list[tuple[Entry, Row]] = []
    last_pos: dict[str, str] = {}
    for row in table:
        if not (name := normalized(row.cells[term])):
            raise table.error(row, "the row has no term. Write one, or remove the row.")
        letter = last_pos[name] = _pos(table, row, pos) or last_pos.get(name, "")
        entry = entries.setdefault(
            (name, letter), Entry([row.cells[term]], table.where(row), pos=letter)
        )
        entry.labels += wording.synonyms(row)
        entry.definition = entry.definition or ("" if definition is None else row.cells[definition])
        if parent is not None and row.cells[parent]:
            links.append((entry, row))
    if not entries:
        raise InputError(f"{table.path} has no terms. Put one on each line.")
    if parent is not None:
        parents = _Parents(list(entries.values()), resolver)
        for entry, row in links:
            with at(table.where(row)):
                entry.parents += parents.find(row.cells[parent], entry, table.header is None)
    return list(entries.values())


def _columns(table: Table, resolver: Resolver) -> tuple[int, int | None, int | None, int | None]:
    """Those of the term, its parent, its definition and its part of speech."""
    term, parent = table.find(*TERM_NAMES), table.find(*PARENT_NAMES)
    definition, pos = table.find(*DEFINITION_NAMES), table.find(*POS_NAMES)
    synonyms = synonym_columns(table)
    if table.width < 2 and term is None:
        raise InputError(
            f"{table.path} needs two columns: a term, and its parent, definition or synonyms. "
            'A bare list of terms needs the header "term".'
        )
    if table.header is None and table.width > 2:
        return 0, 1, 2, None
    named = {term, parent, definition, pos, table.find(*ID_NAMES), *synonyms}
    spare = [column for column in range(table.width) if column not in named]
    if term is None:
        # In "acronym,definition" the acronym is the term.
        candidates = [column for column in synonyms if column == 0 and not spare] or spare
        if not (candidates := candidates or synonyms):
            raise InputError(f'{table.path} has no column of terms. Name one "term".')
        term = candidates[0]
    spare = [c for c in spare if c != term and not _is_numbered(table, c)]
    if parent is not None or not spare:
        return term, parent, definition, pos
    if definition is None and not synonyms and _holds_definitions(table, term, spare[0], resolver):
        return term, None, spare[0], pos
    if (definition is None and not synonyms) or _holds_parents(table, term, spare[0], resolver):
        return term, spare[0], definition, pos
    return term, None, definition, pos


def _report_unused(table: Table, columns: list[int], parent: int | None) -> None:
    for column in columns if table.header else ():
        if table.values(column) and not _is_numbered(table, column):
            hint = ' If it holds parents, name it "parent".' if parent is None else ""
            warn(f"{table.path}: column {table.names[column]!r} is not used.{hint}")


def _refuse_relations(table: Table) -> None:
    found = {relation: table.find(*names) for relation, names in RELATION_COLUMNS.items()}
    filled = {name: own for name, own in found.items() if own is not None and table.values(own)}
    if filled:
        titles = " and ".join(repr(table.names[column]) for column in filled.values())
        raise InputError(
            f"{table.path}: a file of terms cannot hold {titles}. Move those pairs to a file for "
            f"--decisions, as rows of term, other and relation ({' or '.join(filled)})."
        )


def _is_numbered(table: Table, column: int) -> bool:
    return table.header is not None and mostly_numbers([r.cells[column] for r in table.sample()])


def _holds_definitions(table: Table, term: int, column: int, resolver: Resolver) -> bool:
    """Whether an unnamed column has definitions rather than parents. A mixture is refused."""
    terms = {normalized(row.cells[term]) for row in table}
    prose: list[Row] = []
    names: list[Row] = []
    for row in table:
        if cell := row.cells[column]:
            is_long = len(cell.split()) >= WORDS_IN_DEFINITION
            is_prose = is_long and normalized(cell) not in terms and resolver.word(cell) is None
            (prose if is_prose else names).append(row)
    if not prose:
        return False
    synsets = [row for row in names if CONCEPT_NAME.fullmatch(normalized(row.cells[column]))]
    if synsets or len(prose) < SHARE_OF_DEFINITIONS * (len(prose) + len(names)):
        other = (synsets or names)[0]
        raise table.error(
            prose[0],
            f"{prose[0].cells[column][:60]!r} looks like a definition, but {other.cells[column]!r} "
            f"in {table.place(other)} like a parent. {NAME_THE_COLUMNS}",
        )
    return True


def _holds_parents(table: Table, term: int, column: int, resolver: Resolver) -> bool:
    """Whether every cell names one concept. Beside definitions it may be a mere remark."""
    cells = {normalized(row.cells[column]) for row in table} - {""}
    for cell in cells - {normalized(row.cells[term]) for row in table}:
        word = resolver.word(cell, "n")
        is_one_sense = word is not None and len(resolver.lexicon.senses[word]) == 1
        if not (is_one_sense or CONCEPT_NAME.fullmatch(cell)):
            return False
    return True


def _pos(table: Table, row: Row, column: int | None) -> str:
    if column is None or row.cells[column].lower() in MISSING:
        return ""
    with at(table.where(row)):
        plain = re.sub(r"^(proper|phrasal) | phrase$|[.()]", "", row.cells[column].lower())
        return pos_letter(plain) or ""


class _Parents:
    def __init__(self, entries: list[Entry], resolver: Resolver) -> None:
        self._resolver = resolver
        self._by_term: dict[str, dict[int, Entry]] = {}
        self._by_synonym: dict[str, dict[int, Entry]] = {}
        for id, entry in enumerate(entries, len(resolver.lexicon.dag)):
            self._by_term.setdefault(normalized(entry.labels[0]), {})[id] = entry
            for name in (name for label in entry.labels for name in without_brackets(label)):
                self._by_synonym.setdefault(normalized(name), {})[id] = entry

    def find(self, cell: str, child: Entry, is_guessed: bool) -> list[int]:
        """The concepts that a cell names. `is_guessed` if no header says that they are parents."""
        texts = [cell] if normalized(cell) in self._by_term else re.split("[;|]", cell)
        return [self._one(text.strip(), child, is_guessed) for text in texts if text.strip()]

    def _one(self, text: str, child: Entry, is_guessed: bool) -> int:
        resolver, lexicon = self._resolver, self._resolver.lexicon
        for index in (self._by_term, self._by_synonym):
            # A term may refine the word that it spells.
            own = {id: e for id, e in index.get(normalized(text), {}).items() if e is not child}
            own = {id: e for id, e in own.items() if (e.pos or "n") == (child.pos or "n")} or own
            if len(own) > 1:
                terms = " and ".join(f"{e.labels[0]!r} ({e.pos or 'n'})" for e in own.values())
                raise InputError(f"the parent {text!r} fits {terms}. Name just one.")
            if own:
                return next(iter(own))
        if (concept := resolver.concept(text)) is not None:
            return concept
        hint = f" The column is read as parents. {NAME_THE_COLUMNS}" if is_guessed else ""
        if (word := resolver.word(text, child.pos or "n")) is None:
            raise InputError(f"{resolver.unknown(text)}{hint}")
        concepts: list[int] = lexicon.senses[word].tolist()
        if len(concepts) > 1:
            choices = "".join(f"\n  {lexicon.names[c]}: {lexicon.definitions[c]}" for c in concepts)
            raise InputError(f"the parent {text!r} has several senses. Write one of:{choices}")
        return concepts[0]
