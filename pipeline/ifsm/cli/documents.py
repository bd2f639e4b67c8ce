"""`ifsm documents`: compare and search texts as bags of WordNet concepts."""

# Unlike the methods of Path, those of os.path never raise on a long or odd text.
# ruff: noqa: PTH110, PTH111, PTH112

import os
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ifsm.base.errors import InputError
from ifsm.cli.collections_options import (
    MEASURES_HELP,
    MeasureOption,
    Scoring,
    TopOption,
    option,
    with_option_groups,
)
from ifsm.cli.collections_output import SCORE_COLUMNS, match_rows, score_row
from ifsm.cli.output import JsonOption, print_json, print_rows, print_sections

if TYPE_CHECKING:
    from ifsm.collections.explanation import Explanation

TEXT_HELP = "A text, a file, or - for standard input."
HIT_COLUMNS = ("rank", "id", "score", "text")
MATCH_COLUMNS = ("direction", "words", "match", "concepts", "leafsim", "share")
LONGEST_OPENING = 70
_LIKE_A_PATH = re.compile(
    r"(\.{0,2}|~)/\S*|\S+\.(txt|md|html?|csv|tsv|jsonl?|xlsx|parquet|conllu|pdf|docx?|gz)", re.I
)

ExplainOption = Annotated[
    bool, typer.Option("--explain", help="Show each word's concept, match and share.")
]
ParserOption = Annotated[str, option("--parser", "NAME", "A spaCy model's name or folder.")]

app = typer.Typer(
    help="Compare and search texts as bags of WordNet concepts.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@dataclass(frozen=True)
class TextSource:
    literal: Annotated[
        bool | None,
        typer.Option(
            "--text/--file",
            help="Take A and B, or QUERY, as they stand, or as files. [default: by their form]",
        ),
    ] = None
    text_column: Annotated[
        str | None, option("--text-column", "COLUMN", "The text in a table or JSON: title,body.")
    ] = None
    file_format: Annotated[
        str | None, option("--format", "NAME", "Read all files as this format.")
    ] = None

    def text(self, argument: str) -> str:
        """The argument itself, or all the text in the file that it names."""
        from ifsm.documents.readers import read_documents

        if not (_names_a_file(argument) if self.literal is None else not self.literal):
            return argument
        if os.path.isdir(os.path.expanduser(argument)):
            raise InputError(f"{argument} is a folder. Give one file, or --text for the text.")
        if argument != "-" and not os.path.exists(os.path.expanduser(argument)):
            raise InputError(f"There is no file {argument}. If that is the text, give --text.")
        found = read_documents(argument, text_column=self.text_column, format=self.file_format)
        return "\n\n".join(found.values())


@app.command()
@with_option_groups
def compare(
    first: Annotated[str, typer.Argument(metavar="A", help=TEXT_HELP)],
    second: Annotated[str, typer.Argument(metavar="B", help="The same.")],
    source: TextSource,
    scoring: Scoring,
    measure: Annotated[
        list[str] | None,
        option("--measure", "NAME", f"{MEASURES_HELP} May be repeated. [default: bgm]"),
    ] = None,
    explain: ExplainOption = False,
    parser: ParserOption = "en_core_web_sm",
    as_json: JsonOption = False,
) -> None:
    """Score A against B (forward), B against A (backward), and both together."""
    from ifsm.documents.comparer import DocumentComparer
    from ifsm.measures.collections import Measure

    measures = dict.fromkeys(
        Measure.of(name, **scoring.options).name for name in measure or ["bgm"]
    )
    texts = source.text(first), source.text(second)
    comparer = DocumentComparer(parser=parser)
    explanations = [comparer.explain(*texts, name, **scoring.options) for name in measures]
    scores = list(map(score_row, explanations))
    if not explain:
        print_rows(SCORE_COLUMNS, scores, as_json)
    elif as_json:
        print_json(list(map(asdict, explanations)))
    else:
        columns = ("measure", *MATCH_COLUMNS) if len(measures) > 1 else MATCH_COLUMNS
        rows = [row for explanation in explanations for row in _word_rows(explanation)]
        print_sections([(SCORE_COLUMNS, scores), (columns, rows)])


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
    id_column: Annotated[
        str | None, option("--id-column", "COLUMN", "The ids in a table or JSON.")
    ] = None,
    lines: Annotated[
        bool, typer.Option("--lines", help="Each line of a plain text file is a document.")
    ] = False,
    measure: MeasureOption = "bgm",
    weights: Annotated[
        str, option("--weights", "NAME", "rarity in English, or idf: that times the IDF here.")
    ] = "idf",
    top: TopOption = 10,
    explain: ExplainOption = False,
    parser: ParserOption = "en_core_web_sm",
    as_json: JsonOption = False,
) -> None:
    """List the documents most similar to QUERY. Each file, row or JSON record is one."""
    from ifsm.documents.comparer import DocumentComparer, DocumentIndex
    from ifsm.documents.readers import read_documents
    from ifsm.measures.collections import Measure

    Measure.of(measure, **scoring.options)  # A slip is reported before the documents are parsed.
    text = source.text(query)
    documents = read_documents(
        paths,
        text_column=source.text_column,
        id_column=id_column,
        format=source.file_format,
        lines=lines,
    )
    DocumentComparer(parser=parser).check(text)
    index = DocumentIndex(documents, weights=weights, parser=parser)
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
        told = {id: asdict(explanation) for id, explanation in reasons.items()}
        print_json([hit | {"explanation": told.get(hit["id"])} for hit in hits])
    else:
        rows = [row | {"id": id} for id, reason in reasons.items() for row in _word_rows(reason)]
        print_sections([(HIT_COLUMNS, hits), (("id", *MATCH_COLUMNS), rows)])


def _word_rows(explanation: "Explanation") -> Iterator[dict[str, Any]]:
    """The concepts share one column, so that the table fits a terminal."""
    for row in match_rows(explanation):
        element, ancestor, match = row["element"], row["ancestor"], row["match"]
        up = f"{element} < " if ancestor not in (element, None) else ""
        down = f" > {match}" if match != ancestor else ""
        yield row | {"match": row["match_words"], "concepts": f"{up}{ancestor or element}{down}"}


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
