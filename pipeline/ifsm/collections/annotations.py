"""Annotations as they are published: GAF, HPOA, GMT and phenopackets. Each owner has a set."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ifsm.base.errors import InputError, UnknownTermError
from ifsm.base.notices import warn
from ifsm.collections.bag import Bag, NamedBags, listed
from ifsm.collections.phenopackets import is_phenopacket, read_phenopackets
from ifsm.files.tables import Row, Table, is_binary_table, read_table
from ifsm.files.text import format_suffix, read_lines, read_start
from ifsm.hierarchy.names import NamedDag

GAF_COLUMNS = 9
HPOA_OWNERS, HPOA_NAMES = ("database_id", "ncbi_gene_id"), ("disease_name", "gene_symbol")
HPOA_HEADER = re.compile(r"(?im)^\W*(database_?id|ncbi_gene_id)\b.*\bhpo_id\b")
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
                if not present or (is_kept and codes.isdisjoint(present)):
                    has = f"It has: {', '.join(sorted(present))}" if present else "Drop the option"
                    raise InputError(f"No row of {path} has the {field} {listed(codes)}. {has}.")
                rows = [row for row in rows if (getattr(row, field).upper() in codes) == is_kept]
        return rows


def annotations_in(
    path: Path, rows: list[Row] | None, hierarchy: NamedDag
) -> Iterable[Annotation] | None:
    """None if it is another kind of file. A table that is in memory has its `rows`."""
    is_text = rows is None and not path.is_dir() and not is_binary_table(path)
    start, suffix = read_start(path) if is_text else "", format_suffix(path)
    if suffix == ".gaf" or start.startswith("!gaf-version"):
        return _gaf(path)
    if suffix == ".gmt":
        return _gmt(path, hierarchy)
    if rows is None and (path.is_dir() or is_phenopacket(start)):
        found = read_phenopackets(path)
        return (Annotation(owner, "", term, is_excluded) for owner, term, is_excluded in found)
    if is_text and not HPOA_HEADER.search(start):
        return None
    table = read_table(path, names=(*HPOA_OWNERS, "hpo_id"), rows=rows)
    is_hpoa = None not in (table.find(*HPOA_OWNERS), table.find("hpo_id"))
    return _hpoa(table) if is_hpoa else None


def as_sets(
    found: Iterable[Annotation], hierarchy: NamedDag, selection: Selection, path: Path
) -> NamedBags:
    """Ontologies and annotations come out apart, so a term that the hierarchy lacks is no error."""
    rows = selection.among(list(found), path)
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
            sets.setdefault(row.owner, {})[hierarchy.names[node]] = 1
            if row.name:
                bags.names.setdefault(row.owner, row.name)
    counts = "; ".join(f"{count:,} {cause}" for cause, count in left_out.items())
    if not sets:
        raise InputError(f"{path} has no usable annotation" + (f": {counts}." if counts else "."))
    if left_out:
        lacking = f" ({listed(unknown)})" if unknown else ""
        warn(f"{path}: left out annotations: {counts}{lacking}.")
    bags.update({owner: Bag(terms) for owner, terms in sets.items()})
    return bags


def _fields(path: Path, least: int, comment: str) -> Iterator[list[str]]:
    """Neither format quotes its fields."""
    for number, line in enumerate(read_lines(path), 1):
        if line.strip() and not line.lstrip('"').startswith(comment):
            if len(fields := [field.strip() for field in line.split("\t")]) < least:
                raise InputError(
                    f"{path}, line {number}: a row needs {least} fields, with tabs between them."
                )
            yield fields


def _gaf(path: Path) -> Iterator[Annotation]:
    for _, id, symbol, qualifier, term, _, evidence, _, aspect, *_ in _fields(
        path, GAF_COLUMNS, "!"
    ):
        yield Annotation(id, symbol, term, "NOT" in qualifier.upper().split("|"), aspect, evidence)


def _hpoa(table: Table) -> Iterator[Annotation]:
    def reader(*names: str) -> Callable[[Row], str]:
        column = table.find(*names)
        return lambda row: "" if column is None else row.cells[column]

    owner, name, term = reader(*HPOA_OWNERS), reader(*HPOA_NAMES), reader("hpo_id")
    qualifier, frequency, aspect, evidence = map(
        reader, ("qualifier", "frequency", "aspect", "evidence")
    )
    for row in table:
        if not (owner(row) and term(row)):
            raise table.error(row, "the id of the disease or of the term is missing. Fill it in.")
        is_negated = qualifier(row).upper() == "NOT" or bool(NEVER.fullmatch(frequency(row)))
        yield Annotation(owner(row), name(row), term(row), is_negated, aspect(row), evidence(row))


def _gmt(path: Path, hierarchy: NamedDag) -> Iterator[Annotation]:
    """A line is a set of nodes, or, as in files of GO, a node with the genes that have it."""
    sets = [(name, about, list(filter(None, rest))) for name, about, *rest in _fields(path, 2, "#")]
    members = {member for _, _, own in sets for member in own}
    are_nodes = 2 * sum(member in hierarchy for member in members) >= len(members)
    for name, about, own in sets:
        if are_nodes:
            title = "" if about.lower() == "na" or "://" in about else about
            yield from (Annotation(name, title, member, is_of_ontology=False) for member in own)
        else:
            term = next(iter(TERM_ID.findall(f"{name} {about}")), name)
            yield from (Annotation(member, "", term) for member in own)
