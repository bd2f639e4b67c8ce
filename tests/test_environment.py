"""The installer behind `scripts/ifsm`."""

import os
import runpy
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

has_own_route = runpy.run_path(ROOT / "scripts/support/environment.py")["has_own_route"]


@pytest.mark.parametrize(
    ("variable", "is_own"),
    [("PIP_INDEX_URL", True), ("PIP_PROXY", True), ("PIP_NO_INDEX", True), ("PIP_TIMEOUT", False)],
)
def test_a_mirror_or_proxy_is_not_bypassed(variable, is_own, monkeypatch):
    pytest.importorskip("pip")
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv(variable, "1")
    assert has_own_route(sys.executable) is is_own
