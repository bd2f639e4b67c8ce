"""The one count of which terms go together, and how. Every later step reads it from here."""

from collections.abc import Iterator

import polars as pl

from ifsm.base.arrow import summed_by_number
from ifsm.base.notices import track
from ifsm.base.partitions import in_ranges
from ifsm.corpus.terms.cooccurrence import RELATIONS, SENTENCES, WORDS_IN_WINDOW, pairs_in
from ifsm.english.function_words import FUNCTION_WORDS
from ifsm.english.relations import GRAMMAR
from ifsm.lexicon.combinations import HEAD
from ifsm.stages.step import Job, Step
from ifsm.stages.steps import extract
from ifsm.stages.steps import terms as terms_step
from ifsm.store.manifest import Report

SLOTS = 2 * len(RELATIONS.categories)


def build(job: Job[None]) -> Report:
    terms, pairs = job.frame(terms_step.STEP, "terms"), 0
    size, key = max(len(terms), 1), pl.col("key")
    slot = key // size % SLOTS

    def relations() -> Iterator[pl.DataFrame]:
        nonlocal pairs
        ranges = in_ranges(_counted(job, terms), key // (SLOTS * size), job.folder)
        for number, own in enumerate(ranges):
            rows = summed_by_number(own, "key").select(
                term=(key // (SLOTS * size)).cast(pl.Int32),
                relation=(slot // 2).cast(pl.UInt8).cat.to(RELATIONS),
                side=(slot % 2).cast(pl.Int8),
                other=(key % size).cast(pl.Int32),
                frequency=pl.col("frequency") / WORDS_IN_WINDOW,
                sentence=(pl.col("sentence") % SENTENCES).cast(pl.Int32),
            )
            job.write_part("cooccurrence", number, rows)
            pairs += len(rows)
            yield _between_words(rows, terms)

    return Report({"relations": job.write_batches("relations", relations()), "pairs": pairs})


def _counted(job: Job[None], terms: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """The `frequency` and a `sentence` for each `key`, a batch at a time."""
    is_content = ~terms["term"].is_in(list(FUNCTION_WORDS))
    links = terms_step.batches(job.parts(extract.STEP, "links"))
    parts = list(zip(job.parts(terms_step.STEP, "uses"), links, strict=True))
    slot = 2 * pl.col("relation").to_physical().cast(pl.Int64) + pl.col("side")
    key = (pl.col("term").cast(pl.Int64) * SLOTS + slot) * len(terms) + pl.col("other")
    # Whole numbers, so that the sums are the same in any order.
    amount = (pl.col("frequency") * WORDS_IN_WINDOW).round().cast(pl.Int64)
    for files in track(parts, "cooccurrence", len(parts)):
        uses, own = (pl.read_parquet(paths, glob=False) for paths in files)
        found = pairs_in(uses.filter(~pl.col("bound")), own, is_content)
        keyed = (pairs.select(key=key, frequency=amount, sentence="example") for pairs in found)
        yield summed_by_number(pl.concat(keyed), "key")


def _between_words(rows: pl.DataFrame, terms: pl.DataFrame) -> pl.DataFrame:
    """The grammatical relations, each once and by name, for people to read."""
    is_word = terms["head"].is_null().gather(rows["term"])
    rows = rows.filter(is_word & pl.col("relation").is_in(GRAMMAR), side=HEAD)
    head, dependent = (terms.select("term", "pos")[rows[side]] for side in ("term", "other"))
    return rows.select(
        pl.col("relation").cast(pl.String),
        head=head["term"],
        head_pos=head["pos"],
        dependent=dependent["term"],
        dependent_pos=dependent["pos"],
        frequency=pl.col("frequency").cast(pl.Int64),
        sentence="sentence",
    )


STEP = Step("cooccurrence", build, (extract.STEP, terms_step.STEP))
