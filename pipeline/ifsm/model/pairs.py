"""A part of speech that is given for the pairs in files."""

from collections.abc import Iterable

from ifsm.base.errors import InputError
from ifsm.files.pairs import Pair
from ifsm.model.model import Model


def check_pos(model: Model, pairs: Iterable[Pair], pos: str | None) -> None:
    """Refuse `pos` if no pair would take it."""
    if pos is None:
        return
    texts = [text for pair in pairs if not pair.pos for text in (pair.first, pair.second)]
    if not texts:
        raise InputError(
            f"The part of speech {pos!r} has no effect, because every pair has its own. Drop --pos."
        )
    model.parts.vocabulary.forms.check_pos(texts, pos)
