"""A part of a corpus as one table of tokens, and what it shows about a run of them."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import polars as pl

from ifsm.base.arrays import Flags, Ints, offsets_of, ranges
from ifsm.english.term_spelling import spelling_of

FINITE_TAGS = ("VBZ", "VBP", "VBD", "MD", "VB")
CLOSING = (".", "?", "!", ":", '"', ")")
OPENING = ('"', "(", ":", "'", "\u201c", "-", "\u2022", "*")
# What stands beside the label of a menu or a button.
BEFORE_LABEL = ("\u2192", ">", "->", "click", "press", "select", "choose", "clicking", "selecting")
AFTER_LABEL = ("\u2192", ">", "->", "button", "menu", "tab", "dialog", "checkbox", "icon", "key")
BEFORE_PERSON = ("mr.", "mrs.", "ms.", "dr.", "prof.", "mr", "mrs", "dr", "sir", "said")
AFTER_PERSON = ("et", "said", "says", "wrote", "who")


class Tokens:
    def __init__(self, sentences: pl.DataFrame, first: int) -> None:
        """`sentences` has the columns of trees. The `first` is numbered so in the corpus."""
        self._first, sentences = first, sentences.with_row_index("row")
        lengths = sentences["words"].list.len().fill_null(0).to_numpy()
        self._offsets = offsets_of(lengths)
        columns = "words", "tags", "deps", "heads", "spaces"
        table = sentences.select("row", "passage", *columns).filter(lengths > 0).explode(columns)
        self._table = table.with_columns(words=_as_written(table, sentences))
        self._rows = table["row"].to_numpy().astype(np.int64)
        self._heads = self._offsets[self._rows] + table["heads"].to_numpy()
        self.spaces: Flags = table["spaces"].to_numpy()

    def __len__(self) -> int:
        return len(self._rows)

    @cached_property
    def spellings(self) -> pl.Series:
        return each(self._table["words"], spelling_of)

    def are_in_one_sentence(self, first: Ints, last: Ints) -> Flags:
        inside = (first >= 0) & (last < len(self))
        same: Flags = self._rows[first.clip(min=0)] == self._rows[last.clip(max=len(self) - 1)]
        return inside & same

    def places(self, sentence: pl.Series, token: pl.Series) -> Ints:
        """From a sentence's number and a token's in it, that token's here."""
        places: Ints = self._offsets[sentence.to_numpy() - self._first] + token.to_numpy()
        return places

    def spans(self, start: Ints, end: Ints) -> pl.DataFrame:
        """For runs of tokens: `sentence`, `start` and `end`, the head `token`, and `written`."""
        lengths, tokens = end - start, ranges(start, end - start)
        run, heads = np.repeat(np.arange(len(start)), lengths), self._heads[tokens]
        is_top = (heads < start[run]) | (heads >= end[run]) | (heads == tokens)
        top = start.copy()
        top[run[is_top]] = tokens[is_top]
        spaced = self._table["words"].gather(tokens) + pl.Series(["", " "]).gather(
            self.spaces[tokens].astype(np.int8)
        )
        texts = pl.DataFrame({"run": run, "text": spaced}).group_by("run", maintain_order=True)
        zero = self._offsets[self._rows[start]]
        numbers = {"token": top - zero, "start": start - zero, "end": end - zero}
        return (
            pl.DataFrame({"sentence": self._first + self._rows[start], **numbers})
            .cast(pl.Int32)
            .with_columns(written=texts.agg(pl.col("text").str.join())["text"].str.strip_chars())
        )

    def surroundings(self, uses: pl.DataFrame) -> pl.DataFrame:
        """For each use: whether a capital there is the term's own, and other signs of its kind."""
        is_text = np.diff(self._offsets)[uses["sentence"].to_numpy() - self._first] > 0
        names = "inside", "as_name", "as_common", "in_prose", "as_label", "as_person", "in_code"
        flags = {name: np.zeros(len(uses), bool) for name in names}
        flags["inside"][~is_text] = True  # In a table of triples, any capital marks a name.
        own = uses.filter(is_text)
        start, token, end = (
            self.places(own["sentence"], own[c]) for c in ("start", "token", "end")
        )

        def before(kind: Flags) -> Flags:
            return np.logical_and(self.are_in_one_sentence(start - 1, start), kind[start - 1])

        def after(kind: Flags) -> Flags:
            return np.logical_and(self.are_in_one_sentence(end - 1, end), kind[end % len(self)])

        is_marked = self._table["words"].str.contains(r"^[\p{Lu}\d]").to_numpy().copy()
        is_marked[self._offsets[:-1][np.diff(self._offsets) > 0]] = False
        in_prose = self._is_prose[self._rows[start]]
        inside = in_prose & before(~self._among("words", OPENING))
        has_article = np.zeros(len(self), bool)
        has_article[self._heads[self._among("deps", ("det", "poss"))]] = True
        is_bare = ~(has_article | self._among("deps", ("compound", "nmod", "amod")))
        is_name = (is_bare & self._among("tags", ("NNP",)))[token]
        has_equals = np.isin(
            np.arange(len(self._is_prose)), self._rows[self._among("words", ("=",))]
        )
        found = {
            "inside": inside,
            "as_name": inside & is_name & ~before(is_marked) & ~after(is_marked),
            "as_common": (has_article | self._among("tags", ("NNS",)))[token],
            "in_prose": in_prose,
            "in_code": (has_equals[self._rows[start]] & ~in_prose)
            | after(self._among("words", ("=",))),
            "as_label": before(self._spelt(BEFORE_LABEL)) | after(self._spelt(AFTER_LABEL)),
            "as_person": before(self._spelt(BEFORE_PERSON)) | after(self._spelt(AFTER_PERSON)),
        }
        for name, values in found.items():
            flags[name][is_text] = values
        return pl.DataFrame(flags)

    @cached_property
    def _is_prose(self) -> Flags:
        """For each sentence: it has a verb and a closing mark, unlike a heading or a cell."""
        size, ends = len(self._offsets) - 1, self._offsets[1:] - 1
        has_verb = np.bincount(self._rows[self._among("tags", FINITE_TAGS)], minlength=size) > 0
        prose: Flags = has_verb & np.append(self._among("words", CLOSING), False)[ends]
        return prose

    def _among(self, column: str, values: tuple[str, ...]) -> Flags:
        return self._table[column].is_in(values).to_numpy()

    def _spelt(self, words: tuple[str, ...]) -> Flags:
        return self.spellings.is_in(list(map(spelling_of, words))).to_numpy()


def each(texts: pl.Series, function: Callable[[str], str]) -> pl.Series:
    """`function` of each text, worked out once for each that is distinct."""
    distinct = texts.unique()
    return texts.replace_strict(distinct, pl.Series(map(function, distinct), dtype=pl.String))


def _as_written(tokens: pl.DataFrame, sentences: pl.DataFrame) -> pl.Series:
    """The words with their own capitals, where the parser was given others."""
    length = pl.col("words").str.len_chars()
    size = length + pl.col("spaces")
    own = (
        tokens.select("passage", "words", "spaces")
        .with_row_index()
        .with_columns(sentences["written"].gather(tokens["row"]))
        .drop_nulls("written")
        .filter(size.sum().over("passage") == pl.col("written").str.len_chars())
    )
    start = (size.cum_sum() - size).over("passage")
    written = own.select(pl.col("written").str.slice(start, length)).to_series()
    return tokens["words"].clone().scatter(own["index"], written)
