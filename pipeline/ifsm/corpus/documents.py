"""What a corpus file yields: text to parse, parsed sentences or counted triples."""

from dataclasses import dataclass

from ifsm.files.records import Record


@dataclass(frozen=True, slots=True)
class Passage:
    """A cleaned paragraph, record or line. `place` locates it in its file, as in "line 12"."""

    text: str
    place: str


@dataclass(frozen=True, slots=True)
class Annotation:
    """A sentence as a treebank or a pipeline gives it, with "" for what it leaves out."""

    words: tuple[str, ...]
    lemmas: tuple[str, ...]
    pos: tuple[str, ...]
    tags: tuple[str, ...]
    features: tuple[str, ...]
    deps: tuple[str, ...]
    heads: tuple[int, ...]
    spaces: tuple[bool, ...]


@dataclass(frozen=True, slots=True)
class ParsedSentence:
    """A tree with Penn tags and spaCy's English labels. Heads count from 0; a root heads itself."""

    words: tuple[str, ...]
    tags: tuple[str, ...]
    deps: tuple[str, ...]
    heads: tuple[int, ...]
    spaces: tuple[bool, ...]
    place: str


@dataclass(frozen=True, slots=True)
class CountedTriple:
    """A row of a table of surface triples."""

    type: str
    verb: str
    noun1: str
    noun2: str
    count: int


Item = Passage | ParsedSentence | CountedTriple
RawItem = Record | ParsedSentence | CountedTriple
"""What a format yields, before its text is cleaned."""
