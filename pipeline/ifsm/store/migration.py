"""Opening a run folder of any format as the present one. The folder is not changed.

No other module knows of earlier formats. What they lack is derived as their releases guessed it.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ifsm.base.array_files import Changes, Derived, load_arrays
from ifsm.base.arrays import Flags, Ragged, Strings, largest
from ifsm.base.notices import notify
from ifsm.base.weighted_rows import FINE_LEVELS
from ifsm.english.corpus_spellings import CorpusSpellings
from ifsm.english.function_words import FUNCTION_WORDS, PREPOSITIONS
from ifsm.english.offensive.register import register_of
from ifsm.english.relations import LISTED_WITH
from ifsm.english.term_spelling import closed_up
from ifsm.lexicon import names
from ifsm.lexicon.combinations import Combinations
from ifsm.lexicon.lexicon import NO_WORD, Inventory, Lexicon, Origin, Variants
from ifsm.lexicon.specificity import SMOOTHING_OF_LISTS, general_shares, keyness
from ifsm.store.arrays import (
    KINDS,
    NO_FEATURES,
    Features,
    ForeignNames,
    KeyTerms,
    Opposites,
    OwnUsage,
    Space,
    Spread,
    Statistics,
    Uses,
)
from ifsm.store.manifest import FORMAT_VERSION, Manifest, damaged, stage_folder

T = TypeVar("T")

_PREPOSITIONS_OF_FORMAT_1 = (
    "about above across after against along among around as at before behind below beneath "
    "beside between beyond by despite down during for from in inside into like near of off on "
    "onto outside over past since through throughout to toward towards under until up upon via "
    "with within without"
)
# Format 1 stored only the numbers of these.
_TYPES_OF_FORMAT_1 = (
    "SO",
    *(f"{role}-{word}" for role in "OS" for word in _PREPOSITIONS_OF_FORMAT_1.split()),
)


_LIFE_DATES = re.compile(r"\([^()]*\d[^()]*\)\s*$")
_OF_CONCEPTS = ("distinctive", "taxonomy", "links", "translations")
_LIST_MARKERS = {"to": "v", "being": "a", "done": "r"}
# The slot and the type of triple that each key of format 2 stands for.
_TRIPLE_KEYS = {
    "verb in SO": "done by: {n}, to {n}",
    "noun1 in SO": "subject of: {n} {n}",
    "noun2 in SO": "object of: {n}, by {n}",
    "verb in S-": "done by: {n}, {p} {n}",
    "noun1 in S-": "subject of: {n} {p} {n}",
    "noun2 in S-": "comes after: {n} {p}, said of {n}",
    "verb in O-": "done to: {n}, {p} {n}",
    "noun1 in O-": "object of: {n}, {p} {n}",
    "noun2 in O-": "comes after: {n} {n} {p}",
}
_FITTED = {
    "pairs": {
        **{"constant": 4.9, "seen": 0.2, "like nouns": 0.47, "like predicates": 0.11},
        **{"role": 0.29, "triples": 0.05, "dictionary": 0.22, "dictionary's nouns": 0.24},
        **{"dictionary's predicates": 0.12, "topic": 0.5},
    },
    "triples": {"constant": -0.3, "topic": 18.0, "triples": 0.3, "triples with any verb": 0.7},
    "senses": {
        **{"share": 0.5, "document": 10.0, "sentences": 12.0, "beside": 4.3, "linked": 1.9},
        **{"relations": 5.2, "dictionary's relations": 4.8, "triples": 0.3, "examples": 1.35},
        "follower": 1.5,
    },
}
THESAURUS_DEFAULTS = {
    "judge": {"model": "nli-deberta-v3-xsmall"},
    "thesaurus": {"decisions": "", "base": "https://example.org/thesaurus/"},
}


def completed(folder: Path, manifest: Manifest) -> Manifest:
    """The manifest, with the keys that its format lacks."""
    if THESAURUS_DEFAULTS.keys() - manifest.config.keys():
        manifest = replace(manifest, config=THESAURUS_DEFAULTS | manifest.config)
    if manifest.format_version == FORMAT_VERSION or manifest.fitted:
        return manifest
    is_own = manifest.format_version == 2 and "features" in manifest.stages
    is_own = is_own and bool(_load(np.ndarray, folder, manifest, "features", "least_count.")[0])
    lacking: dict[str, Any] = {"usage": {"weight": 0}, "encoder": {"model": ""}}
    lacking |= {"vocabulary": "corpus" if is_own else "general"}
    return replace(manifest, config=lacking | manifest.config, fitted=_FITTED)


def corpus_locations(
    manifest: Manifest, corpus: Sequence[str], now: Mapping[str, str], others: Collection[str]
) -> Mapping[str, str]:
    """Format 1 has none. Its files are taken to be where they are `now` if it names this corpus.

    `others` are the inputs that are no part of a corpus.
    """
    if manifest.format_version > 1:
        return manifest.locations
    places = now if set(manifest.config["corpus"]) & set(corpus) - {"-"} else {}
    return {name: places.get(name, "") for name in manifest.inputs if name not in others}


def lacking_tables(manifest: Manifest) -> dict[str, dict[str, Any]]:
    """Their columns."""
    return {"types": {"name": _TYPES_OF_FORMAT_1}} if manifest.format_version == 1 else {}


def open_arrays(kind: type[T], folder: Path, manifest: Manifest, step: str) -> T:
    if manifest.format_version == FORMAT_VERSION:
        return _load(kind, folder, manifest, step)
    if manifest.format_version == 1 and kind.__name__ in _MADE_FOR_FORMAT_1:
        made: T = _MADE_FOR_FORMAT_1[kind.__name__](folder, manifest)
        return made
    source = step.removeprefix("features.")
    # Mapped now, since a rebuild may remove it before a field is derived.
    is_needed = kind is Statistics or (manifest.format_version == 1 and kind is not Inventory)
    inventory = open_arrays(Inventory, folder, manifest, "senses") if is_needed else None
    changes = _changes_since_2(source, inventory)
    if manifest.format_version == 1:
        earlier = _changes_since_1(source, inventory and inventory.lexicon)
        changes = {own: {**fields, **earlier.get(own, {})} for own, fields in changes.items()}
    return _load(kind, folder, manifest, step, changes=changes)


def _load(
    kind: type[T],
    folder: Path,
    manifest: Manifest,
    step: str,
    prefix: str = "",
    changes: Changes | None = None,
) -> T:
    path = stage_folder(folder, manifest, step)
    try:
        return load_arrays(kind, path / "arrays", prefix, changes)
    except (OSError, ValueError, EOFError) as error:
        raise damaged(folder, f"an array of {path.name} cannot be read") from error


def _lexicon(folder: Path, manifest: Manifest) -> Lexicon:
    return open_arrays(Inventory, folder, manifest, "senses").lexicon


def _changes_since_2(source: str, inventory: Any) -> Changes:
    def columns(_: Space, labels: Strings, keys: Strings) -> Features:
        if source in _OF_CONCEPTS:
            return Features(_from_labels(source, labels).relations, keys)
        if source == "triples":
            return _features(map(_triple, keys))
        return _from_labels(source, labels)

    return {
        Lexicon: {
            "instance": Derived(_instances),
            "word_is_name": Derived(lambda x: names.words_that_are_names(x.senses, x.capitalised)),
            "register": Derived(register_of, {"disparaging": np.ndarray}),
        },
        Space: {
            "width": Derived(lambda _, at: np.array([len(at) - 1]), {"labels.offsets": np.ndarray}),
            "columns": Derived(columns, {"labels": Strings, "keys": Strings}),
        },
        OwnUsage: {"specificity": "ownness"},
        Statistics: {
            "least_count": Derived(lambda _, old: old.clip(min=1), {"least_count": np.ndarray}),
            "nested": Derived(lambda _: Opposites(np.zeros(1, np.int64), np.zeros(1))),
            "spellings": Derived(lambda _: CorpusSpellings.of({})),
            "key_terms": Derived(partial(_key_terms, inventory)),
        },
        Uses: {
            "bound": Derived(lambda _, tokens: np.zeros(len(tokens), bool), {"tokens": np.ndarray})
        },
    }


def _changes_since_1(source: str, lexicon: Any) -> Changes:
    def columns(_: Space, labels: Strings) -> Features:
        found = _from_labels(source, labels)
        # Features that no concept had were dropped, as a rule only the root's.
        if source in _OF_CONCEPTS and len(labels) == len(lexicon.dag) - 1:
            return Features(found.relations, lexicon.names.take(np.arange(1, len(lexicon.dag))))
        return found

    def satellites(own: Lexicon) -> Flags:
        return np.append(False, own.names.utf8[own.names.offsets[2:] - len("s.01")] == ord("s"))

    def register(own: Lexicon) -> Any:
        return register_of(own, np.zeros(len(own.spellings), bool))

    return {
        Lexicon: {
            "edition": Derived(lambda _: _blanks(1)),
            "lemmas": Derived(lambda own: own.names.without_last(len(".n.01"))),
            "ids": Derived(lambda own: _blanks(len(own.names))),
            "satellite": Derived(satellites),
            "register": Derived(register),
            "variants": Derived(lambda _: Variants.none()),
            "sense_keys": Derived(lambda own: _blanks(len(own.spellings))),
        },
        Space: {
            "steps": "features",
            "codes": "weights",
            "levels": Derived(lambda _: FINE_LEVELS),
            "columns": Derived(columns, {"labels": Strings}),
            "of_words": Derived(lambda _: np.zeros(1, bool)),
        },
        Statistics: {
            "written": Derived(lambda own: _blanks(len(own.word_frequency))),
            "expansions": Derived(lambda own: _blanks(len(own.word_frequency))),
            "least_count": Derived(lambda _: np.ones(1, int)),
            "corpus_trust": Derived(lambda _: np.ones(1)),
        },
    }


def _key_terms(inventory: Inventory, statistics: Statistics) -> KeyTerms:
    """By keyness alone, and without names such as "John" that were taken for common nouns."""
    lexicon, frequency = inventory.lexicon, statistics.word_frequency
    general, rows = general_shares(lexicon), []
    is_key = (frequency >= statistics.least_count[0]) & (keyness(frequency, general) >= 2)
    words = np.flatnonzero(is_key)
    for word in words[
        largest(keyness(frequency, general, SMOOTHING_OF_LISTS)[words], None)
    ].tolist():
        text = statistics.written[word] or lexicon.spelling(word).replace("_", " ")
        is_acronym = closed_up(statistics.expansions[word]) not in ("", closed_up(text))
        span = lexicon.senses.span(word)
        usual = span.start + inventory.shares[span].argmax()
        is_common = lexicon.origin[lexicon.senses.values[usual]] == Origin.WORDNET
        is_common &= not lexicon.capitalised[usual]
        kind = "acronym" if is_acronym else "phrase" if " " in text else "word"
        if len(text) > 1 and (is_acronym or text.lower() not in FUNCTION_WORDS):
            is_misread = kind == "word" and is_common and text.istitle()
            rows.append((word, KINDS.index("person" if is_misread else kind)))
    listed, kinds = np.array(rows, int).reshape(-1, 2).T
    return KeyTerms(listed, kinds, _blanks(len(rows)))


def _blanks(count: int) -> Strings:
    return Strings(np.zeros(count + 1, np.int64), np.zeros(0, np.uint8))


def _instances(lexicon: Lexicon) -> Flags:
    """Places, and people with life dates, that have capitals and nothing of WordNet's below."""
    kinds, parents = list(lexicon.supersense_names), lexicon.dag.parents
    of_wordnet = lexicon.origin == Origin.WORDNET
    found: Flags = of_wordnet & np.isin(kinds, names.PLACES + names.PEOPLE)[lexicon.supersense]
    found[parents.values[of_wordnet[parents.rows]]] = False
    found[lexicon.senses.values[~lexicon.capitalised]] = False
    people = np.flatnonzero(found & np.isin(kinds, names.PEOPLE)[lexicon.supersense])
    found[people] = [bool(_LIFE_DATES.search(text)) for text in lexicon.definitions.take(people)]
    return found


def _features(pairs: Iterable[tuple[str, str]]) -> Features:
    flat = list(chain.from_iterable(pairs))
    return Features(Strings.of(flat[::2]), Strings.of(flat[1::2]))


def _from_labels(source: str, labels: Strings) -> Features:
    """Earlier formats stored a feature only as its label."""

    def feature(label: str) -> tuple[str, str]:
        relation, _, target = label.partition(": ")
        if source == "triples":
            return (label, "") if "(other)" in target else (relation, target)
        if " " in target:
            (first, _, rest), (start, _, last) = target.partition(" "), target.rpartition(" ")
            if relation == "followed by" and first in PREPOSITIONS:
                return f"{relation} {first}", rest
            if relation == "comes after" and last in PREPOSITIONS:
                return f"{relation} {last}", start
            if relation == "listed with" and first in _LIST_MARKERS and source == "usage":
                return LISTED_WITH[_LIST_MARKERS[first]], rest
        return relation, target

    # The labels of `distributional` were never shown, and name words that an export must not.
    return NO_FEATURES if source == "features" else _features(map(feature, labels))


_TRIPLE_PATTERNS = {
    relation: re.compile(key.format(n=r"(\S*)", p="(?P<p>[a-z]+)"))
    for relation, key in _TRIPLE_KEYS.items()
}


def _triple(key: str) -> tuple[str, str]:
    for relation, pattern in _TRIPLE_PATTERNS.items():
        if match := pattern.fullmatch(key):
            groups = list(match.groups())
            preposition = groups.pop(pattern.groupindex["p"] - 1) if pattern.groupindex else ""
            return relation + preposition, " ".join(groups)
    return key, ""


def _table(folder: Path, manifest: Manifest, step: str, name: str) -> Any:
    import pyarrow.parquet as pq

    return pq.ParquetFile(stage_folder(folder, manifest, step) / f"{name}.parquet").read()


def _dictionary(folder: Path, manifest: Manifest) -> Any:
    from ifsm.dictionaries.entries import read_dictionary

    notify(f"Preparing the model in {folder}, which is of format 1. Rebuild it to save this wait.")
    return read_dictionary(_lexicon(folder, manifest))


def _combinations(folder: Path, manifest: Manifest) -> Combinations:
    import polars as pl

    lexicon = _lexicon(folder, manifest)
    rows = pl.DataFrame(_table(folder, manifest, "extract", "relations"))
    words = {
        side: names.words_of_uses(lexicon, rows.select(side, f"{side}_pos").iter_rows())
        for side in ("head", "dependent")
    }
    rows = rows.with_columns(**words).filter(pl.min_horizontal(*words) != NO_WORD)
    relations = pl.Enum(rows["relation"].unique().sort())
    code = 2 * pl.col("relation").cast(relations).to_physical().cast(pl.Int32)
    both = pl.concat(
        rows.select("frequency", "sentence", word=own, slot=code + side, other=other)
        for side, (own, other) in enumerate((("head", "dependent"), ("dependent", "head")))
    )
    sums = pl.col("frequency").sum(), pl.col("sentence").min()
    columns = both.group_by("word", "slot", "other").agg(*sums)
    return Combinations.of(relations.categories, *(column.to_numpy() for column in columns))


def _abstract_triples(folder: Path, manifest: Manifest) -> Any:
    import polars as pl

    from ifsm.store.abstract import abstract_triples_in
    from ifsm.store.schemas import group_of

    concepts = len(_lexicon(folder, manifest).dag)
    groups = group_of(_table(folder, manifest, "group", "groups"), concepts)
    filtered = pl.DataFrame(_table(folder, manifest, "filter", "filtered"))
    return abstract_triples_in([filtered], list(_TYPES_OF_FORMAT_1), groups)


# By the name of their class, since most queries need not import it.
_MADE_FOR_FORMAT_1: dict[str, Callable[[Path, Manifest], Any]] = {
    "Dictionary": _dictionary,
    "Combinations": _combinations,
    "AbstractTriples": _abstract_triples,
    "Spread": lambda folder, manifest: Spread(np.ones(len(_lexicon(folder, manifest).words))),
    "ForeignNames": lambda *_: ForeignNames(Ragged.from_rows([]), Strings.of([])),
}
