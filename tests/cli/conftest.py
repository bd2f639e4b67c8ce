import csv
import json
import sys
from typing import NamedTuple

import pytest

from ifsm.cli.main import main


class Result(NamedTuple):
    code: int | str
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    @property
    def tables(self):
        assert self.code == 0, self.err
        sections = (section.splitlines() for section in self.out.split("\n\n"))
        return [list(csv.DictReader(lines, delimiter="\t")) for lines in sections]


@pytest.fixture
def command(tiny, capsys, monkeypatch, tmp_path):
    """Runs `ifsm` in this process. An exception that would be a traceback fails the test."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["ifsm", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        code = stop.value.code
        return Result(1, out, err + code) if isinstance(code, str) else Result(code, out, err)

    return command
