"""Where each word, phrase and relation stands in the corpus's sentences."""

from pathlib import Path

import numpy as np
import polars as pl

from ifsm.base.arrays import Ragged, Strings, offsets_of
from ifsm.base.notices import track
from ifsm.build.lexical_terms import words_of
from ifsm.build.step import Job, Step
from ifsm.build.steps import extract, parse, read, senses
from ifsm.build.steps import terms as terms_step
from ifsm.lexicon.lexicon import NO_WORD, Inventory
from ifsm.store.arrays import Uses
from ifsm.store.manifest import Report

PLACE = ["sentence", "token"]
LONGEST = np.iinfo(np.uint16).max


def build(job: Job[None]) -> Report:
    lexicon = job.arrays(senses.STEP, Inventory).lexicon
    words = pl.Series(words_of(job.frame(terms_step.STEP, "terms"), lexicon), dtype=pl.Int32)
    texts = job.parts(read.STEP, "passages"), job.parts(parse.STEP, "trees")
    batches = map(terms_step.batches, (job.parts(extract.STEP, "links"), *texts))
    parts = list(zip(job.parts(terms_step.STEP, "uses"), *batches, strict=True))
    found, linked, sentences = [], [], list[pl.DataFrame]()
    for uses_file, link_files, passages, trees in track(parts, "concordance", len(parts)):
        first = sum(map(len, sentences))
        rows = pl.concat(map(_token_lengths, passages, trees))
        sentences.append(
            rows.select(
                "frequency", pl.col("text_of").hash(), is_text=pl.col("text_of").is_not_null()
            )
        )
        uses = pl.read_parquet(uses_file, glob=False)
        uses = uses.with_columns(word=words.gather(uses["term"])).filter(pl.col("word") != NO_WORD)
        uses = uses.sort(*PLACE, pl.col("start") - pl.col("end"), maintain_order=True)
        found.append(_in_characters(uses, rows, first))
        linked.append(_between_uses(pl.read_parquet(link_files, glob=False), uses))
    job.save(_arrays(pl.concat(found), pl.concat(linked), pl.concat(sentences), len(lexicon.words)))
    return Report({"uses": sum(map(len, found)), "links": sum(map(len, linked))})


def _token_lengths(passages: Path, trees: Path) -> pl.DataFrame:
    """For each sentence, the `lengths` and `spaces` of its tokens, as `sentences` joins them."""
    triple = pl.col("triple").struct
    # The tokens of a counted triple count from 1.
    slots = pl.concat_list(pl.lit(""), *(triple[slot] for slot in ("noun1", "verb", "noun2")))
    is_text = pl.col("triple").is_null()
    words = pl.when(is_text).then("words").otherwise(slots)
    text = words.list.join("")
    return parse.sentences_of_part(passages, trees).select(
        lengths=words.list.eval(pl.element().str.len_chars()),
        spaces=pl.when(is_text).then("spaces").otherwise([False, True, True, False]),
        stripped=text.str.len_chars() - text.str.strip_chars_start().str.len_chars(),
        frequency=triple["count"].fill_null(1),
        text_of=pl.when(is_text).then("source"),
    )


def _in_characters(uses: pl.DataFrame, rows: pl.DataFrame, first: int) -> pl.DataFrame:
    lengths, spaces = (rows[name].explode().to_numpy() for name in ("lengths", "spaces"))
    starts, first_token = (
        offsets_of(lengths + spaces),
        offsets_of(rows["lengths"].list.len().to_numpy()),
    )
    sentence = uses["sentence"].to_numpy() - first
    start, last = (first_token[sentence] + uses[edge].to_numpy() for edge in ("start", "end"))
    last -= 1
    left = starts[start] - starts[first_token[sentence]] - rows["stripped"].to_numpy()[sentence]
    return uses.select("sentence", "word", pl.col("token").cast(pl.UInt16)).with_columns(
        start=left.astype(np.int32),
        length=(starts[last] + lengths[last] - starts[start]).clip(max=LONGEST).astype(np.uint16),
    )


def _between_uses(links: pl.DataFrame, uses: pl.DataFrame) -> pl.DataFrame:
    place = pl.int_range(pl.len()).over("sentence").cast(pl.UInt16)
    shortest = uses.select(*PLACE, use=place).group_by(PLACE).agg(pl.col("use").max())
    for side in ("head", "dependent"):
        links = links.join(
            shortest, left_on=["sentence", side], right_on=PLACE, maintain_order="left"
        )
        links = links.drop(side).rename({"use": side})
    return links.select("sentence", "relation", "head", "dependent")


def _arrays(uses: pl.DataFrame, links: pl.DataFrame, sentences: pl.DataFrame, words: int) -> Uses:
    def by_sentence(table: pl.DataFrame, values: pl.Series) -> Ragged:
        sizes = np.bincount(table["sentence"].to_numpy(), minlength=len(sentences))
        return Ragged(offsets_of(sizes), values.to_numpy())

    relations, word = links["relation"].unique().sort(), uses["word"].to_numpy()
    codes = links["relation"].cast(pl.Enum(relations)).to_physical().cast(pl.Int16)
    order = np.argsort(word, kind="stable").astype(np.int32)
    return Uses(
        by_sentence(uses, uses["word"]),
        uses["token"].to_numpy(),
        uses["start"].to_numpy(),
        uses["length"].to_numpy(),
        Ragged(offsets_of(np.bincount(word, minlength=words)), order),
        by_sentence(links, codes),
        links["head"].to_numpy(),
        links["dependent"].to_numpy(),
        Strings.of(relations),
        sentences["frequency"].to_numpy(),
        (
            sentences["is_text"] & sentences["text_of"].eq_missing(sentences["text_of"].shift())
        ).to_numpy(),
    )


NEEDS = (read.STEP, parse.STEP, extract.STEP, terms_step.STEP, senses.STEP)
STEP = Step("concordance", build, NEEDS)
