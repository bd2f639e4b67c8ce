"""`ifsm sketch`, `ifsm concordance`, `ifsm contrast` and `ifsm serve`."""

from dataclasses import asdict, replace
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import ifsm
from ifsm.base.errors import InputError
from ifsm.base.notices import notify
from ifsm.cli import output
from ifsm.cli.options import (
    JsonOption,
    ModelOption,
    OffensiveOption,
    PosOption,
    flag,
    option,
)
from ifsm.cli.output import print_json, print_rows, print_sections
from ifsm.lexicon.lexicon import PARTS_OF_SPEECH
from ifsm.store.manifest import DEFAULT_FOLDER

if TYPE_CHECKING:
    from ifsm.model.study.records import Profile, SketchDifference

DECIMALS = 2
RELATIONS_SHOWN = 10
DEFAULT_PORT = 8765

TopOrAll = Annotated[int, typer.Option(metavar="N", min=0, help="How many of each; 0 for all.")]


def sketch(
    word: Annotated[str, typer.Argument(metavar="WORD", help="A word or phrase of the corpus.")],
    other: Annotated[str | None, typer.Argument(metavar="[OTHER]", help="One to compare.")] = None,
    top: TopOrAll = 10,
    relations: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, help=f"How many relations; 0 for all. [default: {RELATIONS_SHOWN}]"
        ),
    ] = None,
    pos: PosOption = None,
    min_count: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="The uses that a context needs. [default: 1 to 3]"),
    ] = None,
    offensive: OffensiveOption = False,
    model: ModelOption = DEFAULT_FOLDER,
    as_json: JsonOption = False,
) -> None:
    """A word's contexts by grammatical relation, or those that two words share and have alone."""
    if other is not None and relations is not None:
        raise InputError("--relations is for one word. Drop it, or the second word.")
    loaded = ifsm.load(model)
    if other is not None:
        if f"{word} {other}" in loaded:
            notify(f"Comparing two words. For the phrase, write it in quotes: '{word} {other}'.")
        both = loaded.sketch(
            word, other, pos, top or None, min_count=min_count, offensive=offensive
        )
        for name, own_pos, count in zip(both.words, both.pos, both.counts, strict=True):
            _note_uses(name, own_pos, count)
        _print_difference(both, as_json)
        return
    found = loaded.sketch(word, None, pos, top or None, min_count=min_count, offensive=offensive)
    _note_uses(found.word, found.pos, found.count)
    usual = None if as_json else RELATIONS_SHOWN
    shown = found.relations[: usual if relations is None else relations or None]
    if as_json:
        print_json(asdict(replace(found, relations=shown)))
    elif output.on_terminal():
        print_sections(
            *(
                [
                    {
                        own.name: c.word,
                        f"of {own.count:,}": c.count,
                        "logDice": c.log_dice,
                        "class": c.kind,
                    }
                    for c in own.contexts
                ]
                for own in shown
            )
        )
    else:
        rows = ({"relation": own.name, **asdict(c)} for own in shown for c in own.contexts)
        columns = ["relation", "word", "count", "log_dice", "kind", "feature"]
        print_rows(columns, rows, decimals=DECIMALS)
    if rest := len(found.relations) - len(shown):
        notify(f"--relations 0 adds {rest} rarer relations.")


def concordance(
    word: Annotated[
        str,
        typer.Argument(metavar="WORD", help="A word, a synset, or any phrase. * is a wildcard."),
    ],
    sense: Annotated[str | None, option("SYNSET", "Only the uses that are read so.")] = None,
    feature: Annotated[
        str | None, option("LABEL", "Only those with it, as in 'object of: eat'.")
    ] = None,
    containing: Annotated[str | None, option("TEXT", "Only sentences with it.")] = None,
    source: Annotated[str | None, option("NAME", "Only sentences from this file.")] = None,
    page: Annotated[int, typer.Option(metavar="N", min=1, help="Which page.")] = 1,
    per_page: Annotated[int, typer.Option(metavar="N", min=0, help="Its lines; 0 for all.")] = 20,
    pos: PosOption = None,
    model: ModelOption = DEFAULT_FOLDER,
    as_json: JsonOption = False,
) -> None:
    """The sentences with a word, a sense or a feature, and where they are from."""
    found = ifsm.load(model).concordance(
        word,
        pos,
        sense=sense,
        feature=feature,
        containing=containing,
        source=source,
        page=page,
        per_page=per_page or None,
    )
    more = f" Page {found.page} of {found.pages:,}." if found.pages > 1 else ""
    _note_uses(found.word, found.pos, found.count, more)
    columns = ["left", "word", "right", "source", "count"]
    rows = [{column: getattr(line, column) for column in columns} for line in found.lines]
    if as_json:
        print_json(vars(found) | {"lines": rows})
    elif output.on_terminal():
        output.print_aligned(
            [(line.left, line.word, line.right, line.source) for line in found.lines]
        )
    else:
        print_rows(columns, rows)


def contrast(
    against: Annotated[Path, option("DIR", "The other run folder.")],
    word: Annotated[str | None, typer.Argument(metavar="[WORD]", help="One to look at.")] = None,
    top: TopOrAll = 10,
    pos: Annotated[str | None, option("n|v|a|r", "Only this part of speech.")] = None,
    offensive: OffensiveOption = False,
    model: ModelOption = DEFAULT_FOLDER,
    as_json: JsonOption = False,
) -> None:
    """The words typical of each of two corpora and those used differently, or one word in both."""
    from ifsm.model.study.names import short_names

    first, second = ifsm.load(model), ifsm.load(against)
    if model.expanduser().samefile(against.expanduser()):
        raise InputError(f"--model and --against are both {against}. Give two run folders.")
    names = short_names([model, against])
    if word is not None:
        _print_profiles(
            names, first.contrast(second, word, pos, top or None, offensive=offensive), as_json
        )
        return
    found = first.contrast(second, None, pos, top or None, offensive=offensive)
    if as_json:
        print_json(asdict(found))
        return
    typical = [
        {"typical of": name, **asdict(term)}
        for name, terms in zip(names, (found.typical, found.typical_of_other), strict=True)
        for term in terms
    ]
    shifted = [
        {"used differently": shift.word, "pos": shift.pos, "difference": shift.difference}
        | {
            f"only in {n}": "; ".join(own)
            for n, own in zip(names, (shift.contexts, shift.other_contexts), strict=True)
        }
        for shift in found.shifted
    ]
    print_sections(typical, shifted, decimals=DECIMALS)
    if not shifted:
        notify(f"No word is used {'' if typical else 'more often or '}differently beyond chance.")


def serve(
    model: Annotated[
        list[Path] | None,
        option("DIR", f"A run folder. Can be repeated. [default: {DEFAULT_FOLDER}]"),
    ] = None,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="With 0, any free one.")
    ] = DEFAULT_PORT,
    no_open: Annotated[bool, flag("--no-open", "Do not open a browser.")] = False,
    decisions: Annotated[
        str | None,
        option("FILE", "Review the thesaurus, and keep your decisions in this CSV file."),
    ] = None,
) -> None:
    """Explore models in the browser. Only this machine can reach them."""
    from ifsm.explorer.server import serve

    serve(model or [DEFAULT_FOLDER], port, opens_browser=not no_open, decisions=decisions)


def _note_uses(word: str, pos: str, count: int, more: str = "") -> None:
    notify(
        f"{word} ({PARTS_OF_SPEECH.get(pos, 'as typed')}): {count:,} use{'s' * (count != 1)}.{more}"
    )


def _print_difference(found: "SketchDifference", as_json: bool) -> None:
    if as_json:
        print_json(asdict(found))
        return
    groups = {"both": found.shared, f"only {found.words[0]}": found.only_first}
    groups[f"only {found.words[1]}"] = found.only_second
    columns = ["of", "feature", "count a", "count b", "log_dice a", "log_dice b"]
    rows = (
        dict(zip(columns, (name, own.feature, *own.counts, *own.log_dice), strict=True))
        for name, contexts in groups.items()
        for own in contexts
    )
    print_rows(columns, rows, decimals=DECIMALS)


def _print_profiles(names: list[str], profiles: tuple["Profile", "Profile"], as_json: bool) -> None:
    if as_json:
        print_json(
            [{"model": name, **asdict(own)} for name, own in zip(names, profiles, strict=True)]
        )
        return
    sides = {
        "senses": [
            [
                " ".join([f"{s.share:.0%}", f"{s.name}:", s.definition or "not in WordNet"])
                for s in own.senses
            ]
            for own in profiles
        ],
        "neighbours": [
            [f"{word} ({score:.2f})" for word, score in own.neighbors] for own in profiles
        ],
        "contexts": [[f"{c.feature} ({c.count:,})" for c in own.contexts] for own in profiles],
        "sentences": [
            [f"{e.left}{e.word}{e.right} ({e.source})" for e in own.examples] for own in profiles
        ],
    }
    print_sections(
        [
            {
                "model": name,
                "word": own.word,
                "pos": own.pos,
                "count": own.count,
                "per million": own.per_million,
            }
            for name, own in zip(names, profiles, strict=True)
        ],
        *(
            [
                dict(zip((f"{kind} in {name}" for name in names), row, strict=True))
                for row in zip_longest(*own)
            ]
            for kind, own in sides.items()
        ),
        decimals=DECIMALS,
    )
