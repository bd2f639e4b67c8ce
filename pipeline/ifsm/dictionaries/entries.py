"""Reading the lexicon's definitions and examples, once for each edition."""

from functools import partial
from pathlib import Path

import numpy as np

from ifsm.base import code, digests
from ifsm.base.array_files import load_arrays, save_arrays
from ifsm.base.arrays import Ragged, Strings
from ifsm.base.notices import notify
from ifsm.data.cache import Entry, cached
from ifsm.dictionaries import wordnet
from ifsm.dictionaries.dictionary import Dictionary, stored
from ifsm.dictionaries.vectors import concept_vectors
from ifsm.english.entries.pairs import TOKEN, entry_pairs
from ifsm.english.entries.wording import Wording
from ifsm.english.grammar.word_order import follower
from ifsm.lexicon.lexicon import Lexicon

EXAMPLE_WEIGHT = 0.5
SHORTEST_STEM = 3


def dictionary_entry(edition: str) -> Entry:
    key = digests.of_value([wordnet.fingerprint(edition), code.digest(__name__)])
    return Entry(f"dictionary-{key}", partial(_compile, edition), __name__)


def load_dictionary(edition: str) -> Dictionary:
    return load_arrays(Dictionary, cached(*dictionary_entry(edition)))


def _compile(edition: str, folder: Path) -> None:
    notify("Reading WordNet's definitions. This happens once.")
    save_arrays(read_dictionary(wordnet.load_wordnet(edition)), folder)


def read_dictionary(lexicon: Lexicon) -> Dictionary:
    wording = Wording(lexicon)
    usual = np.zeros(len(wording.columns), np.int32)
    by_uses = np.argsort(lexicon.word_tag_counts, kind="stable")
    usual[wording.of_word[by_uses]] = by_uses
    shown = wording.of_texts(lexicon.examples)
    texts = wording.of_texts(lexicon.definitions) + EXAMPLE_WEIGHT * shown
    return Dictionary(
        stored(concept_vectors(lexicon, texts, wording.of_names(), wording.of_word)),
        usual[wording.of_word],
        entry_pairs(lexicon, wording, usual),
        Ragged(shown.indptr.astype(np.int64), usual[shown.indices]),
        *_followers(lexicon),
    )


def _followers(lexicon: Lexicon) -> tuple[Ragged, Strings]:
    codes: dict[str, int] = {}
    names, rows = list(lexicon.spellings), []
    for text, senses in zip(lexicon.examples, lexicon.senses_of_concepts.tolist(), strict=True):
        # An example inflects its word, so the last two letters may differ.
        stems = tuple(names[s].lower()[: max(SHORTEST_STEM, len(names[s]) - 2)] for s in senses)
        tokens = TOKEN.findall(text.lower())
        after = (b for a, b in zip(tokens, [*tokens[1:], ";"], strict=False) if a.startswith(stems))
        rows.append([codes.setdefault(follower(token), len(codes)) for token in after])
    return Ragged.from_rows(rows), Strings.of(codes)
