"""Finds printed numbers that contradict the bound values of scalar steps."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from autograder.graph.binding import Binding, BoundValue
from autograder.matching.evidence import RunEvidence, is_printed_as_result
from autograder.matching.labels import Phrases, find_last_keyword
from autograder.model.candidate import Candidate

MAX_PRINTED_NUMBERS = 2000


class Conflict(NamedTuple):
    printed: Candidate
    element: BoundValue
    """The value that the words beside `printed` announce."""


def find_conflict(binding: Binding, evidence: RunEvidence, labels: Mapping[str, Phrases]) -> Conflict | None:
    """Return a printed number that contradicts a step in `labels`, which gives the words for each step."""
    count = len(evidence.run.printed.values)
    printed = [
        evidence.get_printed_number(index) for index in range(max(count - MAX_PRINTED_NUMBERS, 0), count)
    ]
    bound = np.array(
        [option.value for option in binding.hypothesis.values() if option and isinstance(option.value, float)]
    )
    unexplained = [
        candidate
        for candidate in printed
        if is_printed_as_result(candidate) and not _count_roundings(candidate, bound)
    ]
    conflicts = (
        conflict
        for name in labels
        for conflict in _iterate_conflicts(binding, name, bound, unexplained, labels)
    )
    return next(conflicts, None)


def _iterate_conflicts(
    binding: Binding,
    name: str,
    bound: np.ndarray,
    unexplained: Sequence[Candidate],
    labels: Mapping[str, Phrases],
) -> Iterator[Conflict]:
    elements = binding.get_elements(name)
    unprinted_count = 0
    for index, element in enumerate(elements):
        own = [candidate for candidate in element.reported if candidate.channel == "printed"]
        unprinted_count += not own
        named_steps = [_list_named_steps(candidate, labels) for candidate in own]
        is_misnamed = own and all(len(names) == 1 and name not in names for names in named_steps)
        # With few digits, the number under the other step's words may be that step's own value.
        if is_misnamed and all(_count_roundings(candidate, bound) == 1 for candidate in own):
            announced = binding.get_elements(named_steps[0][0])
            yield Conflict(own[0], announced[min(index, len(announced) - 1)])
        # A label with digits, such as a loop value, identifies one element.
        if own and (len(elements) == 1 or any(map(str.isdigit, own[-1].label))):
            later = (
                candidate
                for candidate in unexplained
                if candidate.order > own[-1].order and candidate.line != own[-1].line
            )
            yield from (
                Conflict(candidate, element) for candidate in later if candidate.label == own[-1].label
            )
    claims = [candidate for candidate in unexplained if _list_named_steps(candidate, labels) == [name]]
    if unprinted_count == len(elements) <= len(claims):
        yield Conflict(claims[0], elements[0])


def _list_named_steps(candidate: Candidate, labels: Mapping[str, Phrases]) -> list[str]:
    """Return the steps that the words since the previous result on the line of `candidate` name."""
    words = candidate.label.rpartition("#")[2]
    return [name for name, phrases in labels.items() if find_last_keyword(words, phrases)]


def _count_roundings(candidate: Candidate, values: np.ndarray) -> int:
    """Return how many of `values` give `candidate` when they are rounded to its digits."""
    tolerance = 1.01 * candidate.precision + 1e-6 * np.abs(values)
    return int(np.count_nonzero(np.abs(values - candidate.values) <= tolerance))
