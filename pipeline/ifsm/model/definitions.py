"""What a term means: in the user's words, the corpus's, or WordNet's, and else by an example."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ifsm.base.fitted import fitted, probability
from ifsm.english import definitions
from ifsm.english.definitions import Defining, Passage, defining, faults_as_example, is_whole
from ifsm.lexicon.lexicon import Origin
from ifsm.model.explain.explainer import definition_of
from ifsm.model.parts import Parts
from ifsm.store.arrays import Uses

# A sentence is taken for a definition if it is at least this likely to be one.
LEAST_CHANCE = 0.5
# A sure sense's definition is nearly always right, so a sentence needs more to take its place.
LEAST_CHANCE_BESIDE_LEXICON = 0.7
LEAST_CHANCE_AS_EXAMPLE = 0.2
MOST_USES_READ = 5_000
LONGEST_SENTENCE = 600


@dataclass(frozen=True)
class Definition:
    text: str
    source: str
    """The place in the corpus, or the name of the concept."""
    origin: str
    """user, corpus or wordnet; or example, for a sentence that only shows the term in use."""


class Definer:
    def __init__(self, parts: Parts, uses: Uses | None) -> None:
        self._vocabulary, self._statistics, self._uses = parts.vocabulary, parts.statistics, uses

    def define(self, term: int) -> Definition | None:
        vocabulary, concept = self._vocabulary, self._vocabulary.sure_concept(term)
        of_lexicon = None
        if concept is not None and (text := definition_of(vocabulary, concept)):
            is_users = vocabulary.lexicon.origin[concept] == Origin.USER
            of_lexicon = Definition(
                text, vocabulary.name(concept), "user" if is_users else "wordnet"
            )
        # A sample of general English defines nothing better than the dictionary does.
        if term < vocabulary.concepts or (
            of_lexicon and (of_lexicon.origin == "user" or vocabulary.is_general)
        ):
            return of_lexicon
        passages = list(self.passages(term))
        stated, chance = self._likeliest(passages)
        if chance >= (LEAST_CHANCE_BESIDE_LEXICON if of_lexicon else LEAST_CHANCE):
            return stated
        # A sentence that may be a definition shows more of a term than any other does.
        if stated and chance >= LEAST_CHANCE_AS_EXAMPLE and is_whole(stated.text):
            return of_lexicon or self._spelt_out(term) or replace(stated, origin="example")
        return of_lexicon or self._spelt_out(term) or self._example(passages)

    def passages(self, term: int) -> Iterator[tuple[Passage, int]]:
        """Each with its sentence's number. An acronym and its expansion have each other's."""
        if (table := self._uses) is None:
            return
        uses = np.concatenate([table.of_word[word] for word in self._same_words(term)])
        uses = np.sort(uses[~table.bound[uses]])[:MOST_USES_READ]
        numbers = table.sentences(uses)
        sentences, spans = self._statistics.sentences, (table.starts[uses], table.lengths[uses])
        for number, text, start, length in zip(
            numbers.tolist(), sentences.take(numbers), *(own.tolist() for own in spans), strict=True
        ):
            is_heading = length == len(text) and table.continues[number + 1 : number + 2].any()
            if len(text) <= LONGEST_SENTENCE:
                parts = text[:start], text[start : start + length], text[start + length :]
                yield Passage(*parts, sentences[number + 1] if is_heading else ""), number

    def candidates(self, passages: list[tuple[Passage, int]]) -> list[tuple[Defining, int]]:
        """A text mostly defines a term where it first brings it up."""
        found = [(own, number) for passage, number in passages if (own := defining(passage))]
        for rank, (own, _) in enumerate(found):
            own.signs["comes later"] = float(np.log1p(rank))
        return found

    def _likeliest(self, passages: list[tuple[Passage, int]]) -> tuple[Definition | None, float]:
        """The sentence that is likeliest to be a definition, and its chance."""
        if not (found := self.candidates(passages)):
            return None, 0
        signs = {
            name: np.array([own.signs[name] for own, _ in found]) for name in found[0][0].signs
        }
        chances = probability(_weights(), signs)
        best, number = found[int(chances.argmax())]
        source = self._statistics.sentence_sources[number]
        return Definition(best.text, source, "corpus"), float(chances.max())

    def _spelt_out(self, term: int) -> Definition | None:
        expansion = self._statistics.expansions[term - self._vocabulary.concepts]
        text = f"{self._vocabulary.written(term)} stands for {expansion}."
        return Definition(text, "", "corpus") if expansion else None

    def _example(self, passages: list[tuple[Passage, int]]) -> Definition | None:
        scored = ((faults_as_example(passage), number) for passage, number in passages)
        faults, number = min(scored, default=(np.inf, 0))
        if np.isinf(faults):
            return None
        texts = self._statistics.sentences, self._statistics.sentence_sources
        return Definition(texts[0][number], texts[1][number], "example")

    def _same_words(self, term: int) -> list[int]:
        vocabulary, lexicon = self._vocabulary, self._vocabulary.lexicon
        word = term - vocabulary.concepts
        usual = vocabulary.senses[term][vocabulary.sense_shares(term).argmax()]
        others = lexicon.words_of(lexicon.senses_of_concepts[usual]).tolist()
        long = {own: self._statistics.expansions[own] for own in others}
        written = {own: self._statistics.written[own] for own in others}
        same = (o for o in others if (long[o] or written[o]) == (long[word] or written[word]))
        return [word, *(own for own in same if own != word)]


@cache
def _weights() -> dict[str, float]:
    return fitted(definitions.__file__)["definition"]
