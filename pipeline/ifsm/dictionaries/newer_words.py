"""The words that the Open English WordNet has and WordNet 3.0 lacks, such as "smartphone".

Its synsets are joined to ours by sense keys. No synset of ours changes its name or its number.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ifsm.data import nltk_data
from ifsm.dictionaries.editions import FILE_ENDINGS, LEXNAMES
from ifsm.lexicon.builder import NewConcept, NewSense, extend, with_senses
from ifsm.lexicon.lexicon import Lexicon, Origin, Register

EDITION = "wordnet2021"
POS_OF_KEY = dict(zip("12345", "nvara", strict=True))
PARENT_POINTERS = ("@", "@i")


class Synset(NamedTuple):
    id: str
    lemmas: list[str]
    supersense: str
    pointers: list[tuple[str, str]]
    gloss: str


def at_hand() -> Path | None:
    """It is not worth a download of its own."""
    return nltk_data.installed(EDITION) or nltk_data.in_cache(EDITION)


def with_newer_words(lexicon: Lexicon, path: Path) -> Lexicon:
    with nltk_data.opened(path) as root:
        files = {}
        for name in ("index.sense", *(f"data.{ending}" for ending in FILE_ENDINGS.values())):
            with root.join(name).open() as stream:
                files[name] = stream.read().decode().splitlines()
    ours = zip(lexicon.sense_keys, lexicon.senses.values.tolist(), strict=True)
    of_key = {key: concept for keys, concept in ours for key in keys.split()}
    concept_of, key_of = dict[str, int](), dict[tuple[str, str], str]()
    for key, offset, *_ in map(str.split, files.pop("index.sense")):
        lemma, _, rest = key.partition("%")
        key_of[id := f"{offset}-{POS_OF_KEY[rest[0]]}", lemma] = key
        concept_of |= {id: of_key[key]} if key in of_key else {}
    synsets = [own for lines in files.values() for own in _synsets(lines)]
    # These mark a word as a slur or an obscenity.
    marks = {s.id for s in synsets if s.lemmas[0] in ("disparagement", "ethnic_slur", "obscenity")}

    def new_senses(synset: Synset) -> list[NewSense]:
        offends = any(kind == ";u" and target in marks for kind, target in synset.pointers)
        register = Register.OFFENSIVE if offends else Register.NEUTRAL
        return [
            NewSense(text, keys=key_of.get((synset.id, lower), lower), register=register)
            for lower, text in {text.lower(): text for text in synset.lemmas}.items()
            if not lexicon.words_in_any_pos(lower)
        ]

    synonyms = [
        (own, concept_of[s.id]) for s in synsets if s.id in concept_of for own in new_senses(s)
    ]
    new = [synset for synset in synsets if synset.id not in concept_of and new_senses(synset)]
    concept_of |= {synset.id: number for number, synset in enumerate(new, len(lexicon.dag))}
    concepts = [
        NewConcept(
            new_senses(synset),
            [
                concept_of[t]
                for kind, t in synset.pointers
                if kind in PARENT_POINTERS and t in concept_of
            ],
            synset.gloss.partition('; "')[0].strip("; "),
            "; ".join(synset.gloss.split('"')[1::2]),
            pos=synset.id[-1],
            supersense=synset.supersense,
            instance=any(kind == "@i" for kind, _ in synset.pointers),
            links=[
                ("similar", concept_of[t])
                for kind, t in synset.pointers
                if kind == "&" and t in concept_of
            ],
        )
        for synset in new
    ]
    return with_senses(extend(lexicon, concepts, Origin.WORDNET), synonyms)


def _synsets(lines: list[str]) -> Iterator[Synset]:
    """From a data file in the database format. NLTK's reader would take fifteen seconds."""
    for line in (line for line in lines if line[:1].isdigit()):
        fields, _, gloss = line.partition(" | ")
        offset, file, pos, count, *rest = fields.split()
        words = 2 * int(count, 16)
        starts = range(words + 1, words + 1 + 4 * int(rest[words]), 4)
        yield Synset(
            _id(offset, pos),
            [lemma.partition("(")[0] for lemma in rest[:words:2]],  # as in "galore(ip)"
            LEXNAMES[int(file)],
            [(rest[start], _id(*rest[start + 1 : start + 3])) for start in starts],
            gloss.strip(),
        )


def _id(offset: str, pos: str) -> str:
    return f"{offset}-{pos.replace('s', 'a')}"
