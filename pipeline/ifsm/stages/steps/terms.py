"""The corpus's terms: its words, phrases and acronyms, and every use of each."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from ifsm.base.arrow import summed, write_tables
from ifsm.base.notices import track
from ifsm.base.partitions import in_ranges
from ifsm.corpus.terms import terminology
from ifsm.corpus.terms.acronyms import expansions, stated_meanings
from ifsm.corpus.terms.candidates import Candidates
from ifsm.corpus.terms.matching import Matcher
from ifsm.corpus.terms.spelling import better_form
from ifsm.corpus.terms.tokens import Tokens
from ifsm.lexicon.lexicon import Lexicon
from ifsm.lexicon.specificity import specialisation
from ifsm.senses.terms import word_frequencies
from ifsm.stages.step import Job, Step
from ifsm.stages.steps import extract, parse, read
from ifsm.stages.steps import lexicon as lexicon_step
from ifsm.store.manifest import Report

# The uses of this many parts of `extract` are found, and stored, together.
PARTS_AT_ONCE = 16
# The parser must have recognised this part of the uses that a phrase needs.
LEAST_RECOGNISED = 0.4
# Spread is counted over this many equal stretches of the corpus, one bit for each.
STRETCHES = 63
SCRATCH = "candidates"
USES = ("term", "sentence", "token", "start", "end", "frequency", "bound", "in_prose")
SIGNS = ("in_prose", "as_label", "as_person", "in_code")


def build(job: Job[int]) -> Report:
    lexicon, min_count = job.shared(lexicon_step.STEP, Lexicon), job.settings
    mentions = list(map(_mentions(job), batches(job.parts(extract.STEP, "mentions"))))
    words = (own.filter(~pl.col("bound")) for own in mentions)
    counts = pl.concat(_totals(job, words, ("form", "pos", "written"), ("sure", "free", "marked")))
    found = Candidates(counts, lexicon, min_count)
    least = terminology.least_phrase_count(int(counts["frequency"].sum()), min_count)
    found.add_phrases(_phrases(job, LEAST_RECOGNISED * least))
    statements = summed(job.parts(extract.STEP, "acronyms"), "acronym", "expansion")
    stated = {
        found.add_stated(acronym, 1): [found.add_stated(*own) for own in texts.items()]
        for acronym, texts in stated_meanings(statements)
    }
    candidates, numbers = found.merged()
    meant = {numbers[key]: [numbers[own] for own in keys] for key, keys in stated.items()}
    uses, sentences = _search(job, Matcher(candidates, found.of_mentions(numbers)), mentions)
    counts = pl.concat(_totals(job, uses, ("candidate", "written"), terminology.COUNTS[1:]))
    terms, of_uses = terminology.find_terms(candidates, counts, meant, lexicon, min_count)
    uses = [own.join(of_uses.lazy(), on=["candidate", "written"]) for own in uses]
    terms = _write_uses(job, uses, terms, sentences)
    shutil.rmtree(job.folder / SCRATCH)
    specialised = specialisation(lexicon, word_frequencies(terms, lexicon))
    terms = terms.with_columns(expansions(terms, meant, specialised)).drop("candidate")
    job.write("terms", terms)
    is_phrase, is_acronym = (terms[c].is_not_null() for c in ("head", "expansion"))
    sizes = {"words": (~is_phrase).sum(), "phrases": is_phrase.sum(), "acronyms": is_acronym.sum()}
    return Report({name: int(count) for name, count in sizes.items()})


def batches(paths: list[Path]) -> list[list[Path]]:
    return [paths[start : start + PARTS_AT_ONCE] for start in range(0, len(paths), PARTS_AT_ONCE)]


def _mentions(job: Job[int]) -> Callable[[list[Path]], pl.LazyFrame]:
    form = better_form(job.frame(extract.STEP, "respellings"), "form", pl.col("pos"))
    return lambda paths: pl.scan_parquet(paths, glob=False).with_columns(
        form=form.str.to_lowercase()
    )


def _totals(
    job: Job[int], parts: Iterable[pl.LazyFrame], keys: Sequence[str], flags: Sequence[str]
) -> Iterator[pl.DataFrame]:
    """The `frequency` of each key, and how much of it has each flag. A range of keys at a time."""
    weighted = [(pl.col(flag) * pl.col("frequency")).sum() for flag in flags]
    sums = (own.group_by(keys).agg(pl.col("frequency").sum(), *weighted).collect() for own in parts)
    for rows in in_ranges(sums, pl.col(keys[0]), job.folder):
        yield rows.group_by(keys).sum().sort(keys)


def _phrases(job: Job[int], least: float) -> pl.DataFrame:
    """Most phrases occur once, and would only fill memory."""
    parts = batches(job.parts(extract.STEP, "phrases"))
    text = pl.concat_str("before", pl.col("head").str.strip_chars_end("sSeEiIyY"), "after")
    stem = text.str.to_lowercase().str.replace_all("[ -]", "")
    rows = (pl.scan_parquet(paths, glob=False).with_columns(stem=stem) for paths in parts)
    totals = _totals(job, rows, ("stem", "before", "head", "after"), ("free", "marked"))
    is_kept = (pl.col("frequency").sum() >= least) | (pl.col("marked").sum() > 0)
    return pl.concat(own.filter(is_kept.over("stem")) for own in totals)


def _search(
    job: Job[int], matcher: Matcher, mentions: list[pl.LazyFrame]
) -> tuple[list[pl.LazyFrame], int]:
    """The uses of all candidates, a batch in each file, and the number of sentences."""
    texts = batches(job.parts(read.STEP, "passages")), batches(job.parts(parse.STEP, "trees"))
    first, files = 0, list[Path]()
    for own, passages, trees in track(zip(mentions, *texts, strict=True), "terms", len(mentions)):
        parts = enumerate(map(parse.sentences_of_part, passages, trees))
        passage = pl.col("passage").cast(pl.Int64) * PARTS_AT_ONCE
        sentences = pl.concat(rows.with_columns(passage + number) for number, rows in parts)
        tokens = Tokens(sentences, first)
        uses = matcher.uses(tokens, own.collect())
        files.append(job.folder / SCRATCH / f"{len(files)}.parquet")
        write_tables([uses.hstack(tokens.surroundings(uses))], files[-1])
        first += len(sentences)
    return [pl.scan_parquet(file, glob=False) for file in files], first


def _write_uses(
    job: Job[int], parts: list[pl.LazyFrame], terms: pl.DataFrame, sentences: int
) -> pl.DataFrame:
    """Gives `terms` with what their uses show."""
    stated, signs, counts = [], [], []
    stretch = pl.col("sentence").cast(pl.Int64) * STRETCHES // max(sentences, 1)
    tables = (batches(job.parts(extract.STEP, name)) for name in ("kinds", "defined"))
    for number, (part, kinds, defined) in enumerate(zip(parts, *tables, strict=True)):
        order = "sentence", "token", "bound", "start", -pl.col("end"), "term"
        longest = pl.struct("sentence", "token").is_first_distinct() & ~pl.col("bound")
        uses = part.sort(order).with_columns(longest=longest).collect()
        job.write_part("uses", number, uses.select(*USES, "longest"))
        whole = uses.filter("longest").select("sentence", "token", "term")
        stated.append(_kinds(kinds, whole))
        definitions = pl.read_parquet(defined, glob=False).join(whole, on=["sentence", "token"])
        counts.append(definitions["term"])
        signs.append(
            uses.group_by("term").agg(
                *((pl.col(sign) * pl.col("frequency")).sum() for sign in SIGNS),
                stretches=pl.lit(2, pl.Int64).pow(stretch).bitwise_or(),
            )
        )
    job.write("members", summed(stated, "member", "kind"))
    spread = pl.col("stretches").bitwise_or().bitwise_count_ones()
    totals = pl.concat(signs).group_by("term").agg(pl.col(*SIGNS).sum(), spread)
    defining = np.bincount(pl.concat(counts).to_numpy(), minlength=len(terms))
    return terms.hstack(totals.sort("term").drop("term")).with_columns(definitions=defining)


def _kinds(paths: list[Path], terms: pl.DataFrame) -> pl.LazyFrame:
    rows = pl.read_parquet(paths, glob=False)
    for side in ("kind", "member"):
        rows = rows.join(terms, left_on=["sentence", side], right_on=["sentence", "token"])
        rows = rows.drop(side).rename({"term": side})
    return rows.filter(pl.col("kind") != pl.col("member")).lazy()


NEEDS = (lexicon_step.STEP, read.STEP, parse.STEP, extract.STEP)
STEP = Step("terms", build, NEEDS, identity=int)
