"""Terms: the words and concepts that a model knows, and which of them a query means."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from textwrap import shorten

import numpy as np

from ifsm.base.arrays import Flags, Floats, Ints, Ragged, ratio, run_starts
from ifsm.base.errors import InputError
from ifsm.english.function_words import FUNCTION_WORDS
from ifsm.english.morphology import look_inflected
from ifsm.english.offensive.filter import OffensiveFilter
from ifsm.english.resolver import Resolver, pos_letter
from ifsm.lexicon.lexicon import POS_LETTERS, Inventory, Origin, Register
from ifsm.lexicon.titles import concept_name
from ifsm.lookup.forms import UNKNOWN, Forms, Meaning, PartsOfSpeech
from ifsm.store.arrays import Statistics

LONGEST_EXAMPLE = 400
NEARLY_ALL = 0.9
# Beside a sure sense, a doubtful one has less than this part of its share.
LEAST_STATED_SHARE = 0.05


class Vocabulary:
    def __init__(self, inventory: Inventory, statistics: Statistics, is_general: bool) -> None:
        self.lexicon, self.shares = inventory.lexicon, inventory.shares
        self.concepts = len(self.lexicon.dag)
        self.frequency, self._statistics = statistics.word_frequency, statistics
        self.is_general = is_general
        """Whether the corpus is only a sample of English, whose own words are beside the point."""
        self.least_count = int(statistics.least_count[0])
        self.filter = OffensiveFilter(self.lexicon)
        self.resolver = Resolver(
            self.lexicon, self.frequency, self.shares, statistics.spellings, is_general
        )
        self.forms = Forms(self.resolver)

    def find(self, text: str, pos: str | None) -> int:
        """As `term`, but `UNKNOWN` in place of an error."""
        return int(self.pairs([(text, text)], pos)[0][0])

    def term(self, text: str, pos: str | None) -> int:
        """One text's likeliest term, in its commonest part of speech if none is given."""
        if not isinstance(text, str):
            raise InputError(f"{text!r} is not text. Give one word, phrase or synset.")
        self.forms.check_pos([text], pos)
        if (term := self.find(text, pos)) == UNKNOWN:
            raise self.resolver.unknown(text, pos_letter(pos))
        return term

    def find_word(self, text: str, pos: str | None) -> int:
        """As `find`, but a spelling that picks one sense, as "March" does, gives its word."""
        term = self.find(text, pos)
        word = self.meanings(text, pos)[0].word if UNKNOWN != term < self.concepts else None
        return term if word is None else self.concepts + word

    def meanings(self, text: str, pos: str | None) -> list[Meaning]:
        """All that one text may mean in that part of speech, the likeliest first."""
        letter = self.pos(self.term(text, pos))
        return self.forms.meanings(text)[letter][1]

    def pairs(self, pairs: Iterable[Sequence[str]], pos: PartsOfSpeech) -> tuple[Ints, Ints]:
        """The likeliest terms of each pair, or `UNKNOWN`."""
        found = self.forms.pairs(pairs, pos)
        first = run_starts(found.pair)
        return found.a[first], found.b[first]

    @cached_property
    def senses(self) -> Ragged:
        """Each term's concepts, without a neutral word's insults. A concept has just itself."""
        words, own = self.lexicon.senses.only(self.is_meant), np.arange(self.concepts)
        return Ragged(np.append(own, self.concepts + words.offsets), np.append(own, words.values))

    @cached_property
    def term_shares(self) -> Floats:
        """For each value of `senses`."""
        of_words = self.shares[self.is_meant]
        return self.senses.normalised(np.append(np.ones(self.concepts), of_words))

    def sense_shares(self, term: int) -> Floats:
        if term < self.concepts:
            return np.ones(1)
        span = self.lexicon.senses.span(term - self.concepts)
        shares = self.shares[span][self.is_meant[span]]
        return ratio(shares, shares.sum())

    @cached_property
    def is_meant(self) -> Flags:
        """For each of the lexicon's senses, whether it is part of what its word means."""
        meant: Flags = self.lexicon.register != Register.INSULT
        return meant

    def name(self, term: int) -> str:
        if term < self.concepts:
            return concept_name(self.lexicon, term)
        word = term - self.concepts
        return self._as_in_corpus(word).replace(" ", "_") or self.lexicon.spelling(word)

    def written(self, term: int) -> str:
        """The name as a text would have it: a phrase with spaces, an identifier with its "_"."""
        if term < self.concepts:
            return self.name(term)
        return self._as_in_corpus(term - self.concepts) or self.name(term).replace("_", " ")

    def _as_in_corpus(self, word: int) -> str:
        """In general English, "turkey" is the bird, however often a corpus names the country."""
        is_general = self.is_general and not self.is_inferred(self.concepts + word)
        return "" if is_general else self._statistics.written[word]

    def are_plain(self, words: Ints, pos: str) -> Flags:
        """Quickly, most of the words whose name can be read in no other way."""
        lemmas, is_name = (
            list(self.lexicon.words.take(words).without_last(2)),
            self.lexicon.word_is_name[words],
        )
        written = zip(self._statistics.written.take(words), is_name.tolist(), strict=True)
        names = ((text.lower() if named else text).replace(" ", "_") for text, named in written)
        plain: Flags = self.resolver.usual_spelling[words] == words
        plain &= ~np.array(look_inflected(self.lexicon, lemmas, pos), bool)
        as_listed = zip(names, lemmas, strict=True)
        plain &= np.array(
            [n in ("", own) and own not in FUNCTION_WORDS for n, own in as_listed], bool
        )
        return plain

    def sentence(self, number: int) -> tuple[str, str] | tuple[None, None]:
        """Its text and its source, unless the model was exported without them."""
        statistics = self._statistics
        if not len(statistics.sentences):
            return None, None
        text = shorten(statistics.sentences[number], LONGEST_EXAMPLE, placeholder="...")
        return text, statistics.sentence_sources[number]

    def count(self, term: int) -> int | None:
        """A word's uses in the corpus."""
        return None if term < self.concepts else int(self.frequency[term - self.concepts])

    def sure_concept(self, term: int) -> int | None:
        """Its commonest sense, if that may be stated as what the corpus means by it.

        Where a corpus's senses are judged, a word without a sure one has a sense of its own. A
        word with too few uses to judge has only a sense that is nearly its only one.
        """
        shares = self.sense_shares(term)
        is_rare = term >= self.concepts and self.frequency[term - self.concepts] < self.least_count
        is_open = is_rare and not self._is_as_in_general(term) and shares.max() < NEARLY_ALL
        return None if is_open else int(self.senses[term][shares.argmax()])

    def may_be_stated(self, term: int) -> Flags:
        """For each of its senses, whether a reason may rest on it."""
        shares, concepts = self.sense_shares(term), self.senses[term]
        if self.lexicon.origin[concepts[shares.argmax()]] == Origin.OWN:
            return np.asarray(shares == shares.max())
        return shares >= (0 if self._is_as_in_general(term) else LEAST_STATED_SHARE * shares.max())

    def _is_as_in_general(self, term: int) -> bool:
        """A corpus cannot mean anything else by a word that it never uses."""
        return self.is_general or not self.count(term)

    def is_acronym(self, word: int) -> bool:
        """Whether the corpus spells it out."""
        return bool(self._statistics.expansions[word])

    def is_inferred(self, term: int) -> bool:
        """Whether only the corpus has it."""
        return bool(self.lexicon.origin[self._first_concept(term)] >= Origin.INFERRED)

    def pos(self, term: int) -> str:
        return POS_LETTERS[int(self.lexicon.pos[self._first_concept(term)])]

    def _first_concept(self, term: int) -> int:
        return term if term < self.concepts else int(self.lexicon.senses[term - self.concepts][0])
