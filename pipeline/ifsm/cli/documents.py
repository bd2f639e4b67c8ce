"""`ifsm documents`: compare and search texts."""

# Unlike the methods of Path, those of os.path never raise on a long or odd text.
# ruff: noqa: PTH110, PTH111, PTH112

import os
import re
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

import ifsm
from ifsm.base.errors import InputError
from ifsm.base.notices import notify, track, warn
from ifsm.cli import output
from ifsm.cli.collections_options import (
    MEASURES_HELP,
    IndexOption,
    OutOption,
    ReplaceOption,
    Scoring,
    with_option_groups,
)
from ifsm.cli.explanations import SCORE_COLUMNS, match_rows, print_matches, score_row
from ifsm.cli.options import (
    DecisionsOption,
    ExplainOption,
    FormatOption,
    JsonOption,
    TopOption,
    flag,
    option,
)
from ifsm.cli.output import Row, print_json, print_rows, print_sections

TEXT_HELP = "A text, a file, or - for standard input."
HIT_COLUMNS = ("rank", "id", "score", "text")
LONGEST_OPENING = 70
_LIKE_A_PATH = re.compile(
    r"(\.{0,2}|~)/\S*|\S+\.(txt|md|html?|csv|tsv|jsonl?|xlsx|parquet|conllu|pdf|docx?|gz)", re.I
)

ParserOption = Annotated[
    str | None, option("NAME", "For bgm and the like: a spaCy model. [default: en_core_web_sm]")
]
ModelOption = Annotated[
    Path | None, option("DIR", "A built model, whose phrases, synonyms and kinds match.")
]
EncoderOption = Annotated[str | None, option("DIR", "The encoder's files, in place of a download.")]
MEASURE_HELP = f"hybrid (the default), {MEASURES_HELP}"
MeasureOption = Annotated[str | None, option("NAME", MEASURE_HELP)]
PATHS_HELP = "Files, folders, globs, nltk:NAME or -."
PathsArgument = Annotated[list[str] | None, typer.Argument(metavar="DOCUMENTS...", help=PATHS_HELP)]

app = typer.Typer(
    help="Compare and search texts, and find duplicates.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@dataclass(frozen=True)
class TextSource:
    literal: Annotated[
        bool | None,
        flag(
            "--text/--file",
            "Take A and B, or QUERY, as they stand, or as files. [default: by their form]",
        ),
    ] = None
    text_column: Annotated[
        str | None, option("COLUMN", "The text in a table or JSON: title,body.")
    ] = None
    file_format: FormatOption = None

    def checking(
        self, id_column: str | None = None, lines: bool = False
    ) -> AbstractContextManager[None]:
        """At its end, the block refuses an option that none of the files read in it used."""
        if not (self.text_column or self.file_format or id_column or lines):
            return nullcontext()
        from ifsm.corpus.formats.options import ReadOptions
        from ifsm.corpus.idle_options import shared_options

        return shared_options(
            ReadOptions(
                self.text_column, self.file_format, "separate" if lines else "auto", id_column
            )
        )

    def text(self, argument: str) -> str:
        """The argument itself, or all the text in the file that it names."""
        if not (_names_a_file(argument) if self.literal is None else not self.literal):
            return argument
        if os.path.isdir(os.path.expanduser(argument)):
            raise InputError(f"{argument} is a folder. Give one file, or --text for the text.")
        if argument != "-" and not os.path.exists(os.path.expanduser(argument)):
            raise InputError(f"There is no file {argument}. If that is the text, give --text.")
        found = ifsm.read_documents(argument, text_column=self.text_column, format=self.file_format)
        return "\n\n".join(found.values())


@dataclass(frozen=True)
class Indexing:
    id_column: Annotated[str | None, option("COLUMN", "The ids in a table or JSON.")] = None
    lines: Annotated[bool, flag("--lines", "Each line of a plain text file is a document.")] = False
    weights: Annotated[
        str | None,
        option("NAME", "idf among these documents (the default), or rarity in English."),
    ] = None
    parser: ParserOption = None
    model: ModelOption = None
    decisions: DecisionsOption = None
    encoder: EncoderOption = None
    jobs: Annotated[int | None, option("N", "Processes that encode. [default: up to 4]")] = None
    saved: IndexOption = None

    def read(self, paths: list[str] | None, source: TextSource) -> dict[str, str]:
        if not paths and self.saved is None:
            raise InputError("There are no documents. Give files, or a saved --index DIR.")
        options = _given(text_column=source.text_column, format=source.file_format)
        return (
            ifsm.read_documents(paths, id_column=self.id_column, lines=self.lines, **options)
            if paths
            else {}
        )

    def index(self, documents: dict[str, str], measure: str) -> "ifsm.DocumentIndex":
        model = _opened(self.model, self.decisions)
        common = _given(model=model, encoder=self.encoder, jobs=self.jobs)
        if self.saved is None:
            settings = _given(weights=self.weights, parser=self.parser)
            return ifsm.DocumentIndex(documents, measure=measure, **settings, **common)
        if self.weights or self.parser:
            raise InputError("An index has its own weights and parser. Drop those options.")
        index = ifsm.DocumentIndex.load(self.saved, **common)
        if documents:
            index.add(documents)
        index.prepare(measure)
        return index


def _given(**settings: Any) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


def _opened(model: Path | None, decisions: str | None) -> "ifsm.Model | None":
    if model is None and decisions is not None:
        raise InputError("--decisions corrects a model's thesaurus. Give --model too.")
    return None if model is None else ifsm.load(model, decisions=decisions)


def _measures(
    names: list[str], scoring: Scoring, parser: str | None, is_search: bool = False
) -> dict[str, Any]:
    """Each with its options. Without a name, one that only bgm takes chooses bgm."""
    from ifsm.documents.comparer import measure_for
    from ifsm.documents.hybrid import HYBRID

    names = names or ["bgm" if parser else measure_for(None, scoring.options, is_search)]
    chosen = list(dict.fromkeys(measure_for(name, {}) for name in names))
    if chosen == [HYBRID]:
        measure_for(HYBRID, scoring.options, is_search)
    if chosen == [HYBRID] and parser:
        raise InputError("--parser has no effect on hybrid. Drop it, or give another --measure.")
    others = [name for name in chosen if name != HYBRID]
    options = scoring.for_collections(others) if others else {}
    return {name: options.get(name, _given(symmetry=scoring.symmetry)) for name in chosen}


@app.command()
@with_option_groups
def compare(
    first: Annotated[str, typer.Argument(metavar="A", help=TEXT_HELP)],
    second: Annotated[str, typer.Argument(metavar="B", help="The same.")],
    source: TextSource,
    scoring: Scoring,
    measure: Annotated[list[str] | None, option("NAME", f"{MEASURE_HELP} May be repeated.")] = None,
    explain: ExplainOption = False,
    parser: ParserOption = None,
    model: ModelOption = None,
    decisions: DecisionsOption = None,
    encoder: EncoderOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score A against B (forward), B against A (backward), and both together."""
    measures = _measures(measure or [], scoring, parser)
    with source.checking():
        texts = source.text(first), source.text(second)
    comparer = ifsm.DocumentComparer(
        **_given(parser=parser, model=_opened(model, decisions), encoder=encoder)
    )
    explanations = [comparer.explain(*texts, name, **own) for name, own in measures.items()]
    if explain:
        print_matches(explanations, as_json, _describing(measures))
    else:
        print_rows(SCORE_COLUMNS, map(score_row, explanations), as_json)
    for found in filter(None, (getattr(own, "difference", "") for own in explanations)):
        notify(f"The score is lowered, since the texts differ in {found}.")


@app.command()
@with_option_groups
def search(
    source: TextSource,
    indexing: Indexing,
    scoring: Scoring,
    arguments: Annotated[
        list[str] | None,
        typer.Argument(metavar="QUERY DOCUMENTS...", help=f"{TEXT_HELP} Then: {PATHS_HELP}"),
    ] = None,
    queries: Annotated[
        Path | None, option("FILE", "In place of QUERY: one in each row, record or line.")
    ] = None,
    measure: MeasureOption = None,
    top: TopOption = 10,
    explain: ExplainOption = False,
    as_json: JsonOption = False,
) -> None:
    """List the documents most similar to QUERY. Each file, row or JSON record is one."""
    from ifsm.documents.texts import unusable
    from ifsm.english.stems import has_terms

    [(name, options)] = _measures(
        [measure] if measure else [], scoring, indexing.parser, True
    ).items()
    if not (arguments or queries):
        raise InputError("There is no query. Give a text, or --queries FILE.")
    paths = list(arguments or ())
    asked = _read_queries(queries) if queries else {}
    with source.checking(indexing.id_column, indexing.lines):
        asked = asked or {"": source.text(paths.pop(0))}
        documents = indexing.read(paths, source)
    if not queries and not has_terms(asked[""]):
        raise unusable("query", asked[""])
    index = indexing.index(documents, name)
    hits: list[dict[str, Any]] = []
    reasons = []
    for query, text in track(asked.items(), "Searching", len(asked), "query"):
        if queries and not index.is_usable(text, name):
            warn(f"The query {query!r} has no usable word, and so no results.")
            continue
        for rank, hit in enumerate(_hits(index, text, name, top, options, as_json), 1):
            hits.append(({"query": query} if queries else {}) | {"rank": rank} | hit)
            other = index.texts[hit["id"]] if explain else ""
            is_explained = explain and index.is_usable(other, name)
            reasons.append(index.explain(text, other, name, **options) if is_explained else None)
    if not as_json and not any(hit.get("place") for hit in hits) and output.on_terminal():
        hits = [{key: value for key, value in hit.items() if key != "place"} for hit in hits]
    explained = zip(hits, reasons, strict=True)
    if not explain:
        print_rows(list(hits[0]) if hits else ["query", *HIT_COLUMNS], hits, as_json)
    elif as_json:
        print_json([hit | {"explanation": why and asdict(why)} for hit, why in explained])
    else:
        rows = [
            {column: hit[column] for column in ("query", "id") if column in hit} | dict(row)
            for hit, why in explained
            if why
            for row in match_rows(why, _describing([name]))
            if row["direction"] == "forward" or name != "hybrid"
        ]
        print_sections(hits, rows)


def _hits(
    index: "ifsm.DocumentIndex", query: str, measure: str, top: int, options: Any, as_json: bool
) -> list[dict[str, Any]]:
    if measure != "hybrid":
        found = index.search(query, measure, top, **options)
        return [
            {"id": id, "score": score, "text": _opening(index.texts[id])} for id, score in found
        ]
    return [
        {"id": hit.id, "score": hit.score, "text": hit.excerpt, "place": hit.place}
        | ({"passage": hit.passage, "marks": hit.marks} if as_json else {})
        for hit in index.hits(query, top)
    ]


def _read_queries(path: Path) -> dict[str, str]:
    from ifsm.corpus.formats import format_of
    from ifsm.corpus.text.screening import NoProseFoundError

    try:
        is_text = format_of(path) == "text"
    except NoProseFoundError:  # Queries are often keywords.
        is_text = True
    return ifsm.read_documents(path, lines=is_text, format="text" if is_text else None)


@app.command(name="index")
@with_option_groups
def save(
    source: TextSource,
    indexing: Indexing,
    paths: PathsArgument = None,
    measure: Annotated[
        str | None, option("NAME", "Also prepare for bgm or another measure between collections.")
    ] = None,
    out: OutOption = None,
    replace: ReplaceOption = False,
) -> None:
    """Index documents once, for the other commands' --index. With --index, add them to that."""
    from ifsm.documents.hybrid import HYBRID
    from ifsm.store.indexes import write_index

    def make() -> "ifsm.DocumentIndex":
        return _index_of(paths, source, indexing, measure or ("bgm" if indexing.parser else HYBRID))

    notify(write_index("documents", make, out, indexing.saved, replace))


@app.command()
@with_option_groups
def duplicates(
    source: TextSource,
    indexing: Indexing,
    scoring: Scoring,
    paths: PathsArgument = None,
    least: Annotated[float, option("SCORE", "The lowest score of a pair.")] = 0.9,
    measure: MeasureOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the pairs of documents that say nearly the same."""
    [(name, options)] = _measures([measure] if measure else [], scoring, indexing.parser).items()
    index = _index_of(paths, source, indexing, name)
    columns = ("first", "second", "score", "first_text", "second_text")
    pairs = index.duplicates(least, name, **options)
    rows = ((a, b, s, _opening(index.texts[a]), _opening(index.texts[b])) for a, b, s in pairs)
    print_rows(columns, (dict(zip(columns, row, strict=True)) for row in rows), as_json)


def _index_of(
    paths: list[str] | None, source: TextSource, indexing: Indexing, measure: str
) -> "ifsm.DocumentIndex":
    if source.literal is not None:
        raise InputError("--text and --file have no effect, as there is no query. Drop them.")
    with source.checking(indexing.id_column, indexing.lines):
        documents = indexing.read(paths, source)
    return indexing.index(documents, measure)


def _with_words(row: Row) -> Row:
    """The concepts share one column, so that the table fits a terminal."""
    element, ancestor, match = row["element"], row["ancestor"], row["match"]
    up = f"{element} < " if ancestor not in (element, None) else ""
    down = f" > {match}" if match != ancestor else ""
    concepts = f"{up}{ancestor or element}{down}"
    return {"words": row["words"], "match": row["match_words"], "concepts": concepts}


def _with_kind(row: Row) -> Row:
    return {"words": row["words"], "match": row["match_words"], "by": row["ancestor"]}


def _describing(measures: Collection[str]) -> Callable[[Row], Row]:
    """One table has the same columns for all its measures."""
    return _with_kind if "hybrid" in measures else _with_words


def _names_a_file(argument: str) -> bool:
    """Whether an argument is a path. One that could be either is refused, never guessed."""
    if argument == "-" or _LIKE_A_PATH.fullmatch(argument):
        return True
    if not os.path.exists(argument):
        folder = os.path.dirname(argument)  # noqa: PTH120
        return " " not in argument and os.path.isdir(folder)
    if re.search(r"/|\.\w+$", argument):
        return True
    raise InputError(
        f"{argument!r} is a text, but also the name of a file or folder. "
        f"Write ./{argument} for the file, or give --text."
    )


def _opening(text: str) -> str:
    line = " ".join(text[: 4 * LONGEST_OPENING].split())
    return line if len(line) <= LONGEST_OPENING else f"{line[: LONGEST_OPENING - 3]}..."
