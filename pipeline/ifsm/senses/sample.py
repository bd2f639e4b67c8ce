"""A few uses of each word in doubt, as the encoder reads them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from ifsm.base.arrays import Ints
from ifsm.neural.encoder import WIDTH, load_encoder
from ifsm.neural.vectors import Stored, stored

# A word is read in this many sentences for each doubling of its frequency.
USES_FOR_EACH_DOUBLING = 1.5
# Multiplying by this shuffles numbers of 32 bits (Knuth).
SHUFFLE = 2_654_435_761


class Sample(NamedTuple):
    """A row for each use, in the order of their terms."""

    terms: Ints
    words: Stored
    sentences: Stored

    @classmethod
    def joined(cls, parts: Iterable[tuple[pl.DataFrame, Stored]]) -> "Sample":
        """From what `read_uses` gives, in any order."""
        rows, vectors = zip(*parts, strict=True)
        uses = pl.concat(rows).with_row_index().sort("term", "sentence", "start")
        both = np.concatenate(vectors)[uses["index"].to_numpy()]
        return cls(uses["term"].to_numpy(), both[:, 0], both[:, 1])


def sampled(parts: Sequence[Path], terms: Ints, frequency: Ints) -> pl.DataFrame:
    """Whole words in full sentences come first.

    All words take the sentences in one shuffled order, so that one sentence serves many.
    """
    most = np.ceil(USES_FOR_EACH_DOUBLING * np.log2(1 + frequency[terms]))
    wanted = pl.LazyFrame({"term": terms.astype(np.int32), "most": most})
    order = (
        "bound",
        ~pl.col("in_prose"),
        pl.col("sentence").cast(pl.Int64) * SHUFFLE % 2**32,
        "start",
    )

    def first(uses: pl.LazyFrame) -> pl.LazyFrame:
        return uses.sort(order).filter(pl.int_range(pl.len()).over("term") < pl.col("most"))

    each = [first(pl.scan_parquet(p, glob=False).join(wanted, on="term")).collect() for p in parts]
    return first(pl.concat(each).lazy()).select("term", "sentence", "start", "end").collect()


def read_uses(encoder: Path, uses: pl.DataFrame) -> tuple[pl.DataFrame, Stored]:
    """`uses` has each one's `words` too. Gives the vectors of the word and of its sentence."""
    uses, read, last = uses.sort("sentence"), load_encoder(encoder).read, None
    vectors = np.zeros((len(uses), 2, WIDTH), np.float32)
    for row, (number, start, end, words) in enumerate(
        uses["sentence", "start", "end", "words"].rows()
    ):
        if number != last:
            (sentence, parts), last = read(words), number
        word = parts[start:end].sum(axis=0)
        vectors[row] = word / max(np.linalg.norm(word), 1e-6), sentence
    return uses.drop("words"), stored(vectors)
