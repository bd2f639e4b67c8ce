"""Texts as collections over WordNet."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from ifsm.collections.bag import Bag
from ifsm.corpus.cleaning import passages
from ifsm.corpus.extraction import wordnet_extractor
from ifsm.corpus.terms import TermFinder
from ifsm.documents.words import words_of
from ifsm.hierarchy.hierarchy import Hierarchy
from ifsm.lexicon.wordnet import load_wordnet


def document_bags(
    texts: Mapping[Any, str], model: str = "en_core_web_sm"
) -> tuple[Hierarchy, dict[Any, Bag]]:
    """A hierarchy and {id: bag} for a `CollectionIndex`. Each word is its commonest sense."""
    lexicon = load_wordnet()
    finder, extractor = TermFinder(lexicon), wordnet_extractor(model)
    bags = {}
    for id, text in texts.items():
        parsed = extractor.parse([passage.text for passage in passages(text)])
        terms = [word.term for trees in parsed for t in trees for word in words_of(t, finder)]
        known = (lexicon.word(form.lower(), pos) for form, pos in terms)
        concepts = (lexicon.senses[word][0] for word in known if word is not None)
        bags[id] = Bag(Counter(lexicon.names[concept] for concept in concepts))
    return Hierarchy(lexicon.dag, lexicon.names), bags
