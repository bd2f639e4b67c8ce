"""WordNet's concepts with every word below them, compiled once into the cache."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ifsm import fingerprints
from ifsm.arrays import Floats, Ragged, Strings
from ifsm.data.cache import cached
from ifsm.documents.senses import Senses
from ifsm.hierarchy.dag import Dag
from ifsm.hierarchy.information import information_content
from ifsm.hierarchy.leaves import with_leaves
from ifsm.lexicon import wordnet
from ifsm.lexicon.lexicon import Lexicon
from ifsm.progress import notify
from ifsm.storage import load_arrays, save_arrays

# Words lie at depth 1, so the depth of a concept is the leafsim of two words that meet in it.
DEEPEST_CONCEPT = 0.9
# Most nouns share some broad concept, which should count for next to nothing.
DEPTH_POWER = 3
# A word with this many occurrences in WordNet's tagged corpus weighs half as much as a rare one.
HALVING_COUNT = 200
HOME_SUFFIX = " itself"


@dataclass(frozen=True, eq=False)
class Taxonomy:
    """Concepts keep the lexicon's ids. Below them are names ("John") and words ("john")."""

    dag: Dag
    names: Strings
    depths: Floats
    rarity: Floats


def load_taxonomy() -> Taxonomy:
    code = fingerprints.of_code(
        "documents/taxonomy.py",
        "documents/senses.py",
        "hierarchy/leaves.py",
        "hierarchy/information.py",
    )
    key = fingerprints.of_value([wordnet.fingerprint(), code])
    folder = cached(f"documents-{key}", lambda to: save_arrays(_build(wordnet.load_wordnet()), to))
    return load_arrays(Taxonomy, folder)


def _build(lexicon: Lexicon) -> Taxonomy:
    notify("Placing WordNet's words under its concepts. This happens once.")
    lexicon.index_words()
    senses, concepts = Senses(lexicon), len(lexicon.dag)
    counts = _occurrences(lexicon)

    # A concept with many kinds lies high. Its words get a node of their own below it, so that
    # "doctor" is as close to "physician" as any other synonyms are.
    inner = np.flatnonzero(lexicon.dag.children.lengths)[1:]
    dag = with_leaves(lexicon.dag, Ragged(np.arange(len(inner) + 1), inner.astype(np.int32)))
    home = np.arange(concepts)
    home[inner] = np.arange(concepts, len(dag))
    information = information_content(lexicon.dag, np.zeros(concepts))
    heights = np.append((information / information.max()) ** DEPTH_POWER, np.ones(len(inner)))

    # A name lies above its word at the same depth. So the two match in full, yet the name "John"
    # has nothing to do with toilets.
    names = _names_of_common_words(lexicon)
    name_of = {name.lower(): [node] for node, name in enumerate(names, len(dag))}
    dag = with_leaves(dag, Ragged.from_rows([home[senses.places(n)].tolist() for n in names]))
    rows = [home[senses.places(word)].tolist() + name_of.get(word, []) for word in counts]
    dag = with_leaves(dag, Ragged.from_rows(rows))

    homes = (lexicon.names[concept] + HOME_SUFFIX for concept in inner.tolist())
    occurrences = np.append(np.zeros(len(dag) - len(counts)), list(counts.values()))
    return Taxonomy(
        dag,
        Strings.of([*lexicon.names, *homes, *names, *counts]),
        np.append(DEEPEST_CONCEPT * heights, np.ones(len(names) + len(counts))),
        HALVING_COUNT / (HALVING_COUNT + occurrences),
    )


def _occurrences(lexicon: Lexicon) -> Counter[str]:
    """How often each lemma is tagged. Numbers are left out: 7 is no more like 8 than like 800."""
    counts: Counter[str] = Counter()
    for key, count in zip(lexicon.words, lexicon.word_tag_counts.tolist(), strict=True):
        if not key[:-2].isdecimal():
            counts[key[:-2]] += count
    return counts


def _names_of_common_words(lexicon: Lexicon) -> list[str]:
    named = {lexicon.lemma(word) for word in lexicon.senses.rows[lexicon.capitalised].tolist()}
    common = {lexicon.lemma(word) for word in np.flatnonzero(~lexicon.word_is_name).tolist()}
    return [lemma.capitalize() for lemma in sorted(named & common) if lemma[0].isalpha()]
