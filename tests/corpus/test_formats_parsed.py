import pytest
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ifsm.base.errors import InputError
from ifsm.corpus.documents import Passage
from ifsm.corpus.formats import parsed
from ifsm.corpus.formats.options import ReadOptions
from ifsm.corpus.inputs import Source
from ifsm.lexicon.wordnet import load_wordnet

# Universal Dependencies as word/POS/head/label, and the same tree as label>head in spaCy's scheme.
TREES = {
    "mice/NOUN/3/nsubj:pass were/AUX/3/aux:pass chased/VERB/0/root by/ADP/5/case "
    "cats/NOUN/3/obl:agent": "nsubjpass>chased auxpass>chased ROOT>chased agent>chased pobj>by",
    "chefs/NOUN/2/nsubj cut/VERB/0/root up/ADP/2/compound:prt bread/NOUN/2/obj with/ADP/6/case "
    "knives/NOUN/2/obl": "nsubj>cut ROOT>cut prt>cut dobj>cut prep>cut pobj>with",
    "dogs/NOUN/4/nsubj are/AUX/4/cop good/ADJ/4/amod pets/NOUN/0/root and/CCONJ/6/cc "
    "bark/VERB/4/conj": "nsubj>are ROOT>are amod>pets attr>are cc>are conj>are",
    "Ann/PROPN/3/nmod:poss 's/PART/1/case cat/NOUN/6/nsubj is/AUX/6/cop in/ADP/6/case "
    "bed/NOUN/0/root": "poss>cat case>Ann nsubj>is ROOT>is prep>is pobj>in",
    "walk/VERB/0/root to/ADP/3/case shops/NOUN/1/obl or/CCONJ/6/cc into/ADP/6/case "
    "parks/NOUN/3/conj": "ROOT>walk prep>walk pobj>to cc>to conj>to pobj>into",
    "boards/NOUN/2/nsubj want/VERB/0/root to/PART/4/mark hire/VERB/2/xcomp men/NOUN/4/obj "
    "who/PRON/7/nsubj work/VERB/5/acl:relcl": "nsubj>want ROOT>want aux>hire xcomp>want dobj>hire "
    "nsubj>work relcl>men",
}
PASSIVE = next(iter(TREES))


def tokens(tree):
    return [token.split("/") for token in tree.split()]


def conllu(tree):
    return "".join(
        f"{number}\t{word}\t_\t{pos}\t_\t_\t{head}\t{label}\t_\t_\n"
        for number, (word, pos, head, label) in enumerate(tokens(tree), 1)
    )


def read(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(Source(path.name, path, "", True).items(ReadOptions(), load_wordnet()))


def arcs(sentence):
    pairs = zip(sentence.deps, sentence.heads, strict=True)
    return " ".join(f"{label}>{sentence.words[head]}" for label, head in pairs)


def docbin(words, **annotations):
    return DocBin(docs=[Doc(Vocab(), words=list(words), **annotations)]).to_bytes()


@pytest.mark.parametrize("tree", TREES)
def test_universal_dependencies_become_spacy_labels(tmp_path, tree):
    [sentence] = read(tmp_path / "a.conllu", conllu(tree))
    assert arcs(sentence) == TREES[tree]

    words, pos, heads, deps = map(list, zip(*tokens(tree), strict=True))
    heads = [int(head) - 1 if head != "0" else index for index, head in enumerate(heads)]
    for labels, tree_heads in [(deps, heads), (list(sentence.deps), list(sentence.heads))]:
        saved = docbin(words, pos=pos, heads=tree_heads, deps=labels)
        assert list(map(arcs, read(tmp_path / "a.spacy", saved))) == [TREES[tree]]


def test_comments_ranges_and_empty_nodes_are_skipped(tmp_path):
    blank = "\t_" * 8
    text = f"# text = x\n1-2\tmicewere{blank}\n{conllu(PASSIVE)}5.1\tx{blank}\n\n{conllu(PASSIVE)}"
    sentences = read(tmp_path / "piped", text)
    assert [(len(s.words), s.place) for s in sentences] == [(5, "line 3"), (5, "line 10")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (conllu(PASSIVE)[:-10], "line 5: this is not a CoNLL-U token"),
        (conllu("a/NOUN/2/obj b/VERB/1/obj"), "do not form a tree"),
        (conllu("a/NOUN/9/obj"), "do not form a tree"),
        (conllu("a/NOUN/_/_"), "no dependency parse"),
        (conllu("a/NN/0/root"), "'NN' is not a universal part of speech"),
        (conllu(PASSIVE).replace("2\twere", "4\twere"), "line 2: token 2 should come here"),
    ],
    ids=["cut", "cycle", "outside", "unparsed", "tags", "order"],
)
def test_faulty_conllu_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path / "a.conllu", text)


def test_an_unparsed_docbin_is_read_as_text(tmp_path):
    assert read(tmp_path / "piped", docbin(["Dogs", "bark"])) == [
        Passage("Dogs bark", "document 1")
    ]


def test_faulty_docbins_are_named(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="is truncated or is not a spaCy DocBin"):
        read(tmp_path / "a.spacy", docbin(["Dogs"])[:-9])
    monkeypatch.setattr(parsed, "LARGEST_DOCBIN_BYTES", 50)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read(tmp_path / "a.spacy", docbin(["Dogs"]))
