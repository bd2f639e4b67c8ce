"""An invented WordNet of some ninety synsets, written in the format of the real database."""

from collections import defaultdict
from dataclasses import dataclass, field

# label | lemmas, each with its tag count after a colon | pointers | definition; example
# A word's senses are numbered in the order of these lines. `@` points to a hypernym, and `@i` to
# the class of an instance. The reverse pointers are added.
SYNSETS = {
    "noun.Tops": """
        entity | entity | | whatever exists
        object | object:4 | @ entity | a thing that can be touched
        organism | organism being | @ object | a living object
        abstraction | abstraction | @ entity | a thing that cannot be touched
    """,
    "noun.animal": """
        animal | animal:12 beast | @ organism | an organism that can move
        carnivore | carnivore | @ animal | an animal that eats meat
        canine | canine | @ carnivore | a carnivore with a long nose
        pet | pet:2 | @ animal | an animal that a person keeps in a house
        dog | dog:40 hound:1 | @ canine @ pet | a canine that a person keeps; the dog chased a cat
        puppy | puppy:1 | @ dog | a young dog
        wolf | wolf:2 | @ canine | a wild canine
        fox | fox:1 | @ canine | a small wild canine
        feline | feline | @ carnivore | a carnivore that can climb
        cat | cat:18 | @ feline | a small feline that a person keeps
        lion | lion:2 | @ feline | a big wild feline
        rodent | rodent | @ animal | a small animal with long teeth
        mouse | mouse:14 | @ rodent | a small rodent that a cat hunts
        rat | rat:3 | @ rodent | a big rodent
        bird | bird:9 | @ animal | an animal that can fly
        goose | goose:3 | @ bird | a big water bird
        cow | cow:9 | @ animal | an animal that a farmer keeps for milk
        horse | horse:20 | @ animal | a big animal that can run
    """,
    "noun.person": """
        person | person:50 individual | @ organism | a human being
        worker | worker:9 | @ person | a person who works for money
        farmer | farmer:8 | @ worker | a worker who keeps animals
        chef | chef:1 cook:3 | @ worker + cook | a worker who cooks food
        teacher | teacher:20 | @ worker | a worker in a school
        officer | police_officer:2 policeman:6 | @ worker | a worker who chases a scoundrel
        scientist | scientist:7 | @ person | a person who studies the world
        physicist | physicist:1 | @ scientist | a scientist who studies objects that move
        einstein | Einstein:1 | @i physicist | a famous physicist
        scoundrel | scoundrel dog hound rat | @ person | a bad person
    """,
    "noun.artifact": """
        artifact | artifact | @ object | an object that a person makes
        vehicle | vehicle:5 | @ artifact | an artifact that moves persons
        car | car:60 automobile:10 | @ vehicle | a small vehicle with an engine
        truck | truck:15 lorry | @ vehicle | a big vehicle with an engine
        bicycle | bicycle:2 bike | @ vehicle | a vehicle without an engine
        device | device:6 | @ artifact | an artifact that does some work
        pointer | mouse | @ device | a device that moves a pointer
        knife | knife:9 | @ device | a device that cuts
        piano | piano:7 | @ device | a big device that makes music
        toilet | toilet:2 john | @ artifact | a small room with water
        museum | museum:4 | @ artifact | a house for old artifacts
    """,
    "noun.food": """
        food | food:25 | @ object | what an organism eats
        bread | bread:6 | @ food | a food that is baked
        cheese | cheese:2 | @ food | a food made from milk
        meat | meat:8 | @ food | a food made from an animal
        sausage | sausage:1 hot_dog dog | @ meat | long meat in bread
        ice_cream | ice_cream:1 | @ food | a cold food made from milk
    """,
    "noun.object": """
        shore | bank:10 shore:8 | @ object | the land beside water
        river | river:12 | @ object | water that moves through land
    """,
    "noun.location": """
        city | city:30 town:20 | @ object | land with many houses
        paris | Paris:5 | @i city | a big city beside a river
        saint_john | John | @i city | a small city beside the sea
    """,
    "noun.group": """
        institution | institution:5 | @ abstraction | persons who work together
        bank | bank:12 | @ institution | an institution that keeps money
        company | company:40 firm:9 | @ institution | an institution that buys and sells
    """,
    "noun.possession": """
        asset | asset:2 | @ abstraction | what a person has
        money | money:35 bread | @ asset | an asset to buy things with
        share | share:9 stock:9 | @ asset | an asset that is a part of a company
    """,
    "noun.attribute": """
        size | size:20 | @ abstraction = big = small | how big an object is
    """,
    "verb.motion": """
        move | move:40 go:90 | | change place
        walk | walk:30 | @ move | move on foot
        run | run:35 | @ move ^ walk | move fast on foot
        follow | follow:25 | @ move | move behind
        chase | chase:6 pursue:3 dog hound | @ follow | follow fast in order to catch
        hunt | hunt:5 | @ chase | chase an animal for food
        drive | drive:20 | @ move > move | move a vehicle
    """,
    "verb.possession": """
        get | get:70 acquire:9 | | come to have
        buy | buy:30 purchase:8 | @ get ! sell * pay | get for money; the farmer bought a horse
        find | find:45 | @ get | get by looking
        catch | catch:15 | @ get | get what moves
        give | give:60 | | let another have
        sell | sell:25 | @ give | give for money
        pay | pay:30 | @ give | give money
    """,
    "verb.consumption": """
        consume | consume:3 | | use up
        eat | eat:28 | @ consume | consume food
    """,
    "verb.creation": """
        make | make:80 create:20 | | cause to exist
        cook | cook:4 bake:2 | @ make | make food hot
        found | found:4 establish:9 | @ make | make an institution
        engrave | engrave chase | @ make | make marks in metal
        cut | cut:18 slice:1 | @ make | make parts with a knife
    """,
    "verb.social": """
        manage | manage:6 run:12 | | lead an institution
        reject | reject:5 turn_down:2 | | say no to
    """,
    "adj.all": """
        big | big:50 large:45 | ! small | of great size
        huge | huge:9 | & big | very big
        small | small:48 little:30 | | of little size
        quick | quick:8 fast:7 | ! slow | taking little time to move
        slow | slow:9 | | taking much time to move
    """,
    "adv.all": """
        quickly | quickly:20 fast:6 | \\ quick ! slowly | in a quick way
        slowly | slowly:22 | \\ slow | in a slow way
    """,
}
IRREGULAR = {
    "noun": "geese goose\nknives knife\nmice mouse\nwolves wolf\n",
    "verb": "ate eat\nbought buy\ncaught catch\ndrove drive\neaten eat\nfound find\ngave give\n"
    "got get\nmade make\npaid pay\nran run\nsold sell\nwent go\n",
    "adj": "bigger big\nbiggest big\n",
    "adv": "",
}
# Each name, with the labels of the synsets that it names.
TRANSLATIONS = {
    "fra": "chien dog; chiot puppy; loup wolf; chat cat; souris mouse pointer; voiture car; "
    "camion truck; véhicule vehicle car truck; pain bread; banque bank; rive shore; "
    "acheter buy; vendre sell; chasser chase hunt; grand big huge; petit small; vite quickly",
    "spa": "perro dog puppy; gato cat; ratón mouse rat pointer; coche car; fiera wolf lion; "
    "comprar buy get; cazar hunt catch; andar walk move; enorme huge; rápido quick quickly",
}
POS_OF_FILE = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
REVERSE = {"@": "~", "@i": "~i", "!": "!", "+": "+", "&": "&"}
BETWEEN_LEMMAS = {"!", "+", "\\"}
HEADER = "  1 An invented lexicon in the format of WordNet 3.0 Copyright waived.\n"


@dataclass(eq=False)
class Synset:
    label: str
    lexname: str
    lexfile: int
    counts: dict[str, int]
    gloss: str
    pointers: list[tuple[str, str]] = field(default_factory=list)
    satellite: bool = False
    offset: int = 0

    @property
    def file(self):
        return self.lexname.partition(".")[0]

    @property
    def pos(self):
        return "s" if self.satellite else POS_OF_FILE[self.file]


def database_files(table):
    """The content of each file of `wordnet` and `omw-1.4`, by its path below `corpora`."""
    synsets = _synsets(table)
    files = {"lexnames": "".join(f"{n:02d}\t{name}\t0\n" for n, name in enumerate(table))}
    of_file = {file: [s for s in synsets.values() if s.file == file] for file in POS_OF_FILE}
    for members in of_file.values():
        offset = len(HEADER)
        for synset in members:
            # Offsets have a fixed width, so a line's length is known before they are.
            synset.offset = offset
            offset += len(_data_line(synset, synsets))
    for file, members in of_file.items():
        files[f"data.{file}"] = HEADER + "".join(_data_line(s, synsets) for s in members)
        files[f"index.{file}"] = HEADER + _index(members, POS_OF_FILE[file])
        files[f"{file}.exc"] = IRREGULAR[file]
    senses = sorted(
        (_sense_key(lemma, synset, synsets), synset.offset, count)
        for synset in synsets.values()
        for lemma, count in synset.counts.items()
    )
    files["index.sense"] = "".join(f"{key} {at:08d} 1 {count}\n" for key, at, count in senses)
    files["cntlist.rev"] = "".join(f"{key} 1 {count}\n" for key, _, count in senses if count)
    return {f"wordnet/{name}": text for name, text in files.items()} | {
        f"omw-1.4/{language}/wn-data-{language}.tab": _translations(language, synsets)
        for language in TRANSLATIONS
    }


def _synsets(table):
    synsets = {}
    for lexfile, (lexname, lines) in enumerate(table.items()):
        for line in lines.strip().splitlines():
            label, lemmas, pointers, gloss = (part.strip() for part in line.split("|"))
            tagged = (lemma.partition(":") for lemma in lemmas.split())
            counts = {lemma: int(count or 0) for lemma, _, count in tagged}
            definition, _, example = gloss.partition("; ")
            gloss = f'{definition}; "{example}"' if example else definition
            pairs = list(zip(pointers.split()[::2], pointers.split()[1::2], strict=True))
            synsets[label] = Synset(label, lexname, lexfile, counts, gloss, pairs, "&" in pointers)
    given = [(synset, *pointer) for synset in synsets.values() for pointer in synset.pointers]
    for synset, symbol, target in given:
        if symbol in REVERSE:
            synsets[target].pointers.append((REVERSE[symbol], synset.label))
    return synsets


def _data_line(synset, synsets):
    fields = [f"{synset.offset:08d}", f"{synset.lexfile:02d}", synset.pos]
    fields.append(f"{len(synset.counts):02x}")
    for lemma in synset.counts:
        fields += [lemma, f"{_lex_id(lemma, synset, synsets):x}"]
    fields.append(f"{len(synset.pointers):03d}")
    for symbol, label in synset.pointers:
        ends = "0101" if symbol in BETWEEN_LEMMAS else "0000"
        target = synsets[label]
        fields += [symbol, f"{target.offset:08d}", POS_OF_FILE[target.file], ends]
    if synset.pos == "v":
        fields.append("01 + 08 00")
    return f"{' '.join(fields)} | {synset.gloss}\n"


def _index(members, pos):
    offsets = defaultdict(list)
    for synset in members:
        for lemma in synset.counts:
            offsets[lemma.lower()].append(f"{synset.offset:08d}")
    return "".join(
        f"{lemma} {pos} {len(found)} 0 {len(found)} 0 {' '.join(found)}\n"
        for lemma, found in sorted(offsets.items())
    )


def _sense_key(lemma, synset, synsets):
    head = f"{dict(synset.pointers)['&']}:00" if synset.satellite else ":"
    place = f"{synset.lexfile:02d}:{_lex_id(lemma, synset, synsets):02d}"
    return f"{lemma.lower()}%{'nvars'.index(synset.pos) + 1}:{place}:{head}"


def _lex_id(lemma, synset, synsets):
    namesakes = [s for s in synsets.values() if s.lexname == synset.lexname and lemma in s.counts]
    return namesakes.index(synset)


def _translations(language, synsets):
    lines = [f"# Invented\t{language}\t\t"]
    for name, *labels in map(str.split, TRANSLATIONS[language].split("; ")):
        named = (synsets[label] for label in labels if label in synsets)
        lines += (f"{s.offset:08d}-{s.pos}\t{language}:lemma\t{name}" for s in named)
    return "\n".join(lines) + "\n"
