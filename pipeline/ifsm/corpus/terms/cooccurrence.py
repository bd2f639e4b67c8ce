"""Which terms go together: in grammar, in lists, and within a few words of each other."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from ifsm.base.arrays import Ints, run_starts
from ifsm.english.relations import CONJUNCT, GRAMMAR, LIST, WINDOW

RELATIONS = pl.Enum([*GRAMMAR, LIST, WINDOW])
WORDS_IN_WINDOW = 5
# An example is a full sentence if there is one, near this many tokens long, and then the first.
READABLE_LENGTH = 18
LENGTHS_ALIKE = 6
FRAGMENT = 10
SENTENCES = 2**31
PLACE = ["sentence", "token"]
SIDES = (("head", "dependent"), ("dependent", "head"))


def pairs_in(
    uses: pl.DataFrame, links: pl.DataFrame, is_content: pl.Series
) -> Iterator[pl.DataFrame]:
    """Each use of a `term` with each `other` term, with their `relation` and the term's `side`.

    `example` is least for the best sentence, and gives its number by `SENTENCES`.
    """
    length = pl.col("end").max().over("sentence").cast(pl.Int64)
    faults = (length - READABLE_LENGTH).abs() // LENGTHS_ALIKE + FRAGMENT * ~pl.col("in_prose")
    uses = uses.with_columns(example=faults * SENTENCES + pl.col("sentence"))
    words, items = _words(uses), uses.filter("longest")
    links = links.cast({"relation": RELATIONS})
    lists = links.filter(relation=CONJUNCT).with_columns(relation=pl.lit(LIST, RELATIONS))
    for side in range(len(SIDES)):
        # A phrase's own modifiers are no context of it.
        is_outside = ~pl.col("at").is_between("start", "end", closed="left")
        yield _linked(uses, links, words, side).filter(is_outside).with_columns(side=side)
        listed = _linked(items, lists, items, side)
        yield listed.filter(pl.col("term") != pl.col("other")).with_columns(side=0)
    for pairs in _nearby(uses, words.filter(is_content.gather(words["term"]))):
        yield pairs.with_columns(relation=pl.lit(WINDOW, RELATIONS), side=0)


def _linked(
    uses: pl.DataFrame, links: pl.DataFrame, others: pl.DataFrame, side: int
) -> pl.DataFrame:
    own, other = SIDES[side]
    pairs = uses.join(links.select("sentence", "relation", token=own, at=other), on=PLACE)
    return pairs.join(others.select("sentence", at="token", other="term"), on=["sentence", "at"])


def _nearby(uses: pl.DataFrame, words: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """The words on either side, which count for less with distance."""
    order, words = _places(words, "token"), words.select("sentence", "term")
    before, after = (np.searchsorted(order, _places(uses, edge)) for edge in ("start", "end"))
    own = uses.select("term", "sentence", "frequency", "example")
    for step in range(WORDS_IN_WINDOW if len(words) else 0):
        weight = pl.col("frequency") * (1 - step / WORDS_IN_WINDOW)
        for index in (before - 1 - step, after + step):
            there = words[index.clip(0, len(words) - 1)]
            exists = pl.Series((index >= 0) & (index < len(words)))
            pairs = own.with_columns(weight, other=there["term"])
            yield pairs.filter(exists & (there["sentence"] == own["sentence"]))


def _words(uses: pl.DataFrame) -> pl.DataFrame:
    """Of the terms that each token heads, the shortest, in the order of the text."""
    places = _places(uses, "token")
    order = np.lexsort(((uses["end"] - uses["start"]).to_numpy(), places))
    return uses[order[run_starts(places[order])]]


def _places(table: pl.DataFrame, token: str) -> Ints:
    return (table["sentence"].cast(pl.Int64) * SENTENCES + table[token]).to_numpy()
