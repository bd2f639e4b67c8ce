"""The extract stage gives the same tables for the same text, however it is stored."""

import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.tiny import write_triples

# Each token has a lemma, a universal tag, and a head and label in Universal Dependencies.
PARSES = {
    "The mouse was chased by the cat.": "the DET 2 det; mouse NOUN 4 nsubj:pass; "
    "be AUX 4 aux:pass; chase VERB 0 root; by ADP 7 case; the DET 7 det; cat NOUN 4 obl:agent",
    "The chef cut the bread with a knife.": "the DET 2 det; chef NOUN 3 nsubj; cut VERB 0 root; "
    "the DET 5 det; bread NOUN 3 obj; with ADP 8 case; a DET 8 det; knife NOUN 3 obl",
    "The police officer bought the knives.": "the DET 3 det; police NOUN 3 compound; "
    "officer NOUN 4 nsubj; buy VERB 0 root; the DET 6 det; knife NOUN 4 obj",
    "The cat chased the mouse.": "the DET 2 det; cat NOUN 3 nsubj; chase VERB 0 root; "
    "the DET 5 det; mouse NOUN 3 obj",
    "He sold it.": "he PRON 2 nsubj; sell VERB 0 root; it PRON 2 obj",
}
TEXTS = list(PARSES)
SURFACE = {
    ("SO", "cat", "chase", "mouse", 2),
    ("SO", "chef", "cut", "bread", 1),
    ("O-with", "bread", "cut", "knife", 1),
    ("SO", "police_officer", "buy", "knife", 1),
}
COLUMNS = ("type", "noun1", "verb", "noun2", "frequency")


def tokens(text):
    described = map(str.split, PARSES[text].split("; "))
    return [(word, *rest) for word, rest in zip(text[:-1].split(), described, strict=True)]


def conllu(text):
    lines = (
        f"{number}\t{word}\t{lemma}\t{pos}\t_\t_\t{head}\t{label}\t_\t_\n"
        for number, (word, lemma, pos, head, label) in enumerate(tokens(text), 1)
    )
    return "".join(lines)


def save_docbin(path):
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    docs = DocBin()
    for text in TEXTS:
        words, lemmas, pos, heads, deps = map(list, zip(*tokens(text), strict=True))
        heads = [int(head) - 1 if int(head) else token for token, head in enumerate(heads)]
        docs.add(Doc(Vocab(), words, lemmas=lemmas, pos=pos, heads=heads, deps=deps))
    docs.to_disk(path)


def save_workbook(path):
    from openpyxl import Workbook

    book = Workbook()
    for text in ("text", *TEXTS):
        book.active.append([text])
    book.save(path)


FILES = {
    "lines.txt": "\n".join(TEXTS),
    "windows.txt": "\r\n".join(TEXTS).encode("utf-16"),
    "packed.txt.gz": gzip.compress(" ".join(TEXTS).encode()),
    "page.md": "".join(f"- {text.replace('cat', '*cat*')}\n" for text in TEXTS),
    "page.html": "".join(f"<p>{text.replace('cat', '<b>cat</b>')}</p>" for text in TEXTS),
    "records.jsonl": "\n".join(json.dumps({"id": 1, "text": text}) for text in TEXTS),
    "records.json": json.dumps([{"text": text} for text in TEXTS]),
    "table.csv": "id,text\n" + "".join(f'1,"{text}"\n' for text in TEXTS),
    "table.tsv": "id\ttext\n" + "".join(f"1\t{text}\n" for text in TEXTS),
    "table.xlsx": save_workbook,
    "table.parquet": lambda path: pq.write_table(pa.table({"text": TEXTS}), path),
    "trees.conllu": "\n".join(map(conllu, TEXTS)),
    "trees.spacy": save_docbin,
    "triples.csv": lambda path: write_triples(path, sorted(SURFACE), COLUMNS),
}


def surface(model):
    return {tuple(map(row.get, COLUMNS)) for row in model.table("surface").to_pylist()}


@pytest.fixture
def extract(tiny_world, tmp_path):
    return lambda corpus: tiny_world.run("paper", tmp_path / "run", corpus=corpus, until="extract")


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_surface_triples(extract, tmp_path, name):
    path, content = tmp_path / name, FILES[name]
    if callable(content):
        content(path)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    model = extract(path)
    assert surface(model) == SURFACE
    if name != "triples.csv":
        assert model.manifest.stages["extract"].drops == {"personal pronoun": 1}


def test_named_corpora_give_the_triples_of_their_text(extract, tiny_world):
    expected = surface(extract(tiny_world.text))
    assert ("SO", "dog", "chase", "cat", 2) in expected
    assert surface(extract("nltk:brown")) == expected
    assert surface(extract(["nltk:abc", "nltk:reuters"])) == expected


def test_a_table_in_capitals_has_only_the_names_that_wordnet_knows(extract, tmp_path):
    rows = [("DOG", "CHASE", "CAT", 2), ("Dog", "Chase", "Cat", 1), ("EINSTEIN", "BUY", "PIANO", 1)]
    model = extract(write_triples(tmp_path / "triples.csv", rows))
    assert surface(model) == {
        ("SO", "dog", "chase", "cat", 3),
        ("SO", "Einstein", "buy", "piano", 1),
    }
