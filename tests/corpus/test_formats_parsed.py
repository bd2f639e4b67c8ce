from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ifsm.base.errors import InputError
from ifsm.corpus.documents import Passage
from ifsm.corpus.formats import parsed
from ifsm.corpus.formats.conllu import COLUMNS
from ifsm.corpus.formats.options import ReadOptions
from ifsm.corpus.inputs import TextSource
from ifsm.dictionaries.wordnet import load_wordnet
from ifsm.english.grammar.analysis import analysed
from ifsm.english.grammar.lemmas import Lemmatizer
from ifsm.english.grammar.trees import tree_of
from ifsm.files.faults import broken_records_to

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


wordnet_once = cache(load_wordnet)


def read(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(TextSource(path.name, path, "", True).items(ReadOptions(), wordnet_once()))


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


FAULTS = pytest.mark.parametrize(
    ("text", "message"),
    [
        (conllu(PASSIVE)[:-10], "line 5: this is not a CoNLL-U token"),
        (conllu("a/NOUN/2/obj b/VERB/1/obj"), "do not form a tree"),
        (conllu("a/NOUN/9/obj"), "do not form a tree"),
        (conllu("a/NOUN/_/_"), "no dependency parse"),
        (conllu("a/NN/0/root"), "'NN' is not a universal part of speech"),
        (conllu(PASSIVE).replace("2\twere", "4\twere"), "line 2: token 2 should come here"),
        (conllu("a/NOUN/2/SBJ b/VERB/0/ROOT c/NOUN/2/OBJ"), "such as 'SBJ' are neither"),
        (conllu(PASSIVE).partition("\n")[2], "token 1 should come here"),
        ("<<<<<<< HEAD\n", "not a CoNLL-U token"),
        (conllu("a/NOUN/0/root" + " b/NOUN/1/conj" * 10_005), "longer than the limit"),
    ],
    ids=["cut", "cycle", "outside", "unparsed", "tags", "order", "labels", "start", "junk", "long"],
)


@FAULTS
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


@FAULTS
def test_a_broken_sentence_costs_only_itself(tmp_path, text, message):
    faults = []
    with broken_records_to(faults.append):
        sentences = read(tmp_path / "a.conllu", f"{text}\n\n{conllu(PASSIVE)}\n{text}")
    assert list(map(arcs, sentences)) == [TREES[PASSIVE]]
    assert [str(fault).startswith(f"{tmp_path / 'a.conllu'}, line ") for fault in faults] == [
        True
    ] * 2
    assert message in str(faults[0])


@pytest.mark.parametrize("line_end", ["\n", "\n\n"])
def test_empty_lines_may_be_dropped_or_doubled(tmp_path, line_end):
    sentences = read(tmp_path / "a.conllu", (conllu(PASSIVE) * 2).replace("\n", line_end))
    assert list(map(arcs, sentences)) == [TREES[PASSIVE]] * 2


@pytest.fixture(scope="module")
def triples(wordnet):
    lemmatizer = Lemmatizer(wordnet)

    def of(sentences):
        found = [
            t for own in analysed(list(map(tree_of, sentences)), lemmatizer) for t in own.triples
        ]
        return "; ".join(f"{t.type} {t.noun1} {t.verb} {t.noun2}" for t in found)

    return of


def table(rows, columns="ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL", blank=()):
    """CoNLL-U from rows of `columns`, with a semicolon after each row."""
    fields = [dict(zip(columns.split(), row.split(), strict=True)) for row in rows.split(";")]
    return "".join(
        "\t".join("_" if name in blank else row.get(name, "_") for name in COLUMNS) + "\n"
        for row in fields
    )


# The tags are those of CLAWS, Brown and TreeTagger.
TAGGED = {
    "1 Cows cow NOUN _ Number=Plur 0 root; 2 sold sell VERB _ Tense=Past|VerbForm=Part|Voice=Pass "
    "1 acl; 3 at at ADP _ _ 4 case; 4 markets market NOUN _ Number=Plur 2 obl": (
        "O-at cow sell market"
    ),
    "1 Children _ NOUN _ Number=Plur 2 nsubj; 2 found _ VERB _ Tense=Past|VerbForm=Fin 0 root; "
    "3 eggs _ NOUN _ Number=Plur 2 obj": "SO child find egg",
    "1 Dogs dog NOUN NN2 _ 2 nsubj; 2 chased chase VERB VVD _ 0 root; "
    "3 cats cat NOUN NN2 _ 2 obj": "SO dog chase cat",
    "1 Bankers banker NOUN NNS Number=Plur 3 nsubj; 2 will will AUX MD VerbForm=Fin 3 aux; "
    "3 found found VERB VV VerbForm=Inf 0 root; 4 schools school NOUN NNS Number=Plur 3 obj": (
        "SO banker found school"
    ),
    "1 Men man NOUN NNS Number=Plur 2 nsubj; 2 saw see VERB VBD Tense=Past|VerbForm=Fin 0 root; "
    "3 John John PROPN NP Number=Sing 2 obj": "SO man see John",
    "1 Bread bread NOUN NN1 Number=Sing 0 root; 2 cut cut VERB VVN Tense=Past|VerbForm=Part 1 acl; "
    "3 by by ADP II _ 4 case; 4 chefs chef NOUN NN2 Number=Plur 2 obl:agent": "SO chef cut bread",
    "1 Farmers farmer NOUN NN2 Number=Plur 0 root; 2 selling sell VERB VVG VerbForm=Ger 1 acl; "
    "3 at at ADP II _ 4 case; 4 fairs fair NOUN NN2 Number=Plur 2 obl": "S-at farmer sell fair",
}


@pytest.mark.parametrize(
    "blank", ["", "XPOS", "LEMMA", "FEATS", "XPOS FEATS", "XPOS LEMMA", "XPOS LEMMA FEATS"]
)
@pytest.mark.parametrize("rows", TAGGED, ids=TAGGED.values())
def test_triples_need_no_penn_tags_lemmas_or_features(tmp_path, triples, rows, blank):
    assert triples(read(tmp_path / "a.conllu", table(rows, blank=blank.split()))) == TAGGED[rows]


@pytest.mark.parametrize("name", ["plus.conllup", "piped"])
@pytest.mark.parametrize(
    ("columns", "rows"),
    [
        (
            "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE",
            "1 Dogs dog NOUN NNS _ 2 nsubj _ _ *;2 chase chase VERB VBP _ 0 root _ _ *;"
            "3 cats cat NOUN NNS _ 2 obj _ _ *",
        ),
        (
            "FORM DEPREL HEAD XPOS",
            "Dogs nsubj 2 NNS;chase root 0 VBP;#1 nummod 4 CD;cats obj 2 NNS",
        ),
    ],
)
def test_conllu_plus_names_its_columns(tmp_path, triples, name, columns, rows):
    lines = rows.replace(" ", "\t").replace(";", "\n")
    text = f"# global.columns = {columns}\n# text = Dogs chase cats\n{lines}\n"
    assert triples(read(tmp_path / name, text)) == "SO dog chase cat"


def test_conllu_plus_without_trees_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"line 1: global\.columns lacks HEAD, DEPREL, UPOS"):
        read(tmp_path / "a.conllup", "# global.columns = ID FORM NE\n1\tDogs\tO\n")


def test_a_multiword_token_is_written_as_one(tmp_path):
    rows = (
        "0.1 x _ _ _ _; 1 Dogs NOUN 2 nsubj _; 2-3 don't _ _ _ SpaceAfter=No; 2 do AUX 0 root _; "
        "3 n't PART 2 advmod _; 4 . PUNCT 2 punct _"
    )
    text = table(rows, "ID FORM UPOS HEAD DEPREL MISC")
    assert [tree_of(s).text() for s in read(tmp_path / "a.conllu", text * 2)] == ["Dogs don't."] * 2


DOGS = {
    "words": ["Dogs", "chase", "cats"],
    "pos": ["NOUN", "VERB", "NOUN"],
    "tags": ["NNS", "VBP", "NNS"],
    "heads": [1, 1, 1],
    "deps": ["nsubj", "ROOT", "dobj"],
}


@pytest.mark.parametrize("attrs", ["POS TAG DEP", "POS TAG HEAD", "HEAD DEP", "DEP SENT_START"])
def test_a_docbin_that_lacks_part_of_the_parse_is_read_as_text(tmp_path, attrs):
    saved = DocBin(attrs.split(), docs=[Doc(Vocab(), **DOGS)]).to_bytes()
    assert read(tmp_path / "a.spacy", saved) == [Passage("Dogs chase cats", "document 1")]


@pytest.mark.parametrize("attrs", ["POS HEAD DEP", "TAG HEAD DEP"])
def test_a_docbin_needs_only_one_kind_of_tag(tmp_path, triples, attrs):
    saved = DocBin(attrs.split(), docs=[Doc(Vocab(), **DOGS)]).to_bytes()
    assert triples(read(tmp_path / "a.spacy", saved)) == "SO dog chase cat"


def test_a_broken_sentence_of_a_docbin_costs_only_itself(tmp_path, triples):
    other = DOGS | {"deps": ["sb", "ROOT", "oa"]}
    saved = DocBin(docs=[Doc(Vocab(), **other), Doc(Vocab(), **DOGS)]).to_bytes()
    faults = []
    with broken_records_to(faults.append):
        assert triples(read(tmp_path / "a.spacy", saved)) == "SO dog chase cat"
    assert ["a.spacy, document 1: relations" in str(fault) for fault in faults] == [True]


PENN = {"NOUN": "NN", "PROPN": "NNP", "VERB": "VBD", "AUX": "MD", "ADJ": "JJ", "ADP": "IN"}
SPACY_LABELS = ["nsubj", "dobj", "prep", "pobj", "amod", "conj", "cc", "aux", "relcl", "xcomp"]
UNIVERSAL_LABELS = ["nsubj", "obj", "obl", "case", "cop", "conj", "cc", "mark", "nsubj:pass"]


@st.composite
def random_sentence(draw, labels):
    """Its tokens, each by column. The tree need not be projective."""
    order = draw(st.permutations(range(1, draw(st.integers(2, 8)) + 1)))
    tokens = []
    for number in range(1, len(order) + 1):
        above, pos = order[: order.index(number)], draw(st.sampled_from(list(PENN)))
        word = draw(st.text("abS#_'.1\xe9", min_size=1, max_size=5))
        tokens.append(
            dict.fromkeys(COLUMNS, "_")
            | {"ID": str(number), "FORM": word, "UPOS": pos, "XPOS": PENN[pos]}
            | {"HEAD": str(draw(st.sampled_from(above))) if above else "0"}
            | {"DEPREL": draw(st.sampled_from(labels)) if above else "ROOT"}
            | {"MISC": draw(st.sampled_from(["_", "SpaceAfter=No", "Note=1|SpaceAfter=No"]))}
        )
    return tokens


def as_lines(sentences, columns):
    lines = [["\t".join(token.get(c, "*") for c in columns) for token in s] for s in sentences]
    return "".join("# text = x\n" + "\n".join(sentence) + "\n\n" for sentence in lines)


def as_doc(tokens):
    return Doc(
        Vocab(),
        words=[token["FORM"] for token in tokens],
        pos=[token["UPOS"] for token in tokens],
        tags=[token["XPOS"] for token in tokens],
        deps=[token["DEPREL"] for token in tokens],
        heads=[(int(token["HEAD"]) or int(token["ID"])) - 1 for token in tokens],
        spaces=[token["MISC"] == "_" for token in tokens],
    )


@pytest.mark.parametrize("labels", [SPACY_LABELS, UNIVERSAL_LABELS], ids=["spacy", "universal"])
@given(data=st.data())
def test_random_trees_read_back_alike_from_each_format(tmp_path_factory, labels, data):
    sentences = data.draw(st.lists(random_sentence(labels), min_size=1, max_size=4))
    optional = data.draw(st.sets(st.sampled_from(["ID", "LEMMA", "FEATS", "DEPS", "MY:NOTE"])))
    needed = ["FORM", "UPOS", "XPOS", "HEAD", "DEPREL", "MISC"]
    columns = data.draw(st.permutations([*needed, *sorted(optional)]))
    docs = list(map(as_doc, sentences))
    files = {
        "a.conllu": as_lines(sentences, COLUMNS),
        "a.conllup": f"# global.columns = {' '.join(columns)}\n{as_lines(sentences, columns)}",
        "a.spacy": DocBin(docs=docs).to_bytes(),
    }
    folder = tmp_path_factory.mktemp("trees")
    plain, plus, binary = (
        [tree_of(sentence).columns() for sentence in read(folder / name, content)]
        for name, content in files.items()
    )
    assert plain == plus == binary
    for (words, tags, deps, heads, spaces), doc in zip(plain, docs, strict=True):
        written = [(token.text, token.tag_, bool(token.whitespace_)) for token in doc]
        assert list(zip(words, tags, spaces, strict=True)) == written
        assert deps.count("ROOT") == sum(head == token for token, head in enumerate(heads)) == 1
        if labels is SPACY_LABELS:
            assert list(zip(deps, heads, strict=True)) == [(t.dep_, t.head.i) for t in doc]
