"""Building a model: parsing beside stock spaCy, a second worker, and what a rebuild saves."""

import lzma
import shutil
import time
from collections import Counter
from itertools import chain, islice
from pathlib import Path

import spacy
from threadpoolctl import threadpool_limits

import ifsm
from ifsm.data import spacy_models
from ifsm.dictionaries.wordnet import load_wordnet
from ifsm.english.capitals.casing import recased
from ifsm.english.grammar.analysis import analysed
from ifsm.english.grammar.lemmas import Lemmatizer
from ifsm.english.grammar.trees import trees_of
from ifsm.english.resolver import Resolver
from scripts.benchmarks.timing import IFSM, Result, cost_of

MODEL = "en_core_web_sm"
# Many short turns, so that a busy moment falls on both alike. Stock spaCy takes 256 texts at once.
ROUNDS = 20
TEXTS_IN_ROUND = 512


def parsing(corpus: Path) -> list[Result]:
    """Stock spaCy only parses. Its trees then go, untimed, through the same rules."""
    texts = iter(corpus.read_text(encoding="utf-8").split("\n\n"))
    nlp = spacy.load(spacy_models.locate(MODEL))
    lexicon = load_wordnet()
    # Its own, so that neither side warms the other's cache of base forms.
    lemmatizer, resolver = Lemmatizer(lexicon), Resolver(lexicon)
    ifsm.extract_triples(["This loads the parser."])
    ours = theirs = 0.0
    tokens, own, stock = 0, Counter(), Counter()
    with threadpool_limits(1):
        for turn in range(ROUNDS):
            batch = list(islice(texts, TEXTS_IN_ROUND))
            in_usual_case = [recased(text, resolver) for text in batch]
            started = time.perf_counter()
            docs = list(nlp.pipe(in_usual_case))
            halfway = time.perf_counter()
            found = ifsm.extract_triples(batch)
            ours += time.perf_counter() - halfway
            theirs += halfway - started
            for text, (doc, triples) in enumerate(zip(docs, found, strict=True)):
                tokens += len(doc)
                own.update((turn, text, triple) for triple in triples)
                for sentence in analysed(list(trees_of(doc, {})), lemmatizer):
                    stock.update((turn, text, triple) for triple in sentence.triples)
    same, either = (own & stock).total(), (own | stock).total()
    rates = f"{tokens / ours:,.0f} against {tokens / theirs:,.0f} tokens/s"
    return [
        Result("Text to triples, against stock nlp.pipe", rates, theirs / ours, "times"),
        Result("The same triples", f"{same:,} of {either:,}", 100 * same / either, "%"),
    ]


def workers(corpus: Path, folder: Path) -> list[Result]:
    def parse_with(jobs: int) -> float:
        options = ("--until", "extract", "--jobs", jobs, "--out", folder / f"jobs-{jobs}")
        return cost_of(IFSM, "run", "--corpus", corpus, *options).seconds

    one, two = parse_with(1), parse_with(2)
    detail = f"{two:.0f} against {one:.0f} s"
    return [Result("Two workers on one file, against one", detail, one / two, "times")]


def reuse(corpus: Path, folder: Path) -> list[Result]:
    """What stored trees save, in whole commands up to `extract`."""

    def seconds(file: Path, *options: str) -> float:
        options = (*options, "--until", "extract", "--jobs", "2", "--out", str(folder / "reuse"))
        return cost_of(IFSM, "run", "--corpus", file, *options).seconds

    (terms := folder / "terms.csv").write_text("term,parent\ncargo bike,bicycle.n.01\n")
    renamed = Path(shutil.copy(corpus, folder / "renamed.txt"))
    fresh = seconds(corpus)
    changes = {
        "a renamed file": seconds(renamed),
        "a new term": seconds(renamed, "--set", f"lexicon.terms={terms}"),
    }
    return [
        Result(
            f"Time saved after {what}", f"{s:.1f} against {fresh:.0f} s", 100 - 100 * s / fresh, "%"
        )
        for what, s in changes.items()
    ]


def adding(file: Path, folder: Path) -> list[Result]:
    """`file` is JSON Lines in xz. Its last hundredth is added as a second file."""
    lines = lzma.decompress(file.read_bytes()).splitlines(keepends=True)
    cut, paths = len(lines) * 100 // 101, [folder / f"{name}.jsonl" for name in "ab"]
    for path, own in zip(paths, (lines[:cut], lines[cut:]), strict=True):
        path.write_bytes(b"".join(own))

    def seconds(name: str, *files: Path) -> float:
        corpus = chain.from_iterable(("--corpus", file) for file in files)
        return cost_of(IFSM, "run", *corpus, "--out", folder / name).seconds

    seconds("grown", paths[0])
    added, fresh = seconds("grown", *paths), seconds("fresh", *paths)
    ours, theirs = (
        {step: record.files for step, record in ifsm.load(folder / name).manifest.stages.items()}
        for name in ("grown", "fresh")
    )
    same = sum(ours[step] == files for step, files in theirs.items())
    return [
        Result(
            "Adding 1%, against a fresh build",
            f"{added:.0f} against {fresh:.0f} s",
            added / fresh,
            "times",
        ),
        Result(
            "Steps with the same files", f"{same} of {len(theirs)}", 100 * same / len(theirs), "%"
        ),
    ]
