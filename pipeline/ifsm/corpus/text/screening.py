"""Lets through the English prose of a file's records, and reports the rest."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path

from ifsm.base.errors import NotProseError
from ifsm.corpus.documents import RawItem
from ifsm.corpus.text import prose
from ifsm.english.detection import LanguageCounts, evidence_of
from ifsm.files.faults import broken_record
from ifsm.files.records import Record
from ifsm.files.rows import first_rows

FOREIGN = "not in English"
# A file in another language may quote some English.
ODDS_AGAINST_FILE = 8


class NoProseFoundError(Exception):
    """Its argument says what the file is. The caller knows how to force the file's format."""


def without_data(items: Iterator[RawItem]) -> Iterator[RawItem]:
    """The records of a table or of JSON, if the first ones are sentences or short answers."""
    top = first_rows(items, lambda item: len(str(item)))
    texts = [item.text for item in top if isinstance(item, Record) and isinstance(item.text, str)]
    if texts := list(filter(None, texts)):
        sentences = list(filter(prose.is_sentence, texts))
        phrases = [text for text in texts if prose.is_phrase(text)]
        if not any(
            2 * len(own) > len(texts) and prose.has_grammar(own) for own in (sentences, phrases)
        ):
            raise NoProseFoundError(prose.DATA)
    yield from chain(top, items)


class Screen:
    """Takes other languages out of one file, and code if its format has no markup for that."""

    def __init__(self, path: Path, has_bare_code: bool) -> None:
        self._path, self._has_bare_code = path, has_bare_code
        self._evidence = LanguageCounts()
        self._left_out: list[tuple[str, str]] = []
        self._is_any_kept = False

    def english(self, items: Iterable[RawItem]) -> Iterator[RawItem]:
        for item in items:
            if not isinstance(item, Record):
                yield item
            elif not isinstance(item.text, str):
                yield item._replace(text=self._blocks(item.text))
            elif self._has_bare_code:
                yield item._replace(text=self._kept(item.text, item.place, 0))
            elif self._is_foreign(item.text):
                self._left_out.append((item.place, FOREIGN))
            else:
                self._is_any_kept = True
                yield item
        # Only now is it known whether a few records are at fault, or the file.
        is_all_foreign = not self._is_any_kept and FOREIGN in dict(self._left_out).values()
        if is_all_foreign or self._evidence.is_foreign(ODDS_AGAINST_FILE):
            raise NoProseFoundError(FOREIGN)
        for place, kind in self._left_out:
            broken_record(NotProseError(f"{self._path}, {place}: this is {kind}."))

    def _is_foreign(self, text: str) -> bool:
        evidence = evidence_of(text)
        self._evidence = self._evidence.plus(evidence)
        return evidence.is_foreign()

    def _blocks(self, blocks: Iterable[str]) -> Iterator[str]:
        lines_above = 0
        for block in blocks:
            yield self._kept(block, "", lines_above)
            lines_above += block.count("\n")

    def _kept(self, text: str, place: str, lines_above: int) -> str:
        """Lines that are left out stay as empty ones, so that the others keep their numbers."""
        lines = text.split("\n")
        kinds = prose.kinds_of_lines(lines, chat := prose.chat_messages(lines))
        for i, said in chat.items():
            lines[i] = said and f"- {said}"  # As a list's item, each is a passage of its own.
        for is_filled, group in groupby(range(len(lines)), lambda i: bool(lines[i].strip())):
            if is_filled:
                self._mark_foreign({i: evidence_of(lines[i]) for i in group if not kinds[i]}, kinds)
        previous = None
        for i, kind in enumerate(kinds):
            if kind and not previous:
                self._left_out.append((place or f"line {lines_above + i + 1}", kind))
            if lines[i].strip():
                previous = kind
                self._is_any_kept |= not kind
        return "\n".join("" if kind else line for line, kind in zip(lines, kinds, strict=True))

    def _mark_foreign(self, paragraph: dict[int, LanguageCounts], kinds: list[str | None]) -> None:
        """A paragraph may be wrapped text, or a list of texts in several languages."""
        whole = LanguageCounts(*map(sum, zip(*paragraph.values(), strict=True)))
        self._evidence = self._evidence.plus(whole)
        if whole.foreign:
            is_foreign = whole.is_foreign()
            for i, line in paragraph.items():
                if line.english <= line.foreign if is_foreign else line.is_foreign():
                    kinds[i] = FOREIGN
