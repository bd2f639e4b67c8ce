"""Finding a spaCy model's folder, without importing spaCy."""

import json
from importlib.util import find_spec
from pathlib import Path

from ifsm.base.errors import DataError, did_you_mean
from ifsm.data import conda
from ifsm.data.cache import cached

VERSION = "3.8.0"
CHECKSUM_OF = {
    "en_core_web_sm": "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
    "en_core_web_md": None,
    "en_core_web_lg": "7f327ddbca8c1a72d9e2540dfdb11c1a6a0d2303b56d0f0f9420a8c8565850c5",
    "en_core_web_trf": None,
}


def locate(model: str) -> Path:
    """The folder of a model given by folder or name. spaCy's own are downloaded if need be."""
    if (folder := Path(model).expanduser()).is_dir():
        pass
    elif model.isidentifier() and (installed := find_spec(model)) and installed.origin:
        folder = Path(installed.origin).parent
    elif model in CHECKSUM_OF:
        folder = cached(f"{model}-{VERSION}", lambda target: _fetch(model, target)) / "model"
    else:
        raise DataError(
            f"There is no spaCy model {model!r}.{did_you_mean(model, CHECKSUM_OF)} Set "
            "extract.model to the name of an installed English model, or to a model's folder."
        )
    # An installed package holds the model one folder down.
    for settings in (folder / "config.cfg", *sorted(folder.glob("*/config.cfg"))):
        if settings.is_file() and settings.with_name("meta.json").is_file():
            _require_english_parser(model, settings.with_name("meta.json"))
            return settings.parent.resolve()
    raise DataError(f"{model} is not a spaCy model: it has no config.cfg and meta.json.")


def describe(folder: Path) -> str:
    meta = json.loads((folder / "meta.json").read_bytes())
    return f"{meta['lang']}_{meta['name']} {meta['version']}"


def _require_english_parser(model: str, meta_file: Path) -> None:
    try:
        meta = json.loads(meta_file.read_bytes())
    except ValueError:
        raise DataError(
            f"{model} is not a spaCy model: its meta.json is damaged. Install or save it again."
        ) from None
    if meta.get("lang") != "en":
        reason = f"it is for the language {meta.get('lang')!r}, and WordNet is English"
    elif not any("parser" in component for component in meta.get("pipeline", [])):
        reason = "it has no dependency parser, which triples are read from"
    else:
        return
    raise DataError(f"The spaCy model {model} cannot be used: {reason}. Try en_core_web_sm.")


def _fetch(model: str, folder: Path) -> None:
    package = conda.Package(f"spacy-model-{model}", VERSION, "noarch", CHECKSUM_OF[model])
    with conda.unpacked(package, folder, f"python -m spacy download {model}") as files:
        (files / "site-packages" / model / f"{model}-{VERSION}").rename(folder / "model")
