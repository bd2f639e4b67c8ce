"""Requests that are tried again, and downloads that go on where they stopped."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

from ifsm.base.notices import notify, progress_bar

T = TypeVar("T")

SECONDS_OF_SILENCE = 30.0
SECONDS_BEFORE_RETRY = 2.0
ATTEMPTS_WITHOUT_PROGRESS = 4
# 408 and 429 ask for another attempt.
FINAL_STATUS = re.compile(r"status (client error \()?(?!408|429)4\d\d")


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
    return bool(getattr(error, "errno", None) or FINAL_STATUS.search(str(error)))


async def complete(path: Path, url: str, size: int | None) -> None:
    """Add to the file what it lacks."""
    path.touch()
    if not size or path.stat().st_size < size:
        await retried(lambda: _append(path, url, size), lambda: path.stat().st_size)


async def _append(path: Path, url: str, size: int | None) -> None:
    from httpx2 import AsyncClient, TimeoutException, codes

    # Without a size, the file may be whole already, and a range past its end is an error.
    start = path.stat().st_size if size else 0
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    client = AsyncClient(headers=headers, timeout=SECONDS_OF_SILENCE, follow_redirects=True)
    try:
        async with client, client.stream("GET", url) as response:
            if not response.is_success:  # httpx's own message would show a mirror's password.
                raise ConnectionError(f"status {response.status_code} {response.reason_phrase}")
            is_resumed = response.status_code == codes.PARTIAL_CONTENT
            with path.open("r+b") as file, progress_bar("download", size, "B") as bar:
                bar.update(file.seek(start if is_resumed else 0))
                async for chunk in response.aiter_raw():
                    bar.update(file.write(chunk))
    except TimeoutException:
        raise TimeoutError(f"nothing arrived for {SECONDS_OF_SILENCE:g} seconds") from None
    if size and path.stat().st_size < size:
        raise ConnectionError("the file that arrived is too short")
