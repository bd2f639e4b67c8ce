"""A run folder kept in the format that it was written in, from the invented WordNet.

`python -m support.pinned`, in `tests/`, writes the archive for the present `FORMAT_VERSION`.
Once a version is released, its archive stays as it is, and a new layout takes a new version.
"""

import tarfile
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from ifsm.store.integrity import CHECKED_FILE
from ifsm.store.manifest import FORMAT_VERSION
from support.tiny import World, write_triples

TRIPLES = [
    ("dog", "chase", "cat", 10),
    ("hound", "chase", "cat", 2),
    ("wolf", "chase", "mouse", 3),
    ("farmer", "drive", "truck", 4),
    ("teacher", "drive", "car", 1),
]


def archive(version):
    return Path(__file__).with_name(f"format-{version}.tar.xz")


def build(world, folder):
    corpus = write_triples(folder / "triples.csv", TRIPLES)
    with chdir(folder):  # so that the manifest names no path of this machine
        world.run("corpus-only", "run", corpus=corpus.name, overrides={"filter.support": 0})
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
