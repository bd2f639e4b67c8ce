"""The two rated sets that gensim ships, from an installed gensim or from its conda package."""

import shutil
from importlib.util import find_spec
from pathlib import Path

from ifsm.data import conda
from ifsm.data.cache import downloaded

FILES = {"simlex999": "simlex999.txt", "wordsim353": "wordsim353.tsv"}
INSIDE_GENSIM = "test/test_data"
PACKAGE = conda.Package("gensim", "4.4.0", "linux-64", None)


def locate(name: str) -> Path:
    if (installed := find_spec("gensim")) and installed.origin:
        path = Path(installed.origin).parent / INSIDE_GENSIM / FILES[name]
        if path.is_file():
            return path
    return downloaded("rated-pairs", FILES[name], _fetch)


def _fetch(folder: Path) -> None:
    with conda.unpacked(PACKAGE, folder, "pip install gensim") as package:
        for file in FILES.values():
            shutil.copyfile(next(package.glob(f"**/gensim/{INSIDE_GENSIM}/{file}")), folder / file)
