"""The words and phrases that may be terms, each with all the ways in which it is spelt."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from ifsm.english.function_words import FUNCTION_WORDS
from ifsm.english.morphology import ENDINGS_OF_POS, base_form, lemmas_of, regular_singulars
from ifsm.english.resolver import SHORTEST_RESPELT
from ifsm.english.spellings import american_forms
from ifsm.english.term_spelling import closed_up, head_place, plural_of, spelling_of
from ifsm.lexicon.lexicon import PARTS_OF_SPEECH, POS_CODES, Lexicon

WORDLIKE = re.compile(r"(?=.*[^\W\d_])\.?[^\W_][\w.+'/#&-]*[\w+#]")
# A known word gets another part of speech if this much of that use is beyond doubt.
MIN_CONFIDENT_SHARE = 0.25
# "Breastfeeding" seldom has an article. It is a noun with this many times the least count.
USES_OF_GERUND = 4
# A spelling is read as its uses in lower case are, if those are this many of all.
LEAST_LOWER_CASE = 0.25

Key = tuple[str, str]
"""A base form and a part of speech."""


@dataclass
class Candidate:
    """The counts are of the uses that the parser recognised."""

    form: str
    pos: str
    head: str | None = None
    """Of a phrase. It is empty if the phrase is no kind of any of its words."""
    written: Counter[str] = field(default_factory=Counter)
    sure: int = 0
    """The uses whose part of speech is beyond doubt."""
    free: int = 0
    """Those that are a whole noun phrase."""
    marked: int = 0
    """Those that are a heading, are defined, or spell out an acronym."""

    def add(self, other: "Candidate") -> None:
        self.written += other.written
        self.sure, self.free = self.sure + other.sure, self.free + other.free
        self.marked += other.marked

    @property
    def seen(self) -> int:
        return self.written.total()

    @property
    def is_keyword(self) -> bool:
        """Whether its words are mere prose unless they look like "IT", "ORDER BY" or "is_valid"."""
        words = spelling_of(self.form).split("_")
        is_clause = bool(words[1:]) and not FUNCTION_WORDS.isdisjoint((words[0], words[-1]))
        is_ordinary = is_clause or "_" in self.form or self.form in FUNCTION_WORDS
        looks = (text.isupper() or (is_clause and " " not in text) for text in self.written)
        return is_ordinary and bool(self.written) and all(looks)

    def spellings(self) -> set[str]:
        """What to search the text for."""
        return {spelling_of(text) for text in (self.form, *self.written)}

    def plurals(self) -> set[str]:
        singular = (own for own in self.spellings() if closed_up(own) == closed_up(self.form))
        return {plural_of(own) for own in singular if not own.endswith("s")}


class Candidates:
    def __init__(self, words: pl.DataFrame, lexicon: Lexicon, min_count: int) -> None:
        """`words` has the `frequency`, and how many uses are `sure`, `free` and `marked`, of each
        `form`, `pos` and `written`.
        """
        self._lexicon = lexicon
        self._noun_of = _noun_forms(words.filter(pos="n"), lexicon)
        self._found: dict[Key, Candidate] = {}
        self._aliases: dict[Key, Key] = {}
        self._key_of: dict[tuple[str, str, str], Key] = {}
        by_form: dict[str, dict[str, Candidate]] = defaultdict(dict)
        columns = "form", "pos", "written", "frequency", "sure", "free", "marked"
        for form, pos, written, count, *counts in words.select(columns).iter_rows():
            base = self._noun_of[written] if pos == "n" else form
            self._key_of[form, pos, written] = base, pos
            own = by_form[base].setdefault(pos, Candidate(base, pos))
            own.add(Candidate(base, pos, None, Counter({written: count}), *counts))
        for form, by_pos in by_form.items():
            self._add_word(form, by_pos, min_count)
        is_own = lexicon.word_is_defined & (lexicon.word_pos == POS_CODES["n"])
        for word in np.flatnonzero(is_own).tolist():
            self._add(Candidate(lexicon.lemma(word), "n"))

    def add_phrases(self, phrases: pl.DataFrame) -> None:
        """From the text `before` a phrase's `head` and `after` it, with counts as for words."""
        columns = "before", "head", "after", "frequency", "free", "marked"
        for before, head, after, count, free, marked in phrases.select(columns).iter_rows():
            noun = self._singular(head)
            form = (before + noun + after).lower().replace(" ", "_")
            if WORDLIKE.fullmatch(form):
                written = Counter({before + head + after: count})
                kind = "" if after.startswith("-") else noun
                self._add(Candidate(form, "n", kind, written, 0, free, marked))

    def add_stated(self, text: str, count: int) -> Key:
        """An acronym or its expansion, which the tagger may never have taken for a noun."""
        parts = re.split("([ -])", text)
        place = 2 * head_place(parts[::2])
        is_word = len(parts) == 1 or not parts[place].isalpha()
        parts[place] = noun = self._singular(parts[place])
        form = "".join(parts).lower().replace(" ", "_")
        head = None if is_word else noun
        self._add(Candidate(form, "n", head, Counter({text: count}), count, count, count))
        return form, "n"

    def merged(self) -> tuple[list[Candidate], dict[Key, int]]:
        """One for all the variants of a noun, and the number of each key's."""
        groups: dict[tuple[str, str, int], list[Candidate]] = defaultdict(list)
        # The identifier foreign_tables is spelt like a phrase's plural.
        phrases = (own for own in self._found.values() if own.head is not None)
        singular = {closed_up(text): closed_up(own.form) for own in phrases for text in own.written}
        stems = {closed_up(form) for form, _ in self._found}
        for key in sorted(self._found, key=self._precedence):
            stem, word = closed_up(key[0]) if key[1] == "n" else key[0], self._lexicon.word(*key)
            stem = singular.get(stem, stem) if word is None and key[1] == "n" else stem
            stem = _american(stem, stems) if word is None else stem
            first = groups[stem, key[1], -1][:1]
            # Two spellings stay apart if the lexicon gives them different meanings.
            is_other = first and word is not None and not self._share_a_sense(first[0], word)
            groups[stem, key[1], word if is_other and word else -1].append(self._found[key])
        numbers: dict[Key, int] = {}
        for number, (usual, *variants) in enumerate(groups.values()):
            numbers |= {(own.form, own.pos): number for own in (usual, *variants)}
            for variant in variants:
                usual.add(variant)
            usual.head = usual.head if self._lexicon.word(usual.form, usual.pos) is None else None
        numbers = {alias: numbers[key] for alias, key in self._aliases.items()} | numbers
        return [group[0] for group in groups.values()], numbers

    def of_mentions(self, numbers: dict[Key, int]) -> pl.DataFrame:
        """The `candidate` for each `form`, `pos` and `written` that has one."""
        rows = [(*own, numbers[key]) for own, key in self._key_of.items() if key in numbers]
        schema = {**dict.fromkeys(("form", "pos", "written"), pl.String), "candidate": pl.Int32}
        return pl.DataFrame(rows, schema, orient="row")

    def _add(self, new: Candidate) -> None:
        if (own := self._found.setdefault((new.form, new.pos), new)) is not new:
            own.add(new)
            own.head = own.head or new.head

    def _singular(self, noun: str) -> str:
        known = self._noun_of.get(noun) or self._noun_of.get(noun.lower())
        return known or base_form(self._lexicon, noun.lower(), "n", inflected=not noun.isupper())

    def _precedence(self, key: Key) -> tuple[bool, bool, int, Key]:
        """Variants take the form of the user's term, else the lexicon's, else the commonest."""
        word, own = self._lexicon.word(*key), self._found[key]
        is_users = word is not None and bool(self._lexicon.word_is_defined[word])
        return not is_users, word is None, -own.seen, key

    def _share_a_sense(self, first: Candidate, word: int) -> bool:
        senses, other = self._lexicon.senses, self._lexicon.word(first.form, first.pos)
        return other is not None and not set(senses[word].tolist()).isdisjoint(senses[other])

    def _add_word(self, form: str, by_pos: dict[str, Candidate], min_count: int) -> None:
        """Decide which of the tagger's parts of speech are real."""
        lexicon = self._lexicon
        for pos in [pos for pos in by_pos if lexicon.word(form, pos) is not None]:
            self._add(by_pos.pop(pos))
        if not by_pos or not WORDLIKE.fullmatch(form):
            return
        is_sure = {
            p: own.sure >= max(min_count, MIN_CONFIDENT_SHARE * own.seen)
            for p, own in by_pos.items()
        }
        if form in FUNCTION_WORDS or _is_known(form, lexicon):
            # Such a use is most often mistagged, but "a commit", "SELECT" and "dosing" are nouns.
            noun = by_pos.get("n", Candidate(form, "n"))
            in_capitals = sum(n for text, n in noun.written.items() if text.isupper())
            is_gerund = form.endswith("ing") and noun.seen >= USES_OF_GERUND * min_count
            is_sure["n"] = is_sure.get("n", False) or in_capitals >= min_count or is_gerund
            for pos, own in by_pos.items():
                if is_sure[pos] and form not in FUNCTION_WORDS and _is_base(form, pos, lexicon):
                    self._add(own)
            return
        usual = max(by_pos, key=lambda pos: (by_pos[pos].seen, pos))
        if not (is_sure[usual] or ENDINGS_OF_POS[usual].search(form)):
            usual = "n"
        for pos, own in by_pos.items():
            if not (is_sure[pos] or (pos == "n" and own.seen >= min_count)):
                own.pos, self._aliases[form, pos] = usual, (form, usual)
            self._add(own)


def _noun_forms(nouns: pl.DataFrame, lexicon: Lexicon) -> dict[str, str]:
    """The base form of each noun as written. A tagger takes "Tuples" for a singular name."""
    every: dict[str, Counter[str]] = defaultdict(Counter)
    lower: dict[str, Counter[str]] = defaultdict(Counter)
    capitals = Counter[str]()
    for form, written, count in nouns.select("form", "written", "frequency").iter_rows():
        every[spelling := spelling_of(written)][form] += count
        if written.islower():
            lower[spelling][form] += count
        capitals[spelling] += count if written.isupper() else -count

    def readings(written: str, spelling: str) -> Iterator[str]:
        own, word = lower.get(spelling), lexicon.word(spelling, "n")
        # An acronym's plural has a small "s", so "HTTPS" is none.
        if spelling.endswith("s") and min(capitals[spelling], capitals[spelling[:-1]]) > 0:
            yield spelling
        if own and (written.islower() or own.total() >= LEAST_LOWER_CASE * every[spelling].total()):
            yield _commonest(own)
        if written.istitle() and (word is None or not lexicon.word_is_name[word]):
            yield from (singular for singular in regular_singulars(spelling) if singular in lower)
        yield _commonest(every[spelling])

    return {text: next(readings(text, spelling_of(text))) for text in nouns["written"].unique()}


def _american(stem: str, stems: set[str]) -> str:
    """ "Reionisation" is "reionization", if the corpus has both."""
    forms = american_forms(stem) if len(stem) >= SHORTEST_RESPELT else ()
    return next((form for form in forms if form in stems), stem)


def _commonest(counts: Counter[str]) -> str:
    return min(counts, key=lambda form: (-counts[form], form))


def _is_known(form: str, lexicon: Lexicon) -> bool:
    return any(
        lexicon.word(form, pos) is not None or lemmas_of(lexicon, form, pos)
        for pos in PARTS_OF_SPEECH
    )


def _is_base(form: str, pos: str, lexicon: Lexicon) -> bool:
    """Whether it is not just an inflection, such as "running" or "returns", under the wrong tag."""
    inflects = lemmas_of(lexicon, form, "v") or lemmas_of(lexicon, form, pos)
    return not inflects or (pos == "n" and form.endswith("ing"))
