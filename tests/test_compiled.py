"""Compiled loops work whatever the state of Numba's cache."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
from ifsm.base.compiled import fastest

def double(number):
    return 2 * number

print(fastest(double, steps=10**9)(21))
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    (tmp_path / "home").touch()  # No folder can be made below a file, even by root.
    variables = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
    variables |= dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(tmp_path / "home"))
    command = [sys.executable, tmp_path / "program.py"]
    return lambda: subprocess.check_output(command, env=variables, text=True).strip()


def test_with_a_read_only_install_and_no_home(run, tmp_path):
    (tmp_path / "__pycache__").touch()
    assert run() == "42"


@pytest.mark.parametrize(
    ("ending", "content"), [("nbi", b""), ("nbc", bytes(500))], ids=["empty index", "zeroed code"]
)
def test_a_damaged_cache_is_filled_again(run, tmp_path, ending, content):
    run()
    file = next(tmp_path.glob(f"__pycache__/*.{ending}"))
    file.write_bytes(content)
    assert [run(), run()] == ["42", "42"] and file.read_bytes() != content
