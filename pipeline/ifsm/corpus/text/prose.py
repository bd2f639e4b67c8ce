"""Which lines are prose, and which are source code, settings, logs or data."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import groupby

from ifsm.english.function_words import FUNCTION_WORDS

CODE, LOG, DATA = "source code or settings", "a log", "data without prose"
CHARACTERS_TO_JUDGE_BY = 500  # of a line
MOST_CODE_IN_PROSE = 0.5
FEWEST_WORDS_IN_SENTENCE = 3
WORDS_FOR_EACH_ODDITY = 6

_LEVEL = r"\b(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|CRITICAL|FATAL|SEVERE|LOG)\b"
_TIME = r"\d\d:\d\d:\d\d"
_DATE = r"(?:\d{2,4}[-/.]\w{2,3}[-/.]\d{2,4}|(?:\w{3},?[ ])?\w{3}[ ]+\d\d?)"
_ADDRESS = r"\b\d{1,3}(?:\.\d{1,3}){3}\b"
_LOG_LINE = re.compile(
    rf"""
    .{{0,40}}?{_TIME}.{{0,60}}?(?:{_LEVEL}|\[[\w:]*(?:error|warn|notice|info|debug)\]|\w\[\d+\]:)
    | \[?{_LEVEL}(?:\]|:[\w.]+:|\ +[\[\d]|\ {{2}}|\ [a-z])
    | \[?{_DATE}[T\ :]+{_TIME}(?:.*{_ADDRESS}|(?!.*[.?!]$)(?!\]?\ (?:-\ )?[A-Z<][\w\ ]*[:>]\ ))
    | {_ADDRESS}.{{0,80}}{_TIME} | \[\ *\d+\.\d{{6}}\] | [IWEF]\d{{4}}\ {_TIME}
    | (?=.*{_TIME}|.*\d{{10}}).*\b(?:level|levelname|severity)"?\ ?[:=]\ ?"?
      (?i:trace|debug|info|warn|warning|error|fatal)\b
    | Traceback\ \(most | File\ ".*",\ line\ \d | at\ [\w.$<>]+\ ?\(.*:\d+\)$
    """,
    re.VERBOSE,
)
# As messengers export it: a time, a short name or a phone number, and the message.
_SPEAKER = (
    r"(?:~\s)?[^\W\d][\w.'\u2019-]*(?:\s[^\W\d][\w.'\u2019-]*){0,2}|\W?\+\d[\d\s()-]{6,20}\W?"
)
_PLACEHOLDER = r"(?:This\ message\ was\ deleted|You\ deleted\ this\ message|Missed\ \w+\ call)\.?"
_CHAT_LINE = re.compile(
    rf"""
    \u200e?\[?(?:{_DATE}[T,\s]+|\d[\d/.]+,\s)?\d\d?:\d\d(?::\d\d)?(?:\s?[AaPp][Mm])?\]?
    \s(?:[\u2013-]\s)?(?!.{{0,60}}?{_LEVEL}[\]:\ >])(?:<[^<>\s]+>|(?:{_SPEAKER}):)
    \s(?:\u200e.*|<[\w\s]+>\s*$|{_PLACEHOLDER}\s*$
    |(?P<message>\S.*?)(?:\s*\u200e?<This\ message\ was\ edited>)?\s*$)
    """,
    re.VERBOSE,
)
# WhatsApp's own notices have no speaker, or else start with a left-to-right mark.
_CHAT_NOTICE = re.compile(r"\d[\d/.]+,\s\d\d?:\d\d(?:\s?[AaPp][Mm])?\s[\u2013-]\s[^:]*$")
# Others put the speaker and the time on a line above the message.
_CHAT_HEADING = re.compile(
    rf"{_TIME}\s+From\s.{{1,80}}\sto\s.{{1,80}}:\s*$"
    rf"|(?:{_SPEAKER})(?:\s\s+\d\d?:\d\d(?:\s?[AP]M)?|,\s\[[\d/.]+\s\d\d?:\d\d(?:\s?[AP]M)?\])\s*$"
)
# Mentions, hashtags and ticker symbols are words of a post, and its links count for nothing.
_POST_MARK = re.compile(r"(?<!\S)(?:[@#]([^\W\d]\w*)|\$([A-Z]{1,5}))(?=[:,.!?]?(?:\s|$))")
_LINK = re.compile(r"\ https?://\S+")
_SENTENCE = re.compile(r"[A-Z][a-z']*(?: \S+){2,40}?[a-z][.?!](?:[\"\s]|$)")
_NAME = r"[A-Za-z_$@][\w.$>-]*"
_CODE_LINE = re.compile(
    rf"""
    (?:(?:export|set|const|let|var|my|local|final|static|int|ENV)\ )*{_NAME}(?:\[.*?\])?(?::\ \S+)?
      \ *(?:[:+?|]?=|<-)\ *(?:(?!(?<=\ )[A-Za-z][A-Za-z-]*$)\S+$|["'\[{{(].*["'\]}});,]$
      |[\w.]+\(|\S+\ +(?:\#|//))
    | (?:from\ [\w.]+\ import\ [\w*(]|import\ [\w.]+(?:\ as\ \w+)?;?$|import\ .*\ from\ ["'])
    | (?:async\ |pub\ )?(?:def|fn|func|function|sub)\ [\w.]+\ ?(?:\(.*[(,:{{]|\(|\{{)$
    | class\ \w+(?:\(.*\))?:$
    | \#\ ?(?:include\ ?[<"]|define\ [A-Z_]|ifn?def\ |endif|pragma\ ) | \#!/ | <\?php$
    | \$\ (?!(?:[a-z]+\ ){5})[a-z.]
    | (?:SELECT\ .*\ FROM|INSERT\ INTO|CREATE\ TABLE|DELETE\ FROM)\ .*[;(]$
    | (?:CREATE|ALTER|DROP|GRANT|REVOKE)\ [A-Z]{{2}}.*[a-z].*[;()]$
    | .*(?:\)\ ?\{{|\w\ \{{|;\ ?\}}|;\ then|;\ do)$ | [\w.:>$-]+\(.*\);$ | [}}\])]+[;,]?$ | >>>\ \S
    | "[^"]+":\ ?["\d\[{{tfn] | -----(?:BEGIN|END)\ [A-Z] | diff\ --git\ | @@\ -\d
    | (?i:[\w.-]*(?:password|passwd|secret|token|api[_-]?key))\ *[:=]\ *\S+$
    """,
    re.VERBOSE,
)
# A shell command: a word in lower case, then options, paths or pipes, and no sentence around them.
_COMMAND = re.compile(r"(?:sudo |\./)?[a-z][\w./-]*(?: \S+)+(?<![.,:?!])")
_ARGUMENT = re.compile(r" (?:--?[A-Za-z]|[~.]?/\w|[<>|] ?\S|\w+@[\w.]+(?: |$))")
_SECRET_OPTION = re.compile(
    r" --?(?:password|passwd|token|secret|api-key)=\w|^(?:sudo )?(?:sshpass|mysql\w*) .*-p"
)
# Prose may have such a line, but not a paragraph of them.
_DOUBTFUL_LINE = re.compile(
    r"(?:- )?[a-z_][\w.-]*:(?: +\S+| +[\"'\[{].*)?$|\[[\w. \"-]+\]$|(?:if|elif|for|while|with) .*:$"
    r"|[a-z].*(?:[=_(*].*;|\w\(.*\)[:,]?)$|(?:return|raise|fi|done|esac|else|end)\b[^ ]*(?: \S+)?$"
    r"|[A-Za-z_][\w.-]* ?= ?\S|(?:FROM|RUN|COPY|CMD|WORKDIR|EXPOSE) +[a-z\d./\[]|<[\w/].*>$"
    r"|[a-z][\w-]*:$|(?:use|package|require) [\w:.]+;$|.*;\s*/\*|(?:RETURNS|LANGUAGE|AS) .*[a-z;']"
)
_CODE_MARK = re.compile(
    r"\w[(\[_]|[={}]|\$[A-Za-z({]|::|->|&&|\|\||\\$|(?<=[)\w]);$|\*[a-z]\w*[,;)]"
)
_LINE_COMMENT = re.compile(r"(?:^|\s)(?:#|//|--)(?:[\s#/!=-].*|$)|^\s*(?:#(?=[A-Z])|//).*")
_BLOCK_COMMENT = re.compile(
    r"""(?<!\S)/\*.*?(?:\*/|\Z)|\"\"\".*?(?:\"\"\"|\Z)|^#\[=*\[.*?(?:\]=*\]|\Z)"""
    r"|^=(?:head|pod).*?(?:^=cut|\Z)",
    re.DOTALL | re.MULTILINE,
)
_PLAIN_LINE = re.compile(r"[A-Za-z ,.'?!-]*")
_NOT_PLAIN = re.compile(r"import |^sudo | --?[a-z]")
_WORD = re.compile(
    r"""[("'`*_\[\u2018\u201c]*[^\W\d_]+(?:(?:[-_/'\u2019\u2013\u2014]|--|\.\.\.)[^\W\d_]+)*"""
    r"(?:-?\d{1,3}[A-Z]?\d?)?\W*"  # as in "COVID-19" and "H1N1"
)
_NUMBER = re.compile(r"[($\xa3\u20ac<>=+-]*\d[\d,]*(?:\.\d+)?(?:-?[a-z/]{1,8})?[%).,;:]*")
_KEY_OR_DUMP = re.compile(r"\S{20,}|.{150,}")
_ALPHANUMERIC = re.compile(r"[^\W_]")


def _as_plain_words(post: str) -> str:
    return _POST_MARK.sub("name", _LINK.sub("", post))


def chat_messages(lines: Sequence[str]) -> dict[int, str]:
    """What the lines of a chat say, by index. Its headings and notices say nothing."""
    timed = {
        i: line.strip() for i, line in enumerate(lines) if ":" in line[:CHARACTERS_TO_JUDGE_BY]
    }
    said = {i: text for i, line in timed.items() if (text := _message_of(line)) is not None}
    headings = [
        i for i, line in timed.items() if _CHAT_HEADING.match(line[:CHARACTERS_TO_JUDGE_BY])
    ]
    notices = [i for i, line in timed.items() if _CHAT_NOTICE.match(line)]
    # An agenda may have a line like a heading, and a diary has only lines like notices.
    silent = headings * (len(headings) > 1) + notices * (len(notices) <= len(said))
    return dict.fromkeys(silent, "") | said


def _message_of(line: str) -> str | None:
    """A program's log looks like a chat, but has paths, ids and settings."""
    if not (match := _CHAT_LINE.match(line)):
        return None
    if not match["message"]:  # A placeholder, such as "<Media omitted>".
        return ""
    said = _as_plain_words(" " + match["message"][:CHARACTERS_TO_JUDGE_BY])
    tokens = [token for token in said.split() if _ALPHANUMERIC.search(token)]
    odd = sum(not (_WORD.fullmatch(token) or _NUMBER.fullmatch(token)) for token in tokens)
    return match["message"] if odd <= len(tokens) / WORDS_FOR_EACH_ODDITY else None


def kind_of_line(line: str) -> tuple[str | None, bool]:
    """What a line is if it is not prose, and whether that is sure without its neighbours."""
    line = line.strip()[:CHARACTERS_TO_JUDGE_BY]
    if not line or (_PLAIN_LINE.fullmatch(line) and " " in line and not _NOT_PLAIN.search(line)):
        return None, True
    if _LOG_LINE.match(line):
        return LOG, True
    if _CODE_LINE.match(line) or (_COMMAND.fullmatch(line) and _SECRET_OPTION.search(line)):
        return CODE, True
    is_post = " " in line and line[:2] != "$ " and _POST_MARK.search(line)
    if is_post and not _DOUBTFUL_LINE.match(line):
        line = _as_plain_words(line)
    tokens = line.split()
    function_words = sum(map(FUNCTION_WORDS.__contains__, tokens))
    marks = len(_CODE_MARK.findall(line))
    if function_words > max(1, marks, len(tokens) / 5):
        return None, True
    if _COMMAND.fullmatch(line) and (_ARGUMENT.search(line) or line.startswith("sudo ")):
        return CODE, False
    if marks > max(10, len(line) / 20, len(tokens)):  # minified
        return CODE, True
    if _DOUBTFUL_LINE.match(line) or (marks > max(1, len(tokens) / 3) and len(tokens) > 1):
        return CODE, False
    words = [token for token in tokens if _WORD.fullmatch(token)]
    if len(words) >= FEWEST_WORDS_IN_SENTENCE:  # Measurements are at home in a sentence.
        words += filter(_NUMBER.fullmatch, tokens)
    size = sum(len(token) for token in tokens if _ALPHANUMERIC.search(token))
    return DATA if 3 * sum(map(len, words)) < size else None, bool(_KEY_OR_DUMP.fullmatch(line))


def kinds_of_lines(lines: Sequence[str], chat: Container[int] = ()) -> list[str | None]:
    """For each line, what it is if not prose. A doubtful line goes with most of its paragraph."""
    kinds: list[str | None] = []
    for _, paragraph in groupby(enumerate(lines), lambda pair: not pair[1].strip()):
        judged = [(None, True) if i in chat else kind_of_line(line) for i, line in paragraph]
        is_code = 2 * sum(kind is not None for kind, _ in judged) > max(2, len(judged))
        kinds += (kind if is_sure or is_code else None for kind, is_sure in judged)
    return kinds


def without_comments(text: str) -> str:
    """A program's comments do not make it prose."""
    lines = _BLOCK_COMMENT.sub("", text).split("\n")
    return "\n".join(_LINE_COMMENT.sub("", line) for line in lines)


def kind_of_text(text: str) -> str | None:
    """What the start of a plain file is, if it is mostly not prose."""
    if text.startswith(("#!", "<?php")):
        return CODE
    lines = [line for line in map(str.strip, without_comments(text).split("\n")) if line]
    chat = chat_messages(lines)
    judged = [(None, True) if i in chat else kind_of_line(line) for i, line in enumerate(lines)]
    if not any(is_sure for kind, is_sure in judged if kind) and len(lines) < 2:
        return None
    sizes: Counter[str | None] = Counter()
    for line, (kind, _) in zip(lines, judged, strict=True):
        sizes[kind] += len(line)
    total, prose = sizes.total(), sizes.pop(None, 0)
    if total - prose <= MOST_CODE_IN_PROSE * total:
        return None
    return next((kind for kind in (LOG, CODE) if 4 * sizes[kind] > sizes.total()), DATA)


def is_log(text: str) -> bool:
    """Whether most lines of a table or of JSON have a time and a level, as those of a log do.

    Tickets have those too, but are written in sentences.
    """
    lines = [line[:CHARACTERS_TO_JUDGE_BY] for line in text.split("\n") if line]
    logged = (line for line in lines if re.search(f"{_LEVEL}|level|severity", line))
    terse = (line for line in logged if not _SENTENCE.search(line))
    return 2 * sum(bool(_LOG_LINE.match(line)) for line in terse) >= len(lines) > 0


def is_sentence(text: str) -> bool:
    """Whether a value could be a sentence or a headline, and is no name of one or two words."""
    text = text.lstrip()[:CHARACTERS_TO_JUDGE_BY]
    is_long = len(text.split()) >= FEWEST_WORDS_IN_SENTENCE or not text.isascii()
    return is_long and kind_of_text(text) is None


def is_phrase(text: str) -> bool:
    """Whether a value is plain words, as the answer "Too expensive" is."""
    words = text[:CHARACTERS_TO_JUDGE_BY].split()
    return len(words) > 1 and all(map(_WORD.fullmatch, words))


def has_grammar(texts: Iterable[str]) -> bool:
    """Names and postal addresses have hardly any function words or words in lower case."""
    words = [word for text in texts for word in text[:CHARACTERS_TO_JUDGE_BY].split()]
    function_words = sum(len(word) > 1 and word.lower() in FUNCTION_WORDS for word in words)
    return 25 * function_words > len(words) or 3 * sum(map(str.islower, words)) > len(words)
