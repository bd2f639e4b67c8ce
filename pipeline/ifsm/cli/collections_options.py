"""Groups of options that the commands over collections share, and what they load."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, is_dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import ifsm
from ifsm.base.errors import InputError
from ifsm.cli.options import flag, option

if TYPE_CHECKING:
    from ifsm.hierarchy.names import NamedDag
    from ifsm.hierarchy.readers.options import Layout
    from ifsm.measures.collections import MeasureOptions

MEASURES_HELP = (
    "bgm, ogm, pgm, rgm, gcsm, likelihood, bma, wang, simgic, jaccard, dice, overlap, inclusion, "
    "extended-jaccard, cosine or pearson."
)


OutOption = Annotated[Path | None, option("DIR", "A new folder. [default: that of --index]")]
ReplaceOption = Annotated[bool, flag("--replace", "Delete the index that --out holds.")]
IndexOption = Annotated[
    Path | None, option("DIR", "A saved index, in place of the files.", "--index")
]
MeasureOption = Annotated[str, option("NAME", MEASURES_HELP)]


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
        float | None,
        option("B", "For bgm: what each reuse of a match is multiplied by, 0 to 1. [default: 0.5]"),
    ] = None
    symmetry: Annotated[
        str | None,
        option(
            "NAME",
            "none, mean, min or max. [default: none; mean for bma, wang, a matrix and two texts]",
        ),
    ] = None
    skew: Annotated[
        bool, flag("--skew", "Lower the leafsim of an element with a lighter match.")
    ] = False
    combine: Annotated[
        str | None, option("NAME", "For rgm: min (the default), harmonic, geometric, mean or max.")
    ] = None
    concept_measure: Annotated[
        str | None,
        option("NAME", "For bma: lin (the default), resnik, jcn, wup, msca, path or lch."),
    ] = None

    @property
    def options(self) -> Any:
        return {name: value for name, value in asdict(self).items() if value is not None}

    def by_measure(self, measures: Iterable[str]) -> "dict[str, MeasureOptions]":
        """Each measure's options, by its canonical name. Call it before reading files."""
        from ifsm.collections.comparer import measure_name
        from ifsm.measures.collections import COLLECTION_MEASURES, Measure, refuse_unused, used_by

        chosen = {name: used_by(name, self.options) for name in map(measure_name, measures)}
        refuse_unused(chosen, self.options, "--")
        for name in chosen.keys() & COLLECTION_MEASURES:
            Measure.of(name, **chosen[name])
        return chosen

    def for_collections(self, measures: Iterable[str]) -> "dict[str, MeasureOptions]":
        """`by_measure`, where the measures between two nodes do not fit."""
        from ifsm.measures.collections import collection_measure

        return self.by_measure(map(collection_measure, measures))


@dataclass(frozen=True)
class HierarchyLayout:
    hierarchy_format: Annotated[
        str | None,
        option(
            "NAME",
            "edges, levels, paths, codes, tree-numbers, json, obo, obographs, owl, skos, mesh or "
            "ncbi, if not detected.",
        ),
    ] = None
    child_column: Annotated[
        str | None, option("COLUMN", "An edge's child, a code, or a path's item.")
    ] = None
    parent_column: Annotated[str | None, option("COLUMN", "An edge's parent.")] = None
    edge_weight_column: Annotated[str | None, option("COLUMN", "An edge's length.")] = None
    level_column: Annotated[
        list[str] | None, option("COLUMN", "A level; repeat from the top down.")
    ] = None
    path_column: Annotated[str | None, option("COLUMN", "The paths.")] = None
    path_separator: Annotated[
        str | None, option("TEXT", "Between a path's steps. [default: > or /]")
    ] = None
    hierarchy_header: Annotated[
        bool | None,
        flag(
            "--hierarchy-header/--no-hierarchy-header",
            "Whether the hierarchy's table has a header, if not detected.",
        ),
    ] = None
    root: Annotated[str | None, option("NODE", "Keep only this node and those below it.")] = None
    relation: Annotated[
        list[str] | None, option("NAME", "Follow this too in an ontology, such as part_of.")
    ] = None
    namespace: Annotated[str | None, option("NAME", "Keep only this namespace's terms.")] = None

    @property
    def layout(self) -> "Layout":
        return {
            "child": self.child_column,
            "parent": self.parent_column,
            "weight": self.edge_weight_column,
            "levels": self.level_column,
            "path_column": self.path_column,
            "separator": self.path_separator,
            "header": self.hierarchy_header,
            "relations": self.relation,
            "namespace": self.namespace,
        }


@dataclass(frozen=True)
class HierarchySource(HierarchyLayout):
    hierarchy: Annotated[str | None, option("FILE", "A taxonomy or ontology, or wordnet.")] = None

    def load(self) -> "ifsm.Hierarchy":
        from ifsm.hierarchy.readers.options import refuse_unused

        if self.hierarchy is None:
            raise InputError("Give --hierarchy FILE, or a saved --index DIR.")
        given: dict[str, Any] = {"format": self.hierarchy_format, "root": self.root, **self.layout}
        if self.hierarchy.lower() == "wordnet":
            refuse_unused(self.hierarchy, "WordNet itself", given)
            return ifsm.wordnet_hierarchy()
        return ifsm.Hierarchy.read(self.hierarchy, **given)


@dataclass(frozen=True)
class CollectionSource:
    collections: Annotated[
        Path | None,
        option("FILE", "A table, JSON, GO's or HPO's annotations, GMT, or phenopackets."),
    ] = None
    id_column: Annotated[str | None, option("COLUMN", "The collections' ids.")] = None
    element_column: Annotated[
        list[str] | None, option("COLUMN", "The elements; may be repeated.")
    ] = None
    count_column: Annotated[str | None, option("COLUMN", "Whole numbers of copies.")] = None
    amount_column: Annotated[
        str | None, option("COLUMN", "Amounts, such as kilograms or spend.")
    ] = None
    header: Annotated[
        bool | None,
        flag("--header/--no-header", "Whether the collections have a header, if not detected."),
    ] = None
    aspect: Annotated[
        list[str] | None, option("CODE", "Keep only these annotations, such as P; may be repeated.")
    ] = None
    evidence: Annotated[list[str] | None, option("CODE", "The same by evidence, such as IDA.")] = (
        None
    )
    without_evidence: Annotated[
        list[str] | None, option("CODE", "Leave out those with this evidence, such as IEA.")
    ] = None
    weights: Annotated[
        str | None,
        option("NAME|FILE", "uniform (the default), idf, ic, or a table of element and weight."),
    ] = None
    depth: Annotated[
        str | None, option("NAME", "edges (with their weights; the default), levels, or ic.")
    ] = None
    unknown: Annotated[str, option("NAME", "error, or skip what the hierarchy lacks.")] = "error"

    def check(self, measures: Iterable[str]) -> None:
        """Refuse the options that would have no effect under these measures."""
        from ifsm.measures.collections import refuse_unused

        refuse_unused(measures, {"weights": self.weights, "depth": self.depth}, "--")
        is_filtered = self.aspect or self.evidence or self.without_evidence
        if self.collections is None and (is_filtered or self.columns != ifsm.Columns()):
            raise InputError(
                "The options for columns, rows and the header have no effect without a file. "
                "Give --collections FILE, or drop them."
            )

    @property
    def columns(self) -> "ifsm.Columns":
        elements = self.element_column or ()
        return ifsm.Columns(
            self.id_column, elements, self.count_column, self.amount_column, self.header
        )

    def read(self, hierarchy: "NamedDag") -> "dict[str, ifsm.Bag]":
        if self.collections is None:
            raise InputError("This command needs collections. Give --collections FILE.")
        return ifsm.read_collections(
            self.collections,
            hierarchy,
            unknown=self.unknown,
            columns=self.columns,
            aspect=self.aspect or (),
            evidence=self.evidence or (),
            without_evidence=self.without_evidence or (),
        )

    def settings(self, hierarchy: "NamedDag") -> dict[str, Any]:
        """The keyword arguments of a `Comparer` or a `CollectionIndex`."""
        weights: Any = self.weights or "uniform"
        is_scheme = weights.lower() in ("uniform", "idf", "ic")
        if not is_scheme and (not weights.isalpha() or Path(weights).exists()):
            weights = ifsm.read_weights(weights, hierarchy, unknown=self.unknown)
        return {"weights": weights, "depth": self.depth, "unknown": self.unknown}
