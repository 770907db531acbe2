"""Work that a TA reads."""

from typing import ClassVar, Literal

from pydantic import Field

from autograder.checks.base import Check
from autograder.checks.case import Case
from autograder.model.verdict import Verdict, doubt


class ManualCheck(Check):
    needs_program: ClassVar[bool] = False
    kind: Literal["manual"]
    file: str | None = Field(None, description="The rubric's file that holds the work")
    answer: str | None = Field(None, description="A reference function whose result is shown to the TA")

    def list_files(self) -> list[str]:
        return [self.file] if self.file else []

    def judge(self, case: Case) -> Verdict:
        located = case.file_matches[self.file] if self.file else None
        paths = (located.paths or located.ambiguous_paths) if located else ()
        return doubt(
            "A TA grades this.",
            file=paths[0] if paths else None,
            expected=case.inputs.get_answer(self.answer).value if self.answer else None,
            note="No file was found for this item." if located and not paths else None,
        )
