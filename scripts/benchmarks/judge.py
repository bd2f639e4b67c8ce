"""Compare the judge's logits with those of transformers, and its speed with CrossEncoder's.

    python -m scripts.benchmarks.judge PYTHON

PYTHON is the interpreter of another environment, which has sentence-transformers.
"""

import json
import os
import subprocess
import time
from itertools import permutations
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated

import joblib
import numpy as np
import typer

from ifsm.neural.judge import DEFAULT, MOST_PIECES, PUBLISHED, judged, locate

ROUNDS = 3
GROUPS = (
    "row, tuple, record, table, relation, column, attribute, primary key, foreign key, database",
    "dog, puppy, hound, cat, mammal, pet, predator, wolf, domestic animal, herbivore",
    "firm, company, corporation, bank, lender, monopoly, employer, market, partnership, retailer",
    "star, red giant, white dwarf, planet, galaxy, supernova, pulsar, neutron star, comet, quasar",
    "disease, illness, tumour, cancer, drug, medication, beta blocker, placebo, therapy, symptom",
)
# It answers each line with the seconds of one round, so that the two can take turns.
PEER = """
import json, sys, time, torch
from sentence_transformers import CrossEncoder
from transformers import AutoModelForSequenceClassification, AutoTokenizer

name, revision, most, cores, pairs = json.loads(input())
torch.set_num_threads(cores)
tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
model = AutoModelForSequenceClassification.from_pretrained(name, revision=revision)
given = tokenizer(*map(list, zip(*pairs)), padding=True, return_tensors="pt")
with torch.inference_mode():
    logits = model(**given).logits.tolist()
peer = CrossEncoder(name, revision=revision, max_length=most, device="cpu")
peer.predict(pairs[:32])
print(json.dumps(logits), flush=True)
for _ in sys.stdin:
    started = time.perf_counter()
    peer.predict(pairs)
    print(time.perf_counter() - started, flush=True)
"""


def uncached(folder: Path, pairs: list[tuple[str, str]]) -> tuple[np.ndarray, float]:
    """The logits, and the seconds that they took."""
    with TemporaryDirectory() as empty:
        os.environ["IFSM_CACHE"], started = empty, time.perf_counter()
        return judged(folder, pairs).logits, time.perf_counter() - started


def main(python: Annotated[Path, typer.Argument(help="With sentence-transformers.")]) -> None:
    texts = ([f"This is a {term}." for term in group.split(", ")] for group in GROUPS)
    pairs = [pair for group in texts for pair in permutations(group, 2)]
    folder, cores, pipe = locate(DEFAULT), joblib.cpu_count(), subprocess.PIPE
    print(f"Loading and one pair: {uncached(folder, pairs[:1])[1]:.2f} s")
    with subprocess.Popen([python, "-c", PEER], stdin=pipe, stdout=pipe, text=True) as peer:

        def ask(question: object) -> object:
            print(json.dumps(question), file=peer.stdin, flush=True)
            return json.loads(peer.stdout.readline())

        task = PUBLISHED.repository, PUBLISHED.revision, MOST_PIECES, cores, pairs
        expected = np.array(ask(task))
        rounds = [(*uncached(folder, pairs), ask("again")) for _ in range(ROUNDS)]
    (found, *_), *seconds = zip(*rounds, strict=True)
    ours, theirs = (len(pairs) / median(own) for own in seconds)
    errors, agreed = np.abs(found - expected), found.argmax(1) == expected.argmax(1)
    print(f"The same label as transformers: {agreed.mean():.1%} of {len(pairs)} pairs")
    print(f"Difference in logits: mean {errors.mean():.3f}, largest {errors.max():.3f}")
    print(f"Pairs a second on {cores} cores: {ours:.0f}, and CrossEncoder {theirs:.0f}")


if __name__ == "__main__":
    typer.run(main)
