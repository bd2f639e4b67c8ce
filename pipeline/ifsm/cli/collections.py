"""`ifsm collections`: compare and search collections over a hierarchy."""

import os
import re
from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import ifsm
from ifsm.base.errors import InputError, UnknownTermError, did_you_mean
from ifsm.base.notices import notify, track, warn
from ifsm.cli.collections_options import (
    MEASURES_HELP,
    CollectionSource,
    HierarchySource,
    IndexOption,
    MeasureOption,
    OutOption,
    ReplaceOption,
    Scoring,
    with_option_groups,
)
from ifsm.cli.explanations import SCORE_COLUMNS, match_rows, print_matches
from ifsm.cli.options import ExplainOption, JsonOption, TopOption, flag, option
from ifsm.cli.output import Row, on_terminal, print_json, print_rows, print_sections

if TYPE_CHECKING:
    from ifsm.hierarchy.names import NamedDag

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
    saved: IndexOption = None,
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
    stored = _open(tree, source, saved) if source.collections or saved else None
    hierarchy = tree.load() if stored is None else stored.hierarchy
    comparer = ifsm.Comparer(hierarchy, **source.settings(hierarchy)) if stored is None else stored
    if between_nodes != measures.keys():
        pair = _bag(first, stored, hierarchy), _bag(second, stored, hierarchy)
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
        forward = comparer.similarity(a, b, name, **directed)
        backward = comparer.similarity(b, a, name, **directed)
        rows.append(dict(zip(SCORE_COLUMNS, (name, score, forward, backward), strict=True)))
    print_rows(SCORE_COLUMNS, rows, as_json)


@app.command()
@with_option_groups
def search(
    tree: HierarchySource,
    source: CollectionSource,
    scoring: Scoring,
    query: Annotated[
        list[str] | None, typer.Argument(help=f"{BAG_HELP} Or a file of queries.")
    ] = None,
    queries: Annotated[
        Path | None, option("FILE", "Queries, in any format of collections.")
    ] = None,
    query_id_column: Annotated[str | None, option("COLUMN", "The ids in --queries.")] = None,
    query_element_column: Annotated[
        list[str] | None, option("COLUMN", "The elements in --queries.")
    ] = None,
    measure: MeasureOption = "bgm",
    top: TopOption = 10,
    saved: IndexOption = None,
    explain: ExplainOption = False,
    as_json: JsonOption = False,
) -> None:
    """List the most similar collections for each query; with none, for every collection."""
    from ifsm.collections.bag import listed

    index = _load(tree, source, saved, scoring, [measure])
    texts, hierarchy = list(query or ()), index.hierarchy
    # Unlike Path.exists, this never raises on a long text.
    files = [t for t in texts if os.path.exists(t) and t not in index and t not in hierarchy]  # noqa: PTH110
    paths = [*map(Path, files), *filter(None, [queries])]
    if (query_id_column or query_element_column) and not paths:
        raise InputError(
            "--query-id-column and --query-element-column have no effect without a file. "
            "Give --queries FILE, or drop them."
        )
    # Each query's name, and its bag unless it is a stored collection.
    searches: list[tuple[Any, Any]] = [
        (id, None)
        if (id := _stored_id(text, index)) is not None
        else (text, _bag(text, index, hierarchy))
        for text in texts
        if text not in files
    ]
    for path in paths:
        columns = source.columns.as_hints()
        if query_id_column or query_element_column:
            columns = ifsm.Columns(query_id_column, query_element_column or ())
        given = ifsm.read_collections(path, hierarchy, unknown=index.unknown, columns=columns)
        usable, left_out = index.usable(given)
        if left_out:
            warn(f"{len(left_out):,} empty queries have no results: {listed(left_out)}.")
        searches += usable.items()
    if not (texts or paths):
        empty = set(index.empty)
        searches = [(id, None) for id in index if id not in empty]

    def rows() -> Iterator[dict[str, Any]]:
        for name, bag in track(searches, "Searching", len(searches), "query"):
            asked = name if bag is None else bag
            hits = index.ranking(asked, measure, top, is_id=bag is None, **scoring.options)
            for rank, (id, score, ties) in enumerate(hits, 1):
                row = {"query": name, "rank": rank, "id": id, "score": score, "ties": ties}
                row["name"] = index.names.get(id, "")
                if explain and index[id].counts:
                    pair = index[name] if bag is None else bag, index[id]
                    row["explanation"] = index.explain(*pair, measure, **scoring.options)
                yield row

    shown = ["query", "rank", "id", "score", "ties", *["name"] * bool(index.names)]
    if explain:
        _print_explained(shown, list(rows()), hierarchy, as_json)
    else:
        print_rows(shown, rows(), as_json)


def _print_explained(
    columns: list[str], rows: list[dict[str, Any]], hierarchy: "NamedDag", as_json: bool
) -> None:
    results = [{column: row[column] for column in columns} for row in rows]
    reasons = [row.get("explanation") for row in rows]
    if as_json:
        print_json(
            [
                own | {"explanation": why and asdict(why)}
                for own, why in zip(results, reasons, strict=True)
            ]
        )
        return
    matches = [
        {"query": row["query"], "id": row["id"], **match}
        for row, why in zip(rows, reasons, strict=True)
        if why
        for match in match_rows(why, partial(_with_labels, hierarchy))
        # The way back is a reason only if it has a part in the score.
        if match["direction"] == "forward" or why.score != why.forward.score
    ]
    print_sections(results, matches)


@app.command(name="index")
@with_option_groups
def save(
    tree: HierarchySource,
    source: CollectionSource,
    out: OutOption = None,
    index: Annotated[Path | None, option("DIR", "An index that --collections adds to.")] = None,
    replacing: ReplaceOption = False,
) -> None:
    """Save collections with their hierarchy, for the other commands' --index."""
    from ifsm.store.indexes import write_index

    def make() -> "ifsm.CollectionIndex":
        if index is None:
            return _open(tree, source, None)
        unused = CollectionSource(
            weights=source.weights, depth=source.depth, unknown=source.unknown
        )
        grown = _open(tree, unused, index)
        grown.add(replace(source, unknown=grown.unknown).read(grown.hierarchy))
        return grown

    notify(write_index("collections", make, out, index, replacing))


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
    saved: IndexOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score all pairs. Rows are written in chunks, so memory stays small."""
    if out and out.suffix != ".npy":
        raise InputError(f"--out writes a NumPy file, not {out.name}. For TSV use > {out.name}.")
    index = _load(tree, source, saved, scoring, [measure])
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
    saved: IndexOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say how many ranks one measure's results move under another."""
    measures = measure or ["jaccard", "gcsm", "ogm", "bgm", "rgm"]
    index = _load(tree, source, saved, scoring, [name.partition(":")[0] for name in measures])
    rows = [asdict(row) for row in index.agreement(measures, top, start, sample, **scoring.options)]
    print_rows(list(rows[0]), rows, as_json)


def _load(
    tree: HierarchySource,
    source: CollectionSource,
    saved: Path | None,
    scoring: Scoring,
    measures: list[str],
) -> "ifsm.CollectionIndex":
    source.check(scoring.for_collections(measures))
    return _open(tree, source, saved)


def _open(
    tree: HierarchySource, source: CollectionSource, saved: Path | None
) -> "ifsm.CollectionIndex":
    if saved is None:
        hierarchy = tree.load()
        return ifsm.CollectionIndex(hierarchy, source.read(hierarchy), **source.settings(hierarchy))
    if (tree, source) != (HierarchySource(), CollectionSource(unknown=source.unknown)):
        raise InputError(
            "An index has its own hierarchy, collections, weights and depth. Drop the options for "
            "those, or give them to `ifsm collections index`."
        )
    index = ifsm.CollectionIndex.load(saved)
    index.unknown = index.unknown if source.unknown == "error" else source.unknown
    return index


def _stored_id(text: str, index: "ifsm.CollectionIndex") -> Any:
    """An index that was saved from Python may have numbers for ids. A name will do too."""
    ids: list[Any] = [text, int(text)] if re.fullmatch("-?[0-9]{1,18}", text) else [text]
    if not any(id in index for id in ids) and index.names and text not in index.hierarchy:
        ids = [id for id, name in index.names.items() if name.casefold() == text.casefold()]
        if len(ids) > 1:
            raise InputError(
                f"{text!r} is the name of {', '.join(map(str, ids[:5]))}. Give one id."
            )
    return next((id for id in ids if id in index), None)


def _bag(
    text: str, index: "ifsm.CollectionIndex | None", hierarchy: "NamedDag"
) -> "ifsm.Bag | list[str]":
    from ifsm.collections.columns import split_elements

    if index and (id := _stored_id(text, index)) is not None:
        return index[id]
    elements = split_elements(text.strip(), hierarchy)
    if index and not any(element in hierarchy for element in elements):
        near = did_you_mean(text, map(str, index)) or hierarchy.lookup.suggestion(text)
        raise UnknownTermError(f"{text!r} is neither a collection's id nor an element.{near}")
    return elements


def _with_labels(hierarchy: "NamedDag", match: Row) -> Row:
    """A node whose name is only an id also shows its label."""
    row = {column: match[column] for column in ("element", "count", "match", "ancestor")}
    for column in ("element", "match", "ancestor"):
        if name := row[column]:
            label = hierarchy.labels[hierarchy.node(name)]
            row[column] = name if name.endswith(label) else f"{name} {label}"
    return row
