"""What an experiment returns."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ifsm.base.errors import InputError, did_you_mean
from ifsm.experiments.comparison import Figure
from ifsm.model.model import Model
from ifsm.store.manifest import Manifest

REPORT_FILE = "report.html"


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
class Results:
    title: str
    folder: Path
    baseline: str
    settings: dict[str, Any]
    """The experiment's own keys, resolved."""
    versions: dict[str, str]
    notes: list[str]
    variants: list[Outcome]
    figures: list[Figure]
    """The tidy table. `pandas.DataFrame(results.figures)` takes it."""

    @property
    def report(self) -> Path:
        return self.folder / REPORT_FILE

    @property
    def failed(self) -> list[Outcome]:
        return [variant for variant in self.variants if variant.status == "failed"]

    def model(self, variant: str) -> Model:
        """A finished variant's model."""
        manifests = {outcome.name: outcome.manifest for outcome in self.variants}
        if (manifest := manifests.get(variant)) is None:
            built = [name for name, manifest in manifests.items() if manifest]
            raise InputError(f"No model was built for {variant!r}.{did_you_mean(variant, built)}")
        return Model(self.folder, manifest)

    def __repr__(self) -> str:
        return f"<ifsm experiment in {self.folder}: {len(self.variants)} variants>"

    def _repr_html_(self) -> str:
        from ifsm.experiments.report import summary_html

        return summary_html(self)
