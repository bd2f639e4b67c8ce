"""The sentences in which two terms stand side by side, and what each states of them."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ifsm.base.arrays import Ints
from ifsm.base.arrow import as_text
from ifsm.english.statements import (
    APPOSITION,
    CONTRAST,
    EMBEDDED,
    EXAMPLE,
    IN_LISTS,
    LIST,
    OTHER,
    PATTERNS,
    STATING,
)
from ifsm.model.parts import Parts
from ifsm.store.arrays import Uses

LONGEST_GAP = 60
LONGEST_LIST = 12
CHARACTERS_AROUND = 16
STATEMENTS = pl.Enum(list(PATTERNS))
COLUMNS = pl.Schema(
    {"first": pl.Int64(), "second": pl.Int64(), "statement": STATEMENTS, "sentence": pl.Int64()}
)


def sentences_of(uses: Uses, words: Ints) -> tuple[Ints, Ints]:
    """For each use of some words: the word's index, and the sentence."""
    word, use = uses.of_word.entries(words)
    return word, uses.sentences(uses.of_word.values[use])


def statements(parts: Parts, uses: Uses | None, terms: Ints) -> pl.DataFrame:
    """Those with one of `terms`. `first` and `second` are terms, in the sentence's order."""
    if uses is None:
        return pl.DataFrame(schema=COLUMNS)
    rows = _with_statements(_whole_uses(parts, uses, terms))
    # Each row states something of its term and the next. A list is a run of such rows.
    joins = pl.col("statement").is_in(IN_LISTS).fill_null(False)
    rows = rows.with_columns(run=(~joins.shift(1, fill_value=False)).cum_sum())
    is_list = (pl.col("has_conjunction") & joins).any() | (pl.len() > 2)
    rows = rows.with_columns(listed=(is_list & (pl.len() <= LONGEST_LIST)).over("run"))
    rows = rows.with_columns(
        second=pl.col("first").shift(-1),
        next_run=pl.col("run").shift(-1),
        size=pl.len().over("run"),
    ).with_row_index()
    items = rows.filter("listed").select("run", item="first", place="index")
    found = [
        rows.filter(
            pl.col("statement").is_not_null(), ~joins | (pl.col("size") == 2) & pl.col("listed")
        ),
        rows.filter("listed", pl.col("size") > 2)
        .join(items, on="run")
        .filter(pl.col("place") > pl.col("index"))
        .with_columns(second="item", statement=pl.lit(LIST, STATEMENTS)),
        rows.filter(statement=EXAMPLE)
        .join(items, left_on="next_run", right_on="run")
        .with_columns(second="item"),
        rows.filter(statement=OTHER).join(items, on="run").with_columns(first="item"),
    ]
    wanted = pl.Series(terms, dtype=pl.Int64).implode()
    return (
        pl.concat(own.select(*COLUMNS) for own in found)
        .filter(pl.col("first") != pl.col("second"))
        .filter(pl.col("first").is_in(wanted) | pl.col("second").is_in(wanted))
        .unique()
        .sort(*COLUMNS)
    )


def _whole_uses(parts: Parts, uses: Uses, terms: Ints) -> pl.DataFrame:
    """The uses in the terms' sentences that are no part of a longer term, and modify no noun."""
    vocabulary = parts.vocabulary
    words, word_pos = terms - vocabulary.concepts, vocabulary.lexicon.word_pos
    sentences = np.unique(sentences_of(uses, words)[1])
    row, use = uses.of_sentence.entries(sentences)
    word, start = uses.of_sentence.values[use], uses.starts[use].astype(np.int64)
    texts = pl.Series(as_text(parts.statistics.sentences.take(sentences)))
    rows = pl.DataFrame(
        {
            "first": vocabulary.concepts + word.astype(np.int64),
            "pos": word_pos[word],
            "row": row,
            "sentence": sentences[row],
            "start": start,
            "end": start + uses.lengths[use],
        }
    ).sort("row", "start", -pl.col("end"), "first")
    reach = pl.col("row") * 2**32 + pl.col("end")
    rows = rows.filter(reach > reach.cum_max().shift(1, fill_value=-1))
    rows = rows.filter(pl.col("pos").is_in(np.unique(word_pos[words]).tolist()))
    rows = rows.sort("pos", maintain_order=True)
    rows = rows.filter(~(_next("start") <= pl.col("end") + 1).fill_null(False) | _is_slash(texts))
    return rows.with_columns(text=pl.lit(texts).gather(pl.col("row")))


def _is_slash(texts: pl.Series) -> pl.Expr:
    return pl.lit(texts).gather(pl.col("row")).str.slice(pl.col("end"), 1) == "/"


def _next(column: str) -> pl.Expr:
    """Of the next term with this part of speech in the sentence, or null."""
    same = [pl.col(name) == pl.col(name).shift(-1) for name in ("row", "pos")]
    return pl.when(*same).then(pl.col(column).shift(-1))


def _with_statements(rows: pl.DataFrame) -> pl.DataFrame:
    text, start, end = pl.col("text").str, pl.col("start"), pl.col("end")
    gap, reach = (_next("start") - end).clip(0), pl.min_horizontal(start, CHARACTERS_AROUND)
    rows = rows.with_columns(
        before=text.slice(start - reach, reach).str.to_lowercase(),
        between=pl.when(gap <= LONGEST_GAP).then(text.slice(end, gap).str.to_lowercase()),
        after=text.slice(_next("end"), CHARACTERS_AROUND).str.to_lowercase(),
    )
    around = [pl.col(name).str for name in ("before", "between", "after")]
    fitting = (
        pl.when(*(own.contains(p) for own, p in zip(around, patterns, strict=True))).then(
            pl.lit(name, STATEMENTS)
        )
        for name, patterns in PATTERNS.items()
    )
    statement = pl.col("statement")
    # "A, B, or C" is a list, and "the cost of X, or Y" says nothing of X.
    ends_list = (statement == APPOSITION) & (statement.shift(1) == LIST)
    is_embedded = around[0].contains(EMBEDDED) & ~statement.is_in([*IN_LISTS, CONTRAST])
    return rows.with_columns(statement=pl.coalesce(fitting)).select(
        "first",
        "sentence",
        statement=pl.when(ends_list)
        .then(pl.lit(LIST, STATEMENTS))
        .when(~is_embedded)
        .then(statement),
        has_conjunction=~pl.col("between").str.contains("^,(?: an?| the)? $"),
    )


def stating_sentences(
    parts: Parts, stated: pl.DataFrame, a: Ints, b: Ints, relations: NDArray[np.str_]
) -> Ints:
    """For each pair, the shortest sentence that states its relation most plainly, or -1."""
    ways = [
        (relation, statement, is_reversed, rank)
        for relation, own in STATING.items()
        for rank, (statement, is_reversed) in enumerate(own)
    ]
    table = pl.DataFrame(ways, ["relation", "statement", "reversed", "rank"], orient="row")
    both = pl.concat(
        [
            stated.with_columns(reversed=False),
            stated.with_columns(first="second", second="first", reversed=True),
        ]
    )
    found = (
        pl.DataFrame(
            [a, b, relations], {"first": int, "second": int, "relation": str}, orient="col"
        )
        .with_row_index()
        .join(both, on=["first", "second"])
        .join(table.cast({"statement": STATEMENTS}), on=["relation", "statement", "reversed"])
    )
    offsets, numbers = parts.statistics.sentences.offsets, found["sentence"].to_numpy()
    found = found.with_columns(length=offsets[numbers + 1] - offsets[numbers])
    found = found.sort("rank", "length", "sentence").unique("index", keep="first")
    sentences = np.full(len(a), -1)
    sentences[found["index"].to_numpy()] = found["sentence"].to_numpy()
    return sentences
