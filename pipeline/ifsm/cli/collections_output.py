"""Comparisons of two collections on stdout."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from ifsm.cli.output import print_json, print_sections

if TYPE_CHECKING:
    from ifsm.collections.explanation import Explanation
    from ifsm.collections.hierarchy import Hierarchy

SCORE_COLUMNS = ("measure", "score", "forward", "backward")
MATCH_COLUMNS = ("direction", "element", "count", "match", "ancestor", "leafsim", "share")


def print_explanations(
    explanations: Sequence["Explanation"], as_json: bool, describe: Callable[[str], str] = str
) -> None:
    """The scores, then each element's match. `describe` turns a node's name into table text."""
    if as_json:
        print_json([asdict(explanation) for explanation in explanations])
        return
    scores = [score_row(explanation) for explanation in explanations]
    matches = [row for explanation in explanations for row in match_rows(explanation, describe)]
    columns = ("measure", *MATCH_COLUMNS) if len(explanations) > 1 else MATCH_COLUMNS
    print_sections([(SCORE_COLUMNS, scores), (columns, matches)])


def score_row(explanation: "Explanation") -> dict[str, Any]:
    both_ways = {"forward": explanation.forward.score, "backward": explanation.backward.score}
    return vars(explanation) | both_ways


def match_rows(
    explanation: "Explanation", describe: Callable[[str], str] = str
) -> Iterator[dict[str, Any]]:
    for direction, side in (("forward", explanation.forward), ("backward", explanation.backward)):
        for match in side.matches:
            row = asdict(match) | {"measure": explanation.measure, "direction": direction}
            nodes = ("element", "match", "ancestor")
            yield row | {key: describe(row[key]) for key in nodes if row[key]}


def with_label(hierarchy: "Hierarchy", name: str) -> str:
    """A node's name, and its label if the name is only an id."""
    label = hierarchy.labels[hierarchy.node(name)]
    return name if name.endswith(label) else f"{name} {label}"
