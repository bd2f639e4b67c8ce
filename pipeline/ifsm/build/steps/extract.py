"""Section 4.1: the corpus's surface triples, with its words and relations."""

from functools import lru_cache
from itertools import accumulate
from pathlib import Path

import polars as pl
import pyarrow.parquet as pq

from ifsm.base.memory import rare_garbage_collection
from ifsm.base.tables import write_tables
from ifsm.build.step import Job, Step, arrays_in
from ifsm.build.steps import lexicon, parse, read
from ifsm.corpus.lemmas import Lemma, Lemmatizer
from ifsm.corpus.occurrences import Occurrences
from ifsm.corpus.trees import Tree
from ifsm.corpus.triples import Relation, Triple
from ifsm.lexicon.lexicon import Lexicon
from ifsm.store.manifest import Report

PLACE = {"frequency": pl.Int64, "sentence": pl.Int32}
SCHEMAS = {
    "mentions": dict.fromkeys(Lemma._fields, pl.String) | PLACE,
    "links": dict.fromkeys(Relation._fields, pl.String) | PLACE,
    "triples": dict.fromkeys(Triple._fields, pl.String) | PLACE,
    "dropped": {"reason": pl.String} | PLACE,
}


def build(job: Job[None]) -> Report:
    parts = list(zip(job.parts(read.STEP, "passages"), job.parts(parse.STEP, "trees"), strict=True))
    sentences, triples, tokens = zip(*(_size(*part) for part in parts), strict=True)
    firsts = [0, *accumulate(map(sum, zip(sentences, triples, strict=True)))]
    tasks = (
        (*part, job.inputs[lexicon.STEP], firsts[n], {name: job.part(name, n) for name in SCHEMAS})
        for n, part in enumerate(parts)
    )
    job.write_parts("mentions", _find_occurrences, tasks)

    def summed(table: str, *keys: str) -> pl.DataFrame:
        rows = pl.scan_parquet([job.part(table, n) for n in range(len(parts))], glob=False)
        totals = rows.group_by(keys).agg(pl.col("frequency").sum(), pl.col("sentence").min())
        return totals.collect(engine="streaming").sort(keys)

    surface, relations = summed("triples", *Triple._fields), summed("links", *Relation._fields)
    job.write("words", summed("mentions", *Lemma._fields).drop("sentence"))
    job.write("surface", surface)
    job.write("relations", relations)
    counts = {"sentences": sum(sentences), "tokens": sum(tokens)} if any(sentences) else {}
    counts |= {"surface triples": len(surface), "relations": len(relations)}
    return Report(counts, dict(summed("dropped", "reason").drop("sentence").iter_rows()))


def _size(passages: Path, trees: Path) -> tuple[int, int, int]:
    """A part's sentences, counted triples and tokens. Only one column of the trees is read."""
    tables = [pq.ParquetFile(f).read(["sentences.list.element.heads"]) for f in (passages, trees)]
    heads = [table[0].combine_chunks().flatten().field("heads") for table in tables]
    triples = pq.ParquetFile(passages).read(["triple"])[0].drop_null()
    return sum(map(len, heads)), len(triples), sum(len(own.flatten()) for own in heads)


@rare_garbage_collection()
def _find_occurrences(
    passages: Path, trees: Path, lexicon_folder: Path, first: int, paths: dict[str, Path]
) -> pl.DataFrame:
    """The mentions, which are written last and so mark the part as whole."""
    found = Occurrences(_lemmatizer(lexicon_folder), first)
    rows = parse.sentences_of_part(passages, trees).drop("source", "place")
    for *columns, counted in rows.iter_rows():
        if counted:
            *triple, count = counted.values()
            found.add_triple(Triple(*triple), count)
        else:
            found.add_sentence(Tree(*columns))
    tables = {t: pl.DataFrame(found.rows[t], schema, orient="row") for t, schema in SCHEMAS.items()}
    mentions = tables.pop("mentions")
    for name, table in tables.items():
        write_tables([table], paths[name])
    return mentions


@lru_cache(maxsize=1)
def _lemmatizer(folder: Path) -> Lemmatizer:
    return Lemmatizer(arrays_in(folder, Lexicon))


STEP = Step("extract", build, (lexicon.STEP, read.STEP, parse.STEP))
