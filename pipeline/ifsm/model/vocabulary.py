"""Terms: the words and concepts that a model knows, and which of them a query means."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, repeat

import numpy as np

from ifsm.base.arrays import Flags, Floats, Ints, Ragged
from ifsm.base.errors import InputError
from ifsm.lexicon.lexicon import POS_CODES, POS_LETTERS, Inventory, Origin
from ifsm.lexicon.morphology import lemmas_of
from ifsm.lexicon.resolver import Resolver, pos_letter
from ifsm.store.arrays import Statistics

UNKNOWN = -1
# From this many texts on, building dictionaries is quicker than searching for each.
MANY_TEXTS = 300
TEXTS_THAT_REPAY_ARROW = 10_000
FAMILIAR_FREQUENCY = 2

PartsOfSpeech = str | Sequence[str | None] | None


class Vocabulary:
    def __init__(self, inventory: Inventory, statistics: Statistics) -> None:
        self.lexicon, self.shares = inventory.lexicon, inventory.shares
        self.concepts = len(self.lexicon.dag)
        self.frequency, self._statistics = statistics.word_frequency, statistics
        self.is_of_user = bool(statistics.least_count[0])
        """Whether the corpus is the user's own, and not one of NLTK's."""
        self.resolver = Resolver(self.lexicon, self.frequency)

    def find(self, text: str, pos: str | None) -> int:
        """As `term`, but `UNKNOWN` in place of an error."""
        return int(self.pairs([(text, text)], pos)[0][0])

    def term(self, text: str, pos: str | None) -> int:
        """One text's term, in its commonest part of speech if none is given."""
        return self.pair(text, text, pos)[0]

    def pair(self, a: str, b: str, pos: str | None) -> tuple[int, int]:
        for text in (a, b):
            if not isinstance(text, str):
                raise InputError(f"{text!r} is not text. Give one word, phrase or synset.")
        terms = [int(term[0]) for term in self.pairs([(a, b)], pos)]
        for text, term in zip((a, b), terms, strict=True):
            if term == UNKNOWN:
                raise self.resolver.unknown(text, pos_letter(pos))
        return terms[0], terms[1]

    def pairs(self, pairs: Iterable[Sequence[str]], pos: PartsOfSpeech) -> tuple[Ints, Ints]:
        """The terms of each pair, or `UNKNOWN`.

        Without a part of speech, a pair takes the one in which both words are commonest. Words
        that have none in common each take their own commonest.
        """
        listed = list(pairs)
        if set(map(len, listed)) - {2} or str in set(map(type, listed)):
            raise InputError('Give pairs of two words each, as in [("dog", "cat")].')
        texts, numbers = _numbered(list(chain.from_iterable(listed)))
        concepts = np.full(len(texts), UNKNOWN)
        if len(texts) >= MANY_TEXTS:
            concepts[:] = list(map(self._concept_ids.get, texts, repeat(UNKNOWN)))
        terms = concepts[numbers].reshape(-1, 2)
        allowed = _allowed_pos(pos, len(listed))

        open_pairs = np.flatnonzero((terms[:, 0] == UNKNOWN) | (terms[:, 1] == UNKNOWN))
        unread, number = np.unique(numbers.reshape(-1, 2)[open_pairs], return_inverse=True)
        options, plausibility = self._readings([texts[index] for index in unread.tolist()])
        options, plausibility = options[number], plausibility[number]
        # A synset has its part of speech in its name.
        plausibility *= allowed[open_pairs, None] | (options < self.concepts)
        together = plausibility.prod(axis=1, keepdims=True)
        plausibility = np.where(together.any(axis=2, keepdims=True), together, plausibility)
        best = np.take_along_axis(options, plausibility.argmax(axis=2, keepdims=True), axis=2)
        terms[open_pairs] = np.where(plausibility.any(axis=2), best[..., 0], UNKNOWN)
        return terms[:, 0], terms[:, 1]

    @cached_property
    def senses(self) -> Ragged:
        """Each term's concepts. A concept has just itself."""
        words = self.lexicon.senses
        own = np.arange(self.concepts)
        return Ragged(np.append(own, self.concepts + words.offsets), np.append(own, words.values))

    def sense_shares(self, term: int) -> Floats:
        if term < self.concepts:
            return np.ones(1)
        return self.shares[self.lexicon.senses.span(term - self.concepts)]

    def name(self, term: int) -> str:
        if term < self.concepts:
            return self.lexicon.names[term]
        word = term - self.concepts
        return self._statistics.written[word].replace(" ", "_") or self.lexicon.spelling(word)

    def written(self, term: int) -> str:
        """The name as a text would have it: a phrase with spaces, an identifier with its "_"."""
        if term < self.concepts:
            return self.name(term)
        return self._statistics.written[term - self.concepts] or self.name(term).replace("_", " ")

    def count(self, term: int) -> int | None:
        """A word's uses in the corpus."""
        return None if term < self.concepts else int(self.frequency[term - self.concepts])

    def is_inferred(self, term: int) -> bool:
        """Whether only the corpus has it."""
        return bool(self.lexicon.origin[self.senses[term][0]] >= Origin.INFERRED)

    def pos(self, term: int) -> str:
        return POS_LETTERS[int(self.lexicon.pos[self.senses[term][0]])]

    def comparable(self, term: int, all_words: bool, min_count: int | None = None) -> Ints:
        """The terms of the same kind and part of speech, among which neighbours are sought.

        Unless `all_words`, they are the words that the user's corpus uses. With NLTK's corpora
        they are the familiar words, and for a common word no names.
        """
        lexicon, pos = self.lexicon, POS_CODES[self.pos(term)]
        if term < self.concepts:
            return np.flatnonzero(lexicon.pos == pos)
        word = term - self.concepts
        chosen = lexicon.word_pos == pos
        if least := min_count or (0 if all_words else self._statistics.least_count[0]):
            # An acronym's expansion may be rare.
            usual = self.senses[term][self.sense_shares(term).argmax()]
            also = self._own_terms.copy()
            synonyms = (
                np.searchsorted(
                    lexicon.senses.offsets, np.flatnonzero(lexicon.senses.values == usual), "right"
                )
                - 1
            )
            also[synonyms] |= self.frequency[synonyms] > 0
            chosen &= (self.frequency >= least) | (also & (min_count is None))
        elif not all_words:
            chosen &= self._familiar & (~lexicon.word_is_name | lexicon.word_is_name[word])
        return self.concepts + np.flatnonzero(chosen)

    def are_forms_of_one_word(self, a: int, b: int) -> bool:
        """Whether one is an inflection of the other that WordNet lists apart, like "men"."""
        if a < self.concepts or b < self.concepts:
            return False
        lexicon, pos, words = self.lexicon, self.pos(a), (a - self.concepts, b - self.concepts)
        return any(x in lemmas_of(lexicon, lexicon.lemma(y), pos) for x, y in (words, words[::-1]))

    @cached_property
    def _familiar(self) -> Flags:
        return self._own_terms | (
            self.lexicon.word_tag_counts + self.frequency >= FAMILIAR_FREQUENCY
        )

    @cached_property
    def _own_terms(self) -> Flags:
        """The user's terms, unless they are a whole thesaurus, mostly beside the point."""
        defined = self.lexicon.word_is_defined
        return np.zeros_like(defined) if self.lexicon.has_thesaurus else defined

    @cached_property
    def _concept_ids(self) -> dict[str, int]:
        return {name: concept for concept, name in enumerate(self.lexicon.names) if name}

    def _readings(self, texts: list[str]) -> tuple[Ints, Floats]:
        """For each text and part of speech, the term that it would be, and how plausibly."""
        lexicon = self.lexicon
        if len(texts) >= MANY_TEXTS:
            lexicon.index_words()
        terms = np.full((len(texts), len(POS_CODES)), UNKNOWN)
        plausibility = np.zeros(terms.shape)
        for row, text in enumerate(texts):
            if (concept := self.resolver.concept(text)) is not None:
                cell = row, lexicon.pos[concept]
                terms[cell], plausibility[cell] = concept, 1
                continue
            for pos, reading in self.resolver.readings(text).items():
                cell = row, POS_CODES[pos]
                terms[cell], plausibility[cell] = self.concepts + reading.word, reading.plausibility
        return terms, plausibility


def _numbered(texts: list[str]) -> tuple[list[str], Ints]:
    """The distinct texts, and the number of each text among them."""
    if len(texts) >= TEXTS_THAT_REPAY_ARROW:
        import pyarrow as pa

        # Arrow takes only sound text, and a table's column may hold numbers too.
        with suppress(pa.ArrowException, UnicodeError):
            encoded = pa.array(texts, pa.large_string()).dictionary_encode(null_encoding="encode")
            return encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
    numbers: dict[str, int] = {}
    numbered = np.array([numbers.setdefault(text, len(numbers)) for text in texts], int)
    return list(numbers), numbered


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
