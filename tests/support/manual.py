"""The manual of an invented database, already parsed, in the words of the tiny world and its own.

It calls a row a "fox", and one kind of index "LION". Its dogs and trucks are the usual ones.
The fixture `manual` is its model.
"""

import random

from support.trees import tree

# In a phrase, a word is a singular noun unless it has a tag.
ROWS = ("fox", "tuple", "tuples/NNS", "record")
ROW_VERBS = """
    insert delete update fetch lock scan sort merge copy filter select return store freeze prune
    skip count emit hash join rank load dump pack trim
    """.split()  # noqa: SIM905
ROW_ADJECTIVES = """
    visible invisible logical physical internal external global local virtual partial optional
    mutable immutable dynamic static atomic active passive recursive
    """.split()  # noqa: SIM905
CLIENTS = ("server", "backend", "Postgres/NNP", "planner", "executor", "client")
LOGS = ("write-ahead log", "write-ahead log", "write/NN ahead/NN log", "WAL/NNP", "journal")
VIEWS = ("pg_views/NNS", "generate_series/NNS", "pg_locks/NNS")
KEYS = ("foreign/JJ key", "foreign/JJ keys/NNS", "primary/JJ key", "key")
# The number of sentences, and the subjects, verbs and objects that go together.
SCENES = (
    (60, CLIENTS, ("flush", "replay", "archive"), LOGS),
    (50, CLIENTS, ("define", "drop", "enforce"), KEYS),
    (36, CLIENTS, ("query", "call"), VIEWS),
    (50, CLIENTS, ("build", "rebuild"), ("LION/NNP", "GiST/NNP", "btree")),
    (16, CLIENTS, ("abort", "delay"), ("catch", "rollback")),
    (30, ("dog", "wolf", "hound"), ("chase", "hunt"), ("goose", "cow", "rat")),
    (50, ("farmer", "chef"), ("drive", "buy"), ("car", "truck", "bicycle", "zorbo", "tow truck")),
)
STATEMENTS = (
    "The/DT/det/4 write/NN/nmod/3~ -/HYPH/punct/3~ ahead/RB/amod/4 log/NN/nsubj/8 "
    "(/-LRB-/punct/4~ WAL/NNP/appos/4~ )/-RRB-/punct/4 moves/VBZ/ROOT/8",
    *["Foods/NNS/ROOT/0 such/JJ/amod/2 as/IN/prep/0 quorn/NN/pobj/2"] * 6,
    *(
        f"The/DT/det/1 {noun}/NN/ROOT/1 and/CC/cc/1 tuple/NN/conj/1"
        for noun in ["fox", "record"] * 3
    ),
    *["Then/RB/advmod/2 Postgres/NNPS/nsubj/2 moves/VBZ/ROOT/2"] * 2,
)


def clause(subject, verb, direct_object):
    """The tree of "The SUBJECT can VERB the OBJECT"."""
    first = _noun_phrase(subject, 0, "nsubj")
    root = len(first) + 1
    second = _noun_phrase(direct_object, root + 1, "dobj")
    tokens = [*first, "can/MD/aux/{root}", verb + "/VB/ROOT/{root}", *second]
    return tree(" ".join(tokens).format(root=root).replace("the", "The", 1))


def _noun_phrase(text, start, label):
    *modifiers, noun = (word if "/" in word else f"{word}/NN" for word in text.split())
    head = start + 1 + len(modifiers) + 2 * text.count("-")
    tokens = [f"the/DT/det/{head}"]
    for modifier in modifiers:
        *before, last = modifier.split("-")
        for part in before:
            tokens += [f"{part}/NN/nmod/{head}~", f"-/HYPH/punct/{head}~"]
        tokens.append(f"{last}/{'amod' if last.endswith('JJ') else 'compound'}/{head}")
    return [*tokens, f"{noun}/{label}/{{root}}"]


def sentences():
    chance = random.Random(0)
    found = list(map(tree, STATEMENTS))
    for count, *slots in SCENES:
        found += [clause(*map(chance.choice, slots)) for _ in range(count)]
    for _ in range(240):
        found.append(clause(*map(chance.choice, (CLIENTS, ROW_VERBS, ROWS))))
    for _ in range(160):
        row, adjective = chance.choice(ROWS[:2] + ROWS[3:]), chance.choice(ROW_ADJECTIVES)
        found.append(tree(f"The/DT/det/1 {row}/NN/nsubj/2 is/VBZ/ROOT/2 {adjective}/JJ/acomp/2"))
    return found
