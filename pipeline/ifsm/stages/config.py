"""Strict TOML configs. Every config changes some keys of `configs/default.toml`."""

import os
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from ifsm.base.errors import InputError, did_you_mean
from ifsm.files.text import read_text
from ifsm.settings import Section
from ifsm.stages.schema import SECTIONS, Config

S = TypeVar("S", bound=Section)
Overrides = Mapping[str, Any] | Sequence[str]

_INSTALLED = Path(__file__).parents[1] / "configs"
# A wheel carries the configs inside the package; a checkout has them at its top.
SHIPPED = _INSTALLED if _INSTALLED.is_dir() else Path(__file__).parents[3] / "configs"
PATH_KEYS = (
    "corpus",
    "group.corpus",
    "lexicon.terms",
    "lexicon.wordnet",
    "extract.model",
    "encoder.model",
    "judge.model",
    "thesaurus.decisions",
)
# Only an experiment's config has these.
EXPERIMENT_KEYS = {"base", "grid", "variants", "evaluate", "collections"}


def load_config(
    source: str | os.PathLike[str] = "default",
    overrides: Overrides = (),
    corpus: Sequence[str] = (),
) -> Config:
    """The config in a TOML file or with a shipped name, and then `overrides` and any `corpus`.

    Overrides are `KEY=VALUE` strings or a mapping, with dotted keys such as `group.level`.
    """
    values = flattened({"features": {name: own().model_dump() for name, own in SECTIONS.items()}})
    values |= flattened(read_toml(SHIPPED / "default.toml"))
    for origin, changes in _layers(find_config(source), ()):
        apply_changes(values, changes, origin)
    given = {"corpus": list(corpus)} if corpus else {}
    apply_changes(values, parse_overrides(overrides, values) | given, "the overrides")
    return validated(Config, values)


def find_config(
    source: str | os.PathLike[str], beside: Path = Path(), experiment: bool = False
) -> Path:
    """The file of a run's config, or of an experiment's."""
    shipped = {path.stem: path for path in sorted(SHIPPED.rglob("*.toml"))}
    name = os.fspath(source).lower()
    path = shipped.get(name) or beside / Path(source).expanduser()
    if not path.is_file():
        fitting = [stem for stem, file in shipped.items() if _is_experiment(file) == experiment]
        raise InputError(
            f"There is no config {name!r}.{did_you_mean(path.stem, fitting)} Give a TOML file or "
            f"one of: {', '.join(fitting)}."
        )
    if _is_experiment(path) and not experiment:
        raise InputError(f"{source} describes an experiment. Use `ifsm experiment {source}`.")
    if experiment and not _is_experiment(path):
        raise InputError(
            f"{source} describes one run. Use `ifsm run {source}`, or name it as the `base` of an "
            "experiment (docs/experiments.md)."
        )
    return path


def _is_experiment(path: Path) -> bool:
    return any(key.lower() in EXPERIMENT_KEYS for key in read_toml(path))


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f"{path} is not valid TOML: {error}. Put text in quotes, and Windows paths in "
            "single quotes."
        ) from None


def flattened(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested tables as one, with dotted keys."""
    flat: dict[str, Any] = {}
    for key, value in values.items():
        name = prefix + _canonical(key)
        flat |= flattened(value, f"{name}.") if isinstance(value, Mapping) else {name: value}
    return flat


def anchored(value: Any, folder: Path) -> Any:
    """Paths in a config file start from its folder, wherever the command is run."""
    if isinstance(value, list):
        return [anchored(item, folder) for item in value]
    if not isinstance(value, str) or not value:
        return value
    path = folder / value
    is_there = path.exists() or (not Path(value).is_absolute() and any(folder.glob(value)))
    return str(path) if is_there else value


def validated(kind: type[S], values: Mapping[str, Any]) -> S:
    """A config from the values of its dotted keys."""
    nested: dict[str, Any] = {}
    for key, value in values.items():
        *sections, name = key.split(".")
        table = nested
        for section in sections:
            table = table.setdefault(section, {})
        table[name] = value
    try:
        return kind.model_validate(nested)
    except ValidationError as error:
        raise InputError("\n".join(map(_described, error.errors()))) from None


def _described(fault: Mapping[str, Any]) -> str:
    cause = fault["msg"].removeprefix("Value error, ").rstrip(".")
    if isinstance(fault["input"], dict):
        return f"Bad config: {cause}."
    return f"Bad config value {'.'.join(map(str, fault['loc']))} = {fault['input']!r}: {cause}."


def _layers(path: Path, below: tuple[Path, ...]) -> Iterator[tuple[str, dict[str, Any]]]:
    """The changes made by a config, after those of the config that it extends."""
    if path.resolve() in below:
        raise InputError(f"{path} extends itself. Remove an `extends` line.")
    changes = flattened(read_toml(path))
    if (base := changes.pop("extends", None)) is not None:
        yield from _layers(find_config(str(base), path.parent), (*below, path.resolve()))
    for key in changes.keys() & PATH_KEYS:
        changes[key] = anchored(changes[key], path.parent)
    yield str(path), changes


def apply_changes(values: dict[str, Any], changes: Mapping[str, Any], origin: str) -> None:
    # That key describes the corpus beside it, so it does not carry over to another.
    if "corpus" in changes and "vocabulary" in values:
        values["vocabulary"] = "corpus"
    for key, value in changes.items():
        if key not in values:
            raise InputError(f"Unknown config key {key!r} in {origin}.{_suggestion(key, values)}")
        as_list = isinstance(values[key], list) and isinstance(value, str | os.PathLike)
        values[key] = _plain([value] if as_list else value)


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _suggestion(key: str, values: Mapping[str, Any]) -> str:
    known = [*values, "extends"]
    # The right name in the wrong section, or a section in place of one of its keys.
    if near := [name for name in known if name.endswith(f".{key}") or name.startswith(f"{key}.")]:
        return f" Did you mean {' or '.join(map(repr, near[:3]))}?"
    if namesakes := [name for name in known if name.rpartition(".")[2] == key.rpartition(".")[2]]:
        # Where several sections have that key, the nearest spelling tells which is meant.
        return did_you_mean(key, namesakes) or f" Did you mean {namesakes[-1]!r}?"
    return did_you_mean(key, known) or " The keys are listed in docs/config.md."


def parse_overrides(overrides: Overrides, values: Mapping[str, Any]) -> dict[str, Any]:
    """The changes by dotted key. The present `values` tell which type a text stands for."""
    if isinstance(overrides, Mapping):
        return flattened(overrides)
    texts = [overrides] if isinstance(overrides, str) else overrides
    return flattened(dict(_parse_override(text, values) for text in texts))


def _parse_override(text: str, values: Mapping[str, Any]) -> tuple[str, Any]:
    key, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise InputError(f"{text!r} sets nothing. Write KEY=VALUE, as in group.level=1500.")
    current = values.get(_canonical(key))
    if isinstance(current, str):
        return key, value.strip("\"'")
    try:
        parsed = tomllib.loads(f"value = {value.lower() if isinstance(current, bool) else value}")
    except (tomllib.TOMLDecodeError, RecursionError):
        # A file's name may hold a comma.
        if isinstance(current, list) and not (_canonical(key) in PATH_KEYS and _exists(value)):
            return key, [item.strip() for item in value.strip("[]").split(",") if item.strip()]
        return key, value
    # A folder may be called 2024.
    is_path = _canonical(key) in PATH_KEYS and not isinstance(parsed["value"], list | str)
    return key, value if is_path else parsed["value"]


def _exists(path: str) -> bool:
    # Unlike Path's, these take a text that is too long to be a path.
    return os.path.exists(os.path.expanduser(path))  # noqa: PTH110, PTH111


def _canonical(key: str) -> str:
    return key.strip().lower().replace("-", "_")
