"""Explanations, features and readings as tables."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from itertools import groupby, islice
from operator import attrgetter
from textwrap import shorten
from typing import TYPE_CHECKING, Any

from ifsm.cli import output
from ifsm.cli.output import Row, print_json, print_lines, print_rows, print_sections

if TYPE_CHECKING:
    from ifsm.collections.explanation import Explanation as CollectionExplanation
    from ifsm.features.explanation import Explanation, Feature, Sense, SensePair

DISTINCTIVE_SHOWN = 1
LONGEST_DEFINITION = 100
DECIMALS = 4
LEAST_SHOWN_SHARE = 0.0005
SCORE_COLUMNS = ("measure", "score", "forward", "backward")


def print_explanation(explanation: "Explanation", members: bool, as_json: bool) -> None:
    """With `members`, each reason is followed by the features that it sums."""
    if as_json:
        print_json(asdict(explanation))
        return
    a, b = explanation.a, explanation.b
    ranked = sorted(explanation.shares.items(), key=lambda share: -share[1])
    shares = {source: share for source, share in ranked if abs(share) >= LEAST_SHOWN_SHARE}
    reasons = [row for reason in explanation.shared for row in _reason_rows(reason, members)]
    examples = _examples(explanation.shared, 1)
    senses = [
        {"sense of a": _sense(pair.a), "sense of b": _sense(pair.b), "score": pair.score}
        for pair in explanation.senses
    ]
    own = [
        {"typical of": holder, **_feature_row("distinctive feature", feature)}
        for holder, held in groupby(explanation.distinctive, attrgetter("holder"))
        for feature in islice(held, DISTINCTIVE_SHOWN)
    ]
    parts = [
        dict(zip(("part of a", "part of b", "weight"), p, strict=True)) for p in explanation.parts
    ]
    if not output.on_terminal():
        head = [{"a": a, "b": b, "score": explanation.score, "summary": explanation.summary}]
        sources = [{"source": source, "share": share} for source, share in shares.items()]
        print_sections(head, parts, sources, senses, reasons, own, examples, decimals=DECIMALS)
        return
    # Tables for all of this would not fit a screen.
    output.print_text(explanation.summary)
    print()
    print_lines(
        {"score": f"{explanation.score:.3f}"},
        *({"part": f"{x} with {y}, weight {weight:.2f}"} for x, y, weight in explanation.parts),
        *(line for pair in explanation.senses for line in _sense_lines(a, b, pair)),
    )
    print()
    if reasons:
        for row in (row for row in reasons if row["seen with"]):
            row["shared feature"] += f" ({', '.join(row['seen with'])})"
        print_rows(["shared feature", "weight"], reasons)
        print()
    print_lines(
        *({f"typical of {row['typical of']}": row["distinctive feature"]} for row in own),
        *({"example": f"{row['example']} ({row['from']})"} for row in examples),
    )


def _reason_rows(reason: "Feature", members: bool, mark: str = "") -> Iterator[dict[str, Any]]:
    """A group's label has its words already, and a context's words are just the two terms."""
    words = () if reason.members or reason.source == "usage" else reason.words
    yield {
        **_feature_row("shared feature", replace(reason, label=mark + reason.label, words=words))
    }
    for member in reason.members if members else ():
        yield from _reason_rows(member, members, f"\u00b7 {mark}")


def print_features(senses: list["Sense"], features: list["Feature"], as_json: bool) -> None:
    if as_json:
        print_json({"senses": list(map(asdict, senses)), "features": list(map(asdict, features))})
        return
    print_sections(
        [{"sense": s.name, "share": s.share, "definition": definition(s)} for s in senses],
        [{"of": feature.holder, **_feature_row("feature", feature)} for feature in features],
        _examples(features, 1),
        decimals=DECIMALS,
    )


def _feature_row(heading: str, feature: "Feature") -> Row:
    return {
        heading: feature.label,
        "source": feature.source,
        "weight": feature.weight,
        "seen with": feature.words,
    }


def _examples(features: list["Feature"], count: int) -> list[Row]:
    first = {feature.example: feature for feature in reversed(features) if feature.example}
    strongest = sorted(first.values(), key=lambda feature: -feature.weight)[:count]
    return [
        {"feature": feature.label, "example": text, "from": source}
        for feature in strongest
        for text, source in (
            (feature.example, feature.example_source),
            feature.other_example or (None, None),
        )
        if text
    ]


def _sense_lines(a: str, b: str, pair: "SensePair") -> list[Row]:
    if pair.a.name == pair.b.name:
        return [{"both": _sense(pair.a)}]
    return [
        {name: _sense(own)}
        for name, own in ((a, pair.a), (b, pair.b))
        if own.definition or own.parents
    ]


def _sense(sense: "Sense") -> str:
    return f"{sense.name}: {shorten(definition(sense), LONGEST_DEFINITION, placeholder='...')}"


def definition(sense: "Sense") -> str:
    place = f"a kind of {' and '.join(sense.parents)}" if sense.parents else ""
    if sense.inferred:
        return f"(inferred) {place}" if place else "no sense of WordNet is known to fit"
    return sense.definition or place or "one of your terms"


def print_matches(
    explanations: Sequence["CollectionExplanation"], as_json: bool, describe: Callable[[Row], Row]
) -> None:
    """The scores, then each element's match. `describe` turns a match into a row of the table."""
    if as_json:
        print_json([asdict(explanation) for explanation in explanations])
        return
    matches = [
        {"measure": explanation.measure, **row} if len(explanations) > 1 else row
        for explanation in explanations
        for row in match_rows(explanation, describe)
    ]
    print_sections(list(map(score_row, explanations)), matches)


def score_row(explanation: "CollectionExplanation") -> Row:
    scores = explanation.score, explanation.forward.score, explanation.backward.score
    return dict(zip(SCORE_COLUMNS, (explanation.measure, *scores), strict=True))


def match_rows(
    explanation: "CollectionExplanation", describe: Callable[[Row], Row]
) -> Iterator[Row]:
    for direction, side in (("forward", explanation.forward), ("backward", explanation.backward)):
        for match in side.matches:
            numbers = {"leafsim": match.leafsim, "share": match.share}
            yield {"direction": direction, **describe(asdict(match)), **numbers}
