"""The kinds of value that a config's keys take. Each step declares its own keys."""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from ifsm.english.function_words import PREPOSITIONS

TRIPLE_TYPES = ("SO", *(f"{role}-{word}" for role in "OS" for word in sorted(PREPOSITIONS)))

Fraction = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[float, Field(ge=0)]
Count = Annotated[int, Field(ge=0)]
Size = Annotated[int, Field(ge=1)]


def _matching_types(patterns: list[str]) -> list[str]:
    chosen = set()
    for pattern in patterns:
        matches = {kind for kind in TRIPLE_TYPES if fnmatchcase(kind.lower(), pattern.lower())}
        if not matches:
            raise ValueError(f"{pattern!r} is no type of triple. Write SO, O-with, S-to, O-* or *")
        chosen |= matches
    return sorted(chosen)


TripleTypes = Annotated[list[str], Field(min_length=1), AfterValidator(_matching_types)]


def _located(name: str) -> str:
    path = Path(name).expanduser()
    return str(path.absolute()) if name and path.is_dir() else name


# A pretrained model's name or folder. Queries open it, and they may be run from any folder.
Pretrained = Annotated[str, AfterValidator(_located)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class SourceSettings(Section):
    """A source is off until a config gives it weight."""

    weight: Amount = 0
    inherit: Fraction = 0
    linked: Amount = 0
    children: Amount = 0
    keep: Count = 0
    floor: Fraction = 0


class SharedSettings(Section):
    normalize: bool
    words: Literal["mixture", "best"]
