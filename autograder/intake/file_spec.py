"""The files that the rubric asks students to submit."""

from collections.abc import Mapping
from dataclasses import dataclass

from autograder.intake import names

ANY_NAME = "*"


@dataclass(frozen=True)
class FileSpec:
    path: str
    """The handout's path, or `ANY_NAME` for programs under any name."""
    code: bool = False
    several: bool = False
    accepts_matlab: bool = False
    """Whether `matlab_path` counts as the handout's path too."""

    @property
    def matlab_path(self) -> str:
        return self.path.removesuffix(names.get_suffix(self.path)) + ".m"


def get_layout_directories(file_specs: Mapping[str, FileSpec]) -> frozenset[str]:
    """Return the lowercase top-level directories of the paths in `file_specs`."""
    return frozenset(spec.path.split("/")[0].casefold() for spec in file_specs.values() if "/" in spec.path)
