"""One sentence: how two terms are related, and the strongest evidence.

It states only what the lexicon, the text or a person says. A score alone tells how alike two
terms are, and not whether they are synonyms.
"""

from collections.abc import Sequence

import numpy as np

from ifsm.base.arrays import Flags
from ifsm.english.wording import wording_of
from ifsm.features.explanation import Feature
from ifsm.features.reasons import ReasonContext
from ifsm.lexicon.classes import is_telling
from ifsm.lexicon.lexicon import POS_CODES, Origin
from ifsm.model.explain.inherited import INHERITANCE, gist_of
from ifsm.model.parts import Parts
from ifsm.sources.usage import SPELT_ALIKE

STATED = {
    "synonym": "{a} and {b} are synonyms",
    "broader": "{b} is broader than {a}",
    "narrower": "{b} is narrower than {a}",
    "sibling": "{a} and {b} are different things of one kind",
    "opposite": "{a} and {b} are opposites",
    "related": "{a} and {b} are related",
}
# From each score up: of terms that the corpus's usage decides, and of any others.
DEGREES = (
    (0.3, "are used much alike", "are close in meaning"),
    (0.15, "are used partly alike", "are related in meaning"),
    (0.05, "are used a little alike", "are only loosely related"),
    (-1, "have little in common", "have little in common"),
)
# The part of the likeness that a reason needs, to stand for all.
LEAST_QUOTED = 0.08
STEPS_TO_CLASS = 2
USUAL_SENSE = 0.5


def summary_of(
    parts: Parts,
    context: ReasonContext,
    reasons: Sequence[Feature],
    by_usage: bool,
    relation: str | None,
) -> str:
    """`relation` is what a person or the entailment model takes the second to be to the first."""
    a, b = context.names
    if context.terms[0] == context.terms[1]:
        return f"Both are {a}, so they share every feature."
    score = sum(reason.weight for reason in reasons)
    degree = next(words[not by_usage] for least, *words in DEGREES if score >= least)
    known = STATED.get(relation or "", "").format(a=a, b=b) or _abbreviation(parts, context)
    # A person's "none" outweighs the lexicon, and so does a use of the corpus's own.
    known = known or ("" if relation else _in_lexicon(context, by_usage))
    least = LEAST_QUOTED * sum(max(reason.weight, 0) for reason in reasons)
    named = [
        own for own in reasons if own.key and own.weight > least and own.relation != SPELT_ALIKE
    ]
    if known:
        named = [reason for reason in named if reason.source != INHERITANCE]
    elif score < DEGREES[-2][0]:
        named = []
    said = known or f"{a} and {b} {degree}"
    return f"{said}; {_evidence(max(named, key=_strength))}." if named else f"{said}."


def _strength(reason: Feature) -> float:
    """What the sentence can quote of it."""
    if reason.source == INHERITANCE or not reason.members:
        return reason.weight
    return sum(member.weight for member in reason.members[: len(reason.words)])


def _evidence(reason: Feature) -> str:
    if reason.source == INHERITANCE or not reason.members:
        return reason.label + (
            f", such as {reason.words[0]}" if reason.words and not reason.example else ""
        )
    *others, last = (f'"{word}"' for word in reason.words)
    return f"{reason.relation} {', '.join(others)}{' and ' * bool(others)}{last}"


def _abbreviation(parts: Parts, context: ReasonContext) -> str:
    vocabulary = parts.vocabulary
    for short, long in (context.terms, context.terms[::-1]):
        word, written = short - vocabulary.concepts, vocabulary.written(long)
        expansion = parts.statistics.expansions[word] if word >= 0 else ""
        if expansion and wording_of(expansion).letters == wording_of(written).letters:
            return f"The text shortens {written} to {vocabulary.written(short)}"
    return ""


def _in_lexicon(context: ReasonContext, by_usage: bool) -> str:
    lexicon, vocabulary, senses = context.lexicon, context.vocabulary, context.senses[0]
    a, b = names = context.names
    source, target = lexicon.links.of_kind("antonym")
    usual = (vocabulary.senses[term][_is_usual(context, term)] for term in context.terms)
    ours, theirs = (np.append(own, sense) for own, sense in zip(usual, senses, strict=True))
    if (np.isin(source, ours) & np.isin(target, theirs)).any():
        return STATED["opposite"].format(a=a, b=b)
    if senses[0] == senses[1]:
        gist = gist_of(context, senses[0])
        return f'{a} and {b} can both mean "{gist}"' if gist else f"{a} and {b} name one concept"
    # Where a new word belongs is only a guess.
    if Origin.INFERRED in lexicon.origin[list(senses)]:
        return ""
    is_usual = senses[0] in ours[:-1] and senses[1] in theirs[:-1]
    is_verb = lexicon.pos[senses[0]] == POS_CODES["v"]
    for side in (side for side in (0, 1) if context.is_above(senses[side], senses)):
        below, how = names[1 - side], "a way to" if is_verb else "a kind of"
        how = "an instance of" if lexicon.instance[senses[1 - side]] else how
        return f"{'to ' * int(is_verb)}{below} {'is' if is_usual else 'can be'} {how} {names[side]}"
    ancestors, hops = lexicon.dag.ancestors, lexicon.dag.hops
    near = [ancestors[s][hops[ancestors.span(s)] <= STEPS_TO_CLASS].tolist() for s in senses]
    classes = [c for c in near[0] if c in near[1] and is_telling(lexicon, c)]
    if by_usage or not classes:
        return ""
    title = context.title(max(classes, key=lambda concept: lexicon.dag.information[concept]))
    kinds = "instances of" if lexicon.instance[list(senses)].all() else "kinds of"
    how = f"{'are both' if is_usual else 'can both be'} {'ways to' if is_verb else kinds}"
    return f"{a} and {b} {how} {title}" if context.may_show(title) and title not in names else ""


def _is_usual(context: ReasonContext, term: int) -> Flags:
    shares = context.vocabulary.sense_shares(term)
    return np.asarray(shares >= USUAL_SENSE * shares.max())
