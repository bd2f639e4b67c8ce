"""Questions of plausibility: about given words, about lists of them, and about an open slot."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ifsm.base.arrays import Floats, Ints, largest
from ifsm.base.errors import InputError, UnknownTermError
from ifsm.files.frames import is_frame
from ifsm.lexicon.lexicon import PARTS_OF_SPEECH, POS_CODES
from ifsm.model.classes import class_titles
from ifsm.model.context.plausibility import ROLES, Judge, Judgement
from ifsm.model.context.results import Filler, Part, Plausibility, Support
from ifsm.model.context.support import PairEvidence
from ifsm.model.context.terms import TermSpace
from ifsm.model.forms import UNKNOWN, Meaning
from ifsm.model.parts import Parts

OPEN = "?"
POS_OF_SLOT = {"subject": "n", "verb": "v", "object": "n", "adjective": "a", "noun": "n"}
PREDICATE_OF = {"subject": "verb", "object": "verb", "noun": "adjective"}
# What a single word leaves open.
OPPOSITE = {
    "verb": ("subject", "object"),
    "subject": ("verb",),
    "object": ("verb",),
    "adjective": ("noun",),
    "noun": ("adjective",),
}
USAGE = "Give a verb with a subject, an object or both; or an adjective with a noun."
# An open slot is tried with this many words that are seen there, and as many that are like them.
CANDIDATES = 200
FILLERS_CLASSED = 60
LIKELY = 0.5


class Questions:
    def __init__(self, parts: Parts, space: TermSpace) -> None:
        self._parts, self._space, self._vocabulary = parts, space, parts.vocabulary
        self.judge = Judge(space, parts.measure("ifsm"))

    def answer(
        self, given: Mapping[str, Any], top: int, offensive: bool
    ) -> float | Floats | list[Filler]:
        slots = _slots(given)
        if lists := {s: _listed(own, s) for s, own in slots.items() if _is_list(own)}:
            return self._batch(slots | lists, set(map(len, lists.values())))
        terms = {slot: self.term(text, slot) for slot, text in slots.items() if text != OPEN}
        if not (wanted := _open_slots(slots)):
            return float(self.scores({slot: np.array([term]) for slot, term in terms.items()})[0])
        return [filler for slot in wanted for filler in self._fillers(terms, slot, top, offensive)]

    def explain(self, given: Mapping[str, Any]) -> Plausibility:
        slots = _slots(given)
        if _open_slots(slots):
            raise InputError(f"Evidence is for a whole combination. {USAGE}")
        terms = {slot: self.term(text, slot) for slot, text in slots.items()}
        judged, parts = self.judged({slot: np.array([t]) for slot, t in terms.items()}), []
        for pair, own in judged.parts.items():
            score = float(own.plausibility[0])
            a, b = (terms[slot] for slot in pair)
            if noun := next((s for s in pair if PREDICATE_OF.get(s) in pair), None):
                role, predicate = ROLES[noun], terms[PREDICATE_OF[noun]]
                evidence = list(PairEvidence(self._parts, self.judge, role, predicate, terms[noun]))
                row = self.judge.rows(role, np.array([predicate]), np.array([terms[noun]]))[0]
                uses: int | None = int(self._space.combinations.totals[row[0]])
            else:
                uses = None
                evidence = [Support("of one topic in WordNet's entries", (), 0)] * (score >= LIKELY)
            names = self._vocabulary.written(a), self._vocabulary.written(b)
            parts.append(Part(pair, names, score, evidence, uses))
        return Plausibility(float(judged.plausibility[0]), parts, float(np.min(judged.order)))

    def term(self, text: str, slot: str) -> int:
        vocabulary, pos = self._vocabulary, POS_OF_SLOT[slot]
        if isinstance(text, str) and not text.strip():
            raise InputError(f"The {slot} is empty. Give a word, or {OPEN!r} for the likeliest.")
        term = vocabulary.find(text, pos) if isinstance(text, str) else UNKNOWN
        if term == UNKNOWN:
            term = vocabulary.term(text, None if vocabulary.resolver.readings(text) else pos)
        if vocabulary.pos(term) != pos:
            raise UnknownTermError(
                f"{text!r} has the wrong part of speech: the {slot} must be one of the model's "
                f"{PARTS_OF_SPEECH[pos]}s."
            )
        return term

    def judged(self, terms: Mapping[str, Ints]) -> Judgement:
        parts = {}
        for slot in filter(terms.__contains__, PREDICATE_OF):
            head = PREDICATE_OF[slot]
            pair = (slot, head) if slot == "subject" else (head, slot)
            parts[pair] = self.judge.pairs(ROLES[slot], terms[head], terms[slot])
        if len(parts) == 1:
            return Judgement(parts)
        verb, first, second = terms["verb"], terms["subject"], terms["object"]
        parts["subject", "object"] = self.judge.together(verb, first, second)
        swapped = {"subject": second, "object": first}
        return Judgement(parts, [self.judge.pairs(ROLES[s], verb, n) for s, n in swapped.items()])

    def scores(self, terms: Mapping[str, Ints]) -> Floats:
        return self.judged(terms).plausibility

    def _batch(self, slots: Mapping[str, Any], sizes: set[int]) -> Floats:
        if len(sizes) > 1:
            raise InputError(
                f"The lists have {min(sizes)} and {max(sizes)} words. Make them equally long."
            )
        if len(slots) == 1 or any(isinstance(own, str) and own == OPEN for own in slots.values()):
            raise InputError(f"A list of words needs a whole combination. {USAGE}")
        size = sizes.pop()
        terms = {
            slot: self.terms(own, slot) if _is_list(own) else np.full(size, self.term(own, slot))
            for slot, own in slots.items()
        }
        known = np.all([own != UNKNOWN for own in terms.values()], axis=0)
        scores = np.full(size, np.nan)
        scores[known] = self.scores({slot: own[known] for slot, own in terms.items()})
        return scores

    def terms(self, texts: list[str], slot: str) -> Ints:
        """`UNKNOWN` for each text that cannot fill the slot."""
        pos = POS_OF_SLOT[slot]
        terms = self._vocabulary.pairs([(text, text) for text in texts], pos)[0]
        wrong = [t for t in set(terms.tolist()) - {UNKNOWN} if self._vocabulary.pos(t) != pos]
        return np.where(np.isin(terms, wrong), UNKNOWN, terms)

    def _fillers(
        self, given: Mapping[str, int], slot: str, top: int, offensive: bool
    ) -> list[Filler]:
        vocabulary, corpus = self._vocabulary, self._space.combinations
        # The words that the slot is linked to, with the role of the pair's noun.
        beside = {s: ROLES[s] for s in given if PREDICATE_OF.get(s) == slot}
        beside = beside or {PREDICATE_OF[slot]: ROLES[slot]}
        rows = [
            self.judge.rows(role, *[np.array([given[other]])] * 2)[other in PREDICATE_OF]
            for other, role in beside.items()
        ]
        terms = self._candidates(given, slot, np.concatenate(rows), max(top, CANDIDATES))
        terms = self._suggested(terms, given.values(), offensive)
        columns = {other: np.full(len(terms), term) for other, term in given.items()}
        scores = self.scores(columns | {slot: terms})
        best = largest(scores, max(top, FILLERS_CLASSED))
        terms, scores = terms[best], scores[best]
        counts = corpus.count(np.repeat(rows[-1], len(terms)), terms - vocabulary.concepts)
        kinds = class_titles(self._parts, terms, scores)
        columns_shown = (
            map(vocabulary.written, terms.tolist()),
            scores.tolist(),
            counts.tolist(),
            kinds,
        )
        return [Filler(slot, *row) for row in zip(*columns_shown, strict=True)][:top]

    def _suggested(self, terms: Ints, given: Iterable[int], offensive: bool) -> Ints:
        vocabulary, candidates = self._vocabulary, self._parts.candidates
        if not vocabulary.is_of_user:  # The people in its stories are no part of general English.
            written = self._parts.statistics.written.take(terms - vocabulary.concepts)
            terms = terms[[not text[:1].isupper() for text in written]]
        lemmas = self._space.dictionary.usual_word
        for term in given:
            [word] = self._space.words(np.array([term])).tolist()
            terms = terms[lemmas[terms - vocabulary.concepts] != lemmas[word]]
            if not offensive:
                terms = candidates.decent(Meaning(term, word), terms)
                words = (terms - vocabulary.concepts).tolist()
                terms = terms[[candidates.identities.may_suggest(word, own) for own in words]]
        return terms

    def _candidates(self, given: Mapping[str, int], slot: str, rows: Ints, count: int) -> Ints:
        """The words seen in the slot, and those nearest in topic to them and to the given words."""
        space, vocabulary, corpus = self._space, self._vocabulary, self._space.combinations
        seen = vocabulary.concepts + corpus.partners.values[corpus.commonest(rows, count)[1]]
        seen = seen[
            space.lexicon.word_pos[seen - vocabulary.concepts] == POS_CODES[POS_OF_SLOT[slot]]
        ]
        pool = np.union1d(seen, self._parts.candidates.common(POS_OF_SLOT[slot]))
        topic = space.vectors(np.array(list(given.values()))).mean(axis=0)
        topic += space.vectors(seen).sum(axis=0) / (len(seen) + 1)
        return np.union1d(seen, pool[largest(space.vectors(pool) @ topic, count)])


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _listed(words: Any, slot: str) -> list[Any]:
    if is_frame(words) or any(map(_is_list, listed := list(words))):
        raise InputError(f"The {slot} is a table. Give one column of it, or a list of words.")
    return listed


def _slots(given: Mapping[str, Any]) -> dict[str, Any]:
    slots = {slot: own for slot, own in given.items() if own is not None}
    if not slots or (slots.keys() & {"adjective", "noun"} and slots.keys() - {"adjective", "noun"}):
        raise InputError(USAGE)
    return {"verb": OPEN, **slots} if slots.keys() == {"subject", "object"} else slots


def _open_slots(slots: Mapping[str, Any]) -> tuple[str, ...]:
    marked = tuple(slot for slot, text in slots.items() if text == OPEN)
    if len(marked) > 1 or len(marked) == len(slots):
        raise InputError(f"Leave just one slot open, beside a word. {USAGE}")
    return marked or (OPPOSITE[next(iter(slots))] if len(slots) == 1 else ())
