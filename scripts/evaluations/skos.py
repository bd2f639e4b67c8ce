"""What Skosify finds wrong with a SKOS file: cycles, redundant or clashing relations, and labels.

Usage: python -m scripts.evaluations.skos THESAURUS.ttl

It needs the extra `benchmarks`.
"""

import logging
from logging.handlers import BufferingHandler
from pathlib import Path

import skosify
import typer
from rdflib import RDF, SKOS


def main(thesaurus: Path) -> None:
    notes = BufferingHandler(capacity=10**9)
    logging.getLogger().addHandler(notes)
    logging.getLogger().setLevel(logging.INFO)
    try:
        graph = skosify.skosify(str(thesaurus), break_cycles=True, eliminate_redundancy=True)
    except SystemExit:
        raise SystemExit(notes.buffer[-1].getMessage()) from None
    # It mends a missing top concept with a mere notice.
    faults = [
        note.getMessage()
        for note in notes.buffer
        if note.levelno >= logging.WARNING or "loose concept" in note.getMessage()
    ]
    concepts = len(set(graph.subjects(RDF.type, SKOS.Concept)))
    print(*faults, f"{concepts} concepts, {len(faults)} faults", sep="\n")
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    typer.run(main)
