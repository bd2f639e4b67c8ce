"""Groups of options that the commands over collections share, and what they load."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ifsm.base.errors import InputError

if TYPE_CHECKING:
    from ifsm.collections.bag import Bag
    from ifsm.collections.columns import Columns
    from ifsm.collections.comparer import Comparer
    from ifsm.collections.hierarchy import Hierarchy
    from ifsm.collections.index import CollectionIndex
    from ifsm.collections.weights import NodeValues
    from ifsm.measures.collections import MeasureOptions

MEASURES_HELP = (
    "bgm, ogm, pgm, rgm, gcsm, jaccard, dice, overlap, inclusion, extended-jaccard, cosine "
    "or pearson."
)


def option(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help)


MeasureOption = Annotated[str, option("--measure", "NAME", MEASURES_HELP)]
TopOption = Annotated[int, typer.Option("--top", min=1, metavar="N", help="How many ranks.")]
ExplainOption = Annotated[
    bool, typer.Option("--explain", help="Show each element's match, common ancestor and share.")
]


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Offer the fields of each dataclass parameter as options."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: p.annotation for name, p in own.items() if is_dataclass(p.annotation)
    }
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @wraps(command)
    def run(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{field: values.pop(field) for field in fields[name]})
        command(**values)

    plain = [parameter for name, parameter in own.items() if name not in groups]
    grouped = [parameter for group in fields.values() for parameter in group.values()]
    parameters = [p.replace(kind=inspect.Parameter.KEYWORD_ONLY) for p in plain + grouped]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


@dataclass(frozen=True)
class Scoring:
    beta: Annotated[
        float,
        option("--beta", "B", "For bgm: what each reuse of a match is multiplied by, 0 to 1."),
    ] = 0.5
    symmetry: Annotated[
        str | None,
        option(
            "--symmetry",
            "NAME",
            "none, mean, min or max. [default: none; mean for a matrix and for documents]",
        ),
    ] = None
    skew: Annotated[
        bool, typer.Option("--skew", help="Lower the leafsim of an element with a lighter match.")
    ] = False
    combine: Annotated[
        str, option("--combine", "NAME", "For rgm: min, harmonic, geometric, mean or max.")
    ] = "min"

    @property
    def options(self) -> "MeasureOptions":
        options: MeasureOptions = {"beta": self.beta, "skew": self.skew, "combine": self.combine}
        if self.symmetry is not None:
            options["symmetry"] = self.symmetry
        return options


@dataclass(frozen=True)
class HierarchySource:
    hierarchy: Annotated[
        str,
        option("--hierarchy", "FILE", "Edges, levels or paths in a table; JSON; OBO; or wordnet."),
    ]
    hierarchy_format: Annotated[
        str | None,
        option("--hierarchy-format", "NAME", "edges, levels, paths, json or obo, if not detected."),
    ] = None
    child_column: Annotated[
        str | None, option("--child-column", "COLUMN", "An edge's child, or the item under a path.")
    ] = None
    parent_column: Annotated[
        str | None, option("--parent-column", "COLUMN", "An edge's parent.")
    ] = None
    edge_weight_column: Annotated[
        str | None, option("--edge-weight-column", "COLUMN", "An edge's length.")
    ] = None
    level_column: Annotated[
        list[str] | None, option("--level-column", "COLUMN", "A level; repeat from the top down.")
    ] = None
    path_column: Annotated[str | None, option("--path-column", "COLUMN", "The paths.")] = None
    path_separator: Annotated[
        str | None, option("--path-separator", "TEXT", "Between a path's steps. [default: > or /]")
    ] = None
    hierarchy_header: Annotated[
        bool | None,
        typer.Option(
            "--hierarchy-header/--no-hierarchy-header",
            help="Whether the hierarchy's table has a header, if not detected.",
        ),
    ] = None

    def load(self) -> "Hierarchy":
        from ifsm.collections.hierarchy import Hierarchy

        if self.hierarchy.lower() == "wordnet":
            from ifsm.collections.wordnet import wordnet_hierarchy

            return wordnet_hierarchy()
        return Hierarchy.read(
            self.hierarchy,
            self.hierarchy_format,
            child=self.child_column,
            parent=self.parent_column,
            weight=self.edge_weight_column,
            levels=self.level_column,
            path_column=self.path_column,
            separator=self.path_separator,
            header=self.hierarchy_header,
        )


@dataclass(frozen=True)
class CollectionSource:
    collections: Annotated[
        Path | None,
        option("--collections", "FILE", "A long table, a row for each collection, or JSON Lines."),
    ] = None
    id_column: Annotated[str | None, option("--id-column", "COLUMN", "The collections' ids.")] = (
        None
    )
    element_column: Annotated[
        list[str] | None, option("--element-column", "COLUMN", "The elements; may be repeated.")
    ] = None
    count_column: Annotated[
        str | None, option("--count-column", "COLUMN", "Whole numbers of copies.")
    ] = None
    amount_column: Annotated[
        str | None, option("--amount-column", "COLUMN", "Amounts, such as kilograms or spend.")
    ] = None
    header: Annotated[
        bool | None,
        typer.Option(
            "--header/--no-header", help="Whether the collections have a header, if not detected."
        ),
    ] = None
    weights: Annotated[
        str, option("--weights", "NAME|FILE", "uniform, idf, ic, or a table of element and weight.")
    ] = "uniform"
    depth: Annotated[
        str, option("--depth", "NAME", "edges (with their weights), levels, or ic.")
    ] = "edges"
    unknown: Annotated[
        str, option("--unknown", "NAME", "error, or skip elements that the hierarchy lacks.")
    ] = "error"

    @property
    def columns(self) -> "Columns":
        from ifsm.collections.columns import Columns

        elements = self.element_column or ()
        return Columns(self.id_column, elements, self.count_column, self.amount_column, self.header)

    def read(self, hierarchy: "Hierarchy") -> "dict[str, Bag]":
        from ifsm.collections.readers import read_collections

        if self.collections is None:
            raise InputError("This command needs collections. Give --collections FILE.")
        return read_collections(
            self.collections, hierarchy, unknown=self.unknown, columns=self.columns
        )

    def index(self, hierarchy: "Hierarchy", bags: "dict[str, Bag]") -> "CollectionIndex":
        from ifsm.collections.index import CollectionIndex

        weights = self._weights(hierarchy)
        return CollectionIndex(
            hierarchy, bags, weights=weights, depth=self.depth, unknown=self.unknown
        )

    def comparer(self, hierarchy: "Hierarchy") -> "Comparer":
        from ifsm.collections.comparer import Comparer

        weights = self._weights(hierarchy)
        return Comparer(hierarchy, weights=weights, depth=self.depth, unknown=self.unknown)

    def _weights(self, hierarchy: "Hierarchy") -> "NodeValues":
        from ifsm.collections.readers import read_weights

        is_scheme = self.weights.lower() in ("uniform", "idf", "ic")
        if is_scheme or (self.weights.isalpha() and not Path(self.weights).exists()):
            return self.weights
        return read_weights(self.weights, hierarchy, unknown=self.unknown)
