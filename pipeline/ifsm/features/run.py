"""What a source from the corpus sees of the run that is building it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np
import polars as pl

from ifsm.base.array_files import load_arrays
from ifsm.base.arrays import Ints
from ifsm.base.arrow import as_strings, read_in_batches
from ifsm.base.sparse import matrix_of
from ifsm.features.inheritance import OwnFeatures
from ifsm.features.spaces import SpaceMaker
from ifsm.lexicon.lexicon import NO_WORD, Inventory, Lexicon
from ifsm.lexicon.mixtures import Mixtures
from ifsm.lexicon.synonyms import pooling
from ifsm.neural.vectors import Map
from ifsm.senses.terms import words_of
from ifsm.store.arrays import Features

T = TypeVar("T")


@dataclass(frozen=True)
class Run:
    inventory: Inventory
    mixtures: Mixtures
    maker: SpaceMaker
    folders: dict[str, Path]
    """Of each step that the source needs."""
    scratch: Path
    is_general: bool
    """Whether the config's vocabulary is."""
    encoder: Path | None
    map: Map

    @property
    def lexicon(self) -> Lexicon:
        return self.inventory.lexicon

    @cached_property
    def terms(self) -> pl.DataFrame:
        """The table `terms`. Other tables name a term by its row."""
        return self.table("terms")

    @cached_property
    def words(self) -> Ints:
        """The lexicon's word for each row of `terms`, or `NO_WORD`."""
        return words_of(self.terms, self.lexicon)

    def files(self, table: str) -> Sequence[Path]:
        for folder in self.folders.values():
            if found := sorted((*folder.glob(f"{table}.parquet"), *folder.glob(f"{table}/part-*"))):
                return found
        raise LookupError(f"No step among the source's needs has the table {table!r}.")

    def table(self, name: str) -> pl.DataFrame:
        return pl.read_parquet(list(self.files(name)), glob=False)

    def batches(self, name: str) -> Iterator[pl.DataFrame]:
        return (pl.DataFrame(own) for file in self.files(name) for own in read_in_batches(file))

    def arrays(self, step: str, kind: type[T]) -> T:
        return load_arrays(kind, self.folders[step] / "arrays")

    def features_of_terms(self, rows: pl.DataFrame) -> OwnFeatures:
        """From a table of `term`, `relation`, `target` and `weight`. Equal rows are summed."""
        keys = ["relation", "target"]
        rows = rows.cast(dict.fromkeys(keys, pl.String)).filter(self.words[rows["term"]] != NO_WORD)
        columns = rows.select(keys).unique().sort(keys)
        rows = rows.join(columns.with_row_index("column"), on=keys).sort("term", "column", "weight")
        cells = self.words[rows["term"].to_numpy()], rows["column"].to_numpy()
        shape = len(self.lexicon.words), len(columns)
        weights = matrix_of(*cells, rows["weight"].to_numpy().astype(np.float32), shape)
        features = Features(*map(as_strings, columns))
        return OwnFeatures(pooling(self.lexicon) @ weights, features, of_words=True)
