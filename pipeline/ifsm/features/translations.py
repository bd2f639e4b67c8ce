"""A concept's names in other languages. Concepts that a language names alike are alike."""

import numpy as np

from ifsm.arrays import Ints
from ifsm.features.base import Material, OwnFeatures, rarity
from ifsm.lexicon.lexicon import Origin
from ifsm.lexicon.translations import load_translations
from ifsm.settings import Features
from ifsm.sparse import matrix_of, scale_columns, unit_rows

# A name that only one concept has says little that the taxonomy does not.
UNSHARED_WEIGHT = 0.3
LANGUAGES = {
    "als": "Albanian", "arb": "Arabic", "bul": "Bulgarian", "cat": "Catalan", "cmn": "Chinese",
    "dan": "Danish", "ell": "Greek", "eus": "Basque", "fin": "Finnish", "fra": "French",
    "glg": "Galician", "heb": "Hebrew", "hrv": "Croatian", "ind": "Indonesian", "isl": "Icelandic",
    "ita": "Italian", "jpn": "Japanese", "lit": "Lithuanian", "nld": "Dutch", "nno": "Nynorsk",
    "nob": "Norwegian", "pol": "Polish", "por": "Portuguese", "ron": "Romanian", "slk": "Slovak",
    "slv": "Slovene", "spa": "Spanish", "swe": "Swedish", "tha": "Thai", "zsm": "Malay",
    "eng": "English",
}  # fmt: skip


def translations(material: Material, settings: Features) -> OwnFeatures:
    lexicon, found = material.lexicon, load_translations()
    # An added concept has only its English name. Without it, it would equal its parent.
    added = np.flatnonzero(lexicon.origin != Origin.WORDNET)
    concept = np.append(found.concept, added)
    name = np.append(found.name, len(found.names) + np.arange(len(added)))
    names = matrix_of(concept, name, 1.0, (len(lexicon.dag), len(found.names) + len(added)))
    worth = rarity(names) ** 2 * np.where(np.bincount(name) > 1, 1, UNSHARED_WEIGHT)

    def label(features: Ints) -> list[str]:
        every_name = [*found.names, *(f"eng {lexicon.title(c)}" for c in added.tolist())]
        chosen = (every_name[feature].split(" ", 1) for feature in features.tolist())
        return [f"in {LANGUAGES.get(code, code)}: {name}" for code, name in chosen]

    return OwnFeatures(unit_rows(scale_columns(names, worth)), label)
