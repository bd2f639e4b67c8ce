"""The sources of features. Each is a function, a line here, and a section of the config."""

from collections.abc import Callable
from typing import NamedTuple

from ifsm.features import glosses, relations, taxonomy, translations, triples
from ifsm.features.base import Material, OwnFeatures
from ifsm.lexicon.translations import fingerprint as translations_fingerprint
from ifsm.settings import Features


class FeatureSource(NamedTuple):
    own_features: Callable[[Material, Features], OwnFeatures]
    corpus_stages: tuple[str, ...] = ()
    """The stages whose tables it reads, if it draws on the corpus."""
    data_fingerprint: Callable[[], str] = str
    """The fingerprint of any other data that it reads."""


SOURCES = {
    "distinctive": FeatureSource(taxonomy.distinctive),
    "triples": FeatureSource(triples.triples, ("extract", "filter")),
    "relations": FeatureSource(relations.relations, ("extract",)),
    "taxonomy": FeatureSource(taxonomy.taxonomy),
    "links": FeatureSource(taxonomy.links),
    "glosses": FeatureSource(glosses.glosses),
    "translations": FeatureSource(translations.translations, (), translations_fingerprint),
}
