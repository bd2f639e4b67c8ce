"""Sections 4.5 and 5.2: dropping abstract triples that little supports, and scoring the rest."""

from collections import Counter
from collections.abc import Iterable

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from ifsm.base.arrays import ratio
from ifsm.base.notices import track
from ifsm.build.step import Job, Step
from ifsm.build.steps import abstract, expand, group, senses
from ifsm.settings import Amount, Count, Section
from ifsm.store.combinations import abstract_triples_in
from ifsm.store.manifest import Report
from ifsm.store.schemas import SLOTS, group_of


class Settings(Section):
    support: Count
    frequency: Amount


def build(job: Job[Settings]) -> Report:
    files = job.parts(abstract.STEP, "abstract")
    tables = (pq.ParquetFile(file).read() for file in track(files, "filter", len(files)))
    filtered, drops = filter_triples(tables, job.settings)
    job.write("filtered", filtered)
    groups = group_of(job.table(group.STEP, "groups"), len(job.table(senses.STEP, "concepts")))
    triples = pl.DataFrame(filtered.select(["type", *SLOTS, "frequency"]))
    job.save(
        abstract_triples_in(triples, job.frame(expand.STEP, "types")["name"].to_list(), groups)
    )
    return Report({"filtered triples": len(filtered)}, dict(drops))


def filter_triples(
    partitions: Iterable[pa.Table], settings: Settings
) -> tuple[pa.Table, Counter[str]]:
    """The triples that pass, the best first, and how many fail for each reason."""
    passed = []
    drops: Counter[str] = Counter()
    for triples in partitions:
        supported = triples["support"].to_numpy() > settings.support
        frequent = triples["frequency"].to_numpy() >= settings.frequency
        drops["low support"] += int((~supported).sum())
        drops["low frequency"] += int((supported & ~frequent).sum())
        passed.append(triples.filter(supported & frequent))
    kept = pa.concat_tables(passed)
    support, frequency = kept["support"].to_numpy(), kept["frequency"].to_numpy()
    score = ratio(support, support.max(initial=0)) + ratio(frequency, frequency.max(initial=0))
    order = [("score", "descending"), *((name, "ascending") for name in ("type", *SLOTS))]
    return kept.append_column("score", pa.array(score)).sort_by(order), drops


STEP = Step("filter", build, (senses.STEP, expand.STEP, group.STEP, abstract.STEP))
