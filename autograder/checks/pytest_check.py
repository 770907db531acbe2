"""An instructor's own pytest file, or one test of it."""

from typing import Literal

from pydantic import Field

from autograder.checks.case import Case
from autograder.checks.function_check import FunctionCheck
from autograder.model.verdict import Verdict
lazy from autograder.checks.pytest_suite import get_suite


class PytestCheck(FunctionCheck):
    kind: Literal["pytest"]
    path: str = Field(description="The pytest file, relative to the rubric")
    test: str | None = Field(None, description="One test or class of it. By default all tests must pass")
    public: bool = Field(False, description="Put the file in the handout, for `grade check`")

    def judge_calls(self, case: Case) -> Verdict:
        suite = get_suite(case.inputs.reference, case.assignment.directory, case.assignment.test_files)
        return suite.judge(self.path, self.test, case)
