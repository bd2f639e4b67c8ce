"""A pair's reasons as steps that add up to its score, and open down to the sentences."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import accumulate, chain, groupby, islice
from operator import attrgetter
from typing import NamedTuple

from ifsm.base.errors import IfsmError
from ifsm.english.relations import CONJUNCT, context_key
from ifsm.features.explanation import Explanation, Feature
from ifsm.lexicon.combinations import HEAD
from ifsm.model.model import Model
from ifsm.sources.usage import LISTED_TOGETHER

OWN_FEATURES = 6


class Uses(NamedTuple):
    word: str
    pos: str
    feature: str
    number: int


class Step(NamedTuple):
    feature: Feature
    uses: list[Uses]
    """The corpus's words that have the feature. Each opens a concordance of that many lines."""
    members: list["Step"]
    start: float = 0
    """The sum of the steps before it."""


def steps_of(model: Model, explanation: Explanation) -> tuple[list[Step], dict[str, list[Step]]]:
    """The shared steps, and what is typical of each word."""
    study, vocabulary = model.study, model.parts.vocabulary

    @cache
    def words_of(text: str, pos: str) -> list[int]:
        """A feature may be inherited through a link from another part of speech."""
        found = []
        for own in dict.fromkeys(pos + "nvar") if study.has_sentences else ():
            with suppress(IfsmError):
                found.append(study.used_word(text, own))
        return found

    def uses_of(text: str, pos: str, key: str) -> Iterator[Uses]:
        for word in words_of(text, pos):
            with suppress(IfsmError):
                if count := study.count(study.finder.hits([word], key)):
                    yield Uses(text, vocabulary.pos(vocabulary.concepts + word), key, count)

    def step(feature: Feature, pos: str) -> Step:
        words = feature.words if feature.example and not feature.members else ()
        is_mutual = feature.relation == LISTED_TOGETHER
        keys = [context_key(CONJUNCT, HEAD, w) if is_mutual else feature.key for w in words[::-1]]
        found = (islice(uses_of(w, pos, key), 1) for w, key in zip(words, keys, strict=True))
        uses = list(dict.fromkeys(chain.from_iterable(found)))
        return Step(feature, uses, [step(member, pos) for member in feature.members])

    starts = accumulate((reason.weight for reason in explanation.shared), initial=0.0)
    steps = (step(reason, explanation.pos[0]) for reason in explanation.shared)
    pos_of = dict(zip((explanation.a, explanation.b), explanation.pos, strict=True))
    return [own._replace(start=start) for own, start in zip(steps, starts, strict=False)], {
        str(holder): [
            step(f, pos_of.get(str(holder), explanation.pos[0])) for f in islice(held, OWN_FEATURES)
        ]
        for holder, held in groupby(explanation.distinctive, attrgetter("holder"))
    }
