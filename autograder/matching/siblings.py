"""Rules for items that share their labels, and that only `about` and `not_about` tell apart."""

from collections.abc import Callable, Iterator

import numpy as np

from autograder.matching.evidence import is_precise, is_printed_as_result
from autograder.matching.query import RubricAnswer
from autograder.matching.statements import Statements
from autograder.model.candidate import Candidate

type IsCorrect = Callable[[Candidate], bool]

MAX_REPLIES = 500
REPLY_MAGNITUDE_RATIO = 10
CONFLICT_MAGNITUDE_RATIO = 3


def find_incorrect_replies(statements: Statements, is_correct: IsCorrect) -> list[Candidate]:
    """Return what is printed under `about`, if none of it is correct and no correct value follows."""
    replies: list[Candidate] = []
    for candidate in _list_numbers_backwards(statements, REPLY_MAGNITUDE_RATIO):
        is_addressed = statements.keywords.is_addressed(candidate.label)
        if is_correct(candidate):
            if is_addressed or not replies:
                return []
        elif is_addressed and statements.is_result(candidate):
            is_reply = statements.is_labelled(candidate) or statements.evidence.is_known(candidate)
            replies += [candidate] if is_reply else []
    return replies[::-1]


def find_later_conflict(statements: Statements, is_correct: IsCorrect) -> Candidate | None:
    """Return a labelled result of no item, printed after a correct value that names no question."""
    conflict = None
    for candidate in _list_numbers_backwards(statements, CONFLICT_MAGNITUDE_RATIO):
        if is_correct(candidate):
            if statements.keywords.is_addressed(candidate.label) or not conflict:
                return None
        elif statements.is_labelled(candidate) and is_printed_as_result(candidate):
            conflict = conflict or (None if statements.evidence.is_known(candidate) else candidate)
    return conflict


def is_out_of_order(statements: Statements, is_correct: IsCorrect, names: list[str]) -> bool:
    """Return whether only its position could tie a correct value to the item, and the position does not fit.

    `names` are the labels of all correct matches. The position must follow the order of the rubric's items.
    """
    keywords, evidence = statements.keywords, statements.evidence
    own = list(filter(is_correct, _list_numbers_backwards(statements, REPLY_MAGNITUDE_RATIO)))
    names = [*names, *(candidate.label for candidate in own)]
    siblings = [answer for answer in evidence.rubric_answers if answer.keywords.about]
    index = next((i for i, answer in enumerate(siblings) if answer.keywords is keywords), None)
    if not own or index is None or any(map(keywords.is_addressed, names)):
        return False
    labels = list(filter(keywords.is_labelled, names))
    own_positions = _find_positions(statements, siblings[index])
    for other_index, other in enumerate(siblings):
        if labels and not all(map(other.keywords.is_labelled, labels)):
            continue
        positions = _find_positions(statements, other)
        earlier, later = (positions, own_positions) if other_index < index else (own_positions, positions)
        if earlier and later and earlier[0] > later[-1]:
            return True
    return False


def _find_positions(statements: Statements, answer: RubricAnswer) -> list[int]:
    """Return the indices of the printed numbers that equal `answer`, in ascending order."""
    evidence, printed = statements.evidence, statements.evidence.run.printed
    is_equal = np.zeros(len(printed.values), bool)
    for target in answer.targets:
        if not target.ndim:
            margin = answer.atol + answer.rtol * abs(target)
            is_equal |= np.abs(printed.values - target) <= margin + printed.precision
    indices = is_equal.nonzero()[0][-MAX_REPLIES:].tolist()
    return [index for index in indices if is_precise(evidence.get_printed_number(index))]


def _list_numbers_backwards(statements: Statements, ratio: float) -> Iterator[Candidate]:
    """Yield the printed numbers within `ratio` of the answer's size that `unless` does not exclude."""
    size, values = np.abs(statements.target), np.abs(statements.evidence.run.printed.values)
    if statements.keywords.about and not size.ndim:
        indices = np.flatnonzero((size / ratio <= values) & (values <= size * ratio))
        for index in indices[::-1][:MAX_REPLIES].tolist():
            candidate = statements.evidence.get_headed_number(index)
            if not statements.keywords.is_excluded(candidate.label) and statements.is_admissible(candidate):
                yield candidate
