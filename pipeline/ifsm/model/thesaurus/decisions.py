"""What a person has decided, matched with a model's terms."""

from copy import copy
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path

from ifsm.base.errors import InputError
from ifsm.base.notices import warn
from ifsm.english.term_spelling import closed_up
from ifsm.lookup.forms import TEXTS_REMEMBERED, UNKNOWN
from ifsm.lookup.vocabulary import Vocabulary
from ifsm.model.links import INVERSE, NONE
from ifsm.model.thesaurus.decisions_file import Decision, read_decisions


class ContradictionError(InputError):
    """Some rows cannot all hold."""


class Decisions:
    """Terms go by their `key`, so a row holds in any part of speech, and for unknown terms."""

    def __init__(self, vocabulary: Vocabulary, path: Path | None) -> None:
        self._vocabulary, self.path = vocabulary, path
        self.number = lru_cache(TEXTS_REMEMBERED)(self._number)
        self._key = lru_cache(TEXTS_REMEMBERED)(self._find_key)
        self._is_lacking = lru_cache(TEXTS_REMEMBERED)(self._find_lack)
        self._take(read_decisions(path) if path else [])

    def with_rows(self, rows: list[Decision]) -> "Decisions":
        """It remembers the terms that were looked up."""
        (other := copy(self))._take(rows)
        return other

    def _take(self, rows: list[Decision]) -> None:
        self.pairs: dict[str, dict[str, Decision]] = {}
        """Each pair both ways."""
        self.dropped: dict[str, Decision] = {}
        self.labels: dict[str, Decision] = {}
        self.definitions: dict[str, Decision] = {}
        self.spellings: dict[str, list[Decision]] = {}
        """The rows that join or part two spellings of one term."""
        self._labelled: dict[str, Decision] = {}
        self.rows = rows
        # Other rows may name a term by its label.
        for row in (row for row in self.rows if row.label):
            first = self._labelled.setdefault(closed_up(row.label), row)
            if self.key(first.term) != self.key(row.term):
                raise self._contradiction([first, row], f"two terms have the label {row.label!r}")
        for row in self.rows:
            self._add(row)
        self._refuse_dropped_terms()
        self._refuse_cycles()
        self._note_lacking_terms()

    def spelling(self, text: str) -> str:
        """The text itself, or for a label that the corpus lacks its term."""
        row = (
            self._labelled.get(closed_up(text))
            if self._labelled and isinstance(text, str)
            else None
        )
        return row.term if row and self._is_lacking(text) else text

    def key(self, text: str) -> str:
        """What all forms of a term have in common. It does not depend on the build."""
        return self._key(self.spelling(text))

    def between(self, key: str, other: str) -> Decision | None:
        return self.pairs.get(key, {}).get(other)

    def rules_out(self, key: str, other: str) -> bool:
        row = self.between(key, other)
        return row.relation == NONE if row else key in self.dropped or other in self.dropped

    def source(self, row: Decision) -> str:
        return f"{self.path and self.path.name}, {row.place}"

    def _number(self, text: str) -> int:
        """Most terms are nouns, even those that are commoner as verbs."""
        if self._vocabulary.resolver.concepts(text):
            return self._vocabulary.find(text, None)
        noun = self._vocabulary.find_word(text, "n")
        return self._vocabulary.find_word(text, None) if noun == UNKNOWN else noun

    def _find_key(self, text: str) -> str:
        number = self.number(text)
        return closed_up(text if number == UNKNOWN else self._vocabulary.written(number))

    def _find_lack(self, text: str) -> bool:
        vocabulary, number = self._vocabulary, self.number(text)
        if number == UNKNOWN or vocabulary.is_general:
            return number == UNKNOWN
        return vocabulary.count(number) == vocabulary.count(vocabulary.find_word(text, None)) == 0

    def _add(self, row: Decision) -> None:
        key = self.key(row.term)
        if row.label:
            self._set(self.labels, key, row, "label")
        if row.definition:
            self._set(self.definitions, key, row, "definition")
        if not row.relation:
            return
        if not row.other:
            self.dropped[key] = row
        elif (other := self.key(row.other)) != key:
            relation = INVERSE.get(row.relation, row.relation)
            inverse = row._replace(term=row.other, other=row.term, relation=relation)
            self._set(self.pairs.setdefault(key, {}), other, row, "relation")
            self._set(self.pairs.setdefault(other, {}), key, inverse, "relation")
        elif row.relation in ("synonym", NONE):
            self.spellings.setdefault(key, []).append(row)
        else:
            raise self._contradiction([row], f"{row.term!r} and {row.other!r} are one term")

    def _set(self, rows: dict[str, Decision], key: str, row: Decision, column: str) -> None:
        first = rows.setdefault(key, row)
        if getattr(first, column) != getattr(row, column):
            is_pair = column == "relation"
            what = f"{row.term!r} and {row.other!r} have" if is_pair else f"{row.term!r} has"
            raise self._contradiction([first, row], f"{what} two different {column}s")

    def _refuse_dropped_terms(self) -> None:
        for key, drop in self.dropped.items():
            kept = [row for row in self.pairs.get(key, {}).values() if row.relation != NONE]
            kept += [rows[key] for rows in (self.labels, self.definitions) if key in rows]
            if kept:
                raise self._contradiction([drop, kept[0]], f"{drop.term!r} is dropped, and used")

    def _refuse_cycles(self) -> None:
        above = {
            key: [other for other, row in rows.items() if row.relation == "broader"]
            for key, rows in self.pairs.items()
        }
        try:
            TopologicalSorter(above).prepare()
        except CycleError as error:
            rows = [self.pairs[below][key] for key, below in pairwise(error.args[1])]
            terms = " > ".join([rows[0].other, *(row.term for row in rows)])
            raise self._contradiction(rows, f"the broader terms form a cycle: {terms}") from None

    def _contradiction(self, rows: list[Decision], fault: str) -> InputError:
        places = sorted({row.place for row in rows}, key=lambda place: (len(place), place))
        return ContradictionError(
            f"{self.path}, {' and '.join(places)}: {fault}. Change or remove a row."
        )

    def _note_lacking_terms(self) -> None:
        lacking = [
            (f"{text!r} ({row.place})", row.relation == NONE)
            for row in self.rows
            for text in (row.term, row.other)
            if text and self._is_lacking(self.spelling(text))
        ]
        places, are_rejections = [own[0] for own in lacking], {own[1] for own in lacking}
        effects = {
            False: "What you added there is still exported.",
            True: "What you rejected or dropped there no longer applies.",
        }
        if lacking:
            said = " ".join(effects[own] for own in sorted(are_rejections))
            warn(f"{self.path}: the corpus lacks {', '.join(places)}. {said}")
