"""`ifsm collections`: compare and search collections over a hierarchy."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

import ifsm
from ifsm.base.errors import InputError, UnknownTermError, did_you_mean
from ifsm.base.notices import track, warn
from ifsm.cli.collections_options import (
    MEASURES_HELP,
    CollectionSource,
    HierarchySource,
    MeasureOption,
    Scoring,
    with_option_groups,
)
from ifsm.cli.explanations import SCORE_COLUMNS, print_matches
from ifsm.cli.options import ExplainOption, JsonOption, TopOption, flag, option
from ifsm.cli.output import Row, on_terminal, print_json, print_rows

WIDEST_MATRIX_ON_A_TERMINAL = 20
BAG_HELP = "A collection's id, or elements with commas between them."

app = typer.Typer(
    help="Compare and search collections over a hierarchy.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@app.command()
@with_option_groups
def compare(
    first: Annotated[str, typer.Argument(metavar="A", help=BAG_HELP)],
    second: Annotated[str, typer.Argument(metavar="B", help="The same.")],
    tree: HierarchySource,
    source: CollectionSource,
    scoring: Scoring,
    measure: Annotated[
        list[str] | None,
        option(
            "NAME",
            f"{MEASURES_HELP} Between two nodes: path, lch, wup, msca, resnik, lin or jcn. "
            "May be repeated. [default: bgm]",
        ),
    ] = None,
    explain: ExplainOption = False,
    as_json: JsonOption = False,
) -> None:
    """Score A against B (forward) and B against A (backward)."""
    from ifsm.measures.concepts import CONCEPT_MEASURES

    measures = scoring.by_measure(measure or ["bgm"])
    source.check(measures)
    between_nodes = measures.keys() & CONCEPT_MEASURES.keys()
    if explain and between_nodes:
        raise InputError("--explain needs a measure between collections, such as --measure ogm.")
    if source.unknown != "error" and not source.collections and between_nodes == measures.keys():
        raise InputError("--unknown has no effect on two nodes, as both must be known. Drop it.")
    hierarchy = tree.load()
    bags = source.read(hierarchy) if source.collections else {}
    build = partial(ifsm.CollectionIndex, collections=bags) if bags else ifsm.Comparer
    comparer = build(hierarchy, **source.settings(hierarchy))
    if between_nodes != measures.keys():
        pair = _bag(first, bags, hierarchy), _bag(second, bags, hierarchy)
    if explain:
        explanations = [comparer.explain(*pair, name, **own) for name, own in measures.items()]
        print_matches(explanations, as_json, partial(_with_labels, hierarchy))
        return
    rows = []
    for name, options in measures.items():
        a, b = (first, second) if name in between_nodes else pair
        directed = options.copy()
        directed["symmetry"] = "none"
        score = comparer.similarity(a, b, name, **options)
        forward = comparer.similarity(a, b, name, **directed) if scoring.symmetry else score
        backward = comparer.similarity(b, a, name, **directed)
        rows.append(dict(zip(SCORE_COLUMNS, (name, score, forward, backward), strict=True)))
    print_rows(SCORE_COLUMNS, rows, as_json)


@app.command()
@with_option_groups
def search(
    tree: HierarchySource,
    source: CollectionSource,
    scoring: Scoring,
    query: Annotated[list[str] | None, typer.Argument(help=BAG_HELP)] = None,
    queries: Annotated[
        Path | None, option("FILE", "Queries, in any format of collections.")
    ] = None,
    query_id_column: Annotated[str | None, option("COLUMN", "The ids in --queries.")] = None,
    query_element_column: Annotated[
        list[str] | None, option("COLUMN", "The elements in --queries.")
    ] = None,
    measure: MeasureOption = "bgm",
    top: TopOption = 10,
    as_json: JsonOption = False,
) -> None:
    """List the most similar collections for each query; with none, for every collection."""
    from ifsm.collections.bag import listed

    if (query_id_column or query_element_column) and not queries:
        raise InputError(
            "--query-id-column and --query-element-column have no effect without a file. "
            "Give --queries FILE, or drop them."
        )
    hierarchy, bags, index = _load(tree, source, scoring, [measure])
    settings: dict[str, Any] = {"measure": measure, "topn": top, **scoring.options}
    searches: list[tuple[str, Callable[[], Any]]] = []
    empty = set(index.empty)
    for text in query or ([] if queries else [name for name in bags if name not in empty]):
        if text in bags:
            searches.append((text, partial(index.neighbors, text, **settings)))
        else:
            searches.append((text, partial(index.search, _bag(text, bags, hierarchy), **settings)))
    if queries:
        columns = source.columns.as_hints()
        if query_id_column or query_element_column:
            columns = ifsm.Columns(query_id_column, query_element_column or ())
        given = ifsm.read_collections(queries, hierarchy, unknown=source.unknown, columns=columns)
        usable, left_out = index.usable(given)
        if left_out:
            warn(f"{len(left_out):,} empty queries have no results: {listed(left_out)}.")
        searches += [(name, partial(index.search, bag, **settings)) for name, bag in usable.items()]

    def rows() -> Iterator[dict[str, Any]]:
        for name, run in track(searches, "Searching", len(searches), "query"):
            for rank, (found, score) in enumerate(run(), 1):
                yield {"query": name, "rank": rank, "id": found, "score": score}

    print_rows(("query", "rank", "id", "score"), rows(), as_json)


@app.command()
@with_option_groups
def matrix(
    tree: HierarchySource,
    source: CollectionSource,
    scoring: Scoring,
    measure: MeasureOption = "bgm",
    distance: Annotated[bool, flag("--distance", "Give 1 - similarity.")] = False,
    out: Annotated[
        Path | None, option("FILE.npy", "Write a NumPy array, and print only the ids.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Score all pairs. Rows are written in chunks, so memory stays small."""
    if out and out.suffix != ".npy":
        raise InputError(f"--out writes a NumPy file, not {out.name}. For TSV use > {out.name}.")
    *_, index = _load(tree, source, scoring, [measure])
    chunks = index.matrix_chunks(measure, distance=distance, **scoring.options)
    if out:
        from numpy.lib.format import write_array_header_1_0

        with out.open("wb") as file:
            shape = len(index), len(index)
            write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": shape})
            file.writelines(chunk.astype("<f8", copy=False).tobytes() for chunk in chunks)
        print_rows(["id"], ({"id": name} for name in index.ids), as_json)
        return
    values = (row.tolist() for chunk in chunks for row in chunk)
    if as_json:
        print_json({"ids": index.ids, "matrix": list(values)})
    elif on_terminal() and len(index) > WIDEST_MATRIX_ON_A_TERMINAL:
        raise InputError(
            f"{len(index):,} columns do not fit a terminal. Add > matrix.tsv or --out matrix.npy."
        )
    else:
        columns = ["" if "id" in index.ids else "id", *index.ids]
        rows = zip(index.ids, values, strict=True)
        print_rows(columns, (dict(zip(columns, [a, *row], strict=True)) for a, row in rows))


@app.command()
@with_option_groups
def agreement(
    tree: HierarchySource,
    source: CollectionSource,
    scoring: Scoring,
    measure: Annotated[
        list[str] | None,
        option(
            "NAME",
            "Give two or more; bgm:0.8 has its own beta. [default: jaccard, gcsm, ogm, bgm, rgm]",
        ),
    ] = None,
    top: TopOption = 10,
    start: Annotated[int, option("RANK", "Where the window of --top ranks starts.")] = 1,
    sample: Annotated[int | None, option("N", "Rank for only N evenly spaced collections.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Say how many ranks one measure's results move under another."""
    measures = measure or ["jaccard", "gcsm", "ogm", "bgm", "rgm"]
    *_, index = _load(tree, source, scoring, [name.partition(":")[0] for name in measures])
    rows = [asdict(row) for row in index.agreement(measures, top, start, sample, **scoring.options)]
    print_rows(list(rows[0]), rows, as_json)


def _load(
    tree: HierarchySource, source: CollectionSource, scoring: Scoring, measures: list[str]
) -> tuple["ifsm.Hierarchy", "dict[str, ifsm.Bag]", "ifsm.CollectionIndex"]:
    source.check(scoring.for_collections(measures))
    hierarchy = tree.load()
    bags = source.read(hierarchy)
    return hierarchy, bags, ifsm.CollectionIndex(hierarchy, bags, **source.settings(hierarchy))


def _bag(
    text: str, bags: "dict[str, ifsm.Bag]", hierarchy: "ifsm.Hierarchy"
) -> "ifsm.Bag | list[str]":
    from ifsm.collections.columns import split_elements

    if text in bags:
        return bags[text]
    elements = split_elements(text.strip(), hierarchy)
    if bags and not any(element in hierarchy for element in elements):
        near = did_you_mean(text, bags) or hierarchy.lookup.suggestion(text)
        raise UnknownTermError(f"{text!r} is neither a collection's id nor an element.{near}")
    return elements


def _with_labels(hierarchy: "ifsm.Hierarchy", match: Row) -> Row:
    """A node whose name is only an id also shows its label."""
    row = {column: match[column] for column in ("element", "count", "match", "ancestor")}
    for column in ("element", "match", "ancestor"):
        if name := row[column]:
            label = hierarchy.labels[hierarchy.node(name)]
            row[column] = name if name.endswith(label) else f"{name} {label}"
    return row
