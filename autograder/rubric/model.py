"""What `rubric.yaml` declares."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from autograder.checks import AnyCheck
from autograder.checks.base import Check
from autograder.checks.call import CallCheck
from autograder.checks.file import IMAGE_SUFFIXES, FileCheck
from autograder.checks.notebook.check import NotebookCheck
from autograder.checks.pytest_check import PytestCheck
from autograder.checks.source import SourceCheck
from autograder.model.late_policy import LatePolicy
from autograder.model.limits import Limits
from autograder.model.report import Visibility
from autograder.model.strict import Strict
from autograder.model.submission import FileMatch
from autograder.model.verdict import HARDCODED
from autograder.written import WrittenAnswerSpec

WALL_TIME_FACTOR = 5
RECORDING_TIME_FACTOR = 1.5


class RubricFile(Strict):
    path: str = Field(description="Where the handout puts it; `*` for code under any name")
    role: Literal["program", "output", "document", "answer_sheet", "other"] = Field(
        "other", description="An `output` is removed before the program runs; a `document` is shown to TAs"
    )
    several: bool = Field(False, description="The program may come in several files, which are all run")


class RunLimits(Strict):
    seconds: float = Field(30, gt=0, description="Processor time")
    memory_mb: int = Field(1024, ge=64)
    processes: int = Field(64, ge=1)
    output_kb: int = Field(4096, ge=1)
    disk_mb: int = Field(128, ge=1)

    @property
    def recorded_seconds(self) -> float:
        """Recording must not turn a pass into a time-out."""
        return self.seconds * RECORDING_TIME_FACTOR

    def to_sandbox_limits(self) -> Limits:
        return Limits(
            cpu_seconds=self.recorded_seconds + 2,
            wall_seconds=self.seconds * WALL_TIME_FACTOR + 10,
            **self.model_dump(exclude={"seconds"}),
        )


class RunSettings(Strict):
    hidden: int = Field(1, ge=0, description="Hidden runs that every right answer must hold on")
    most_hidden: int = Field(20, ge=0, description="The cap on runs that tell an answer from a mistake")
    stdin: str | None = Field(None, description="The standard input of each program")
    arguments: tuple[Annotated[str, BeforeValidator(str)], ...] = Field(
        (), description="The command-line arguments of each program"
    )
    largest_array: int = Field(50_000, ge=1, le=2_000_000, description="Larger arrays are not recorded")
    pictures: Literal["screen", "as_saved"] = Field(
        "screen", description="`as_saved` makes every saved image real and keeps its full size, slowly"
    )

    @property
    def max_hidden_runs(self) -> int:
        return max(self.hidden, self.most_hidden)


class EntrySpec(Strict):
    comment: str = Field(min_length=1, description="Shown to each student who gets the entry")
    deduction: float = Field(ge=0, description="The points that the entry costs")


class RubricItem(Strict):
    id: Annotated[str, BeforeValidator(str)] = Field(pattern=r"^\w[\w.-]*$")
    title: str
    points: float = Field(ge=0)
    check: AnyCheck | CallCheck | NotebookCheck | PytestCheck | SourceCheck = Field(discriminator="kind")
    written: WrittenAnswerSpec | None = None
    answered_in: Literal["code", "writing", "either"] | None = Field(
        None, description="By default `writing` for an item with a `written` block, and otherwise `code`"
    )
    partial_credit: dict[str, Annotated[float, Field(ge=0, le=1)]] = Field(
        {}, description="The share of the points that each named mistake earns"
    )
    visibility: Visibility = "after_published"
    model_answer: str | None = Field(None, description="Shown to TAs")
    extra_credit: bool = Field(False, description="The points are not part of the maximum")
    entries: dict[Annotated[str, BeforeValidator(str)], EntrySpec] = Field(
        {}, description="Comments with deductions that TAs apply in `grade review`, each under an id"
    )
    problem: int | None = Field(None, ge=0, description="The handout's problem, at which TAs' view opens")
    part: str | None = Field(None, pattern="^[a-h]$", description="The part of that problem")

    @model_validator(mode="after")
    def _validate_deductions(self) -> RubricItem:
        for entry_id, entry in self.entries.items():
            if entry.deduction > self.points:
                raise ValueError(f"entry {entry_id!r} deducts {entry.deduction:g} of {self.points:g} points")
        return self

    @property
    def in_code(self) -> bool:
        return self.answered_in in ("code", "either") or self.written is None

    @property
    def deciding_check(self) -> Check:
        """For a custom check, the one that it falls back on."""
        return getattr(self.check, "otherwise", None) or self.check

    @property
    def manual(self) -> bool:
        return self.check.kind == "manual"


class Verification(Strict):
    solution: str | None = Field(None, description="The model solution, if `solution` does not name it")
    samples: str | None = Field(None, description="A class of sample submissions")
    labels: str | None = Field(None, description="The verdicts that the samples must get")


class Rubric(Strict):
    title: str
    solution: str | None = Field(
        None, description="The model solution, a file or a directory. Items can name its variables"
    )
    reference: str | None = Field(
        None, description="The reference module: a Python file, or a package's directory"
    )
    parameters: dict[str, Any] = {}
    files: dict[str, RubricFile] = {"program": RubricFile(path="*", role="program")}
    data: tuple[str, ...] = Field((), description="Files that programs load by bare name")
    support: str | None = Field(
        None, description="A directory whose files every run gets beside the program, unchanged"
    )
    starter: str | None = Field(None, description="The directory that students start from")
    packages: tuple[str, ...] = Field(
        (), description="What the course installs beyond NumPy, SciPy and Matplotlib"
    )
    languages: tuple[Literal["python", "matlab"], ...] = Field(
        ("python",), description="With `matlab`, the Gradescope zip installs GNU Octave"
    )
    limits: RunLimits = RunLimits()
    runs: RunSettings = RunSettings()
    readings: dict[str, str] = Field(
        {}, description="The valid readings of the handout, each with its meaning"
    )
    mistakes: dict[str, str] = Field({}, description="The hint for each named mistake")
    items: tuple[RubricItem, ...] = Field(min_length=1)
    late: LatePolicy | None = Field(None, description="The penalty for late work")
    verify: Verification = Verification()

    @property
    def mistake_names(self) -> set[str]:
        """The rubric's mistakes, and those that the engine itself reports."""
        return {*self.mistakes, HARDCODED, "own-machine-path"}

    @property
    def notebook_test_files(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(i.check.path for i in self.items if isinstance(i.check, NotebookCheck)))

    @property
    def test_files(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(i.check.path for i in self.items if isinstance(i.check, PytestCheck)))

    @property
    def file_names(self) -> list[str]:
        """Without directories, and in lower case."""
        return [PurePosixPath(file.path).name.lower() for file in self.files.values()]

    @property
    def reads_images(self) -> bool:
        """Whether a check can read the content of an image that a program saves."""
        suffixes = (*IMAGE_SUFFIXES, ".pdf", ".svg")
        images = {name for name, file in self.files.items() if file.path.lower().endswith(suffixes)}
        checks = (item.deciding_check for item in self.items)
        if any(isinstance(check, FileCheck) and check.answer and check.file in images for check in checks):
            return True
        has_custom_code = any(item.check.kind in ("custom", "pytest") for item in self.items)
        return has_custom_code and not images.isdisjoint(self.get_file_names("output"))

    def get_submitted_paths(self, role: str, file_matches: Mapping[str, FileMatch]) -> list[str]:
        """Return the submitted paths that `file_matches` gives for the files with `role`."""
        return [path for name in self.get_file_names(role) for path in file_matches[name].paths]

    def get_file_names(self, role: str) -> list[str]:
        """Return the keys of `files` that have `role`."""
        return [name for name, file in self.files.items() if file.role == role]


def get_project_name(requirement: str) -> str:
    """`scikit-learn` for `Scikit_Learn>=1.4`."""
    return re.sub(r"[_.]", "-", re.split(r"[^\w.-]", requirement.strip())[0]).lower()
