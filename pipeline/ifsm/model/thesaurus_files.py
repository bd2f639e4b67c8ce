"""A model's thesaurus in each format, for the command line and the explorer alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ifsm.base.cells import delimited_lines
from ifsm.base.notices import printable
from ifsm.model.model import Model
from ifsm.model.thesaurus import sheets, skos, solr
from ifsm.model.thesaurus.relations import Network

FILE_NAMES = {
    "tsv": "neighbours.tsv",
    "solr": "synonyms.txt",
    "skos": "thesaurus.ttl",
    "glossary": "glossary.tsv",
    "review": "review.csv",
}
TABLES = ("tsv", "glossary", "review")


@dataclass(frozen=True)
class Export:
    model: Model
    format: str
    terms: int | None = None
    top: int = 10
    pos: str | None = "n"
    measure: str = "ifsm"
    min_count: int | None = None
    min_score: float | None = None
    base: str | None = None
    offensive: bool = False

    def lines(self) -> Iterator[str]:
        """The file, with its line ends."""
        if self.format == "solr":
            return (printable(line) + "\n" for line in solr.solr_lines(self._entries()))
        if self.format == "skos":
            default = self.model.manifest.config["thesaurus"]["base"]
            base = skos.checked_base(default if self.base is None else self.base)
            return (line + "\n" for line in skos.skos_lines(self._network(), base))
        if self.format == "review":
            return delimited_lines(*self.table(), ",", decimals=3)
        return delimited_lines(*self.table(), "\t")

    def table(self) -> tuple[tuple[str, ...], Iterator[dict[str, Any]]]:
        network = self._network()
        columns, cells = {
            "tsv": (sheets.NEIGHBOR_COLUMNS, sheets.neighbor_rows(network, self._entries())),
            "glossary": (sheets.GLOSSARY_COLUMNS, sheets.glossary_rows(network)),
            "review": (sheets.REVIEW_COLUMNS, sheets.review_rows(network)),
        }[self.format]
        return columns, (dict(zip(columns, row, strict=True)) for row in cells)

    def _entries(self) -> Iterator[solr.Rule]:
        return self.model.thesaurus(
            self.terms,
            self.top,
            self.pos,
            measure=self.measure,
            min_count=self.min_count,
            min_score=self.min_score,
            for_search=self.format == "solr",
            offensive=self.offensive,
        )

    def _network(self) -> Network:
        least = None if self.format == "tsv" else self.min_score
        limits = self.min_count, least, self.offensive
        return self.model.network(self.format, self.terms, self.pos, *limits)
