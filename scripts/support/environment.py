"""Run a program from the checkout's own environment, `.venv`, which is set up when need be.

Usage: environment.py EXTRAS PROGRAM [ARGUMENT...], where EXTRAS is like `dev,dask` or empty.
"""

import fcntl
import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VENV = ROOT / ".venv"
CONSTRAINTS = ROOT / "constraints.txt"
LIBRARIES = Path(__file__).with_name("libraries.txt")
INSTALLERS = 4
OLDEST_PYTHON = (3, 11)


def markers(extras: str) -> list[Path]:
    """The files whose presence says that these extras are installed as they are now declared."""
    declared = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes() + bytes(ROOT)
    digest = hashlib.sha256(declared).hexdigest()[:12]
    return [VENV / f"installed-{digest}-{extra}" for extra in {"", *extras.split(",")}]


def install(extras: str) -> None:
    print(f"Installing ifsm and its libraries into {VENV}. This happens once.", file=sys.stderr)
    python = str(VENV / "bin" / "python")
    # Compiling every module of every library would take longer than the download.
    options = ["--quiet", "--no-compile", "--disable-pip-version-check", "-c", str(CONSTRAINTS)]
    pip = [python, "-m", "pip", "install", *options]
    require([sys.executable, "-m", "venv", str(VENV)], "On Debian or Ubuntu, install python3-venv.")
    # One pip fetches one library at a time. What these miss, the last installs or explains.
    pins = LIBRARIES.read_text(encoding="utf-8").splitlines()
    silent = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    shares = [[*pip, "--no-deps", *pins[first::INSTALLERS]] for first in range(INSTALLERS)]
    for process in [subprocess.Popen(share, **silent) for share in shares]:
        process.wait()
    project = f"{ROOT}[{extras}]" if extras else str(ROOT)
    require(
        [*pip, "-e", project], "Check the connection, and that docs/data.md lists this platform."
    )
    for marker in markers(extras):
        marker.touch()


def require(command: list[str], fix: str) -> None:
    if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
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
