"""The `submission` fixture, through which an instructor's test accesses one student's work."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from autograder.checks.case import Case
from autograder.checks.remote.callbacks import CountedFunction
from autograder.model.verdict import CheckAborted, Verdict, doubt, right, wrong
from autograder.trace.run import Run

DEFAULT_REASONS = {"wrong": "A test of this item fails.", "doubt": "A TA will grade this."}


class SubmissionUnderTest:
    def __init__(self, case: Case, test: str) -> None:
        self.case = case
        self.call = case.call
        self.handed_in = case.handed_in
        self.noted_verdict = right()
        self._test_id = test

    @property
    def program(self) -> Any:
        return self.case.program

    def set_time_limit(self, seconds: float) -> None:
        """Allow `seconds` of CPU time for each further call through `program`, in this test."""
        self.case.remote.set_time_limit(seconds)

    def count_calls(
        self, function: Callable[..., Any], limit: int | None = None, point_size: int | None = 1
    ) -> CountedFunction:
        """Return `function` with a `count` of its evaluations. See `CountedFunction`."""
        return CountedFunction(function, limit, point_size)

    @property
    def run(self) -> Run:
        return self.case.run

    @property
    def files(self) -> Mapping[str, bytes]:
        return dict(self.case.submission.files)

    @property
    def reference(self) -> Any:
        return self.case.inputs.reference

    @cached_property
    def rng(self) -> np.random.Generator:
        """A generator seeded from the secret and the test's id. Every student gets the same draws."""
        return np.random.default_rng(
            self.case.assignment.derive_seed(f"test {self._test_id}", self.case.run_index)
        )

    def raises(self, kind: type[Exception], function: str, /, *arguments: Any, **keywords: Any) -> bool:
        """Return True if the student's `function` raises `kind`, or a subclass, when called with the
        arguments.
        """
        try:
            self.call(function, *arguments, **keywords)
        except CheckAborted as aborted:
            if not aborted.raised:
                raise
            return kind.__name__ in aborted.raised
        return False

    def note(self, *, expected: Any = None, found: Any = None, file: str | None = None) -> None:
        """Record `expected`, `found` and `file` for staff, whatever the test's outcome."""
        self.noted_verdict = right(expected=expected, found=found, file=file)

    def fail(self, message: str = "", *, mistake: str | None = None, credit: float = 0.0) -> NoReturn:
        """Fail the item with the fraction `credit`. The student sees `message` and the hint of `mistake`."""
        self._abort_with(wrong(message, mistake=mistake, credit=credit))

    def refer(self, message: str) -> NoReturn:
        """Leave the item to a TA. The student sees `message`."""
        self._abort_with(doubt(message))

    def _abort_with(self, verdict: Verdict) -> NoReturn:
        """End the test with `verdict`.

        Once `rng` has been used, a computed message could contain a secret draw, so only a string literal
        is shown to the student.
        """
        is_literal = verdict.reason in sys._getframe(2).f_code.co_consts
        if verdict.reason and "rng" in vars(self) and not is_literal:
            verdict = replace(verdict, reason=DEFAULT_REASONS[verdict.outcome], note=verdict.reason)
        raise CheckAborted(verdict)
