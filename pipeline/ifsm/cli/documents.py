"""`ifsm documents`: compare and search texts as bags of WordNet concepts."""

# Unlike the methods of Path, those of os.path never raise on a long or odd text.
# ruff: noqa: PTH110, PTH111, PTH112

import os
import re
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from typing import Annotated, Any

import typer

import ifsm
from ifsm.base.errors import InputError
from ifsm.cli.collections_options import MEASURES_HELP, MeasureOption, Scoring, with_option_groups
from ifsm.cli.explanations import SCORE_COLUMNS, match_rows, print_matches, score_row
from ifsm.cli.options import ExplainOption, FormatOption, JsonOption, TopOption, flag, option
from ifsm.cli.output import Row, print_json, print_rows, print_sections

TEXT_HELP = "A text, a file, or - for standard input."
HIT_COLUMNS = ("rank", "id", "score", "text")
LONGEST_OPENING = 70
_LIKE_A_PATH = re.compile(
    r"(\.{0,2}|~)/\S*|\S+\.(txt|md|html?|csv|tsv|jsonl?|xlsx|parquet|conllu|pdf|docx?|gz)", re.I
)

ParserOption = Annotated[str, option("NAME", "A spaCy model's name or folder.")]

app = typer.Typer(
    help="Compare and search texts as bags of WordNet concepts.",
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


@app.command()
@with_option_groups
def compare(
    first: Annotated[str, typer.Argument(metavar="A", help=TEXT_HELP)],
    second: Annotated[str, typer.Argument(metavar="B", help="The same.")],
    source: TextSource,
    scoring: Scoring,
    measure: Annotated[
        list[str] | None, option("NAME", f"{MEASURES_HELP} May be repeated. [default: bgm]")
    ] = None,
    explain: ExplainOption = False,
    parser: ParserOption = "en_core_web_sm",
    as_json: JsonOption = False,
) -> None:
    """Score A against B (forward), B against A (backward), and both together."""
    measures = scoring.for_collections(measure or ["bgm"])
    with source.checking():
        texts = source.text(first), source.text(second)
    comparer = ifsm.DocumentComparer(parser=parser)
    explanations = [comparer.explain(*texts, name, **own) for name, own in measures.items()]
    if explain:
        print_matches(explanations, as_json, _with_words)
    else:
        print_rows(SCORE_COLUMNS, map(score_row, explanations), as_json)


@app.command()
@with_option_groups
def search(
    query: Annotated[str, typer.Argument(metavar="QUERY", help=TEXT_HELP)],
    paths: Annotated[
        list[str],
        typer.Argument(metavar="DOCUMENTS...", help="Files, folders, globs, nltk:NAME or -."),
    ],
    source: TextSource,
    scoring: Scoring,
    id_column: Annotated[str | None, option("COLUMN", "The ids in a table or JSON.")] = None,
    lines: Annotated[
        bool, flag("--lines", "Each line of a plain text file is a document.")
    ] = False,
    measure: MeasureOption = "bgm",
    weights: Annotated[
        str, option("NAME", "rarity in English, or idf: that times the IDF here.")
    ] = "idf",
    top: TopOption = 10,
    explain: ExplainOption = False,
    parser: ParserOption = "en_core_web_sm",
    as_json: JsonOption = False,
) -> None:
    """List the documents most similar to QUERY. Each file, row or JSON record is one."""
    scoring.for_collections([measure])
    with source.checking(id_column, lines):
        text = source.text(query)
        documents = ifsm.read_documents(
            paths,
            text_column=source.text_column,
            id_column=id_column,
            format=source.file_format,
            lines=lines,
        )
    ifsm.DocumentComparer(parser=parser).check(text)
    index = ifsm.DocumentIndex(documents, weights=weights, parser=parser)
    hits: list[dict[str, Any]] = [
        {"rank": rank, "id": id, "score": score, "text": _opening(documents[id])}
        for rank, (id, score) in enumerate(index.search(text, measure, top, **scoring.options), 1)
    ]
    if not explain:
        print_rows(HIT_COLUMNS, hits, as_json)
        return
    usable = (hit["id"] for hit in hits if hit["id"] not in index.empty)
    reasons = {id: index.explain(text, documents[id], measure, **scoring.options) for id in usable}
    if as_json:
        as_dicts = {id: asdict(explanation) for id, explanation in reasons.items()}
        print_json([hit | {"explanation": as_dicts.get(hit["id"])} for hit in hits])
    else:
        rows = [{"id": id, **row} for id in reasons for row in match_rows(reasons[id], _with_words)]
        print_sections(hits, rows)


def _with_words(row: Row) -> Row:
    """The concepts share one column, so that the table fits a terminal."""
    element, ancestor, match = row["element"], row["ancestor"], row["match"]
    up = f"{element} < " if ancestor not in (element, None) else ""
    down = f" > {match}" if match != ancestor else ""
    concepts = f"{up}{ancestor or element}{down}"
    return {"words": row["words"], "match": row["match_words"], "concepts": concepts}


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
