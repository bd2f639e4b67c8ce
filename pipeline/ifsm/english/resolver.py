"""From what a user types to the words and concepts that it may mean."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from itertools import product, repeat
from numbers import Integral
from operator import add
from typing import NamedTuple

import numpy as np

from ifsm.base.arrays import Floats, Ints
from ifsm.base.errors import InputError, UnknownTermError, did_you_mean
from ifsm.english.corpus_spellings import CorpusSpellings
from ifsm.english.function_words import FUNCTION_WORDS
from ifsm.english.morphology import lemmas_of
from ifsm.english.spellings import american_forms
from ifsm.english.term_spelling import closed_up, unaccented
from ifsm.lexicon.lexicon import PARTS_OF_SPEECH, POS_LETTERS, Lexicon, Origin, Register
from ifsm.lexicon.names import GAIN_OF_NAME, gain_from_capital, has_capital, is_surname
from ifsm.lexicon.priors import prior_shares
from ifsm.lexicon.references import concepts_named, is_reference, lemma_in
from ifsm.lexicon.titles import concept_name

# The part of a word's uses that one inflection has.
INFLECTED = {"n": 0.25, "v": 0.25, "a": 0.05, "r": 0.05}
# "Building" is likelier the noun that it spells than a form of the commoner verb "build".
INFLECTED_ACROSS_POS = 0.05
NAME_IN_LOWER_CASE = 0.5
# A reading with this part of the likeliest one's uses counts in full.
FULLY_MEANT = 0.5
LEAST_USUAL = 0.8
LEAST_SALIENCE = 0.2
# However common "mechanics" is as a science, it is plainly the plural of a familiar word too.
LEAST_SALIENCE_OF_PLURAL = 0.75
SALIENCE_BESIDE_NAME = 0.5
MOST_NAMES = 4
# A shorter unknown word, such as "aer", may look like a British spelling by chance.
SHORTEST_RESPELT = 8
LONGEST_SYMBOL = 3
SENSES_OFFERED = 8
MOST_WORDS_VARIED = 5
POS_NAMES = {
    **{letter: letter for letter in PARTS_OF_SPEECH},
    **{name: letter for letter, name in PARTS_OF_SPEECH.items()},
    **{"s": "a", "adj": "a", "adv": "r"},
}


def pos_letter(pos: str | None) -> str | None:
    if pos is None:
        return None
    if (letter := POS_NAMES.get(str(pos).strip().lower())) is None:
        raise InputError(f"{pos!r} is not a part of speech. Write n, v, a or r.")
    return letter


def normalized(text: str) -> str:
    """The text as a lemma. A missing cell, None or NaN, is not the word "none" or "nan"."""
    return plain_spelling(str(text)).lower() if isinstance(text, str | Integral) else ""


def plain_spelling(text: str) -> str:
    return "_".join(unicodedata.normalize("NFKC", text).replace("\u2019", "'").split())


class Reading(NamedTuple):
    """What a typed form may mean: a word, or only one `concept` of it."""

    word: int
    uses: float
    """About how often the form is used so."""
    inflected: bool = False
    concept: int | None = None
    salience: float = 1.0
    """1 for a usual meaning of the form, and less for a rare one."""
    is_remote: bool = False
    """Whether a reader would think of it only if another word suggested it."""


class Resolver:
    def __init__(
        self,
        lexicon: Lexicon,
        frequency: Floats | None = None,
        shares: Floats | None = None,
        spellings: CorpusSpellings | None = None,
        is_general: bool = False,
    ) -> None:
        """`frequency` and `shares` are a corpus's, whose words and senses are then likelier.

        Its `spellings` decide what a text means, or if it `is_general` only what the lexicon lacks.
        """
        self.lexicon, self._shares = lexicon, shares
        self._corpus_spellings, self._is_general = spellings, is_general
        self._tagged_uses = 1 + lexicon.word_tag_counts
        self._uses = self._tagged_uses + (0 if frequency is None else frequency)
        self.usual_spelling = _usual_spellings(lexicon, self._uses)
        """For each word, its spelling that the corpus prefers, or else the American."""

    def concept(self, text: str) -> int | None:
        """The concept that a text such as `dog.n.01` refers to, and not just a word."""
        return max(self.concepts(text), key=lambda found: found[1], default=(None,))[0]

    def concepts(self, text: str) -> list[tuple[int, float]]:
        """Each with its plausibility, since "chase(3)" may be a noun or a verb."""
        lexicon, typed = self.lexicon, normalized(text)
        found = concepts_named(lexicon, typed)
        if len(found) < 2 or not (named := lemma_in(typed)):
            return [(concept, 1) for concept in found]
        words = [lexicon.word(named[0], POS_LETTERS[lexicon.pos[concept]]) for concept in found]
        return list(zip(found, self._uses[np.array(words)].tolist(), strict=True))

    def likeliest(self, text: str, pos: str | None = None) -> Reading | None:
        """In the part of speech `pos`, if the text can have it."""
        readings = self.readings(text)
        best = max(readings.values(), key=self.plausibility, default=None)
        return readings.get(pos or "", best)[0] if best else None

    def word(self, text: str, pos: str | None = None) -> int | None:
        reading = self.likeliest(text, pos)
        return reading and reading.word

    def readings(self, text: str) -> dict[str, list[Reading]]:
        """For each part of speech that has any, what the text may mean, the likeliest first."""
        typed = plain_spelling(str(text)) if isinstance(text, str | Integral) else ""
        spellings = _spellings(typed.lower())
        found = self._in_each_pos(typed, spellings)
        if not found and len(typed) >= SHORTEST_RESPELT:
            # The lexicon may have only the American spelling.
            found = self._in_each_pos(typed, american_forms(typed.lower()))
        if self._corpus_spellings and not (found and self._is_general):
            for pos in PARTS_OF_SPEECH:
                if (word := self._corpus_spellings.word(typed, pos)) is not None:
                    found[pos] = self._as_in_corpus(typed, word, found)
            found = {pos: found[pos] for pos in PARTS_OF_SPEECH if found.get(pos)}
        if len(found) > 1 and not has_capital(typed):
            # "Ate" is a goddess only with its capital.
            best = max(found, key=lambda pos: self.plausibility(found[pos]))
            for pos, (first, *others) in found.items():
                if pos != best and found[best][0].inflected and self._is_name(first):
                    found[pos] = [first._replace(is_remote=True), *others]
        return found

    def _as_in_corpus(
        self, typed: str, word: int, readings: dict[str, list[Reading]]
    ) -> list[Reading]:
        """The lexicon's readings, after the term that the corpus spells so."""
        lexicon, word = self.lexicon, int(self.usual_spelling[word])
        pos, uses = POS_LETTERS[lexicon.word_pos[word]], float(self._uses[word])
        found = readings.get(pos, [])
        if self._is_symbol(typed, word, pos):
            return found
        if not has_capital(typed):
            uses *= NAME_IN_LOWER_CASE if lexicon.word_is_name[word] else 1
        elif lexicon.word_is_name[word]:
            uses *= GAIN_OF_NAME
            # With just its capitals, "SET" is the keyword, however common the verb is.
            if typed == lexicon.spelling(word):
                uses += max(map(self.plausibility, filter(None, readings.values())), default=0)
        elif found and (found[0].concept or self._is_name(found[0])):
            return found  # A corpus of recipes leaves "Turkey" the country.
        if found and found[0].word == word and not found[0].concept:
            return [
                found[0]._replace(uses=max(found[0].uses, uses * has_capital(typed))),
                *found[1:],
            ]
        uses = max([uses, *(reading.uses for reading in found)])
        inflected = closed_up(typed) != closed_up(lexicon.lemma(word))
        others = (
            own._replace(salience=min(own.salience, _salience(own.uses, uses)), is_remote=True)
            for own in found
            if own.word != word
        )
        return [
            Reading(word, uses, inflected),
            *(o for o in others if o.salience >= LEAST_SALIENCE),
        ]

    def _in_each_pos(self, typed: str, spellings: list[str]) -> dict[str, list[Reading]]:
        found = {pos: self._ranked(typed, spellings, pos) for pos in PARTS_OF_SPEECH}
        return {pos: readings for pos, readings in found.items() if readings}

    def plausibility(self, readings: list[Reading]) -> float:
        """How likely the part of speech of these readings is, beside the text's others."""
        if len(readings) == 1 and not readings[0].inflected:
            return readings[0].uses
        pos = POS_LETTERS[self.lexicon.word_pos[readings[0].word]]
        discount = INFLECTED_ACROSS_POS / INFLECTED[pos]
        if pos == "v" and not readings[0].inflected:
            return readings[0].uses
        return max(reading.uses * (discount if reading.inflected else 1) for reading in readings)

    def _ranked(self, typed: str, spellings: list[str], pos: str) -> list[Reading]:
        if not (found := self._words(typed, spellings, pos)):
            return found
        if has_capital(typed):
            return self._with_names(found, pos)
        for index, reading in enumerate(found):
            if self._is_name(reading):
                found[index] = reading._replace(uses=reading.uses * NAME_IN_LOWER_CASE)
        if len(found) > 1:
            found = [own for own in found if not is_surname(self.lexicon, own.word)] or found
        return self._by_salience(found, pos)

    def may_be_another(self, word: int, name: str) -> bool:
        """A quick test of whether `name`, as a word is listed, could also be read otherwise."""
        pos = POS_LETTERS[self.lexicon.word_pos[word]]
        is_mixed = has_capital(name) and not self.lexicon.word_is_name[word]
        is_rarer = self.usual_spelling[word] != word
        return bool(
            is_mixed
            or is_rarer
            or name.lower() in FUNCTION_WORDS
            or _bases(self.lexicon, name.lower(), pos)
        )

    def _words(self, typed: str, spellings: list[str], pos: str) -> list[Reading]:
        """The word that the text spells, if any, and then those that it inflects."""
        lexicon = self.lexicon
        own, bases, usual = None, list[int](), self.usual_spelling
        for spelling in spellings:
            own = lexicon.word(spelling, pos) if own is None else own
            bases = bases or _bases(lexicon, spelling, pos)
        found = {}
        if own is not None and not self._is_symbol(typed, own, pos):
            own = int(usual[own])
            found[own] = Reading(own, float(self._uses[own]))
        # A corpus counts a plural under its singular, so it cannot say which of the two is meant.
        uses = self._tagged_uses if found else self._uses
        for base in (int(usual[base]) for base in bases):
            found.setdefault(
                base, Reading(base, INFLECTED[pos] * float(uses[base]), inflected=True)
            )
        return list(found.values())

    def _by_salience(self, found: list[Reading], pos: str) -> list[Reading]:
        if len(found) < 2:
            return found
        # People cite a verb by its base form, so "found" is that verb as much as it is "find".
        cited = found[0] if pos == "v" and not found[0].inflected and found[0].uses > 1 else None
        most = max(reading.uses for reading in found)
        ranked = []
        for reading in sorted(found, key=lambda reading: (reading is not cited, -reading.uses)):
            salience = 1 if reading is cited else _salience(reading.uses, most)
            if reading.inflected and pos == "n" and self._tagged_uses[reading.word] > 1:
                salience = max(salience, LEAST_SALIENCE_OF_PLURAL)
            ranked.append(reading._replace(salience=salience, is_remote=salience < LEAST_USUAL))
        return [reading for reading in ranked if reading.salience >= LEAST_SALIENCE]

    def _with_names(self, found: list[Reading], pos: str) -> list[Reading]:
        """A capital favours the names among the readings, and among the senses of a word."""
        common = self._by_salience([r for r in found if not self._is_name(r)], pos)
        if not common:
            return self._by_salience(found, pos)
        names = [
            name for reading in found if not reading.inflected for name in self._names(reading)
        ]
        names = sorted(names, key=lambda name: -name.uses)[:MOST_NAMES]
        if sum(name.uses for name in names) < max(reading.uses for reading in common):
            return common + [name._replace(is_remote=True) for name in names]
        return self._by_salience(names, "n") + [
            reading._replace(salience=reading.salience * SALIENCE_BESIDE_NAME, is_remote=True)
            for reading in common
        ]

    def _names(self, reading: Reading) -> Iterator[Reading]:
        lexicon, span = self.lexicon, self.lexicon.senses.span(reading.word)
        if self._is_name(reading):
            gain = gain_from_capital(lexicon, int(lexicon.senses.values[span.start]))
            yield reading._replace(uses=reading.uses * gain)
        # A word that the user or the corpus has given a sense is that name already.
        elif (lexicon.origin[lexicon.senses.values[span]] == Origin.WORDNET).all():
            for sense in (span.start + np.flatnonzero(lexicon.capitalised[span])).tolist():
                concept, share = int(lexicon.senses.values[sense]), self._sense_shares[sense]
                gain = gain_from_capital(lexicon, concept)
                if share and lexicon.register[sense] != Register.INSULT:
                    yield Reading(reading.word, reading.uses * share * gain, concept=concept)

    @cached_property
    def _sense_shares(self) -> Floats:
        return prior_shares(self.lexicon) if self._shares is None else self._shares

    def _is_name(self, reading: Reading) -> bool:
        return bool(self.lexicon.word_is_name[reading.word])

    def _is_symbol(self, typed: str, word: int, pos: str) -> bool:
        """Whether a function word only looks like this noun, as "he" does like helium's symbol."""
        lexicon = self.lexicon
        if pos != "n" or typed.lower() not in FUNCTION_WORDS or lexicon.word_is_defined[word]:
            return False
        if len(typed) >= LONGEST_SYMBOL and not lexicon.word_is_name[word]:
            return False
        senses = np.arange(*lexicon.senses.offsets[word : word + 2])
        return (
            not has_capital(typed)
            or len(typed) == 1
            or not (typed.isupper() or typed in lexicon.spellings.take(senses))
        )

    def unknown(self, text: str, pos: str | None = None) -> UnknownTermError:
        """The error for a text that names no word or concept, with what it may have meant."""
        if is_reference(normalized(text)):
            return UnknownTermError(f"Unknown synset {text!r}.{self.suggestion(text)}")
        if others := self.readings(text):
            return UnknownTermError(
                f"{text!r} is not known with the part of speech {pos}. Use {' or '.join(others)}, "
                "or give none."
            )
        fix = self.suggestion(text, pos) or " Add it to a file of terms (lexicon.terms)."
        return UnknownTermError(f"Unknown word {text!r}.{fix}")

    def suggestion(self, text: str, pos: str | None = None) -> str:
        lexicon, typed = self.lexicon, normalized(text)
        if typed in FUNCTION_WORDS:
            return " It is a pronoun or other function word. Give a word with a meaning of its own."
        if named := lemma_in(typed):
            typed = named[0]
            if (word := self.word(typed, named[1])) is not None:
                neutral = lexicon.senses[word][lexicon.register[lexicon.senses.span(word)] == 0]
                names = [concept_name(lexicon, c) for c in neutral[:SENSES_OFFERED].tolist()]
                return f" The word has: {', '.join(names)}." if names else ""
        # Of equally near words the first is offered, so the commonest come first.
        keys, order = list(lexicon.words), (-self._uses).argsort(kind="stable")
        hidden = set(map(lexicon.lemma, np.flatnonzero(lexicon.word_is_offensive).tolist()))
        lemmas = (keys[word][:-2] for word in order.tolist() if pos in (None, keys[word][-1]))
        return did_you_mean(typed[:100], dict.fromkeys(x for x in lemmas if x not in hidden))


def _salience(uses: float, most: float) -> float:
    return float(min(1, uses / most / FULLY_MEANT) ** 0.5)


def _usual_spellings(lexicon: Lexicon, uses: Floats | Ints) -> Ints:
    variants = lexicon.variants
    rarer, usual = variants.rarer[variants.whole], variants.usual[variants.whole]
    preferred = np.arange(len(uses))
    wins = uses[rarer] > uses[usual]
    preferred[usual[wins]] = rarer[wins]
    return preferred[variants.usual_words(len(uses))]


def _bases(lexicon: Lexicon, form: str, pos: str) -> list[int]:
    """Of regular readings only the first, since "hoping" is no form of "hop"."""
    bases = lemmas_of(lexicon, form, pos)
    if len(bases) > 1 and pos != "n" and lexicon.irregular_form(form, pos) is None:
        del bases[1:]
    if pos == "n" and bases and not lexicon.word_is_name[bases[0]]:
        # "Mens" leads through the entry "men" to "man".
        plural = lexicon.lemma(bases[0])
        bases += [] if plural.endswith("s") else lemmas_of(lexicon, plural, pos)
    if bases or "_" not in form:
        return bases
    # "gave up", "courts of law", "regression analyses"
    (first, _, rest), (start, _, last) = form.partition("_"), form.rpartition("_")
    phrases = [f"{lexicon.lemma(head)}_{rest}" for head in lemmas_of(lexicon, first, pos)]
    phrases += [f"{start}_{lexicon.lemma(end)}" for end in lemmas_of(lexicon, last, pos)]
    return [word for phrase in phrases if (word := lexicon.word(phrase, pos)) is not None][:1]


def _spellings(typed: str) -> list[str]:
    if typed.isascii() and typed.isalpha():
        return [typed]
    plain = unaccented(typed)
    return [
        *dict.fromkeys(
            [typed, plain, *separated(plain), re.sub("[_-]", "", plain), plain.removesuffix("'s")]
        )
    ]


def separated(lemma: str) -> list[str]:
    """The lemma with each choice of spaces and hyphens between its words."""
    first, *rest = re.split("[_-]", lemma)
    marks = product("_-", repeat=len(rest)) if len(rest) < MOST_WORDS_VARIED else map(repeat, "_-")
    return [first + "".join(map(add, own, rest)) for own in marks]
