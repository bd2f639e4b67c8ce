"""Each term's own usage, as weighted features: its contexts in the corpus, and its spelling."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array, diags_array, hstack

from ifsm.base.arrays import Ragged, Strings
from ifsm.base.notices import track
from ifsm.base.sparse import (
    Matrix,
    from_ragged,
    matrix_of,
    row_of_entries,
    scale_columns,
    scale_rows,
    strongest,
    unit_rows,
    values_at,
    with_data,
)
from ifsm.base.tables import summed
from ifsm.build import company
from ifsm.build.lexical_terms import NO_TERM, Profiles
from ifsm.build.step import Job, Step
from ifsm.build.steps import extract
from ifsm.build.steps import terms as terms_step
from ifsm.build.usage import context_label, positive_pmi
from ifsm.lexicon.function_words import FUNCTION_WORDS
from ifsm.store.manifest import Report

# Each kind's part of a profile, and how many features of it a term keeps.
WEIGHTS = {"grammar": 1.0, "nearby": 0.5, "lists": 0.35, "spelling": 0.1}
KEPT = {"grammar": 250, "nearby": 250, "lists": 100, "spelling": 30}
# Below 1, this favours common contexts, which PMI underrates.
SMOOTHING = 0.55
PMI_POWER = 1.3
HALF_TRUSTED_COUNT = 3
# A term counts as listed with itself, so that two terms in one list share a feature.
LISTED_WITH_ITSELF = 1.5
AFFIX_LENGTHS = (4, 6)


class Block(NamedTuple):
    counts: Matrix
    examples: Matrix
    """Each sentence's number, plus 1."""
    columns: pl.DataFrame
    """The `label` and the `other` term of each."""


def build(job: Job[None]) -> Report:
    profiles = weighted(count_blocks(job))
    job.save(profiles)
    return Report({"features": len(profiles.labels), "weights": len(profiles.weights)})


def count_blocks(job: Job[None]) -> dict[str, Block]:
    terms = job.frame(terms_step.STEP, "terms")
    is_telling = ~terms["term"].is_in(list(FUNCTION_WORDS))
    links = terms_step.batches(job.parts(extract.STEP, "links"))
    parts = list(zip(job.parts(terms_step.STEP, "uses"), links, strict=True))
    found: dict[str, list[pl.LazyFrame]] = {"grammar": [], "nearby": [], "lists": []}
    for uses_file, link_files in track(parts, "profiles", len(parts)):
        uses = company.with_examples(pl.read_parquet(uses_file, glob=False))
        uses = uses.with_columns(telling=is_telling.gather(uses["term"]))
        own = pl.read_parquet(link_files, glob=False)
        found["grammar"].append(company.in_grammar(uses, own).lazy())
        found["nearby"].append(company.nearby(uses).lazy())
        found["lists"].append(company.in_lists(uses, own).lazy())
    word = pl.col("word")
    sides = (
        pl.when(pl.col("side") == 0).then(context_label(0, word)).otherwise(context_label(1, word))
    )
    return {
        "grammar": _block(found.pop("grammar"), terms, sides, "relation", "side"),
        "nearby": _block(found.pop("nearby"), terms, pl.format("near: {}", word)),
        "lists": _block(found.pop("lists"), terms, None),
        "spelling": _spelling(terms),
    }


def _block(
    parts: list[pl.LazyFrame], terms: pl.DataFrame, label: pl.Expr | None, *keys: str
) -> Block:
    """Contexts with one label are one feature. Without `label`, each term is a column."""
    entries, named = summed(parts, "term", "other", *keys), terms.select(word="written")
    if label is None:
        # A label names its feature, so a verb's differs from the noun's that is spelt alike.
        kind = terms["pos"].replace_strict({"n": "", "v": "to ", "a": "being ", "r": "done "})
        label = pl.format("listed with: {}{}", pl.lit(kind), "word")
        columns = named.with_columns(label=label).with_row_index("other")
        entries = entries.with_columns(column="other")
    else:
        contexts = entries.select("other", *keys).unique().sort(pl.all())
        contexts = contexts.hstack(named[contexts["other"]]).with_columns(label=label)
        columns = contexts.group_by("label").agg(pl.col("other").min()).sort("label")
        numbered = contexts.join(columns.select("label").with_row_index("column"), on="label")
        entries = entries.join(numbered.select("other", *keys, "column"), on=["other", *keys])
        entries = summed([entries.lazy()], "term", "column")
    cells, shape = (
        (entries["term"].to_numpy(), entries["column"].to_numpy()),
        (len(terms), len(columns)),
    )
    counts = matrix_of(*cells, entries["frequency"].to_numpy() / company.WINDOW, shape)
    sentences = (entries["sentence"].to_numpy() % company.SENTENCES + 1).astype(np.int32)
    examples = csr_array((sentences, cells), shape=shape)
    return Block(counts, examples, columns.select("label", pl.col("other").cast(pl.Int32)))


def _spelling(terms: pl.DataFrame) -> Block:
    pieces = [sorted(set(_pieces(written.lower()))) for written in terms["written"]]
    column_of = {piece: n for n, piece in enumerate(sorted({p for own in pieces for p in own}))}
    rows = Ragged.from_rows([[column_of[piece] for piece in own] for own in pieces])
    counts = from_ragged(rows, 1.0, len(column_of))
    labels = pl.Series("label", list(column_of), pl.String).to_frame()
    columns = labels.with_columns(other=pl.lit(NO_TERM, pl.Int32))
    return Block(counts, csr_array(counts.shape, dtype=np.int32), columns)


def _pieces(written: str) -> Iterator[str]:
    """Drugs of one class end alike, and related commands start alike."""
    if len(parts := re.split("[ _.-]", written)) > 1:
        yield from (f"spelt with: {part}" for part in parts if len(part) > 1)
    for length in AFFIX_LENGTHS:
        if len(written) >= length and " " not in written:
            yield from (f"starts with: {written[:length]}", f"ends in: {written[-length:]}")


def weighted(blocks: dict[str, Block]) -> Profiles:
    weigh = {"lists": _listed, "spelling": _rare}
    rows = [
        WEIGHTS[kind] * weigh.get(kind, _associated)(block.counts, KEPT[kind])
        for kind, block in blocks.items()
    ]
    weights = unit_rows(hstack(rows, format="csr"))
    weights.sort_indices()
    examples = values_at(hstack([b.examples for b in blocks.values()], format="csr"), weights) - 1
    used, features = np.unique(weights.indices, return_inverse=True)
    columns = pl.concat(block.columns for block in blocks.values())[used]
    return Profiles(
        Ragged(weights.indptr.astype(np.int64), features.astype(np.int32)),
        weights.data,
        examples.astype(np.int32),
        Strings.of(columns["label"]),
        columns["other"].to_numpy(),
    )


def _association(counts: Matrix) -> Matrix:
    trust = with_data(counts, counts.data / (counts.data + HALF_TRUSTED_COUNT))
    return positive_pmi(counts, smoothing=SMOOTHING).power(PMI_POWER) * trust


def _associated(counts: Matrix, keep: int) -> Matrix:
    return unit_rows(strongest(_shared(_association(counts), counts), keep))


def _listed(counts: Matrix, keep: int) -> Matrix:
    weights = strongest(_association(counts), keep)
    best = np.zeros(weights.shape[0], np.float32)
    np.maximum.at(best, row_of_entries(weights), weights.data)
    total = weights.sum(axis=1)
    weights = unit_rows((weights + diags_array(LISTED_WITH_ITSELF * best)).tocsr())
    return scale_rows(weights, total / (total + HALF_TRUSTED_COUNT))


def _rare(counts: Matrix, keep: int) -> Matrix:
    rarity = np.log(counts.shape[0] / counts.sum(axis=0).clip(min=1))
    return unit_rows(strongest(_shared(scale_columns(counts, rarity), counts), keep))


def _shared(weights: Matrix, counts: Matrix) -> Matrix:
    """A feature that only one term has says nothing of which terms are alike."""
    return scale_columns(weights, np.bincount(counts.indices, minlength=counts.shape[1]) > 1)


STEP = Step("profiles", build, (extract.STEP, terms_step.STEP))
