"""Words for groups of people, and words that are harmless alone but demean such a group.

"Deviant" is a fair neighbour of "abnormal", and an insult beside "transgender". The lists are
model-labelled.
"""

from functools import cached_property

from ifsm.base.arrays import Flags
from ifsm.lexicon.lexicon import PARTS_OF_SPEECH, POS_CODES, Lexicon
from ifsm.lexicon.offensive import ANIMAL, BAD_PEOPLE, kinds_of

# Beside the peoples and faiths, which WordNet capitalises.
GROUPS = """
aboriginal aborigine albino amputee asexual autistic bipolar bisexual black blind blind_person deaf
deaf_person diabetic disabled dwarf dyslexic elderly epileptic female feminist foreigner gay girl
handicapped homeless homosexual immigrant indigenous intersex lesbian migrant native paraplegic
person_of_color quadriplegic refugee schizophrenic transgender transgendered transsexual wife woman
"""
DEMEANING = """
aberrant abnormal afflicted barbarian barbaric barbarous brainsick brutish crazed crazy defective
deformed degenerate demented deranged deviant deviate dirty dumb evil faulty frail freak freakish
gimpy heathen idiotic inferior insane invalid irrational lame mad mindless old_lady pathetic
perverse pervert perverted pitiful primitive sex_activity sexual_activity sexy sick sinister
stricken stupid swarthy unbalanced uncivilized unhinged unnatural unsuitable wicked wild_man
"""


class Identities:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._first = lexicon.senses.values[lexicon.senses.offsets[:-1]]

    def demeaning(self, word: int) -> Flags | None:
        """The words not to set beside this one, if it names a group of people."""
        lexicon, first = self._lexicon, int(self._first[word])
        is_person = lexicon.supersense_names[lexicon.supersense[first]] == "noun.person"
        is_people = lexicon.word_is_name[word] and not lexicon.is_individual(first)
        is_people &= is_person or lexicon.pos[first] == POS_CODES["a"]
        if not (is_people or lexicon.lemma(word) in GROUPS.split()):
            return None
        # "Arab" and "Persian" name breeds too.
        return self._insults | self._animals if is_person else self._insults

    @cached_property
    def _insults(self) -> Flags:
        lexicon, insults = self._lexicon, kinds_of(self._lexicon, BAD_PEOPLE)[self._first]
        words = (lexicon.word(lemma, pos) for lemma in DEMEANING.split() for pos in PARTS_OF_SPEECH)
        insults[[word for word in words if word is not None]] = True
        return insults

    @cached_property
    def _animals(self) -> Flags:
        return kinds_of(self._lexicon, [ANIMAL])[self._first]
