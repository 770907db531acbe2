"""The paths in the upload and in the container."""

from dataclasses import dataclass
from pathlib import Path

ASSIGNMENT = "assignment"
RUBRIC = f"{ASSIGNMENT}/rubric.yaml"


@dataclass(frozen=True)
class ContainerLayout:
    root: Path

    @property
    def rubric(self) -> Path:
        return self.root / "source" / RUBRIC

    @property
    def submission(self) -> Path:
        return self.root / "submission"

    @property
    def metadata(self) -> Path:
        return self.root / "submission_metadata.json"

    @property
    def results(self) -> Path:
        return self.root / "results" / "results.json"
