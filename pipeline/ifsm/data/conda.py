"""Downloading one package from conda-forge, without a conda install."""

import asyncio
import hashlib
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from types import SimpleNamespace

from ifsm.base.errors import DataError
from ifsm.base.notices import notify, progress_bar
from ifsm.data.cache import cache_folder

SECONDS_TO_FIND = 120


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    platform: str
    sha256: str | None
    """The expected checksum, or None to trust the channel's own."""


def download(package: Package, folder: Path, other_way: str) -> Path:
    """Fetch and verify the package's archive. An error offers `other_way` as a fix."""
    channel = os.environ.get("IFSM_CHANNEL", "conda-forge")
    abandoned = Event()
    # A thread of its own, because a notebook already runs an event loop in this one.
    with ThreadPoolExecutor(1) as pool:
        try:
            return pool.submit(asyncio.run, _fetch(package, channel, folder, abandoned)).result()
        except Exception as error:  # rattler's errors share no base class
            cause = str(error).strip().partition("\n")[0] or "no answer"
            raise DataError(
                f"Cannot download {package.name} from {channel}: {cause}. Check the connection "
                f"and the free disk space, set IFSM_CHANNEL to a mirror, or run: {other_way}"
            ) from error
        finally:
            abandoned.set()


@contextmanager
def unpacked(package: Package, folder: Path, other_way: str) -> Iterator[Path]:
    """The package's files, in a part of `folder` that is removed afterwards."""
    from rattler.package_streaming import extract

    with TemporaryDirectory(dir=folder) as scratch:
        files = Path(scratch, "files")
        extract(download(package, Path(scratch), other_way), files)
        yield files


async def _fetch(package: Package, channel: str, folder: Path, abandoned: Event) -> Path:
    from rattler import Gateway
    from rattler.networking import Client
    from rattler.package_streaming import download_to_writer

    query = Gateway(cache_dir=cache_folder() / "channel-index").query(
        [channel],
        [package.platform],  # type: ignore[list-item]
        [f"{package.name}=={package.version}"],
        recursive=False,
    )
    records = [
        record
        for found in await asyncio.wait_for(query, SECONDS_TO_FIND)
        for record in found
        if record.sha256 and package.sha256 in (None, record.sha256.hex())
    ]
    if not records:
        raise DataError(f"it has no version {package.version} with the expected checksum")
    record = records[-1]
    notify(f"Downloading {package.name} ({(record.size or 0) / 1e6:.0f} MB) into {cache_folder()}.")
    archive = folder / Path(record.file_name).name
    digest = hashlib.sha256()
    with archive.open("wb") as stream, progress_bar("download", record.size, "B") as bar:

        def write(chunk: bytes) -> None:
            if abandoned.is_set():
                raise InterruptedError
            digest.update(chunk)
            bar.update(stream.write(chunk))

        await download_to_writer(Client.default_client(), record.url, SimpleNamespace(write=write))
    if digest.digest() != record.sha256:
        raise DataError("the file that arrived has the wrong checksum")
    return archive
