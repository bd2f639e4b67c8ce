"""Section 4.4: each concept of a deep triple gives way to its group, and equal triples merge."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ifsm.base.arrays import Ints, Ragged, partitions, sums_by
from ifsm.base.tables import as_lists, as_ragged
from ifsm.build.merging import merge_rows
from ifsm.build.step import Job, Step, arrays_in
from ifsm.build.steps import expand
from ifsm.build.steps import group as group_step
from ifsm.store.manifest import Report
from ifsm.store.schemas import SLOTS


def build(job: Job[None]) -> Report:
    group_of = job.arrays(group_step.STEP, group_step.Grouping).group_of
    rows_of_verb = job.arrays(expand.STEP, expand.Candidates).rows_of_verb(len(group_of))
    verbs = np.flatnonzero(rows_of_verb)
    rows_of_group = sums_by(group_of[verbs], rows_of_verb[verbs], len(group_of))
    inputs = job.parts(expand.STEP, "deep"), job.inputs[expand.STEP], job.inputs[group_step.STEP]
    tasks = (
        (*inputs, verbs[np.isin(group_of[verbs], tops)])
        for tops in partitions(rows_of_group, expand.ROWS_IN_PARTITION)
    )
    return Report({"abstract triples": job.write_parts("abstract", _partition, tasks)[1]})


def _partition(deep: list[Path], expanded: Path, grouped: Path, verbs: Ints) -> pa.Table:
    parts = []
    for file in map(pq.ParquetFile, deep):
        wanted = [n for n in range(file.num_row_groups) if _may_hold(file, n, verbs)]
        rows = file.read_row_groups(wanted, use_threads=False)
        parts.append(rows.filter(np.isin(rows["verb"].to_numpy(), verbs)))
    return abstract(
        pa.concat_tables(parts),
        arrays_in(grouped, group_step.Grouping).group_of,
        arrays_in(expanded, expand.Candidates).words,
    )


def _may_hold(file: pq.ParquetFile, row_group: int, verbs: Ints) -> bool:
    bounds = file.metadata.row_group(row_group).column(file.schema.names.index("verb")).statistics
    return bounds is not None and bool(((verbs >= bounds.min) & (verbs <= bounds.max)).any())


def abstract(deep: pa.Table, group: Ints, surface_words: Ints) -> pa.Table:
    """The abstract triples of deep triples, which must include all those of their verb groups.

    `surface_words` has a row for each slot, with a number for each surface triple's word there.
    """
    kinds = deep["type"].to_numpy()
    concepts = [deep[slot].to_numpy() for slot in SLOTS]
    groups = [group[column] for column in concepts]
    merged, first = merge_rows([groups[0], kinds, *groups[1:]])
    size = len(first)
    of_deep = as_ragged(deep["surface"])
    surface = Ragged.from_pairs(merged[of_deep.rows], of_deep.values, size)
    word_lists = (Ragged.from_pairs(surface.rows, w[surface.values], size) for w in surface_words)
    return pa.table(
        {
            "type": kinds[first],
            **{slot: column[first] for slot, column in zip(SLOTS, groups, strict=True)},
            "frequency": sums_by(merged, deep["frequency"].to_numpy(), size),
            "occurrences": sums_by(merged, deep["occurrences"].to_numpy(), size).astype(np.int64),
            "support": np.sum([words.lengths for words in word_lists], axis=0, dtype=np.int32),
            **{
                f"{slot}_senses": as_lists(Ragged.from_pairs(merged, column, size))
                for slot, column in zip(SLOTS, concepts, strict=True)
            },
            "surface": as_lists(surface),
        }
    )


STEP = Step("abstract", build, (expand.STEP, group_step.STEP), ("abstract",))
