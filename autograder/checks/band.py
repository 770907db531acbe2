"""A number that depends on draws which the grader cannot know."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from pydantic import Field

from autograder.checks.base import Check
from autograder.checks.case import Case
from autograder.matching.bands import resolve_band
from autograder.matching.labels import Keywords, Phrases
from autograder.matching.query import RubricAnswer
from autograder.model.answer import Inputs
from autograder.model.verdict import Verdict
from autograder.trace.run import Array


class BandCheck(Check):
    """Outside the band is wrong. Inside proves little, so it earns the points only with the `given` items."""

    kind: Literal["band"]
    answer: str = Field(description="The reference function that gives the results of simulated solutions")
    false_rejection: float = Field(gt=0, lt=0.5, description="How often a right result may fall outside")
    labels: Phrases = Field(min_length=1, description="Words beside the answer; `a + b` needs both")
    unless: Phrases = Field((), description="Words that announce something else")
    given: tuple[str, ...] = Field((), description="Earlier items that check the method exactly")

    @cached_property
    def keywords(self) -> Keywords:
        return Keywords(self.labels, self.unless)

    def list_earlier_items(self) -> Iterator[str]:
        return iter(self.given)

    def summarize_answer(self, results: Any) -> Array:
        """The band. A further result falls below the k-th smallest of n with probability k / (n + 1)."""
        ordered = np.sort(np.ravel(results))
        rank = int(self.false_rejection / 2 * (len(ordered) + 1))
        if rank < 1:
            raise ValueError(f"`false_rejection` needs at least {2 / self.false_rejection:.0f} results")
        return np.asarray(ordered[[rank - 1, -rank]], dtype=float)

    def build_rubric_answer(self, inputs: Inputs) -> RubricAnswer:
        """Return what tells this check's answer from those of other items."""
        results = inputs.get_correct_values(self.answer)
        return RubricAnswer(self.keywords, [], bands=[self.summarize_answer(values) for _, values in results])

    def judge(self, case: Case) -> Verdict:
        results = case.inputs.get_correct_values(self.answer)
        bands = [(name, self.summarize_answer(values)) for name, values in results]
        verdict = resolve_band(case.build_question(self, self.keywords, self.answer), case.evidence, bands)
        is_method_correct = self.given and all(case.verdict(item).outcome == "right" for item in self.given)
        if verdict.outcome == "right" and not is_method_correct:
            reason = "The value is plausible; a TA will check the method."
            return replace(verdict, outcome="doubt", reason=reason, reading=None)
        return verdict
