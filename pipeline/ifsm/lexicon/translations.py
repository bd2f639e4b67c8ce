"""Each concept's names in the languages of the Open Multilingual Wordnet."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from ifsm.base import digests
from ifsm.base.arrays import Ints, Strings
from ifsm.base.storage import load_arrays, save_arrays
from ifsm.data import nltk_data
from ifsm.data.cache import cached
from ifsm.lexicon import wordnet

DATA = "omw-1.4"


@dataclass(frozen=True, eq=False)
class Translations:
    """Concept `concept[i]` is called `names[name[i]]`, which reads like `fra chien`."""

    concept: Ints
    name: Ints
    names: Strings


def fingerprint() -> str:
    data = digests.of_path(nltk_data.locate(DATA))
    code = digests.of_code("lexicon/translations.py")
    return digests.of_value([data, code, wordnet.fingerprint()])


def load_translations() -> Translations:
    return load_arrays(Translations, cached(f"translations-{fingerprint()}", _compile))


def _compile(folder: Path) -> None:
    import polars as pl
    from nltk.corpus.reader import CorpusReader

    ids = wordnet.concept_ids_by_offset()
    with nltk_data.opened(DATA) as root:
        reader = CorpusReader(root, r".*/wn-data-.*\.tab", encoding="utf8")
        languages = (_names(reader.raw(file), file[-7:-4], ids) for file in reader.fileids())
        names, concepts = zip(*chain.from_iterable(languages), strict=True)
    table = pl.DataFrame({"name": names, "concept": np.array(concepts, np.int32)})
    table = table.unique().sort("name", "concept")
    translations = Translations(
        table["concept"].to_numpy(),
        table["name"].rle_id().cast(pl.Int32).to_numpy(),
        Strings.of(table["name"].unique(maintain_order=True)),
    )
    save_arrays(translations, folder)


def _names(content: str, language: str, ids: dict[str, int]) -> Iterator[tuple[str, int]]:
    for line in content.splitlines():
        match line.split("\t"):
            case [offset, kind, name, *_] if kind.endswith("lemma") and name.strip():
                if concept := ids.get(offset.replace("-s", "-a")):
                    yield f"{language} {name.strip().lower()}", concept
