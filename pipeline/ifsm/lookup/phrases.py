"""A phrase as its head and modifiers, whether a corpus adds it or a query has it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import product

import numpy as np

from ifsm.base.arrays import Floats, run_starts
from ifsm.base.notices import warn
from ifsm.english.function_words import FUNCTION_WORDS, PREPOSITIONS_IN_PHRASES
from ifsm.english.resolver import plain_spelling, pos_letter
from ifsm.lookup.forms import UNKNOWN, Forms, PartsOfSpeech
from ifsm.lookup.vocabulary import Vocabulary
from ifsm.measures.senses import PairMeasure

HEAD_WEIGHT = 0.6
MOST_WORDS = 8


@dataclass(frozen=True)
class Pieces:
    """A term that the model knows is its own head, and has no modifiers."""

    head: int
    modifiers: tuple[int, ...] = ()
    salience: float = 1
    """Less than 1 if this is a rare meaning of what was typed."""

    @property
    def weighted(self) -> list[tuple[int, float]]:
        rest = [(term, (1 - HEAD_WEIGHT) / len(self.modifiers)) for term in self.modifiers]
        return [(self.head, HEAD_WEIGHT if rest else 1.0), *rest]


def read_pair(
    vocabulary: Vocabulary, a: str, b: str, pos: str | None, score: PairMeasure
) -> tuple[Pieces, Pieces]:
    """The meanings of two texts that score best together. One may be a phrase's pieces."""
    vocabulary.forms.check_pos([a, b], pos)
    if isinstance(a, str) and isinstance(b, str):
        options = vocabulary.forms.pairs([(a, b)], pos)
        if options.known.all():
            best = options.best(options.scores(score))[0] if options.a[1:].size else 0
            salience = float(options.salience[best])
            return Pieces(int(options.a[best]), salience=salience), Pieces(int(options.b[best]))
    usable = vocabulary.forms.usable_pos
    first = read_text(vocabulary, a, usable([a], pos))
    return first, first if a == b else read_text(vocabulary, b, usable([b], pos))


def read_text(vocabulary: Vocabulary, text: str, pos: str | None) -> Pieces:
    """A text's likeliest term, or the pieces of a phrase that the model lacks."""
    is_known = not isinstance(text, str) or vocabulary.find(text, None) != UNKNOWN
    if is_known or not (pieces := pieces_of(vocabulary.forms, text, pos_letter(pos))):
        return Pieces(vocabulary.term(text, pos))
    listed = " + ".join(map(vocabulary.written, (*pieces.modifiers, pieces.head)))
    warn(f"The model lacks the phrase {text!r}, so it is scored by its parts: {listed}.")
    return pieces


def score_texts(
    vocabulary: Vocabulary, score: PairMeasure, pairs: list[Sequence[str]], pos: PartsOfSpeech
) -> Floats:
    """The score of each pair, or NaN. Pairs of known terms are one batch."""
    given = [pos] if isinstance(pos, str) or not isinstance(pos, Iterable) else list(pos)
    options = vocabulary.forms.pairs(pairs, given)
    if pairs and isinstance(pos, str):
        vocabulary.forms.check_pos((text for pair in pairs for text in pair), pos)
    scores, pieces = options.best_scores(score), cache(partial(pieces_of, vocabulary.forms))
    unknown = np.flatnonzero(~options.known)
    unknown = unknown[run_starts(options.pair[unknown])]
    for index, *terms in zip(*(column[unknown].tolist() for column in options[:3]), strict=True):
        own = pos_letter(given[index % len(given)])
        first, second = (
            pieces(text, own) if term == UNKNOWN else Pieces(term)
            for text, term in zip(pairs[index], terms, strict=True)
        )
        if first and second:
            scores[index] = score_pieces(first, second, score)
    if composed := np.count_nonzero(~np.isnan(scores[options.pair[unknown]])):
        warn(f"{composed} of {len(scores)} pairs have a phrase that is scored by its parts.")
    return scores


def pieces_of(forms: Forms, text: object, pos: str | None) -> Pieces | None:
    """The longest known pieces of a phrase, from its end. None if a word of it is unknown."""
    words = plain_spelling(text).split("_") if isinstance(text, str) else []
    if not 1 < len(words) <= MOST_WORDS or not all(words):
        return None
    pieces: list[tuple[int, str]] = []
    end = len(words)
    while end:
        texts = {start: " ".join(words[start:end]) for start in range(end == len(words), end)}
        known = (start for start, piece in texts.items() if forms.resolver.readings(piece))
        start = next(known, None)
        if words[end - 1].lower() in FUNCTION_WORDS and start in (None, end - 1):
            end -= 1
        elif start is None:
            return None
        else:
            pieces.insert(0, (start, texts[start]))
            end = start
    if not pieces:
        return None
    # A verb phrase starts with its head. A noun phrase ends with it, or goes on with "of".
    cut = next(
        (i for i, word in enumerate(words) if i and word.lower() in PREPOSITIONS_IN_PHRASES),
        len(words),
    )
    head = pieces[0] if pos == "v" else max((p for p in pieces if p[0] < cut), default=pieces[0])
    heads = [forms.find(head[1], choice) for choice in ([pos] if pos else ["n", None])]
    if (term := next((term for term in heads if term != UNKNOWN), None)) is None:
        return None
    return Pieces(term, tuple(_modifier(forms, p[1]) for p in pieces if p is not head))


def _modifier(forms: Forms, text: str) -> int:
    meanings = forms.meanings(text)
    likely = [meanings[pos] for pos in "an" if pos in meanings] or meanings.values()
    return max(likely, key=lambda own: own[0])[1][0].term


def matched(a: Pieces, b: Pieces, score: PairMeasure) -> list[tuple[int, int, float]]:
    """Pairs of terms with their weights: the heads, and each modifier with its best."""
    if not (a.modifiers and b.modifiers):
        salience = a.salience * b.salience
        return [(x, y, salience * v * w) for (x, v), (y, w) in product(a.weighted, b.weighted)]
    first, second = np.array(list(product(a.modifiers, b.modifiers))).T
    table = score(first, second).reshape(len(a.modifiers), -1)
    forward = zip(a.weighted[1:], table.argmax(axis=1).tolist(), strict=True)
    backward = zip(b.weighted[1:], table.argmax(axis=0).tolist(), strict=True)
    return [
        (a.head, b.head, HEAD_WEIGHT),
        *((term, b.modifiers[best], weight / 2) for (term, weight), best in forward),
        *((a.modifiers[best], term, weight / 2) for (term, weight), best in backward),
    ]


def score_pieces(a: Pieces, b: Pieces, score: PairMeasure) -> float:
    first, second, weights = map(np.array, zip(*matched(a, b, score), strict=True))
    return float(a.salience * b.salience * np.average(score(first, second), weights=weights))
