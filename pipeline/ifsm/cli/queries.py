"""The commands that ask a model about words and concepts."""

import math
from pathlib import Path
from typing import Annotated

import typer

import ifsm
from ifsm.base.errors import InputError
from ifsm.base.notices import notify
from ifsm.cli.explanations import print_explanation, print_features, print_readings
from ifsm.cli.options import (
    ExplainOption,
    JsonOption,
    ModelOption,
    PosOption,
    TopOption,
    WordArgument,
    option,
)
from ifsm.cli.output import print_json, print_rows
from ifsm.store.manifest import DEFAULT_FOLDER

MEASURE_HELP = "ifsm, path, lch, wup, msca, resnik, lin, jcn or distributional."
UNCOVERED_LISTED = 10


def similarity(
    a: Annotated[str | None, typer.Argument(help="A word, phrase or synset.")] = None,
    b: Annotated[str | None, typer.Argument(help="Another.")] = None,
    pos: PosOption = None,
    measure: Annotated[str, option("NAME", MEASURE_HELP)] = "ifsm",
    explain: ExplainOption = False,
    pairs: Annotated[Path | None, option("FILE", "Score each pair in a table.")] = None,
    model: ModelOption = DEFAULT_FOLDER,
    as_json: JsonOption = False,
) -> None:
    """How similar two words or concepts are."""
    if explain and (pairs or measure.lower() != "ifsm"):
        raise InputError("--explain is for one pair and the ifsm measure. Drop the other option.")
    if pairs is not None and a is None:
        _score_file(ifsm.load(model), pairs, pos, measure, as_json)
        return
    if a is None or b is None or pairs is not None:
        raise InputError("Give two words, as in `ifsm similarity dog cat`, or only --pairs FILE.")
    loaded = ifsm.load(model)
    if explain:
        print_explanation(loaded.explain(a, b, pos), as_json)
        return
    row = {"a": a, "b": b, "measure": measure, "score": loaded.similarity(a, b, pos, measure)}
    inferred = note_inferred(loaded, [a, b], pos)
    if as_json:
        print_json(row | {"inferred": inferred, "by_parts": [w for w in (a, b) if w not in loaded]})
    else:
        print_rows(list(row), [row])


def features(
    word: WordArgument,
    top: Annotated[int, typer.Option(metavar="N", min=1, help="How many from each source.")] = 5,
    pos: PosOption = None,
    model: ModelOption = DEFAULT_FOLDER,
    as_json: JsonOption = False,
) -> None:
    """A word's senses, and its strongest features from each source."""
    loaded = ifsm.load(model)
    note_inferred(loaded, [word], pos)
    print_features(loaded.senses(word, pos), loaded.features(word, pos, top), as_json)


def disambiguate(
    subject: str,
    verb: str,
    direct_object: Annotated[str, typer.Argument(metavar="OBJECT")],
    top: TopOption = 5,
    model: ModelOption = DEFAULT_FOLDER,
    as_json: JsonOption = False,
) -> None:
    """The most plausible senses of a subject, verb and object, with the evidence."""
    print_readings(ifsm.load(model), subject, verb, direct_object, top, as_json)


def _score_file(
    model: "ifsm.Model", path: Path, pos: str | None, measure: str, as_json: bool
) -> None:
    from ifsm.files.pairs import read_pairs

    pairs = read_pairs(path, rated=False)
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


def note_inferred(model: "ifsm.Model", words: list[str], pos: str | None) -> list[str]:
    """The words that only the corpus has. A guess at the place of one is noted."""
    vocabulary = model.parts.vocabulary
    inferred = [w for w in words if w in model and vocabulary.is_inferred(vocabulary.term(w, pos))]
    for word in inferred:
        sense = model.senses(word, pos)[0]
        if sense.origin == "inferred" and sense.parents:
            notify(f"WordNet lacks {word!r}. Its place under {sense.parents[0]} is inferred.")
    return inferred
