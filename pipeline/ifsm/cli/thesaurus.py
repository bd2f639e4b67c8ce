"""`ifsm terms`, `ifsm define`, `ifsm thesaurus` and `ifsm neighbors`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

import ifsm
from ifsm.base.errors import InputError, UnknownTermError, choose
from ifsm.base.notices import notify, printable
from ifsm.cli import output
from ifsm.cli.options import (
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

if TYPE_CHECKING:
    from ifsm.model.key_terms import Term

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
    model: ModelOption = DEFAULT_FOLDER,
    as_json: JsonOption = False,
) -> None:
    """The corpus's key words, phrases and acronyms, the most typical of it first."""
    found = ifsm.load(model).terms(top or None, _pos(pos), min_count, kind, offensive=offensive)
    columns = ["term", "pos", "kind", "frequency", "keyness", "expansion", "variants"]
    output.print_rows(columns, map(asdict, found), as_json)


def define(
    texts: Annotated[list[str], typer.Argument(metavar="TERM...", help="Words or phrases.")],
    pos: PosOption = None,
    model: ModelOption = DEFAULT_FOLDER,
    as_json: JsonOption = False,
) -> None:
    """What each term means: by your own terms, the corpus or WordNet, or else an example."""
    loaded, rows, unknown = ifsm.load(model), [], []
    for text in dict.fromkeys(texts):
        try:
            found = loaded.define(text, pos)
        except UnknownTermError as error:
            unknown.append(str(error))
            continue
        if found:
            rows.append({"term": text, **asdict(found)})
        else:
            notify(f"The model has no definition of {text!r}, and no full sentence with it.")
    if rows or not unknown:
        output.print_rows(["term", "text", "origin", "source"], rows, as_json)
    if unknown:
        raise UnknownTermError("\n".join(unknown))


def thesaurus(
    file_format: Annotated[
        str, option("tsv|solr", "A table, or a synonyms file.", "--format")
    ] = "tsv",
    terms: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Only the first N key terms.")
    ] = None,
    top: Annotated[int, typer.Option(metavar="N", min=1, help="Neighbours for each term.")] = 10,
    pos: TermsPosOption = "n",
    measure: MeasureOption = "ifsm",
    min_count: MinCountOption = None,
    min_score: Annotated[float | None, option("X", "[default: 0, or for solr 0.3]")] = None,
    offensive: OffensiveOption = False,
    model: ModelOption = DEFAULT_FOLDER,
    as_json: JsonOption = False,
) -> None:
    """The neighbours of all the corpus's key terms."""
    for_search = choose("format", file_format, {"tsv": False, "solr": True})
    if for_search and as_json:
        raise InputError("A synonyms file is no JSON. Drop --json or --format.")
    options: dict[str, Any] = {"measure": measure, "min_count": min_count, "min_score": min_score}
    entries = ifsm.load(model).thesaurus(
        terms, top, _pos(pos), for_search=for_search, offensive=offensive, **options
    )
    if for_search:
        for line in solr_lines(entries):
            print(printable(line))
        return
    rows = (
        {"term": term.term, "pos": term.pos, "rank": rank, "neighbor": word, "score": score}
        for term, near in entries
        for rank, (word, score) in enumerate(near, 1)
    )
    output.print_rows(["term", "pos", "rank", "neighbor", "score"], rows, as_json)


def solr_lines(entries: Iterable[tuple["Term", list[tuple[str, float]]]]) -> Iterator[str]:
    """Each rule goes one way, as a term's neighbours need not be each other's."""
    for term, near in entries:
        if near:
            own, *others = (
                re.sub(r"[\\,=#]", r"\\\g<0>", text) for text in (term.term, *dict(near))
            )
            yield f"{own} => {', '.join([own, *others])}"


def _pos(pos: str) -> str | None:
    return None if pos.strip().lower() == "all" else pos
