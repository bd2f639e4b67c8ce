"""Where each word, phrase, relation and surface triple occurs in a part of a corpus."""

from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa

from ifsm.base.arrays import Flags, Ints, run_starts
from ifsm.base.arrow import as_text
from ifsm.corpus.parsing.schemas import SCHEMAS
from ifsm.english.grammar.arguments import Arguments
from ifsm.english.grammar.forest import Column, Forest
from ifsm.english.grammar.lemmas import Lemmas, Lemmatizer
from ifsm.english.grammar.patterns import acronyms_in, is_defined, kinds
from ifsm.english.grammar.phrases import PhraseFinder
from ifsm.english.grammar.triples import links_in, triples_in

# A tagger's noun or verb is believed if it has one of these tags, or such a dependent.
SURE_TAGS = {"NNS", "VBZ", "VBD", "VBN", "VBG"}
SURE_LABELS = {"n": ("det", "poss"), "v": ("dobj",)}
SLOTS = ("noun1", "verb", "noun2")

Tables = dict[str, pl.DataFrame]


def forest_of(sentences: pl.DataFrame) -> Forest:
    """From the columns of a tree. A row without one is a sentence of no tokens."""

    def flat(name: str) -> pa.Array:
        return sentences[name].rechunk().to_arrow().flatten()

    texts = (flat(name).dictionary_encode() for name in ("words", "tags", "deps"))
    words, tags, deps = (
        Column(t.dictionary.to_pylist(), t.indices.to_numpy() + np.int64(0)) for t in texts
    )
    heads, spaces = (flat(name).to_numpy(zero_copy_only=False) for name in ("heads", "spaces"))
    lengths = sentences["heads"].list.len().fill_null(0).cast(pl.Int64).to_numpy()
    return Forest(lengths, words, tags, deps, heads, spaces)


def occurrences(forest: Forest, lemmatizer: Lemmatizer) -> Tables:
    """Each table of `SCHEMAS`. Sentences count from 0."""
    lemmas, arguments = lemmatizer.read(forest), Arguments(forest)
    finder, marks = PhraseFinder(forest, lemmas.symbol_words), _Marks(forest)
    links, (triples, dropped) = links_in(arguments, lemmas), triples_in(arguments, lemmas)
    forms, members = _series(lemmas.forms), kinds(arguments)

    def table(name: str, tokens: Ints, *columns: Any) -> pl.DataFrame:
        return _table(name, *columns, np.ones(len(tokens), int), forest.sentence[tokens])

    def places(tokens: Ints) -> Ints:
        return tokens - forest.first[tokens]

    defined, stated = np.flatnonzero(marks.is_defined), list(acronyms_in(forest))
    verbs = triples.tokens[0]
    return {
        "mentions": table("mentions", *_mentions(forest, lemmas, finder, marks)),
        "phrases": table("phrases", *_phrases(forest, lemmas, finder, marks)),
        "links": table("links", links.tokens[0], _series(links.names), *places(links.tokens)),
        "triples": table(
            "triples", verbs, _series(triples.names), *map(forms.gather, triples.tokens)
        ),
        "dropped": table("dropped", dropped.tokens[0], _series(dropped.names)),
        "kinds": table("kinds", members[0], *places(members)),
        "defined": table("defined", defined, places(defined)),
        "acronyms": pl.DataFrame(
            [(short, long, 1, n) for short, long, n in stated], SCHEMAS["acronyms"], orient="row"
        ),
    }


def with_counted_triples(found: Tables, triples: pl.Series) -> Tables:
    """`triples` has a row for each sentence, which is null unless that is a counted triple."""
    rows = triples.struct.unnest().with_row_index("sentence").drop_nulls("type")
    kind, first = pl.col("type"), pl.lit("subject")
    first = pl.when(kind.str.starts_with("O")).then(pl.lit("object")).otherwise(first)
    second = kind.str.extract("-(.+)").fill_null("object")

    def mention(slot: str, pos: str, token: int) -> tuple[Any, ...]:
        written = pl.col(slot).str.replace_all("_", " ")
        return slot, pl.lit(pos), written, token, token, token + 1, True, False, True, False

    # Tokens count from 1, as a capital marks a name even in the first slot.
    columns: dict[str, list[tuple[Any, ...]]] = {
        "mentions": list(map(mention, SLOTS, "nvn", (1, 2, 3))),
        "links": [(first, 2, 1), (second, 2, 3)],
        "triples": [("type", "verb", "noun1", "noun2")],
    }
    merged = dict(found)
    for name, each in columns.items() if len(rows) else ():
        named = (dict(zip(SCHEMAS[name], (*own, "count", "sentence"), strict=True)) for own in each)
        added = (rows.select(**own).cast(pl.Schema(SCHEMAS[name])) for own in named)
        merged[name] = pl.concat([found[name], *added]).sort("sentence", maintain_order=True)
    return merged


class _Marks:
    """A term is marked if a sentence defines it, or if it is a whole heading."""

    def __init__(self, forest: Forest) -> None:
        self._forest, self.is_defined = forest, is_defined(forest)
        # A heading has no closing mark. Its words leave out a section's number and "The".
        words = np.flatnonzero(forest.initials.test(str.isalpha) & ~forest.words.are("The"))
        words = words[run_starts(forest.sentence[words])]
        starts = forest.offsets.copy()
        starts[forest.sentence[words]] = words
        is_heading = forest.initials.test(str.isalnum)[forest.end - 1]
        self._heading = np.where(is_heading, starts[forest.sentence], -1)

    def of(self, heads: Ints, starts: Ints, ends: Ints) -> Flags:
        is_heading = (starts == self._heading[heads]) & (ends == self._forest.end[heads])
        return np.asarray(self.is_defined[heads] | is_heading)


def _mentions(forest: Forest, lemmas: Lemmas, finder: PhraseFinder, marks: _Marks) -> list[Any]:
    """The tokens, and then the columns."""
    heads = np.flatnonzero(~lemmas.pos.are(""))
    starts, ends, particles = lemmas.extents[:, heads]
    written, words = _texts(forest, starts, ends).str.strip_chars(), _series(forest.words)
    phrasal = np.flatnonzero(particles != heads)
    written.scatter(phrasal, written.gather(phrasal) + " " + words.gather(particles[phrasal]))
    is_sure = forest.tags.are(SURE_TAGS)
    for pos, labels in SURE_LABELS.items():
        is_sure |= lemmas.pos.are(pos) & forest.has(*labels)
    is_free = lemmas.pos.are("n")[heads] & finder.is_free(heads, starts, ends)
    return [
        heads,
        *(_series(own).gather(heads) for own in (lemmas.forms, lemmas.pos)),
        written,
        *np.stack([heads, starts, ends]) - forest.first[heads],
        is_sure[heads],
        finder.is_part_of_word(starts, ends),
        is_free,
        is_free & marks.of(heads, starts, ends),
    ]


def _phrases(forest: Forest, lemmas: Lemmas, finder: PhraseFinder, marks: _Marks) -> list[Any]:
    """The tokens, and then the columns."""
    nouns = np.flatnonzero(lemmas.pos.are("n"))
    own = np.stack([nouns, *lemmas.extents[:2, nouns]])
    around, (firsts, lasts) = finder.around(*own), finder.keywords()
    keywords = firsts, lasts - 1, lasts, firsts, lasts, np.ones_like(firsts)
    found = np.concatenate([[*own[:, around[0]], *around[1:]], keywords], axis=1)
    order = np.argsort(forest.sentence[found[0]], kind="stable")
    heads, noun_starts, noun_ends, starts, ends, is_free = found[:, order]
    noun = _texts(forest, noun_starts, noun_ends).str.strip_chars_end()
    rest = _texts(forest, noun_starts, ends).str.slice(noun.str.len_chars())
    return [
        heads,
        _texts(forest, starts, noun_starts),
        noun,
        rest.str.strip_chars_end(),
        *np.stack([heads, starts, ends]) - forest.first[heads],
        is_free > 0,
        (is_free > 0) & marks.of(heads, starts, ends),
    ]


def _table(name: str, *columns: Any) -> pl.DataFrame:
    fields = zip(SCHEMAS[name].items(), columns, strict=True)
    return pl.DataFrame([pl.Series(field, values, kind) for (field, kind), values in fields])


def _series(column: Column) -> pl.Series:
    return pl.Series(column.values, dtype=pl.String).gather(column.codes)


def _texts(forest: Forest, starts: Ints, ends: Ints) -> pl.Series:
    return pl.Series(as_text(forest.texts(starts, ends)))
