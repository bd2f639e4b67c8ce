"""Plausibility and tagging against people's judgements, whole and with some evidence left out."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from ifsm.base.arrays import Flags, Ints
from ifsm.experiments.data.context_gold import Document, Rated
from ifsm.experiments.trials.comparison import Trial
from ifsm.experiments.trials.metrics import mean_of, spearman_of_groups
from ifsm.lookup.forms import UNKNOWN
from ifsm.model.context.plausibility import Judgement, LogOdds
from ifsm.model.context.tagger import Block
from ifsm.model.context.text import Text
from ifsm.model.model import Model

ABSTRACT = {"triples", "triples with any verb"}
RELATIONS = {"relations", "seen", "like nouns", "like predicates", "role"}
ALWAYS = {"constant", "share"}


def _kept(kinds: Collection[str]) -> dict[str, set[str]]:
    """The kinds of evidence that each method uses."""
    return {
        "ifsm": set(kinds),
        "without abstract triples": set(kinds) - ABSTRACT,
        "without relations": set(kinds) - RELATIONS,
        "without the corpus": set(kinds) - ABSTRACT - RELATIONS,
        "only abstract triples": ALWAYS | ABSTRACT,
        "only relations": ALWAYS | RELATIONS,
    }


def judged_rows(model: Model, rated: Rated) -> tuple[Judgement, Ints]:
    """The evidence for the rows whose words the model knows, and those rows."""
    questions = model.in_context.questions
    terms = {slot: questions.terms(words, slot) for slot, words in rated.words.items()}
    known = np.flatnonzero(np.all([own != UNKNOWN for own in terms.values()], axis=0))
    return questions.judged({slot: own[known] for slot, own in terms.items()}), known


def plausibility_trials(model: Model, rated: Rated) -> Iterator[Trial]:
    whole, known = judged_rows(model, rated)
    scores = {
        method: Judgement(
            {pair: _only(part, kinds) for pair, part in whole.parts.items()},
            [_only(part, kinds) for part in whole.reverse],
        ).plausibility
        for method, kinds in _kept({k for part in whole.parts.values() for k in part.kinds}).items()
    }
    if whole.reverse:
        scores["its two pairs"] = Judgement(dict(list(whole.parts.items())[:2])).plausibility
    for method, own in scores.items():
        statistic = spearman_of_groups(own, rated.ratings[known], np.arange(len(known)))
        size = len(rated.ratings)
        yield Trial(rated.name, "all", "spearman", method, known.tolist(), size, statistic, (-1, 1))


def _only(evidence: LogOdds, kept: Collection[str]) -> LogOdds:
    """The other kinds are held at their means, so that the odds stay on their scale."""
    kinds = {
        kind: own if kind in kept else np.full(len(own), own.sum() / max(len(own), 1))
        for kind, own in evidence.kinds.items()
    }
    # A kind that adds nothing to the others has no weight, but may still rank on its own.
    has_weight = any(evidence.weights.get(kind) for kind in {*kept} - ALWAYS)
    alone = {} if has_weight else dict.fromkeys(kinds.keys() & {*kept} - ALWAYS, 1.0)
    return LogOdds(kinds, {**evidence.weights, **alone})


def judged_blocks(
    model: Model, documents: Sequence[Document]
) -> Iterator[tuple[Block, Ints, Flags]]:
    """Each with its words' places among the tagged ones, and which of its senses are right."""
    disambiguator, lexicon = model.in_context.disambiguator, model.parts.vocabulary.lexicon
    sentences = [sentence for document in documents for sentence in document]
    text = Text.of(
        [disambiguator.reader.split([token[:2] for token in sentence]) for sentence in document]
        for document in documents
    )
    keys = [sentences[s][p].keys for s, p in zip(text.sentences, text.places, strict=True)]
    wanted = np.flatnonzero(list(map(bool, keys)))
    for block in disambiguator.tagger.blocks(text, wanted):
        words = text.terms[block.words] - len(lexicon.dag)
        row, sense = lexicon.senses.entries(words[block.of])
        sense = sense[lexicon.senses.values[sense] == block.concepts[row]]
        own = zip(block.words[block.of].tolist(), lexicon.sense_keys.take(sense), strict=True)
        is_right = np.array([not keys[word].isdisjoint(names.split()) for word, names in own])
        yield block, np.searchsorted(wanted, block.words), is_right


def sense_trials(model: Model, documents: Sequence[Document]) -> Iterator[Trial]:
    """Lemmas and parts of speech are given. A word that the model lacks counts as wrong."""
    methods = _kept(model.in_context.space.sense_weights)
    methods |= {"sense shares": {"share"}, "first sense": set()}
    size = sum(bool(token.keys) for text in documents for sentence in text for token in sentence)
    right = {method: np.zeros(size) for method in methods}
    for block, places, is_right in judged_blocks(model, documents):
        for method, kinds in methods.items():
            weights = {kind: own for kind, own in block.weights.items() if kind in kinds}
            chances = block._replace(weights=weights).probabilities()
            right[method][places] = is_right[block.best(chances)]
    for method, own_right in right.items():
        yield Trial(
            "senses", "all", "sense accuracy", method, range(size), size, mean_of(own_right)
        )
