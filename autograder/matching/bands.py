"""The rules of evidence for a random result, which is known only to lie in a band."""

import numpy as np

from autograder.matching.absence import find_missing_input, judge_missing_result
from autograder.matching.evidence import RunEvidence, is_plausible_result, is_printed_as_result
from autograder.matching.feedback import describe_answer
from autograder.matching.query import QuestionScope
from autograder.matching.resolve import CONFLICT, UNCLEAR
from autograder.matching.statements import Statements
from autograder.model.answer import NamedValues
from autograder.model.candidate import Candidate
from autograder.model.verdict import Verdict, doubt, get_source_details, right, wrong
from autograder.trace.run import Array

OUTSIDE_BAND = "The value is outside the range that right solutions give."


def resolve_band(question: QuestionScope, evidence: RunEvidence, bands: NamedValues) -> Verdict:
    """Return the verdict on the number that `question` asks for. `bands` has the ends for each reading."""
    expected = bands[0][1]

    def list_readings(candidate: Candidate) -> list[str | None]:
        margin = candidate.precision
        return [name for name, (low, high) in bands if low - margin <= candidate.values <= high + margin]

    if verdict := find_missing_input(question, evidence, expected):
        return verdict
    # The end that is further from zero gives the magnitude of a plausible result.
    target = np.asarray(max(expected, key=abs))
    statements = Statements(evidence, question, target)
    labelled = _list_labelled(statements)
    stated = labelled or _list_unlabelled(statements)
    if not stated:
        stated = labelled = _list_labelled(Statements(evidence, question, target, includes_literals=True))
    if not stated:
        return judge_missing_result(statements, expected)
    inside = list(filter(list_readings, stated))
    answer = inside[-1] if inside else stated[-1]
    details = {"expected": expected, **get_source_details(answer)}
    if not labelled and (not inside or len({float(candidate.values) for candidate in stated}) > 1):
        return doubt(UNCLEAR, **details)
    if not inside:
        return wrong(f"{OUTSIDE_BAND} {describe_answer(evidence, answer, None)}".strip(), **details)
    for other in stated:
        if other.order == answer.order and not is_plausible_result(other, target):
            continue  # An error estimate, as in the pair that `quad` returns.
        is_repeated = (other.label, other.line) == (answer.label, answer.line)
        is_conflict = other.order > answer.order and (
            is_repeated or not statements.is_other_quantity(other, answer)
        )
        if is_conflict or (
            other.order == answer.order and not list_readings(other) and _is_listed(other, answer)
        ):
            return doubt(CONFLICT, expected=expected, **get_source_details(other))
    return right(reading=list_readings(answer)[0], evidence=[answer], must_vary=True, **details)


def _is_listed(one: Candidate, other: Candidate) -> bool:
    """Return whether no word separates two numbers of one printed line."""
    return list(filter(str.isalpha, one.label)) == list(filter(str.isalpha, other.label))


def _list_labelled(statements: Statements) -> list[Candidate]:
    return [
        candidate
        for candidate in statements.reported
        if statements.keywords.is_announced(candidate.label)
        and is_printed_as_result(candidate)
        and statements.is_admissible(candidate)
        and not _belongs_to_sibling(statements, candidate)
    ]


def _belongs_to_sibling(statements: Statements, candidate: Candidate) -> bool:
    """Return whether `candidate` is nearer to the band of another item that has its label too."""
    answers = statements.evidence.rubric_answers
    distances = [
        (min(_measure_distance(float(candidate.values), band) for band in answer.bands), answer.keywords)
        for answer in answers
        if answer.bands
        and (answer.keywords is statements.keywords or answer.keywords.is_labelled(candidate.label))
    ]
    own_distance = next((distance for distance, keywords in distances if keywords is statements.keywords), 0)
    return any(distance < own_distance for distance, _ in distances)


def _measure_distance(value: float, band: Array) -> float:
    """Return how far `value` lies outside `band`, relative to its size and that of the nearer end."""
    nearest = float(np.clip(value, *band))
    return abs(value - nearest) / (abs(value) + abs(nearest)) if value != nearest else 0.0


def _list_unlabelled(statements: Statements) -> list[Candidate]:
    """Return the printed results that belong to no other item, or those whose variable has the label."""
    flow, reports = statements.evidence.flow, statements.unidentified_reports
    is_labelled = statements.keywords.is_labelled
    named = [c for c in reports if any(is_labelled(record.name) for record in flow.list_shown_records(c))]
    return named or reports
