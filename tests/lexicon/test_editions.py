"""Another edition of WordNet has other offsets than the translations, but the same sense keys."""

import shutil

from ifsm.lexicon.translations import load_translations
from ifsm.lexicon.wordnet import load_wordnet
from support import tiny_wordnet
from support.tiny import World


def translated(world):
    with world.active():
        lexicon = load_wordnet()
        rows = load_translations(lexicon).iter_rows()
        return list(lexicon.edition), {(name, lexicon.names[concept]) for name, concept in rows}


def test_translations_are_joined_by_sense_key(tiny_world, tmp_path, monkeypatch):
    monkeypatch.setattr(
        tiny_wordnet, "HEADER", "  1 Invented, like WordNet 3.1 Copyright waived.\n"
    )
    later, corpora = World(tmp_path), tiny_world.nltk_data / "corpora"
    shutil.copytree(corpora / "omw-1.4", later.nltk_data / "corpora/omw-1.4", dirs_exist_ok=True)
    shutil.copytree(corpora / "wordnet", later.cache / "nltk_data/corpora/wordnet")
    edition, names = translated(later)
    assert edition == ["3.1"] and ("fra chien", "dog.n.01") in names
    assert names == translated(tiny_world)[1]
