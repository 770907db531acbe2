"""Checks that the submitted files have the handout's paths."""

from typing import ClassVar, Literal

from pydantic import Field

from autograder.checks.base import Check
from autograder.checks.case import Case
from autograder.model.verdict import Verdict, doubt, right, wrong


class LayoutCheck(Check):
    """Each file earns an equal share, or half of it under another name or in another directory."""

    needs_program: ClassVar[bool] = False
    kind: Literal["layout"]
    require: tuple[str, ...] = Field(min_length=1, description="Names from the rubric's `files`")

    def list_files(self) -> list[str]:
        return list(self.require)

    def judge(self, case: Case) -> Verdict:
        errors, lost_shares = [], 0.0
        for name in self.require:
            match, expected_path = case.file_matches[name], case.assignment.get_handout_path(name)
            if match.exact:
                continue
            submitted = " or ".join((match.paths or match.ambiguous_paths)[:3])
            if submitted and expected_path == "*":
                return doubt(f"A TA will check whether {submitted} holds the code.")
            if submitted:
                errors.append(f"{expected_path} was handed in as {submitted}.")
            else:
                errors.append(
                    "No program was found." if expected_path == "*" else f"{expected_path} is missing."
                )
            lost_shares += 0.5 if submitted else 1
        return wrong(" ".join(errors), credit=1 - lost_shares / len(self.require)) if errors else right()
