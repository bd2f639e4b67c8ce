"""Features that two terms share just because both take them from one concept."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice

import numpy as np

from ifsm.base.arrays import largest
from ifsm.features.explanation import Feature, group
from ifsm.features.reasons import ReasonContext, Senses
from ifsm.features.source import Source
from ifsm.lexicon.classes import is_telling
from ifsm.lexicon.lexicon import Origin
from ifsm.sources.registry import DISTINCTIVE

ASIDE = re.compile(r"\s*\([^()]*\)")
INHERITANCE = "inheritance"
FROM_THEIR_WORDS = "words in their names share a meaning"
CONCEPTS_OF_PHRASES = 2


def inherited_reasons(
    context: ReasonContext, shared: Mapping[Source, dict[int, Feature]]
) -> list[Feature]:
    """Takes them from `shared`, whatever their source."""
    found: dict[str, Feature] = {}
    for concept, relation in (own for pair in context.senses for own in _donors(context, pair)):
        taken = [
            (source, number, waiting.pop(number))
            for source, waiting in shared.items()
            if not source.space.of_words[0]
            for number in source.space.row(concept)[0].tolist()
            if number in waiting and context.may_list(waiting[number])
        ]
        if taken:
            earlier = found[relation].members if relation in found else ()
            reason = group(relation, INHERITANCE, [*earlier, *_members(context, concept, taken)])
            key, title = context.lexicon.names[concept], context.title(concept)
            found[relation] = replace(reason, key=key, relation=INHERITANCE, target=title)
    return list(found.values())


def gist_of(context: ReasonContext, concept: int) -> str:
    """The start of its definition, if that may be shown."""
    gist = ASIDE.sub("", context.lexicon.definitions[concept]).partition(";")[0].strip()
    return gist if context.may_show(gist) else ""


def _donors(context: ReasonContext, senses: Senses) -> Iterator[tuple[int, str]]:
    """Each with the label of its reason."""
    lexicon, names, (a, b) = context.lexicon, context.names, senses
    if a == b:
        gist = gist_of(context, a)
        meaning = f'can mean "{gist}"' if gist else "name one concept"
        yield a, f"both {meaning}, and share its features"
    elif context.is_above(a, senses) or context.is_above(b, senses):
        side = int(context.is_above(b, senses))
        yield senses[side], f"{names[1 - side]} is under {names[side]}, and inherits its features"
    if a != b and lexicon.origin[[a, b]].max() >= Origin.INFERRED:
        # The dictionary lacks such a term, so all that it has from there is another concept's.
        for concept in islice(_held_by_both(context, senses), CONCEPTS_OF_PHRASES):
            under = f"both are under {context.title(concept)}, and inherit its features"
            yield concept, under if context.is_above(concept, senses) else FROM_THEIR_WORDS


def _held_by_both(context: ReasonContext, senses: Senses) -> Iterator[int]:
    """The classes of the senses and the meanings of a phrase's words, the strongest first."""
    vocabulary, ancestors = context.vocabulary, context.lexicon.dag.ancestors
    (ours, our_weights), (theirs, their_weights) = map(
        context.spaces[DISTINCTIVE].row, context.rows
    )
    concepts, i, j = np.intersect1d(ours, theirs, return_indices=True)
    for term, sense in zip(context.terms, senses, strict=True):
        of_any_sense = ancestors.values[ancestors.entries(vocabulary.senses[term])[1]]
        kept = np.isin(concepts, ancestors[sense]) | ~np.isin(concepts, of_any_sense)
        concepts, i, j = concepts[kept], i[kept], j[kept]
    ranked = concepts[largest(np.minimum(our_weights[i], their_weights[j]) * 1.0, None)]
    return (
        c
        for c in ranked[vocabulary.filter.allows(ranked)].tolist()
        if is_telling(context.lexicon, c)
    )


def _members(
    context: ReasonContext, concept: int, taken: list[tuple[Source, int, Feature]]
) -> Iterator[Feature]:
    """Several sources count being the concept, or one above it. That is listed once."""
    above = set(context.lexicon.names.take(context.lexicon.dag.ancestors[concept]))
    being: defaultdict[str, list[Feature]] = defaultdict(list)
    for source, number, feature in taken:
        if feature.key in above:
            being[feature.key].append(feature)
        else:
            yield source.with_evidence(context, feature, number)
    for key, own in being.items():
        weight, title = sum(feature.weight for feature in own), own[0].target
        yield Feature(f"the concept: {title}", INHERITANCE, weight, key=key, target=title)
