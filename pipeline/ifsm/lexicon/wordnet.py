"""Compiling WordNet into a Lexicon. NLTK's reader is used here once, in one process."""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from operator import methodcaller
from pathlib import Path
from typing import Any

import numpy as np

from ifsm.base import digests
from ifsm.base.arrays import Ragged, Strings
from ifsm.base.notices import notify, track
from ifsm.base.storage import load_arrays, save_arrays
from ifsm.data import nltk_data
from ifsm.data.cache import cached
from ifsm.hierarchy.dag import ROOT, Dag
from ifsm.lexicon.lexicon import (
    LINK_KINDS,
    NO_POS,
    POS_CODES,
    Lexicon,
    Links,
    is_name,
    word_key,
)

FILE_ENDINGS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
SYNSET_POINTERS = {
    "similar": "similar_tos",
    "also": "also_sees",
    "verb_group": "verb_groups",
    "attribute": "attributes",
    "entailment": "entailments",
    "cause": "causes",
}
LEMMA_POINTERS = {
    "antonym": "antonyms",
    "also": "also_sees",
    "derivation": "derivationally_related_forms",
    "pertainym": "pertainyms",
}
OFFSETS_FILE = "offsets.npy"


def fingerprint() -> str:
    code = digests.of_code("lexicon/wordnet.py", "hierarchy/dag.py")
    return digests.of_value([digests.of_path(nltk_data.locate("wordnet")), code, LINK_KINDS])


def compiled_folder() -> Path:
    return cached(f"wordnet-{fingerprint()}", _compile)


def load_wordnet() -> Lexicon:
    return load_arrays(Lexicon, compiled_folder())


def concept_ids_by_offset() -> dict[str, int]:
    """Each concept by the id that other resources give it, such as `02084071-n`."""
    offsets = np.load(compiled_folder() / OFFSETS_FILE)
    return {offset.decode(): concept for concept, offset in enumerate(offsets.tolist()) if offset}


def open_reader(root: Any) -> Any:
    from nltk.corpus.reader import WordNetCorpusReader

    class EnglishReader(WordNetCorpusReader):  # type: ignore[misc]
        def map_wn(self) -> None:
            """Only NLTK's own translations need this map, which takes seconds to make."""

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return EnglishReader(root, None)


def _compile(folder: Path) -> None:
    notify("Compiling WordNet. This happens once.")
    with nltk_data.opened("wordnet") as root:
        reader = open_reader(root)
        found = track(reader.all_synsets(), "wordnet", None, " synsets")
        parents = {synset: _hypernyms(synset) for synset in found}
        _break_cycles(parents)
        synsets = _depth_first(parents)
        lexicon = _lexicon(reader, synsets, parents)
    save_arrays(lexicon, folder)
    offsets = ["", *(f"{synset.offset():08d}-{_pos(synset)}" for synset in synsets)]
    np.save(folder / OFFSETS_FILE, np.array(offsets, "S"))


def _lexicon(reader: Any, synsets: list[Any], parents: dict[Any, list[Any]]) -> Lexicon:
    ids = {synset: concept for concept, synset in enumerate(synsets, start=ROOT + 1)}
    names = ["", *(synset.name() for synset in synsets)]
    supersenses = sorted({synset.lexname() for synset in synsets})
    words = _words(reader, synsets)
    lemmas = [lemma for senses in words.values() for lemma in senses]
    tag_counts = {key: int(count) for key, _, count in _fields(reader, "cntlist.rev")}
    irregular = _irregular(reader)
    links = sorted({link for synset in synsets for link in _links(synset, ids)})
    return Lexicon(
        dag=Dag.from_parents([[], *([ids[p] for p in parents[s]] for s in synsets)], names),
        names=Strings.of(names),
        pos=np.array([NO_POS, *(POS_CODES[_pos(synset)] for synset in synsets)], np.int8),
        origin=np.zeros(len(names), np.int8),
        supersense=np.array([0, *(supersenses.index(s.lexname()) for s in synsets)], np.int8),
        supersense_names=Strings.of(supersenses),
        definitions=Strings.of(["", *(synset.definition() for synset in synsets)]),
        examples=Strings.of(["", *("; ".join(synset.examples()) for synset in synsets)]),
        links=Links(*np.array(links, np.int32).T.copy()),
        words=Strings.of(words),
        senses=Ragged.from_rows([[ids[lemma.synset()] for lemma in w] for w in words.values()]),
        spellings=Strings.of(lemma.name() for lemma in lemmas),
        capitalised=np.array([is_name(lemma.name()) for lemma in lemmas]),
        tag_counts=np.array([tag_counts.get(lemma.key(), 0) for lemma in lemmas], np.int32),
        irregular_forms=Strings.of(irregular),
        irregular_lemmas=Strings.of(map(" ".join, irregular.values())),
    )


def _pos(synset: Any) -> str:
    """Satellite adjectives count as adjectives."""
    return "a" if synset.pos() == "s" else str(synset.pos())


def _hypernyms(synset: Any) -> list[Any]:
    return sorted({*synset.hypernyms(), *synset.instance_hypernyms()})


def _break_cycles(parents: dict[Any, list[Any]]) -> None:
    """Some copies of WordNet have two verbs that are each other's hypernym."""
    for synset in sorted(parents):
        parents[synset] = [parent for parent in parents[synset] if synset not in parents[parent]]


def _depth_first(parents: dict[Any, list[Any]]) -> list[Any]:
    """The synsets in an order that keeps each branch together, and so each group of concepts."""
    children = defaultdict(list)
    for synset in sorted(parents, key=lambda s: (POS_CODES[_pos(s)], s.offset()), reverse=True):
        children[parents[synset][0] if parents[synset] else None].append(synset)
    ordered, waiting = [], children[None]
    while waiting:
        ordered.append(waiting.pop())
        waiting += children[ordered[-1]]
    return ordered


def _words(reader: Any, synsets: list[Any]) -> dict[str, list[Any]]:
    """Each word's NLTK lemmas. The index files are read because `synsets()` would lemmatise."""
    by_offset = {(_pos(synset), synset.offset()): synset for synset in synsets}
    words = {}
    for pos, ending in FILE_ENDINGS.items():
        for text, _, count, *rest in _fields(reader, f"index.{ending}"):
            senses = dict.fromkeys(by_offset[pos, int(offset)] for offset in rest[-int(count) :])
            # Of "Earth" and "earth" in one synset, the capital lets a proper name take the sense.
            words[word_key(text, pos)] = [
                min(
                    (lemma for lemma in synset.lemmas() if lemma.name().lower() == text),
                    key=methodcaller("name"),
                )
                for synset in senses
            ]
    return dict(sorted(words.items()))


def _irregular(reader: Any) -> dict[str, list[str]]:
    lemmas_of: dict[str, list[str]] = defaultdict(list)
    for pos, ending in FILE_ENDINGS.items():
        for form, *lemmas in _fields(reader, f"{ending}.exc"):
            lemmas_of[word_key(form, pos)] += lemmas
    return dict(sorted(lemmas_of.items()))


def _links(synset: Any, ids: dict[Any, int]) -> Iterator[tuple[int, int, int]]:
    for kind, pointer in SYNSET_POINTERS.items():
        for target in getattr(synset, pointer)():
            yield LINK_KINDS.index(kind), ids[synset], ids[target]
    for lemma in synset.lemmas():
        for kind, pointer in LEMMA_POINTERS.items():
            for target in getattr(lemma, pointer)():
                yield LINK_KINDS.index(kind), ids[synset], ids[target.synset()]


def _fields(reader: Any, file: str) -> list[list[str]]:
    """The fields of each line, without the indented licence at the top."""
    return [line.split() for line in reader.raw(file).splitlines() if line[:1].strip()]
