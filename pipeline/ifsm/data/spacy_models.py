"""Finding a spaCy model's folder and reading what it holds, without importing spaCy."""

import configparser
import json
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from ifsm.base.errors import DataError, did_you_mean
from ifsm.data import conda
from ifsm.data.cache import downloaded

VERSION = "3.8.0"
CHECKSUM_OF = {
    "en_core_web_sm": "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
    "en_core_web_md": None,
    "en_core_web_lg": "7f327ddbca8c1a72d9e2540dfdb11c1a6a0d2303b56d0f0f9420a8c8565850c5",
    "en_core_web_trf": None,
}

# By factory, since a pipeline may call its components anything.
LEXICAL_FACTORIES = {"attribute_ruler", "lemmatizer", "trainable_lemmatizer"}
UNUSED_FACTORIES = {
    *("ner", "beam_ner", "entity_ruler", "future_entity_ruler", "entity_linker"),
    *("span_ruler", "span_finder", "spancat", "spancat_singlelabel"),
    *("textcat", "textcat_multilabel", "merge_entities", "merge_noun_chunks", "doc_cleaner"),
}


@dataclass(frozen=True)
class Pipeline:
    factories: dict[str, str]
    """The factory of each component that has to run."""
    unused: list[str]
    needs_conversion: bool
    """Whether its tags or labels are other than those of spaCy's own English models."""


def locate(model: str) -> Path:
    """The folder of a model given by folder or name. spaCy's own are downloaded if need be."""
    if (folder := Path(model).expanduser()).is_dir():
        pass
    elif model.isidentifier() and (installed := find_spec(model)) and installed.origin:
        folder = Path(installed.origin).parent
    elif model in CHECKSUM_OF:
        folder = downloaded(f"{model}-{VERSION}", "model", lambda target: _fetch(model, target))
    else:
        raise DataError(
            f"There is no spaCy model {model!r}.{did_you_mean(model, CHECKSUM_OF)} Set "
            "extract.model to the name of an installed English model, or to a model's folder."
        )
    # An installed package holds the model one folder down.
    for settings in (folder / "config.cfg", *sorted(folder.glob("*/config.cfg"))):
        if settings.is_file() and settings.with_name("meta.json").is_file():
            pipeline_of(settings.parent)
            return settings.parent.resolve()
    raise DataError(f"{model} is not a spaCy model: it has no config.cfg and meta.json.")


def describe(folder: Path) -> str:
    meta = json.loads((folder / "meta.json").read_bytes())
    return f"{meta['lang']}_{meta['name']} {meta['version']}"


def pipeline_of(folder: Path) -> Pipeline:
    """The components that tags and trees depend on. A model that cannot give both is refused."""
    config = configparser.ConfigParser(interpolation=None)
    try:
        config.read_string((folder / "config.cfg").read_text(encoding="utf-8"))
        meta = json.loads((folder / "meta.json").read_bytes())
        language, labels = meta.get("lang"), dict(meta.get("labels", {}))
        factories = {
            name: config.get(f"components.{name}", "factory", fallback=name).strip('"')
            for name in meta.get("pipeline", [])
        }
    except (configparser.Error, ValueError, TypeError, AttributeError):
        raise DataError(
            f"{folder} is not a spaCy model: its config.cfg or meta.json is damaged. "
            "Install or save it again."
        ) from None
    parsers = [name for name, factory in factories.items() if "parser" in factory]
    taggers = [name for name, f in factories.items() if "tagger" in f or f == "morphologizer"]
    if language != "en":
        raise _unusable(folder, f"it is for the language {language!r}, and WordNet is English")
    if not parsers:
        raise _unusable(folder, "it has no dependency parser, which triples are read from")
    if not taggers:
        raise _unusable(folder, "it has no tagger or morphologizer to find nouns and verbs")

    relations, tags = (
        {label for name in names for label in labels.get(name, ())} for names in (parsers, taggers)
    )
    is_native = {"pobj", "attr"} <= relations and "cop" not in relations and {"NNP", "VBD"} <= tags
    names = list(factories)
    last = max(map(names.index, parsers + taggers))
    # Penn tags say enough, and base forms come from the lexicon. Other tags need the rest.
    needed = {
        name: factory
        for index, (name, factory) in enumerate(factories.items())
        if (not is_native if factory in LEXICAL_FACTORIES else index <= last)
        and factory not in UNUSED_FACTORIES
    }
    unused = [name for name in meta.get("components", names) if name not in needed]
    return Pipeline(needed, unused, not is_native)


def _unusable(folder: Path, reason: str) -> DataError:
    return DataError(f"The spaCy model {folder} cannot be used: {reason}. Try en_core_web_sm.")


def _fetch(model: str, folder: Path) -> None:
    package = conda.Package(f"spacy-model-{model}", VERSION, "noarch", CHECKSUM_OF[model])
    with conda.unpacked(package, folder, f"python -m spacy download {model}") as files:
        (files / "site-packages" / model / f"{model}-{VERSION}").rename(folder / "model")
