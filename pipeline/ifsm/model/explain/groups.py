"""The features that two terms share, summed into reasons that a person can read.

Two words share hundreds of contexts, each worth little. A reason is all those of one relation,
named by its leading words. Every feature is in exactly one reason, so the weights add up.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import islice

from ifsm.features.explanation import REST, Feature, group
from ifsm.features.reasons import ReasonContext
from ifsm.features.source import Source
from ifsm.model.explain.inherited import inherited_reasons
from ifsm.model.explain.reasons import unnamed

LEADING_WORDS = 3
MEMBERS_TRIED = 30
# A short list leaves a reason with less than this part of the likeness to the rest.
LEAST_PART = 0.01
# Any two words meet in some contexts, so it does the same for a corpus that gives less than this.
BY_CHANCE = 0.1

Waiting = dict[int, Feature]


def reasons_of(context: ReasonContext, shared: Mapping[Source, Waiting]) -> list[Feature]:
    """Takes the features of `shared`. Those that make no reason are summed for each source."""
    found = inherited_reasons(context, shared)
    for source, waiting in shared.items():
        found += source.mutual_reasons(context, waiting)
        found += _by_relation(context, source, waiting)
        found += [unnamed(source, list(waiting.values()))] if waiting else []
    return found


def shortened(reasons: list[Feature], top: int | None, of_corpus: Collection[str]) -> list[Feature]:
    """The `top` largest, then one for all others, and last any deductions."""
    ranked = sorted(reasons, key=lambda reason: -reason.weight)
    added = [reason for reason in ranked if reason.weight > 0]
    whole = sum(reason.weight for reason in added) if top else 0
    shares = {name: sum(own.weight for own in added if own.source == name) for name in of_corpus}
    named = [
        reason
        for reason in added
        if reason.key and reason.weight >= LEAST_PART * whole
        if not reason.members or shares.get(reason.source, whole) >= BY_CHANCE * whole
    ][:top]
    others = [reason for reason in added if not any(reason is own for own in named)]
    rest = [group(REST, "", others)] if others else []
    return named + rest + [reason for reason in ranked if reason.weight < 0]


def _by_relation(context: ReasonContext, source: Source, waiting: Waiting) -> Iterator[Feature]:
    headed: defaultdict[str, list[int]] = defaultdict(list)
    for number in source.of_senses(context, list(waiting)):
        feature = waiting[number]
        if context.may_list(feature) and (heading := source.heading(context, feature)):
            headed[heading].append(number)
    for heading, numbers in headed.items():
        named = (source.named(context, waiting[n], n) for n in numbers[:MEMBERS_TRIED])
        leading = dict(islice(_distinct(zip(numbers, named, strict=False)), LEADING_WORDS))
        if not leading:
            continue
        members = {n: source.with_evidence(context, waiting.pop(n), n) for n in numbers}
        words, more = ", ".join(leading.values()), len(members) - len(leading)
        first = members[next(iter(leading))]
        yield replace(
            group(
                f"{heading}: {words}" + f" and {more} more" * bool(more),
                source.name,
                members.values(),
            ),
            key=heading,
            relation=heading,
            target=words,
            words=tuple(leading.values()),
            example=first.example,
            example_source=first.example_source,
            other_example=first.other_example,
        )


def _distinct(named: Iterator[tuple[int, str | None]]) -> Iterator[tuple[int, str]]:
    seen = set()
    for number, word in named:
        if word and word.lower() not in seen:
            seen.add(word.lower())
            yield number, word
