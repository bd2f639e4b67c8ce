"""`ifsm terms`, `define`, `related`, `thesaurus` and `neighbors`."""

import sys
from dataclasses import asdict
from typing import Annotated

import typer

import ifsm
from ifsm.base.errors import InputError, UnknownTermError, choose
from ifsm.base.notices import notify
from ifsm.cli import output
from ifsm.cli.options import (
    DecisionsOption,
    JsonOption,
    ModelOption,
    OffensiveOption,
    PosOption,
    TopOption,
    flag,
    option,
)
from ifsm.cli.queries import MEASURE_HELP
from ifsm.cli.readings import note_inferred, note_readings
from ifsm.store.manifest import DEFAULT_FOLDER

FORMATS = ("tsv", "solr", "skos", "glossary", "review")
SHOWN_FIRST = ("synonym", "opposite", "broader", "sibling", "narrower", "related")

MeasureOption = Annotated[str, option("NAME", MEASURE_HELP)]
MinCountOption = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="Only words that the corpus uses this often.")
]
TermsPosOption = Annotated[str, option("n|v|a|r|all", "The part of speech.")]


def neighbors(
    words: Annotated[
        list[str], typer.Argument(metavar="WORD...", help="Words, phrases or synsets.")
    ],
    top: TopOption = 10,
    pos: PosOption = None,
    measure: MeasureOption = "ifsm",
    min_count: MinCountOption = None,
    all_words: Annotated[bool, flag("--all", "Include every word of the lexicon.")] = False,
    offensive: OffensiveOption = False,
    model: ModelOption = DEFAULT_FOLDER,
    as_json: JsonOption = False,
) -> None:
    """The words most similar to each word, or the synsets most similar to a synset."""
    from ifsm.model.neighbors import Neighborhood

    loaded = ifsm.load(model)
    around = Neighborhood(loaded.parts, measure, all_words, min_count, offensive)
    vocabulary, rows = loaded.parts.vocabulary, []
    unknown: list[str] = []
    readable = output.on_terminal() and not as_json
    vocabulary.forms.check_pos(words, pos)
    if all_words and all(map(vocabulary.resolver.concepts, words)):
        raise InputError("--all has no effect on a synset, which is set beside all. Drop it.")
    queries = {}
    for word in dict.fromkeys(words):
        own_pos = vocabulary.forms.usable_pos([word], pos)
        try:
            queries[word] = around.query(word, own_pos)
        except UnknownTermError as error:
            unknown.append(str(error))
            continue
        note_readings(loaded, [word], own_pos, measure)
        note_inferred(loaded, [word], own_pos)
    for word, found in zip(queries, around.of_each(list(queries.values()), top), strict=True):
        if not found:
            notify(f"The corpus has no word to set beside {word!r}. --all ranks the whole lexicon.")
        rows += [
            {
                "query": word,
                "word": vocabulary.written(term) if readable else vocabulary.name(term),
                "score": score,
                "pos": vocabulary.pos(term),
                "inferred": vocabulary.is_inferred(term),
                "count": vocabulary.count(term),
            }
            for term, score in found
        ]
    columns = ["word", "score", "pos", "inferred", "count"]
    if rows or not unknown:
        output.print_rows(["query", *columns] if len(words) > 1 else columns, rows, as_json)
    if unknown:
        raise UnknownTermError("\n".join(unknown))


def terms(
    top: Annotated[int, typer.Option(metavar="N", min=0, help="How many to show; 0 for all.")] = 50,
    pos: TermsPosOption = "n",
    kind: Annotated[
        str | None, option("NAME", "Only one kind: word, phrase, acronym, person, place or code.")
    ] = None,
    min_count: MinCountOption = None,
    offensive: OffensiveOption = False,
    decisions: DecisionsOption = None,
    model: ModelOption = DEFAULT_FOLDER,
    as_json: JsonOption = False,
) -> None:
    """The corpus's key words, phrases and acronyms, the most typical of it first."""
    loaded = ifsm.load(model, decisions=decisions)
    found = loaded.terms(top or None, _pos(pos), min_count, kind, offensive=offensive)
    columns = ["term", "pos", "kind", "frequency", "keyness", "expansion", "variants"]
    output.print_rows(columns, map(asdict, found), as_json)


def define(
    texts: Annotated[list[str], typer.Argument(metavar="TERM...", help="Words or phrases.")],
    pos: PosOption = None,
    decisions: DecisionsOption = None,
    model: ModelOption = DEFAULT_FOLDER,
    as_json: JsonOption = False,
) -> None:
    """What each term means: by your own terms, the corpus or WordNet, or else an example."""
    loaded, rows, unknown = ifsm.load(model, decisions=decisions), [], []
    for text in dict.fromkeys(texts):
        try:
            found = loaded.define(text, pos)
        except UnknownTermError as error:
            unknown.append(str(error))
            continue
        if found:
            rows.append({"term": text, **asdict(found)})
        elif not _is_dropped(loaded, text):
            notify(f"The model has no definition of {text!r}, and no full sentence with it.")
    if rows or not unknown:
        output.print_rows(["term", "text", "origin", "source"], rows, as_json)
    if unknown:
        raise UnknownTermError("\n".join(unknown))


def related(
    texts: Annotated[list[str], typer.Argument(metavar="TERM...", help="Words or phrases.")],
    pos: PosOption = None,
    offensive: OffensiveOption = False,
    decisions: DecisionsOption = None,
    model: ModelOption = DEFAULT_FOLDER,
    as_json: JsonOption = False,
) -> None:
    """Each term's synonyms, broader and narrower terms, siblings and opposites, with evidence."""
    loaded, rows, unknown = ifsm.load(model, decisions=decisions), [], []
    for text in dict.fromkeys(texts):
        try:
            found = loaded.related(text, pos, offensive=offensive)
        except UnknownTermError as error:
            unknown.append(str(error))
            continue
        if not found and not _is_dropped(loaded, text):
            notify(f"No relation of {text!r} is sure. `ifsm neighbors` lists what is like it.")
        if output.on_terminal() and not as_json:
            found.sort(key=lambda own: SHOWN_FIRST.index(own.relation))
        rows += [{"query": text, **asdict(own)} for own in found]
    columns = ["term", "relation", "confidence", "evidence"]
    if rows or not unknown:
        output.print_rows(["query", *columns] if len(texts) > 1 else columns, rows, as_json)
    if unknown:
        raise UnknownTermError("\n".join(unknown))


def thesaurus(
    file_format: Annotated[
        str,
        option(
            "|".join(FORMATS),
            "Neighbours, a synonyms file, Turtle, definitions, or a CSV for your decisions.",
            "--format",
        ),
    ] = "tsv",
    terms: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Only the first N key terms.")
    ] = None,
    top: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Neighbours or synonyms for each. [default: 10]"),
    ] = None,
    pos: TermsPosOption = "n",
    measure: MeasureOption = "ifsm",
    min_count: MinCountOption = None,
    min_score: Annotated[
        float | None, option("X", "The least score in tsv, and otherwise the least confidence.")
    ] = None,
    base: Annotated[
        str | None, option("IRI", "What the ids in skos start with. [default: the config's]")
    ] = None,
    offensive: OffensiveOption = False,
    decisions: DecisionsOption = None,
    model: ModelOption = DEFAULT_FOLDER,
    as_json: JsonOption = False,
) -> None:
    """The corpus's key terms and their relations, for a search engine, a tool or a person."""
    from ifsm.model.thesaurus_files import TABLES, Export

    name = choose("format", file_format, {name: name for name in FORMATS})
    if as_json and name in ("solr", "skos"):
        raise InputError(f"The format {name} is no JSON. Drop --json or --format.")
    for given, is_set, formats in (
        ("--base", base is not None, ["skos"]),
        ("--top", top is not None, ["tsv", "solr"]),
        ("--measure", measure != "ifsm", ["tsv", "solr"]),
    ):
        if is_set and name not in formats:
            raise InputError(f"{given} has no effect on {name}. Drop it.")
    loaded = ifsm.load(model, decisions=decisions)
    limits = measure, min_count, min_score, base, offensive
    export = Export(loaded, name, terms, top or 10, _pos(pos), *limits)
    if name in TABLES and (as_json or output.on_terminal()):
        output.print_rows(*export.table(), as_json)
    else:
        sys.stdout.writelines(export.lines())


def _is_dropped(model: "ifsm.Model", text: str) -> bool:
    """If it is, a note says so."""
    decisions = model.entries.decisions
    if row := decisions.dropped.get(decisions.key(text)):
        notify(f"{text!r} is dropped in {decisions.source(row)}.")
    return row is not None


def _pos(pos: str) -> str | None:
    return None if pos.strip().lower() == "all" else pos
