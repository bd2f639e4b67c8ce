"""Compiling WordNet into a Lexicon. NLTK's reader is used here once, in one process."""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path
from typing import Any

from ifsm.base import code, digests
from ifsm.base.array_files import load_arrays, save_arrays
from ifsm.base.errors import DataError
from ifsm.base.memory import rare_garbage_collection
from ifsm.base.notices import notify, track, warn
from ifsm.data import nltk_data
from ifsm.data.cache import cached
from ifsm.dictionaries import editions, newer_words
from ifsm.dictionaries.editions import FILE_ENDINGS
from ifsm.english.offensive.register import with_register
from ifsm.english.spellings import with_variants
from ifsm.hierarchy.dag import ROOT
from ifsm.lexicon.builder import NewConcept, NewSense, empty_lexicon, extend
from ifsm.lexicon.lexicon import (
    POS_CODES,
    Lexicon,
    Origin,
    Register,
    word_key,
)

WITH_NEWER_WORDS = f"{editions.DEFAULT}+{newer_words.EDITION}"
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
OFFENSIVE_DOMAINS = {"disparagement", "ethnic_slur", "obscenity"}


def fingerprint(edition: str = editions.DEFAULT) -> str:
    if edition == WITH_NEWER_WORDS:
        newer = newer_words.at_hand()
        return digests.of_value([fingerprint(), newer and digests.of_path(newer)])
    files = digests.of_path(editions.locate(edition))
    return digests.of_value([files, edition == editions.DEFAULT, code.digest(__name__)])


def load_wordnet(edition: str = editions.DEFAULT) -> Lexicon:
    """`edition` is a folder, or a name in NLTK's data."""
    folder = cached(f"wordnet-{fingerprint(edition)}", partial(_compile, edition), __name__)
    return load_arrays(Lexicon, folder)


def _compile(edition: str, folder: Path) -> None:
    if edition == WITH_NEWER_WORDS:
        lexicon = load_wordnet()
        if newer := newer_words.at_hand():
            lexicon = with_register(with_variants(newer_words.with_newer_words(lexicon, newer)))
        return save_arrays(lexicon, folder)
    notify("Compiling WordNet. This happens once.")
    path = editions.locate(edition)
    with nltk_data.opened(path) as root, rare_garbage_collection(), _faults_named(path):
        reader = editions.open_reader(root)
        version = reader.get_version() or "unknown"
        # Copies that call themselves 3.0, such as Debian's, may have other offsets.
        if version == "3.0" and edition != editions.DEFAULT:
            version += " (a copy)"
        empty = empty_lexicon(version, _irregular(reader))
        lexicon = extend(empty, _concepts(reader), Origin.WORDNET)
    return save_arrays(with_register(with_variants(lexicon)), folder)


@contextmanager
def _faults_named(path: Path) -> Iterator[None]:
    """NLTK meets a damaged line with any of these, or with a warning and a None."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "No WordNet synset")
            yield
    except (UserWarning, ValueError, LookupError, AssertionError, RuntimeError, StopIteration) as e:
        raise DataError(
            f"NLTK cannot read {path}: it is not a whole WordNet ({str(e) or 'a line is cut'}). "
            "Copy it afresh. Its files are read by offset, so their line ends must not change."
        ) from e


def _concepts(reader: Any) -> list[NewConcept]:
    found = track(reader.all_synsets(), "wordnet", None, " synsets")
    parents = {synset: _hypernyms(synset) for synset in found}
    _break_cycles(parents)
    ids = {synset: concept for concept, synset in enumerate(_depth_first(parents), ROOT + 1)}
    ranks, tag_counts = _ranks(reader), _tag_counts(reader)
    if not ids:
        raise ValueError("it has no synsets")
    if lost := {id for _, id in ranks} - set(map(_id, ids)):
        raise ValueError(f"its index lists {min(lost)}, which its data lacks")

    def senses(synset: Any) -> Iterator[NewSense]:
        spelt, id, used_in = defaultdict(list), _id(synset), synset.usage_domains()
        for lemma in synset.lemmas():
            spelt[lemma.name().lower()].append(lemma)
        for text, lemmas in spelt.items():
            keys = sorted({lemma.key() for lemma in lemmas})
            domains = used_in + [
                domain.synset() for lemma in lemmas for domain in lemma.usage_domains()
            ]
            offends = any(domain.lemma_names()[0] in OFFENSIVE_DOMAINS for domain in domains)
            yield NewSense(
                # Of "Earth" and "earth" in one synset, the capital lets a name take the sense.
                min(lemma.name() for lemma in lemmas),
                ranks.get((text, id), len(ranks)),
                sum(tag_counts.get(key, 0) for key in keys),
                " ".join(keys),
                Register.OFFENSIVE if offends else Register.NEUTRAL,
            )

    return [
        NewConcept(
            senses=list(senses(synset)),
            parents=[ids[parent] for parent in parents[synset]],
            definition=synset.definition(),
            examples="; ".join(synset.examples()),
            pos=_pos(synset),
            supersense=synset.lexname(),
            satellite=synset.pos() == "s",
            instance=bool(synset.instance_hypernyms()),
            name=synset.name(),
            id=_id(synset),
            links=[(kind, ids[target]) for kind, target in _links(synset)],
        )
        for synset in ids
    ]


def _id(synset: Any) -> str:
    return f"{synset.offset():08d}-{_pos(synset)}"


def _pos(synset: Any) -> str:
    """Satellite adjectives count as adjectives."""
    return "a" if synset.pos() == "s" else str(synset.pos())


def _hypernyms(synset: Any) -> list[Any]:
    return sorted({*synset.hypernyms(), *synset.instance_hypernyms()})


def _break_cycles(parents: dict[Any, list[Any]]) -> None:
    """Some copies of WordNet have two verbs that are each other's hypernym, or a longer cycle."""
    for synset in sorted(s for s, own in parents.items() if any(s in parents[p] for p in own)):
        parents[synset] = [parent for parent in parents[synset] if synset not in parents[parent]]
    while True:
        try:
            return TopologicalSorter(parents).prepare()
        except CycleError as error:
            parent, child = min(pairwise(error.args[1]))
            parents[child].remove(parent)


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


def _ranks(reader: Any) -> dict[tuple[str, str], int]:
    """The order of each word's senses. The files are read because `synsets()` would lemmatise."""
    return {
        (text, f"{offset}-{pos}"): rank
        for pos, ending in FILE_ENDINGS.items()
        for text, _, count, *rest in _fields(reader, f"index.{ending}")
        for rank, offset in enumerate(rest[-int(count) :])
    }


def _tag_counts(reader: Any) -> dict[str, int]:
    """By sense key. Both files end their lines with the count, and an edition may lack either."""
    # The keys of some adjectives in `cntlist.rev` are not WordNet's own.
    lines = _fields(reader, "index.sense") or _fields(reader, "cntlist.rev")
    if not lines:
        warn("This WordNet has no tag counts, so only their order tells which senses are common.")
    return {key: int(count) for key, *_, count in lines}


def _irregular(reader: Any) -> dict[str, list[str]]:
    lemmas_of: dict[str, list[str]] = defaultdict(list)
    for pos, ending in FILE_ENDINGS.items():
        for form, *lemmas in _fields(reader, f"{ending}.exc"):
            lemmas_of[word_key(form, pos)] += lemmas
    return lemmas_of


def _links(synset: Any) -> Iterator[tuple[str, Any]]:
    for kind, pointer in SYNSET_POINTERS.items():
        yield from ((kind, target) for target in getattr(synset, pointer)())
    for lemma in synset.lemmas():
        for kind, pointer in LEMMA_POINTERS.items():
            yield from ((kind, target.synset()) for target in getattr(lemma, pointer)())


def _fields(reader: Any, file: str) -> list[list[str]]:
    """The fields of each line, without the indented licence at the top."""
    return [line.split() for line in reader.raw(file).splitlines() if line[:1].strip()]
