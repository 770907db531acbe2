"""A check written in the reference module, for work that must be recomputed on the student's own data."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from autograder.checks.array import ArrayCheck
from autograder.checks.base import Check
from autograder.checks.case import Case
from autograder.checks.covariance import CovarianceCheck
from autograder.checks.direction import DirectionCheck
from autograder.checks.eigenpairs import EigenpairsCheck
from autograder.checks.file import FileCheck
from autograder.checks.numbers import NumbersCheck
from autograder.checks.plot import PlotCheck
from autograder.checks.polynomial import PolynomialCheck
from autograder.checks.subspace import SubspaceCheck
from autograder.model.verdict import Verdict

AnyComparisonCheck = (
    ArrayCheck
    | CovarianceCheck
    | DirectionCheck
    | EigenpairsCheck
    | FileCheck
    | NumbersCheck
    | PlotCheck
    | PolynomialCheck
    | SubspaceCheck
)


class CustomCheck(Check):
    decides_own_step = True
    kind: Literal["custom"]
    function: str = Field(description="The reference function that takes a Case and returns a Verdict")
    answer: str | None = Field(
        None, description="A step or reference function whose result the answer key shows"
    )
    steps: tuple[str, ...] = Field((), description="The steps whose errors may cost points at this item")
    otherwise: AnyComparisonCheck | None = Field(
        None, discriminator="kind", description="The check that decides when the function returns None"
    )

    @property
    def compared_step(self) -> str | None:
        return self.otherwise.compared_step if self.otherwise else self.answer

    def list_functions(self) -> Iterator[tuple[str, str]]:
        yield from super().list_functions()
        yield from (("steps", name) for name in self.steps)
        yield from self.otherwise.list_functions() if self.otherwise else ()

    def list_earlier_items(self) -> Iterator[str]:
        return self.otherwise.list_earlier_items() if self.otherwise else iter(())

    def list_files(self) -> list[str]:
        return self.otherwise.list_files() if self.otherwise else []

    def judge(self, case: Case) -> Verdict:
        verdict = getattr(case.inputs.reference, self.function)(case)
        if verdict is None and self.otherwise:
            return self.otherwise.judge(case)
        if not isinstance(verdict, Verdict):
            raise TypeError(f"{self.function} returned {type(verdict).__name__}, not a Verdict")
        return verdict
