"""Section 4.2: surface triples become deep triples, which share their frequency."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
import polars as pl
import pyarrow as pa
from pydantic import Field

from ifsm.base.arrays import Flags, Floats, Ints, Ragged, merge_rows, partitions, sums_by
from ifsm.base.tables import as_lists
from ifsm.build.credit import credit_in_triples, split_credit
from ifsm.build.step import Job, Step, arrays_in
from ifsm.build.steps import dictionary, extract
from ifsm.build.steps import senses as senses_step
from ifsm.lexicon.dictionary import Dictionary
from ifsm.lexicon.lexicon import Inventory
from ifsm.settings import TRIPLE_TYPES, Section, TripleTypes
from ifsm.store.manifest import Report
from ifsm.store.schemas import SLOTS

ROWS_IN_PARTITION = 1_000_000


class Settings(Section):
    types: TripleTypes
    context: Annotated[float, Field(ge=0, le=100)]


@dataclass(frozen=True, eq=False)
class Candidates:
    """The surface triples as numbers, with the concepts that each of their words may mean."""

    type: Ints
    frequency: Ints
    words: Ints
    """One row for each slot: the triple's word there, as a number."""
    credit: Ragged
    """For each slot of each expanded triple, slot by slot, the concepts that get credit."""
    shares: Floats
    expanded: Flags

    def of_slot(self, slot: int, triples: Ints) -> tuple[Ints, Ints]:
        return self.credit.entries(slot * len(self.type) + triples)

    def rows_of_verb(self, concepts: int) -> Floats:
        """For each verb concept, how many deep triples it is in before they are merged."""
        lengths = self.credit.lengths.reshape(len(SLOTS), -1)
        rows = np.repeat(lengths[1] * lengths[2], lengths[0])
        return sums_by(self.credit.values[: len(rows)], rows, concepts)


def build(job: Job[Settings]) -> Report:
    inventory = job.shared(senses_step.STEP, Inventory)
    surface, entries = job.frame(extract.STEP, "surface"), job.shared(dictionary.STEP, Dictionary)
    candidates, drops = find_candidates(surface, inventory, entries, job.settings)
    with job.saving(Candidates, pack_all=True) as files:
        files.add(candidates)
    job.write("types", pl.DataFrame({"name": TRIPLE_TYPES}).with_row_index("type"))
    parts = partitions(candidates.rows_of_verb(len(inventory.lexicon.dag)), ROWS_IN_PARTITION)
    _, rows = job.write_parts("deep", _partition, ((job.folder, part) for part in parts))
    counts = {
        "surface triples": int(candidates.expanded.sum()),
        "frequency": int(candidates.frequency[candidates.expanded].sum()),
        "deep triples": rows,
    }
    return Report(counts, drops)


def _partition(folder: Path, verbs: Ints) -> pa.Table:
    return expand(arrays_in(folder, Candidates), verbs)


def find_candidates(
    surface: pl.DataFrame, inventory: Inventory, entries: Dictionary, settings: Settings
) -> tuple[Candidates, dict[str, int]]:
    """The candidates, and how many surface triples are left out for each reason."""
    slots = pl.concat(
        surface.select(form=slot, pos=pl.lit("v" if slot == "verb" else "n")) for slot in SLOTS
    )
    forms = slots.unique(maintain_order=True)
    numbered = slots.join(forms.with_row_index(), on=["form", "pos"], maintain_order="left")
    words = numbered["index"].to_numpy().astype(np.int32).reshape(len(SLOTS), -1)
    credit = split_credit(inventory, forms)

    wanted = surface["type"].is_in(settings.types).to_numpy()
    unknown = (credit.concepts.lengths == 0)[words]
    named = (forms["form"] != forms["form"].str.to_lowercase()).to_numpy()[words]
    expanded = wanted & ~unknown.any(axis=0)
    lacks_word = wanted & (unknown & ~named).any(axis=0)
    drops = {
        "type not asked for": int((~wanted).sum()),
        "word not in WordNet": int(lacks_word.sum()),
        "name not in WordNet": int((wanted & ~expanded & ~lacks_word).sum()),
    }
    codes = {kind: code for code, kind in enumerate(TRIPLE_TYPES)}
    kinds = surface["type"].replace_strict(codes, default=0, return_dtype=pl.Int8).to_numpy()
    own = credit_in_triples(credit, words, expanded, entries, settings.context)
    frequency = surface["frequency"].to_numpy()
    return Candidates(kinds, frequency, words, own.concepts, own.shares, expanded), drops


def expand(candidates: Candidates, verbs: Ints) -> pa.Table:
    """The merged deep triples whose verb is one of the concepts `verbs`."""
    senses, shares = candidates.credit, candidates.shares
    of_verbs = senses.values[: senses.offsets[len(candidates.type)]]
    chosen = [np.flatnonzero(np.isin(of_verbs, verbs))]
    surface = np.searchsorted(senses.offsets, chosen[0], "right") - 1
    for slot in (1, 2):
        row, sense = candidates.of_slot(slot, surface)
        surface, chosen = surface[row], [*(earlier[row] for earlier in chosen), sense]

    occurrences = candidates.frequency[surface]
    frequency = occurrences * shares[chosen[0]] * shares[chosen[1]] * shares[chosen[2]]
    columns = [candidates.type[surface], *(senses.values[sense] for sense in chosen)]
    # Sorted by verb first, so that a reader of some verbs can skip most of a file.
    merged, first = merge_rows([columns[1], columns[0], *columns[2:]])
    return pa.table(
        {
            **{name: column[first] for name, column in zip(("type", *SLOTS), columns, strict=True)},
            "frequency": sums_by(merged, frequency, len(first)),
            "occurrences": sums_by(merged, occurrences, len(first)).astype(np.int64),
            "surface": as_lists(Ragged.from_pairs(merged, surface, len(first))),
        }
    )


STEP = Step("expand", build, (extract.STEP, senses_step.STEP, dictionary.STEP))
