"""The commands that ask a model about words and concepts."""

import math
from pathlib import Path
from typing import Annotated

import typer

import ifsm
from ifsm.base.errors import InputError
from ifsm.base.memory import rare_garbage_collection
from ifsm.base.notices import notify
from ifsm.cli.explanations import print_explanation, print_features
from ifsm.cli.options import (
    ExplainOption,
    JsonOption,
    ModelOption,
    OffensiveOption,
    PosOption,
    WordArgument,
    flag,
    option,
)
from ifsm.cli.output import print_json, print_rows
from ifsm.cli.readings import note_inferred, note_readings
from ifsm.store.manifest import DEFAULT_FOLDER

MEASURE_HELP = "ifsm, judged, path, lch, wup, msca, resnik, lin, jcn or distributional."
UNCOVERED_LISTED = 10
REASONS_SHOWN = 9
TOP_HELP = f"How many reasons --explain shows. [default: {REASONS_SHOWN}]"


@rare_garbage_collection()  # Its time is mostly imports, whose objects all stay.
def similarity(
    a: Annotated[str | None, typer.Argument(help="A word, phrase or synset.")] = None,
    b: Annotated[str | None, typer.Argument(help="Another.")] = None,
    pos: PosOption = None,
    measure: Annotated[str, option("NAME", MEASURE_HELP)] = "ifsm",
    explain: ExplainOption = False,
    top: Annotated[int | None, typer.Option(metavar="N", min=1, help=TOP_HELP)] = None,
    members: Annotated[bool, flag("--members", "List the features in each reason too.")] = False,
    offensive: OffensiveOption = False,
    pairs: Annotated[Path | None, option("FILE", "Score each pair in a table.")] = None,
    model: ModelOption = DEFAULT_FOLDER,
    as_json: JsonOption = False,
) -> None:
    """How similar two words or concepts are."""
    if explain and pairs:
        raise InputError("--explain is for one pair. Drop it, or --pairs.")
    if (top or members or offensive) and not explain:
        raise InputError(
            "--top, --members and --offensive are for reasons. Add --explain, or drop them."
        )
    if pairs is not None and a is None:
        _score_file(ifsm.load(model), pairs, pos, measure, as_json)
        return
    if a is None or b is None or pairs is not None:
        raise InputError("Give two words, as in `ifsm similarity dog cat`, or only --pairs FILE.")
    loaded = ifsm.load(model)
    if explain:
        explanation = loaded.explain(
            a, b, pos, top or REASONS_SHOWN, measure=measure, offensive=offensive
        )
        note_readings(loaded, [a, b], pos, measure)
        print_explanation(explanation, members, as_json)
        return
    row = {"a": a, "b": b, "measure": measure, "score": loaded.similarity(a, b, pos, measure)}
    read_as, inferred = (
        note_readings(loaded, [a, b], pos, measure),
        note_inferred(loaded, [a, b], pos),
    )
    if as_json:
        by_parts = [word for word in (a, b) if word not in loaded]
        print_json(row | {"read_as": read_as, "inferred": inferred, "by_parts": by_parts})
    else:
        print_rows(list(row), [row])


def features(
    word: WordArgument,
    top: Annotated[int, typer.Option(metavar="N", min=1, help="How many from each source.")] = 2,
    pos: PosOption = None,
    offensive: OffensiveOption = False,
    model: ModelOption = DEFAULT_FOLDER,
    as_json: JsonOption = False,
) -> None:
    """A word's senses, and its strongest features from each source."""
    loaded = ifsm.load(model)
    senses = loaded.senses(word, pos, offensive=offensive)
    note_readings(loaded, [word], pos)
    note_inferred(loaded, [word], pos)
    print_features(senses, loaded.features(word, pos, top, offensive=offensive), as_json)


def _score_file(
    model: "ifsm.Model", path: Path, pos: str | None, measure: str, as_json: bool
) -> None:
    from ifsm.files.pairs import read_pairs
    from ifsm.model.pairs import check_pos

    pairs = read_pairs(path, rated=False)
    check_pos(model, pairs, pos)
    words = [(pair.first, pair.second) for pair in pairs]
    scores = model.similarities(words, [pair.pos or pos for pair in pairs], measure).tolist()
    rows = [
        {"a": a, "b": b, "measure": measure, "score": score}
        for (a, b), score in zip(words, scores, strict=True)
    ]
    print_rows(list(rows[0]), rows, as_json)
    missed = [pair for pair, score in zip(words, scores, strict=True) if math.isnan(score)]
    _note_uncovered("", missed, len(pairs))


def _note_uncovered(prefix: str, missed: list[tuple[str, str]], total: int) -> None:
    if missed:
        listed = ", ".join(f"{a!r}/{b!r}" for a, b in missed[:UNCOVERED_LISTED])
        more = " and more (--json has all)" if len(missed) > UNCOVERED_LISTED else ""
        notify(
            f"{prefix}{len(missed)} of {total} pairs have an unknown word, and so no score: "
            f"{listed}{more}."
        )
