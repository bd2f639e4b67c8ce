"""Section 5.2's first criterion: the recall and precision of plausible triples.

Some surface triples are kept from a second model. Each is paired with a corrupted copy, and the
model accepts a triple if one of its deep triples falls under an abstract triple that passed the
filter.
"""

from collections import Counter
from dataclasses import replace
from itertools import chain, permutations
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
import polars as pl

from ifsm.base.arrays import Floats, Ints, Strings, ratio
from ifsm.base.errors import InputError
from ifsm.corpus.terms.cooccurrence import RELATIONS
from ifsm.dictionaries.dictionary import Dictionary
from ifsm.english.relations import WINDOW
from ifsm.experiments.trials.comparison import Trial
from ifsm.experiments.trials.metrics import mean_of
from ifsm.lexicon.combinations import DEPENDENT, HEAD
from ifsm.lexicon.lexicon import Inventory, Lexicon
from ifsm.lexicon.names import senses_of_uses
from ifsm.stages.plan import Plan
from ifsm.stages.step import Job, Step, arrays_in
from ifsm.stages.steps import (
    cooccurrence,
    dictionary,
    expand,
    extract,
    group,
    senses,
    terms,
)
from ifsm.stages.steps import filter as filter_step
from ifsm.stages.steps import lexicon as lexicon_step
from ifsm.store import schemas
from ifsm.store.arrays import SLOTS
from ifsm.store.manifest import Report

TASK = "held-out triples"
MOST_TESTED = 5_000
ATTEMPTS_TO_CORRUPT = 20


def held_out_plan(plan: Plan, share: float) -> Plan:
    """The plan up to the filter, in which the steps after the counting read the split instead."""
    counted = plan.until(cooccurrence.STEP)
    held = replace(plan, steps=list(counted), providers=dict(plan.providers))
    split = held.add(SPLIT, share)
    replaced = {plan.providers[step]: split for step in (extract.STEP, cooccurrence.STEP)}
    for planned in plan.until(filter_step.STEP)[len(counted) :]:
        # Terms are found in whole sentences, which hold the held-out triples too.
        settings = planned.settings
        if planned.step is senses.STEP:
            settings = settings._replace(
                settings=settings.settings.model_copy(update={"infer": False})
            )
        held.providers |= {need: replaced.get(p, p) for need, p in planned.inputs.items()}
        prefix = "heldout." * bool(replaced.keys() & planned.inputs.values())
        anew = held.add(planned.step, settings, prefix + planned.name)
        replaced |= {planned: anew} if prefix else {}
    return held


def _split(job: Job[float]) -> Report:
    words, surface = job.frame(extract.STEP, "words"), job.frame(extract.STEP, "surface")
    # A hash holds out the same triples whatever else is in the corpus, in any letter case.
    spelt = (" ".join(triple).lower().encode() for triple in surface.select(SLOTS).iter_rows())
    drawn = pl.Series([crc32(text) for text in spelt], dtype=pl.Int64) / 2**32
    is_held = (drawn < job.settings) & (surface["type"] == "SO")
    held = surface.filter(is_held)
    lexicon = job.arrays(lexicon_step.STEP, Lexicon)
    tests = with_corruptions(_in_lexicon(held, lexicon), surface)
    if not tests:
        raise InputError(
            "The corpus has too few triples to hold some out. Use more text, or set "
            "evaluate.held_out=0."
        )
    job.write("words", words)
    job.write("surface", surface.filter(~is_held))
    pairs = _pairs_in(held, job.frame(terms.STEP, "terms"))
    for number, part in enumerate(job.parts(cooccurrence.STEP, "cooccurrence")):
        job.write_part("cooccurrence", number, _without(pl.read_parquet(part, glob=False), pairs))
    job.save(Strings.of(chain.from_iterable(tests)))
    return Report({"held out": len(held), "tested": len(tests)})


SPLIT = Step(
    "heldout.split", _split, (lexicon_step.STEP, extract.STEP, terms.STEP, cooccurrence.STEP), float
)


def _pairs_in(triples: pl.DataFrame, of_terms: pl.DataFrame) -> pl.DataFrame:
    """What these triples add at most to the table of co-occurrences.

    A name and a common noun may be spelt alike, and then a triple counts for both.
    """
    triples = triples.select(pl.col(SLOTS).str.to_lowercase(), held="frequency")
    rows, pos_of = of_terms.with_row_index(), dict(zip(SLOTS, "vnn", strict=True))

    def named(slot: str, column: str) -> pl.DataFrame:
        own = pl.col("term").alias(slot), pl.col("index").cast(pl.Int32).alias(column)
        return rows.filter(pos=pos_of[slot]).select(own)

    ways = [(WINDOW, 0, *slots) for slots in permutations(SLOTS, 2)]
    for relation, noun in (("subject", "noun1"), ("object", "noun2")):
        ways += [(relation, HEAD, "verb", noun), (relation, DEPENDENT, noun, "verb")]
    pairs = pl.concat(
        triples.join(named(own, "term"), own)
        .join(named(other, "other"), other)
        .select(
            "term",
            "other",
            "held",
            relation=pl.lit(relation, RELATIONS),
            side=pl.lit(side, pl.Int8),
        )
        for relation, side, own, other in ways
    )
    return pairs.group_by(pl.exclude("held")).sum()


def _without(counts: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    """Senses are estimated from the co-occurrences, so those of held-out triples must go too."""
    joined = counts.join(pairs, pairs.drop("held").columns, "left", maintain_order="left")
    left = joined.with_columns(pl.col("frequency") - pl.col("held").fill_null(0)).drop("held")
    return left.filter(pl.col("frequency") > 0)


def _in_lexicon(triples: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    known = [
        senses_of_uses(lexicon, ((form, pos) for form in triples[slot])).lengths > 0
        for slot, pos in zip(SLOTS, "vnn", strict=True)
    ]
    return triples.filter(np.logical_and.reduce(known))


def with_corruptions(held: pl.DataFrame, surface: pl.DataFrame) -> list[tuple[str, ...]]:
    """Each triple with a copy that the corpus lacks, in which one noun comes from another triple.

    The new noun is drawn from the same slot, so that being a common word gives nothing away.
    """
    random = np.random.default_rng(0)
    seen = set(surface.filter(pl.col("type") == "SO").select(SLOTS).iter_rows())
    triples, rows = held.select(SLOTS).rows(), []
    for number in random.permutation(len(triples))[:MOST_TESTED].tolist():
        for _ in range(ATTEMPTS_TO_CORRUPT):
            corrupted, slot = list(triples[number]), int(random.integers(1, 3))
            corrupted[slot] = triples[random.integers(len(triples))][slot]
            if tuple(corrupted) not in seen:
                rows.append((*triples[number], *corrupted))
                break
    return rows


def tested_triples(plan: Plan, folder: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The true triples and their corrupted copies, of a held-out plan that has been carried out."""
    words = list(arrays_in(folder / plan.providers[SPLIT].folder, Strings))
    both = pl.DataFrame({slot: words[place :: len(SLOTS)] for place, slot in enumerate(SLOTS)})
    return both[::2], both[1::2]


def held_out_trials(plan: Plan, folder: Path) -> list[Trial]:
    stages = {step: folder / planned.folder for step, planned in plan.providers.items()}
    held, corrupted = tested_triples(plan, folder)
    true, false = (
        plausibility(triples, stages, plan.config.expand) for triples in (held, corrupted)
    )
    found, mistaken = true > 0, false > 0

    def precision(items: Ints) -> Floats:
        accepted = found[items].sum(axis=-1) + mistaken[items].sum(axis=-1)
        return np.where(accepted, ratio(found[items].sum(axis=-1), accepted), np.nan)

    def f1(items: Ints) -> Floats:
        right = found[items].mean(axis=-1)
        return ratio(2 * right, 1 + right + mistaken[items].mean(axis=-1))

    statistics = {
        "ranking accuracy": mean_of((np.sign(true - false) + 1) / 2),
        "precision": precision,
        "recall": mean_of(found.astype(float)),
        "f1": f1,
    }
    ids = list(zip(held.rows(), corrupted.rows(), strict=True))
    return [
        Trial(TASK, "all", metric, "filter", ids, len(ids), statistic)
        for metric, statistic in statistics.items()
    ]


def plausibility(
    triples: pl.DataFrame, stages: dict[Step[Any], Path], settings: expand.Settings
) -> Floats:
    """For each surface triple, the best score of a filtered triple above it, or 0."""
    inventory = arrays_in(stages[senses.STEP], Inventory)
    groups = pl.read_parquet(stages[group.STEP] / "groups.parquet", glob=False).to_arrow()
    group_of = schemas.group_of(groups, len(inventory.lexicon.dag))
    keys = ["type", *SLOTS]
    filtered = pl.read_parquet(
        stages[filter_step.STEP] / "filtered.parquet", columns=[*keys, "score"], glob=False
    )
    surface = triples.with_columns(type=pl.lit("SO"), frequency=1, sentence=0)
    vectors = arrays_in(stages[dictionary.STEP], Dictionary)
    [candidates] = expand.find_candidates([surface], inventory, vectors, settings, Counter())
    deep = pl.DataFrame(expand.expand(candidates, np.arange(len(group_of))))
    abstract = deep.with_columns(pl.Series(s, group_of[deep[s].to_numpy()]) for s in SLOTS)
    matched = abstract.join(filtered, keys).select("surface", "score").explode("surface")
    scores = np.zeros(len(triples))
    np.maximum.at(scores, matched["surface"].to_numpy(), matched["score"].to_numpy())
    return scores
