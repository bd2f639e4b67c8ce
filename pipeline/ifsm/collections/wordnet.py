"""WordNet as a hierarchy for collections of synsets or words."""

from collections.abc import Sequence
from functools import cache

from ifsm.base.errors import did_you_mean
from ifsm.collections.hierarchy import Hierarchy
from ifsm.hierarchy.names import Names
from ifsm.lexicon.lexicon import Lexicon
from ifsm.lexicon.lookup import CONCEPT_NAME, find_concept, find_words, normalized
from ifsm.lexicon.wordnet import load_wordnet


@cache
def wordnet_hierarchy() -> Hierarchy:
    """WordNet's synsets under their hypernyms.

    An element is a synset ("dog.n.01"), or a word in any inflection. A word means its first sense:
    as a noun if it is one, and else as a verb, an adjective or an adverb.
    """
    lexicon = load_wordnet()
    hierarchy = Hierarchy(lexicon.dag, lexicon.names)
    hierarchy.lookup = _WordNetNames(lexicon)
    return hierarchy


class _WordNetNames(Names):
    has_every_word = True

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__(lexicon.dag, lexicon.names, lexicon.names, {})
        self._lexicon = lexicon

    def _find_spelling(self, text: str) -> Sequence[int]:
        if (concept := find_concept(self._lexicon, text)) is not None:
            return (concept,)
        words = [word for word, _ in find_words(self._lexicon, text).values()]
        return (int(self._lexicon.senses[words[0]][0]),) if words else ()

    def suggestion(self, element: object) -> str:
        typed = normalized(str(element))
        if CONCEPT_NAME.fullmatch(typed):
            return did_you_mean(typed, self._names)
        return did_you_mean(typed, dict.fromkeys(key[:-2] for key in self._lexicon.words))
