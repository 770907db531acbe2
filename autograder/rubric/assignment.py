"""A rubric with its reference module, data and secret: all that grading needs besides the submissions."""

import hmac
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from autograder.checks.value import ValueCheck
from autograder.intake import FileSpec
from autograder.matching.evidence import MAX_PRINTED_RESULT_SIZE
from autograder.model.answer import Inputs
from autograder.model.errors import UsageError
from autograder.rubric.data import parse_data, serialize_data
from autograder.rubric.jobs import RandomSeeds
from autograder.rubric.model import Rubric
from autograder.rubric.secret import load_secret
from autograder.rubric.solution import ModelSolution, SolutionInputs, SolutionResult
from autograder.trace.run import VISIBLE


@dataclass
class Assignment:
    path: Path
    rubric: Rubric
    reference: ModuleType
    parameters: Any
    data: Mapping[str, bytes]
    has_private_data: bool = False
    """Whether `data` came through --data, so that students must not learn its contents."""
    solution: ModelSolution | None = None
    """The model solution, if an `answer` names one of its variables."""
    _files_by_run: dict[int, Mapping[str, bytes]] = field(default_factory=dict, init=False)
    _inputs_by_run: dict[int, Inputs] = field(default_factory=dict, init=False)

    @cached_property
    def secret(self) -> bytes:
        return load_secret(self.path)

    @cached_property
    def file_specs(self) -> dict[str, FileSpec]:
        files = self.rubric.files
        return {
            name: FileSpec(file.path, file.role == "program", file.several, "matlab" in self.rubric.languages)
            for name, file in files.items()
        }

    @property
    def directory(self) -> Path:
        return self.path.parent

    @property
    def test_files(self) -> tuple[str, ...]:
        return self.rubric.test_files

    def get_handout_path(self, file: str) -> str:
        return self.rubric.files[file].path

    def get_known_numbers(self, run_index: int) -> list[float]:
        """Return the first few numbers of each short correct answer in the rubric."""
        comparing = (item.deciding_check for item in self.rubric.items)
        checks = [check for check in comparing if isinstance(check, ValueCheck)]
        inputs = self.get_inputs(run_index)
        targets = [
            c.get_target(x) for c in checks if c.answer for _, x in inputs.get_correct_values(c.answer)
        ]
        short = [target for target in targets if target.size <= MAX_PRINTED_RESULT_SIZE]
        return [
            number for target in short for number in target.flat[: target.size if target.size <= 4 else 1]
        ]

    @property
    def private_paths(self) -> list[Path]:
        """The paths that hold answers. The rubric may name one that programs could otherwise read."""
        rubric = self.rubric
        named = [".", rubric.reference, rubric.solution, *rubric.test_files]
        named += [*rubric.notebook_test_files, rubric.verify.solution, rubric.verify.samples]
        return [self.path.parent / path for path in named if path]

    def prepare_hidden_inputs(self) -> None:
        """Make the secret and the first hidden inputs, so that an error in either stops the class at once."""
        self.derive_seed("data", VISIBLE)
        hidden_inputs = self.get_inputs(VISIBLE + 1)
        if self.solution and self.rubric.runs.hidden:
            for expression in self.solution.expressions:
                hidden_inputs.get_answer(expression)

    def derive_seed(self, purpose: str, run_index: int) -> int:
        """Return a seed that depends on the secret and on no submission, which a student could reroll."""
        return int.from_bytes(
            hmac.digest(self.secret, f"{purpose} {run_index}".encode(), "sha256")[:7], "big"
        )

    def derive_random_seeds(self, run_index: int) -> RandomSeeds:
        """Return the seeds of a program's random generators in the run `run_index`."""
        salt = self.derive_seed("salt", run_index) if run_index > VISIBLE else None
        return RandomSeeds(self.derive_seed("entropy", run_index), salt)

    @property
    def has_hidden_data(self) -> bool:
        return hasattr(self.reference, "hidden_data")

    def get_data_files(self, run_index: int) -> Mapping[str, bytes]:
        if run_index <= VISIBLE or not self.has_hidden_data:
            return self.data
        if run_index not in self._files_by_run:
            rng = np.random.default_rng(self.derive_seed("data", run_index))
            hidden = self.reference.hidden_data(self.get_inputs(VISIBLE), rng)
            files = {name: serialize_data(name, x, self.data.get(name)) for name, x in hidden.items()}
            self._files_by_run[run_index] = {**self.data, **files}
        return self._files_by_run[run_index]

    def get_inputs(self, run_index: int) -> Inputs:
        if run_index < VISIBLE or not (self.has_hidden_data or self.solution):
            run_index = VISIBLE
        if run_index not in self._inputs_by_run:
            values = {name: parse_data(name, x) for name, x in self.get_data_files(run_index).items()}
            readings, run_solution = frozenset(self.rubric.readings), partial(self._run_solution, run_index)
            self._inputs_by_run[run_index] = SolutionInputs(
                self.reference, self.parameters, values, readings, run_solution
            )
        return self._inputs_by_run[run_index]

    def _run_solution(self, run_index: int) -> SolutionResult:
        assert self.solution is not None
        files = self.get_data_files(run_index)
        if run_index == VISIBLE or (files == self.data and not self.solution.visible_result.is_random):
            return self.solution.visible_result
        try:
            return self.solution.run(files, self.derive_random_seeds(run_index))
        except UsageError as error:
            raise UsageError(
                f"{self.path}: on hidden inputs, {error}. Make it work on other data of the same form, or "
                "define `hidden_data` in a reference module."
            ) from error
