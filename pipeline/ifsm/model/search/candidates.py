"""The terms among which neighbours are sought."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ifsm.base.arrays import Flags, Floats, Ints
from ifsm.english.morphology import lemmas_of
from ifsm.lexicon.lexicon import POS_CODES
from ifsm.lexicon.names import PEOPLE, PLACES, mean_individuals
from ifsm.lookup.forms import Meaning
from ifsm.lookup.vocabulary import Vocabulary

FAMILIAR_FREQUENCY = 2
COMMON_FREQUENCY = 5
# So many names are read sooner if all words are first put in a dict.
SOUGHT_BEFORE_INDEX = 1_000


class Ambiguous(NamedTuple):
    """A row for each meaning of each `listed` word whose name is also another's form."""

    listed: Ints
    meant: Ints
    salience: Floats
    is_own: Flags
    """Whether it is the word itself, and what a reader would take the name for."""


class CandidateFilter(NamedTuple):
    """What decides the candidates for a query."""

    pos: str
    of_words: bool
    all_words: bool = False
    min_count: int | None = None
    lacks_names: bool = False


class Candidates:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._lexicon = vocabulary, vocabulary.lexicon
        self._is_general = vocabulary.is_general
        self.ambiguous = cache(self._ambiguous)
        self.forms = cache(self._forms)
        self._instances = cache(self._find_instances)

    def among(self, query: Meaning, all_words: bool, min_count: int | None) -> CandidateFilter:
        pos = self._vocabulary.pos(query.term)
        if query.word is None:
            return CandidateFilter(pos, of_words=False)
        is_general = self._is_general and not (min_count or all_words)
        return CandidateFilter(
            pos, True, all_words, min_count, is_general and self._is_common(query)
        )

    def members(self, among: CandidateFilter) -> Ints:
        """Words for a word, or synsets for a synset, in its part of speech.

        Unless `all_words`, they are the words that the corpus uses. With a general vocabulary
        they are the familiar words, and for a common word no names.
        """
        lexicon, frequency = self._lexicon, self._vocabulary.frequency
        if not among.of_words:
            return np.flatnonzero(lexicon.pos == POS_CODES[among.pos])
        chosen = lexicon.word_pos == POS_CODES[among.pos]
        if among.min_count:
            chosen &= frequency >= among.min_count
        elif not self._is_general and not among.all_words:
            chosen &= (frequency >= self._vocabulary.least_count) | self._own_terms
        elif not among.all_words:
            chosen &= self.familiar & ~(lexicon.word_is_name & among.lacks_names)
        return self._vocabulary.concepts + np.flatnonzero(chosen)

    def synonyms(self, query: Meaning, among: CandidateFilter) -> Ints:
        """An acronym's expansion, however rare, and the user's own synonyms that are in use."""
        vocabulary, lexicon = self._vocabulary, self._lexicon
        if self._is_general or not among.of_words or among.all_words or among.min_count:
            return np.zeros(0, int)
        usual = vocabulary.senses[query.term][vocabulary.sense_shares(query.term).argmax()]
        words = lexicon.words_of(lexicon.senses_of_concepts[usual])
        is_stated = lexicon.word_is_defined[words] | any(map(vocabulary.is_acronym, words.tolist()))
        return vocabulary.concepts + words[is_stated & (vocabulary.frequency[words] > 0)]

    def common(self, pos: str) -> Ints:
        """The words that the corpus uses often enough to suggest them."""
        lexicon, vocabulary = self._lexicon, self._vocabulary
        chosen = (vocabulary.frequency >= self._vocabulary.least_count) | self._own_terms
        if self._is_general:
            chosen = (vocabulary.frequency >= COMMON_FREQUENCY) & ~lexicon.word_is_name
        return vocabulary.concepts + np.flatnonzero(chosen & (lexicon.word_pos == POS_CODES[pos]))

    def without_instances(self, query: Meaning, terms: Ints) -> Ints:
        """A river is like a stream. The Tagus and its kind would crowd that out."""
        if self._is_common(query):
            lexicon, concepts = self._lexicon, self._vocabulary.senses[query.term]
            own = set(map(lexicon.supersense_of, concepts.tolist()))
            for kind in filter(own.intersection, (PEOPLE, PLACES)):
                terms = terms[~self._instances(kind)[terms]]
        return terms

    def _is_common(self, query: Meaning) -> bool:
        word = query.word if query.term >= self._vocabulary.concepts else None
        return word is not None and not self._lexicon.word_is_name[word]

    def _find_instances(self, kind: tuple[str, ...]) -> Flags:
        vocabulary, first = self._vocabulary, self._vocabulary.concepts
        in_use = vocabulary.frequency + self._lexicon.word_tag_counts > 0
        words = mean_individuals(
            self._lexicon, vocabulary.shares, kind, in_use, lambda w: vocabulary.name(first + w)
        )
        return np.append(np.zeros(first, bool), words)

    def meanings(self, term: int) -> list[Meaning]:
        """What a listed word's name would mean if it were typed."""
        vocabulary, word = self._vocabulary, term - self._vocabulary.concepts
        name = vocabulary.name(term)
        if not vocabulary.resolver.may_be_another(word, name):
            return [Meaning(term, word)]
        # Homographs of function words, such as "in" for the inch, rank last.
        found = vocabulary.forms.meanings(name).get(vocabulary.pos(term))
        return found[1] if found else [Meaning(term, word, is_remote=True)]

    @cached_property
    def familiar(self) -> Flags:
        uses = self._lexicon.word_tag_counts + self._vocabulary.frequency
        return self._own_terms | (uses >= FAMILIAR_FREQUENCY)

    @cached_property
    def _own_terms(self) -> Flags:
        """The user's terms, unless they are a whole thesaurus, mostly beside the point."""
        defined = self._lexicon.word_is_defined
        return np.zeros_like(defined) if self._lexicon.has_thesaurus else defined

    def _forms(self, term: int) -> tuple[int, ...]:
        """A word, with those that it inflects or is a spelling of."""
        vocabulary, lexicon, first = self._vocabulary, self._lexicon, self._vocabulary.concepts
        bases = lemmas_of(lexicon, lexicon.lemma(term - first), vocabulary.pos(term))
        return term, int(vocabulary.forms.broader_spelling[term]), *(first + w for w in bases)

    def _ambiguous(self, pos: str, all_words: bool) -> Ambiguous:
        vocabulary, lexicon = self._vocabulary, self._lexicon
        may_be_listed = all_words | (vocabulary.frequency > 0)
        may_be_listed |= self.familiar if self._is_general else self._own_terms
        words = np.flatnonzero(may_be_listed & (lexicon.word_pos == POS_CODES[pos]))
        terms = vocabulary.concepts + words[~vocabulary.are_plain(words, pos)]
        if len(terms) > SOUGHT_BEFORE_INDEX:
            _ = lexicon.word_ids
        rows = [
            (term, m.term, m.salience, m.word == term - vocabulary.concepts and not m.is_remote)
            for term in terms.tolist()
            if (found := self.meanings(term))[1:] or found[0].term != term or found[0].is_remote
            for m in found
        ]
        listed, meant, salience, is_own = np.array(rows, float).reshape(-1, 4).T
        return Ambiguous(listed.astype(int), meant.astype(int), salience, is_own.astype(bool))
