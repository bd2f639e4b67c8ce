"""Every use of each candidate: those that the parser recognised, and those that a search finds."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from ifsm.corpus.terms.candidates import Candidate
from ifsm.corpus.terms.tokens import Tokens
from ifsm.english.function_words import FUNCTION_WORDS

# Where a tokeniser may cut a spelling.
CUT = re.compile(r"(?<=[\W_\d])|(?=[\W_\d])")
SPAN = ["sentence", "start", "end"]
COLUMNS = ["candidate", *SPAN, "token", "written", "frequency", "bound"]


class Matcher:
    def __init__(self, candidates: Sequence[Candidate], of_mentions: pl.DataFrame) -> None:
        nouns = [(n, own) for n, own in enumerate(candidates) if own.pos == "n"]
        nouns.sort(key=lambda noun: noun[1].seen)
        # A spelling goes to the commonest that is seen so, before any that has it as a plural.
        number_of = {text: number for number, own in nouns for text in own.plurals()}
        number_of |= {text: number for number, own in nouns for text in own.spellings()}
        rows = [(text, n, candidates[n].is_keyword) for text, n in number_of.items()]
        schema = {"spelling": pl.String, "candidate": pl.Int32, "is_keyword": pl.Boolean}
        self._spellings = pl.DataFrame(rows, schema, orient="row")
        starts = {text[: cut.start()] for text in number_of for cut in CUT.finditer(text)}
        self._starts = pl.DataFrame({"spelling": list(starts)}, {"spelling": pl.String})
        self._of_mentions = of_mentions

    def uses(self, tokens: Tokens, mentions: pl.DataFrame) -> pl.DataFrame:
        """With `COLUMNS`. A use is `bound` if it is only part of one word, or of a known compound.

        Such a use is counted, but has no contexts: a hot dog does not bark.
        """
        known = mentions.filter(~pl.col("bound")).join(
            self._of_mentions, on=["form", "pos", "written"]
        )
        found = self._search(tokens)
        # The tagger's verbs stand, but "SELECT" is the noun that the corpus writes so.
        is_shouted = (pl.col("pos") != "n") & pl.col("written").str.contains("^[A-Z]{2,}$")
        shouted = known.filter(is_shouted).join(found, on=SPAN, how="semi")
        known = known.join(shouted, on=SPAN, how="anti")
        decided = known.filter((pl.col("pos") == "n") | (pl.col("end") == pl.col("start") + 1))
        found = found.join(decided, on=SPAN, how="anti")
        found = found.with_columns(
            frequency=pl.lit(1, pl.Int64), bound=_are_bound(found, mentions, tokens)
        )
        return pl.concat([known.select(COLUMNS), found.select(COLUMNS)])

    def _search(self, tokens: Tokens) -> pl.DataFrame:
        runs = pl.DataFrame({"spelling": tokens.spellings}).with_row_index("start")
        runs = runs.with_columns(pl.col("start").cast(pl.Int64), end=pl.col("start") + 1)
        found: list[pl.DataFrame] = []
        gaps = pl.Series(["", "_"]).gather(tokens.spaces.astype(np.int8))
        while not found or len(runs):
            found.append(runs.join(self._spellings, on="spelling").cast({"end": pl.Int64}))
            runs = runs.join(self._starts, on="spelling", how="semi")
            runs = runs.filter(tokens.are_in_one_sentence(*runs["start", "end"].to_numpy().T))
            longer = gaps.gather(runs["end"] - 1) + tokens.spellings.gather(runs["end"])
            runs = runs.with_columns(pl.col("spelling") + longer, pl.col("end") + 1)
        runs = pl.concat(found)
        spans = tokens.spans(runs["start"].to_numpy(), runs["end"].to_numpy())
        needs_capitals = pl.col("is_keyword") | pl.col("spelling").is_in(list(FUNCTION_WORDS))
        return (
            spans.hstack(runs.drop("start", "end"))
            .filter(~needs_capitals | pl.col("written").str.contains(r"^\P{Ll}{2,}$|^\S+[_-]\S+$"))
            .drop("spelling", "is_keyword")
        )


def _are_bound(found: pl.DataFrame, mentions: pl.DataFrame, tokens: Tokens) -> pl.Series:
    joined = np.zeros(len(tokens) + 1, int)  # whether each token goes on from the one before
    compounds = mentions.filter(pl.col("end") - pl.col("start") > 1)
    np.add.at(joined, tokens.places(compounds["sentence"], compounds["start"]) + 1, 1)
    np.add.at(joined, tokens.places(compounds["sentence"], compounds["end"]), -1)
    is_joined = joined.cumsum() > 0
    hyphens = np.flatnonzero((tokens.spellings == "_").to_numpy() & ~tokens.spaces)
    hyphens = hyphens[~tokens.spaces[hyphens - 1]]
    is_joined[hyphens] = is_joined[hyphens + 1] = True
    start, end = (tokens.places(found["sentence"], found[edge]) for edge in ("start", "end"))
    return pl.Series(is_joined[start] | is_joined[end])
