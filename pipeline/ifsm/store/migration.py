"""Opening a run folder of any format as the present one. The folder is not changed."""

from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ifsm.base.array_files import Derived, load_arrays
from ifsm.base.arrays import Flags, Strings
from ifsm.base.weighted_rows import FINE_LEVELS
from ifsm.lexicon.lexicon import Lexicon, Variants
from ifsm.store.arrays import Space, Statistics
from ifsm.store.manifest import Manifest, damaged, stage_folder

T = TypeVar("T")

_PREPOSITIONS_OF_FORMAT_1 = (
    "about above across after against along among around as at before behind below beneath "
    "beside between beyond by despite down during for from in inside into like near of off on "
    "onto outside over past since through throughout to toward towards under until up upon via "
    "with within without"
)
# Format 1 stored only the numbers of these.
TYPES_OF_FORMAT_1 = (
    "SO",
    *(f"{role}-{word}" for role in "OS" for word in _PREPOSITIONS_OF_FORMAT_1.split()),
)


def open_arrays(kind: type[T], folder: Path, manifest: Manifest, step: str) -> T:
    """A step's arrays, in the present format whichever the folder has."""
    path = stage_folder(folder, manifest, step)
    derived = _LACKING_IN_FORMAT_1 if manifest.format_version == 1 else None
    try:
        return load_arrays(kind, path / "arrays", derived=derived)
    except (OSError, ValueError, EOFError) as error:
        raise damaged(folder, f"an array of {path.name} cannot be read") from error


def _lemmas(lexicon: dict[str, Any]) -> Strings:
    """Format 1 kept a concept's lemma only in its name."""
    names: Strings = lexicon["names"]
    return names.without_last(len(".n.01"))


def _satellites(lexicon: dict[str, Any]) -> Flags:
    names = lexicon["names"]
    return np.append(False, names.utf8[names.offsets[2:] - len("s.01")] == ord("s"))


def _blanks(count: int) -> Strings:
    return Strings(np.zeros(count + 1, np.int64), np.zeros(0, np.uint8))


_LACKING_IN_FORMAT_1: Derived = {
    Lexicon: {
        "edition": lambda lexicon: _blanks(1),
        "lemmas": _lemmas,
        "ids": lambda lexicon: _blanks(len(lexicon["names"])),
        "satellite": _satellites,
        "disparaging": lambda lexicon: np.zeros(len(lexicon["spellings"]), bool),
        "variants": lambda _: Variants.none(),
        "sense_keys": lambda lexicon: _blanks(len(lexicon["spellings"])),
    },
    Space: {
        "steps": "features",
        "codes": "weights",
        "levels": lambda _: FINE_LEVELS,
        "keys": lambda space: space["labels"],
        "of_words": lambda _: np.zeros(1, bool),
    },
    Statistics: {
        "written": lambda statistics: _blanks(len(statistics["word_frequency"])),
        "expansions": lambda statistics: _blanks(len(statistics["word_frequency"])),
        "least_count": lambda _: np.zeros(1, int),
        "corpus_trust": lambda _: np.ones(1),
    },
}
