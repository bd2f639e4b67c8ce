"""Downloading one package from conda-forge, without a conda install."""

import asyncio
import hashlib
import os
from collections.abc import Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

from ifsm.base.errors import DataError
from ifsm.base.locks import exclusive
from ifsm.base.notices import notify
from ifsm.data import transfer
from ifsm.data.cache import cache_folder
from ifsm.data.eviction import DOWNLOADS_FOLDER, lock_of

CHANNEL = "conda-forge"
SECONDS_TO_FIND = 120.0


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    platform: str
    sha256: str | None
    """The expected checksum, or None to trust the channel's own."""


@contextmanager
def archive_of(package: Package, other_way: str) -> Iterator[Path]:
    """The package's verified archive. An error offers `other_way` as a fix.

    What has arrived is kept for the next call, until a block ends without an error.
    """
    channel = os.environ.get("IFSM_CHANNEL") or CHANNEL
    folder = cache_folder() / DOWNLOADS_FOLDER
    with exclusive(lock_of(folder), "Waiting for another process's download."):
        try:
            archive = _run(_fetch(package, channel, folder))
        except Exception as error:  # rattler's errors share no base class
            raise DataError(
                f"Cannot download {package.name} from {channel}: {transfer.cause(error)}. Check "
                "the connection and the free disk space and repeat the command, set IFSM_CHANNEL "
                f"to a mirror, or run: {other_way}"
            ) from error
        yield archive
        if archive.parent == folder:
            archive.unlink()


@contextmanager
def unpacked(package: Package, folder: Path, other_way: str) -> Iterator[Path]:
    """The package's files, in a part of `folder` that is removed afterwards."""
    from rattler.package_streaming import extract

    with TemporaryDirectory(dir=folder) as scratch, archive_of(package, other_way) as archive:
        extract(archive, Path(scratch))
        yield Path(scratch)


def _run(work: Coroutine[Any, Any, Path]) -> Path:
    """In a thread of its own, because a notebook already runs an event loop in this one."""
    abandoned = Event()

    async def until_abandoned() -> Path:
        task = asyncio.create_task(work)
        while not (await asyncio.wait([task], timeout=0.1))[0]:
            if abandoned.is_set():
                task.cancel()
        return task.result()

    with ThreadPoolExecutor(1) as pool:
        try:
            future = pool.submit(asyncio.run, until_abandoned())
            # A wait without a limit would miss a Ctrl-C that another thread receives.
            while not wait([future], timeout=0.1).done:
                pass
            return future.result()
        finally:
            abandoned.set()


async def _fetch(package: Package, channel: str, folder: Path) -> Path:
    if local := _local_folder(channel):
        record = _choose(package, await _query(package, local.as_uri()))
        archive = local / package.platform / Path(record.file_name).name
        if not _is_whole(archive, record):
            raise DataError(f"{archive} has the wrong checksum")
        return archive

    record = _choose(package, await transfer.retried(lambda: _query(package, channel)))
    notify(f"Downloading {package.name} ({(record.size or 0) / 1e6:.0f} MB) into {cache_folder()}.")
    folder.mkdir(exist_ok=True)
    ending = ".conda" if record.file_name.endswith(".conda") else ".tar.bz2"
    archive = folder / f"{record.sha256.hex()}{ending}"
    # The second time from the start, as the fault may lie in what was there before.
    for _ in range(2):
        await transfer.complete(archive, record.url, record.size)
        if _is_whole(archive, record):
            return archive
        archive.unlink()
    raise DataError("the file that arrived has the wrong checksum")


def _local_folder(channel: str) -> Path | None:
    from urllib.request import url2pathname

    if channel.startswith("file://"):
        folder = Path(url2pathname(channel.removeprefix("file://")))
    elif channel.startswith(("/", ".", "~")) or (channel != CHANNEL and Path(channel).is_dir()):
        folder = Path(channel).expanduser()
    else:
        return None
    if not any(folder.glob("*/repodata.json")):
        raise DataError("it is not a channel's folder, which has noarch/repodata.json")
    return folder.resolve()


async def _query(package: Package, channel: str) -> list[Any]:
    from rattler import Gateway

    query = Gateway(cache_dir=cache_folder() / "channel-index").query(
        [channel],
        [package.platform],  # type: ignore[list-item]
        [f"{package.name}=={package.version}"],
        recursive=False,
    )
    return [record for found in await asyncio.wait_for(query, SECONDS_TO_FIND) for record in found]


def _choose(package: Package, records: list[Any]) -> Any:
    for record in reversed(records):
        if record.sha256 and package.sha256 in (None, record.sha256.hex()):
            return record
    raise DataError(f"it has no version {package.version} with the expected checksum")


def _is_whole(archive: Path, record: Any) -> bool:
    with archive.open("rb") as stream:
        return bool(hashlib.file_digest(stream, "sha256").digest() == record.sha256)
