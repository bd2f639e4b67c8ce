import pytest

from ifsm.base.errors import InputError
from ifsm.files.pairs import Pair, is_unrated, read_pairs


@pytest.fixture
def pairs_of(tmp_path):
    def pairs_of(text, *, rated):
        (tmp_path / "pairs.txt").write_text(text)
        return read_pairs(tmp_path / "pairs.txt", rated=rated)

    return pairs_of


@pytest.mark.parametrize(
    "text",
    [
        "first\tscore\t7.5\nsun\tmoon\t2\n",
        "first score 7.5\nsun moon 2\n",
        "first;score;7,5\nsun;moon;2,0\n",
        ",word1,word2,similarity\n0,first,score,7.5\n1,sun,moon,2\n",
        "1,first,score,7.5\n2,sun,moon,2\n",
        "p1,first,score,7.5\np2,sun,moon,2\n",
        "# A gold set\n# Word 1\tWord 2\tHuman (mean)\nfirst\tscore\t7.5\nsun\tmoon\t2\n",
        "sd,Word 2,Rating,Word 1\n0.1,score,7.5,first\n0.2,moon,2,sun\n",
        "Wort,Partner,Wert\nfirst,score,7.5\nsun,moon,2\n",
        "7.5\tfirst\tscore\n2\tsun\tmoon\n",
        "first\tscore\t7.5\tSYNONYMS\nsun\tmoon\t2\n",
    ],
)
def test_columns_are_found_by_header_or_content(pairs_of, text):
    rated = [(pair.first, pair.second, pair.rating) for pair in pairs_of(text, rated=True)]
    assert rated == [("first", "score", 7.5), ("sun", "moon", 2)]
    plain = [(pair.first, pair.second, pair.rating) for pair in pairs_of(text, rated=False)]
    assert plain == [("first", "score", None), ("sun", "moon", None)]


@pytest.mark.parametrize("header", ["", "word1,word2,POS,rating\n"])
def test_parts_of_speech_are_normalised(pairs_of, header):
    rows = "".join(f"up,down,{tag},1\n" for tag in ["N", "verb", "ADJ", "Adv", ""])
    assert [pair.pos for pair in pairs_of(header + rows, rated=True)] == [*"nvar", None]


@pytest.mark.parametrize("text", ["first,right\nnull,NA\n", "first right\nnull NA\n"])
def test_bare_pairs_keep_their_first_row(pairs_of, text):
    assert pairs_of(text, rated=False) == [
        Pair("first", "right", None, None, 1),
        Pair("null", "NA", None, None, 2),
    ]


@pytest.mark.parametrize(
    ("text", "rated", "message"),
    [
        ("dog,cat\n", True, "has no ratings"),
        ("dog,cat,1.5,2.5\nsun,moon,3,1\n", True, "several columns of numbers"),
        ("word1,word2,rating\ndog,cat,1,5\nsun,moon,3,1\n", True, "line 2: there are more cells"),
        ("dog,cat,pet\nsun,moon,sky\n", False, "not clear which hold the pair"),
        ("ice cream cake\n", False, "line 1: a pair needs two words"),
        ("dog,cat,1\nsun,,2\n", True, "line 2: a pair needs two words"),
        ("dog,cat,about 7.5\nsun,moon,2\nup,down,1\n", True, "line 1: column 3 needs a number"),
        ("word1,word2,pos\ndog,cat,x\n", False, "line 2: 'x' is not a part of speech"),
        ("word1,word2\n", False, "no pairs"),
    ],
)
def test_unclear_files_name_the_cause(pairs_of, text, rated, message):
    with pytest.raises(InputError, match=message):
        pairs_of(text, rated=rated)


@pytest.mark.parametrize(
    "text",
    [
        "dog,cat\nsun,moon\n",
        "dog cat\nsun moon\n",
        "dog,cat,n\nrun,walk,v\n",
        "1,dog,cat\n2,sun,moon\n",
        "p1,dog,cat\np2,sun,moon\n",
        "id,word1,word2,pos\n7,dog,cat,n\n3,sun,moon,\n",
        "word1,word2\ntype 1,type 2\n404,error\n",
    ],
)
def test_a_file_of_words_alone_is_unrated(tmp_path, text):
    (tmp_path / "pairs.txt").write_text(text)
    assert is_unrated(tmp_path / "pairs.txt")
