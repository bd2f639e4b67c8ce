"""Sentences and surface triples of texts that are at hand, without a run."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ifsm.base.memory import rare_garbage_collection
from ifsm.corpus.parsing.parser import load_parser
from ifsm.corpus.text.cleaning import passages
from ifsm.data import spacy_models
from ifsm.dictionaries.wordnet import load_wordnet
from ifsm.english.capitals.casing import recased
from ifsm.english.grammar.analysis import analysed_texts
from ifsm.english.grammar.lemmas import Lemmatizer
from ifsm.english.grammar.trees import Tree
from ifsm.english.grammar.triples import Triple
from ifsm.english.resolver import Resolver


def sentences_of(texts: Iterable[str], resolver: Resolver, model: str) -> list[list[Tree]]:
    """Each text cleaned and parsed, as a run would."""
    found = (passages(text, resolver.lexicon) for text in texts)
    cleaned = [[recased(passage.text, resolver) for passage in text] for text in found]
    parser = load_parser(_model_folder(model))
    parsed = iter(parser.parse([passage for text in cleaned for passage in text]))
    return [[tree for _ in text for tree in next(parsed)] for text in cleaned]


@rare_garbage_collection()
def extract_triples(texts: Iterable[str], model: str = "en_core_web_sm") -> list[list[Triple]]:
    """The surface triples of each text.

    >>> extract_triples(["A dog chased a cat."])
    [[Triple(type='SO', verb='chase', noun1='dog', noun2='cat')]]
    """
    resolver, lemmatizer = _wordnet_readers()
    trees = sentences_of([texts] if isinstance(texts, str) else texts, resolver, model)
    found = analysed_texts(trees, lemmatizer)
    return [[triple for sentence in text for triple in sentence.triples] for text in found]


def spacy_model(name: str = "en_core_web_sm") -> Path:
    """The folder of a spaCy model, for `spacy.load`. spaCy's own are fetched if need be.

    >>> import spacy
    >>> spacy.load(ifsm.spacy_model()).lang
    'en'
    """
    return _model_folder(name)


_model_folder = cache(spacy_models.locate)


@cache
def _wordnet_readers() -> tuple[Resolver, Lemmatizer]:
    lexicon = load_wordnet()
    return Resolver(lexicon), Lemmatizer(lexicon)
