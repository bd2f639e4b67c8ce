"""Errors that a user can mend. Each message gives the cause and the fix."""

import errno
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral
from typing import TypeVar

T = TypeVar("T")


class IfsmError(Exception):
    """The base of every error that ifsm raises on purpose."""


class InputError(IfsmError, ValueError):
    """A file, argument or setting cannot be used."""


class UnknownTermError(InputError, LookupError):
    """A word, concept or element is not known."""


class NotProseError(InputError):
    """A file is sound, but is code, a log, data or another language."""


class DataError(IfsmError):
    """WordNet, a named corpus or a spaCy model cannot be obtained or read."""


class RunError(IfsmError):
    """A run cannot finish, or a run folder cannot be used."""


class ChangedInputError(RunError):
    def __init__(self, what: object) -> None:
        super().__init__(f"{what} changed while it was read. Run again on a copy that stays still.")
        self.what = what


class InputWarning(UserWarning):
    """Part of the input was left out, is empty or looks like a slip."""


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put `place` before the message of an error that does not name it yet."""
    try:
        yield
    except InputError as error:
        if str(error).startswith(str(place)):
            raise
        raise type(error)(f"{place}: {error}") from None


def cause_and_fix(error: OSError) -> str:
    """What the system refused, and what to do about it."""
    cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return f"{cause}. Check the permissions"
    if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.EISDIR, errno.EEXIST):
        return f"{cause}. Check the path"
    # NumPy reports a full disk without a number.
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, None):
        return f"{cause}. Check that the disk has free space"
    return f"{cause}. Mend that"


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known names, with a leading space, or nothing."""
    from rapidfuzz import distance, process

    near = process.extract(
        name,
        list(known),
        scorer=distance.OSA.normalized_similarity,
        processor=str.casefold,
        limit=30,
        score_cutoff=0.55,
    )

    def slips(match: tuple[str, float, int]) -> tuple[int, bool]:
        """Swapped letters are the likeliest slip. Of equally near names, the earlier is offered."""
        typed, meant = name.casefold(), match[0].casefold()
        return distance.OSA.distance(typed, meant), sorted(typed) != sorted(meant)

    best = sorted(near, key=lambda match: (slips(match), match[2]))[:3]
    return f" Did you mean {' or '.join(repr(match[0]) for match in best)}?" if best else ""


def choose(kind: str, name: str, options: Mapping[str, T]) -> T:
    """The option called `name` in any letter case, or an error that lists the choices."""
    if (key := str(name).strip().lower()) in options:
        return options[key]
    raise InputError(
        f"Unknown {kind} {name!r}.{did_you_mean(key, options)} Choose from: {', '.join(options)}."
    )


def positive(number: object, name: str) -> int:
    if not (isinstance(number, Integral) and int(number) >= 1):
        raise InputError(f"{name} must be a whole number from 1 up, not {number!r}.")
    return int(number)
