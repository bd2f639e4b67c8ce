"""Explanations, features and readings as tables."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from ifsm.cli.output import Row, print_json, print_sections

if TYPE_CHECKING:
    from ifsm.model.explanations import Explanation, Feature, Sense
    from ifsm.model.model import Model

EXAMPLES_SHOWN = 3


def print_explanation(explanation: "Explanation", as_json: bool) -> None:
    if as_json:
        print_json(asdict(explanation))
        return
    head = {"a": explanation.a, "b": explanation.b, "score": explanation.score}
    shares = sorted(explanation.shares.items(), key=lambda share: -share[1])
    senses = [
        {"sense of a": _sense(pair.a), "sense of b": _sense(pair.b), "score": pair.score}
        for pair in explanation.senses
    ]
    strongest: dict[tuple[str | None, str], Feature] = {}
    for feature in explanation.distinctive:
        # That a car is a car tells nothing.
        if feature.label.partition(": ")[2] != str(feature.holder).replace("_", " "):
            strongest.setdefault((feature.holder, feature.source), feature)
    sections: list[list[Row]] = [
        [head],
        [{"source": source, "share": share} for source, share in shares],
        [*senses],
        [_feature_row("shared feature", feature) for feature in explanation.shared],
        [{"only": f.holder, **_feature_row("distinctive feature", f)} for f in strongest.values()],
        _examples(explanation.shared),
    ]
    print_sections((list(rows[0]), rows) for rows in sections if rows)


def print_features(senses: list["Sense"], features: list["Feature"], as_json: bool) -> None:
    if as_json:
        print_json({"senses": list(map(asdict, senses)), "features": list(map(asdict, features))})
        return
    sections: list[list[Row]] = [
        [{"sense": s.name, "share": s.share, "definition": _definition(s)} for s in senses],
        [{"of": feature.holder, **_feature_row("feature", feature)} for feature in features],
        _examples(features),
    ]
    print_sections((list(rows[0]), rows) for rows in sections if rows)


def print_readings(
    model: "Model", subject: str, verb: str, direct_object: str, top: int, as_json: bool
) -> None:
    readings = model.disambiguate(subject, verb, direct_object, top)
    if as_json:
        print_json(list(map(asdict, readings)))
        return
    ranked: list[Row] = [
        {column: getattr(r, column) for column in ("subject", "verb", "object", "probability")}
        for r in readings
    ]
    best = readings[0]
    chosen = [
        (subject, "n", best.subject),
        (verb, "v", best.verb),
        (direct_object, "n", best.object),
    ]
    senses: list[Row] = [
        {"best sense": name, "share": sense.share, "definition": _definition(sense)}
        for word, pos, name in chosen
        for sense in model.senses(word, pos)
        if sense.name == name
    ]
    evidence: list[Row] = [
        {"reading": number, **asdict(match)}
        for number, reading in enumerate(readings, start=1)
        for match in reading.evidence
    ]
    cues: list[Row] = [
        {"sense": cue.sense, "is like": cue.word, "score": cue.score, "feature": cue.feature}
        for cue in best.cues
    ]
    print_sections((list(rows[0]), rows) for rows in (ranked, senses, cues, evidence) if rows)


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
    return [{"feature": f.label, "example": f.example, "from": f.example_source} for f in strongest]


def _sense(sense: "Sense") -> str:
    return f"{sense.name}: {_definition(sense)}"


def _definition(sense: "Sense") -> str:
    place = f"a kind of {' and '.join(sense.parents)}"
    return f"(inferred) {place}" if sense.inferred else sense.definition or place
