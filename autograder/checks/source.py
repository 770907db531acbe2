"""Requires and forbids constructs in the program's source, such as loops or `np.polyfit`."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from autograder.checks.base import Check
from autograder.checks.case import Case
from autograder.model.verdict import Verdict, doubt, right, wrong
lazy from autograder.checks.source_usage import UnreadableSource, find_usage

type Construct = Annotated[str, Field(pattern=r"^[^\W\d][\w.]*$|^\.\w+$|^@$|^\*\*$")]


class SourceCheck(Check):
    kind: Literal["source"]
    function: str | None = Field(None, description="Read only this function or class, and the code it uses")
    forbid: tuple[Construct, ...] = Field((), description="Constructs that must not appear")
    require: tuple[Construct, ...] = Field((), description="Constructs that must all appear")
    only_if: str | None = Field(None, description="An earlier item that must pass for this one to count")
    hidden_runs: Literal[False] = False

    @model_validator(mode="after")
    def _validate_constructs(self) -> Self:
        if not self.forbid and not self.require:
            raise ValueError("a source check needs `forbid` or `require`")
        return self

    def list_functions(self) -> Iterator[tuple[str, str]]:
        return iter(())

    def list_earlier_items(self) -> Iterator[str]:
        return iter([self.only_if] if self.only_if else [])

    def judge(self, case: Case) -> Verdict:
        subject = self.function or "The program"
        try:
            usage = find_usage(case.submission.files, case.remote.launcher.list_programs(""), self.function)
        except UnreadableSource as error:
            return doubt(f"A TA will read the source, because {error}.")
        if usage is None:
            return wrong(f"{subject} is missing or empty.")
        for construct in self.forbid:
            if use := usage.find_construct(construct):
                verdict, verb = (wrong, "uses") if use.is_certain else (doubt, "may use")
                reason = f"{subject} {verb} `{construct}`, which is not allowed."
                return verdict(reason, file=use.file, line=use.line)
        missing = [name for name in self.require if not usage.find_construct(name)]
        if (use := usage.dynamic_use) and (missing or self.forbid):
            return doubt(
                f"A TA will read {subject}, which looks names up as it runs.", file=use.file, line=use.line
            )
        if missing:
            return wrong(f"{subject} must use `{missing[0]}`.")
        if self.only_if and (outcome := case.verdict(self.only_if).outcome) != "right":
            return Verdict(outcome, f"This counts only if the item {self.only_if} passes.")
        return right()
