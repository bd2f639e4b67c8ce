"""A user's vocabulary, which extends the lexicon: a table of terms, synonyms or a thesaurus."""

from pathlib import Path

from ifsm.base.errors import at
from ifsm.base.memory import rare_garbage_collection
from ifsm.base.notices import notify
from ifsm.dictionaries.terms import solr, thesaurus
from ifsm.dictionaries.terms import table as term_table
from ifsm.dictionaries.terms.entries import with_entries
from ifsm.english.resolver import Resolver
from ifsm.files.columns import find_column
from ifsm.files.tables import Table, read_table
from ifsm.lexicon.lexicon import Lexicon


def with_terms(lexicon: Lexicon, path: Path) -> Lexicon:
    resolver = Resolver(lexicon)
    with rare_garbage_collection(), at(path):
        if solr.is_synonyms_file(path):
            notify(f"{path} is read as a synonyms file. If it is a table, give it a header.")
            return with_entries(lexicon, solr.read_synonyms(path), is_thesaurus=False)
        if table := _table_of_terms(path):
            entries = term_table.read_term_table(table, resolver)
        else:
            entries = thesaurus.read_thesaurus(path, resolver)
        return with_entries(lexicon, entries, is_thesaurus=table is None)


def _table_of_terms(path: Path) -> Table | None:
    """None if the file is for the readers of hierarchies."""
    if thesaurus.is_hierarchy_file(path):
        return None
    names = (*term_table.HEADER_NAMES, *thesaurus.COLUMN_NAMES, *term_table.LATER_NAMES)
    table = read_table(path, names=names)
    if table.width > 1 and table.header and find_column(table.header[1:], names) is None:
        is_named = table.find(*term_table.TERM_NAMES, *term_table.ID_NAMES) not in (None, 0)
        table = table if is_named else read_table(path, names=term_table.HEADER_NAMES)
    term, parent = table.find(*term_table.TERM_NAMES), table.find(*term_table.PARENT_NAMES)
    return None if thesaurus.is_hierarchy_table(table, term, parent) else table
