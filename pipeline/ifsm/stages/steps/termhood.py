"""Each term's kind and termhood, by which key terms are listed."""

from pathlib import Path

import numpy as np

from ifsm.base.fitted import fitted, probability
from ifsm.corpus.terms import termhood
from ifsm.corpus.terms.kinds import kinds_of
from ifsm.lexicon.lexicon import Lexicon
from ifsm.neural.encoder import load_encoder
from ifsm.stages.step import Job, Step
from ifsm.stages.steps import encode
from ifsm.stages.steps import lexicon as lexicon_step
from ifsm.stages.steps import terms as terms_step
from ifsm.store.manifest import Report

# A list has its best F1 if it takes what is likelier than half that F1 (Lipton et al. 2014).
LEAST_TERMHOOD = 0.2
WORDS_OF_FITTED_TEXT = 30_000
# A key term is at least this many times commoner in the corpus.
LEAST_KEYNESS = 2


def build(job: Job[Path | None]) -> Report:
    """The setting is the encoder's folder, or None for no encoder."""
    table = job.frame(terms_step.STEP, "terms")
    terms, encoded = termhood.Counted(table, job.shared(lexicon_step.STEP, Lexicon)), None
    if job.settings:
        encoder = load_encoder(job.settings)
        vectors = encode.vectors_of(job.parts(encode.STEP, "vectors"), len(table))
        encoded = termhood.Encoded(terms, vectors, encoder)
    features = termhood.features(terms, encoded)
    chance = probability(_weights(job.settings), features)
    # In a larger corpus, a term with as many uses has a smaller share, and is no less a term.
    larger = max(terms.size / WORDS_OF_FITTED_TEXT, 1) ** _weights(job.settings)["keyness"]
    is_key = (chance >= LEAST_TERMHOOD / larger) & (features["keyness"] >= np.log(LEAST_KEYNESS))
    table = table.select("written", "pos", kinds_of(terms, encoded)).with_columns(
        termhood=chance, key=is_key, **features
    )
    job.write("termhood", table)
    return Report(dict(table.group_by("kind").len().sort("kind").iter_rows()))


def _weights(encoder: Path | None) -> dict[str, float]:
    return fitted(termhood.__file__)["encoder" if encoder else "plain"]


NEEDS = (lexicon_step.STEP, terms_step.STEP, encode.STEP)
STEP = Step("termhood", build, NEEDS, identity=_weights)
