"""The sizes and digests of what the cache holds. Each part of an entry has its own record."""

import json
import os
from contextlib import suppress
from pathlib import Path

from ifsm.base import digests
from ifsm.base.integrity import Files, damaged_files, describe_files, numbered_digests
from ifsm.base.storage import write_json

FOLDER = ".ifsm"
WHOLE = "."
# The digests of the records that whole downloads have, by which one without a record is judged.
KNOWN_DOWNLOADS = {
    "en_core_web_lg-3.8.0/model": "393fcd5a67ff5ce8",
    "en_core_web_md-3.8.0/model": "b6781e77d868c4f2",
    "en_core_web_sm-3.8.0/model": "ec4b2b3ab85d21d0",
    "en_core_web_trf-3.8.0/model": "1095c41f37f2ef79",
    "nltk_data/corpora/abc": "551492666b485190",
    "nltk_data/corpora/brown": "613385ec0dbd0da2",
    "nltk_data/corpora/gutenberg": "f73527d956ed8446",
    "nltk_data/corpora/inaugural": "fb90978c5caa6559",
    "nltk_data/corpora/movie_reviews": "26f6818b24527cd6",
    "nltk_data/corpora/omw-1.4": "b1565e70e40dfce2",
    "nltk_data/corpora/reuters": "3467f0d551bbac8f",
    "nltk_data/corpora/semcor": "38b3c35d9cbde7b4",
    "nltk_data/corpora/state_union": "8394b4a46160a79e",
    "nltk_data/corpora/webtext": "f3dd03ba39bf16e3",
    "nltk_data/corpora/wordnet": "8591867dfdd1998e",
    "nltk_data/corpora/wordnet2021": "6a4beda6a4782646",
    "nltk_data/corpora/wordnet31": "ef57633280cee66a",
    "nltk_data/corpora/wordnet_ic": "45541e74d13b0148",
    "rated-pairs/simlex999.txt": "e3fe117acbdbf0e6",
    "rated-pairs/wordsim353.tsv": "cc6b129f48921f8c",
}


def record(entry: Path, part: str) -> None:
    (entry / FOLDER).mkdir(exist_ok=True)
    write_json(_describe(entry, part), entry / _name(part, "files"))


def recorded(entry: Path, part: str) -> Files:
    """Nothing, if the record is missing or damaged."""
    try:
        return numbered_digests(json.loads((entry / _name(part, "files")).read_bytes()))
    except (FileNotFoundError, NotADirectoryError, ValueError, TypeError):
        return {}


def fault(entry: Path, part: str) -> str | None:
    if not (files := recorded(entry, part)):
        return f"{entry / part} is missing or incomplete"
    faults = damaged_files(entry, files, _name(part, "checked"))
    return next((f"{entry / name} {fault}" for name, fault in faults.items()), None)


def adopt(entry: Path, part: str) -> bool:
    """Whether this is a download that has no record, but is whole. It is then given one."""
    if recorded(entry, part) or not (entry / part).exists():
        return False
    with suppress(OSError):  # The cache may be read-only.
        (entry / FOLDER).mkdir(exist_ok=True)
    files = _describe(entry, part)
    known = KNOWN_DOWNLOADS.get(f"{entry.name}/{part}")
    if not files or known not in (None, digests.of_value(files)):
        return False
    with suppress(OSError):
        write_json(files, entry / _name(part, "files"))
    return True


def _describe(entry: Path, part: str) -> Files:
    paths = [entry / part] if (entry / part).is_file() else []
    for parent, folders, names in os.walk(entry / part):
        # Hidden files are the records themselves, or a file manager's.
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths += [Path(parent, name) for name in names if not name.startswith(".")]
    return describe_files(entry, paths, _name(part, "checked"))


def _name(part: str, kind: str) -> str:
    return f"{FOLDER}/{'.'.join([*Path(part).parts, kind])}.json"
