"""Finds a value that contradicts a correct one, so that a TA must decide which is the answer."""

from collections.abc import Iterable

import numpy as np

from autograder.matching.candidates import BAND_CENTRE
from autograder.matching.evidence import MAX_PRINTED_RESULT_SIZE
from autograder.matching.labels import has_words
from autograder.matching.siblings import CONFLICT_MAGNITUDE_RATIO, IsCorrect
from autograder.matching.statements import Statements
from autograder.model.candidate import Candidate
from autograder.trace.run import has_fraction

MAX_TRACED_CANDIDATES = 50


class Conflicts:
    """`is_correct` tells whether a candidate states the correct answer."""

    def __init__(self, statements: Statements, is_correct: IsCorrect) -> None:
        self._statements = statements
        self._is_correct = is_correct

    def find_repetition(self, answer: Candidate) -> Candidate | None:
        """Return a later value under the same words as the reported `answer`, printed by another line."""
        if answer.channel != "printed" or not has_words(answer.label):
            return None
        statements = self._statements
        repetitions = (
            other
            for other in statements.reported
            if other.order > answer.order and other.label == answer.label and other.line != answer.line
            if statements.is_result(other) and not statements.evidence.is_known(other)
        )
        return self._find_first(repetitions, answer)

    def find_labelled_print(self, answer: Candidate, is_disputed: bool = False) -> Candidate | None:
        """Return a value printed under the item's labels, though `answer` is not.

        Another item's answer, or a value of another magnitude, counts only if `is_disputed`: if `answer`
        stands under words that announce something else.
        """
        statements, size = self._statements, np.abs(answer.values).max()
        labelled = [
            other
            for other in statements.labelled_reports
            if size / CONFLICT_MAGNITUDE_RATIO
            <= np.abs(other.values).max()
            <= size * CONFLICT_MAGNITUDE_RATIO
        ]
        if is_disputed:
            labelled = list(filter(statements.is_result, filter(statements.is_labelled, statements.reported)))
            if not has_fraction(answer.values):  # A fraction is no second value for a count.
                labelled = [other for other in labelled if not has_fraction(other.values)]
        return self._find_first((other for other in labelled if other.channel == "printed"), answer)

    def find_replacement(self, answer: Candidate) -> Candidate | None:
        """Return a value that stands for the in-memory `answer`, which is never reported."""
        statements = self._statements
        flow = statements.evidence.flow
        others = [
            c
            for c in statements.labelled_reports
            if (c.channel == "printed" and not flow.spans_other_arrays(c)) or c.label == BAND_CENTRE
        ]
        later = [
            c for c in statements.labelled_variables if c.channel == "assigned" and c.order > answer.order
        ]
        if statements.is_labelled(answer):
            # A variable that is overwritten holds an abandoned attempt.
            later = [
                c for c in later if (c.file, c.label) == (answer.file, answer.label) and c.line > answer.line
            ]
            if answer.values.size > 1:
                # A later part of the program often reuses the name of an array.
                later = [c for c in later[-MAX_TRACED_CANDIDATES:] if flow.derives_from(c, answer)]
        return self._find_first(others + later, answer) or self._find_derived_print(answer)

    def _find_derived_print(self, answer: Candidate) -> Candidate | None:
        """Return a printed result of no item that the program computes from `answer`."""
        if answer.values.size > MAX_PRINTED_RESULT_SIZE:
            return None
        flow = self._statements.evidence.flow
        for other in self._statements.unidentified_reports[-MAX_TRACED_CANDIDATES:]:
            if not self._is_correct(other) and flow.derives_from(other, answer):
                return other
        return None

    def _find_first(self, candidates: Iterable[Candidate], answer: Candidate) -> Candidate | None:
        """Return the first of `candidates` that is incorrect and is not another quantity than `answer`."""
        for index, other in enumerate(other for other in candidates if not self._is_correct(other)):
            if index == MAX_TRACED_CANDIDATES or not self._statements.is_other_quantity(other, answer):
                return other
        return None
