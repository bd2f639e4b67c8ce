"""A tiny world in which a whole run takes about a second.

It has an invented WordNet and translations (`tiny_wordnet.py` lists the words), small stand-ins
for `nltk:brown`, `nltk:reuters` and `nltk:abc`, and the real small spaCy model, encoder and judge.
Nothing else can be downloaded into it. The fixtures are in `conftest.py`:

    tiny          a `World`, active in this process and its children during one test
    tiny_world    the same `World`, not active: for wider fixtures, with `tiny_world.active()`
    tiny_model    the `default` config on `world.text` and `world.triples`; do not write to it
    tiny_paper    the `paper` config on the same
    manual        the `default` config on `manual_file`, the technical corpus of `manual.py`
    wordnet       the real WordNet, as a `Lexicon`
    real_paper    the `paper` config on the real WordNet and a small table of triples

    def test_something(tiny, tmp_path):
        table = write_triples(tmp_path / "triples.csv", random_triples(seed=1, rows=200))
        model = tiny.run("paper", tmp_path / "run", corpus=table, overrides={"group.level": 8})
        model = ifsm.run(corpus=tiny.text, out=tmp_path / "run")     # any code sees the tiny data
        done = tiny.command("similarity", "dog", "cat", "--model", tmp_path / "run")
        subprocess.Popen([*COMMAND, "run", ...], env=tiny.environment(PYTHONHASHSEED="1"))

Tables of triples skip the parser, and so the seconds that importing spaCy costs a subprocess.
Tests that ask for no `tiny` see the real WordNet. A built model needs no active world for queries.
"""

import csv
import os
import random
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import ifsm
from ifsm.data import spacy_models
from ifsm.neural.encoder import MINILM
from ifsm.neural.hub import fetched
from ifsm.neural.judge import PUBLISHED
from support.tiny_wordnet import SYNSETS, database_files

COMMAND = (sys.executable, "-m", "ifsm")
PARSER = "en_core_web_sm"
# The shipped level would leave each concept in a group of its own.
SMALL_SETTINGS = {"group.level": 12}

SENTENCES = (
    "The dog chased the cat.",
    "A big dog chased a small cat.",
    "The hound chased a cat.",
    "The wolf hunted the goose.",
    "The lion hunted a horse.",
    "The mouse was chased by the cat.",
    "The cat caught a rat.",
    "The cat quickly caught the bird.",
    "The mice ate the cheese.",
    "The puppy ate the sausage.",
    "The teacher ate the ice cream.",
    "The farmer who sold the cow bought a horse.",
    "The farmer drove a huge truck.",
    "The teacher drove a small car.",
    "The police officer followed the truck.",
    "The chef cut the bread with a knife.",
    "The chef cooked the meat.",
    "The scientist slowly walked to the museum.",
    "The company bought the shares.",
    "The bank sold the stock.",
    "The physicist founded a company.",
    "Einstein bought a piano.",
    "He sold it.",
)
HUNTERS = ("dog", "hound", "wolf", "fox", "cat", "lion")
PREY = ("mouse", "rat", "goose", "bird", "cat", "cow")
PEOPLE = ("farmer", "chef", "teacher", "police officer", "scientist", "worker")
FOODS = ("bread", "cheese", "meat", "sausage", "ice cream")
VEHICLES = ("car", "truck", "lorry", "bicycle", "automobile")
# The subjects, verbs and objects that go together.
SCENES = (
    (HUNTERS, ("chase", "hunt", "catch", "follow"), PREY),
    (HUNTERS + PREY + PEOPLE, ("eat", "consume", "find"), FOODS),
    (PEOPLE, ("cook", "cut", "buy", "sell"), FOODS),
    (PEOPLE, ("drive", "buy", "sell"), VEHICLES),
    (("bank", "company", "firm"), ("buy", "sell", "acquire"), ("share", "stock", "money")),
    (PEOPLE, ("run", "manage", "found"), ("bank", "company", "firm")),
)


def random_triples(seed=0, rows=300):
    """Rows of (subject, verb, object, count) that make sense. Some triples come twice."""
    chance = random.Random(seed)
    return [(*map(chance.choice, chance.choice(SCENES)), chance.randint(1, 5)) for _ in range(rows)]


def write_triples(path, rows, header=("subject", "verb", "object", "count")):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


class World:
    def __init__(self, folder: Path, synsets=SYNSETS):
        self.folder = folder
        self.nltk_data, self.cache = folder / "nltk_data", folder / "cache"
        self.text, self.triples = folder / "texts" / "story.txt", folder / "texts" / "triples.csv"
        for name, content in (database_files(synsets) | _named_corpora()).items():
            _write_private(self.nltk_data / "corpora" / name, content)
        _write_private(self.text, "\n".join(SENTENCES) + "\n")
        write_triples(self.triples, random_triples())

        self.cache.mkdir(mode=0o700)
        parser = self.cache / f"{PARSER}-{spacy_models.VERSION}"
        parser.mkdir()
        (parser / "model").symlink_to(spacy_models.locate(PARSER))
        for published in (MINILM, PUBLISHED):
            (self.cache / published.cache_name).mkdir()
            (self.cache / published.cache_name / "model").symlink_to(fetched(published, ""))
        self._variables = {"NLTK_DATA": str(self.nltk_data), "IFSM_CACHE": str(self.cache)}
        # So missing data is an error and not a download.
        self._variables["IFSM_CHANNEL"] = str(folder / "no-channel")

    def environment(self, **more):
        """The variables for a subprocess."""
        return {**os.environ, **self._variables, **more}

    @contextmanager
    def active(self):
        import nltk.data

        usual_path = nltk.data.path[:]
        with pytest.MonkeyPatch.context() as patch:
            for name, value in self._variables.items():
                patch.setenv(name, value)
            nltk.data.path[:] = [str(self.nltk_data)]
            _forget_loaded_data()
            try:
                yield self
            finally:
                nltk.data.path[:] = usual_path
                _forget_loaded_data()

    def run(self, config, out, *, corpus=None, overrides=None, **options):
        """`ifsm.run` in this world, by default on `triples`, which also give the groups."""
        overrides = {**SMALL_SETTINGS, "group.corpus": [], **(overrides or {})}
        corpus = self.triples if corpus is None else corpus
        options = options if "scheduler" in options else {"jobs": 1, **options}
        with self.active():
            return ifsm.run(config, corpus=corpus, out=out, overrides=overrides, **options)

    def command(self, *arguments, cwd=None, **variables):
        """The finished process of `ifsm ARGUMENTS`, with its output as text."""
        return subprocess.run(
            [*COMMAND, *map(str, arguments)],
            env=self.environment(**variables),
            cwd=cwd,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )


def _named_corpora():
    tagged = (f"{'/nn '.join(sentence[:-1].split())}/nn ./." for sentence in SENTENCES)
    return {
        "brown/ca01": "\n\n".join(tagged) + "\n",
        "brown/cats.txt": "ca01 news\n",
        "reuters/training/1": "\n".join(SENTENCES[11:]) + "\n",
        "reuters/cats.txt": "training/1 trade\n",
        "abc/rural.txt": "\n".join(SENTENCES[:6]) + "\n",
        "abc/science.txt": "\n".join(SENTENCES[6:11]) + "\n",
    }


def _write_private(path, content):
    """NLTK refuses data that others may write to."""
    for parent in reversed(path.parents):
        if not parent.exists():
            parent.mkdir(mode=0o755)
    path.touch(mode=0o644)
    path.write_bytes(content.encode())


def _forget_loaded_data():
    import nltk.corpus

    from ifsm.collections.wordnet import wordnet_hierarchy
    from ifsm.corpus.parsing.extraction import _wordnet_readers
    from ifsm.documents import differences
    from ifsm.documents.named import _comparer_of_pairs, load_vocabulary

    for loader in (_wordnet_readers, wordnet_hierarchy, _comparer_of_pairs, load_vocabulary):
        loader.cache_clear()
    for loader in (differences._lexicon, differences._antonyms, differences._concepts):
        loader.cache_clear()
    for name in ("wordnet", "brown", "reuters", "abc"):
        # A corpus gains this attribute on loading, and asking for it would load the corpus.
        if unload := vars(getattr(nltk.corpus, name)).get("_unload"):
            unload()
