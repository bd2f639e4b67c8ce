"""What all sources of features need to know of the model's terms, worked out once."""

import numpy as np

from ifsm.base.tables import positions
from ifsm.build.mixtures import Grown, Mixtures
from ifsm.build.step import Job, Step
from ifsm.build.steps import lexicon as lexicon_step
from ifsm.build.steps import senses
from ifsm.build.synonyms import homes
from ifsm.lexicon.lexicon import Inventory, Lexicon
from ifsm.store.manifest import Report


def build(job: Job[None]) -> Report:
    before, inventory = job.shared(lexicon_step.STEP, Lexicon), job.shared(senses.STEP, Inventory)
    lexicon, mixtures = inventory.lexicon, Mixtures.of(inventory, job.frame(senses.STEP, "parts"))
    words = len(lexicon.dag) + positions(before.words, lexicon.words)
    moved = np.append(np.arange(len(before.dag)), words).astype(np.int32)
    job.share(Grown(mixtures, homes(lexicon).astype(np.int32), moved), pack_all=True)
    return Report({"mixed terms": int((mixtures.of_term.lengths > 1).sum())})


STEP = Step("mixtures", build, (lexicon_step.STEP, senses.STEP))
