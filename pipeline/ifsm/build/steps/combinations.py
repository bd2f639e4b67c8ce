"""How often each word or phrase stands in each grammatical relation with each other word."""

import numpy as np
import polars as pl

from ifsm.base.arrays import sums_by
from ifsm.base.tables import summed
from ifsm.build import company
from ifsm.build.lexical_terms import words_of
from ifsm.build.step import Job, Step
from ifsm.build.steps import extract, senses
from ifsm.build.steps import terms as terms_step
from ifsm.lexicon.lexicon import NO_WORD, Inventory
from ifsm.store.arrays import Spread
from ifsm.store.combinations import combinations_in
from ifsm.store.manifest import Report

KEYS = ("term", "relation", "side", "other")
# A word's count is compared between this many stretches of the corpus.
STRETCHES = 30


def build(job: Job[None]) -> Report:
    lexicon = job.arrays(senses.STEP, Inventory).lexicon
    words = pl.Series(words_of(job.frame(terms_step.STEP, "terms"), lexicon), dtype=pl.Int32)
    links, found, along = terms_step.batches(job.parts(extract.STEP, "links")), [], []
    places = pl.scan_parquet(job.parts(terms_step.STEP, "uses"), glob=False).select("sentence")
    sentences = (places.max().collect().item() or 0) + 1
    for uses_file, link_files in zip(job.parts(terms_step.STEP, "uses"), links, strict=True):
        uses = company.with_examples(pl.read_parquet(uses_file, glob=False))
        uses = uses.with_columns(term=words.gather(uses["term"])).filter(pl.col("term") != NO_WORD)
        stretch = pl.col("sentence").cast(pl.Int64) * STRETCHES // sentences
        along.append(uses.group_by("term", stretch).agg(pl.col("frequency").sum()))
        pairs = company.related(uses, pl.read_parquet(link_files, glob=False))
        pairs = pairs.with_columns(sentence="example")
        found.append(summed([pairs.lazy()], *KEYS).lazy())
    counts = summed(found, *KEYS).with_columns(pl.col("sentence") % company.SENTENCES)
    job.save(combinations_in(counts.rename({"term": "word"})))
    job.save(_spread(pl.concat(along), len(lexicon.words)))
    return Report({"combinations": len(counts)})


def _spread(counts: pl.DataFrame, size: int) -> Spread:
    """Pearson's statistic for each word's counts in the stretches, over its degrees of freedom."""
    counts = counts.group_by("term", "sentence").sum()
    word, stretch = (counts[column].to_numpy() for column in ("term", "sentence"))
    seen = counts["frequency"].to_numpy() * 1.0
    total, sizes = sums_by(word, seen, size), sums_by(stretch, seen, STRETCHES)
    expected = total[word] * sizes[stretch] / sizes.sum()
    pearson = sums_by(word, seen**2 / expected, size) - total
    return Spread((pearson / max(int((sizes > 0).sum()) - 1, 1)).clip(min=1).astype(np.float32))


STEP = Step("combinations", build, (extract.STEP, terms_step.STEP, senses.STEP))
