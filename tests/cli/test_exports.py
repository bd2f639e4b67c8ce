"""Relations, decisions and exports, over given suggestions for the model of `support/manual.py`."""

import csv
import pickle
import shutil

import openpyxl
import pytest
from rdflib import RDF, SKOS, Graph

import ifsm
from ifsm.dictionaries.terms.files import with_terms
from ifsm.dictionaries.wordnet import load_wordnet
from ifsm.explorer import pages
from ifsm.explorer.open_models import OpenModels
from ifsm.model.key_terms import Term
from ifsm.model.links import Link
from ifsm.model.thesaurus import suggestions
from ifsm.model.thesaurus.entries import spellings
from ifsm.model.thesaurus.solr import is_loadable

SUGGESTED = [
    ("tuple", "record", "synonym", 0.9),
    ("record", "fox", "synonym", 0.8),
    ("WAL", "write-ahead log", "synonym", 0.99),
    ("WAL", "journal", "synonym", 0.7),
    ("foreign key", "key", "broader", 0.9),
    ("btree", "GiST", "sibling", 0.8),
    ("planner", "backend", "broader", 0.9),
    ("backend", "server", "broader", 0.8),
    ("planner", "server", "broader", 0.7),
    ("executor", "planner", "broader", 0.7),
    ("server", "executor", "broader", 0.6),
    ("executor", "backend", "related", 0.6),
    ("client", "server", "opposite", 0.9),
]
HEADER = "term,other,relation,label,definition\n"


class Given:
    def __init__(self, parts, uses, manifest):
        term = parts.vocabulary.term
        links = [Link(term(a, "n"), term(b, "n"), *rest) for a, b, *rest in SUGGESTED]
        self.links = links + [link.inverse for link in links]

    def around(self, terms):
        return [link for link in self.links if link.term in terms]

    def between(self, term, other):
        found = (link for link in self.links if (link.term, link.other) == (term, other))
        return next(found, Link(term, other, "none", 0.9))

    def evidence(self, link):
        return "=so it says"


@pytest.fixture(autouse=True)
def given(monkeypatch):
    monkeypatch.setattr(suggestions, "Suggester", Given)


@pytest.fixture
def decided(tmp_path):
    def decided(rows):
        (tmp_path / "decisions.csv").write_text(HEADER + rows)
        return tmp_path / "decisions.csv"

    return decided


@pytest.fixture
def ask(command, manual, decided):
    def ask(*arguments, rows=""):
        return command(*arguments, "--model", manual.folder, "--decisions", decided(rows))

    return ask


def solr(ask, *options, rows=""):
    done = ask("thesaurus", "--format", "solr", *options, rows=rows)
    assert done.code == 0, done.err
    rules = (line.split(" => ") for line in done.out.splitlines())
    return {term: words.split(", ")[1:] for term, words in rules}


def skos(ask, rows=""):
    """For each id, its values by property."""
    done = ask("thesaurus", "--format", "skos", "--base", "urn:x:", rows=rows)
    graph, found = Graph().parse(data=done.out, format="turtle"), {}
    for node in graph.subjects(RDF.type):
        own = found[node.removeprefix("urn:x:")] = {}
        for name, value in graph.predicate_objects(node):
            own.setdefault(name.removeprefix(str(SKOS)), set()).add(
                str(value).removeprefix("urn:x:")
            )
    return found


def test_related_lists_the_surest_first(ask, manual):
    rows = ask("related", "Records", "--json").json
    assert [(row["term"], row["confidence"]) for row in rows] == [("tuple", 0.9), ("fox", 0.8)]
    model = ifsm.load(manual.folder)
    assert model.relation("key", "foreign keys") == ifsm.Related(
        "foreign key", "narrower", 0.9, "=so it says"
    )
    assert model.relation("tuple", "truck").relation == "none"
    done = ask("related", "key", "tupel")
    assert done.code == 1 and "foreign key" in done.out and "tupel" in done.err


def test_decisions_accept_reject_retype_and_add(manual, decided):
    rows = (
        "Tuples,records,none\nfox,record,Broader\nkey,foreign key,narrower\nrecord,rowlet,synonym"
    )
    model = ifsm.load(manual.folder, decisions=decided(rows + "\nWAL,journal,\n"))
    with pytest.warns(ifsm.InputWarning, match=r"'rowlet' \(line 5\)"):
        found = {own.term: own.relation for own in model.related("record")}
    assert found == {"fox": "narrower", "rowlet": "synonym"}
    assert model.relation("record", "tuple").relation == "none"
    assert model.relation("foreign key", "key").evidence == "Decided in decisions.csv, line 4."
    assert model.related("rowlet")[0].term == "record"
    assert model.relation("WAL", "journal").confidence == 0.7


def test_a_dropped_term_is_in_no_output(ask):
    rows = "Records,,none\n"
    for name in ("tsv", "solr", "review"):
        assert "record" in ask("thesaurus", "--format", name).out
        assert "record" not in ask("thesaurus", "--format", name, rows=rows).out
    assert "record" not in skos(ask, rows)
    assert "record" not in ask("terms", rows=rows).out + ask("related", "tuple", rows=rows).out
    for name in ("define", "related"):
        assert "dropped in decisions.csv, line 2" in ask(name, "record", rows=rows).err


def test_labels_and_definitions(ask):
    rows = 'tuple,,,Table row,"One ""row"" of a table."\n'
    first = ask("terms", "--json", rows=rows).json[0]
    assert (first["term"], first["variants"]) == ("Table row", ["tuple", "tuples"])
    for text in ("tuples", "table row"):
        assert ask("define", text, "--json", rows=rows).json[0]["origin"] == "user"
    glossary = ask("thesaurus", "--format", "glossary", "--json", rows=rows).json
    assert {
        "term": "Table row",
        "variants": ["tuple", "tuples"],
        "definition": 'One "row" of a table.',
        "origin": "user",
        "source": "decisions.csv, line 2",
    } in glossary
    concept = skos(ask, rows)["tuple"]
    assert concept["prefLabel"] == {"Table row"} and concept["altLabel"] == {"tuple", "record"}
    assert concept["definition"] == {'One "row" of a table.'}
    assert solr(ask, rows=rows)["Table row"] == ["tuple", "record"]


def test_a_label_that_is_another_term_makes_one_concept(ask):
    found = skos(ask, "truck,,,car\n")
    assert "car" not in found and found["truck"]["prefLabel"] == {"car"}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("tuple,fox,synonym\nFoxes,tuple,none", "line 2 and line 3"),
        ("tuple,fox,broader\nfox,tuple,broader", "line 2 and line 3"),
        ("tuple,fox,broader\nkey,fox,narrower\nkey,tuple,broader", "line 2 and line 3 and line 4"),
        ("tuple,,none\nfox,tuple,synonym", "line 2 and line 3"),
        ("tuple,,,a\ntuples,,,b", "line 2 and line 3"),
        ("tuple,,,a\nfox,,,a", "line 2 and line 3"),
        ("tuple,tuples,broader", "line 2: 'tuple' and 'tuples' are one term"),
        ("tuple,fox,synonim", "line 2: Unknown relation 'synonim'. Did you mean 'synonym'"),
        ("tuple,,synonym", "line 2: synonym needs a second term"),
        (",fox,synonym", "line 2: the row has no term"),
    ],
)
def test_bad_rows_are_refused_by_line(ask, rows, message):
    done = ask("terms", rows=rows)
    assert (done.code, done.out) == (1, "") and message in done.err


def test_rows_that_no_longer_apply_make_one_note(ask):
    done = ask("terms", rows="Sched,,none\ntuple,piano,none\ntuple,fox,none\n")
    assert done.code == 0 and done.err.count("Note:") == 1
    assert "'Sched' (line 2), 'piano' (line 3). What you rejected" in done.err
    assert "no longer" not in ask("terms", rows="tuple,Sched,synonym").err


def test_decisions_may_be_a_workbook(manual, tmp_path):
    book = openpyxl.Workbook()
    for row in (["Relation", "Term", "Other", "Who"], ["none", "tuple", "record", "me"]):
        book.active.append(row)
    book.save(tmp_path / "mine.xlsx")
    model = ifsm.load(manual.folder, decisions=tmp_path / "mine.xlsx")
    assert model.related("tuple") == pickle.loads(pickle.dumps(model)).related("tuple") == []


def test_synonyms_are_never_chained(ask, manual):
    rules = solr(ask)
    assert (rules["tuple"], rules["record"], rules["fox"]) == (
        ["record"],
        ["tuple", "fox"],
        ["record"],
    )
    assert not {"key", "client", "foreign key"} & rules.keys()
    assert solr(ask, "--min-score", 0.85)["record"] == solr(ask, "--top", 1)["record"] == ["tuple"]
    found = {term.term: near for term, near in ifsm.load(manual.folder).thesaurus(for_search=True)}
    assert found["tuple"] == [("record", 0.9)]


def test_added_terms_reach_every_export(ask):
    rows = "rowlet,rowling,synonym\n"
    assert solr(ask, rows=rows)["rowling"] == ["rowlet"]
    assert skos(ask, rows)["rowlet"]["altLabel"] == {"rowling"}
    assert "rowling" in ask("thesaurus", "--format", "glossary", rows=rows).out
    assert "rowlet\tn\t1\trowling\t\tsynonym\t1\n" in ask("thesaurus", rows=rows).out


def test_spellings_are_no_plurals_or_capitals():
    term = Term("packfile", "n", "word", 1, 1, None, ("Packfiles", "pack files", "pack file"))
    assert spellings(term, "packfile") == ["packfile", "pack file"]


def test_a_spelling_can_be_added_and_rejected(ask):
    assert solr(ask, rows="btree,b-tree,synonym")["b-tree"] == ["btree"]
    assert "b-tree" not in solr(ask)
    assert "write ahead log" not in solr(ask)["write-ahead log"], "An analyser joins those."
    rejected = ask("terms", "--json", rows="write ahead log,write-ahead log,none").json
    assert not any("write ahead log" in row["variants"] for row in rejected)


def test_what_lucene_refuses_is_left_out_with_a_note(ask):
    done = ask("thesaurus", "--format", "solr", rows="tuple,row of data,synonym")
    assert "row of data" not in done.out and "no word: 'row of data'" in done.err
    assert not any(map(is_loadable, ["A/R", "IT", "it's", "built-in", "++", "_", "1.a"]))
    assert all(map(is_loadable, ["I/O", "is_a", "a.out", "B-tree", "O'Neil"]))


def test_the_table_has_relations(ask):
    rows = {(r["term"], r["neighbor"]): r for r in ask("thesaurus", "--json").json}
    assert list(rows["tuple", "record"].values())[-2:] == ["synonym", 0.9]
    assert rows["tuple", "fox"]["relation"] == "none"


def test_skos_is_sound(ask):
    found = skos(ask)
    assert found["tuple"]["altLabel"] == {"record"} and "fox" in found
    assert "wal" not in found and "WAL" in found["writeaheadlog"]["altLabel"]
    # The weakest link of the cycle has gone, as have the shortcut and an ancestor as related.
    assert found["planner"]["broader"] == {"backend"} and "broader" not in found["server"]
    assert found["planner"]["narrower"] == {"executor"} and "related" not in found["executor"]
    assert found["client"]["related"] == {"server"} and found["server"]["related"] == {"client"}
    tops = found.pop("")["hasTopConcept"]
    assert tops == {name for name, own in found.items() if "broader" not in own}


def test_decisions_come_first_in_skos(ask):
    found = skos(ask, "server,executor,broader\nrecord,tuple,synonym\ntuple,fox,none\n")
    assert found["server"]["broader"] == {"executor"}
    assert found["record"]["altLabel"] == {"tuple"} and "related" not in found["fox"]


def test_a_persons_shortcut_stays_in_skos(ask):
    assert skos(ask, "executor,backend,broader\n")["executor"]["broader"] == {"planner", "backend"}


def test_exports_are_read_back(ask, tmp_path):
    for name, file in (("skos", "own.ttl"), ("solr", "own.txt")):
        (tmp_path / file).write_text(ask("thesaurus", "--format", name).out)
        lexicon = with_terms(load_wordnet(), tmp_path / file)
        tuples, records = (lexicon.senses[lexicon.word(w, "n")] for w in ("tuple", "record"))
        assert {*tuples} & {*records}
    tree = ifsm.Hierarchy.read(tmp_path / "own.ttl")
    assert tree.similarity("planner", "backend", "wup") > tree.similarity("planner", "key", "wup")


def test_a_review_is_filled_in_and_given_back(ask, command, manual, tmp_path):
    done = ask("thesaurus", "--format", "review", rows="record,fox,synonym")
    rows = list(csv.DictReader(done.out.splitlines()))
    assert list(rows[0]) == ["term", "other", "relation", "suggested", "confidence", "evidence"]
    assert [row["suggested"] for row in rows[:4]] == ["synonym"] * 3 + ["broader"]
    assert len(rows) == len(SUGGESTED) - 1 and rows[0]["evidence"] == "'=so it says"
    options = "thesaurus", "--format", "review", "--model", manual.folder, "--decisions", "r.csv"
    (tmp_path / "r.csv").write_text(done.out)
    assert command(*options).out.count("\n") == len(SUGGESTED) + 1
    (tmp_path / "r.csv").write_text(done.out.replace(",,", ",none,"))
    assert command(*options).out.count("\n") == 2


def test_a_term_like_a_formula_reads_back(ask):
    assert solr(ask, rows="'@row,tuple,synonym\n#row,fox,synonym")["@row"] == ["tuple"]
    assert solr(ask, rows="#row,fox,synonym")[r"\#row"] == ["fox"]


def test_a_config_names_the_decisions(tiny, manual, manual_file, decided, tmp_path, monkeypatch):
    out, file = shutil.copytree(manual.folder, tmp_path / "run"), decided("tuple,,none")
    monkeypatch.chdir(tmp_path)
    overrides = {"thesaurus.decisions": file.name, "thesaurus.base": "urn:x:", "judge.model": ""}
    assert tiny.run("default", out, corpus=manual_file, overrides=overrides).built == []
    monkeypatch.chdir(out)
    assert ifsm.load(out).terms()[0].term != "tuple" == ifsm.load(out, decisions="").terms()[0].term
    ifsm.load(out).export(tmp_path / "copy")
    assert file.name not in (tmp_path / "copy" / "manifest.json").read_text()
    file.unlink()
    with pytest.raises(ifsm.InputError, match="no file of decisions"):
        ifsm.load(out).terms()


def test_the_explorer_obeys(manual, decided):
    models = OpenModels([manual.folder], str(decided("record,,none\ntuple,,,rowlet,Our row.")))
    shown = models.shown(models.names[0])
    lists = pages.home(shown, True).values["lists"]
    assert "record" not in [term.term for term in lists["Words"]]
    assert pages.word(shown, "rowlet", None).values["definition"].text == "Our row."
