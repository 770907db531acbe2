"""The program finishes within its limits."""

from typing import Literal

from autograder.checks.base import Check
from autograder.checks.case import Case
from autograder.model.verdict import Verdict, right, wrong


class RunsCheck(Check):
    kind: Literal["runs"]

    def judge(self, case: Case) -> Verdict:
        run = case.run
        if run.problems:
            first = run.problems[0]
            return wrong(" ".join(map(run.format_error, run.problems[:3])), file=first.file, line=first.line)
        if run.mapped_paths:
            file, line = run.mapped_paths[0]
            location = run.format_location(file, line)
            reason = f"{location} uses a path that exists only on your machine. Use relative paths."
            return wrong(reason, mistake="own-machine-path", credit=0.5, file=file, line=line)
        return right()
