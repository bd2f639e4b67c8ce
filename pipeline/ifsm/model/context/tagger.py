"""Section 5.2: which sense each word of a text has.

A sense's log odds are a weighted sum of kinds of evidence, so each kind can be named as a cue.
"""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ifsm.base.arrays import Floats, Ints, ranges, run_starts, sums_by
from ifsm.english.entries.pairs import in_entries
from ifsm.english.function_words import FUNCTION_WORDS
from ifsm.lexicon.combinations import DEPENDENT, HEAD
from ifsm.model.context.terms import TermSpace
from ifsm.model.context.text import Text
from ifsm.neural.encoder import load_encoder
from ifsm.senses import scorer
from ifsm.store.abstract import SLOT_OF

SENTENCES_AROUND = 5
SENTENCE_DECAY = 0.6
MOST_WORDS_AROUND = 80
TOKENS_BESIDE = 4
RARITY_SMOOTHING = 5
# The weight of no topic at all, so that a few common words decide little.
NO_TOPIC = {"document": 1000, "sentences": 100, "beside": 30}
# What a noun, a verb, an adjective and an adverb say of the topic.
TOPIC_OF_POS = (1, 0.5, 0.5, 0.25)
PARTNERS = 30
UNSEEN_PARTNERS = 3
LEAST_SHARE_OF_PARTNER = 0.05
WORDS_AT_ONCE = 300


class CueTerms(NamedTuple):
    """Words of a block, as indexes into it, each with a term that is a cue to it."""

    word: Ints
    term: Ints
    weight: Floats
    link: Ints | None = None
    """The row of the block's links that each comes by."""


class LinkEnds(NamedTuple):
    """For each end of each link: a word of a block, and the other word of the text."""

    word: Ints
    other: Ints
    relation: Ints
    side: Ints


class Surroundings(NamedTuple):
    """The terms around the words of a block."""

    terms: Ints
    weights: dict[str, Floats]
    """For some kinds of evidence, each term's weight for each word. `document` has more."""


class Block(NamedTuple):
    """Some words of a text, and a row for each sense that they may have."""

    words: Ints
    of: Ints
    """The word that each sense belongs to, as an index into `words`."""
    concepts: Ints
    evidence: dict[str, Floats]
    """Each kind, without its weight."""
    surroundings: Surroundings
    partners: dict[str, CueTerms]
    links: LinkEnds
    weights: Mapping[str, float]

    def probabilities(self) -> Floats:
        return scorer.probabilities(self.weights, self.evidence, self.of)

    def best(self, probabilities: Floats) -> Ints:
        """The row of each word's likeliest sense. Of equals, the first."""
        return np.lexsort((-probabilities, self.of))[run_starts(self.of)]


class Tagger:
    def __init__(self, space: TermSpace) -> None:
        self.space = space

    @cached_property
    def _rarity(self) -> Floats:
        lexicon = self.space.lexicon
        uses = lexicon.word_tag_counts + RARITY_SMOOTHING
        rarity: Floats = np.log(uses.sum() / uses) ** 2 * np.take(TOPIC_OF_POS, lexicon.word_pos)
        words = (lexicon.word(text, pos) for text in FUNCTION_WORDS for pos in "nvar")
        rarity[[word for word in words if word is not None]] = 0
        return rarity

    def blocks(self, text: Text, wanted: Ints | None = None) -> Iterator[Block]:
        """For the `wanted` words, in ascending order, or for all. A name may have no sense."""
        reader = _Reader(self.space, text, self._rarity)
        wanted = np.arange(len(text.terms)) if wanted is None else wanted
        for start in range(0, len(wanted), WORDS_AT_ONCE):
            if len((block := reader.block(wanted[start : start + WORDS_AT_ONCE])).words):
                yield block

    def concepts(self, text: Text, wanted: Ints | None = None) -> Ints:
        """Each word's likeliest concept, or 0."""
        found = np.zeros(len(text.terms), int)
        for block in self.blocks(text, wanted):
            found[block.words] = block.concepts[block.best(block.probabilities())]
        return found


class _Reader:
    def __init__(self, space: TermSpace, text: Text, rarity: Floats) -> None:
        self._space, self._text = space, text
        self._words = space.words(text.terms)
        self._lemmas = space.dictionary.usual_word[self._words]
        self._rarity = rarity[self._words]
        relation, head, dependent = text.links.T
        sides = np.repeat([HEAD, DEPENDENT], len(head))
        ends = np.append(head, dependent), np.append(dependent, head), np.tile(relation, 2), sides
        order = np.argsort(ends[0], kind="stable")
        self._links = LinkEnds(
            *(column[order[self._rarity[ends[1][order]] > 0]] for column in ends)
        )
        # Each document's distinct terms, since a long one repeats them.
        keys, place = np.unique(text.documents << 32 | text.terms, return_inverse=True)
        self._topics = keys >> 32, keys & 0xFFFFFFFF, sums_by(place, self._rarity, len(keys))
        self._own_weight = self._topics[2][place]
        others = sums_by(text.documents, self._rarity, 0)[text.documents] - self._own_weight
        self._in_document = 1 / (NO_TOPIC["document"] + others)
        # The blocks of one long document share its sum.
        self._document_sums = lru_cache(maxsize=1)(self._sum_documents)

    def block(self, words: Ints) -> Block:
        space, text = self._space, self._text
        of, sense = space.senses.entries(text.terms[words])
        possible = (space.shares[sense] > 0) & (space.fits_name[sense] | ~text.is_name[words][of])
        kept, of = np.unique(of[possible], return_inverse=True)
        words, sense = words[kept], sense[possible]
        concepts = space.senses.values[sense]
        vectors = space.dictionary.vectors_of(concepts)

        def fit(contexts: Floats) -> Floats:
            cosines: Floats = np.einsum("ij,ij->i", vectors, contexts[of])
            return cosines

        # Most of the work is saved for a word with one sense.
        open_words = np.flatnonzero(np.bincount(of, minlength=len(words)) > 1)
        links = self._links_of(words, open_words)
        nearby = self._around(words, open_words)
        nearby["linked"] = CueTerms(links.word, text.terms[links.other], np.ones(len(links.word)))
        terms = np.unique(np.concatenate([pairs.term for pairs in nearby.values()]))
        weights = {kind: _table(pairs, len(words), terms) for kind, pairs in nearby.items()}
        of_terms = space.vectors(terms)
        evidence = {
            kind: fit(own @ of_terms) for kind, own in weights.items() if kind != "document"
        }
        partners = {
            "relations": self._usual_partners(words, links, of_corpus=True),
            "dictionary's relations": self._usual_partners(words, links, of_corpus=False),
        }
        for kind, pairs in partners.items():
            evidence[kind] = fit(space.sums(pairs.word, pairs.term, pairs.weight, len(words)))
        evidence |= {
            "share": np.log(space.shares[sense]),
            "document": fit(self._rest_of_document(words)),
            "triples": self._triples(links, of, concepts),
            "examples": self._in_examples(links, of, concepts),
            "follower": self._followed_alike(words, of, concepts),
        }
        fitted = space.fitted["senses"]
        if text.written and space.encoder:
            evidence |= self._by_encoder(space.encoder, words, of, concepts)
            fitted = space.sense_weights
        around = Surroundings(terms, weights)
        return Block(words, of, concepts, evidence, around, partners, links, fitted)

    def _by_encoder(
        self, encoder: Path, words: Ints, of: Ints, concepts: Ints
    ) -> dict[str, Floats]:
        """Each kind is 0 on average for a word, and so for a sense that has no entry."""
        text, lexicon = self._text, self._space.lexicon
        has_entry = np.diff(lexicon.definitions.offsets)[concepts] > 0
        rows = np.flatnonzero(has_entry & (sums_by(of, has_entry, len(words)) > 1)[of])
        evidence: dict[str, Floats] = {kind: np.zeros(len(of)) for kind in scorer.KINDS}
        if len(rows):
            chosen, use = np.unique(words[of[rows]], return_inverse=True)
            read, uses = cache(load_encoder(encoder).read), (text.written[w] for w in chosen)
            vectors = np.array([(read(own)[1][place], read(own)[0]) for own, place in uses])[use]
            entries = scorer.Entries.of(lexicon, concepts[rows], encoder)
            for kind, own in entries.evidence(
                np.arange(len(rows)), *vectors.swapaxes(0, 1)
            ).items():
                evidence[kind][rows] = own - (sums_by(use, own, 0) / np.bincount(use))[use]
        return evidence

    def _links_of(self, words: Ints, chosen: Ints) -> LinkEnds:
        word, rows = _spans(self._links.word, words[chosen])
        return LinkEnds(chosen[word], *(column[rows] for column in self._links[1:]))

    def _around(self, words: Ints, chosen: Ints) -> dict[str, CueTerms]:
        """The words of the sentences around, and those just beside. A word is no cue to itself."""
        text, own = self._text, words[chosen]
        sentence, document = text.sentences[own], text.documents[own]
        first = np.searchsorted(text.sentences, sentence - SENTENCES_AROUND)
        first = np.maximum(first, np.searchsorted(text.documents, document))
        first = np.maximum(first, own - MOST_WORDS_AROUND)
        last = np.searchsorted(text.sentences, sentence + SENTENCES_AROUND, "right")
        last = np.minimum(last, np.searchsorted(text.documents, document, "right"))
        last = np.minimum(last, own + MOST_WORDS_AROUND + 1)
        word, other = np.repeat(chosen, last - first), ranges(first, last - first)
        telling = (self._lemmas[other] != self._lemmas[words[word]]) & (self._rarity[other] > 0)
        word, other = word[telling], other[telling]
        apart = np.abs(text.sentences[other] - text.sentences[words[word]])
        tokens = np.abs(text.places[other] - text.places[words[word]])
        near = np.flatnonzero((apart == 0) & (tokens <= TOKENS_BESIDE))

        def scaled(kind: str, word: Ints, other: Ints, nearness: Floats) -> CueTerms:
            weight = nearness * self._rarity[other]
            weight /= NO_TOPIC[kind] + sums_by(word, weight, len(words))[word]
            return CueTerms(word, text.terms[other], weight)

        decay = SENTENCE_DECAY ** np.arange(SENTENCES_AROUND + 1)
        return {
            "document": CueTerms(
                word, text.terms[other], self._rarity[other] * self._in_document[words[word]]
            ),
            "sentences": scaled("sentences", word, other, decay[apart]),
            "beside": scaled("beside", word[near], other[near], tokens[near].clip(min=1) ** -0.5),
        }

    def _rest_of_document(self, words: Ints) -> Floats:
        documents, place = np.unique(self._text.documents[words], return_inverse=True)
        own = self._own_weight[words, None] * self._space.vectors(self._text.terms[words])
        rest = self._document_sums(tuple(documents.tolist()))[place] - own
        mean: Floats = (rest * self._in_document[words, None]).astype(np.float32)
        return mean

    def _sum_documents(self, documents: tuple[int, ...]) -> Floats:
        document, term, weight = self._topics
        row, entry = _spans(document, np.array(documents))
        return self._space.sums(row, term[entry], weight[entry], len(documents))

    def _usual_partners(self, words: Ints, links: LinkEnds, of_corpus: bool) -> CueTerms:
        """The other words that are found in each word's place, such as what is cooked."""
        space, pos = self._space, self._space.lexicon.word_pos
        combinations = space.combinations if of_corpus else space.dictionary.pairs
        known = self._words if of_corpus else self._lemmas
        opposite = [
            combinations.slot(*((name, side) if of_corpus else in_entries(name, side)))
            for name in self._text.relations
            for side in (DEPENDENT, HEAD)
        ]
        slots = np.array(opposite, int)[2 * links.relation + links.side]
        link, entry = combinations.commonest(combinations.rows(known[links.other], slots), PARTNERS)
        partner, own = combinations.partners.values[entry], words[links.word[link]]
        fits = (partner != known[own]) & (pos[partner] == pos[self._words[own]])
        link, partner, weight = link[fits], partner[fits], np.sqrt(combinations.counts[entry[fits]])
        weight /= UNSEEN_PARTNERS + sums_by(link, weight, len(links.word))[link]
        return CueTerms(links.word[link], space.vocabulary.concepts + partner, weight, link)

    def _triples(self, links: LinkEnds, of: Ints, concepts: Ints) -> Floats:
        """How well each sense's group goes with those of its verb, or its subject and object."""
        space, total = self._space, np.zeros(len(of))
        for relation in filter(SLOT_OF.__contains__, self._text.relations):
            chosen = np.flatnonzero(links.relation == self._text.relations.index(relation))
            link, row = _spans(of, links.word[chosen])
            pair, sense = space.senses.entries(self._text.terms[links.other[chosen[link]]])
            likely = space.shares[sense] >= LEAST_SHARE_OF_PARTNER
            pair, sense = pair[likely], sense[likely]
            own, other = concepts[row[pair]], space.senses.values[sense]
            is_verb = links.side[chosen[link[pair]]] == HEAD
            verb, noun = np.where(is_verb, own, other), np.where(is_verb, other, own)
            gain = space.shares[sense] * (
                space.triples.lift({"verb": verb, SLOT_OF[relation]: noun}) - 1
            )
            total += sums_by(row, np.log1p(sums_by(pair, gain, len(row))), len(of))
        return total

    def _in_examples(self, links: LinkEnds, of: Ints, concepts: Ints) -> Floats:
        """How many of the words that it is linked to are in each sense's examples."""
        link, row = _spans(of, links.word)
        examples = self._space.dictionary.in_examples
        pair, entry = examples.entries(concepts[row])
        hits = examples.values[entry] == self._lemmas[links.other[link[pair]]]
        return sums_by(row[pair], hits, len(of))

    def _followed_alike(self, words: Ints, of: Ints, concepts: Ints) -> Floats:
        """The share of each sense's examples in which it is followed as the word is, as by "to"."""
        dictionary = self._space.dictionary
        codes = {name: code for code, name in enumerate(dictionary.followers) if name}
        own = np.array([codes.get(self._text.followers[word], -1) for word in words.tolist()], int)
        row, entry = dictionary.followed_by.entries(concepts)
        alike = sums_by(row, dictionary.followed_by.values[entry] == own[of[row]], len(of))
        return alike / (1 + np.bincount(row, minlength=len(of)))


def _spans(ordered: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """For each item of a sorted array that equals a wanted value: that one's index, and its own."""
    first, last = np.searchsorted(ordered, wanted), np.searchsorted(ordered, wanted, "right")
    return np.repeat(np.arange(len(wanted)), last - first), ranges(first, last - first)


def _table(pairs: CueTerms, words: int, terms: Ints) -> Floats:
    cells = pairs.word * len(terms) + np.searchsorted(terms, pairs.term)
    weights = sums_by(cells, pairs.weight, words * len(terms))
    return weights.astype(np.float32).reshape(words, len(terms))
