"""The verdict when no value is the answer: absent work loses its points, and unidentified work is pending."""

import re
from itertools import chain
from typing import Any

import numpy as np

from autograder.matching.data_flow import RecordedValue, make_candidate
from autograder.matching.evidence import MAX_LINE_LENGTH, MAX_PRINTED_RESULT_SIZE, RunEvidence
from autograder.matching.query import QuestionScope
from autograder.matching.siblings import CONFLICT_MAGNITUDE_RATIO
from autograder.matching.statements import Statements
from autograder.model.candidate import Candidate
from autograder.model.verdict import Verdict, doubt, get_source_details, wrong
from autograder.trace.run import Array, Run, RunError, has_fraction

NO_RESULT = "No such result was found in what the program computes or prints."
UNIDENTIFIED = "The result could not be identified."
MAX_INSPECTED_NUMBERS = 2000
PARTIAL_MATCH_RTOL = 1e-3
PERCENTAGE_FACTORS = (1, 0.01)
MAX_ATTEMPT_DISTANCE = 0.5
"""An unlabelled array within this fraction of the answer's norm may be an attempt at it."""
_CODE_LINE = re.compile(r"\s*[^\s#%]")


def find_missing_input(question: QuestionScope, evidence: RunEvidence, expected: Array) -> Verdict | None:
    """Return the verdict on a run that adds nothing to the starter, or never reads the answer's data."""
    if evidence.matches_starter:
        return wrong(NO_RESULT, expected=expected)
    if not question.allows_literals and (names := question.list_unread_files()):
        return wrong(f"{NO_RESULT} It never reads {' or '.join(names)}.", expected=expected)
    return None


def judge_missing_result(
    statements: Statements, expected: Array, weak_match: Candidate | None = None, follows_error: bool = False
) -> Verdict:
    """Return the verdict on a run that states no answer. `weak_match` is correct, but proves nothing.

    If `follows_error`, any value may be the answer, computed from an incorrect earlier result.
    """
    if not weak_match and not statements.question.allows_literals and _is_absent(statements, follows_error):
        return wrong(NO_RESULT, expected=expected)
    candidate = weak_match or statements.find_nearest(
        statements.unidentified_reports or statements.unidentified_variables
    )
    if candidate is None:
        return doubt(UNIDENTIFIED, expected=expected)
    return doubt(
        UNIDENTIFIED, expected=expected, note="The nearest value is shown.", **get_source_details(candidate)
    )


def _is_absent(statements: Statements, follows_error: bool) -> bool:
    evidence, target = statements.evidence, statements.target
    if (
        not evidence.mentions_labels(statements.keywords)
        and evidence.has_other_answer(statements.keywords)
        and not _has_attempt(statements, follows_error)
    ):
        return True
    if statements.unidentified_reports:
        return False
    if evidence.computes_nothing or any(_may_prevent_result(x, statements) for x in evidence.run.problems):
        return True
    if target.size > MAX_PRINTED_RESULT_SIZE and has_fraction(target) and _lacks_array(statements):
        return True
    if not _reports_only_other_work(statements):
        return False
    if target.ndim > 1 or target.size > MAX_PRINTED_RESULT_SIZE:
        # A finished program may hold a large result in another form.
        return bool(evidence.run.problems) and not statements.unidentified_variables
    return not target.ndim or not (statements.unidentified_variables or _holds_entry(evidence.run, target))


def _lacks_array(statements: Statements) -> bool:
    """Return whether the run has no array that could be the long answer, in any shape or with any values."""
    evidence, target = statements.evidence, statements.target
    if np.iscomplexobj(target) or evidence.mentions_labels(statements.keywords) or evidence.run.files:
        return False
    length = max(target.shape)
    return all(
        length not in record.array.shape or evidence.is_input_data(make_candidate(record))
        for record in evidence.run.distinct_arrays
    ) and not _holds_entry(evidence.run, target.ravel()[:1])


def _has_attempt(statements: Statements, follows_error: bool) -> bool:
    """Return whether the run has a part of the answer, or an unidentified value that may be meant for it."""
    target, reports = statements.target, statements.unidentified_reports
    if not has_fraction(target):
        return True  # A choice or a count can be read from a table or a plot.
    if not target.ndim:
        values = [
            candidate.values for candidate in reports if not statements.evidence.flow.is_in_series(candidate)
        ]
        ratios = np.abs(np.outer(values, PERCENTAGE_FACTORS if abs(target) <= 1 else [1]) / target)
        is_near = np.abs(np.log(ratios)) < np.log(CONFLICT_MAGNITUDE_RATIO)
        return bool(is_near.any() or (follows_error and values))
    distances = (
        np.linalg.norm(candidate.values - target) for candidate in reports + statements.unidentified_variables
    )
    is_near = min(distances, default=np.inf) < MAX_ATTEMPT_DISTANCE * np.linalg.norm(target)
    return bool(is_near or follows_error) or _holds_entry(statements.evidence.run, target)


def _may_prevent_result(error: RunError, statements: Statements) -> bool:
    """Return whether `error` is on a line that names the answer, or left later code unexecuted."""
    run = statements.evidence.run
    lines = run.sources.get(error.file, "").split("\n")
    if not 0 < error.line <= len(lines):
        return True
    if statements.keywords.is_labelled(lines[error.line - 1][:MAX_LINE_LENGTH]):
        return True
    events = chain[Any](run.numbers, run.arrays, run.lines, run.panels, run.problems)
    last_line = max(event.line for event in events if event.file == error.file)
    return any(map(_CODE_LINE.match, lines[last_line:]))


def _reports_only_other_work(statements: Statements) -> bool:
    """Return whether the run plots or prints only what cannot stand for the answer, and saves no array."""
    evidence, run, flow = statements.evidence, statements.evidence.run, statements.evidence.flow
    records = chain[RecordedValue](run.numbers, run.arrays, run.complex_values)
    if len(run.printed.values) > MAX_INSPECTED_NUMBERS or any(record.role == "saved" for record in records):
        return False
    printed = map(evidence.get_printed_number, range(len(run.printed.values)))
    computed = [x for x in printed if statements.is_admissible(x) and not flow.is_library_output(x)]
    if not computed:
        return bool(run.panels) and not statements.unidentified_variables
    return all(
        flow.is_part_of_array(number)
        or _is_count(number, statements)
        or evidence.is_attributed(number, statements.keywords)
        for number in computed
    )


def _is_count(number: Candidate, statements: Statements) -> bool:
    """Return whether `number` is an integer without the item's labels, while the answer is a fraction."""
    is_integer = number.precision == 0.5 and not number.values % 1
    return bool(is_integer and has_fraction(statements.target) and not statements.is_labelled(number))


def _holds_entry(run: Run, target: Array) -> bool:
    """Return whether `run` holds an entry of `target`, up to its sign, as one part of the answer."""
    arrays = (record.array.ravel() for record in run.distinct_arrays if record.array.size <= 2 * target.size)
    magnitudes = np.sort(np.abs(np.concatenate([run.scalars, *arrays])))
    entries = np.abs(target[target != 0])
    low, high = (magnitudes.searchsorted(entries * (1 + sign * PARTIAL_MATCH_RTOL)) for sign in (-1, 1))
    return bool((low < high).any())
