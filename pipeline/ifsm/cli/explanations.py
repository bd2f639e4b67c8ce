"""Explanations, features and readings as tables."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from ifsm.cli.output import Row, print_json, print_sections

if TYPE_CHECKING:
    from ifsm.collections.explanation import Explanation as CollectionExplanation
    from ifsm.model.explanations import Explanation, Feature, Sense
    from ifsm.model.model import Model

EXAMPLES_SHOWN = 3
SCORE_COLUMNS = ("measure", "score", "forward", "backward")


def print_explanation(explanation: "Explanation", as_json: bool) -> None:
    if as_json:
        print_json(asdict(explanation))
        return
    shares = sorted(explanation.shares.items(), key=lambda share: -share[1])
    senses = [
        {"sense of a": _sense(pair.a), "sense of b": _sense(pair.b), "score": pair.score}
        for pair in explanation.senses
    ]
    strongest: dict[tuple[str | None, str], Feature] = {}
    for feature in explanation.distinctive:
        # Leave out a feature that only names its holder, such as "is: car" for car.
        if feature.label.partition(": ")[2] != str(feature.holder).replace("_", " "):
            strongest.setdefault((feature.holder, feature.source), feature)
    print_sections(
        [{"a": explanation.a, "b": explanation.b, "score": explanation.score}],
        [
            dict(zip(("part of a", "part of b", "weight"), p, strict=True))
            for p in explanation.parts
        ],
        [{"source": source, "share": share} for source, share in shares],
        senses,
        [_feature_row("shared feature", feature) for feature in explanation.shared],
        [{"only": f.holder, **_feature_row("distinctive feature", f)} for f in strongest.values()],
        _examples(explanation.shared),
    )


def print_features(senses: list["Sense"], features: list["Feature"], as_json: bool) -> None:
    if as_json:
        print_json({"senses": list(map(asdict, senses)), "features": list(map(asdict, features))})
        return
    print_sections(
        [{"sense": s.name, "share": s.share, "definition": _definition(s)} for s in senses],
        [{"of": feature.holder, **_feature_row("feature", feature)} for feature in features],
        _examples(features),
    )


def print_readings(
    model: "Model", subject: str, verb: str, direct_object: str, top: int, as_json: bool
) -> None:
    readings = model.disambiguate(subject, verb, direct_object, top)
    if as_json:
        print_json(list(map(asdict, readings)))
        return
    ranked = [
        {column: getattr(r, column) for column in ("subject", "verb", "object", "probability")}
        for r in readings
    ]
    best = readings[0]
    chosen = [
        (subject, "n", best.subject),
        (verb, "v", best.verb),
        (direct_object, "n", best.object),
    ]
    senses = [
        {"best sense": name, "share": sense.share, "definition": _definition(sense)}
        for word, pos, name in chosen
        for sense in model.senses(word, pos)
        if sense.name == name
    ]
    evidence = [
        {"reading": number, **asdict(match)}
        for number, reading in enumerate(readings, start=1)
        for match in reading.evidence
    ]
    cues = [
        {"sense": cue.sense, "is like": cue.word, "score": cue.score, "feature": cue.feature}
        for cue in best.cues
    ]
    print_sections(ranked, senses, cues, evidence)


def _feature_row(heading: str, feature: "Feature") -> Row:
    return {
        heading: feature.label,
        "source": feature.source,
        "weight": feature.weight,
        "seen with": feature.words,
    }


def _examples(features: list["Feature"]) -> list[Row]:
    first = {feature.example: feature for feature in reversed(features) if feature.example}
    strongest = sorted(first.values(), key=lambda feature: -feature.weight)[:EXAMPLES_SHOWN]
    return [
        {"feature": feature.label, "example": text, "from": source}
        for feature in strongest
        for text, source in (
            (feature.example, feature.example_source),
            feature.other_example or (None, None),
        )
        if text
    ]


def _sense(sense: "Sense") -> str:
    return f"{sense.name}: {_definition(sense)}"


def _definition(sense: "Sense") -> str:
    place = f"a kind of {' and '.join(sense.parents)}" if sense.parents else ""
    if sense.inferred:
        return "(inferred) " + "; ".join(filter(None, [sense.definition, place]))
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
