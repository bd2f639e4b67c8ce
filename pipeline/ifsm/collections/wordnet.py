"""WordNet as a hierarchy for collections of synsets or words."""

from collections.abc import Sequence
from functools import cache

from ifsm.collections.hierarchy import Hierarchy
from ifsm.dictionaries.wordnet import load_wordnet
from ifsm.english.resolver import Resolver
from ifsm.hierarchy.names import Names
from ifsm.lexicon.lexicon import Lexicon, Register


@cache
def wordnet_hierarchy() -> Hierarchy:
    """WordNet's synsets under their hypernyms.

    An element is a synset ("dog.n.01"), or a word in any inflection. A word means its first sense,
    in its commonest part of speech.

    >>> ifsm.wordnet_hierarchy().similarity(["cars"], ["automobile"])
    1.0
    """
    lexicon = load_wordnet()
    hierarchy = Hierarchy(lexicon.dag, lexicon.names)
    hierarchy.lookup = _WordNetNames(lexicon)
    return hierarchy


class _WordNetNames(Names):
    has_every_word = True

    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__(lexicon.dag, lexicon.names, lexicon.names, {})
        self._lexicon, self._resolver = lexicon, Resolver(lexicon)

    def _find_spelling(self, text: str) -> Sequence[int]:
        if (concept := self._resolver.concept(text)) is not None:
            return (concept,)
        if (reading := self._resolver.likeliest(text)) is None:
            return ()
        span = self._lexicon.senses.span(reading.word)
        meant = self._lexicon.senses.values[span][self._lexicon.register[span] != Register.INSULT]
        return (reading.concept or int(meant[0]),)

    def suggestion(self, element: object) -> str:
        return self._resolver.suggestion(str(element))
