"""Requests that time out and are tried again, and downloads that go on where they stopped.

rattler's client makes the requests, so a channel's credentials and proxy apply to them. It retries
a refused request itself, but neither notices a stall nor resumes.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from threading import Lock
from types import SimpleNamespace
from typing import TypeVar

from ifsm.base.notices import notify, progress_bar

T = TypeVar("T")

SECONDS_OF_SILENCE = 30.0
SECONDS_BEFORE_RETRY = 2.0
ATTEMPTS_WITHOUT_PROGRESS = 4
BYTES_THAT_TELL_THE_START = 64


def cause(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or "no answer"


async def retried(attempt: Callable[[], Awaitable[T]], progress: Callable[[], int] = int) -> T:
    """Try until several attempts in a row have got no further than an earlier one."""
    furthest, failures = progress(), 0
    while True:
        try:
            return await attempt()
        except Exception as error:  # rattler's errors share no base class
            failures = 1 if progress() > furthest else failures + 1
            furthest = max(furthest, progress())
            if failures == ATTEMPTS_WITHOUT_PROGRESS or _is_final(error):
                raise
            notify(f"Trying again after a failed request: {cause(error)}.")
            await asyncio.sleep(SECONDS_BEFORE_RETRY * 2 ** (failures - 1))


def _is_final(error: Exception) -> bool:
    """A fault of this machine's disk, or an answer such as 404."""
    return bool(getattr(error, "errno", None)) or "status client error" in str(error)


async def complete(path: Path, url: str, size: int | None) -> None:
    """Add to the file what it lacks."""
    path.touch()
    if not size or path.stat().st_size < size:
        with progress_bar("download", size, "B") as bar:

            def show(position: int) -> None:
                bar.update(position - bar.n)

            await retried(lambda: _append(path, url, size, show), lambda: path.stat().st_size)


async def _append(path: Path, url: str, size: int | None, show: Callable[[int], None]) -> None:
    from rattler.networking import Client
    from rattler.package_streaming import download_to_writer

    heard, writing = time.monotonic(), Lock()
    disk_errors: list[OSError] = []
    with path.open("r+b") as stream:
        # Without a size, the file may be whole already, and a range past its end is an error.
        start = stream.read(BYTES_THAT_TELL_THE_START) if size else b""
        resumed_at = stream.seek(0, 2) if size else stream.truncate(0)

        def write(chunk: bytes) -> None:
            nonlocal heard, start
            with writing:
                # rattler hides the status, but a server that ignores the range gives itself away.
                if start and start.startswith(chunk[: len(start)]):
                    stream.seek(0)
                try:
                    stream.write(chunk)
                except OSError as error:
                    disk_errors.append(error)
                    raise
                heard, start = time.monotonic(), b""
                show(stream.tell())

        headers = {"Range": f"bytes={resumed_at}-"} if resumed_at else None
        client = Client.default_client(headers=headers)
        task = asyncio.ensure_future(download_to_writer(client, url, SimpleNamespace(write=write)))
        try:
            while not (await asyncio.wait([task], timeout=SECONDS_OF_SILENCE / 10))[0]:
                if time.monotonic() - heard > SECONDS_OF_SILENCE:
                    raise TimeoutError(f"nothing arrived for {SECONDS_OF_SILENCE:g} seconds")
            if error := task.exception():
                raise disk_errors[0] if disk_errors else error
            if size and stream.tell() < size:
                raise ConnectionError("the file that arrived is too short")
        finally:
            task.cancel()
            with writing:  # rattler's thread may be in the middle of a chunk.
                stream.close()
