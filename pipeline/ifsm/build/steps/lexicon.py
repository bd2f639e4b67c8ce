"""WordNet, extended by the user's own terms."""

from pathlib import Path

from ifsm.base import digests
from ifsm.base.errors import InputError
from ifsm.build.step import Job, Step
from ifsm.lexicon import wordnet
from ifsm.lexicon.lexicon import Origin
from ifsm.lexicon.terms import with_terms
from ifsm.settings import Section
from ifsm.store.manifest import Report


class Settings(Section):
    terms: str

    def inputs(self) -> dict[str, str]:
        """The digest of each of the user's files, by its name."""
        terms = Path(self.terms).expanduser()
        if self.terms and not terms.is_file():
            raise InputError(f"The file of terms {terms} does not exist. Check lexicon.terms.")
        return {terms.name: digests.of_path(terms)} if self.terms else {}


def build(job: Job[Settings]) -> Report:
    lexicon = wordnet.load_wordnet()
    if job.settings.terms:
        lexicon = with_terms(lexicon, Path(job.settings.terms).expanduser())
    job.save(lexicon)
    own = int((lexicon.origin == Origin.USER).sum())
    return Report({"concepts": len(lexicon.dag) - 1, "words": len(lexicon.words), "own terms": own})


STEP = Step("lexicon", build, identity=lambda own: [wordnet.fingerprint(), own.inputs()])
