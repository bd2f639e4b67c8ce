"""Writing files so that no reader sees half of one, and dataclasses as memory-mapped arrays."""

import dataclasses
import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeVar, cast, get_type_hints

import numpy as np

T = TypeVar("T")
Derived = Mapping[type, Mapping[str, Callable[[dict[str, Any]], Any]]]
"""For some fields of some dataclasses, how to make them from the other fields."""

UNFINISHED_SUFFIX = ".unfinished"


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` once it is whole and on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.{os.urandom(4).hex()}{UNFINISHED_SUFFIX}")
    try:
        with unfinished.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def write_json(value: Any, path: Path) -> None:
    with replacing(path) as stream:
        stream.write(json.dumps(value, indent=2).encode() + b"\n")


def save_arrays(value: Any, folder: Path, prefix: str = "") -> None:
    """Save a dataclass of arrays and of such dataclasses, one `.npy` file for each array."""
    for field in dataclasses.fields(value):
        item = getattr(value, field.name)
        if dataclasses.is_dataclass(item):
            save_arrays(item, folder, f"{prefix}{field.name}.")
        else:
            with replacing(folder / f"{prefix}{field.name}.npy") as stream:
                np.save(stream, item, allow_pickle=False)


def load_arrays(kind: type[T], folder: Path, prefix: str = "", derived: Derived | None = None) -> T:
    """Memory-map what `save_arrays` saved, apart from the fields that are to be `derived`."""
    items: dict[str, Any] = {}
    later = (derived or {}).get(kind, {})
    for name, hint in get_type_hints(kind).items():
        if name in later:
            continue
        if dataclasses.is_dataclass(hint):
            items[name] = load_arrays(cast(type, hint), folder, f"{prefix}{name}.", derived)
        else:
            # A plain view is indexed several times faster than a memmap object.
            items[name] = np.asarray(np.load(folder / f"{prefix}{name}.npy", mmap_mode="r"))
    return kind(**items, **{name: derive(items) for name, derive in later.items()})
