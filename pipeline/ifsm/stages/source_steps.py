"""Each source of features as a step of its own, so that a change to one leaves the others alone."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from ifsm.base import code, digests
from ifsm.base.array_files import load_arrays, save_arrays
from ifsm.base.errors import DataError, choose
from ifsm.base.notices import notify
from ifsm.data.cache import Entry, cached
from ifsm.dictionaries import wordnet
from ifsm.dictionaries.translations import usual_shares
from ifsm.features.run import Run
from ifsm.features.source import CorpusSource, DictionarySource, Source
from ifsm.features.spaces import Base, SpaceMaker
from ifsm.lexicon.lexicon import Inventory, Lexicon
from ifsm.lexicon.mixtures import ExtendedTerms, Mixtures
from ifsm.settings import SharedSettings, SourceSettings
from ifsm.stages.step import Job, Step
from ifsm.stages.steps import lexicon as lexicon_step
from ifsm.stages.steps import mixtures, senses
from ifsm.store.manifest import Report

NEEDS: tuple[Step[Any], ...] = (lexicon_step.STEP, senses.STEP, mixtures.STEP)


class Start(NamedTuple):
    """What a run starts from, before its corpus."""

    edition: str | None
    """That of WordNet, if the source's rows are the same in most runs and so worth caching."""
    translations: str
    """Their fingerprint, if the model uses them."""
    is_general: bool
    encoder: Path | None


def step_of(
    source: type[Source], shared: SharedSettings, start: Start, earlier: Mapping[str, Step[Any]]
) -> Step[SourceSettings]:
    if issubclass(source, DictionarySource):
        return _of_dictionary(source, shared, start)
    assert issubclass(source, CorpusSource)
    needs = [choose("step", name, earlier) for name in ("terms", *source.needs)]

    def build(job: Job[SourceSettings]) -> Report:
        run = Run(
            job.shared(senses.STEP, Inventory),
            job.shared(mixtures.STEP, ExtendedTerms).mixtures,
            SpaceMaker(job.settings, shared),
            {step.name: job.saved(step) for step in needs},
            job.folder,
            start.is_general,
            start.encoder,
            job.workers.map,
        )
        return _saved(job, *source.build(run))

    def identity(own: SourceSettings) -> Any:
        return [*_identity(source, shared, own), start.is_general and "encode" in source.needs]

    return Step(source.step, build, (*NEEDS, *needs), identity, (source,))


def _of_dictionary(
    source: type[DictionarySource], shared: SharedSettings, start: Start
) -> Step[SourceSettings]:
    def made(maker: SpaceMaker, lexicon: Lexicon) -> tuple[Base, Any]:
        usual = _usual_mixtures(lexicon, bool(start.translations))
        base = maker.base(source.own_features(lexicon, maker.source), lexicon, usual)
        return base, source.make_beside(lexicon)

    def entry(settings: SourceSettings) -> Entry | None:
        if (edition := start.edition) is None:
            return None

        def fill(folder: Path) -> None:
            notify(f"Preparing the source {source.name}. This happens once.")
            lexicon = wordnet.load_wordnet(edition)
            for arrays in filter(None, made(SpaceMaker(settings, shared), lexicon)):
                save_arrays(arrays, folder)

        module = source.__module__
        inputs = [
            wordnet.fingerprint(edition),
            start.translations,
            code.digest(module, "ifsm.dictionaries.translations"),
        ]
        key = digests.of_value([source.name, _identity(source, shared, settings), inputs])
        return Entry(f"features-{key}", fill, module)

    def base_of(job: Job[SourceSettings], maker: SpaceMaker) -> tuple[Base, Any]:
        if own := entry(job.settings):
            with suppress(DataError):  # The cache may be read-only, and filled for another config.
                folder = cached(*own)
                beside: Any = source.beside and load_arrays(source.beside, folder)
                return load_arrays(Base, folder), beside
        return made(maker, job.shared(lexicon_step.STEP, Lexicon))

    def build(job: Job[SourceSettings]) -> Report:
        maker, lexicon = (
            SpaceMaker(job.settings, shared),
            job.shared(senses.STEP, Inventory).lexicon,
        )
        base, beside = base_of(job, maker)
        if beside:
            job.save(beside)
        now = job.shared(mixtures.STEP, ExtendedTerms)
        space = maker.grown(base, source.of_added(lexicon, base), lexicon, now)
        return _saved(job, space.first, *space.later)

    identity = partial(_identity, source, shared)
    return Step(source.step, build, NEEDS, identity, (source,), cached=entry)


@lru_cache(maxsize=1)
def _usual_mixtures(lexicon: Lexicon, is_translated: bool) -> Mixtures:
    return Mixtures.of(Inventory(lexicon, usual_shares(lexicon, is_translated)))


def _identity(source: type[Source], shared: SharedSettings, own: SourceSettings) -> Any:
    # A weight is applied at query time, so it changes no array.
    return [own.model_dump(exclude={"weight"}), shared.normalize, shared.words, source.data()]


def _saved(job: Job[Any], arrays: Any, *more_rows: Any) -> Report:
    job.save(arrays, *more_rows)
    space = getattr(arrays, "space", arrays)
    weights = sum(len(part.codes) for part in (space, *more_rows))
    return Report({"features": int(space.width[0]) if weights else 0, "weights": weights})
