"""A thesaurus or ontology as a user's vocabulary, through the readers of hierarchies."""

from pathlib import Path

from ifsm.base.errors import InputError, at
from ifsm.base.notices import warnings_to
from ifsm.dictionaries.terms.entries import Entry
from ifsm.english.resolver import Resolver, normalized
from ifsm.files.tables import Table
from ifsm.files.text import format_suffix
from ifsm.hierarchy.builders import Edges
from ifsm.hierarchy.dag import ROOT
from ifsm.hierarchy.readers.columns import LEVEL_NAMES, PATH_NAMES
from ifsm.hierarchy.readers.formats import FORMAT_OF_SUFFIX, UNREAD_SUFFIXES, read_nodes
from ifsm.hierarchy.readers.outline import read_outline
from ifsm.hierarchy.readers.paths import path_lines
from ifsm.hierarchy.readers.tree_numbers import NUMBER_NAMES, has_header_of_numbers
from ifsm.lexicon.references import CONCEPT_NAME

COLUMN_NAMES = (*NUMBER_NAMES, *PATH_NAMES, *LEVEL_NAMES)
WORDS_IN_SENTENCE = 6


def is_hierarchy_file(path: Path) -> bool:
    """Whether it is a hierarchy, and no table at all."""
    if format_suffix(path) in (*FORMAT_OF_SUFFIX, *UNREAD_SUFFIXES) or read_outline(path):
        return True
    lines = path_lines(path, {})
    # "TCP/IP,protocol" is a row of a table.
    return any(">" in line or not {*line} & {*",;|"} for line in lines)


def is_hierarchy_table(table: Table, term: int | None, parent: int | None) -> bool:
    """Whether it places its terms by anything other than the names of their parents."""
    if parent is None:
        if table.find(*COLUMN_NAMES) is not None or has_header_of_numbers(table) is not None:
            return True
        is_path = [" > " in row.cells[0] for row in table.sample()]
        return 2 * sum(is_path) > len(is_path)
    id = table.find("id", "code", "node_id", "child_id")
    if id is None:
        return False
    if term is None:
        return True
    parents = {row.cells[parent] for row in table} - {row.cells[term] for row in table}
    return not parents.isdisjoint(filter(None, (row.cells[id] for row in table)))


def read_thesaurus(path: Path, resolver: Resolver) -> list[Entry]:
    """A top that is named like `bicycle.n.01` stands for that concept."""
    builder = read_nodes(path, None, {})
    if isinstance(builder, Edges):
        for child, parent in builder.undefined:
            if CONCEPT_NAME.fullmatch(normalized(parent)):
                builder.add(child, parent)
    # The builder warns of stray tops, which are no fault here.
    with at(path), warnings_to(lambda _: None):
        dag, _, labels, _, _, wording = builder.build()
        parents, first = dag.parents.tolist(), len(resolver.lexicon.dag)
        ids: dict[int, int] = {}
        own: list[int] = []
        for node, label in enumerate(labels):
            if dag.depth[node] <= 1 and CONCEPT_NAME.fullmatch(normalized(label)):
                if (concept := resolver.concept(label)) is None:
                    raise resolver.unknown(label)
                ids[node] = concept
            elif node != ROOT or label:
                ids[node] = first + len(own)
                own.append(node)
        _refuse_definitions_as_parents([labels[node] for node in own if len(dag.children[node])])
    return [
        Entry(
            [] if node in wording.unlabelled else [labels[node], *wording.synonyms.get(node, ())],
            str(path),
            wording.definitions.get(node, ""),
            parents=[ids[parent] for parent in parents[node] if parent in ids],
        )
        for node in own
    ]


def _refuse_definitions_as_parents(labels: list[str]) -> None:
    """In JSON, {"term": "its definition"} has the shape of {"child": "parent"}."""
    sentences = [label for label in labels if len(label.split()) >= WORDS_IN_SENTENCE]
    if 2 * len(sentences) > len(labels):
        raise InputError(
            f"{sentences[0][:60]!r} is read as a parent, but looks like a definition. Give each "
            'term a record with the fields "term" and "definition".'
        )
