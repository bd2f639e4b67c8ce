"""What the two texts of a pair may mean, read together.

"Glasses" may be the plural of "glass" or a word of its own. A pair scores as its best two meanings,
each discounted by its salience.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from ifsm.base.arrays import Flags, Floats, Ints, Ragged, offsets_of, ratio, run_starts
from ifsm.base.errors import InputError
from ifsm.english.resolver import Reading, Resolver, pos_letter
from ifsm.hierarchy.dag import ROOT
from ifsm.lexicon.lexicon import POS_CODES, POS_LETTERS, Lexicon
from ifsm.lexicon.names import has_capital
from ifsm.measures.senses import PairMeasure, sense_pairs

UNKNOWN = -1
# From this many texts on, building dictionaries is quicker than searching for each.
MANY_TEXTS = 300
TEXTS_REMEMBERED = 1 << 14
TEXTS_THAT_REPAY_ARROW = 10_000
# Beside "leaf", "leaves" is no verb.
ONE_WORD_TWICE = 1e9
# "Hammer" and "wrench" are a little commoner as verbs, but far more alike as nouns.
LEAST_ODDS_OF_SECOND_POS = 0.02
POWER_OF_ODDS = 0.25

PartsOfSpeech = str | Sequence[str | None] | None


class Meaning(NamedTuple):
    term: int
    word: int | None = None
    """The word that was typed, unless the text names a synset."""
    uses: float = 1
    salience: float = 1
    is_remote: bool = False
    inflected: bool = False

    @classmethod
    def of(cls, term: int, lexicon: Lexicon) -> "Meaning":
        return cls(term, term - len(lexicon.dag) if term >= len(lexicon.dag) else None)


Meanings = dict[str, tuple[float, list[Meaning]]]
"""For some parts of speech: its plausibility, and the meanings in it."""


class Options(NamedTuple):
    """Every way to read each `pair`, the likeliest first. Each pair has at least one."""

    pair: Ints
    a: Ints
    b: Ints
    salience: Floats
    preference: Floats
    """Below 1 in the pair's second part of speech, which is taken only if it scores far better."""

    @property
    def known(self) -> Flags:
        return np.minimum(self.a, self.b) > UNKNOWN

    def scores(self, measure: PairMeasure) -> Floats:
        """Each option's, or NaN."""
        known, scores = self.known, np.full(len(self.pair), np.nan)
        scores[known] = measure(self.a[known], self.b[known])
        scores *= self.salience
        return scores

    def best_scores(self, measure: PairMeasure) -> Floats:
        """Each pair's, or NaN."""
        scores = self.scores(measure)
        return scores[self.best(scores)]

    def best(self, scores: Floats) -> Ints:
        """Each pair's option. Of equals, the first."""
        if len(self.pair) == len(starts := run_starts(self.pair)):
            return starts
        return np.lexsort((-np.nan_to_num(scores * self.preference, nan=-1), self.pair))[starts]


class Forms:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver, self._lexicon = resolver, resolver.lexicon
        self._concepts = len(self._lexicon.dag)
        self.find = lru_cache(TEXTS_REMEMBERED)(self._likeliest)

    def meanings(self, text: str) -> Meanings:
        resolver = self.resolver
        if named := resolver.concepts(text):
            return {POS_LETTERS[self._lexicon.pos[c]]: (p, [Meaning(c)]) for c, p in named}
        return {
            pos: (resolver.plausibility(readings), list(map(self._meaning, readings)))
            for pos, readings in resolver.readings(text).items()
        }

    def _meaning(self, reading: Reading) -> Meaning:
        word, uses, inflected, concept, salience, is_remote = reading
        return Meaning(concept or self._concepts + word, word, uses, salience, is_remote, inflected)

    def _likeliest(self, text: str, pos: str | None) -> int:
        """One text's likeliest term, or `UNKNOWN`."""
        return int(self.pairs([(text, text)], pos).a[0])

    def common_pos(self, texts: Sequence[str]) -> str | None:
        """The part of speech in which several texts are commonest together, if they share one."""
        each = [self.meanings(text) for text in texts]
        shared = [pos for pos in POS_CODES if all(pos in own for own in each)]
        return max(shared, key=lambda pos: sum(np.log(own[pos][0]) for own in each), default=None)

    def usable_pos(self, texts: Iterable[str], pos: str | None) -> str | None:
        """`pos`, or None if every text is a synset of another part of speech."""
        letter = pos_letter(pos)
        for text in texts if letter else ():
            named = self.resolver.concepts(text) if isinstance(text, str) else ()
            if len(named) != 1 or POS_LETTERS[self._lexicon.pos[named[0][0]]] == letter:
                return pos
        return None

    def check_pos(self, texts: Iterable[str], pos: str | None) -> None:
        if pos is not None and self.usable_pos(texts, pos) is None:
            raise InputError(
                f"The part of speech {pos!r} has no effect, because a synset has its own. "
                "Drop --pos, or give words."
            )

    def pairs(self, pairs: Iterable[Sequence[str]], pos: PartsOfSpeech) -> Options:
        """Without a part of speech, a pair takes the one in which both words are commonest, or
        the next if they are far more alike there.

        Words that have none in common each take their own commonest.
        """
        listed = list(pairs)
        allowed = _allowed_pos(pos, len(listed))
        if (named := self._as_synsets(listed)) is not None:
            ones = np.ones(len(listed))
            return Options(np.arange(len(listed)), named[::2], named[1::2], ones, ones)
        _require_pairs(listed)
        texts, numbers = _numbered(list(chain.from_iterable(listed)))
        meanings = list(map(self.meanings, texts))
        numbers = self._without_idle_capitals(texts, meanings, numbers)
        table = _Table(meanings)
        pair, cells, preference = table.chosen_cells(numbers, allowed, self.broader_spelling)
        row, first, second = sense_pairs(table.entries, *cells.T)
        a, b = self._as_one_word(table.terms[first], table.terms[second])
        return Options(
            pair[row], a, b, table.salience[first] * table.salience[second], preference[row]
        )

    def _as_synsets(self, pairs: list[Sequence[str]]) -> Ints | None:
        """The concepts, if a large batch has nothing but WordNet's own names of them."""
        if not pairs:
            return np.zeros(0, int)
        _require_pairs(pairs[:1])
        if 2 * len(pairs) < MANY_TEXTS or not self.resolver.concepts(next(iter(pairs[0]))):
            return None
        import pyarrow as pa

        from ifsm.base.arrow import positions

        # Reading the strings is most of the work, so it is done once, in Arrow.
        with suppress(pa.ArrowException, UnicodeError, TypeError):
            texts = pa.array(pairs, pa.list_(pa.large_string(), 2)).values
            found = positions(texts, self._lexicon.names)
            return found if (found > ROOT).all() else None
        return None

    def _without_idle_capitals(
        self, texts: list[str], meanings: list[Meanings], numbers: Ints
    ) -> Ints:
        """Beside "Chicken", "Turkey" has its capital from a list. Adds to `meanings`."""
        is_idle, plain = np.zeros(len(texts), bool), np.arange(len(texts))
        for number, text in enumerate(texts):
            if isinstance(text, str) and has_capital(text) and meanings[number]:
                found = [m for _, own in meanings[number].values() for m in own]
                likeliest = max(meanings[number].values(), key=lambda own: own[0])[1][0]
                is_idle[number] = self._is_common(likeliest)
                if any(map(self._is_common, found)) and (lower := self.meanings(text.lower())):
                    plain[number] = len(meanings)
                    meanings.append(meanings[number] | lower)
        is_beside_idle = is_idle[numbers[:, ::-1]] & (numbers != numbers[:, ::-1])
        return np.where(is_beside_idle, plain[numbers], numbers)

    def _is_common(self, meaning: Meaning) -> bool:
        word = meaning.term - self._concepts
        return word >= 0 and not self._lexicon.word_is_name[word]

    def _as_one_word(self, a: Ints, b: Ints) -> tuple[Ints, Ints]:
        """Beside "cheque", "check" is the same word."""
        return (
            np.where(self.broader_spelling[b] == a, b, a),
            np.where(self.broader_spelling[a] == b, a, b),
        )

    @cached_property
    def broader_spelling(self) -> Ints:
        """For "cheque" the term "check", and for most terms themselves. The last is `UNKNOWN`."""
        variants, size = self._lexicon.variants, self._concepts + len(self._lexicon.words)
        terms = np.append(np.arange(size), UNKNOWN)
        rarer, usual = (
            self._concepts + w[~variants.whole] for w in (variants.rarer, variants.usual)
        )
        terms[rarer] = usual
        return terms


class _Table:
    """The meanings of some texts, with a cell for each text and part of speech."""

    def __init__(self, meanings: list[Meanings]) -> None:
        nothing = 0.0, [Meaning(UNKNOWN)]
        cells = [own.get(pos, nothing) for own in meanings for pos in POS_CODES] + [nothing]
        flat = [meaning for _, own in cells for meaning in own]
        self.entries = Ragged(offsets_of([len(own) for _, own in cells]), np.arange(len(flat)))
        self.terms = np.array([meaning.term for meaning in flat])
        self.salience = np.array([meaning.salience for meaning in flat], float)
        first, shape = [own[0] for _, own in cells[:-1]], (len(meanings), len(POS_CODES))
        self._plausibility = np.array([own for own, _ in cells[:-1]], float).reshape(shape)
        self._likeliest = self.terms[self.entries.offsets[:-2]].reshape(shape)
        self._is_synset = np.array([m.word is None for m in first]).reshape(shape)
        self._is_remote = np.array([m.is_remote for m in first]).reshape(shape)

    def chosen_cells(
        self, numbers: Ints, allowed: Flags, broader_spelling: Ints
    ) -> tuple[Ints, Ints, Floats]:
        """One or two rows for each pair: its number, its two cells, and their preference."""
        # A synset has its part of speech in its name, unless it is written like "chase(3)".
        is_fixed = self._is_synset & ((self._plausibility > 0).sum(axis=1, keepdims=True) == 1)
        own = self._plausibility[numbers] * (allowed[:, None] | is_fixed[numbers])
        together = (own * ~self._is_remote[numbers]).prod(axis=1)
        terms = broader_spelling[self._likeliest][numbers]
        together[terms[:, 0] == terms[:, 1]] *= ONE_WORD_TWICE
        own = np.where(together.any(axis=1)[:, None, None], together[:, None], own)
        cells = numbers * len(POS_CODES) + own.argmax(axis=2)
        cells = np.where(own.any(axis=2), cells, len(self.entries) - 1)
        second = np.argsort(-together, axis=1, kind="stable")[:, 1]
        odds = ratio(together[np.arange(len(second)), second], together.max(axis=1))
        again = np.flatnonzero(odds >= LEAST_ODDS_OF_SECOND_POS)
        pair = np.append(np.arange(len(cells)), again)
        cells = np.concatenate([cells, numbers[again] * len(POS_CODES) + second[again, None]])
        preference = np.append(np.ones(len(second)), odds[again] ** POWER_OF_ODDS)
        order = np.argsort(pair, kind="stable")
        return pair[order], cells[order], preference[order]


def _require_pairs(pairs: list[Sequence[str]]) -> None:
    if set(map(len, pairs)) - {2} or str in set(map(type, pairs)):
        raise InputError('Give pairs of two words each, as in [("dog", "cat")].')


def _numbered(texts: list[str]) -> tuple[list[str], Ints]:
    """The distinct texts, and the numbers among them of each two texts."""
    if len(texts) >= TEXTS_THAT_REPAY_ARROW:
        import pyarrow as pa

        # Arrow takes only sound text, and a table's column may hold numbers too.
        with suppress(pa.ArrowException, UnicodeError):
            encoded = pa.array(texts, pa.large_string()).dictionary_encode(null_encoding="encode")
            return encoded.dictionary.to_pylist(), encoded.indices.to_numpy().reshape(-1, 2)
    numbers: dict[str, int] = {}
    numbered = np.array([numbers.setdefault(text, len(numbers)) for text in texts], int)
    return list(numbers), numbered.reshape(-1, 2)


def _allowed_pos(pos: PartsOfSpeech, pairs: int) -> Flags:
    given = [pos] if isinstance(pos, str) or not isinstance(pos, Iterable) else list(pos)
    if len(given) not in (1, pairs):
        raise InputError(f"There are {pairs} pairs but {len(given)} parts of speech.")
    allowed = [
        [letter in (None, other) for other in POS_CODES] for letter in map(pos_letter, given)
    ]
    return np.broadcast_to(
        np.array(allowed, bool).reshape(-1, len(POS_CODES)), (pairs, len(POS_CODES))
    )
