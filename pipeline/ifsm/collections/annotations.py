"""GO's and HPO's annotations as they are published, GMT and phenopackets. Each owner has a set."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ifsm.base.errors import InputError, UnknownTermError
from ifsm.base.notices import warn
from ifsm.collections.bag import Bag, NamedBags, listed
from ifsm.collections.columns import Columns
from ifsm.collections.phenopackets import is_phenopacket, read_phenopackets
from ifsm.files.tables import Row, Table, binary_format, read_table
from ifsm.files.text import format_suffix, read_lines, read_start
from ifsm.hierarchy.names import NamedDag

OWNERS = ("database_id", "ncbi_gene_id", "db_object_id", "gene_id")
TERMS = ("hpo_id", "go_id")
OTHER_COLUMNS = ("qualifier", "frequency", "aspect category", "evidence evidence_code", "db")
HEADER = re.compile(r"(?im)^(?!#format:|.*[{}])(?=.*(base|gene|object).?id\b).*\b(hpo|go).?id\b")
# A negated row of GAF, GPAD or gene2go, whatever separates its fields.
GO_ROW = re.compile(
    r"\bNOT\b[|\w: ]{0,60}[\t,;](RO:\d+[\t,;])?GO:\d+[\t,;]\w+:|GO:\d+[\t,;][A-Z]{2,3}[\t,;]NOT\b"
)
# As in "NOT|enables" and "NOT involved_in".
NOT = re.compile(r"(?i)(?<![a-z])not(?![a-z])")
WEIGHT = re.compile(r",\s*-?\d+(\.\d+)?([eE][+-]?\d+)?$")
# The last is HPO's term "Excluded".
NEVER = re.compile(r"0+\s*/\s*\d+|0+([.,]0+)?\s*%|HP:0040285")
TERM_ID = re.compile(r"\b[A-Za-z]+:\d+\b")


class Annotation(NamedTuple):
    owner: str
    name: str
    term: str
    is_negated: bool = False
    aspect: str = ""
    evidence: str = ""
    is_of_ontology: bool = True
    database: str = ""


@dataclass(frozen=True)
class Selection:
    aspect: Sequence[str]
    evidence: Sequence[str]
    without_evidence: Sequence[str]

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def among(self, rows: list[Annotation], path: Path) -> list[Annotation]:
        for option, given in vars(self).items():
            if codes := {code.upper() for code in ([given] if isinstance(given, str) else given)}:
                field, is_kept = option.removeprefix("without_"), not option.startswith("without")
                present = {getattr(row, field).upper() for row in rows} - {""}
                # GPAD has ids of ECO, so to leave out "IEA" would leave out nothing.
                are_alike = {":" in code for code in codes} <= {":" in code for code in present}
                if not are_alike or (is_kept and codes.isdisjoint(present)):
                    has = f"It has: {', '.join(sorted(present))}" if present else "Drop the option"
                    raise InputError(f"No row of {path} has the {field} {listed(codes)}. {has}.")
                rows = [row for row in rows if (getattr(row, field).upper() in codes) == is_kept]
        return rows


def annotations_in(
    path: Path, rows: list[Row] | None, hierarchy: NamedDag, columns: Columns
) -> Iterable[Annotation] | None:
    """None if it is another kind of file. A table that is in memory has its `rows`."""
    is_text = rows is None and not path.is_dir() and not binary_format(path)
    start, suffix = read_start(path) if is_text else "", format_suffix(path)
    # Negated rows are rare, so in a file with GO's ids they are sought to its end.
    lines: Iterable[str] = read_lines(path) if "GO:" in start else ()
    columns = Columns() if columns.are_hints else columns
    found: Iterable[Annotation] | None = None
    if suffix == ".gmt":
        found = _gmt(path, hierarchy)
    elif rows is None and (path.is_dir() or is_phenopacket(start)):
        found = (Annotation(id, "", term, is_not) for id, term, is_not in read_phenopackets(path))
    elif not is_text or (HEADER.search(start) and suffix not in (".gaf", ".gpad", ".gpa")):
        table = read_table(path, names=(*OWNERS, *TERMS), rows=rows)
        if _is_published(table):
            found, columns = _table(table, columns), replace(columns, id=None, element=())
        elif table.header is None and not is_text:
            lines = ("\t".join(row.cells) for row in table)
    for suffixes, opening, least, annotation in LINE_FORMATS:
        if found is None and is_text and (suffix in suffixes or re.search(opening, start)):
            found = (annotation(*fields) for fields in _fields(path, least, ("!", "#")))
            break
    if found is None and any(GO_ROW.search(own.replace('"', "")) for own in lines if "NOT" in own):
        raise InputError(
            f"{path} holds GO's annotations, but not in their published form, so rows with NOT "
            "would count. Give the original file, with tabs between its fields."
        )
    if found is not None and columns != Columns():
        raise InputError(
            f"The options for columns have no effect on {path}, whose format fixes them. Drop them."
        )
    return found


def as_sets(
    found: Iterable[Annotation], hierarchy: NamedDag, selection: Selection, path: Path
) -> NamedBags:
    """Ontologies and annotations come out apart, so a term that the hierarchy lacks is no error."""
    found = list(found)
    databases = Counter(owner for _, owner in {(row.database, row.owner) for row in found})
    rows = selection.among(found, path)
    nodes = {term: hierarchy.lookup.find(term) for term in {row.term for row in rows}}
    if rows and not any(nodes.values()):
        raise UnknownTermError(
            f"The hierarchy has none of the terms in {path}, such as {rows[0].term!r}. "
            "Give the ontology that they come from."
        )
    tops = {0} if hierarchy.names[0] else set(hierarchy.dag.children[0].tolist())
    bags, sets = NamedBags(), dict[str, dict[str, int]]()
    left_out, unknown = Counter[str](), dict[str, None]()
    for row in rows:
        own = nodes[row.term]
        if row.is_negated:
            left_out["that say a term is absent"] += 1
        elif not own:
            unknown[row.term] = None
            left_out["whose term the hierarchy lacks"] += 1
        elif own[0] in tops and row.is_of_ontology:
            left_out["for a root, which means that nothing is known"] += 1
        else:
            node = own[0] if len(own) == 1 else hierarchy.node(row.term)
            # An id is unique only within its database.
            owner = f"{row.database}:{row.owner}" if databases[row.owner] > 1 else row.owner
            sets.setdefault(owner, {})[hierarchy.names[node]] = 1
            if row.name:
                bags.names.setdefault(owner, row.name)
    counts = "; ".join(f"{count:,} {cause}" for cause, count in left_out.items())
    if not sets:
        raise InputError(f"{path} has no usable annotation" + (f": {counts}." if counts else "."))
    if left_out:
        lacking = f" ({listed(unknown)})" if unknown else ""
        warn(f"{path}: left out annotations: {counts}{lacking}.")
    bags.update({owner: Bag(terms) for owner, terms in sets.items()})
    return bags


def _fields(path: Path, least: int, comment: str | tuple[str, ...]) -> Iterator[list[str]]:
    """These formats quote nothing, but a spreadsheet that saves them does."""
    for number, line in enumerate(read_lines(path), 1):
        if line.strip() and not line.lstrip('"').startswith(comment):
            if len(fields := [field.strip(' "\n') for field in line.split("\t")]) < least:
                raise InputError(
                    f"{path}, line {number}: a row needs {least} fields, with tabs between them."
                )
            yield fields


def _gaf(*fields: str) -> Annotation:
    database, id, symbol, qualifier, term, _, evidence, _, aspect = fields[:9]
    is_not = bool(NOT.search(qualifier))
    return Annotation(id, symbol, term, is_not, aspect, evidence, database=database)


def _gpad(*fields: str) -> Annotation:
    database, id, qualifier, term, _, evidence = fields[:6]
    if id.upper() in ("", "NOT"):  # Version 2 joins the first two fields, and sets NOT apart.
        qualifier, (database, _, id) = id, database.partition(":")
    is_not = bool(NOT.search(qualifier))
    return Annotation(id or database, "", term, is_not, "", evidence, database=database)


def _gene2go(*fields: str) -> Annotation:
    _, gene, term, evidence, qualifier, _, _, category = fields[:8]
    return Annotation(gene, "", term, bool(NOT.search(qualifier)), category[:1], evidence)


def _old_hpo_genes(*fields: str) -> Annotation:
    """Some releases name the term's id and label in the wrong order."""
    a, b, c, d = fields[:4]
    gene, symbol, term = (a, b, c if TERM_ID.fullmatch(c) else d) if a.isdecimal() else (c, d, a)
    return Annotation(gene, symbol, term, any(map(NEVER.fullmatch, fields[4:6])))


# Suffixes, a header or a row that gives the format away, the fewest fields, and a row's reader.
LINE_FORMATS: list[tuple[tuple[str, ...], str, int, Callable[..., Annotation]]] = [
    ((".gaf",), r"(?im)^.?!gaf-version|^([^\t\n]*\t){4}GO:\d+\t[^\t]*\t[A-Z]{2,3}\t", 9, _gaf),
    ((".gpad", ".gpa"), r"(?im)^.?!gpad?-version|^([^\t\n]*\t){3}GO:\d+\t[^\t]*\tECO:", 6, _gpad),
    ((".gene2go",), r"(?m)^\d+\t\d+\tGO:\d+\t[A-Z]{2,3}\t", 8, _gene2go),
    ((), r"(?im)^#Format: (entrez-gene-id<tab>.*<tab>HPO-Term|HPO-id<tab>)", 4, _old_hpo_genes),
]


def _is_published(table: Table) -> bool:
    """Anybody's table may have a "gene_id", and counts beside it."""
    marks = (*OWNERS[:2], "qualifier", "tax_id")
    return None not in (table.find(*OWNERS), table.find(*TERMS), table.find(*marks))


def _table(table: Table, columns: Columns) -> Iterator[Annotation]:
    """HPOA, HPO's two tables of genes, and gene2go."""
    owner = table.pick(OWNERS, columns.id)
    terms = [table.pick((), choice) for choice in columns.element] or [table.find(*TERMS)]
    name = table.find("disease_name", "gene_symbol") if owner == table.find(*OWNERS) else None
    others = [table.find(*names.split()) for names in OTHER_COLUMNS]
    for row, column in ((row, column) for row in table for column in terms):
        cells = ("" if i is None else row.cells[i] for i in (owner, column, name, *others))
        id, term, label, qualifier, frequency, aspect, evidence, database = cells
        if not (id and term):
            raise table.error(row, "the id of the gene, disease or term is missing. Fill it in.")
        is_not = bool(NOT.search(qualifier) or NEVER.fullmatch(frequency))
        yield Annotation(id, label, term, is_not, aspect[:1], evidence, database=database)


def _gmt(path: Path, hierarchy: NamedDag) -> Iterator[Annotation]:
    """A line is a set of nodes, or, as in files of GO, a node with the genes that have it."""

    def bare(member: str) -> str:
        """Enrichr writes a weight after each gene."""
        return WEIGHT.sub("", member) if "," in member and member not in hierarchy else member

    lines = _fields(path, 2, "#")
    sets = [(name, about, [bare(own) for own in rest if own]) for name, about, *rest in lines]
    members = {member for _, _, own in sets for member in own}
    are_nodes = 2 * sum(member in hierarchy for member in members) >= len(members)
    for name, about, own in sets:
        if are_nodes:
            title = "" if about.lower() == "na" or "://" in about else about
            yield from (Annotation(name, title, member, is_of_ontology=False) for member in own)
        else:
            term = next(iter(TERM_ID.findall(f"{name} {about}")), name)
            yield from (Annotation(member, "", term) for member in own)
