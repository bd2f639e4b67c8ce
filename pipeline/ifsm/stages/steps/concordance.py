"""Where each word, phrase and relation stands in the corpus's sentences."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from ifsm.base.array_files import ArrayWriter
from ifsm.base.arrays import Ragged, Strings, offsets_of
from ifsm.base.notices import track
from ifsm.base.partitions import in_ranges
from ifsm.english.relations import GRAMMAR
from ifsm.lexicon.lexicon import NO_WORD, Inventory
from ifsm.senses.terms import words_of
from ifsm.stages.step import Job, Step
from ifsm.stages.steps import extract, parse, read, senses
from ifsm.stages.steps import terms as terms_step
from ifsm.store.arrays import Uses
from ifsm.store.manifest import Report

PLACE = ["sentence", "token"]
LONGEST = np.iinfo(np.uint16).max


def build(job: Job[None]) -> Report:
    lexicon = job.shared(senses.STEP, Inventory).lexicon
    words = pl.Series(words_of(job.frame(terms_step.STEP, "terms"), lexicon), dtype=pl.Int32)
    texts = job.parts(read.STEP, "passages"), job.parts(parse.STEP, "trees")
    links, *others = map(terms_step.batches, (job.parts(extract.STEP, "links"), *texts))
    parts = list(zip(job.parts(terms_step.STEP, "uses"), links, *others, strict=True))
    with job.saving(Uses) as writer:
        added = _Added(writer)

        def of_words() -> Iterator[pl.DataFrame]:
            for uses_file, link_files, passages, trees in track(parts, "concordance", len(parts)):
                uses = pl.read_parquet(uses_file, glob=False)
                uses = uses.with_columns(word=words.gather(uses["term"])).filter(
                    pl.col("word") != NO_WORD
                )
                uses = uses.sort(
                    "sentence",
                    "bound",
                    "token",
                    pl.col("start") - pl.col("end"),
                    maintain_order=True,
                )
                numbered = uses.select("word").with_row_index("use", added.uses)
                rows = pl.concat(map(_token_lengths, passages, trees))
                added.add(rows, uses, pl.read_parquet(link_files, glob=False))
                yield numbered

        counts = np.zeros(len(lexicon.words), int)
        for own in in_ranges(of_words(), pl.col("word"), job.folder):
            counts += np.bincount(own["word"].to_numpy(), minlength=len(counts))
            writer.add(prefix="of_word.", values=own.sort("word", "use")["use"].cast(pl.Int32))
        writer.add(prefix="of_word.", offsets=offsets_of(counts))
        writer.add(relations=Strings.of(GRAMMAR))
    return Report({"uses": added.uses, "links": added.links})


@dataclass
class _Added:
    """What has been written so far, in the corpus's order."""

    writer: ArrayWriter
    sentences: int = 0
    uses: int = 0
    links: int = 0
    last_source: str | None = None

    def add(self, rows: pl.DataFrame, uses: pl.DataFrame, links: pl.DataFrame) -> None:
        def by_sentence(table: pl.DataFrame, values: pl.Series) -> Ragged:
            sizes = np.bincount(table["sentence"].to_numpy() - self.sentences, minlength=len(rows))
            return Ragged(offsets_of(sizes), values.to_numpy())

        placed, links = _in_characters(uses, rows, self.sentences), _between_uses(links, uses)
        codes = links["relation"].cast(pl.Enum(GRAMMAR)).to_physical().cast(pl.Int16)
        before = pl.Series([self.last_source], dtype=pl.String).append(rows["text_of"])
        self.writer.add(
            of_sentence=by_sentence(placed, placed["word"]),
            tokens=placed["token"],
            starts=placed["start"],
            lengths=placed["length"],
            bound=uses["bound"],
            links=by_sentence(links, codes),
            heads=links["head"],
            dependents=links["dependent"],
            frequency=rows["frequency"],
            continues=(rows["text_of"] == before[:-1]).fill_null(False),
        )
        self.sentences, self.last_source = self.sentences + len(rows), before[-1]
        self.uses, self.links = self.uses + len(uses), self.links + len(links)


def _token_lengths(passages: Path, trees: Path) -> pl.DataFrame:
    """For each sentence, the `lengths` and `spaces` of its tokens, as `sentences` joins them."""
    triple = pl.col("triple").struct
    is_text = pl.col("triple").is_null()
    words = parse.WORDS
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
    shortest = (
        uses.select(*PLACE, "bound", use=place)
        .filter(~pl.col("bound"))
        .group_by(PLACE)
        .agg(pl.col("use").max())
    )
    for side in ("head", "dependent"):
        links = links.join(
            shortest, left_on=["sentence", side], right_on=PLACE, maintain_order="left"
        )
        links = links.drop(side).rename({"use": side})
    return links.select("sentence", "relation", "head", "dependent")


NEEDS = (read.STEP, parse.STEP, extract.STEP, terms_step.STEP, senses.STEP)
STEP = Step("concordance", build, NEEDS)
