"""What words are judged by in context."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ifsm.dictionaries.dictionary import Dictionary
from ifsm.lexicon.combinations import Combinations
from ifsm.store.abstract import AbstractTriples
from ifsm.store.manifest import Manifest
from ifsm.store.migration import open_arrays


class Knowledge(NamedTuple):
    dictionary: Dictionary
    combinations: Combinations
    triples: AbstractTriples
    fitted: Mapping[str, Mapping[str, float]]
    encoder: str
    """As the config names it, or nothing."""


def open_knowledge(folder: Path, manifest: Manifest) -> Knowledge:
    return Knowledge(
        open_arrays(Dictionary, folder, manifest, "dictionary"),
        open_arrays(Combinations, folder, manifest, "combinations"),
        open_arrays(AbstractTriples, folder, manifest, "filter"),
        manifest.fitted,
        manifest.config["encoder"]["model"],
    )
