"""An inverted index of passages, with the encoder's vectors for them and for their words."""

from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ifsm.base.arrays import Floats, Ints, Ragged, SortedIndex, Strings, largest
from ifsm.english.stems import Term, terms_in
from ifsm.neural.vectors import Stored

# Only the commonest words get vectors, so that they cost less to encode than the passages do.
FEWEST_VECTORS, MOST_VECTORS = 3_000, 20_000
SHORTEST_WITH_VECTOR = 3

Encode = Callable[[Sequence[str]], Stored]


@dataclass(frozen=True, eq=False)
class Vectors:
    rows: Stored
    norms: Floats

    @classmethod
    def of(cls, rows: Stored) -> "Vectors":
        return cls(rows, np.sqrt(np.einsum("ij,ij->i", rows, rows, dtype=np.float32)))

    def dots(self, vector: Stored, divisor: float) -> Floats:
        """Cosines, if `divisor` is the vector's norm. The products are whole numbers, so exact."""
        import simsimd

        if not len(self.rows):
            return np.zeros(0, np.float32)
        products = simsimd.cdist(vector[None], self.rows, "dot", out_dtype="float32")
        found: Floats = np.asarray(products).ravel() / (self.norms * np.float32(divisor))
        return found


@dataclass(frozen=True, eq=False)
class Postings:
    terms: Strings
    """Sorted stems, and phrases as stems with spaces."""
    words: Strings
    """The commonest word of each."""
    holders: Ragged
    """The passages that have each term."""
    counts: NDArray[np.uint16]
    lengths: Floats
    """How many terms each passage has."""
    vectors: Vectors
    embedded: Ints
    """The terms that have `word_vectors`."""
    word_vectors: Vectors

    @classmethod
    def of(
        cls, texts: Iterable[str], vectors: Stored, phrases: "Phrases", encode: Encode
    ) -> "Postings":
        from scipy.sparse import csr_array

        numbers: dict[str, int] = {}
        uses, offsets, lengths, seen = array("i"), [0], [], Counter[Term]()
        for terms in map(terms_in, texts):
            own = [term for term in terms if not term.is_stop]
            lengths.append(len(own))
            own += (Term(key, key, False) for _, _, key in phrases.found_in(terms))
            uses.extend([numbers.setdefault(term.stem, len(numbers)) for term in own])
            offsets.append(len(uses))
            seen.update(own)
        stems = sorted(numbers)
        order = np.array([numbers[stem] for stem in stems], int)
        shape = len(lengths), len(stems)
        rows = csr_array((np.ones(len(uses), np.uint16), np.asarray(uses), offsets), shape)
        columns = rows.tocsc()[:, order]
        columns.sum_duplicates()
        word_of = {term.stem: term.word for term, _ in reversed(seen.most_common())}
        words = [word_of[stem] for stem in stems]
        most = np.clip(len(lengths) // 2, FEWEST_VECTORS, MOST_VECTORS)
        spread = np.diff(columns.indptr) * np.array(list(map(may_have_vector, words)), bool)
        embedded = np.sort(largest(spread, min(int(most), int(np.count_nonzero(spread)))))
        return cls(
            Strings.of(stems),
            Strings.of(words),
            Ragged(columns.indptr, columns.indices.astype(np.int32)),
            columns.data,
            np.array(lengths, np.float32),
            Vectors.of(vectors),
            embedded,
            Vectors.of(encode([words[term] for term in embedded.tolist()])),
        )

    @cached_property
    def mean_length(self) -> float:
        return float(self.lengths.mean()) if len(self.lengths) else 1.0

    def find(self, stem: str) -> int | None:
        return self._index.find(stem)

    def vectors_by_word(self) -> dict[str, Stored]:
        return dict(zip(self.words.take(self.embedded), self.word_vectors.rows, strict=True))

    @cached_property
    def _index(self) -> SortedIndex:
        return SortedIndex(self.terms)

    def of_term(self, stem: str) -> tuple[Ints, NDArray[np.uint16]]:
        """The passages that have it, and how often."""
        span = slice(0) if (term := self.find(stem)) is None else self.holders.span(term)
        return self.holders.values[span], self.counts[span]


def may_have_vector(word: str) -> bool:
    """To the encoder any two numbers are alike, and so are any two short codes."""
    return word.isalpha() and len(word) >= SHORTEST_WITH_VECTOR


class Phrases:
    """Terms of several words, each as its stems with spaces."""

    def __init__(self, keys: Collection[str]) -> None:
        self._keys = {tuple(key.split()) for key in keys if " " in key}
        self._starts = {key[:2] for key in self._keys}
        self._longest = max(map(len, self._keys), default=0)

    def found_in(self, terms: Sequence[Term]) -> Iterator[tuple[int, int, str]]:
        """The first token, the token after the last, and the key of each."""
        stems = tuple(term.stem for term in terms) if self._keys else ()
        for start in (n for n in range(len(stems) - 1) if stems[n : n + 2] in self._starts):
            for end in range(start + 2, min(start + self._longest, len(stems)) + 1):
                if stems[start:end] in self._keys:
                    yield start, end, " ".join(stems[start:end])
