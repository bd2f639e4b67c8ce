"""The sources `translations` and `glosses` in plain Python. It shares no code with the pipeline.

Each gives {synset name: {feature: weight}}, before inheritance.
"""

import math
import re
from collections import Counter, defaultdict


def translations(reader, tab_files):
    """A feature is the name of a synset."""
    names = {synset.name(): {} for synset in reader.all_synsets()}
    for file in tab_files:
        for line in file.read_text(encoding="utf-8").splitlines()[1:]:
            place, language, name = line.split("\t")
            synset = reader.synset_from_pos_and_offset(place[-1], int(place[:-2]))
            names[synset.name()][language, name] = 1
    names = {concept: own or {concept: 1} for concept, own in names.items()}
    named = _holders(names)

    sharing = {}
    for concept, own in _by_rarity(names).items():
        worth = _unit({name: w * (1 if len(named[name]) > 1 else 0.3) for name, w in own.items()})
        sharing[concept] = Counter()
        for name, weight in worth.items():
            for other in named[name]:
                sharing[concept][other] += weight / len(named[name])
        for other in sharing[concept]:
            # All languages of the invented data are of one family.
            sharing[concept][other] *= 0.2 if other == concept else _trust(reader, concept, other)
    sharing = {
        concept: _unit({other: weight**0.7 for other, weight in own.items()})
        for concept, own in _by_rarity(sharing).items()
    }

    def strongest(row, count):
        """Ties go to the synset that the database lists first."""
        ordered = sorted(row, key=lambda other: (-round(row[other], 12), position[other]))
        return Counter({other: row[other] for other in ordered[:count]})

    position = {concept: number for number, concept in enumerate(names)}
    followed = {concept: strongest(own, 40) for concept, own in sharing.items()}
    weights = {}
    for concept, own in sharing.items():
        second_step = Counter()
        for between, first in followed[concept].items():
            for other, second in followed[between].items():
                second_step[other] += 0.5 * first * second
        weights[concept] = _unit(strongest(Counter(own) + strongest(second_step, 200), 200))
    return weights


def _trust(reader, *names):
    def near(synset):
        lemmas = synset.lemmas()
        linked = [other for lemma in lemmas for other in lemma.pertainyms()]
        linked += [other for lemma in lemmas for other in lemma.derivationally_related_forms()]
        above = {other for other, steps in synset.hypernym_distances() if steps <= 2}
        pointed = synset.similar_tos() + synset.also_sees() + synset.entailments() + synset.causes()
        return {*above, *pointed, *synset.attributes(), *(other.synset() for other in linked)}

    a, b = map(reader.synset, names)
    if near(a) & near(b):
        return 1
    return 0.9 if a.pos() in "nv" and a.lexname() == b.lexname() else 0.25


def glosses(reader):
    """A feature is a lemma in lower case."""
    mentions = {}
    for synset in reader.all_synsets():
        own = Counter(name.lower() for name in synset.lemma_names())
        for text, weight in ((synset.definition(), 1), (" ".join(synset.examples()), 0.3)):
            lemmas = {_lemma(reader, token) for token in re.findall("[a-z]+", text.lower())}
            own.update(dict.fromkeys(lemmas - {None}, weight))
        mentions[synset.name()] = own
    return {concept: _unit(own) for concept, own in _by_rarity(mentions).items()}


def _lemma(reader, token):
    """The most often tagged word that the token may be a form of, unless it is a short name."""
    words = defaultdict(list)
    for pos in "nvar":
        for synset in dict.fromkeys(reader.synsets(token, pos)):
            for sense in synset.lemmas():
                if sense.name().lower() in reader._morphy(token, pos):
                    words[sense.name().lower(), pos].append(sense)
    if len(token) < 2 or not words or token == "being":
        return None
    word = max(words, key=lambda word: sum(sense.count() for sense in words[word]))
    is_name = not any(sense.name().islower() for sense in words[word])
    return None if is_name and len(token) <= 3 else word[0]


def _holders(rows):
    holders = defaultdict(list)
    for concept, own in rows.items():
        for feature in own:
            holders[feature].append(concept)
    return holders


def _by_rarity(rows):
    """Each weight times its feature's squared IDF. The root counts as one more document."""
    idf = {f: math.log((len(rows) + 1) / len(held)) for f, held in _holders(rows).items()}
    return {concept: {f: w * idf[f] ** 2 for f, w in own.items()} for concept, own in rows.items()}


def _unit(row):
    total = sum(row.values())
    return {feature: weight / total for feature, weight in row.items()}
