"""Section 5.2's first criterion: the recall and precision of plausible triples.

Some surface triples are kept from a second model. Each is paired with a corrupted copy, and the
model accepts a triple if one of its deep triples falls under an abstract triple that passed the
filter.
"""

from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from zlib import crc32

import numpy as np
import polars as pl

from ifsm.base import digests
from ifsm.base.arrays import Floats, Ints, Strings, ratio
from ifsm.base.errors import InputError
from ifsm.base.storage import load_arrays, save_arrays
from ifsm.build.builders import Grouping
from ifsm.build.job import Job
from ifsm.build.plan import Plan, Step
from ifsm.build.steps.expand import expand, find_candidates
from ifsm.build.steps.merging import SLOTS
from ifsm.experiments.comparison import Trial, mean_of
from ifsm.lexicon.lexicon import Inventory, Lexicon
from ifsm.settings import Expand
from ifsm.store.manifest import Report

TASK = "held-out triples"
MOST_TESTED = 5_000
ATTEMPTS_TO_CORRUPT = 20


def held_out_plan(plan: Plan, share: float) -> Plan:
    """The plan up to the filter, with the split in the place of the parse that it reads.

    The steps keep their keys in `steps`, by which later steps ask for them, but not their names.
    """
    parse = plan.steps["extract"]
    key = digests.of_value([parse.key, share, digests.of_code("experiments/held_out.py")])
    build = partial(_build_split, parse=Path(parse.folder).name, share=share)
    steps = {}
    for step in plan.until("filter"):
        if step is parse:
            steps[step.name] = Step("heldout.split", step.stage, step.needs, key, build)
        elif any(steps[need] is not plan.steps[need] for need in step.needs):
            own_key = digests.of_value([step.key, key])
            steps[step.name] = replace(step, name=f"heldout.{step.name}", key=own_key)
        else:
            steps[step.name] = step
    return replace(plan, steps=steps)


def _build_split(job: Job, parse: str, share: float) -> Report:
    words, surface, relations = (
        pl.read_parquet(job.folder.parent / parse / f"{table}.parquet", glob=False)
        for table in ("words", "surface", "relations")
    )
    # A hash holds out the same triples whatever else is in the corpus, in any letter case.
    spelt = (" ".join(triple).lower().encode() for triple in surface.select(SLOTS).iter_rows())
    drawn = pl.Series([crc32(text) for text in spelt], dtype=pl.Int64) / 2**32
    is_held = (drawn < share) & (surface["type"] == "SO")
    held = surface.filter(is_held)
    lexicon = load_arrays(Lexicon, job.inputs["lexicon"] / "arrays")
    tests = with_corruptions(_in_lexicon(held, lexicon), surface)
    if not tests:
        raise InputError(
            "The corpus has too few triples to hold some out. Use more text, or set "
            "evaluate.held_out=0."
        )
    job.write("words", words)
    job.write("surface", surface.filter(~is_held))
    job.write("relations", _without(relations, held))
    save_arrays(Strings.of(chain.from_iterable(tests)), job.folder / "arrays")
    return Report({"held out": len(held), "tested": len(tests)})


def _without(relations: pl.DataFrame, held: pl.DataFrame) -> pl.DataFrame:
    """Senses are estimated from the relations, so those of held-out triples must go too."""
    pairs = pl.concat(
        held.select(relation=pl.lit(role), head="verb", dependent=slot, held="frequency")
        for role, slot in (("subject", "noun1"), ("object", "noun2"))
    )
    keys = ["relation", "head", "dependent"]
    joined = relations.join(pairs.group_by(keys).sum(), keys, "left", maintain_order="left")
    left = joined.with_columns(pl.col("frequency") - pl.col("held").fill_null(0)).drop("held")
    return left.filter(pl.col("frequency") > 0)


def _in_lexicon(triples: pl.DataFrame, lexicon: Lexicon) -> pl.DataFrame:
    known = [
        lexicon.senses_of((form, pos) for form in triples[slot]).lengths > 0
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
    words = list(load_arrays(Strings, folder / plan.steps["extract"].folder / "arrays"))
    both = pl.DataFrame({slot: words[place :: len(SLOTS)] for place, slot in enumerate(SLOTS)})
    return both[::2], both[1::2]


def held_out_trials(plan: Plan, folder: Path) -> list[Trial]:
    stages = {name: folder / step.folder for name, step in plan.steps.items()}
    held, corrupted = tested_triples(plan, folder)
    true, false = (plausibility(triples, stages) for triples in (held, corrupted))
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


def plausibility(triples: pl.DataFrame, stages: dict[str, Path]) -> Floats:
    """For each surface triple, the best score of a filtered triple above it, or 0."""
    inventory = load_arrays(Inventory, stages["senses"] / "arrays")
    group_of = load_arrays(Grouping, stages["group"] / "arrays").group_of
    keys = ["type", *SLOTS]
    filtered = pl.read_parquet(
        stages["filter"] / "filtered.parquet", columns=[*keys, "score"], glob=False
    )
    surface = triples.with_columns(type=pl.lit("SO"), frequency=1)
    candidates, _ = find_candidates(surface, inventory, Expand(types=["SO"]))
    deep = pl.DataFrame(expand(candidates, np.arange(len(group_of))))
    abstract = deep.with_columns(pl.Series(s, group_of[deep[s].to_numpy()]) for s in SLOTS)
    matched = abstract.join(filtered, keys).select("surface", "score").explode("surface")
    scores = np.zeros(len(triples))
    np.maximum.at(scores, matched["surface"].to_numpy(), matched["score"].to_numpy())
    return scores
