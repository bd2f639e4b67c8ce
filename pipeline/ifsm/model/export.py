"""What an export of a model holds, and what one without text leaves out."""

from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

import numpy as np
import pyarrow as pa

from ifsm.base.arrays import Ragged, Strings
from ifsm.base.arrow import as_lists, as_ragged
from ifsm.lexicon.lexicon import Inventory
from ifsm.model.parts import Parts
from ifsm.neural.encoder import MINILM
from ifsm.store.arrays import SLOTS, Spread, Uses
from ifsm.store.export import Stage, write_export
from ifsm.store.knowledge import Knowledge
from ifsm.store.manifest import Manifest
from ifsm.store.migration import THESAURUS_DEFAULTS
from ifsm.store.stage_tables import Tables

HIDDEN_CORPUS = "a corpus that is not shown"
QUERY_SECTIONS = ("vocabulary", "features", "usage", "similarity", "judge", "thesaurus")


def export(
    out: Path,
    manifest: Manifest,
    parts: Parts,
    knowledge: Knowledge,
    spread: Spread,
    uses: Uses | None,
    tables: Tables,
    text: bool,
) -> None:
    vocabulary, statistics = parts.vocabulary, parts.statistics
    combinations = knowledge.combinations
    manifest = _portable(manifest)
    if not text:
        # The numbers of sentences go too: they would tell which words stood in one.
        manifest, uses, none = _without_paths(manifest), None, Strings.of([])
        statistics = replace(statistics, sentences=none, sentence_sources=none)
        combinations = replace(combinations, examples=np.zeros_like(combinations.examples))
    sources = parts.scorer.all_sources.values()
    surface, filtered = _triples(tables)
    concepts = next(tables.parts("concepts")).select(["concept", "name"])
    stages = {
        "extract": Stage(tables={"surface": surface}),
        "senses": Stage([Inventory(vocabulary.lexicon, vocabulary.shares)], {"concepts": concepts}),
        "dictionary": Stage([knowledge.dictionary]),
        "expand": Stage(tables={"types": pa.table({"name": tables.triple_types})}),
        "filter": Stage([knowledge.triples], {"filtered": filtered}),
        **{own.step: Stage(own.exported(vocabulary.lexicon, text)) for own in sources},
        "combinations": Stage([combinations, spread]),
        **({"concordance": Stage([uses])} if uses else {}),
        "features": Stage([statistics]),
    }
    if "terms" in manifest.stages:  # So that anyone can see which words an export gives away.
        listed = next(tables.parts("terms"))
        shown = "term", "pos", "written", "frequency", "variants"
        listed = listed.select([column for column in shown if column in listed.column_names])
        stages["terms"] = Stage(tables={"terms": listed})
    write_export(out, manifest, stages)


def _triples(tables: Tables) -> tuple[pa.Table, pa.Table]:
    """The filtered triples, and just the surface triples that support them."""
    filtered = next(tables.parts("filtered"))
    filtered = filtered.drop_columns([n for n in filtered.column_names if n.endswith("_senses")])
    support = as_ragged(filtered["surface"])
    used, place = np.unique(support.values, return_inverse=True)
    renumbered = as_lists(Ragged(support.offsets, place.astype(np.int32)))
    column = filtered.column_names.index("surface")
    surface = next(tables.parts("surface")).select(["type", *SLOTS, "frequency"]).take(used)
    return surface, filtered.set_column(column, "surface", renumbered)


def _portable(manifest: Manifest) -> Manifest:
    """Without the paths that queries would open, which another machine lacks."""
    config = manifest.config | {"thesaurus": manifest.config["thesaurus"] | {"decisions": ""}}
    if PurePath(config["judge"]["model"]).is_absolute():
        config["judge"] = THESAURUS_DEFAULTS["judge"]
    if PurePath(config["encoder"]["model"]).is_absolute():
        config["encoder"] = {"model": MINILM.name}
    return replace(manifest, config=config)


def _without_paths(manifest: Manifest) -> Manifest:
    config: dict[str, Any] = {s: manifest.config[s] for s in QUERY_SECTIONS if s in manifest.config}
    parser = PurePath(manifest.config["extract"]["model"]).name
    config |= {"corpus": [HIDDEN_CORPUS], "extract": {"model": parser}}
    config |= {"encoder": {"model": manifest.config["encoder"]["model"] and MINILM.name}}
    return replace(manifest, config=config, inputs={}, left_out=[], locations={})
