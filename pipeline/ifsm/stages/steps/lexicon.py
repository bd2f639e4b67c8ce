"""An edition of WordNet, extended by the user's own terms."""

from pathlib import Path
from typing import Any

from ifsm.base import digests
from ifsm.base.errors import InputError
from ifsm.dictionaries import editions, wordnet
from ifsm.dictionaries.terms.files import with_terms
from ifsm.lexicon.lexicon import Origin
from ifsm.settings import Section
from ifsm.stages.step import Job, Step
from ifsm.store.manifest import Report


class Settings(Section):
    wordnet: str
    newer_words: bool
    terms: list[str]

    @property
    def edition(self) -> str:
        has_newer = self.newer_words and self.wordnet == editions.DEFAULT
        return wordnet.WITH_NEWER_WORDS if has_newer else self.wordnet

    def files(self) -> list[Path]:
        """In order, since a file's parents may be the terms of an earlier one."""
        paths = list(dict.fromkeys(Path(name).expanduser() for name in self.terms if name))
        for path in paths:
            if not path.is_file():
                raise InputError(f"The file of terms {path} does not exist. Check lexicon.terms.")
        return paths

    def inputs(self) -> dict[str, str]:
        """The digest of each of the user's files, by its name, or its path if names repeat."""
        paths = self.files()
        are_distinct = len({path.name for path in paths}) == len(paths)
        return {path.name if are_distinct else str(path): digests.of_path(path) for path in paths}


def build(job: Job[Settings]) -> Report:
    lexicon = wordnet.load_wordnet(job.settings.edition)
    for path in job.settings.files():
        lexicon = with_terms(lexicon, path)
    job.share(lexicon, pack_all=True)
    own = int((lexicon.origin == Origin.USER).sum())
    return Report({"concepts": len(lexicon.dag) - 1, "words": len(lexicon.words), "own terms": own})


def _identity(settings: Settings) -> Any:
    files = [(path.name, digests.of_path(path)) for path in settings.files()]
    return [wordnet.fingerprint(settings.edition), files]


STEP = Step("lexicon", build, identity=_identity)
