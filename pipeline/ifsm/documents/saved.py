"""What the folder of an index of documents holds."""

from dataclasses import dataclass

from ifsm.base.arrays import Strings
from ifsm.documents.links import Links
from ifsm.documents.passages import Passages
from ifsm.documents.postings import Postings


@dataclass(frozen=True, eq=False)
class SavedTexts:
    """All of format 1."""

    ids: Strings
    texts: Strings
    words: Strings
    """For the measures between collections: each text's `Words` in JSON, if it has been parsed."""


@dataclass(frozen=True, eq=False)
class SavedDocuments(SavedTexts):
    passages: Passages
    postings: Postings
    links: Links
