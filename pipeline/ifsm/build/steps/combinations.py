"""How often each word or phrase stands in each grammatical relation with each other word."""

import polars as pl

from ifsm.base.tables import summed
from ifsm.build import company
from ifsm.build.lexical_terms import words_of
from ifsm.build.step import Job, Step
from ifsm.build.steps import extract, senses
from ifsm.build.steps import terms as terms_step
from ifsm.lexicon.lexicon import NO_WORD, Inventory
from ifsm.store.combinations import combinations_in
from ifsm.store.manifest import Report


def build(job: Job[None]) -> Report:
    lexicon = job.arrays(senses.STEP, Inventory).lexicon
    words = pl.Series(words_of(job.frame(terms_step.STEP, "terms"), lexicon), dtype=pl.Int32)
    links, found = terms_step.batches(job.parts(extract.STEP, "links")), []
    for uses_file, link_files in zip(job.parts(terms_step.STEP, "uses"), links, strict=True):
        uses = company.with_examples(pl.read_parquet(uses_file, glob=False))
        uses = uses.with_columns(term=words.gather(uses["term"])).filter(pl.col("term") != NO_WORD)
        pairs = company.related(uses, pl.read_parquet(link_files, glob=False))
        pairs = pairs.with_columns(sentence="example")
        found.append(summed([pairs.lazy()], *KEYS).lazy())
    counts = summed(found, *KEYS).with_columns(pl.col("sentence") % company.SENTENCES)
    job.save(combinations_in(counts.rename({"term": "word"})))
    return Report({"combinations": len(counts)})


KEYS = ("term", "relation", "side", "other")
STEP = Step("combinations", build, (extract.STEP, terms_step.STEP, senses.STEP))
