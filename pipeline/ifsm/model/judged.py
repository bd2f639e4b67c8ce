"""The measure `judged`: one regression over the `ifsm` score, the encoder and the judge."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from ifsm.base.arrays import Floats, Ints
from ifsm.base.errors import InputError
from ifsm.base.fitted import fitted, log_odds
from ifsm.english.statements import bare_assertion
from ifsm.features.scoring import Scorer
from ifsm.lookup.vocabulary import Vocabulary
from ifsm.measures.senses import PairMeasure
from ifsm.neural import encoder, judge, vectors
from ifsm.sources.registry import USAGE
from ifsm.sources.usage import Usage

FEATURES, COSINE, JUDGE = "features", "cosine", "judge"
OF_VERBS = ", of verbs"
PAIRS_AT_ONCE = 30_000


@dataclass(frozen=True)
class JudgedMeasure:
    vocabulary: Vocabulary
    scorer: Scorer
    plain: PairMeasure
    text_of: Callable[[int], str]
    judge_name: str
    encoder_name: str

    def __post_init__(self) -> None:
        if not self.judge_name:
            raise InputError(
                f"The measure judged needs the entailment model, but {judge.KEY} is empty in this "
                "model's config. Run again with it set, or use another measure."
            )

    def scores(self, a: Ints, b: Ints) -> Floats:
        found = np.ones(len(a))
        for start in range(0, len(a), PAIRS_AT_ONCE):
            some = slice(start, start + PAIRS_AT_ONCE)
            found[some] = np.clip(sum(self.shares(a[some], b[some]).values()), 0, 1)
        # The order of a sum, and so its last digit, depends on the batch.
        return found.round(10)

    def shares(self, a: Ints, b: Ints) -> dict[str, Floats]:
        """The root of each pair's `ifsm` score, and how far each model corrects that."""
        a, b, weights = np.minimum(a, b), np.maximum(a, b), _weights()
        signs, heeded = self.signs(a, b), self._heeded(a, b)
        correction = log_odds(weights, signs).clip(0, 1) - signs[FEATURES]
        by_cosine = sum(weights[name] * signs[name] for name in (COSINE, COSINE + OF_VERBS))
        return {
            FEATURES: signs[FEATURES],
            COSINE: heeded * by_cosine,
            JUDGE: heeded * (correction - by_cosine),
        }

    def signs(self, a: Ints, b: Ints) -> dict[str, Floats]:
        terms, place = np.unique(np.append(a, b), return_inverse=True)
        texts, letters = (
            list(map(of, terms.tolist())) for of in (self.text_of, self.vocabulary.pos)
        )
        own: Floats = np.zeros((len(texts), 1))
        if self.encoder_name:
            own = vectors.restored(vectors.remembered(encoder.locate(self.encoder_name), texts))
        (first, second), read = np.split(place, 2), list(map(bare_assertion, texts, letters))
        pairs = [(read[i], read[j]) for i, j in zip(place, np.append(second, first), strict=True)]
        of_judge = judge.judged(judge.locate(self.judge_name), pairs).signs()
        signs = {
            FEATURES: np.sqrt(self.plain(a, b)),
            COSINE: (own[first] * own[second]).sum(axis=1, dtype=float),
            **{
                name: both.reshape(2, -1).mean(axis=0, dtype=float)
                for name, both in of_judge.items()
            },
        }
        verbs = (np.array(letters)[place] == "v").reshape(2, -1).all(axis=0) * 1.0
        few = (name for name in signs if not name.startswith(judge.STATE))
        return signs | {name + OF_VERBS: verbs * signs[name] for name in few} | {"verbs": verbs}

    def _heeded(self, a: Ints, b: Ints) -> Floats:
        """From 0 to 1. The models read the words, not how a corpus or a synset means them."""
        usage, found = self.scorer.sources.get(USAGE), np.ones(len(a))
        if isinstance(usage, Usage) and not self.vocabulary.is_general:
            found *= usage.everydayness(a, b)
        pairs = zip(map(self.text_of, a.tolist()), map(self.text_of, b.tolist()), strict=True)
        return np.where([x.lower() == y.lower() for x, y in pairs], 0, found)


@cache
def _weights() -> Mapping[str, float]:
    return fitted(__file__)["judged"]
