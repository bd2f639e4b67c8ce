"""Dataclasses of arrays as files: memory-mapped, or packed if they are small and seldom read."""

import dataclasses
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, ClassVar, NamedTuple, TypeVar, get_type_hints

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from ifsm.base.storage import replacing

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

T = TypeVar("T")

# Each mapped file stays open, and a process may open only some hundreds.
LEAST_BYTES_MAPPED = 1 << 17
MAPPED, PACKED = ".npy", ".zst"
# A larger array would take too long to unpack for one query.
MOST_BYTES_PACKED = 32_000_000

_hints: Callable[[Any], dict[str, Any]] = cache(get_type_hints)


class Derived(NamedTuple):
    """How to make a field of a `Packable` that its files lack."""

    make: Callable[..., Any]
    """From the opened dataclass, and then each of `former`."""
    former: Mapping[str, type] = {}
    """The name and type of some fields that the files have and the dataclass no longer has."""


Changes = Mapping[type, Mapping[str, str | Derived]]
"""For some fields of some dataclasses: their former name, or how to make them."""


class Packable:
    """A dataclass that unpacks each of its packed fields when that is first read."""

    SELDOM_READ: ClassVar[tuple[str, ...]] = ()

    if not TYPE_CHECKING:  # Or any misspelt attribute would pass.

        def __getattr__(self, name):
            if name not in vars(self).get("_unpackers", ()):
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            return vars(self).setdefault(name, self._unpackers[name](self))


def save_arrays(value: Any, folder: Path) -> None:
    """Save a dataclass of arrays and of such dataclasses, one `.npy` file for each array."""
    for name, array in _flattened("", value):
        with replacing(folder / f"{name}{MAPPED}") as stream:
            np.save(stream, array, allow_pickle=False)


def load_arrays(kind: type[T], folder: Path, prefix: str = "", changes: Changes | None = None) -> T:
    opened: T = _opener(kind, folder, prefix, changes or {})()
    return opened


class ArrayWriter:
    """Writes a dataclass of arrays in as little room as suits it, whole or a few rows at a time."""

    def __init__(self, kind: type, folder: Path, stack: ExitStack, pack_all: bool) -> None:
        self._folder, self._stack = folder, stack
        self._packed = ("",) if pack_all else tuple(_seldom_read(kind, ""))
        self._files: dict[str, _GrowingFile] = {}

    def add(self, value: Any = None, prefix: str = "", **fields: Any) -> None:
        """Append the arrays of a dataclass, or some of its fields, to those that came before."""
        for field, item in (fields or {"": value}).items():
            for name, array in _flattened(f"{prefix}{field}".rstrip("."), item):
                if name not in self._files:
                    is_packed = f"{name}.".startswith(self._packed)
                    self._files[name] = _GrowingFile(self._folder / name, is_packed, self._stack)
                self._files[name].append(array)

    def finish(self) -> None:
        for file in self._files.values():
            file.finish()


@contextmanager
def writing_arrays(kind: type, folder: Path, pack_all: bool = False) -> Iterator[ArrayWriter]:
    with ExitStack() as stack:
        yield (writer := ArrayWriter(kind, folder, stack, pack_all))
        writer.finish()


class _GrowingFile:
    """Its parts stay in memory until they are too large to pack. Offsets always do."""

    def __init__(self, stem: Path, is_packed: bool, stack: ExitStack) -> None:
        self._stem, self._is_packed, self._stack = stem, is_packed, stack
        self._are_offsets = stem.name.rpartition(".")[2] == "offsets"
        self._parts: list[NDArray[Any]] = []
        self._stream: BinaryIO | None = None
        self._rows = self._end = 0

    def append(self, array: NDArray[Any]) -> None:
        if self._are_offsets and self._parts:
            array = array[1:].astype(np.int64) + self._end
        if self._are_offsets and len(array):
            self._end = int(array[-1])
        self._parts.append(array)
        self._rows += len(array)
        if not self._are_offsets and (
            self._stream or sum(part.nbytes for part in self._parts) > MOST_BYTES_PACKED
        ):
            self._flush()

    def finish(self) -> None:
        if self._are_offsets:
            fits = self._end <= np.iinfo(np.int32).max
            self._parts = [np.concatenate(self._parts, dtype=np.int32 if fits else np.int64)]
        if self._is_packed and not self._stream:
            with replacing(Path(f"{self._stem}{PACKED}")) as stream:
                stream.write(_pack(np.concatenate(self._parts)))
        else:
            stream = self._flush()
            stream.seek(0)
            npy.write_array_header_1_0(stream, self._header())

    def _flush(self) -> BinaryIO:
        if not self._stream:
            self._like = self._parts[0][:0].copy()
            self._stream = self._stack.enter_context(replacing(Path(f"{self._stem}{MAPPED}")))
            # NumPy leaves room in the header for any number of rows.
            npy.write_array_header_1_0(self._stream, self._header())
        for part in self._parts:
            same = part.astype(self._like.dtype, order="C", casting="safe", copy=False)
            self._stream.write(same.reshape(-1).view(np.uint8).data)
        self._parts = []
        return self._stream

    def _header(self) -> dict[str, Any]:
        shape = (self._rows, *self._like.shape[1:])
        descr = npy.dtype_to_descr(self._like.dtype)
        return {"descr": descr, "fortran_order": False, "shape": shape}


def _flattened(name: str, value: Any) -> Iterator[tuple[str, NDArray[Any]]]:
    if not dataclasses.is_dataclass(value):
        yield name, np.asarray(value)
        return
    for field in dataclasses.fields(value):
        yield from _flattened(f"{name}.{field.name}".lstrip("."), getattr(value, field.name))


def _seldom_read(kind: Any, prefix: str) -> Iterator[str]:
    yield from (f"{prefix}{name}." for name in getattr(kind, "SELDOM_READ", ()))
    for field in dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ():
        yield from _seldom_read(_hints(kind)[field.name], f"{prefix}{field.name}.")


def _opener(kind: type, folder: Path, prefix: str, changes: Changes) -> Callable[[], Any]:
    """The files are mapped now, so that they can still be read once a rebuild has removed them."""
    if not dataclasses.is_dataclass(kind):
        if (packed := folder / f"{prefix[:-1]}{PACKED}").exists():
            is_small = packed.stat().st_size < LEAST_BYTES_MAPPED
            read = np.fromfile if is_small else partial(np.memmap, mode="r")
            return partial(_unpack, read(packed, np.uint8))
        path = folder / f"{prefix[:-1]}{MAPPED}"
        array = np.load(path, mmap_mode=None if path.stat().st_size < LEAST_BYTES_MAPPED else "r")
        array.flags.writeable = False
        # A plain view is indexed several times faster than a memmap object.
        return partial(np.asarray, array)

    def reader(name: str, change: str | Derived) -> Callable[[Any], Any]:
        if isinstance(change, str):
            read = _opener(_hints(kind)[name], folder, f"{prefix}{change}.", changes)
            return lambda _: read()
        former = [_opener(k, folder, f"{prefix}{n}.", changes) for n, k in change.former.items()]
        return lambda opened: change.make(opened, *(read() for read in former))

    names = (field.name for field in dataclasses.fields(kind))
    readers = {name: reader(name, changes.get(kind, {}).get(name, name)) for name in names}
    return partial(_assemble, kind, readers)


def _assemble(kind: Any, readers: dict[str, Callable[[Any], Any]]) -> Any:
    if not issubclass(kind, Packable):
        return kind(**{name: read(None) for name, read in readers.items()})
    opened = object.__new__(kind)
    vars(opened)["_unpackers"] = readers
    return opened


def _pack(array: NDArray[Any]) -> bytes:
    """The first bytes of all items come first, then the second: so they compress far better."""
    header = BytesIO()
    npy.write_array_header_1_0(header, npy.header_data_from_array_1_0(array))
    planes = array.reshape(-1, 1).view(np.uint8).T
    return zstd.compress(header.getvalue() + planes.tobytes(), level=1)


def _unpack(packed: NDArray[np.uint8]) -> NDArray[Any]:
    stream = BytesIO(content := zstd.decompress(packed.data))
    npy.read_magic(stream)
    shape, _, dtype = npy.read_array_header_1_0(stream)
    planes = np.frombuffer(content, np.uint8, offset=stream.tell()).reshape(dtype.itemsize, -1)
    array = np.stack(list(planes), axis=1).view(dtype).reshape(shape)
    array.flags.writeable = False
    return array
