"""Several numbers that a program reports apart, in any order."""

from dataclasses import replace
from itertools import combinations
from typing import Any, Literal

import numpy as np
from pydantic import Field

from autograder.checks.array import ArrayCheck
from autograder.checks.case import Case
from autograder.checks.comparers import compare_entries, describe_array_difference, to_numbers
from autograder.graph.diagnosis import diagnose_value
from autograder.matching.candidates import MAX_LIST_LENGTH
from autograder.matching.labels import Keywords, Phrases, find_last_keyword
from autograder.matching.query import QuestionScope, RubricAnswer, ValueQuery
from autograder.model.candidate import Candidate
from autograder.model.verdict import Verdict
from autograder.trace.run import Array

MAY_BE_SWAPPED = "Two results may stand under each other's labels."
MAY_BE_SHARED = "Only a part of the result was found, and it may belong to another item."


class NumbersCheck(ArrayCheck):
    """Each number earns an equal share."""

    kind: Literal["numbers"]  # type: ignore[assignment]
    entry_labels: tuple[Phrases, ...] = Field(
        (), description="For each number, the words that tell it from the others"
    )

    def judge(self, case: Case) -> Verdict:
        expected = self.get_target(self.get_expected_values(case)[0][0][1])
        if self.entry_labels and len(self.entry_labels) != expected.size:
            raise ValueError(f"`entry_labels` has {len(self.entry_labels)} lists for {expected.size} numbers")
        question = case.build_question(self, self.keywords, self.answer)
        queries = (self._build_entry_query(question, expected, index) for index in range(expected.size))
        verdicts = [self.judge_query(case, query) for query in queries]
        verdict, found = case.combine_parts(self, verdicts), [verdict.found for verdict in verdicts]
        if verdict.outcome == "right" and not self.entry_labels and self._has_reversed_labels(verdicts):
            verdict = replace(verdict, outcome="doubt", reason=MAY_BE_SWAPPED, reading=None)
        is_incomplete = verdict.outcome == "wrong" and verdict.evidence and any(x is None for x in found)
        if is_incomplete and _are_shared(verdict.evidence, question):
            verdict = replace(verdict, outcome="doubt", reason=MAY_BE_SHARED, mistake=None)
        return replace(verdict, expected=expected, found=found if any(x is not None for x in found) else None)

    def _has_reversed_labels(self, verdicts: list[Verdict]) -> bool:
        """Return whether the words that tell two entries apart stand in `labels` in the opposite order."""
        indices = [
            {
                i
                for i, phrase in enumerate(self.labels)
                for c in v.evidence
                if find_last_keyword(c.label, (phrase,))
            }
            for v in verdicts
        ]
        return any(
            one - other and other - one and max(other - one) < min(one - other)
            for one, other in combinations(indices, 2)
        )

    def _build_entry_query(self, question: QuestionScope, target: Array, index: int) -> ValueQuery:
        def get_entry(expected: Any) -> Array:
            return to_numbers(np.ravel(expected)[index])

        if self.entry_labels:
            entries = [self._build_entry_answer(target, other) for other in range(target.size)]
            own = entries.pop(index)
            question = replace(question, entry_keywords=own.keywords, list_other_answers=lambda: entries)
        return ValueQuery(
            question,
            get_entry,
            lambda expected, values, errors: compare_entries(
                get_entry(expected), values, errors, self.tolerance
            ),
            lambda expected, values: describe_array_difference(get_entry(expected), values, self.tolerance),
            lambda expected, found: diagnose_value(found.values, get_entry(expected), found.precision),
        )

    def _build_entry_answer(self, target: Array, index: int) -> RubricAnswer:
        others = self.entry_labels[:index] + self.entry_labels[index + 1 :]
        keywords = Keywords(self.entry_labels[index], unless=sum(others, ()))
        return RubricAnswer(keywords, [np.asarray(target.flat[index])], self.rtol, self.atol)


def _are_shared(candidates: list[Candidate], question: QuestionScope) -> bool:
    """Return whether each of `candidates` is also an entry of the answer of another item."""
    others = (target for answer in question.list_other_answers() for target in answer.targets)
    entries = np.concatenate([[], *(target.ravel() for target in others if target.size <= MAX_LIST_LENGTH)])
    return all(
        np.isclose(entries, candidate.values, rtol=1e-9, atol=candidate.precision).any()
        for candidate in candidates
    )
