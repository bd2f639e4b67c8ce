"""Texts as users give them."""

from typing import Any

from ifsm.base.errors import InputError
from ifsm.documents.passages import Places

DEFAULT_PARSER = "en_core_web_sm"
LONGEST_QUOTE = 40


class Documents(dict[str, str]):
    """Each document's text, by its id. `places` tells where its paragraphs stand in its file."""

    def __init__(self, *texts: Any) -> None:
        super().__init__(*texts)
        self.places: dict[str, Places] = {}


def unusable(role: str, text: str) -> InputError:
    quoted = text[:LONGEST_QUOTE] + "..." * (len(text) > LONGEST_QUOTE)
    return InputError(
        f"The {role} ({quoted!r}) has no usable word. "
        "Give English text with a noun, verb, adjective, adverb, name or number."
    )


def as_text(text: object) -> str:
    if isinstance(text, str):
        return text
    # A data frame's missing value.
    if (
        text is None
        or (isinstance(text, float) and text != text)
        or type(text).__name__ == "NAType"
    ):
        return ""
    raise InputError(
        f"A document is a string, not {type(text).__name__}. ifsm.read_documents reads files."
    )
