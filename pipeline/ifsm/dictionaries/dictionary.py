"""What the lexicon's own definitions and examples say about how words are used."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ifsm.base.array_files import Packable
from ifsm.base.arrays import Floats, Ints, Ragged, Strings
from ifsm.lexicon.combinations import Combinations
from ifsm.lexicon.lexicon import Lexicon

# No component of a unit vector of this many dimensions is much over a half.
STORED_UNIT = 254


@dataclass(frozen=True, eq=False)
class Dictionary(Packable):
    """Entries are not parsed, so a lemma's commonest word stands for all its parts of speech."""

    SELDOM_READ = ("pairs", "in_examples", "followed_by")

    vectors: NDArray[np.int8]
    usual_word: Ints
    """For each word, the one that stands for its lemma."""
    pairs: Combinations
    in_examples: Ragged
    """The words of each concept's examples."""
    followed_by: Ragged
    """What follows each use of a concept in its examples, as an index into `followers`."""
    followers: Strings

    def vectors_of(self, concepts: Ints | slice) -> Floats:
        return self.vectors[concepts] * np.float32(1 / STORED_UNIT)


def stored(vectors: Floats) -> NDArray[np.int8]:
    rounded: NDArray[np.int8] = np.rint(vectors * STORED_UNIT).clip(-127, 127).astype(np.int8)
    return rounded


def for_grown(dictionary: Dictionary, moved: Ints, grown: Lexicon) -> Dictionary:
    """For a lexicon with more words and concepts. `moved` has each earlier word's new number."""
    usual, pairs = np.arange(len(grown.words), dtype=np.int32), dictionary.pairs
    usual[moved] = moved[dictionary.usual_word]
    added = len(grown.dag) - len(dictionary.vectors)

    def longer(rows: Ragged, values: Ints) -> Ragged:
        return Ragged(np.pad(rows.offsets, (0, added), "edge"), values)

    # Words stay sorted, so the keys do.
    keys = moved[pairs.keys >> 16].astype(np.int64) << 16 | pairs.keys & 0xFFFF
    partners = Ragged(pairs.partners.offsets, moved[pairs.partners.values])
    return Dictionary(
        np.pad(dictionary.vectors, ((0, added), (0, 0))),
        usual,
        replace(pairs, keys=keys, partners=partners),
        longer(dictionary.in_examples, moved[dictionary.in_examples.values]),
        longer(dictionary.followed_by, dictionary.followed_by.values),
        dictionary.followers,
    )
