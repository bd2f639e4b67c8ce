"""Building a model: parsing beside stock spaCy, a second worker, and a larger corpus."""

import shutil
import time
from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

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
from scripts.benchmarks.timing import IFSM, SIX_SENTENCES, Result, time_and_memory

PARSING = ("read", "parse", "sentences", "extract")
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
        return time_and_memory(IFSM, "run", "--corpus", corpus, *options)[0]

    one, two = parse_with(1), parse_with(2)
    detail = f"{two:.0f} against {one:.0f} s"
    return [Result("Two workers on one file, against one", detail, one / two, "times")]


def reuse(corpus: Path, folder: Path) -> list[Result]:
    """What stored trees save, in whole commands up to `extract`."""

    def seconds(file: Path, *options: str) -> float:
        options = (*options, "--until", "extract", "--jobs", "2", "--out", str(folder / "reuse"))
        return time_and_memory(IFSM, "run", "--corpus", file, *options)[0]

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


def scale(
    small: Sequence[Path], large: Sequence[Path], folder: Path
) -> tuple[list[Result], list[dict]]:
    """The results, and a table of each stage's time and disk."""
    ifsm.run(corpus=SIX_SENTENCES, out=folder / "six")  # This fills the cache.
    few, many = (Run.of(*own) for own in ((small, folder / "small"), (large, folder / "large")))
    sizes = f"{many.millions:.1f}M against {few.millions:.1f}M tokens"
    after = [run.seconds_after(PARSING) for run in (many, few)]
    with_rules = many.seconds_after(PARSING[:2])
    results = [
        Result(
            f"Time, {sizes}",
            f"{many.seconds:.0f} against {few.seconds:.0f} s",
            many.seconds / few.seconds,
            "times",
        ),
        Result(
            "The same for the steps after `extract`",
            "{:.0f} against {:.0f} s".format(*after),
            after[0] / after[1],
            "times",
        ),
        Result(
            "Their share of the larger run",
            f"{100 * with_rules / many.seconds:.0f}% with `extract`",
            100 * after[0] / many.seconds,
            "%",
        ),
        Result(
            "Memory of all its processes",
            f"the smaller takes {few.memory:.2f} GB",
            many.memory,
            "GB",
        ),
    ]
    table = [{"stage": stage} for stage in many.stages]
    for size, run in (("small", few), ("large", many)):
        for row, record in zip(table, run.stages.values(), strict=True):
            row[f"{size}: seconds"] = record.seconds
            row[f"{size}: MB"] = round(sum(length for length, _ in record.files.values()) / 1e6)
            row[f"{size}: rows"] = max(record.counts.values())
    return results, table


class Run(NamedTuple):
    seconds: float
    memory: float
    stages: dict

    @classmethod
    def of(cls, files: Sequence[Path], out: Path) -> "Run":
        corpus = chain.from_iterable(("--corpus", file) for file in files)
        measured = time_and_memory(IFSM, "run", *corpus, "--jobs", 2, "--out", out)
        return cls(*measured, ifsm.load(out).manifest.stages)

    @property
    def millions(self) -> float:
        return self.stages["extract"].counts["tokens"] / 1e6

    def seconds_after(self, steps: Sequence[str]) -> float:
        return self.seconds - sum(self.stages[step].seconds for step in steps)
