"""The two base classes of checks."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

from pydantic import Field

from autograder.checks.case import Case
from autograder.checks.comparers import Tolerance
from autograder.graph.findings import judge_unconfirmed
from autograder.matching.labels import Keywords, Phrases
from autograder.matching.search import is_unchanged_in_run
from autograder.model.answer import Inputs, NamedValues
from autograder.model.strict import Strict
from autograder.model.verdict import CheckAborted, Verdict


class Check(Strict):
    needs_program: ClassVar[bool] = True
    decides_own_step: ClassVar[bool] = False
    """Whether the verdict on `compared_step` is final, so that only earlier steps add errors to it."""
    required_hidden_runs: ClassVar[int] = 0
    """The most hidden runs that the check itself requests. A rubric that allows fewer is rejected."""
    hidden_runs: bool = True
    """Whether a correct verdict must also hold on hidden inputs."""

    @property
    def compared_step(self) -> str | None:
        """The step or function whose reported value the check compares, if any."""
        return None

    def judge(self, case: Case) -> Verdict:
        raise NotImplementedError

    def list_functions(self) -> Iterator[tuple[str, str]]:
        """Yield each key that names a function of the reference module, with that name."""
        for key in ("answer", "function", "carried"):
            if name := getattr(self, key, None):
                yield key, name

    def list_earlier_items(self) -> Iterator[str]:
        """Yield the ids of the items whose verdicts this check reads."""
        return iter(())

    def list_files(self) -> list[str]:
        """Return the keys of the rubric's `files` that this check names."""
        return []

    def summarize_answer(self, expected: Any) -> Any:
        """Return the reference's result `expected` as the answer key shows it."""
        return expected


class ComparisonCheck(Check):
    """A check that compares a run with the result of the reference function `answer`."""

    answer: str = Field(description="The step or reference function that gives the right value")
    rtol: float = Field(1e-6, ge=0)
    atol: float = Field(1e-12, ge=0)
    labels: Phrases = Field((), description="Words beside the answer; `a + b` needs both")
    unless: Phrases = Field((), description="Words that announce something else")
    about: Phrases = Field((), description="Words that name this question, where items share labels")
    not_about: Phrases = Field((), description="Words that name those other questions")
    follows: dict[str, tuple[str, ...]] = Field(
        {}, description="Earlier items, each with the mistakes that cost points there and so not here"
    )
    carried: str | None = Field(
        None,
        description="The reference function that gives an Answer from the student's wrong earlier results",
    )

    @property
    def compared_step(self) -> str:
        return self.answer

    @cached_property
    def tolerance(self) -> Tolerance:
        return Tolerance(self.rtol, self.atol)

    @cached_property
    def keywords(self) -> Keywords:
        return Keywords(self.labels, self.unless, self.about, self.not_about)

    def list_earlier_items(self) -> Iterator[str]:
        return iter(self.follows)

    def get_expected_values(self, case: Case) -> tuple[NamedValues, NamedValues]:
        """Return the correct and the mistaken values for `case`, with earlier errors carried forward."""
        earlier = {item: case.verdict(item) for item in self.follows}
        evidence = [candidate for verdict in earlier.values() for candidate in verdict.evidence]
        # Values that the inputs do not change are hardcoded, and nothing follows from them.
        if self.carried and case.hidden and is_unchanged_in_run(case.visible.run, evidence):
            earlier = {item: replace(verdict, evidence=[]) for item, verdict in earlier.items()}
        binding = case.binding
        correct, mistaken = binding.get_expected_values(self.answer)
        if not correct:
            raise CheckAborted(judge_unconfirmed(binding, binding.get_elements(self.answer)[0]))
        return self._apply_earlier_verdicts(case.inputs, earlier, correct, mistaken)

    def carry_errors(self, inputs: Inputs, earlier: Mapping[str, Verdict]) -> tuple[NamedValues, NamedValues]:
        """Return the correct and the mistaken values for an answer that is not computed in a run."""
        mistaken = inputs.get_answer(self.answer).get_mistaken_values()
        return self._apply_earlier_verdicts(inputs, earlier, inputs.get_correct_values(self.answer), mistaken)

    def _apply_earlier_verdicts(
        self, inputs: Inputs, earlier: Mapping[str, Verdict], correct: NamedValues, mistaken: NamedValues
    ) -> tuple[NamedValues, NamedValues]:
        """Apply `follows` and `carried`. A mistake that is penalized in `earlier` is correct here."""
        penalized = {v.mistake for item, v in earlier.items() if v.mistake in self.follows[item]}
        correct += [(None, value) for name, value in mistaken if name in penalized]
        mistaken = [(name, value) for name, value in mistaken if name not in penalized]
        student_values = {item: v.evidence for item, v in earlier.items() if v.outcome == "wrong"}
        if self.carried and any(student_values.values()):
            answer = getattr(inputs.reference, self.carried)(inputs, student_values)
            correct += answer.get_correct_values(inputs.readings)
            mistaken += answer.get_mistaken_values()
        return correct, mistaken

    def follows_error(self, case: Case) -> bool:
        """Return whether an item in `follows` is not correct on `case`."""
        return any(case.verdict(item).outcome != "right" for item in self.follows)
