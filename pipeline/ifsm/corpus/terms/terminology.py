"""Which candidates are the corpus's terms, which are names, and how it writes them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import polars as pl

from ifsm.corpus.terms.candidates import Candidate
from ifsm.english.function_words import PREPOSITIONS_IN_PHRASES
from ifsm.english.term_spelling import closed_up, head_place, spelling_of
from ifsm.lexicon.lexicon import Lexicon
from ifsm.lexicon.names import has_capital

# A phrase must stand alone this often. "Key constraint" nearly always follows "foreign".
FREE = 0.1
# "Quality of life" takes up this much of the uses of one of its nouns, and "use of data" does not.
BOUND_BY_PREPOSITION = 0.1
# Phrases need more uses in a larger corpus, where chance pairs recur more.
WORDS_AT_LEAST_COUNT = 500_000
GROWTH_OF_LEAST_COUNT = 0.5
# A phrase that the text marks as a term needs only this part of those uses.
LEAST_IF_MARKED = 0.4
LEAST_SHARE_OF_CAPITALS = 0.8
# Of the capitals on a common noun, this many must be those of a bare name, as in "on Windows".
LEAST_SHARE_AS_NAME = 0.3
LEAST_SHARE_BESIDE_COMMON = 0.05
# A phrase is shown in the plural, as "accounts payable" is, if its singular is rarer than this.
LEAST_SHARE_OF_SINGULAR = 0.1

COLUMNS: dict[str, Any] = {
    **dict.fromkeys(("term", "pos", "written"), pl.String),
    "frequency": pl.Int64,
    **dict.fromkeys(("named", "apart"), pl.Boolean),
    "head": pl.String,
    "variants": pl.List(pl.String),
    **dict.fromkeys(("candidate", "recognised", "free", "marked"), pl.Int32),
}
COUNTS = ("frequency", "inside", "as_name", "as_common")


class Counts(NamedTuple):
    """Of the uses that are written in one way."""

    frequency: int
    inside: int
    """Those in a full sentence that do not open it, so that a capital is the term's own."""
    as_name: int
    as_common: int


@dataclass
class Usage:
    ways: dict[str, Counts] = field(default_factory=dict)

    def total(self, name: str = "frequency") -> int:
        return sum(getattr(counts, name) for counts in self.ways.values())

    def only(self, texts: Sequence[str]) -> "Usage":
        return Usage({text: self.ways[text] for text in texts})

    @property
    def capitalised(self) -> "Usage":
        """ "Hubble constant" and "B-tree" have no capital on their heads, and so are no names."""
        words = {text: re.split(r" |-(?=\D)", text) for text in self.ways}
        return self.only([text for text, own in words.items() if has_capital(own[head_place(own)])])

    @property
    def is_name(self) -> bool:
        if inside := self.total("inside"):
            return self.capitalised.total("inside") >= LEAST_SHARE_OF_CAPITALS * inside
        return all(has_capital(text) for text in self.ways) and self.total() > 1


class Terminology(NamedTuple):
    terms: pl.DataFrame
    """With `COLUMNS`. A name is `apart` if the lexicon spells a common noun like it."""
    of_uses: pl.DataFrame
    """The `term`, as a row of that table, for each `candidate` and `written`."""


def least_phrase_count(words: int, min_count: int) -> float:
    return float(min_count * max(words / WORDS_AT_LEAST_COUNT, 1) ** GROWTH_OF_LEAST_COUNT)


def find_terms(
    candidates: Sequence[Candidate],
    counts: pl.DataFrame,
    acronyms: dict[int, list[int]],
    lexicon: Lexicon,
    min_count: int,
) -> Terminology:
    """`counts` has `COUNTS` for each `candidate` and `written`.

    `acronyms` has the candidates that each is spelt out as, which are terms however rare.
    """
    expansions = {number for own in acronyms.values() for number in own}
    usage: dict[int, Usage] = defaultdict(Usage)
    for number, written, *numbers in counts.select("candidate", "written", *COUNTS).iter_rows():
        usage[number].ways[written] = Counts(*numbers)
    nouns = {
        candidates[n].form: own.total() for n, own in usage.items() if candidates[n].pos == "n"
    }
    words = sum(own.seen for own in candidates if own.head is None)
    least, found = least_phrase_count(words, min_count), []
    for number, own in usage.items():
        candidate = candidates[number]
        word = lexicon.word(candidate.form, candidate.pos)
        needed = least if "_" in candidate.form and candidate.head is not None else min_count
        if word is not None or number in expansions or _is_term(candidate, own, needed, nouns):
            parts = list(_names_apart(candidate, own, number in acronyms, min_count))
            for form, part in parts:
                is_split = part is not parts[-1][1]
                row = _row(form, number, candidate, part, is_split, lexicon, min_count)
                found.append((row, part))
    found.sort(key=lambda term: (*term[0][:2], term[0][5]))
    ways = [(row[8], text, n) for n, (row, part) in enumerate(found) for text in part.ways]
    return Terminology(
        pl.DataFrame([row for row, _ in found], COLUMNS, orient="row"),
        pl.DataFrame(
            ways, {"candidate": pl.Int32, "written": pl.String, "term": pl.Int32}, orient="row"
        ),
    )


def _is_term(candidate: Candidate, usage: Usage, least: float, nouns: dict[str, int]) -> bool:
    is_marked = candidate.marked > 0 or len({text.lower() for text in usage.ways}) > 1
    uses, words = usage.total(), candidate.form.split("_")
    if uses < least * (LEAST_IF_MARKED if is_marked else 1):
        return False
    if candidate.head is None or len(words) == 1:  # Hyphens bind a word by themselves.
        return True
    if not (PREPOSITIONS_IN_PHRASES.isdisjoint(words) or candidate.is_keyword):
        rarer = min(nouns.get(noun, uses) for noun in (candidate.head, words[-1]))
        return uses >= BOUND_BY_PREPOSITION * rarer
    return candidate.marked > 0 or candidate.free >= max(1, FREE * candidate.seen)


def _names_apart(
    candidate: Candidate, usage: Usage, is_acronym: bool, min_count: int
) -> Iterator[tuple[str, Usage]]:
    """The base form and the uses of each term. "Windows" and "window" are two."""
    name = Usage()
    if candidate.pos == "n" and candidate.form.isalpha() and len(usage.ways) > 1:
        common = usage.only([text for text in usage.ways if text.islower()])
        name = usage.only([t for t in usage.ways if _is_a_name(t, usage, is_acronym, min_count)])
        name = name if common.total("as_common") >= min_count else Usage()
    if name.ways:
        yield min(map(str.lower, name.ways), key=len), name
    yield candidate.form, usage.only([text for text in usage.ways if text not in name.ways])


def _is_a_name(text: str, usage: Usage, is_acronym: bool, min_count: int) -> bool:
    counts = usage.ways[text]
    if text.istitle():
        least = LEAST_SHARE_AS_NAME * counts.frequency, LEAST_SHARE_BESIDE_COMMON * usage.total()
        return counts.as_name >= max(min_count, *least)
    return is_acronym and has_capital(text)


def _row(
    form: str,
    number: int,
    candidate: Candidate,
    usage: Usage,
    is_split: bool,
    lexicon: Lexicon,
    min_count: int,
) -> tuple[Any, ...]:
    word, named = lexicon.word(form, candidate.pos), candidate.pos == "n" and usage.is_name
    is_common = word is not None and not (
        lexicon.word_is_name[word] or lexicon.word_is_defined[word]
    )
    if is_common and not usage.total("inside") and not all(map(str.isupper, usage.ways)):
        named = False  # It only opens sentences and headings.
    named |= is_split
    is_known_name = word is not None and bool(lexicon.word_is_name[word])
    written = _usual_spelling(form, usage, named or is_known_name, min_count)
    variants = sorted(usage.ways, key=lambda text: (-usage.ways[text].frequency, text))
    is_apart = is_split or (named and is_common and form.isalpha())
    head = "" if candidate.is_keyword and candidate.head else candidate.head
    counts = number, candidate.seen, candidate.free, candidate.marked
    return form, candidate.pos, written, usage.total(), named, is_apart, head, variants, *counts


def _usual_spelling(form: str, usage: Usage, named: bool, min_count: int) -> str:
    """The base form with the capitals, spaces and hyphens that the corpus most often uses."""
    capitalised = usage.capitalised.ways
    usage = usage.only([t for t in usage.ways if (t in capitalised) == named] or list(usage.ways))
    singular = usage.only([text for text in usage.ways if closed_up(text) == closed_up(form)])
    is_rare = singular.total() < LEAST_SHARE_OF_SINGULAR * usage.total()
    is_plural = is_rare and usage.total() >= min_count and not form.isalpha()
    ways = (usage if is_plural or not singular.ways else singular).ways
    usual = min(ways, key=lambda text: (-ways[text].inside, -ways[text].frequency, text))
    if not (named or ways[usual].inside):
        usual = re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), usual)
    usual = usual.lower() if not named and usual.isalpha() else usual
    if is_plural or singular.ways:
        return usual
    # It is inflected, so it is followed only as far as the two agree.
    pairs = zip(spelling_of(form), spelling_of(usual), strict=False)
    same = next((i for i, (a, b) in enumerate(pairs) if a != b), min(len(form), len(usual)))
    return usual[:same] + (form[same:] if "_" in usual else form[same:].replace("_", " "))
