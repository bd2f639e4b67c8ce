"""A run folder kept in the format that it was written in, from the invented WordNet.

`python -m support.pinned`, in `tests/`, writes the archive for the present `FORMAT_VERSION`.
Once a version is released, its archive stays as it is, and a new layout takes a new version.
"""

import json
import tarfile
from contextlib import chdir
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

from ifsm.base.integrity import CHECKED_FILE
from ifsm.store.manifest import FORMAT_VERSION
from support.tiny import World, write_triples

CORPUS = [
    ("SO", "dog", "chase", "cat", 10),
    ("SO", "hound", "chase", "cat", 2),
    ("SO", "wolf", "chase", "mouse", 3),
    ("SO", "farmer", "drive", "truck", 6),
    ("SO", "teacher", "drive", "zorbo", 6),
    ("O-with", "bread", "cut", "knife", 2),
    ("S-to", "chef", "walk", "museum", 1),
]
TABLES = (
    "surface",
    "words",
    "relations",
    "sentences",
    "senses",
    "inferred",
    "concepts",
    "deep",
    "groups",
    "abstract",
    "filtered",
)
WORDS = ("dog", "wolves", "truck", "zorbo", "huge", "mouse.n.02")


def answers(model):
    """What the release that wrote a folder said. It is stored beside the folder."""
    found = {
        "scores": model.similarities(combinations(WORDS, 2)).tolist(),
        "senses": [[sense.name for sense in model.senses(word)] for word in WORDS],
        "neighbours": [model.most_similar(word, topn=3) for word in WORDS],
        "shares": model.explain("dog", "wolf").shares,
        **{name: model.table(name).to_pylist() for name in TABLES},
    }
    return json.loads(json.dumps(found), parse_float=lambda text: round(float(text), 9))


def archive(version):
    return Path(__file__).with_name(f"format-{version}.tar.xz")


def unpacked(version, folder):
    with tarfile.open(archive(version)) as tar:
        for member in filter(tarfile.TarInfo.isfile, tar):
            (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / member.name).write_bytes(tar.extractfile(member).read())
    return folder / "run"


def build(world, folder):
    header = ("type", "subject", "verb", "object", "count")
    corpus = write_triples(folder / "triples.csv", CORPUS, header)
    with chdir(folder):  # so that the manifest names no path of this machine
        overrides = {"filter.support": 0, "expand.types": ["*"]}
        model = world.run("default", "run", corpus=corpus.name, overrides=overrides)
        (folder / "run" / "answers.json").write_text(json.dumps(answers(model)))
    return folder / "run"


def _anonymous(member):
    if not member.name.endswith(CHECKED_FILE):
        member.uid = member.gid = member.mtime = 0
        member.uname = member.gname = ""
        return member
    return None


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, tarfile.open(archive(FORMAT_VERSION), "w:xz") as tar:
        tar.add(build(World(Path(scratch)), Path(scratch)), "run", filter=_anonymous)
