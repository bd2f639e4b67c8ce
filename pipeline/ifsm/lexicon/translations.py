"""Each concept's names in the languages of the Open Multilingual Wordnet."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from ifsm.base import code, digests
from ifsm.base.arrays import Ints
from ifsm.data import nltk_data
from ifsm.data.cache import cached
from ifsm.lexicon.lexicon import Lexicon

DATA = "omw-1.4"
# The translations name concepts by their offsets in this edition of WordNet.
EDITION = "3.0"
NAMES_FILE = "names.parquet"
# These say that a language has no word for the concept.
GAP_MARKERS = {"GAP!", "PSEUDOGAP!"}


def fingerprint() -> str:
    return digests.of_value([digests.of_path(nltk_data.locate(DATA)), code.digest(__name__)])


def load_translations(lexicon: Lexicon) -> pl.DataFrame:
    """Each `name`, which reads like `fra chien`, with each `concept` that it names, sorted."""
    names = pl.read_parquet(
        cached(f"translations-{fingerprint()}", _compile, __name__) / NAMES_FILE, glob=False
    )
    return names.join(_concepts(lexicon), "id").select("name", "concept").unique().sort(pl.all())


def count_languages(lexicon: Lexicon) -> Ints:
    """How many languages have a word for each concept."""
    named = load_translations(lexicon).select("concept", pl.col("name").str.slice(0, 3)).unique()
    return np.bincount(named["concept"].to_numpy(), minlength=len(lexicon.dag))


def _concepts(lexicon: Lexicon) -> pl.DataFrame:
    """The `concept` for each `id`. In another edition, the one with most of its sense keys."""
    if list(lexicon.edition) == [EDITION]:
        return pl.DataFrame({"id": list(lexicon.ids), "concept": np.arange(len(lexicon.dag))})
    lines = (nltk_data.fetched("wordnet") / "index.sense").read_text(encoding="utf-8").splitlines()
    ids = {
        key: f"{offset}-{'nvara'[int(key.partition('%')[2][0]) - 1]}"
        for key, offset, *_ in map(str.split, lines)
    }
    found = [ids.get(keys.partition(" ")[0]) for keys in lexicon.sense_keys]
    senses = pl.DataFrame(
        {"id": pl.Series(found, dtype=pl.String), "concept": lexicon.senses.values}
    )
    return senses.drop_nulls().group_by("id").agg(pl.col("concept").mode().min())


def _compile(folder: Path) -> None:
    from nltk.corpus.reader import CorpusReader

    with nltk_data.opened(DATA) as root:
        reader = CorpusReader(root, r".*/wn-data-.*\.tab", encoding="utf8")
        rows = [row for file in reader.fileids() for row in _names(reader.raw(file), file[-7:-4])]
    pl.DataFrame(rows, ["name", "id"], orient="row").write_parquet(folder / NAMES_FILE)


def _names(content: str, language: str) -> Iterator[tuple[str, str]]:
    for line in content.splitlines():
        match line.split("\t"):
            case [offset, kind, name, *_] if kind.endswith("lemma") and _is_word(name.strip()):
                yield f"{language} {name.strip().lower()}", offset.replace("-s", "-a")


def _is_word(name: str) -> bool:
    return name.upper() not in GAP_MARKERS and bool(name.strip("?"))
