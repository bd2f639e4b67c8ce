"""Terms and their definitions, as a person's decisions leave them."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from ifsm.lexicon.lexicon import POS_CODES
from ifsm.lookup.forms import UNKNOWN
from ifsm.model.definitions import Definer, Definition
from ifsm.model.key_terms import USUAL_KINDS, Term, key_terms
from ifsm.model.links import NONE
from ifsm.model.parts import Parts
from ifsm.model.thesaurus.decisions import Decisions
from ifsm.store.arrays import KINDS


class Entries:
    def __init__(self, parts: Parts, definer: Definer, decisions: Decisions) -> None:
        self._parts, self._definer, self.decisions = parts, definer, decisions
        self.vocabulary = parts.vocabulary

    def with_decisions(self, decisions: Decisions) -> "Entries":
        other = Entries(self._parts, self._definer, decisions)
        other._listed = self._listed
        return other

    def key(self, number: int) -> str:
        return self.decisions.key(self.vocabulary.written(number))

    def are_parted(self, number: int, other: int) -> bool:
        """Whether a person has rejected the pair, or dropped one of them."""
        decisions = self.decisions
        return bool(decisions.rows) and decisions.rules_out(self.key(number), self.key(other))

    def key_terms(
        self,
        pos: str | None,
        min_count: int | None = None,
        offensive: bool = False,
        kinds: Collection[str] = USUAL_KINDS,
    ) -> Iterator[tuple[int, Term]]:
        for number, term in key_terms(self._parts, pos, min_count, offensive, kinds):
            if not self.decisions.rows:
                yield number, term
            elif self.key(number) not in self.decisions.dropped:
                yield number, self._corrected(term)

    def other_words(self, pos: str | None, min_count: int | None, offensive: bool) -> list[int]:
        """The corpus's common words that are listed as no kind of term."""
        vocabulary, lexicon = self.vocabulary, self.vocabulary.lexicon
        chosen = vocabulary.frequency >= max(vocabulary.least_count, min_count or 0)
        chosen &= lexicon.word_pos == POS_CODES[pos] if pos else True
        chosen[self._parts.statistics.key_terms.words] = False
        terms = vocabulary.concepts + np.flatnonzero(chosen & ~lexicon.word_is_name)
        return list((terms if offensive else terms[vocabulary.filter.allows(terms)]).tolist())

    def term(self, number: int, text: str = "") -> Term:
        """Any term, key or not. One that the model lacks has only its `text`."""
        if number in self._listed:
            return self._corrected(self._listed[number])
        vocabulary, pos, count = self.vocabulary, "n", 0
        if number != UNKNOWN:
            text, pos = vocabulary.written(number), vocabulary.pos(number)
            count = vocabulary.count(number) or 0
        return self._corrected(Term(text, pos, "phrase" if " " in text else "word", count, 0, None))

    def define(self, number: int, text: str = "") -> Definition | None:
        key = self.decisions.key(text) if number == UNKNOWN else self.key(number)
        if row := self.decisions.definitions.get(key):
            return Definition(row.definition, self.decisions.source(row), "user")
        is_absent = number == UNKNOWN or key in self.decisions.dropped
        return None if is_absent else self._definer.define(number)

    def find(self, text: str, pos: str | None) -> int:
        """A query's term. `UNKNOWN` if only the decisions have it."""
        text, decisions = self.decisions.spelling(text), self.decisions
        if isinstance(text, str) and decisions.number(text) == UNKNOWN:
            key = decisions.key(text)
            if any(
                key in own for own in (decisions.pairs, decisions.definitions, decisions.labels)
            ):
                return UNKNOWN
        return self.vocabulary.term(text, pos)

    @cached_property
    def _listed(self) -> dict[int, Term]:
        return dict(key_terms(self._parts, None, None, True, KINDS))

    def _corrected(self, term: Term) -> Term:
        key = self.decisions.key(term.term)
        label = row.label if (row := self.decisions.labels.get(key)) else term.term
        variants = [term.term, *term.variants]
        for row in self.decisions.spellings.get(key, ()):
            if row.relation == NONE:
                parted = {_marks(row.term), _marks(row.other)} - {_marks(term.term)}
                variants = [text for text in variants if _marks(text) not in parted]
            else:
                variants += [row.term, row.other]
        others = (text for text in dict.fromkeys(variants) if text != label)
        return replace(term, term=label, variants=tuple(others))


def spellings(term: Term, written: str) -> list[str]:
    """Its label, how it is `written`, and the variants that are not mere plurals or capitals."""
    found = [term.term] if written.lower() == term.term.lower() else [term.term, written]
    seen = {_marks(written)}
    for text in sorted(term.variants, key=lambda text: (len(text), not text.islower())):
        if _marks(text) not in seen and text.lower() != term.term.lower():
            found.append(text)
        seen.add(_marks(text))
    return found


def _marks(text: str) -> str:
    """Spaces, hyphens and accents: all that a plural or a capital leaves as it is."""
    return re.sub("[a-z0-9]", "", text.lower())
