"""Section 4.1: the corpus's surface triples, with its words, relations and example sentences."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import polars as pl
import pyarrow as pa

from ifsm.base.memory import rare_garbage_collection
from ifsm.base.tables import write_tables
from ifsm.build.step import Job, Step, arrays_in
from ifsm.build.steps import lexicon, parse, read
from ifsm.build.tallies import TALLY, cited_sentences, merge_tallies
from ifsm.corpus.lemmas import Lemmatizer
from ifsm.corpus.tally import Tally
from ifsm.corpus.trees import Tree
from ifsm.corpus.triples import Triple
from ifsm.lexicon.lexicon import Lexicon
from ifsm.store.manifest import Report


def build(job: Job[None]) -> Report:
    parts = zip(job.parts(read.STEP, "passages"), job.parts(parse.STEP, "trees"), strict=True)
    tasks = ((*part, job.inputs[lexicon.STEP]) for part in parts)
    checkpoints, _ = job.write_parts("tallies", _tally, tasks)

    def tallies() -> Iterator[pl.DataFrame]:
        return (pl.read_parquet(path, glob=False) for path in checkpoints)

    extracted = merge_tallies(tallies())
    for name, table in extracted.tables.items():
        job.write(name, table)
    write_tables(cited_sentences(tallies(), extracted.cited), job.folder / "sentences.parquet")
    for path in checkpoints:
        path.unlink()
    counts = {
        **extracted.totals,
        "surface triples": len(extracted.tables["surface"]),
        "relations": len(extracted.tables["relations"]),
    }
    return Report(counts, dict(extracted.drops))


@rare_garbage_collection()
def _tally(passages: Path, trees: Path, lexicon_folder: Path) -> pa.Table:
    lemmatizer, tally = _lemmatizer(lexicon_folder), Tally()
    parsed = iter(pl.read_parquet(trees, glob=False)["sentences"].to_list())
    for source, place, _, sentences, counted in pl.read_parquet(passages, glob=False).iter_rows():
        if counted:
            *triple, count = counted.values()
            tally.add_triple(Triple(*triple), count, source)
            continue
        for columns in sentences or next(parsed):
            tree = Tree(**columns)
            tally.add_sentence(tree, lemmatizer.lemmas(tree), f"{source}, {place}")
    return pa.Table.from_pylist([tally.as_row()], TALLY)


@lru_cache(maxsize=1)
def _lemmatizer(folder: Path) -> Lemmatizer:
    return Lemmatizer(arrays_in(folder, Lexicon))


TABLES = ("words", "surface", "relations", "sentences")
STEP = Step("extract", build, (lexicon.STEP, read.STEP, parse.STEP), TABLES)
