"""What a file's name says that it is, if that is not prose."""

import re
from pathlib import Path

from identify.extensions import EXTENSIONS, NAMES

from ifsm.base.errors import NotProseError
from ifsm.corpus.text import prose
from ifsm.files.text import format_suffix

_LOG = re.compile(r".*[._]log([.-][\d-]+)?(\.(gz|bz2|xz|zst))?", re.IGNORECASE)
_SETTINGS = {"lock", "config", "service", "plist", "reg"}
# These may hold prose, so their content is to name the cause and the fix.
_HOLDERS = {"zip", "tar", "tgz", "doc", "xls", "ppt"}


def kind_by_name(path: Path) -> str | None:
    suffix = format_suffix(path).removeprefix(".")
    tags = NAMES.get(path.name) or EXTENSIONS.get(suffix, set())
    if _LOG.fullmatch(path.name):
        return prose.LOG
    if "binary" in tags and suffix not in _HOLDERS:
        raise NotProseError(f"{path} is binary, not text.")
    is_code = "text" in tags and tags.isdisjoint({"plain-text", "markdown", "myst", "mdx"})
    return prose.CODE if is_code or suffix in _SETTINGS else None
