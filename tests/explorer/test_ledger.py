"""What deciding does to a person's file."""

import codecs
import errno
import os

import pytest

from ifsm.base.errors import InputError
from ifsm.explorer.ledger import ConflictError, Ledger
from ifsm.explorer.open_models import OpenModels
from ifsm.model.thesaurus import decisions_editor
from ifsm.model.thesaurus.decisions import ContradictionError, Decisions
from ifsm.model.thesaurus.decisions_editor import Change, value_in
from ifsm.model.thesaurus.decisions_file import read_decisions

pytestmark = pytest.mark.filterwarnings("ignore:.*the corpus lacks")

HEADER = "term,other,relation\n"
SYNONYMS = Change("relation", "fox", "tuple", "synonym")
SIBLINGS = Change("relation", "dog", "wolf", "sibling")
BROADER = Change("relation", "foreign key", "key", "broader")
DEFINED = Change("definition", "fox", "", "a row, or so")
DROPPED = Change("relation", "zorbo", "", "none")


@pytest.fixture
def opened(manual, file):
    def opened(content=HEADER, path=file):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Ledger(Decisions(manual.parts.vocabulary, path), path)

    return opened


def decide(ledger, *changes):
    for change in changes:
        ledger.decide(change, value_in(ledger.current(), change))
        assert value_in(ledger.current(), change) == change.value


@pytest.mark.parametrize(("name", "separator"), [("new/own.csv", ","), ("own.tsv", "\t")])
def test_a_missing_file_is_created(manual, tmp_path, name, separator):
    decide(OpenModels([manual.folder], str(tmp_path / name)).ledgers["run"], SYNONYMS)
    expected = "term,other,relation,label,definition\nfox,tuple,synonym,,\n"
    assert (tmp_path / name).read_text() == expected.replace(",", separator)


@pytest.mark.parametrize(
    ("before", "added"),
    [
        (f'{HEADER}"dog", wolf ,sibling\n\n', "fox,tuple,synonym\n"),
        (f"{HEADER}dog,wolf,sibling", "\nfox,tuple,synonym\n"),
        ("Note,Relation,Other,Term\nask Ann,sibling,wolf,dog\n", ",synonym,tuple,fox\n"),
        (f"Our thesaurus\n\n{HEADER}dog,wolf,sibling\n", "fox,tuple,synonym\n"),
        ("term;other;relation;note\ndog;wolf;sibling;yes, sure\n", "fox;tuple;synonym;\n"),
        ("sep=;\nterm;other;relation\n", "fox;tuple;synonym\n"),
        ("term\tother\trelation\ndog\twolf\tsibling\n", "fox\ttuple\tsynonym\n"),
        ("term,other,relation\r\ndog,wolf,sibling\r\n", "fox,tuple,synonym\r\n"),
        ('term,other,relation,note\ndog,wolf,sibling,"a\n\n""b"""\n', "fox,tuple,synonym,\n"),
    ],
    ids=["rows", "no end", "columns", "title", "semicolon", "hint", "tab", "CRLF", "lines"],
)
def test_a_new_decision_leaves_every_other_line(opened, file, before, added):
    ledger = opened(before)
    decide(ledger, SYNONYMS)
    assert file.read_bytes().decode() == before + added
    decide(ledger, SYNONYMS._replace(value=""))
    assert file.read_bytes().decode().rstrip() == before.rstrip()


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8", "utf-8-sig"])
def test_any_encoding_becomes_utf_8_with_its_accents(opened, file, encoding):
    before = "term,other,relation,note\r\ndog,wolf,sibling,Renée\u2019s café said so\r\n"
    decide(opened(before.encode(encoding)), SYNONYMS)
    assert file.read_bytes() == codecs.BOM_UTF8 + f"{before}fox,tuple,synonym,\r\n".encode()


SHEET = "term,other,relation,suggested\n"
NOTES = "term,other,relation,note\n"


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        (f"{SHEET}fox,tuple,,related\n", SYNONYMS, f"{SHEET}fox,tuple,synonym,related\n"),
        (f"{SHEET}key,foreign key,,x\n", BROADER, f"{SHEET}key,foreign key,narrower,x\n"),
        (f"{HEADER}keys,foreign key,none\n", BROADER, f"{HEADER}keys,foreign key,narrower\n"),
        (f"{HEADER}fox,tuple,none\ntuple,fox,none\n", SYNONYMS, f"{HEADER}fox,tuple,synonym\n"),
        (
            f'{NOTES}fox,tuple,none,"a\nb"\ndog,wolf,sibling,c\n',
            SYNONYMS,
            f'{NOTES}fox,tuple,synonym,"a\nb"\ndog,wolf,sibling,c\n',
        ),
        (
            f'{NOTES}fox,tuple,none,"a\n\nb"\n\n,,,\ndog,wolf,sibling,c\n',
            SYNONYMS,
            f'{NOTES}fox,tuple,synonym,"a\n\nb"\n\n,,,\ndog,wolf,sibling,c\n',
        ),
        (f"{NOTES}fox,tuple,none,a\n", SYNONYMS._replace(value=""), f"{NOTES}fox,tuple,,a\n"),
        (
            f"{HEADER}\ndog,wolf,sibling\n",
            DEFINED,
            'term,other,relation,definition\n\ndog,wolf,sibling\nfox,,,"a row, or so"\n',
        ),
        (HEADER, DROPPED, f"{HEADER}zorbo,,none\n"),
    ],
    ids=["sheet", "turned", "form", "twice", "lines", "gap", "note", "column", "drop"],
)
def test_a_decision_goes_into_its_own_cell(opened, file, before, change, after):
    decide(opened(before), change)
    assert file.read_text() == after


def test_a_link_and_the_permissions_stay(opened, file, tmp_path):
    (target := tmp_path / "shared.csv").touch()
    target.chmod(0o640)
    file.symlink_to(target)
    decide(opened(), SYNONYMS)
    assert file.is_symlink() and target.stat().st_mode & 0o777 == 0o640
    assert target.read_text() == f"{HEADER}fox,tuple,synonym\n"


@pytest.mark.parametrize(
    ("rows", "change", "message"),
    [
        ("key,record,broader\nrecord,foreign key,broader\n", BROADER, "cycle"),
        ("fox,,none\n", SYNONYMS, "dropped, and used"),
        ("zorbo,car,broader\n", DROPPED, "dropped, and used"),
        ("", Change("relation", "fox", "foxes", "broader"), "one term"),
    ],
)
def test_a_contradiction_writes_nothing(opened, file, rows, change, message):
    with pytest.raises(ContradictionError, match=message):
        decide(opened(HEADER + rows), change)
    assert file.read_text() == HEADER + rows


def test_an_edit_meanwhile_is_kept_and_not_overruled_unasked(opened, file):
    decide(ledger := opened(), SYNONYMS)
    file.write_text(edited := f"{HEADER}fox,tuple,related\ndog,wolf,none\n")
    with pytest.raises(ConflictError):
        ledger.decide(SIBLINGS, "")
    decide(ledger, BROADER)
    assert file.read_text() == f"{edited}foreign key,key,broader\n"


def test_a_save_during_the_write_wins(opened, file, monkeypatch):
    ledger, content = opened(), decisions_editor._Sheet.content

    def after_a_save(sheet):
        file.write_text(f"{HEADER}dog,wolf,none\n")
        return content(sheet)

    monkeypatch.setattr(decisions_editor._Sheet, "content", after_a_save)
    with pytest.raises(InputError, match="saved just now"):
        decide(ledger, SYNONYMS)
    assert file.read_text() == f"{HEADER}dog,wolf,none\n"


@pytest.mark.parametrize(
    ("saved", "restored", "terms"),
    [
        ("car,truck,sibling\n", 3, ["car", "fox", "dog", "foreign key"]),
        ("fox,tuple,synonym\ncar,truck,sibling\n", 2, ["fox", "car", "dog", "foreign key"]),
        ("fox,tuple,synonym\nforeign key,key,broader\n", 0, ["fox", "foreign key"]),
        ("dog,wolf,sibling\n", 1, ["dog", "foreign key"]),
    ],
    ids=["oldest copy", "older copy", "removed", "both"],
)
def test_an_older_copy_gets_the_latest_decisions_back(opened, file, saved, restored, terms):
    decide(ledger := opened(), SYNONYMS, SIBLINGS, BROADER)
    file.write_text(HEADER + saved)
    ledger.current()
    assert (ledger.restored, [row.term for row in read_decisions(file)]) == (restored, terms)


def test_what_was_taken_back_stays_so_under_an_older_copy(opened, file):
    decide(ledger := opened(), SYNONYMS, SYNONYMS._replace(value=""))
    file.write_text(f"{HEADER}fox,tuple,synonym\ncar,truck,sibling\n")
    ledger.current()
    assert file.read_text() == f"{HEADER}car,truck,sibling\n"


def test_what_a_full_disk_kept_out_is_put_back_later(opened, file, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    decide(ledger := opened(), SYNONYMS)
    file.write_text(HEADER)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        ledger.current()
    assert "No space" in ledger.fault
    assert value_in(ledger.current(), SYNONYMS) == "synonym" and not ledger.fault


@pytest.mark.parametrize(
    ("name", "content"), [("d.xlsx", None), ("d.xlsx", b"PK\x03\x04"), ("d.csv.gz", None)]
)
def test_a_file_that_is_no_plain_table_is_refused(manual, tmp_path, name, content):
    if content:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match="Save it as CSV"):
        OpenModels([manual.folder], str(tmp_path / name))
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [content] * bool(content)
