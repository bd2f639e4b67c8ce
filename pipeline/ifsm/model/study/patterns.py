"""Any phrase in the corpus's sentences, with `*` for any letters or, alone, for any word."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import polars as pl

from ifsm.base.arrays import Ints, Strings
from ifsm.base.arrow import as_text
from ifsm.base.errors import InputError
from ifsm.model.study.hits import NO_PARTNER, Hits

LONGEST_PATTERN = 200
MOST_WILDCARDS = 10
SENTENCES_AT_ONCE = 500_000
# A code point that is no character, and so stands in no text.
MARK = "\uffff"
# What stands between two words, unless it is one space. Replacing those too would be slow.
GAP = r" [\W_]+|[[\W_]&&[^ ]][\W_]*"


def matches(sentences: Strings, typed: str) -> Hits:
    """Whole words, in any letter case."""
    pattern, found = _pattern(typed), []
    texts = as_text(sentences)
    for first in range(0, len(sentences), SENTENCES_AT_ONCE):
        some = pl.DataFrame({"text": texts[first : first + SENTENCES_AT_ONCE]})
        pieces = pl.col("text").str.replace_all(pattern, f"{MARK}${{0}}{MARK}").str.split(MARK)
        rows = some.with_row_index("sentence", first).filter(pl.col("text").str.contains(pattern))
        rows = rows.select("sentence", length=pieces.list.eval(pl.element().str.len_chars()))
        rows = rows.explode("length", empty_as_null=False)
        start = (pl.col("length").cum_sum() - pl.col("length")).over("sentence")
        is_match = pl.int_range(pl.len()).over("sentence") % 2 == 1
        found.append(rows.select("sentence", start.alias("start"), "length").filter(is_match))
    columns = np.vstack([np.zeros((0, 3), int), *(own.to_numpy() for own in found)]).T
    return Hits(columns[0], columns[1], columns[2], np.full(columns.shape[1], NO_PARTNER))


def counts_of(sentences: Strings, phrases: Sequence[str]) -> Ints:
    """The uses of many phrases in one pass, in any letter case and with any marks between words."""
    # With a space at each end, only whole words match.
    spaced = pl.format(" {} ", "text").str.to_lowercase().str.replace_all(GAP, " ")
    wanted = pl.DataFrame({"text": phrases}, {"text": pl.String}).select(text=spaced)["text"]
    texts, counts = as_text(sentences), Counter[str]()
    found = spaced.str.extract_many(wanted.unique().to_list(), overlapping=True)
    for first in range(0, len(sentences), SENTENCES_AT_ONCE):
        some = pl.DataFrame({"text": texts[first : first + SENTENCES_AT_ONCE]})
        uses = some.select(text=found.explode(empty_as_null=False))
        counts.update(dict(uses.group_by("text").len().iter_rows()))
    return np.array([counts[text] for text in wanted], int)


def _pattern(typed: str) -> str:
    if len(typed) > LONGEST_PATTERN or typed.count("*") > MOST_WILDCARDS:
        raise InputError(
            f"Give at most {LONGEST_PATTERN} characters, with at most {MOST_WILDCARDS} of them *."
        )
    if not typed.replace("*", "").strip():
        raise InputError("Give a word or phrase to look for. A * alone would match every word.")
    words = [
        r"\w+" if word == "*" else r"\w*".join(map(pl.escape_regex, re.split(r"\*+", word)))
        for word in typed.split()
    ]
    joined = r"\s+".join(words).replace("'", "['\u2019]")
    return rf"(?i)\b{{start-half}}{joined}\b{{end-half}}"
