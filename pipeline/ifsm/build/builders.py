"""Each stage between its files: reading its inputs, sharing out its partitions, writing tables."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ifsm.base.arrays import Ints, partitions, sums_by
from ifsm.base.notices import track
from ifsm.base.storage import load_arrays, save_arrays
from ifsm.build.job import Job, write_tables
from ifsm.build.sources import SOURCES
from ifsm.build.sources.base import Material
from ifsm.build.steps import expand, group
from ifsm.build.steps.abstract import abstract
from ifsm.build.steps.credit import concept_frequencies
from ifsm.build.steps.features import build_space
from ifsm.build.steps.filter import filter_triples
from ifsm.build.steps.senses import estimate_senses
from ifsm.build.steps.statistics import corpus_statistics
from ifsm.lexicon.lexicon import Lexicon, Origin
from ifsm.lexicon.terms import with_terms
from ifsm.lexicon.wordnet import load_wordnet
from ifsm.model.tables import STAGE_OF_TABLE
from ifsm.store.manifest import Report

ROWS_IN_PARTITION = 1_000_000


@dataclass(frozen=True, eq=False)
class Grouping:
    group_of: Ints


def build_lexicon(job: Job) -> Report:
    lexicon = load_wordnet()
    if terms := job.config.lexicon.terms:
        lexicon = with_terms(lexicon, Path(terms).expanduser())
    save_arrays(lexicon, job.folder / "arrays")
    own = int((lexicon.origin == Origin.USER).sum())
    return Report({"concepts": len(lexicon.dag) - 1, "words": len(lexicon.words), "own terms": own})


def build_senses(job: Job) -> Report:
    estimate = estimate_senses(
        load_arrays(Lexicon, job.inputs["lexicon"] / "arrays"),
        job.frame("extract", "words"),
        job.frame("extract", "relations"),
        job.config.senses,
    )
    lexicon = estimate.inventory.lexicon
    save_arrays(estimate.inventory, job.folder / "arrays")
    job.write("senses", estimate.senses)
    job.write("inferred", estimate.inferred)
    concepts = {"concept": np.arange(len(lexicon.dag), dtype=np.int32), "name": list(lexicon.names)}
    job.write("concepts", pa.table({**concepts, "definition": list(lexicon.definitions)}))
    return Report({"senses": len(estimate.senses), "inferred words": len(estimate.inferred)})


def build_expand(job: Job) -> Report:
    inventory = job.inventory()
    surface = job.frame("extract", "surface")
    candidates, drops = expand.find_candidates(surface, inventory, job.config.expand)
    save_arrays(candidates, job.folder / "arrays")
    parts = partitions(candidates.rows_of_verb(len(inventory.lexicon.dag)), ROWS_IN_PARTITION)
    rows = _write_partitions(job, "deep", _deep_partition, [(job.folder, part) for part in parts])
    counts = {
        "surface triples": int(candidates.expanded.sum()),
        "frequency": int(candidates.frequency[candidates.expanded].sum()),
        "deep triples": rows,
    }
    return Report(counts, drops)


def build_group(job: Job) -> Report:
    inventory = job.inventory()
    words = job.frame("count" if "count" in job.inputs else "extract", "words")
    frequency = concept_frequencies(inventory, words)
    groups = group.groups_table(inventory.lexicon, frequency, job.config.group)
    job.write("groups", groups)
    save_arrays(Grouping(group.group_of(groups, len(frequency))), job.folder / "arrays")
    sizes = Counter(groups["pos"].to_pylist())
    return Report({"noun groups": sizes["n"], "verb groups": sizes["v"]})


def build_abstract(job: Job) -> Report:
    candidates = load_arrays(expand.Candidates, job.inputs["expand"] / "arrays")
    group_of = load_arrays(Grouping, job.inputs["group"] / "arrays").group_of
    rows_of_verb = candidates.rows_of_verb(len(group_of))
    verbs = np.flatnonzero(rows_of_verb)
    rows_of_group = sums_by(group_of[verbs], rows_of_verb[verbs], len(group_of))
    tasks = [
        (job.inputs["expand"], job.inputs["group"], verbs[np.isin(group_of[verbs], tops)])
        for tops in partitions(rows_of_group, ROWS_IN_PARTITION)
    ]
    return Report(
        {"abstract triples": _write_partitions(job, "abstract", _abstract_partition, tasks)}
    )


def build_filter(job: Job) -> Report:
    files = sorted((job.inputs["abstract"] / "abstract").glob("*.parquet"))
    tables = (pq.ParquetFile(file).read() for file in track(files, "filter", len(files)))
    filtered, drops = filter_triples(tables, job.config.filter)
    job.write("filtered", filtered)
    return Report({"filtered triples": len(filtered)}, dict(drops))


def build_source(job: Job, name: str) -> Report:
    def read(table: str) -> pa.Table:
        return pq.ParquetFile(job.inputs[STAGE_OF_TABLE[table]] / f"{table}.parquet").read()

    settings, material = job.config.features, Material(job.inventory(), read)
    own = getattr(import_module(f"ifsm.build.sources.{SOURCES[name].module}"), name)(
        material, settings
    )
    space = build_space(own, material.inventory, getattr(settings, name), settings)
    save_arrays(space, job.folder / "arrays")
    return Report({"features": len(space.labels), "weights": len(space.weights)})


def build_statistics(job: Job) -> Report:
    tables = (job.frame("extract", table) for table in ("words", "relations", "sentences"))
    statistics = corpus_statistics(job.inventory(), *tables)
    save_arrays(statistics, job.folder / "arrays")
    return Report({"words in the corpus": int(np.count_nonzero(statistics.word_frequency))})


def _write_partitions(
    job: Job, table: str, make: Callable[..., pa.Table], tasks: list[tuple[Any, ...]]
) -> int:
    """Write the partitions that an earlier attempt has not, and count the rows of all."""
    paths = [job.folder / table / f"part-{number:05d}.parquet" for number in range(len(tasks))]
    missing = [
        (make, task, path) for task, path in zip(tasks, paths, strict=True) if not path.exists()
    ]
    for _ in track(job.workers.map(_write_partition, missing), table, len(missing)):
        pass
    return sum(pq.ParquetFile(path).metadata.num_rows for path in paths)


def _write_partition(make: Callable[..., pa.Table], task: tuple[Any, ...], path: Path) -> None:
    write_tables([make(*task)], path)


def _deep_partition(expanded: Path, verbs: Ints) -> pa.Table:
    return expand.expand(load_arrays(expand.Candidates, expanded / "arrays"), verbs)


def _abstract_partition(expanded: Path, grouped: Path, verbs: Ints) -> pa.Table:
    parts = []
    for path in sorted((expanded / "deep").glob("*.parquet")):
        file = pq.ParquetFile(path)
        wanted = [n for n in range(file.num_row_groups) if _may_hold(file, n, verbs)]
        rows = file.read_row_groups(wanted, use_threads=False)
        parts.append(rows.filter(np.isin(rows["verb"].to_numpy(), verbs)))
    return abstract(
        pa.concat_tables(parts),
        load_arrays(Grouping, grouped / "arrays").group_of,
        load_arrays(expand.Candidates, expanded / "arrays").words,
    )


def _may_hold(file: pq.ParquetFile, row_group: int, verbs: Ints) -> bool:
    bounds = file.metadata.row_group(row_group).column(file.schema.names.index("verb")).statistics
    return bounds is not None and bool(((verbs >= bounds.min) & (verbs <= bounds.max)).any())
