"""Section 4.1: the corpus's surface triples, with its words, phrases and relations."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.parquet as pq

from ifsm.base import code, digests
from ifsm.base.arrow import partial_sums, summed, summed_in_ranges, write_tables
from ifsm.base.memory import rare_garbage_collection
from ifsm.base.notices import track
from ifsm.base.storage import replacing
from ifsm.corpus.parsing.occurrences import forest_of, occurrences, with_counted_triples
from ifsm.corpus.parsing.schemas import SCHEMAS
from ifsm.corpus.terms.spelling import respelled, respellings
from ifsm.english.grammar.lemmas import Lemmatizer
from ifsm.english.grammar.triples import Triple
from ifsm.lexicon.lexicon import Lexicon, Origin
from ifsm.stages.step import Job, Step, arrays_in
from ifsm.stages.steps import lexicon as lexicon_step
from ifsm.stages.steps import parse, read
from ifsm.store.folder import sound_parts
from ifsm.store.manifest import Report

# With more of the user's terms than this, an edit of them is taken to concern every part.
MOST_TERMS_SOUGHT = 1_000


def build(job: Job[str]) -> Report:
    """The setting is the fingerprint of WordNet."""
    lexicon = job.shared(lexicon_step.STEP, Lexicon)
    parts = list(zip(job.parts(read.STEP, "passages"), job.parts(parse.STEP, "trees"), strict=True))
    sentences, triples, tokens = zip(*(size_of(*part) for part in parts), strict=True)
    firsts = [0, *accumulate(map(sum, zip(sentences, triples, strict=True)))]
    _find_all(job, lexicon, parts, firsts)

    def table(name: str) -> list[Path]:
        return [job.part(name, number) for number in range(len(parts))]

    mentions = summed(table("mentions"), "form", "pos", "written")
    better = respellings(mentions, lexicon)
    words = respelled(mentions, better, ["form", "pos"], form=pl.col("pos")).drop("sentence")
    slots = {"verb": pl.lit("v"), "noun1": pl.lit("n"), "noun2": pl.lit("n")}
    keys = Triple._fields
    sums = (respelled(own, better, keys, **slots) for own in partial_sums(table("triples"), *keys))
    leading = pl.concat_str(keys[:2], separator="\0")
    surface = job.write_batches(
        "surface", summed_in_ranges(sums, job.folder, *keys, leading=leading)
    )
    job.write("words", words)
    job.write("respellings", better)
    counts = {"sentences": sum(sentences), "tokens": sum(tokens)} if any(sentences) else {}
    counts |= {"surface triples": surface}
    return Report(counts, dict(summed(table("dropped"), "reason").drop("sentence").iter_rows()))


def size_of(passages: Path, trees: Path) -> tuple[int, int, int]:
    """A part's sentences, counted triples and tokens. Only one column of the trees is read."""
    tables = [pq.ParquetFile(f).read(["sentences.list.element.heads"]) for f in (passages, trees)]
    heads = [table[0].combine_chunks().flatten().field("heads") for table in tables]
    triples = pq.ParquetFile(passages).read(["triple"])[0].drop_null()
    return sum(map(len, heads)), len(triples), sum(len(own.flatten()) for own in heads)


def _find_all(
    job: Job[str], lexicon: Lexicon, parts: list[tuple[Path, Path]], firsts: list[int]
) -> None:
    """A part is copied from an earlier run if neither its text nor the terms in it have changed."""
    earlier = {
        pq.ParquetFile(path).read(["fingerprint"])[0][0].as_py(): path
        for path in sound_parts(job.folder.parents[1], "fingerprints")
    }
    method, own, tasks = [code.digest(__name__), job.settings], _own_terms(lexicon), []
    for number, (passages, trees) in enumerate(parts):
        paths = {name: job.part(name, number) for name in (*SCHEMAS, "fingerprints")}
        if paths["fingerprints"].exists():
            continue
        terms = job.inputs[lexicon_step.STEP].name if own is None else _present(own, passages)
        key = digests.of_value([method, _content(passages), digests.of_path(trees), terms])
        if key in earlier:
            _copy(earlier[key], firsts[number], paths)
        else:
            tasks.append(
                (passages, trees, job.saved(lexicon_step.STEP), firsts[number], key, paths)
            )
    for _ in track(job.workers.map(_find_occurrences, tasks), "extract", len(tasks)):
        pass


def _content(passages: Path) -> str:
    """A digest without the names of files."""
    table = pq.ParquetFile(passages).read().drop_columns(["source", "place"])
    return digests.of_value(table.to_pylist())


def _own_terms(lexicon: Lexicon) -> dict[str, list[str]] | None:
    """The letters of each word in each of the user's spellings."""
    senses = np.flatnonzero(lexicon.origin[lexicon.senses.values] == Origin.USER)
    if len(senses) > MOST_TERMS_SOUGHT:
        return None
    keys, spellings = (
        lexicon.words.take(lexicon.senses.rows[senses]),
        lexicon.spellings.take(senses),
    )
    return {
        f"{key} {spelling}": list(map(_letters, re.split("[_-]", spelling)))
        for key, spelling in zip(keys, spellings, strict=True)
    }


def _present(terms: dict[str, list[str]], passages: Path) -> Sequence[str]:
    """The terms that a part may hold. One word of a term may be inflected, even irregularly."""
    texts = pq.ParquetFile(passages).read(["text"])[0].to_pylist() if terms else []
    if None in texts:  # It holds trees or triples.
        return list(terms)
    text = _letters(" ".join(texts))
    return [
        term
        for term, words in terms.items()
        if (sum(word not in text for word in words) <= 1 if words[1:] else words[0][:-2] in text)
    ]


def _letters(text: str) -> str:
    return re.sub("[^a-z]+", "", unicodedata.normalize("NFD", text.lower()))


def _copy(fingerprint: Path, first: int, paths: dict[str, Path]) -> None:
    """Text that has come or gone before the part has moved its sentences."""
    moved = first - pq.ParquetFile(fingerprint).read(["sentence"])[0][0].as_py()
    for name, path in paths.items():
        earlier = fingerprint.parents[1] / name / fingerprint.name
        if moved:
            _write(pl.read_parquet(earlier, glob=False), moved, path)
        else:
            with replacing(path) as stream:
                stream.write(earlier.read_bytes())


def _write(rows: pl.DataFrame, first: int, path: Path) -> None:
    write_tables([rows.with_columns(rows["sentence"] + first)], path)


@rare_garbage_collection()
def _find_occurrences(
    passages: Path, trees: Path, lexicon_folder: Path, first: int, key: str, paths: dict[str, Path]
) -> None:
    rows = parse.sentences_of_part(passages, trees)
    found = occurrences(forest_of(rows), _lemmatizer(lexicon_folder))
    found = with_counted_triples(found, rows["triple"])
    # Written last, it marks the part as whole.
    found["fingerprints"] = pl.DataFrame({"fingerprint": [key], "sentence": [0]})
    for name, table in found.items():
        _write(table, first, paths[name])


@lru_cache(maxsize=1)
def _lemmatizer(folder: Path) -> Lemmatizer:
    return Lemmatizer(arrays_in(folder, Lexicon))


STEP = Step("extract", build, (lexicon_step.STEP, read.STEP, parse.STEP), identity=str)
