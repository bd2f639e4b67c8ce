"""Run a program from the checkout's own environment, `.venv`, which is set up when need be.

Usage: environment.py EXTRAS PROGRAM [ARGUMENT...], where EXTRAS is like `dev,dask` or empty.
"""

import fcntl
import hashlib
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[2]
VENV = ROOT / ".venv"
CONSTRAINTS = ROOT / "constraints.txt"
UV = "uv==0.14.0"
OLDEST_PYTHON = (3, 11)


def markers(extras: str) -> list[Path]:
    """The files whose presence says that these extras are installed as they are now declared."""
    declared = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes() + bytes(ROOT)
    digest = hashlib.sha256(declared).hexdigest()[:12]
    return [VENV / f"installed-{digest}-{extra}" for extra in {"", *extras.split(",")}]


def install(extras: str) -> None:
    print(f"Installing ifsm and its libraries into {VENV}. This happens once.", file=sys.stderr)
    python = str(VENV / "bin" / "python")
    require([sys.executable, "-m", "venv", str(VENV)], "On Debian or Ubuntu, install python3-venv.")
    # Compiling every module of every library would take longer than the download.
    pip = [python, "-m", "pip", "install", "--quiet", "--no-compile", "--disable-pip-version-check"]
    project = ["-c", str(CONSTRAINTS), "-e", f"{ROOT}[{extras}]" if extras else str(ROOT)]
    fix = "Check the connection, and that docs/data.md lists this platform."
    if has_own_route(python) or not (succeeds([*pip, UV]) and installs_with_uv(python, project)):
        require([*pip, *project], fix)
    for marker in markers(extras):
        marker.touch()


def has_own_route(python: str) -> bool:
    """Whether pip is set to use a mirror or a proxy. uv would not read that, and so bypass it."""
    listing = [python, "-m", "pip", "config", "list"]
    settings = subprocess.run(listing, capture_output=True, text=True).stdout
    return any(f".{key}=" in settings for key in ("index-url", "no-index", "proxy"))


def installs_with_uv(python: str, project: list[str]) -> bool:
    """It takes a fifth of pip's time. A cache on the same disk lets it link instead of copy."""
    with TemporaryDirectory(dir=VENV) as cache:
        options = ["--quiet", "--system-certs", "--python", python, "--cache-dir", cache]
        return succeeds([str(VENV / "bin" / "uv"), "pip", "install", *options, *project])


def succeeds(command: list[str]) -> bool:
    return not subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode


def require(command: list[str], fix: str) -> None:
    if not succeeds(command):
        sys.exit(f"Error: the environment cannot be set up. {fix} Then repeat the command.")


def main(extras: str, program: str, *arguments: str) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Error: ifsm needs Python 3.11 or later. Set PYTHON to one, as in python3.12.")
    if not all(marker.exists() for marker in markers(extras)):
        VENV.mkdir(exist_ok=True)
        with (VENV / "install.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not all(marker.exists() for marker in markers(extras)):
                install(extras)
    # The libraries were installed uncompiled, and would be compiled anew at every start.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.execv(VENV / "bin" / program, [str(VENV / "bin" / program), *arguments])


if __name__ == "__main__":
    main(*sys.argv[1:])
