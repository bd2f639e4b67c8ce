import bz2
import gzip
import lzma

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xopen import xopen

from ifsm.base.errors import IfsmError
from support.writers import BINARY_WRITERS, TEXT_WRITERS

NOUNS = st.sampled_from(["dog", "farmer", "café", "zorbo", "well-known chef", "owner's cat", "DNA"])
CLAUSES = st.builds("{} {} a {}".format, NOUNS, st.sampled_from(["chased", "sold", "saw"]), NOUNS)
SENTENCES = st.builds(
    lambda clauses, end: "The " + ", and the ".join(clauses) + end,
    st.lists(CLAUSES, min_size=1, max_size=4),
    st.sampled_from(".?!"),
)
CORPORA = st.lists(SENTENCES, min_size=1, max_size=6)
ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
COMPRESSIONS = {"": bytes, ".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}


def compressed(content, suffix, folder):
    if suffix != ".zst":
        return COMPRESSIONS[suffix](content)
    with xopen(folder / "packed.zst", "wb", threads=0) as file:
        file.write(content)
    return (folder / "packed.zst").read_bytes()


@pytest.mark.parametrize("suffix", TEXT_WRITERS)
@settings(max_examples=25)
@given(
    texts=CORPORA,
    encoding=ENCODINGS,
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    packing=st.sampled_from([*COMPRESSIONS, ".zst"]),
    has_suffix=st.booleans(),
    named=st.booleans(),
)
def test_text_formats(files, suffix, texts, encoding, line_end, packing, has_suffix, named):
    content = TEXT_WRITERS[suffix](texts).replace("\n", line_end).encode(encoding)
    name = f"a.{suffix}{packing}" if has_suffix else "a"
    assert files.texts(name, compressed(content, packing, files.path), named) == texts
    assert files.notes == []


@pytest.mark.parametrize("suffix", BINARY_WRITERS)
@settings(max_examples=15)
@given(texts=CORPORA, has_suffix=st.booleans(), named=st.booleans())
def test_binary_formats(files, suffix, texts, has_suffix, named):
    name = f"a.{suffix}" if has_suffix else "a"
    assert files.texts(name, BINARY_WRITERS[suffix](texts), named) == texts


@pytest.mark.parametrize("suffix", [*TEXT_WRITERS, *BINARY_WRITERS])
@settings(max_examples=25)
@given(start=st.floats(0, 1), length=st.integers(0, 30), junk=st.text("<>[]{}\\`$%&-=:.\n\t \0é"))
def test_a_damaged_file_is_read_or_refused_by_name(files, suffix, start, length, junk):
    content = (TEXT_WRITERS | BINARY_WRITERS)[suffix](["The dog chased a cat."] * 2)
    content = content.encode() if isinstance(content, str) else content
    cut = int(start * len(content))
    try:
        texts = files.texts(f"a.{suffix}", content[:cut] + junk.encode() + content[cut + length :])
    except IfsmError as error:
        assert f"a.{suffix}" in str(error)
    else:
        assert all(text.strip() for text in texts)
