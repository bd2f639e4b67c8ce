"""Each sense's share of its word's uses, and the words, phrases and senses that the corpus adds."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import polars as pl
import pyarrow as pa

from ifsm.base import digests
from ifsm.base.arrays import Floats
from ifsm.base.arrow import as_text
from ifsm.base.errors import DataError
from ifsm.base.fitted import Weights, fitted
from ifsm.base.notices import track
from ifsm.dictionaries.translations import shares_in_wordnet, translations_entry, usual_shares
from ifsm.lexicon.lexicon import NO_WORD, Inventory, Lexicon, Origin
from ifsm.model.context.fitted import fitted_weights
from ifsm.neural.vectors import Stored
from ifsm.senses import fit, scorer
from ifsm.senses.discovery import Discovery, discover
from ifsm.senses.evidence import Candidates, CorpusEvidence, Encoded
from ifsm.senses.sample import Sample, read_uses, sampled
from ifsm.senses.terms import Terms
from ifsm.settings import Amount, Section, Size
from ifsm.stages.step import Job, Step
from ifsm.stages.steps import encode, extract, parse, profiles, read
from ifsm.stages.steps import lexicon as lexicon_step
from ifsm.stages.steps import terms as terms_step
from ifsm.store.arrays import Profiles
from ifsm.store.manifest import Report


class Settings(Section):
    prior: Literal["tagged", "uniform"]
    adapt: Amount
    infer: bool
    min_count: Size


class Estimate(NamedTuple):
    settings: Settings
    translations: str = ""
    """The fingerprint of the translations, if the model uses them."""
    edition: str | None = None
    """That of WordNet, if the lexicon has nothing else."""
    encoder: Path | None = None

    def weights(self) -> tuple[Weights, list[Weights]]:
        """The scorer's for one use, and those that judge a sense for the corpus."""
        kind, sections = "encoder" if self.encoder else "plain", fitted(fit.__file__)
        of_corpus: list[Weights] = [sections[kind], sections[f"{kind}-company"]]
        return fitted_weights()["senses by the encoder alone"], of_corpus

    def identity(self) -> Any:
        data = self.translations, digests.of_path(scorer.PROJECTION)
        return [self.settings.model_dump(), *data, *self.weights()]


def build(job: Job[Estimate]) -> Report:
    lexicon, settings = job.shared(lexicon_step.STEP, Lexicon), job.settings.settings
    table = job.frame(terms_step.STEP, "terms")
    terms = Terms(table, job.arrays(profiles.STEP, Profiles), lexicon, settings.min_count)
    prior = Inventory(lexicon, _prior(lexicon, job.settings))
    rows = fit.in_doubt(prior, terms)
    if not settings.adapt or sum(_sizes(job)) < fit.FEWEST_SENTENCES:
        rows = Candidates(rows.term[:0], rows.sense[:0])
    judged = _judged(job, prior, terms, rows)
    found = Discovery.of_nothing(fit.with_shares(prior, terms, judged))
    if settings.infer:
        found = discover(found.inventory, terms, job.frame(terms_step.STEP, "members"), judged)
    senses = _senses_table(terms, prior, found.known_shares, judged)
    grown = found.inventory.lexicon
    job.share(found.inventory)
    job.write("senses", senses)
    job.write("inferred", found.inferred)
    job.write("parts", found.parts)
    concepts = {"concept": np.arange(len(grown.dag), dtype=np.int32), "name": as_text(grown.names)}
    job.write_later("concepts", pa.table({**concepts, "definition": as_text(grown.definitions)}))
    own = int((grown.origin == Origin.OWN).sum())
    return Report({"senses": len(senses), "inferred words": len(found.inferred), "own senses": own})


def _prior(lexicon: Lexicon, estimate: Estimate) -> Floats:
    if estimate.settings.prior == "uniform":
        return lexicon.senses.normalised(np.ones(len(lexicon.senses.values)))
    if estimate.translations and estimate.edition:
        with suppress(DataError):  # The cache may be read-only.
            return shares_in_wordnet(estimate.edition)
    return usual_shares(lexicon, bool(estimate.translations))


def _judged(job: Job[Estimate], prior: Inventory, terms: Terms, rows: Candidates) -> fit.Judged:
    """It also writes the table of the evidence."""
    (of_use, of_corpus), encoder = job.settings.weights(), job.settings.encoder
    concepts, encoded = prior.lexicon.senses.values[rows.sense], None
    if encoder and len(concepts):
        uses = sampled(job.parts(terms_step.STEP, "uses"), np.unique(rows.term), terms.frequency)
        entries = scorer.Entries.of(prior.lexicon, concepts, encoder, job.workers.map)
        vectors = encode.vectors_of(job.parts(encode.STEP, "vectors"), len(terms.table))
        encoded = Encoded(_read(job, encoder, uses), entries, vectors, of_use)
    evidence = CorpusEvidence(prior, terms, rows, encoded) if len(concepts) else None
    features, voters = (evidence.features, evidence.voters()) if evidence else ({}, [])
    chances = fit.chances(of_corpus, features) if features else np.zeros(0)
    named = terms.table[rows.term].select("written", "pos")
    job.write("fits", named.with_columns(concept=concepts, chance=chances, **features))
    return fit.judged(rows, chances, voters)


def _sizes(job: Job[Estimate]) -> list[int]:
    """The sentences and counted triples of each part."""
    texts = job.parts(read.STEP, "passages"), job.parts(parse.STEP, "trees")
    return [sentences + triples for sentences, triples, _ in map(extract.size_of, *texts)]


def _read(job: Job[Estimate], encoder: Path, uses: pl.DataFrame) -> Sample:
    texts = job.parts(read.STEP, "passages"), job.parts(parse.STEP, "trees")

    def tasks() -> Iterator[tuple[Any, ...]]:
        first = 0
        for size, *files in zip(_sizes(job), *texts, strict=True):
            start, first = first, first + size
            if len(own := uses.filter(pl.col("sentence").is_between(start, first - 1))):
                yield encoder, own, start, *files

    return Sample.joined(track(job.workers.map(_read_part, tasks()), "senses", len(texts[0])))


def _read_part(
    encoder: Path, uses: pl.DataFrame, first: int, passages: Path, trees: Path
) -> tuple[pl.DataFrame, Stored]:
    words = parse.sentences_of_part(passages, trees).select(parse.WORDS).to_series()
    return read_uses(encoder, uses.with_columns(words=words.gather(uses["sentence"] - first)))


def _senses_table(
    terms: Terms, prior: Inventory, shares: Floats, judged: fit.Judged
) -> pl.DataFrame:
    lexicon, known = prior.lexicon, np.flatnonzero(terms.words != NO_WORD)
    of, sense = lexicon.senses.entries(terms.words[known])
    columns = {"concept": lexicon.senses.values[sense], "prior": prior.shares[sense]}
    return (
        terms.table[known[of]]
        .select("pos", "frequency", word="term")
        .with_columns(term=known[of], sense=sense, share=shares[sense], **columns)
        .join(judged.table.select("term", "sense", "evidence"), on=["term", "sense"], how="left")
        .filter(pl.col("prior") > 0)
        .sort("frequency", "sense", descending=[True, False])
        .select(
            "word",
            "pos",
            "concept",
            "frequency",
            "prior",
            "share",
            pl.col("evidence").fill_null([]),
        )
    )


TEXT = (read.STEP, parse.STEP)
STEP = Step(
    "senses",
    build,
    (lexicon_step.STEP, *TEXT, terms_step.STEP, encode.STEP, profiles.STEP),
    identity=Estimate.identity,
    cached=lambda own: translations_entry() if own.translations else None,
)
