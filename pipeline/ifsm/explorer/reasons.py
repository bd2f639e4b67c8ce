"""A pair's score as steps that add up to it, each with the sentences that show it."""

from heapq import nlargest
from itertools import groupby, islice
from operator import attrgetter, itemgetter
from typing import NamedTuple

from ifsm.base.errors import IfsmError
from ifsm.english.relations import CONJUNCT, ENDS_IN, STARTS_WITH, context_key
from ifsm.features.explanation import Explanation, Feature
from ifsm.features.scoring import DEDUCTIONS
from ifsm.lexicon.combinations import HEAD
from ifsm.model.model import Model
from ifsm.sources.usage import LISTED_TOGETHER

REASONS = 12
OWN_FEATURES = 6
LEAST_SHOWN = 0.0005


class Step(NamedTuple):
    label: str
    source: str
    weight: float
    start: float = 0
    """The sum of the steps before it."""
    feature: Feature | None = None
    uses: tuple[tuple[str, str, str, int], ...] = ()
    """The corpus's words that have the feature: each with its part of speech, key and count."""
    pieces: tuple[str, str, str] | None = None
    """The label, split around the word that it names."""


def steps_of(model: Model, explanation: Explanation) -> tuple[list[Step], dict[str, list[Step]]]:
    """The shared steps, and each word's own features."""

    def step(feature: Feature, pos: str) -> Step:
        words, uses = feature.words if feature.example else (), list[tuple[str, str, str, int]]()
        is_mutual = feature.relation == LISTED_TOGETHER
        keys = [context_key(CONJUNCT, HEAD, w) if is_mutual else feature.key for w in words[::-1]]
        for word, key in zip(words, keys, strict=True):
            # A feature may be inherited through a link from another part of speech.
            counts = ((own, _count(model, word, own, key)) for own in dict.fromkeys(pos + "nvar"))
            uses += [
                (word, own, key, count) for own, count in islice(filter(itemgetter(1), counts), 1)
            ]
        pieces = _around_word(model, feature)
        return Step(feature.label, feature.source, feature.weight, 0, feature, tuple(uses), pieces)

    steps = [step(feature, explanation.pos[0]) for feature in explanation.shared[:REASONS]]
    deducted = [Step(label, n, explanation.shares.get(n, 0)) for n, label in DEDUCTIONS.items()]
    rest = explanation.score - sum(own.weight for own in (*steps, *deducted))
    sums = [
        Step("all other shared features" if steps else "many faint features", "", rest),
        *deducted,
    ]
    steps += [own for own in sums if abs(own.weight) >= LEAST_SHOWN]
    placed = [own._replace(start=sum(s.weight for s in steps[:n])) for n, own in enumerate(steps)]
    pos_of = dict(zip((explanation.a, explanation.b), explanation.pos, strict=True))
    return placed, {
        str(holder): [
            step(f, pos_of.get(str(holder), explanation.pos[0]))
            for f in nlargest(OWN_FEATURES, held, attrgetter("weight"))
        ]
        for holder, held in groupby(explanation.distinctive, attrgetter("holder"))
    }


def _count(model: Model, word: str, pos: str, feature: str) -> int:
    try:
        return model.study.count(model.study.hits(word, pos, feature=feature)[1])
    except IfsmError:  # The corpus lacks the word, or the model its sentences.
        return 0


def _around_word(model: Model, feature: Feature) -> tuple[str, str, str] | None:
    if feature.relation in (STARTS_WITH, ENDS_IN) or feature.target not in model:
        return None
    before, word, after = feature.label.rpartition(feature.target)
    return (before, word, after) if word else None
