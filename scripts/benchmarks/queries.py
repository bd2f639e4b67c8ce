"""Querying the default model, beside NLTK."""

import random
import sys
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median

from threadpoolctl import threadpool_limits

import ifsm
from ifsm.corpus.parsing.extraction import sentences_of
from ifsm.english.function_words import FUNCTION_WORDS
from ifsm.lookup.forms import UNKNOWN
from scripts.benchmarks.timing import IFSM, Result, medians_in_turn, quietly, seconds
from scripts.support.nltk_peer import best_sense_score, data_folders, open_wordnet

CONCEPT_PAIRS, CONCEPT_PAIRS_FOR_NLTK = 300_000, 4_000
WORD_PAIRS, WORD_PAIRS_FOR_NLTK = 50_000, 500
NEIGHBOR_QUERIES = 200
THESAURUS_TERMS = 10_000
COMMON_WORDS = 5_000
ROUNDS = 5
TEXTS_TAGGED = 100
SENTENCES_IN_TEXT = 30
COMBINATIONS = 1_000
NLTK_FIRST_SCORE = """
import sys, nltk
nltk.data.path[:] = sys.argv[1:]
from nltk.corpus import wordnet
print(wordnet.synset("dog.n.01").path_similarity(wordnet.synset("cat.n.01")))
"""


def queries(folder: Path) -> list[Result]:
    model = ifsm.run(out=folder)
    return [
        *batches(model),
        *neighbors(model),
        *in_context(model),
        *commands(folder),
    ]


def batches(model: ifsm.Model) -> Iterator[Result]:
    """ifsm starts from names. NLTK is given its synsets ready, with their caches warm."""
    wordnet, information = open_wordnet()
    chance = random.Random(0)

    def compared(work: str, ours, count: int, theirs, their_count: int) -> Result:
        ours(), theirs()
        own, peer = medians_in_turn(ours, theirs, rounds=ROUNDS)
        rate, their_rate = count / own, their_count / peer
        detail = f"{rate:,.0f} against {their_rate:,.0f} pairs/s"
        return Result(work, detail, rate / their_rate, "times")

    nouns = [noun for noun, _ in common_words(model, "n")]
    concepts = [synset.name() for synset in wordnet.all_synsets("n")]
    pairs = [tuple(chance.choices(concepts, k=2)) for _ in range(CONCEPT_PAIRS)]
    synsets = [tuple(map(wordnet.synset, pair)) for pair in pairs[:CONCEPT_PAIRS_FOR_NLTK]]
    for measure, peer in (
        ("path", lambda: [a.path_similarity(b) for a, b in synsets]),
        ("wup", lambda: [a.wup_similarity(b) for a, b in synsets]),
        ("lin", lambda: [a.lin_similarity(b, information) for a, b in synsets]),
    ):
        yield compared(
            f"Concept pairs, {measure}, against NLTK's",
            lambda measure=measure: model.similarities(pairs, measure=measure),
            len(pairs),
            peer,
            len(synsets),
        )

    words = [tuple(chance.choices(nouns, k=2)) for _ in range(WORD_PAIRS)]
    few = words[:WORD_PAIRS_FOR_NLTK]
    yield compared(
        "Word pairs, ifsm, against NLTK's best-sense wup",
        lambda: model.similarities(words, pos="n"),
        len(words),
        lambda: [best_sense_score(wordnet, wordnet.wup_similarity, *pair, "n") for pair in few],
        len(few),
    )


def neighbors(model: ifsm.Model) -> Iterator[Result]:
    words = random.Random(0).sample(common_words(model, "nvar"), NEIGHBOR_QUERIES)
    for _ in ("to warm up", "to measure"):
        times = [
            1000 * seconds(lambda query=query: model.most_similar(*query, all_words=True))
            for query in words
        ]
    detail = f"the slowest takes {max(times):.0f} ms"
    yield Result("Ten neighbours among all words, median", detail, median(times), "ms")


def in_context(model: ifsm.Model) -> Iterator[Result]:
    """Tagging starts from trees, and includes base forms, relations and cues."""
    sentences = model.table("sentences")["text"].to_pylist()
    starts = random.Random(0).sample(range(len(sentences)), TEXTS_TAGGED)
    texts = [" ".join(sentences[start : start + SENTENCES_IN_TEXT]) for start in starts]
    resolver, disambiguator = model.parts.vocabulary.resolver, model.in_context.disambiguator
    parser = model.manifest.config["extract"]["model"]
    model.tag_senses("This loads the parser.")
    parsing = tagging = tokens = 0
    with threadpool_limits(1):
        for text in texts:
            started = time.perf_counter()
            [trees] = sentences_of([text], resolver, parser)
            halfway = time.perf_counter()
            disambiguator.of_parsed(disambiguator.reader.parsed(trees))
            parsing, tagging = parsing + halfway - started, tagging + time.perf_counter() - halfway
            tokens += sum(len(tree.words) for tree in trees)
    detail = f"{tokens / tagging:,.0f} against {tokens / parsing:,.0f} tokens/s"
    yield Result("Tagging senses, against ifsm's parsing", detail, parsing / tagging, "times")

    chance, (verbs, nouns) = (
        random.Random(0),
        ([w for w, _ in common_words(model, p) if w not in FUNCTION_WORDS] for p in "vn"),
    )
    verbs, nouns = (chance.choices(words[:1000], k=COMBINATIONS) for words in (verbs, nouns))
    batch, singly = medians_in_turn(
        lambda: model.plausibility(verb=verbs, object=nouns),
        lambda: [model.plausibility(verb=v, object=n) for v, n in zip(verbs, nouns, strict=True)],
        rounds=ROUNDS,
    )
    detail = f"{COMBINATIONS / batch:,.0f} against {COMBINATIONS / singly:,.0f} pairs/s"
    yield Result("Plausibility in a batch, against one by one", detail, singly / batch, "times")


def commands(folder: Path) -> Iterator[Result]:
    roots = data_folders()
    ours, theirs, rerun = medians_in_turn(
        lambda: quietly(IFSM, "similarity", "dog", "cat", "--model", folder),
        lambda: quietly(sys.executable, "-c", NLTK_FIRST_SCORE, *roots),
        lambda: quietly(IFSM, "run", "--out", folder),
        rounds=ROUNDS,
    )
    detail = f"{ours:.2f} against {theirs:.2f} s"
    yield Result("Process start to first score, against NLTK", detail, theirs / ours, "times")
    yield Result("ifsm run with nothing changed", "", rerun, "s")


def thesaurus(model: ifsm.Model) -> Result:
    """In a model that has just been opened, so the time includes its index."""
    nouns = [t for t in model.table("terms").to_pylist() if t["pos"] == "n"]
    commonest = (t["term"] for t in sorted(nouns, key=lambda term: -term["frequency"]))
    known = (term for term in commonest if model.parts.vocabulary.find(term, "n") != UNKNOWN)
    terms = list(islice(known, THESAURUS_TERMS))
    batch = seconds(lambda: model.neighbors(terms, "n"))
    few = terms[:: len(terms) // NEIGHBOR_QUERIES]
    singly = (
        seconds(lambda: [model.most_similar(term, "n") for term in few]) * len(terms) / len(few)
    )
    detail = f"one by one would take {singly:.0f} s"
    return Result(f"Ten neighbours of {len(terms):,} nouns", detail, batch, "s")


def common_words(model: ifsm.Model, parts_of_speech: str) -> list[tuple[str, str]]:
    senses = model.table("senses").select(["word", "pos"]).to_pydict()
    words = dict.fromkeys(zip(senses["word"], senses["pos"], strict=True))
    return [word for word in words if word[1] in parts_of_speech][:COMMON_WORDS]
