"""Section 5.2's second criterion: whether a surface triple is mapped to the right senses.

SemCor is the part of the Brown corpus in which people tagged each word with its WordNet sense.
WordNet's tag counts and its order of senses both come from it, so only a model with
`senses.prior = "uniform"` has not seen the answers.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ifsm.base import code, digests
from ifsm.base.arrays import Floats, Ints, Ragged, offsets_of, ratio, run_starts, sums_by
from ifsm.base.notices import notify, track
from ifsm.corpus.nltk_corpora import untagged
from ifsm.corpus.parsing.parser import load_parser
from ifsm.data import nltk_data, spacy_models
from ifsm.data.cache import cached
from ifsm.dictionaries import wordnet
from ifsm.english.capitals.casing import recased
from ifsm.english.grammar.analysis import analysed
from ifsm.english.grammar.lemmas import Lemmatizer
from ifsm.english.grammar.trees import Tree
from ifsm.english.resolver import Resolver
from ifsm.lexicon.lexicon import Lexicon, word_key
from ifsm.model.context.disambiguation import text_of_triples
from ifsm.model.model import Model
from ifsm.senses.credit import Credit, credit_in_triples
from ifsm.store.arrays import SLOTS

PARSER = "en_core_web_sm"
# The third part, brownv, has only its verbs tagged.
FULLY_TAGGED = ("brown1", "brown2")
POS_OF_SENSE_KEY = {"1": "n", "2": "v"}
TRIPLES_FILE = "triples.json"


class Tagged(NamedTuple):
    lemma: str
    pos: str
    synsets: Sequence[str]
    """The right ones. A few words were given two."""


TaggedTriple = Sequence[Tagged]
"""A verb, its subject and its object."""


@dataclass(frozen=True)
class SenseResults:
    places: list[int]
    """Which of the triples have a word with several senses."""
    ambiguous: Floats
    """How many such words each of them has."""
    right: dict[str, Floats]
    """How many of those each method reads rightly."""

    def accuracy(self, method: str, triples: Ints | slice = slice(None)) -> Floats:
        right, words = self.right[method][triples], self.ambiguous[triples]
        return ratio(right.sum(axis=-1), words.sum(axis=-1))


def sense_accuracy(model: Model, triples: Sequence[TaggedTriple]) -> SenseResults:
    """The best reading of each triple against its tags, beside baselines and split credit.

    Equally good readings share the credit. Taking the first would use WordNet's order of senses.
    """
    vocabulary, space = model.parts.vocabulary, model.in_context.space
    ids, in_order = vocabulary.lexicon.word_ids, [(s, v, o) for v, s, o in triples]
    tagged = list(chain.from_iterable(in_order))
    words = np.array([ids[word_key(word.lemma, word.pos)] for word in tagged], int)
    terms = (vocabulary.concepts + words).reshape(-1, len(SLOTS))
    is_open = vocabulary.senses.lengths[terms.ravel()] > 1

    def sums(word: Ints, concepts: Ints, credit: Floats) -> Floats:
        """For each triple, the credit that its words with several senses give the right ones."""
        names = zip(word.tolist(), map(vocabulary.name, concepts.tolist()), strict=True)
        is_right = np.array([name in tagged[w].synsets for w, name in names], bool)
        return sums_by(word // len(SLOTS), credit * (is_right & is_open[word]), len(terms))

    word, sense = vocabulary.senses.entries(terms.ravel())
    concepts, shares = vocabulary.senses.values[sense], vocabulary.term_shares[sense]
    blocks = model.in_context.disambiguator.tagger.blocks(text_of_triples(terms.tolist()))
    read = (
        sums(b.words[b.of], b.concepts, _shared_by_best(b.probabilities(), b.of)) for b in blocks
    )
    rows = np.arange(terms.size).reshape(terms.shape)
    context = model.manifest.config["expand"]["context"]
    own = Credit(Ragged(offsets_of(np.bincount(word)), concepts), shares)
    split = credit_in_triples(own, rows, np.ones(len(terms), bool), space.dictionary, context)
    right = {
        "disambiguate": sum(read, np.zeros(len(terms))),
        "sense shares": sums(word, concepts, _shared_by_best(shares, word)),
        "split credit": sums(split.concepts.rows, split.concepts.values, split.shares),
        "random sense": sums(word, concepts, 1 / np.bincount(word)[word]),
        "first sense": sums(word, concepts, 1.0 * (np.diff(word, prepend=-1) > 0)),
    }
    ambiguous = is_open.reshape(terms.shape).sum(axis=1) * 1.0
    places = np.flatnonzero(ambiguous)
    return SenseResults(
        places.tolist(), ambiguous[places], {m: r[places] for m, r in right.items()}
    )


def _shared_by_best(values: Floats, word: Ints) -> Floats:
    is_best = values >= np.maximum.reduceat(values, run_starts(word))[word] * (1 - 1e-6)
    shared: Floats = is_best / np.bincount(word, is_best)[word]
    return shared


def semcor_triples() -> list[TaggedTriple]:
    """SemCor's subject-verb-object triples in which all three words are tagged."""
    parser = spacy_models.locate(PARSER)
    key = digests.of_value(
        [wordnet.fingerprint(), spacy_models.describe(parser), code.digest(__name__)]
    )
    folder = cached(f"semcor-{key}", lambda folder: _extract(parser, folder), __name__)
    stored = json.loads((folder / TRIPLES_FILE).read_bytes())
    return [[Tagged(*word) for word in triple] for triple in stored]


def _extract(parser: Path, folder: Path) -> None:
    from nltk.corpus.reader import XMLCorpusReader

    notify("Parsing SemCor. This happens once.")
    lexicon = wordnet.load_wordnet()
    lemmatizer, resolver = Lemmatizer(lexicon), Resolver(lexicon)
    triples: list[TaggedTriple] = []
    with nltk_data.opened("semcor") as root:
        reader = XMLCorpusReader(root, rf"({'|'.join(FULLY_TAGGED)})/tagfiles/.*\.xml")
        for file in track(reader.fileids(), "semcor", len(reader.fileids()), "file"):
            tagged = (tagged_text(sentence, lexicon) for sentence in reader.xml(file).iter("s"))
            sentences = [(text, tags) for text, tags in tagged if _may_hold_triple(tags)]
            parsed = load_parser(parser).parse([recased(text, resolver) for text, _ in sentences])
            for (_, tags), trees in zip(sentences, parsed, strict=True):
                triples += tagged_triples(trees, tags, lemmatizer)
    (folder / TRIPLES_FILE).write_text(json.dumps(triples))


def tagged_text(sentence: Any, lexicon: Lexicon) -> tuple[str, list[Tagged | None]]:
    """A SemCor sentence as ordinary text, and the tag of each of its letters."""
    words = [((word.text or "").replace("_", " "), _tag(word.attrib, lexicon)) for word in sentence]
    text = untagged(" ".join(f"{word}/tag" for word, _ in words))
    for clitic in ("'s", "n't", "'re", "'ve", "'ll", "'d", "'m"):
        text = text.replace(f" {clitic} ", f"{clitic} ")
    return text, [tag for word, tag in words for _ in range(_letters(word))]


def tagged_triples(
    trees: list[Tree], tags: list[Tagged | None], lemmatizer: Lemmatizer
) -> Iterator[TaggedTriple]:
    """The pipeline's own rules find the triples."""
    sizes = [_letters(word) for word in chain.from_iterable(tree.words for tree in trees)]
    if sum(sizes) != len(tags):
        return
    starts = accumulate(sizes, initial=0)
    for sentence in analysed(trees, lemmatizer):
        places = [next(starts) for _ in sentence.lemmas]
        for kind, *slots in sentence.slots:
            words = [tag for token in slots if (tag := tags[places[token]])]
            if kind == "SO" and [word.pos for word in words] == ["v", "n", "n"]:
                yield words


def _tag(attributes: dict[str, str], lexicon: Lexicon) -> Tagged | None:
    """None for a name too, which SemCor tags as a person, a group or a location."""
    lemma, pos = attributes.get("lemma", ""), POS_OF_SENSE_KEY.get(attributes.get("lexsn", " ")[0])
    if pos is None or "pn" in attributes or (word := lexicon.word(lemma, pos)) is None:
        return None
    numbers = attributes.get("wnsn", "").split(";")
    senses = enumerate(lexicon.senses[word].tolist(), start=1)
    synsets = [lexicon.names[concept] for number, concept in senses if str(number) in numbers]
    return Tagged(lemma, pos, synsets) if synsets else None


def _may_hold_triple(tags: list[Tagged | None]) -> bool:
    parts = [tag.pos for tag in {id(tag): tag for tag in tags if tag}.values()]
    return "v" in parts and parts.count("n") >= 2


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))
