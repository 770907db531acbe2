"""The base of the checks that call the student's functions."""

from collections.abc import Iterator
from dataclasses import replace

from pydantic import Field

from autograder.checks.base import Check
from autograder.checks.case import Case
from autograder.model.verdict import Verdict


class FunctionCheck(Check):
    follows: dict[str, tuple[str, ...]] = Field(
        {}, description="Earlier items, each with the mistakes that cost points there and so not here"
    )

    def __hash__(self) -> int:
        """A check is the key of its cached calls, and `follows` is not hashable."""
        return hash(self.model_dump_json())

    def list_earlier_items(self) -> Iterator[str]:
        return iter(self.follows)

    def judge(self, case: Case) -> Verdict:
        verdict = self.judge_calls(case)
        earlier = (item for item, mistakes in self.follows.items() if verdict.mistake in mistakes)
        if verdict.outcome == "wrong" and any(case.verdict(x).mistake == verdict.mistake for x in earlier):
            return replace(verdict, outcome="right", reason="", mistake=None, credit=0.0)
        return verdict

    def judge_calls(self, case: Case) -> Verdict:
        """Return the verdict on the student's functions, whatever earlier items have deducted."""
        raise NotImplementedError
