"""The base of the checks that look for a value anywhere in a run."""

from dataclasses import replace
from typing import Any

from pydantic import Field

from autograder.checks.base import ComparisonCheck
from autograder.checks.case import Case
from autograder.checks.comparers import Comparer, to_numbers
from autograder.graph.diagnosis import diagnose_value
from autograder.matching.feedback import describe_unread_files
from autograder.matching.query import QuestionScope, RubricAnswer, ValueQuery
from autograder.matching.resolve import resolve_value
from autograder.matching.search import Mask
from autograder.model.answer import Inputs
from autograder.model.candidate import Candidate
from autograder.model.verdict import Verdict
from autograder.trace.run import Array


class ValueCheck(ComparisonCheck):
    """A subclass declares its rubric keys and picks a comparer. `matching` applies the rules of evidence."""

    must_report: bool = Field(False, description="A value that is only held in memory earns nothing")

    def get_comparer(self) -> Comparer:
        raise NotImplementedError

    def get_target(self, expected: Any) -> Array:
        """Return the reference's result `expected` in the shape that a student's would have."""
        return to_numbers(expected)

    def describe_difference(self, expected: Any, values: Array) -> str | None:
        """Return, for staff, how the incorrect `values` differ from `expected`."""
        return None

    def diagnose_candidate(self, expected: Any, candidate: Candidate) -> str | None:
        """Return, for the student, how the incorrect `candidate` relates to `expected`."""
        return diagnose_value(candidate.values, self.get_target(expected), candidate.precision)

    def summarize_answer(self, expected: Any) -> Array:
        return self.get_target(expected)

    def build_rubric_answer(self, inputs: Inputs) -> RubricAnswer:
        """Return what tells this check's answer on `inputs` from those of other items."""
        values = inputs.get_correct_values(self.answer) if self.answer else []
        return RubricAnswer(self.keywords, [self.get_target(x) for _, x in values], self.rtol, self.atol)

    def build_query(self, question: QuestionScope | None = None) -> ValueQuery:
        comparer, tolerance = self.get_comparer(), self.tolerance

        def compare(expected: Any, values: Array, rounding_errors: Array) -> Mask:
            return comparer(expected, values, rounding_errors, tolerance)

        question = question or QuestionScope(self.keywords)
        return ValueQuery(
            question, self.get_target, compare, self.describe_difference, self.diagnose_candidate
        )

    def accepts(self, expected: Any, values: Array, rounding_errors: Array) -> bool:
        """Return whether one candidate's `values` equal `expected`."""
        return self.build_query().accepts(expected, values, rounding_errors)

    def judge(self, case: Case) -> Verdict:
        return self.judge_query(case, self.build_query(case.build_question(self, self.keywords, self.answer)))

    def judge_query(self, case: Case, query: ValueQuery) -> Verdict:
        query = replace(query, question=replace(query.question, must_report=self.must_report))
        correct, mistaken = self.get_expected_values(case)
        starter_values = case.starter.inputs.get_correct_values(self.answer)
        verdict = resolve_value(
            query, case.evidence, correct, mistaken, starter_values, self.follows_error(case)
        )
        return self.require_data(case, query.question, verdict)

    def require_data(self, case: Case, question: QuestionScope, verdict: Verdict) -> Verdict:
        """Refer a correct `verdict` to a TA if its data is never read and no hidden run can test it."""
        is_tested = self.hidden_runs and hasattr(case.inputs.reference, "hidden_data")
        if verdict.outcome != "right" or is_tested or not (names := question.list_unread_files()):
            return verdict
        return replace(verdict, outcome="doubt", reason=describe_unread_files(names))
