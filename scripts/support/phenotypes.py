"""The Human Phenotype Ontology, its OMIM diseases and published patients, for other scripts."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from ifsm import Hierarchy
from ifsm.files.tables import read_table

ZERO_FREQUENCY = re.compile(r"0/\d+|0(\.0*)?%|HP:0040285")


class Patient(NamedTuple):
    diagnosis: str
    terms: list[str]


def read_ontology(folder: Path) -> Hierarchy:
    return Hierarchy.read(max(folder.glob("hp*.obo*")))


def read_diseases(folder: Path) -> dict[str, list[str]]:
    """Each OMIM disease's distinct phenotypes, without those that it is said not to have."""
    names = ("database_id", "hpo_id", "aspect", "qualifier", "frequency")
    table = read_table(max(folder.glob("phenotype*.hpoa*")), names=names)
    columns = [table.column(name) for name in names]
    diseases = defaultdict(set)
    for row in table:
        disease, term, aspect, qualifier, frequency = (row.cells[column] for column in columns)
        is_absent = qualifier == "NOT" or ZERO_FREQUENCY.fullmatch(frequency)
        if disease.startswith("OMIM:") and aspect == "P" and not is_absent:
            diseases[disease].add(term)
    return {disease: sorted(terms) for disease, terms in diseases.items()}


def read_patients(folder: Path, ontology: Hierarchy) -> list[Patient]:
    """The patients, without terms that are newer than the ontology."""
    table = read_table(folder / "patients.tsv", header=True)
    diagnosis, terms = table.column("diagnosis"), table.column("terms")
    return [
        Patient(row.cells[diagnosis], [t for t in row.cells[terms].split(",") if t in ontology])
        for row in table
    ]
