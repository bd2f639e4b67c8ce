"""What the runner needs of each kind of experiment, and what that kind shows in the report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from ifsm.base.workers import Workers
from ifsm.experiments.design import Variant
from ifsm.experiments.trials.comparison import Trial
from ifsm.features.explanation import Explanation
from ifsm.store.manifest import Manifest


@dataclass
class Outcome:
    """What became of one variant."""

    name: str
    series: str
    changes: dict[str, Any]
    config: dict[str, Any]
    status: str = "planned"
    """`planned`, `finished` or `failed`."""
    error: str = ""
    built: list[str] = field(default_factory=list)
    """The stages that it ran, or in a dry run will run."""
    reused: list[str] = field(default_factory=list)
    manifest: Manifest | None = None


@dataclass(frozen=True)
class Table:
    name: str
    """The stem of its file's name."""
    title: str
    rows: Sequence[Mapping[str, Any]]
    note: str = ""


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    png: bytes


@dataclass(frozen=True)
class Chapter:
    title: str
    text: str = ""
    plots: Sequence[Plot] = ()
    tables: Sequence[Table] = ()
    explanations: Mapping[str, Explanation] = field(default_factory=dict)
    """Keyed by the line of text that introduces each."""
    leads: bool = False
    """Whether it comes before the comparisons."""


class Study(Protocol):
    """The constructor checks all input and builds nothing."""

    versions: dict[str, str]
    notes: list[str]
    """What was left out of the input."""
    manifests: dict[str, Manifest]
    """The manifest of each variant that is a model, once it is built."""

    def stages(self, variant: Variant) -> dict[str, str]:
        """The folder of each stage that the variant needs, by its name."""

    def build(self, variant: Variant, folder: Path, workers: Workers) -> list[str]:
        """Build the stages that are missing, and name them."""

    def trials(self, variant: Variant, folder: Path) -> list[Trial]:
        """Called once every variant has been built, or has failed."""

    def chapters(self, finished: list[Variant], folder: Path) -> list[Chapter]: ...
