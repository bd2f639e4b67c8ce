"""All that a model says about words in context, opened when it is first asked."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ifsm.model.context.disambiguation import Disambiguator
from ifsm.model.context.judgements import TaggedWord, TripleSenses
from ifsm.model.context.questions import Questions
from ifsm.model.context.terms import TermSpace
from ifsm.model.parts import Parts
from ifsm.store.knowledge import Knowledge

if TYPE_CHECKING:
    from ifsm.model.context.matches import Matcher
    from ifsm.store.stage_tables import Tables


class InContext:
    def __init__(self, parts: Parts, knowledge: Knowledge, tables: Callable[[], "Tables"]) -> None:
        """Few answers need the tables, whose libraries are slow to import."""
        self.space, self._tables = TermSpace(parts.vocabulary, knowledge), tables
        self.knowledge = knowledge
        self.questions = Questions(parts, self.space)
        self.disambiguator = Disambiguator(self.space)

    def readings(self, subject: str, verb: str, direct_object: str, top: int) -> list[TripleSenses]:
        given = {"subject": subject, "verb": verb, "object": direct_object}
        terms = {slot: self.questions.term(text, slot) for slot, text in given.items()}
        [score] = self.questions.scores({slot: np.array([t]) for slot, t in terms.items()}).tolist()
        found = []
        for concepts, probability, cues in self.disambiguator.of_triple([*terms.values()], top):
            first, second, third = map(self.space.vocabulary.name, concepts.tolist())
            evidence = self._matcher.matches(concepts)
            found.append(TripleSenses(first, second, third, probability, score, evidence, cues))
        return found

    def tag(self, text: str, parser: str) -> list[TaggedWord]:
        from ifsm.corpus.parsing.extraction import sentences_of

        [trees] = sentences_of([text], self.space.vocabulary.resolver, parser)
        return self.disambiguator.of_parsed(self.disambiguator.reader.parsed(trees))

    @cached_property
    def _matcher(self) -> "Matcher":
        from ifsm.model.context.matches import Matcher

        return Matcher(self.space, self._tables())
