"""From a concept's labels to the lemmas under which a corpus's words are looked up."""

import re
from collections.abc import Sequence

from ifsm.english.function_words import FUNCTION_WORDS
from ifsm.english.labels.conventions import Casing, in_natural_order, without_brackets
from ifsm.english.morphology import base_form, lemmas_of, regular_singulars
from ifsm.english.resolver import plain_spelling
from ifsm.english.term_spelling import head_place
from ifsm.lexicon.lexicon import Lexicon
from ifsm.lexicon.names import has_capital

WORD = re.compile(r"[^\W_]+")
# Endings that Latin and Greek names, such as "herpes" and "Bacteroides", seldom have.
SURELY_PLURAL = re.compile(r".{3,}([bdgklmnrt]|[aeio]ne|(?<!o)ide|[aio]te|ase|ole|[iy]me|cyte)s")


class LemmaForms:
    def __init__(
        self, lexicon: Lexicon, concepts: Sequence[Sequence[str]], is_thesaurus: bool
    ) -> None:
        """`concepts` has each one's labels. They show a file's habits, and which singulars exist.

        A thesaurus's headings follow the conventions of an index. A table's terms are meant as
        they are written.
        """
        self._lexicon, self._is_thesaurus = lexicon, is_thesaurus
        self._casing = Casing(lexicon, [labels[0] for labels in concepts if labels])
        self._last_words = {
            label.replace("-", " ").rpartition(" ")[2].lower()
            for labels in concepts
            for label in labels
            if ", " not in label
        }

    def of(self, labels: Sequence[str], pos: str) -> list[str]:
        """The distinct lemmas, the preferred one first."""
        if not labels:
            return []
        names = in_natural_order([name for label in labels for name in without_brackets(label)])
        spellings = [plain_spelling(self._casing.usual(name)) for name in names]
        term = "" if self._is_thesaurus else spellings[0]
        spellings = [text for text in spellings if text == term or _can_be_word(text)]
        if pos == "n":
            own = {text.lower() for text in spellings}
            # An identifier such as pg_views is no plural.
            identifiers = {name.lower() for name in names if "_" in name}
            spellings = [
                form
                for number, text in enumerate(spellings)
                for form in (
                    [text]
                    if text.lower() in identifiers
                    else self._in_singular(text, own, is_preferred=number == 0)
                )
            ]
        if term and len(without_brackets(labels[0])) == 1 and re.search(r", |\)$", labels[0]):
            # Whoever wrote "bank (finance)" may ask for it so.
            spellings.append(plain_spelling(self._casing.usual(labels[0])))
        distinct: dict[str, str] = {}
        for text in spellings:
            distinct.setdefault(text.lower(), text)
        return list(distinct.values())

    def _in_singular(self, text: str, own: set[str], is_preferred: bool) -> list[str]:
        """A plural gives way to its singular, from which it is found as an inflection."""
        words = list(WORD.finditer(text))
        found = words[head_place([word[0] for word in words])] if text[-1:].isalpha() else None
        if not found or not found[0][-1].islower():
            return [text]
        lexicon, head, word = self._lexicon, found[0], self._lexicon.word(text.lower(), "n")

        def with_head(lemma: str) -> str:
            cased = head[: len(lemma)] if head.lower().startswith(lemma) else lemma
            return text[: found.start()] + cased + text[found.end() :]

        regular = regular_singulars(head.lower())
        known = [lexicon.lemma(word) for word in lemmas_of(lexicon, head.lower(), "n")]
        known = [lemma for lemma in known if lemma != head.lower() and len(lemma) > 2]

        def forms(lemma: str) -> list[str]:
            # A typed phrase is traced back only through a regular ending, and a plural that is
            # a word already, such as "humans", is not traced back at all.
            stays = word is not None or (lemma not in regular and head != text)
            return [with_head(lemma), text] if stays else [with_head(lemma)]

        for lemma in (*known, *regular):
            if with_head(lemma).lower() in own and _can_be_word(with_head(lemma)):
                return forms(lemma)
        if head.istitle() or "_and_" in text:
            return [text]
        if word is not None:
            # "Humans" is a heading for "human", but "AIDS" and "species" are words of their own.
            lemma = base_form(lexicon, head.lower(), "n", inflected=True)
            is_heading = is_preferred and self._is_thesaurus and not lexicon.word_is_name[word]
            return forms(lemma) if is_heading and lemma in known else [text]
        if lexicon.word(head.lower(), "n") is not None:
            lemma = base_form(lexicon, head.lower(), "n", inflected=True)
            return forms(lemma) if lemma in known else [text]
        attested = (lemma for lemma in regular if len(lemma) > 3 and lemma in self._last_words)
        if lemma := next(iter(known), "") or next(attested, ""):
            return forms(lemma) if _can_be_word(with_head(lemma)) else [text]
        if is_preferred and self._is_thesaurus and SURELY_PLURAL.fullmatch(head):
            return [with_head(head[:-1].lower())]
        return [text]


def _can_be_word(text: str) -> bool:
    """As an acronym, "WHO" or "IT" can."""
    is_function_word = text.lower() in FUNCTION_WORDS and not has_capital(text[1:])
    return len(text) > 1 and any(map(str.isalpha, text)) and not is_function_word
