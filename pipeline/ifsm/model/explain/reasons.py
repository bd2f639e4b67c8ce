"""Which features of one term are worth listing."""

from itertools import islice

from ifsm.base.arrays import Floats, Ints
from ifsm.features.explanation import Feature
from ifsm.features.reasons import ReasonContext
from ifsm.features.source import Source

# A short list gives up on a source after this many features for each that it wants.
TRIES_FOR_EACH = 12


def strongest_features(
    context: ReasonContext, source: Source, numbers: Ints, weights: Floats, top: int
) -> list[Feature]:
    """Those that a reader can check for the term's usual senses."""
    ranked = source.ranked(numbers, weights, context.lexicon, top * TRIES_FOR_EACH)
    found = (source.checked(context, feature, number) for number, feature in ranked.items())
    return source.without_implied(context, list(islice(filter(None, found), top)))


def all_features(
    context: ReasonContext, source: Source, numbers: Ints, weights: Floats
) -> list[Feature]:
    """As they are stored, and last the sum of those that may not be shown."""
    ranked = source.ranked(numbers, weights, context.lexicon)
    shown = {number: feature for number, feature in ranked.items() if context.may_list(feature)}
    hidden = [feature for number, feature in ranked.items() if number not in shown]
    found = [source.with_evidence(context, feature, number) for number, feature in shown.items()]
    return found + [unnamed(source, hidden)] * bool(hidden)


def unnamed(source: Source, features: list[Feature]) -> Feature:
    """The sum of features that make no reason."""
    label = f"{len(features)} rare or indirect feature{'s' * (len(features) > 1)} of {source.name}"
    return Feature(label, source.name, sum(feature.weight for feature in features))
