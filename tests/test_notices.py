"""A program that uses ifsm can silence it, and keeps its own warnings and logging."""

import logging
import subprocess
import sys

import pytest

from ifsm.base.notices import warn, warnings_to

SILENCE = 'logging.getLogger("ifsm").setLevel(logging.ERROR)'
# Each use gives a notice, a warning and a progress bar.
PROGRAM = """
import logging, sys, warnings

def host():
    root = logging.getLogger()
    return warnings.showwarning, root.level, root.handlers[:], root.manager.disable

def use(out):
    import ifsm
    from ifsm.base import notices

    notices.SECONDS_BEFORE_SHOWING = 0
    ifsm.run("paper", corpus=sys.argv[1], out=out, overrides={{"group.corpus": []}}, jobs=1)
    tree = ifsm.Hierarchy.from_paths(["a/b", "a/c"])
    ifsm.CollectionIndex(tree, [["b", out], ["c"]], unknown="skip").matrix()

usual = host()
{before}
use("first")
print("<between>", file=sys.stderr)
{between}
use("second")
assert host() == usual
"""


@pytest.mark.parametrize(
    ("before", "between", "heard"),
    [("", "", [True, True]), (SILENCE, "", [False, False]), ("", SILENCE, [True, False])],
    ids=["never", "before the import", "after the first use"],
)
def test_the_loggers_level_silences_everything(tiny_world, tmp_path, before, between, heard):
    program = PROGRAM.format(before=before, between=between)
    done = subprocess.run(
        [sys.executable, "-c", program, tiny_world.triples],
        env=tiny_world.environment(),
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    for stderr, is_heard in zip(done.stderr.split("<between>\n"), heard, strict=True):
        if is_heard:
            assert "Running extract" in stderr
            assert "InputWarning: Skipped 1 element" in stderr
            assert "Scoring: " in stderr
        else:
            assert stderr == ""


def test_silence_does_not_keep_warnings_from_a_report(caplog):
    notes = []
    with caplog.at_level(logging.ERROR, "ifsm"), warnings_to(notes.append):
        warn("A row was left out.")
    assert notes == ["A row was left out."]
