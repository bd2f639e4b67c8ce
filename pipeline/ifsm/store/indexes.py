"""The folder of a saved index: a manifest, and arrays without pickles.

A save adds a folder of arrays, then replaces the manifest, and only then removes the old arrays.
"""

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from numbers import Integral, Real
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

from ifsm.base.array_files import load_arrays, save_arrays
from ifsm.base.arrays import Strings
from ifsm.base.errors import InputError, RunError, cause_and_fix
from ifsm.base.integrity import CHECKED_FILE, damaged_files, describe_files, numbered_digests
from ifsm.base.locks import exclusive
from ifsm.base.storage import UNFINISHED_FILES, write_json
from ifsm.store.manifest import MALFORMED

INDEX_VERSION = 2
INDEX_FILE = "index.json"
INDEX_LOCK_FILE = "ifsm-index.lock"
ARRAYS_FOLDER = re.compile(r"arrays-[0-9a-f]{8}")


class Saveable:
    """An index. Its state is a dataclass of arrays, and settings that JSON can hold."""

    CONTENT: ClassVar[str]
    FORMATS: ClassVar[Mapping[int, type]]
    """The dataclass of arrays in each format. It writes the last."""
    # The folder of arrays that it was last loaded from or saved to, which each save renames.
    _arrays_folder: Path | None = None

    def __len__(self) -> int:
        raise NotImplementedError

    def __getstate__(self) -> tuple[Any, dict[str, Any]]:
        raise NotImplementedError

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        raise NotImplementedError

    @classmethod
    @contextmanager
    def editing(cls, folder: str | os.PathLike[str], **options: Any) -> Iterator[Self]:
        """Load the index, and save it at the block's end. Other writers wait meanwhile.

        >>> tree = ifsm.Hierarchy.from_paths(["jazz/bebop", "jazz/swing"])
        >>> ifsm.CollectionIndex(tree, {"a": ["bebop"]}).save("jazz-index")
        >>> with ifsm.CollectionIndex.editing("jazz-index") as index:
        ...     index.add({"b": ["swing"]})
        >>> list(ifsm.CollectionIndex.load("jazz-index").ids)
        ['a', 'b']
        """
        place = Path(folder).expanduser()
        _require_index(place, cls.CONTENT)
        with _claimed(place):
            yield (index := cls.load(place, **options))
            index.save(place)

    def save(self, folder: str | os.PathLike[str], *, replace: bool = False) -> None:
        """Write the index to a new folder or over an earlier index.

        Without `replace`, that must be of the same kind, and unchanged if this was loaded from it.

        >>> tree = ifsm.Hierarchy.from_paths(["jazz/bebop", "jazz/swing"])
        >>> ifsm.CollectionIndex(tree, {"a": ["bebop"]}).save("jazz-index")
        """
        place, (arrays, settings) = Path(folder).expanduser(), self.__getstate__()
        with _claimed(place):
            if not replace:
                self._refuse_loss(place)
            new = place / f"arrays-{os.urandom(4).hex()}"
            try:
                save_arrays(arrays, new)
                files = describe_files(new, sorted(new.glob("*.npy")))
                head = {
                    "kind": self.CONTENT,
                    "format_version": max(self.FORMATS),
                    "arrays": new.name,
                }
                write_json(head | {"files": files, "settings": settings}, place / INDEX_FILE)
            except OSError as error:
                raise _cannot_save(error) from error
            self._arrays_folder = new.resolve()
            _remove_all_but(new)

    def _refuse_loss(self, folder: Path) -> None:
        earlier, own = _manifest(folder), self._arrays_folder
        if (kind := earlier.get("kind", self.CONTENT)) != self.CONTENT:
            raise InputError(f"{folder} holds an index of {kind}. To delete it, give replace=True.")
        if own and own.parent == folder.resolve() and earlier.get("arrays", own.name) != own.name:
            raise InputError(
                f"The index in {folder} has changed since it was loaded, and saving would undo "
                f"that. Load it again, or add within `with {type(self).__name__}.editing(folder)`."
            )

    def _open(self, folder: Path) -> tuple[Any, dict[str, Any]]:
        """The arrays, memory-mapped, and the settings."""
        _require_index(folder, self.CONTENT)
        text = (folder / INDEX_FILE).read_bytes()
        try:
            manifest = json.loads(text)
            _refuse_newer(folder, manifest)
            if (kind := manifest["kind"]) != self.CONTENT:
                raise RunError(f"{folder} is an index of {kind}, not of {self.CONTENT}.")
            if not ARRAYS_FOLDER.fullmatch(manifest["arrays"]):
                raise ValueError(f"{INDEX_FILE} names no folder of arrays")
            place = folder / manifest["arrays"]
            for name, fault in damaged_files(place, numbered_digests(manifest["files"])).items():
                raise ValueError(f"{name} {fault}")
            self._arrays_folder = place.resolve()
            return load_arrays(self.FORMATS[manifest["format_version"]], place), dict(
                manifest["settings"]
            )
        except (OSError, EOFError, *MALFORMED) as error:
            if (folder / INDEX_FILE).read_bytes() != text:  # A save replaced it meanwhile.
                return self._open(folder)
            raise RunError(
                f"The index in {folder} is damaged ({error}). Make it again, with --replace."
            ) from error


def encoded(ids: Sequence[Any]) -> Strings:
    def plain(id: Any) -> Any:
        if isinstance(id, Real):
            return int(id) if isinstance(id, Integral) else float(id)
        raise InputError(f"The id {id!r} cannot be saved. Use texts, numbers or tuples of them.")

    return Strings.of([json.dumps(list(ids), default=plain)])


def decoded(ids: Strings) -> list[Any]:
    def hashable(id: Any) -> Any:
        return tuple(map(hashable, id)) if isinstance(id, list) else id

    return list(map(hashable, json.loads(ids[0])))


Index = TypeVar("Index", bound=Saveable)


def write_index(
    kind: str, make: Callable[[], Index], out: Path | None, earlier: Path | None, replace: bool
) -> str:
    """The `index` commands. `make` may load the index `earlier`, and add to it.

    The result tells what the folder now holds.
    """
    if (given := out or earlier) is None:
        raise InputError("Give --out DIR for a new index, or --index DIR to add to one.")
    folder = given.expanduser()
    is_growing = earlier is not None and earlier.expanduser().resolve() == folder.resolve()

    def refuse_loss() -> None:
        if (folder / INDEX_FILE).exists() and not (replace or is_growing):
            held = _manifest(folder).get("kind", kind)
            adding = f"--index {given} to add to it, " if held == kind else ""
            raise InputError(
                f"{given} holds an index already, of {held}. Give {adding}--out "
                "another folder, or --replace to delete it."
            )

    _check_writable(folder)
    refuse_loss()
    with _claimed(folder) if is_growing and (folder / INDEX_FILE).exists() else nullcontext():
        index = make()
        with _claimed(folder):
            refuse_loss()  # Another command may have made one meanwhile.
            index.save(folder, replace=replace)
    return f"{given} holds {len(index):,} {kind.removesuffix('s') if len(index) == 1 else kind}."


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    _check_writable(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / INDEX_LOCK_FILE).touch()
    except OSError as error:
        raise _cannot_save(error) from error
    with exclusive(folder / INDEX_LOCK_FILE, f"Waiting for another writer of {folder}."):
        yield


def _cannot_save(error: OSError) -> RunError:
    return RunError(f"The index cannot be saved: {cause_and_fix(error)}.")


def _check_writable(folder: Path) -> None:
    is_used = any(folder.iterdir()) if folder.is_dir() else folder.is_file()
    if is_used and not (folder / INDEX_LOCK_FILE).is_file():
        raise InputError(f"{folder} is neither empty nor an index. Give a new or empty folder.")
    with suppress(*MALFORMED):
        _refuse_newer(folder, _manifest(folder))


def _manifest(folder: Path) -> dict[str, Any]:
    """Nothing if there is none, or it is damaged."""
    with suppress(OSError, *MALFORMED):
        return dict(json.loads((folder / INDEX_FILE).read_bytes()))
    return {}


def _require_index(folder: Path, kind: str) -> None:
    if not (folder / INDEX_FILE).is_file():
        raise RunError(f"There is no index in {folder}. Make one with `ifsm {kind} index`.")


def _refuse_newer(folder: Path, manifest: Any) -> None:
    if (version := manifest["format_version"]) > INDEX_VERSION:
        raise RunError(
            f"The index in {folder} was written by a newer ifsm (format {version}; this one reads "
            f"up to {INDEX_VERSION}). Upgrade ifsm, or use another folder."
        )


def _remove_all_but(kept: Path) -> None:
    """Earlier arrays, and what killed saves left."""
    for old in kept.parent.iterdir():
        # Windows keeps a file that a query has open, and a folder stays if the user put files in.
        with suppress(OSError):
            if old.match(UNFINISHED_FILES):
                old.unlink()
            elif old != kept and ARRAYS_FOLDER.fullmatch(old.name) and not old.is_symlink():
                for pattern in ("*.npy", CHECKED_FILE, UNFINISHED_FILES):
                    for path in list(old.glob(pattern)):
                        path.unlink()
                old.rmdir()
