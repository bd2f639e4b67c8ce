import shutil

import pytest
from typer.testing import CliRunner

from ifsm.cli.main import app
from support import faults
from support.runs import Child

CONFIG = "corpus-only"


@pytest.fixture(autouse=True)
def quick_runs(monkeypatch):
    for setting in faults.PATCHES:
        monkeypatch.setattr(*setting)


@pytest.fixture(scope="session")
def whole_run(tiny_world):
    """The folder of an undisturbed run, which every other must equal. Do not write to it."""
    with pytest.MonkeyPatch.context() as patch:
        for setting in faults.PATCHES:
            patch.setattr(*setting)
        return tiny_world.run(CONFIG, tiny_world.folder / "whole").folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run"


@pytest.fixture
def finished(whole_run, out):
    """`out`, holding a copy of `whole_run`."""
    return shutil.copytree(whole_run, out)


@pytest.fixture
def run(tiny_world, out):
    """The run of `whole_run` into `out`, in this process."""
    return lambda out=out, **options: tiny_world.run(CONFIG, out, **options)


@pytest.fixture
def arguments(tiny_world, out):
    """The command of `whole_run` into `out`. Options that follow it replace its own."""
    options = ["--set", "group.level=12", "--out", out, "--json"]
    return ["run", CONFIG, "--corpus", tiny_world.triples, *options]


@pytest.fixture
def start(tiny_world, arguments, tmp_path_factory):
    """Start that command in a child, with more options and with preparations from `faults`."""
    children = []

    def start(*preparations, options=(), **variables):
        folder, variables = tmp_path_factory.mktemp("child"), tiny_world.environment(**variables)
        local = [] if "--scheduler" in options else ["--jobs", 1]
        children.append(Child(folder, variables, [*arguments, *local, *options], preparations))
        return children[-1]

    yield start
    for child in children:
        child.process.kill()


@pytest.fixture
def arrivals(tmp_path):
    """A folder for `faults.stall`, whose processes go on after the test."""
    (tmp_path / "arrivals").mkdir()
    yield tmp_path / "arrivals"
    (tmp_path / "go").touch()


@pytest.fixture
def ifsm_command():
    """The standard output of a command that must succeed, in this process."""

    def invoke(*arguments, stdin=None):
        done = CliRunner().invoke(app, list(map(str, arguments)), stdin, catch_exceptions=False)
        assert done.exit_code == 0, done.stderr
        return done.stdout

    return invoke
