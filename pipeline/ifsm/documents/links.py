"""What a model's thesaurus lets a term match: its spellings, synonyms and narrower terms."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ifsm.base.arrays import Floats, Ints, Strings
from ifsm.documents.postings import Phrases
from ifsm.english.stems import terms_in

if TYPE_CHECKING:
    from ifsm.model.model import Model

KINDS = ("synonym", "narrower term", "ruled out")
SYNONYM, NARROWER, RULED_OUT = range(len(KINDS))
# Someone who asks for a class wants its kinds less than the class itself.
OF_NARROWER = 0.5


@dataclass(frozen=True, eq=False)
class Links:
    """Each row is a term, a tab and one that it matches, both as stems with spaces. Sorted."""

    pairs: Strings
    kinds: Ints
    leafsims: Floats
    phrases: Strings
    """All terms of several words."""

    @classmethod
    def of(
        cls, rows: Iterable[tuple[str, str, int, float]] = (), phrases: Iterable[str] = ()
    ) -> "Links":
        best = {
            (a, b): (kind, leafsim) for a, b, kind, leafsim in sorted(rows, key=_priority) if a != b
        }
        pairs = sorted(best)
        return cls(
            Strings.of(f"{a}\t{b}" for a, b in pairs),
            np.array([best[pair][0] for pair in pairs], np.int8),
            np.array([best[pair][1] for pair in pairs], np.float32),
            Strings.of(
                sorted({key for key in (*phrases, *(k for p in pairs for k in p)) if " " in key})
            ),
        )

    @cached_property
    def finder(self) -> Phrases:
        return Phrases(list(self.phrases))

    def of_term(self, key: str) -> Iterator[tuple[str, int, float]]:
        for row, match in self.pairs.starting_with(f"{key}\t", len(self.pairs)):
            yield match.decode(), int(self.kinds[row]), float(self.leafsims[row])


def _priority(row: tuple[str, str, int, float]) -> tuple[bool, float]:
    return row[2] == RULED_OUT, row[3]


def key_of(text: str) -> str:
    terms = terms_in(text)
    return "" if len(terms) == 1 and terms[0].is_stop else " ".join(term.stem for term in terms)


@lru_cache(maxsize=1)
def _nouns(model: "Model") -> tuple[dict[int, str], Phrases]:
    entries, written = model.entries, model.parts.vocabulary.written
    nouns = [number for number, _ in entries.key_terms("n")] + entries.other_words("n", None, False)
    keys = {number: key_of(written(number)) for number in nouns}
    return keys, Phrases(keys.values())


def links_for(model: "Model", texts: Iterable[str]) -> Links:
    """Those that lead to a term of the texts."""
    from ifsm.model.thesaurus.entries import spellings

    entries, (keys, finder), used = model.entries, _nouns(model), set[str]()
    for terms in map(terms_in, texts):
        used.update((term.stem for term in terms), (key for _, _, key in finder.found_in(terms)))
    network = model.relations.around([number for number, key in keys.items() if key in used])
    forms = {
        key: set(map(key_of, spellings(node.term, node.written))) - {""}
        for key, node in network.nodes.items()
    }
    rows = [(a, b, SYNONYM, 1.0) for own in forms.values() for a in own for b in own]
    for key, links in network.links.items():
        for other, link in links.items():
            kind = {"synonym": SYNONYM, "narrower": NARROWER}.get(link.relation)
            if kind is not None:
                leafsim = link.confidence * (OF_NARROWER if kind == NARROWER else 1)
                rows += [(a, b, kind, leafsim) for a in forms[key] for b in forms[other]]
    # The encoder must not bring back a match that a person has rejected.
    for row in (row for own in entries.decisions.pairs.values() for row in own.values()):
        if row.relation in ("none", "opposite", "sibling"):
            rows.append((key_of(row.term), key_of(row.other), RULED_OUT, 0.0))
    return Links.of(rows, used)
