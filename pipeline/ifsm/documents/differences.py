"""Small differences that turn what a text says: a negation, an opposite, a number or a unit.

Two texts that differ in just one share nearly all their words, and look the same to the encoder.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from ifsm.dictionaries.wordnet import load_wordnet
from ifsm.english.grammar.content_words import NUMBERED, ROMAN
from ifsm.english.morphology import lemmas_of
from ifsm.english.stems import NEGATIONS, TOKEN, Term, term_of
from ifsm.lexicon.lexicon import POS_LETTERS, Lexicon

# WordNet has no prepositions, conjunctions or determiners.
OPPOSITES = {
    frozenset(pair.split("/"))
    for pair in """before/after above/below over/under up/down on/off in/out into/from to/from
        inside/outside for/against more/less more/fewer most/least since/until if/unless all/some
        am/pm behind/ahead toward/away towards/away""".split()  # noqa: SIM905
}
NEGATING_PREFIXES = ("un", "non", "in", "im", "ir", "il", "dis", "de", "anti")
OPPOSED_PREFIXES = {
    frozenset(pair.split("/"))
    for pair in """hyper/hypo over/under pre/post up/down in/out en/dis en/de im/ex in/ex
        in/de""".split()  # noqa: SIM905
}
SHORTEST_ROOT = 4
UNITS = ("unit_of_measurement.n.01", "time_unit.n.01", "time_period.n.01")
_SIGN = re.compile(r"(?:^|[\s(])[-\u2212]$")
_CURRENCIES = "$\u20ac\u00a3\u00a5"
_PLAINER = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (r"(?<![^\W\d])(\d)([^\W\d_]+)\b", r"\1 \2"),
        (r"\b([ap])\.m\b", r"\1m"),
        (r"\b(?:unable|fail(?:s|ed|ing)?) to\b", "not"),
        (r"\btwice\b", "2 times"),
        (r"\b(hour|week|month|quarter|year)ly\b", r"each \1"),
        (r"\bdaily\b", "each day"),
        (r"\bannually\b", "each year"),
    )
]
WORDS_REMEMBERED = 1 << 14
TEXTS_REMEMBERED = 256
# Texts with more words of their own than this are no near copies, so their opposites are chance.
MOST_PAIRS_OF_WORDS = 2_500


class Reading(NamedTuple):
    words: Counter[str]
    numbers: Counter[str]
    """With the letters and numerals that tell kinds apart, as in "vitamin A" and "type II"."""
    followed: Counter[tuple[str, str]]
    """Each number and function word, with the content word after it."""
    order: list[str]


def difference(first: str, second: str) -> str:
    """In a few words, or nothing if there is none of these."""
    return next(_differences(_read(first), _read(second)), "")


def _differences(a: Reading, b: Reading) -> Iterator[str]:
    ours, theirs = list(a.words - b.words), list(b.words - a.words)
    if swapped := _swapped(a.order, b.order):
        yield f"the order of {swapped[0]!r} and {swapped[1]!r}"
    if sum(a.words[word] - b.words[word] for word in NEGATIONS):
        yield f"a negation: {next(word for word in ours + theirs if word in NEGATIONS)!r}"
    # "One" is often no number, so it may match a 1 but needs no match itself.
    lone = [
        list(x.numbers - y.numbers - Counter({"1": y.words["one"]})) for x, y in ((a, b), (b, a))
    ]
    if any(lone):
        yield "a number: " + " and ".join(repr(own[0]) for own in lone if own)
    before, after = (x.followed - y.followed for x, y in ((a, b), (b, a)))
    if len(before) * len(after) <= MOST_PAIRS_OF_WORDS:
        for (lead, word), (other_lead, other) in product(before, after):
            if lead == other_lead and lead in a.numbers and _are_other_units(word, other, True):
                yield f"a unit: {word or lead!r} and {other or lead!r}"
            if word == other and {lead, other_lead} in OPPOSITES:
                yield f"an opposite: {lead!r} and {other_lead!r}"
    for word, other in (
        product(ours, theirs) if len(ours) * len(theirs) <= MOST_PAIRS_OF_WORDS else ()
    ):
        if _are_opposites(word, other):
            yield f"an opposite: {word!r} and {other!r}"
        elif _are_other_units(word, other, False):
            yield f"a unit: {word!r} and {other!r}"


def _swapped(a: list[str], b: list[str]) -> tuple[str, str] | None:
    """Two words that have changed places, unless they are only listed in another order."""
    changed = [n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x != y]
    if len(a) != len(b) or len(changed) != 2 or sorted(a) != sorted(b):
        return None
    between = set(a[changed[0] + 1 : changed[1]]) - {"the", "a", "an", "and", "or"}
    return (a[changed[0]], a[changed[1]]) if between else None


@lru_cache(TEXTS_REMEMBERED)
def _read(text: str) -> Reading:
    for pattern, plain in _PLAINER:
        text = pattern.sub(plain, text)
    tokens, found = list(TOKEN.finditer(text)), Reading(Counter(), Counter(), Counter(), [])
    terms = [term_of(token[0]) for token in tokens]
    found.order.extend(term.word for term in terms)
    for place, (token, term) in enumerate(zip(tokens, terms, strict=True)):
        before = tokens[place - 1][0] if place else ""
        following = next((own.word for own in terms[place + 1 : place + 4] if not own.is_stop), "")
        if token[0].lower() == "one":
            found.words["one"] += 1
        elif number := _number(
            token[0], term, before, text[max(token.start() - 2, 0) : token.start()]
        ):
            found.numbers[number] += 1
            unit = "".join(own.word for own in terms[place + 1 : place + 2] if not own.is_stop)
            found.followed[
                number, terms[place - 1].word if before and before in _CURRENCIES else unit
            ] += 1
        else:
            found.words[term.word] += 1
            if any(term.word in pair for pair in OPPOSITES):
                found.followed[term.word, following] += 1
    return found


def _number(token: str, term: Term, before: str, gap: str) -> str:
    if any(map(str.isdigit, term.word)):
        plain = re.sub(r"^(\d+)\.0*$|^(\d+\.\d*?[1-9])0+$", r"\1\2", term.word)
        return "-" * bool(_SIGN.search(gap)) + plain
    is_label = token.isupper() and before.isalpha() and gap[:1].isalpha()
    if term.word in ROMAN and (before.lower() in NUMBERED or (is_label and token[1:])):
        return str(ROMAN.index(term.word) + 1)
    return token if is_label and len(token) == 1 and token != "I" and not before.isupper() else ""


def _are_opposites(a: str, b: str) -> bool:
    if {a, b} in OPPOSITES:
        return True
    stems = [term_of(word).stem for word in (a, b)]
    short, long = sorted(stems, key=len)
    is_negated = len(short) >= SHORTEST_ROOT and long.removesuffix(short) in NEGATING_PREFIXES
    has_other_prefix = any(
        a.startswith(x) and b.startswith(y) and a[len(x) :] == b[len(y) :] and a[len(x) + 2 :]
        for pair in OPPOSED_PREFIXES
        for x, y in (pair, [*pair][::-1])
    )
    opposed = {other for concept in _concepts(a) for other in _antonyms().get(concept, ())}
    return is_negated or has_other_prefix or not opposed.isdisjoint(_concepts(b))


def _are_other_units(a: str, b: str, after_number: bool) -> bool:
    """After a number, a word that WordNet lacks is taken for a unit too, as "mcg" is."""
    if term_of(a or "-").stem == term_of(b or "-").stem or set(_concepts(a, "n")) & set(
        _concepts(b, "n")
    ):
        return False
    if after_number:
        return any(word and (not _concepts(word) or _units(word)) for word in (a, b))
    return all(_concepts(word, "n")[:1] == _units(word)[:1] != () for word in (a, b))


def _units(word: str) -> tuple[int, ...]:
    lexicon = _lexicon()
    classes = {lexicon.concept_by_name.get(name) for name in UNITS}
    return tuple(
        c for c in _concepts(word, "n") if not classes.isdisjoint(lexicon.dag.ancestors[c].tolist())
    )


@lru_cache(WORDS_REMEMBERED)
def _concepts(word: str, letters: Iterable[str] = POS_LETTERS) -> tuple[int, ...]:
    lexicon = _lexicon()
    words = (
        w for pos in letters for w in (*lemmas_of(lexicon, word, pos), lexicon.word(word, pos))
    )
    return tuple(
        concept for own in words if own is not None for concept in lexicon.senses[own].tolist()
    )


@cache
def _antonyms() -> dict[int, list[int]]:
    found: dict[int, list[int]] = {}
    for concept, other in zip(
        *(own.tolist() for own in _lexicon().links.of_kind("antonym")), strict=True
    ):
        found.setdefault(concept, []).append(other)
    return found


@cache
def _lexicon() -> Lexicon:
    return load_wordnet()
