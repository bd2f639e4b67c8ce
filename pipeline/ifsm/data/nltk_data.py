"""NLTK's data: from its own search path if it is there, and otherwise from the cache."""

import os
import sys
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import BufferedReader
from itertools import takewhile
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from ifsm.base.errors import DataError
from ifsm.base.notices import progress_bar
from ifsm.data import conda
from ifsm.data.cache import cache_folder, downloaded

PACKAGE = conda.Package(
    "nltk_data",
    "2022.05.27",
    "linux-64",  # the package holds only data, so it serves every platform
    "d29646b53ef23631c7ce77058ef4523531b31b307e960c5225a4af2c0690ef3e",
)
TEXT_CORPORA = (
    "abc",
    "brown",
    "gutenberg",
    "inaugural",
    "movie_reviews",
    "reuters",
    "state_union",
    "webtext",
)
EDITIONS = ("wordnet2021", "wordnet31")
KEPT = {"wordnet", "omw-1.4", "wordnet_ic", "semcor", *EDITIONS, *TEXT_CORPORA}
CACHE_NAME = "nltk_data"
SYSTEM_FOLDERS = ("/usr/share", "/usr/local/share", "/usr/lib", "/usr/local/lib")


def locate(name: str) -> Path:
    """The folder or zip file of the named data, which is downloaded if need be."""
    return installed(name) or fetched(name)


def installed(name: str) -> Path | None:
    """The user's own copy, on NLTK's search path."""
    # The cache is on that path once NLTK has read from it, but its copy has to be checked.
    cache = os.path.realpath(cache_folder() / CACHE_NAME)
    roots = (root for root in search_path() if os.path.realpath(root) != cache)
    places = (Path(root, "corpora", name + ending) for root in roots for ending in ("", ".zip"))
    return next((place for place in places if place.exists()), None)


def in_cache(name: str) -> Path | None:
    """The cache's copy, if the package has been fetched."""
    return fetched(name) if (cache_folder() / CACHE_NAME / "corpora" / name).is_dir() else None


def fetched(name: str) -> Path:
    """The cache's own copy, whose edition is known."""
    return downloaded(CACHE_NAME, f"corpora/{name}", lambda folder: _fetch(name, folder))


@contextmanager
def opened(data: str | Path) -> Iterator[Any]:
    """NLTK's pointer to data, by name or place. A failure to read it in the block is explained."""
    import nltk.data
    from nltk.corpus.reader.wordnet import WordNetError

    path = data if isinstance(data, Path) else locate(data)
    # NLTK reads only below its search path.
    root = str(path.parents[1] if path.parent.name == "corpora" else path)
    if root not in nltk.data.path:
        nltk.data.path.append(root)
    try:
        if path.is_dir():
            yield nltk.data.FileSystemPathPointer(str(path))
        else:
            yield nltk.data.ZipFilePathPointer(str(path), f"{path.stem}/")
    except (OSError, LookupError, BadZipFile, zlib.error, WordNetError) as error:
        raise DataError(
            f"NLTK cannot read {path}: {error}\nIt wants a whole, plain copy that is yours, with "
            "no links and no write permission for others. Copy the data afresh (cp -rL, then "
            "chmod -R go-w), or move it away so that ifsm fetches its own."
        ) from error


def search_path() -> list[str]:
    """NLTK's search path. Importing NLTK for it takes longer than a run that builds nothing."""
    if "nltk" in sys.modules or os.name == "nt":
        import nltk.data

        return list(map(os.path.expanduser, nltk.data.path))  # which older NLTKs leave undone
    own = [*filter(None, os.environ.get("NLTK_DATA", "").split(os.pathsep)), "~/nltk_data"]
    shared = [sys.prefix, f"{sys.prefix}/share", f"{sys.prefix}/lib", *SYSTEM_FOLDERS]
    return [*map(os.path.expanduser, own), *(f"{folder}/nltk_data" for folder in shared)]


def _fetch(wanted: str, folder: Path) -> None:
    """Keep the few usable corpora of an archive that is 3.6 GB unpacked, in one pass."""
    import indexed_bzip2
    from joblib import cpu_count

    names = " ".join(dict.fromkeys(["wordnet", "omw-1.4", "brown", wanted]))
    with (
        conda.archive_of(PACKAGE, f"python -m nltk.downloader {names}") as archive,
        indexed_bzip2.open(str(archive), parallelization=min(cpu_count(), 8)) as unpacked,
        tarfile.open(fileobj=BufferedReader(unpacked, 1 << 20), mode="r:") as members,
        progress_bar("unpack", None, "B") as bar,
    ):
        for member in members:
            bar.update(member.size)
            match member.name.split("/"):
                case ["lib", "nltk_data", "corpora", name, *rest] if name in KEPT and rest:
                    if member.isfile() and (content := members.extractfile(member)):
                        _write_private(folder.joinpath("corpora", name, *rest), content.read())


def _write_private(path: Path, content: bytes) -> None:
    """NLTK refuses data that others may write to, which a lax umask would allow."""
    for parent in reversed(list(takewhile(lambda folder: not folder.exists(), path.parents))):
        parent.mkdir(mode=0o755)
    with open(path, "wb", opener=partial(os.open, mode=0o644)) as stream:
        stream.write(content)
