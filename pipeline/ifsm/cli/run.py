"""`ifsm run` and `ifsm show`."""

import os
import shlex
import sys
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import ifsm
from ifsm.base.memory import rare_garbage_collection
from ifsm.base.notices import notify
from ifsm.cli.options import FormatOption, JobsOption, JsonOption, ModelOption, flag, option
from ifsm.cli.output import Row, print_json, print_rows, print_sections
from ifsm.store.manifest import DEFAULT_FOLDER, PREVIEW_FILE, read_manifest

STAGES = (
    "parse, extract, terms, termhood, cooccurrence, senses, expand, group, abstract, filter "
    "or features"
)
TERMS_SHOWN = 8
NEIGHBORS_SHOWN = 5
SAMPLE_PAIRS = [("car", "automobile"), ("car", "truck"), ("dog", "cat"), ("dog", "theory")]


def run(
    config: Annotated[
        str, typer.Argument(help="A TOML file, or default, paper or corpus-only.")
    ] = "default",
    corpus: Annotated[
        list[str] | None,
        option("PATH", "A file, folder, glob, nltk:NAME or - for stdin. Can be repeated."),
    ] = None,
    out: Annotated[Path, option("DIR", "The run folder.")] = DEFAULT_FOLDER,
    replace: Annotated[
        bool,
        flag("--replace", "Delete a model of another corpus, or an experiment, in that folder."),
    ] = False,
    overrides: Annotated[
        list[str] | None, option("KEY=VALUE", "Change a config key. Can be repeated.", "--set")
    ] = None,
    until: Annotated[str | None, option("STAGE", f"Stop after {STAGES}.")] = None,
    jobs: JobsOption = None,
    scheduler: Annotated[
        str | None, option("ADDRESS", "Use this Dask cluster, with shared storage, and not --jobs.")
    ] = None,
    parses: Annotated[list[Path] | None, option("DIR", "Reuse another run's parses.")] = None,
    text_column: Annotated[
        str | None, option("NAME", "The column or field that holds the text.")
    ] = None,
    file_format: FormatOption = None,
    as_json: JsonOption = False,
) -> None:
    """Build a model from a corpus. Finished work in the run folder is reused."""
    shortcuts = {"reading.text_column": text_column, "reading.format": file_format}
    overrides = [*(overrides or []), *(f"{k}={v}" for k, v in shortcuts.items() if v is not None)]
    with rare_garbage_collection():
        from ifsm.stages import runner
    try:
        model = runner.run(
            config,
            corpus=corpus,
            out=out,
            overrides=overrides,
            until=until,
            jobs=jobs,
            scheduler=scheduler,
            parses=parses or (),
            replace=replace,
        )
    except KeyboardInterrupt:
        notify("\nStopped. Repeat the command to resume.")
        raise
    if as_json:
        print_json({**asdict(model.manifest), "built": model.built})
        return
    stages = [
        {
            "stage": name,
            "status": "built" if name in model.built else "reused",
            "seconds": record.seconds if name in model.built else None,
            "counts": _listed(record.counts),
            "dropped": _listed({why: count for why, count in record.drops.items() if count}),
        }
        for name, record in model.manifest.stages.items()
    ]
    is_own = model.is_complete and not model.parts.vocabulary.is_general
    entries = (
        [entry for entry in model.thesaurus(TERMS_SHOWN, NEIGHBORS_SHOWN) if entry[1]]
        if is_own
        else []
    )
    samples = [{"term": term.term, "neighbors": list(dict(near))} for term, near in entries]
    print_sections(stages, samples or (_samples(model) if model.is_complete else []))
    sys.stdout.flush()
    pairs = [(term.term, near[0][0]) for term, near in entries]
    # A name's neighbours are mostly longer names, which show little.
    _suggest_commands(model, min(pairs, key=lambda pair: pair[0].istitle(), default=None))


def show(
    table: Annotated[
        str,
        typer.Argument(
            help="surface, deep, groups, abstract or filtered; also words, relations, senses, "
            "fits, inferred, terms, concepts, sentences or sources."
        ),
    ],
    top: Annotated[
        int, typer.Option(metavar="N", min=0, help="The N most frequent or best rows; 0 for all.")
    ] = 20,
    model: ModelOption = DEFAULT_FOLDER,
    as_json: JsonOption = False,
) -> None:
    """Show a stage's table."""
    from ifsm.store.stage_tables import Tables

    folder = model.expanduser()
    if (folder / PREVIEW_FILE).is_file():
        manifest = read_manifest(folder, PREVIEW_FILE)
        notify("This is from the run that --until stopped, not from the model.")
    else:
        manifest = read_manifest(folder)
    tables = Tables(folder, manifest)
    rows: Iterable[Row]
    columns, rows = tables.rows(table, top or None)
    if table.strip().lower() == "terms" and "senses" in manifest.stages:
        from ifsm.lexicon.lexicon import Inventory
        from ifsm.model.disclosure import with_own_terms
        from ifsm.store.migration import open_arrays

        lexicon = open_arrays(Inventory, folder, manifest, "senses").lexicon
        columns, rows = with_own_terms(columns, rows, lexicon, is_whole=not top)
    print_rows(columns, rows, as_json)


def export(
    out: Annotated[Path, option("DIR", "A new or empty folder.")],
    no_text: Annotated[
        bool, flag("--no-text", "Leave out the corpus's sentences and paths.")
    ] = False,
    model: ModelOption = DEFAULT_FOLDER,
) -> None:
    """Write a copy of a model that holds only what queries need."""
    (original := ifsm.load(model)).export(out, text=not no_text)
    size = sum(path.stat().st_size for path in out.expanduser().rglob("*") if path.is_file())
    held = "the text of the corpus"
    if no_text or not len(original.parts.statistics.sentences):
        held = "no sentence or path of the corpus. It still shows its terms and which go together"
    notify(f"The export in {out} takes {size / 1e6:,.0f} MB, and holds {held}.")
    notify(f"To see every term and definition in it: ifsm show terms --top 0 --model {out}")


def _listed(counts: Mapping[str, int]) -> str:
    return "; ".join(f"{name} {count:,}" for name, count in counts.items())


def _samples(model: "ifsm.Model") -> list[dict[str, str | float]]:
    scores = model.similarities(SAMPLE_PAIRS).tolist()
    return [{"a": a, "b": b, "ifsm": x} for (a, b), x in zip(SAMPLE_PAIRS, scores, strict=True)]


def _suggest_commands(model: "ifsm.Model", pair: tuple[str, str] | None) -> None:
    program = os.environ.get("IFSM_PROGRAM", "ifsm")
    folder = "" if model.folder == DEFAULT_FOLDER else f" --model {shlex.quote(str(model.folder))}"
    commands = ["similarity car truck --explain", "neighbors doctor", "features car"]
    if pair:
        a, b = map(shlex.quote, pair)
        commands = [
            "terms",
            f"neighbors {a}",
            f"similarity {a} {b} --explain",
            "thesaurus --terms 20",
        ]
    early = "show surface" if "extract" in model.manifest.stages else "show passages"
    commands = [*commands, "show filtered"] if model.is_complete else [early]
    lines = [f"  {program} {command}{folder}" for command in commands]
    if count := len(model.manifest.left_out):
        notes = f"{count} notes" if count > 1 else "note"
        notify(f"\nPart of the input was left out: see the {notes} above.")
    notify("\n".join([f"\nThe run is in {model.folder}. Try:", *lines]))
