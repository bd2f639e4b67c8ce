"""The Human Phenotype Ontology, its OMIM diseases and published patients, for other scripts."""

from pathlib import Path
from typing import NamedTuple

from ifsm import Hierarchy, read_collections
from ifsm.files.tables import read_table


class Patient(NamedTuple):
    diagnosis: str
    terms: list[str]


def read_ontology(folder: Path) -> Hierarchy:
    return Hierarchy.read(max(folder.glob("hp*.obo*")))


def read_diseases(folder: Path, ontology: Hierarchy) -> dict[str, list[str]]:
    """Each OMIM disease's phenotypes."""
    found = read_collections(max(folder.glob("phenotype*.hpoa*")), ontology, aspect=["P"])
    return {id: sorted(bag.counts) for id, bag in found.items() if id.startswith("OMIM:")}


def read_patients(folder: Path, ontology: Hierarchy) -> list[Patient]:
    """The patients, without terms that are newer than the ontology."""
    table = read_table(folder / "patients.tsv", header=True)
    diagnosis, terms = table.column("diagnosis"), table.column("terms")
    return [
        Patient(row.cells[diagnosis], [t for t in row.cells[terms].split(",") if t in ontology])
        for row in table
    ]
