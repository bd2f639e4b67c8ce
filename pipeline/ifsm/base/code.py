"""The code that a module can run: itself, and all that it imports from this package."""

import ast
import importlib.util
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ifsm.base import digests

PACKAGE = Path(__file__).parents[1]
# Parsing every module would take a third of a second of each run.
IMPORT = re.compile(r"\n *(?:from (\S+) import (\([^)]*\)|.+)|import (\S+))")
ASSIGNMENT = re.compile(r"\n(\w[\w, ]*) = (?=\(?\s*[-\d]|\{[^:}]*: [-\d])(.*(?:\n[ )}].*)*)")


class _Module(NamedTuple):
    digest: str
    imports: set[str]
    constants: dict[str, Any]


def digest(*modules: str) -> str:
    return digests.of_value({name: _read(name).digest for name in reachable(*modules)})


def constants(*modules: str) -> dict[str, dict[str, Any]]:
    """The named numbers in that code, by module."""
    return {name: found for name in reachable(*modules) if (found := _read(name).constants)}


def files(*modules: str) -> dict[str, str]:
    """The digest of each of that code's files in this package, by its path."""
    return {str(file): _read(name).digest for name in reachable(*modules) if (file := _file(name))}


def reachable(*modules: str) -> list[str]:
    """Imports inside functions count too."""
    found = list(dict.fromkeys(modules))
    for name in found:
        found += _read(name).imports.difference(found)
    return sorted(found)


@cache
def _read(module: str) -> _Module:
    """Once in a process, which goes on running the code that it loaded whatever is edited."""
    source = (
        _file(module) or Path(getattr(importlib.util.find_spec(module), "origin", ""))
    ).read_bytes()
    text = f"\n{source.decode()}"
    imports = {module.rpartition(".")[0], *_imported_names(text)}
    return _Module(digests.of_bytes(source), set(filter(_file, imports)), dict(_numbers(text)))


@cache
def _file(module: str) -> Path | None:
    top, *inside = module.split(".")
    files = (PACKAGE.joinpath(*inside, "__init__.py"), PACKAGE / f"{'/'.join(inside)}.py")
    return next(filter(Path.is_file, files), None) if top == PACKAGE.name else None


def _imported_names(source: str) -> Iterator[str]:
    """The linter allows no relative import, and one import in a line."""
    for origin, listed, module in IMPORT.findall(source):
        yield origin or module
        yield from (f"{origin}.{name}" for name in re.findall(r"\w+", listed))


def _numbers(source: str) -> Iterator[tuple[str, Any]]:
    for name, written in ASSIGNMENT.findall(source):
        with suppress(ValueError, SyntaxError):  # It is no literal.
            value = ast.literal_eval(written)
            items = tuple(value.values()) if isinstance(value, dict) else value
            items = items if isinstance(items, tuple) and items else (value,)
            if all(isinstance(item, int | float) for item in items):
                yield f"({name})" if "," in name else name, value
