"""Judges written answers with the same comparisons as code, allowing for the digits shown."""

from functools import cached_property
from typing import Any

import numpy as np

from autograder import written
from autograder.checks.eigenpairs import EigenpairsCheck
from autograder.checks.value import ValueCheck
from autograder.grading.grader import SubmissionGrader
from autograder.intake import names
from autograder.matching.evidence import MAX_RELATIVE_ROUNDING
from autograder.matching.resolve import MAY_FOLLOW, NEAR_MISS
from autograder.model.candidate import Candidate
from autograder.model.verdict import Verdict, doubt, right, wrong
from autograder.rubric.model import RubricItem
from autograder.trace.run import VISIBLE, Array
from autograder.written import WrittenAnswer

INTERMEDIATE_ROUNDING_FACTOR = 4
"""A miss of up to this many times the precision shown may come from rounding along the way."""
_ANSWER_SUFFIXES = (*names.DOCUMENT_SUFFIXES, ".ipynb", ".md", ".txt")
_Forms = list[tuple[Array, Array]]
"""The ways to take an answer's values, each with its precision."""


class WrittenAnswerGrader:
    def __init__(self, grader: SubmissionGrader) -> None:
        self._grader = grader
        self._inputs = grader.assignment.get_inputs(VISIBLE)
        items = grader.assignment.rubric.items
        self._specs = {item.id: item.written for item in items if item.written}
        self._checks = {i.id: i.check for i in items if i.written and isinstance(i.check, ValueCheck)}

    @cached_property
    def _answers(self) -> dict[str, WrittenAnswer]:
        grader, files = self._grader, self._grader.submission.files
        documents = {}
        for name in {spec.file for spec in self._specs.values()}:
            for path in grader.file_matches[name].paths[:1]:
                documents[name] = path, written.extract_document(grader.cache.run, files[path])
        sheet = next(((path, files[path]) for path in grader.get_submitted_paths("answer_sheet")), None)
        if not documents and not sheet:
            return {}
        shapes = {item_id: self._get_target(check).shape for item_id, check in self._checks.items()}
        return written.find_answers(self._specs, shapes, documents, sheet)

    def _get_target(self, check: ValueCheck) -> Array:
        return check.get_target(self._inputs.get_correct_values(check.answer)[0][1])

    def is_conclusive(self, item: RubricItem) -> bool:
        """Return True if the written answer to `item` is identified with certainty, or is correct."""
        answer = self._answers.get(item.id)
        return answer is not None and (answer.is_certain or self.judge_item(item.id).outcome == "right")

    def judge_item(self, item_id: str) -> Verdict:
        check, answer = self._checks[item_id], self._answers.get(item_id)
        if answer is None:
            return self._judge_absent(item_id)
        details: dict[str, Any] = {"expected": self._get_target(check), "found": answer.values}
        details |= {
            "file": answer.source,
            "page": answer.page,
            "note": answer.text and f"Read as: {answer.text}",
        }
        # The reader of written answers parses real numbers only.
        if (answer.is_certain or answer.is_likely) and not np.iscomplexobj(details["expected"]):
            verdict = self._compare_answer(item_id, answer, details)
            if answer.is_certain or verdict.outcome == "right":
                return verdict
        return doubt(f"A TA will read this answer. {answer.review_reason}".strip(), **details)

    def _compare_answer(self, item_id: str, answer: WrittenAnswer, details: dict[str, Any]) -> Verdict:
        assert answer.values is not None and answer.precision is not None
        check, element = self._checks[item_id], self._specs[item_id].element
        details = details | {
            "evidence": [Candidate(answer.values, answer.precision, 0, "", 0, "", "written")]
        }
        forms = [(answer.values, answer.precision)]
        forms += [(answer.values.T, answer.precision.T)] if answer.transposable else []
        meant = forms[:1] if answer.oriented else forms

        def find_explanations(
            named: Any, widen: float = 1, add: float = 0, among: _Forms = meant
        ) -> list[str | None]:
            return [name for name, x in named if any(check.accepts(x, v, widen * p + add) for v, p in among)]

        earlier = {item: self.judge_item(item) for item in check.follows if item in self._checks}
        correct, mistaken = check.carry_errors(self._inputs, earlier)
        if element:
            correct = [*correct, *self._get_student_element(element.of, correct[0][1])]
        mistakes = find_explanations(mistaken)
        if readings := find_explanations(correct):
            exact = find_explanations(correct, widen=0)
            if not exact and (
                mistakes or answer.precision.max() > MAX_RELATIVE_ROUNDING * np.abs(answer.values).max()
            ):
                return doubt("Too few digits are shown to tell.", **details)
            if self._is_mispaired(check, answer):
                return doubt("The vectors are right, but numbered differently from their values.", **details)
            return right(reading=(exact or readings)[0], **details)
        if mistakes:
            return wrong(mistake=mistakes[0], **details)
        margin = NEAR_MISS * float(np.abs(answer.values).max()) if answer.precision.any() else 0
        margin = 0.5 if answer.whole else margin
        if find_explanations(correct, INTERMEDIATE_ROUNDING_FACTOR, margin, forms) or self._is_rescaled(
            check, forms
        ):
            return doubt("The answer is close to a right one; a TA will look at it.", **details)
        if any(verdict.outcome != "right" for verdict in earlier.values()):
            return doubt(MAY_FOLLOW, **details)
        return wrong("The final answer is not right.", **details)

    def _get_student_element(self, item_id: str, expected: Any) -> list[tuple[None, float]]:
        """The student's own entry that has the same rank as the right one."""
        student_answer, target = self._answers.get(item_id), np.sort(self._get_target(self._checks[item_id]))
        if student_answer is None or not student_answer.is_certain or student_answer.values is None:
            return []
        rank = int(np.argmin(np.abs(target - expected)))
        return (
            [(None, float(np.sort(student_answer.values)[rank]))]
            if np.isclose(target[rank], expected)
            else []
        )

    def _is_mispaired(self, check: ValueCheck, answer: WrittenAnswer) -> bool:
        assert answer.values is not None
        ordered = answer.numbered or answer.oriented
        if not (isinstance(check, EigenpairsCheck) and ordered and answer.values.ndim == 2):
            return False
        belongs = check.get_eigenvalues(self._inputs.get_correct_values(check.answer)[0][1], answer.values)
        partners = [self._answers.get(i) for i, other in self._checks.items() if other.answer == check.answer]
        return any(
            (np.diff(belongs[np.argsort(partner.values)]) < -1e-9).any()
            for partner in partners
            if partner and (partner.numbered or partner.page) and (partner.is_certain or partner.is_likely)
            if partner.values is not None and partner.values.ndim == 1
        )

    def _is_rescaled(self, check: ValueCheck, forms: _Forms) -> bool:
        """Right directions that are not of unit length: the scaling may stand outside the box."""
        if not isinstance(check, EigenpairsCheck) or forms[0][0].ndim != 2:
            return False
        expected = self._inputs.get_correct_values(check.answer)[0][1]
        lengths = [np.linalg.norm(values, axis=1, keepdims=True) + 1e-300 for values, _ in forms]
        return any(
            check.accepts(expected, v / n, INTERMEDIATE_ROUNDING_FACTOR * p / n)
            for (v, p), n in zip(forms, lengths, strict=True)
        )

    def _judge_absent(self, item_id: str) -> Verdict:
        grader, file = self._grader, self._specs[item_id].file
        expected = self._get_target(self._checks[item_id])
        taken = {path for match in grader.file_matches.values() for path in match.paths}
        others = [
            p for p in grader.submission.files if names.get_suffix(p) in _ANSWER_SUFFIXES and p not in taken
        ]
        # One PDF may hold several problems.
        others += grader.get_submitted_paths("document")
        if paths := [*grader.file_matches[file].paths, *grader.file_matches[file].ambiguous_paths, *others]:
            return doubt("A TA will read this answer.", expected=expected, file=paths[0])
        return wrong(f"{grader.assignment.get_handout_path(file)} was not handed in.", expected=expected)
