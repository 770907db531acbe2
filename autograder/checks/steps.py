"""Steps of the reference that a program must compute, whether or not it reports them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from pydantic import Field, model_validator

from autograder.checks.base import Check
from autograder.checks.case import Case
from autograder.graph.binding import BoundValue
from autograder.graph.findings import judge_unconfirmed
from autograder.graph.records import to_array
from autograder.graph.report_conflicts import find_conflict
from autograder.matching.labels import Phrases
from autograder.matching.resolve import CONFLICT
from autograder.model.candidate import Candidate
from autograder.model.verdict import Verdict, doubt, get_source_details, right

INCOMPLETE_CREDIT = 0.5
"""The most that an item earns when some elements of its steps are missing."""


class StepsCheck(Check):
    kind: Literal["steps"]
    steps: tuple[str, ...] = Field(min_length=1, description="The steps that the program must compute")
    labels: dict[str, Phrases] = Field(
        {}, description="For each scalar step, the words beside its printed value"
    )

    @model_validator(mode="after")
    def _check_labelled_steps(self) -> StepsCheck:
        if unknown := sorted(self.labels.keys() - self.steps):
            raise ValueError(f"`labels` names `{unknown[0]}`, which is not in `steps`")
        return self

    def list_functions(self) -> Iterator[tuple[str, str]]:
        return (("steps", name) for name in self.steps)

    def judge(self, case: Case) -> Verdict:
        verdict = judge_steps(case, *self.steps)
        elements = (element for name in self.labels for element in case.binding.get_elements(name))
        # A value that is only printed may be hardcoded, which the hidden runs decide.
        if (
            verdict.outcome != "right"
            or not self.labels
            or not all(element.is_confirmed for element in elements)
        ):
            return verdict
        if not (conflict := find_conflict(case.binding, case.evidence, self.labels)):
            return verdict
        note = f"The number is printed as {conflict.element.node.description}."
        return doubt(
            CONFLICT, expected=conflict.element.value, note=note, **get_source_details(conflict.printed)
        )


def judge_steps(case: Case, *names: str) -> Verdict:
    """Return whether the run of `case` holds every element of the steps `names`, by any form.

    A step with an error counts as present. The grader deducts for the error afterwards, at one item.
    """
    binding = case.binding
    elements = [element for name in names for element in binding.get_elements(name)]
    printed = {element: _find_printed(case, element) for element in elements if not element.is_confirmed}
    if missing := [element for element, candidates in printed.items() if not candidates]:
        verdict = judge_unconfirmed(binding, missing[0])
        return replace(verdict, credit=INCOMPLETE_CREDIT * (1 - len(printed) / len(elements)))
    evidence = [
        candidate for element in elements for candidate in printed.get(element, element.reported)[-1:]
    ]
    source = next((element.source for element in elements if element.source), None)
    values = {name: [to_array(element.value) for element in binding.get_elements(name)] for name in names}
    return right(evidence=evidence, found=values, file=source and source.file, line=source and source.line)


def _find_printed(case: Case, element: BoundValue) -> Sequence[Candidate]:
    """Return the printed matches of a scalar `element` that the run does not hold in memory."""
    if not isinstance(element.value, float):
        return []
    step = element.node.step
    return case.evidence.get_search(()).find_number(element.value, step.rtol, step.atol).reported
