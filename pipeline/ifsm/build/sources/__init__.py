"""The sources of features. Each is a function, a line here, and a section of the config."""

from collections.abc import Callable
from typing import NamedTuple

from ifsm.lexicon.translations import fingerprint as translations_fingerprint


class FeatureSource(NamedTuple):
    module: str
    """The module that has a function of the source's name. It is imported only to build."""
    corpus_stages: tuple[str, ...] = ()
    """The stages whose tables it reads, if it draws on the corpus."""
    data_fingerprint: Callable[[], str] = str
    """The fingerprint of any other data that it reads."""


SOURCES = {
    "distinctive": FeatureSource("taxonomy"),
    "triples": FeatureSource("triples", ("extract", "filter")),
    "relations": FeatureSource("relations", ("extract",)),
    "taxonomy": FeatureSource("taxonomy"),
    "links": FeatureSource("taxonomy"),
    "glosses": FeatureSource("glosses"),
    "translations": FeatureSource("translations", (), translations_fingerprint),
}
