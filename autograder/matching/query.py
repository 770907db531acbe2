"""What to look for in a run, and how to recognize it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from autograder.matching.labels import Keywords
from autograder.matching.search import Mask
from autograder.model.answer import NamedValues
from autograder.model.candidate import Candidate
from autograder.trace.run import Array


class RubricAnswer(NamedTuple):
    """How to recognize the answer of one item of the rubric, while another item is judged."""

    keywords: Keywords
    targets: list[Array]
    """Its correct values."""
    rtol: float = 0.0
    atol: float = 0.0
    bands: Sequence[Array] = ()
    """For a random result, the two ends of each range in which correct values lie."""

    def is_in_band(self, candidate: Candidate) -> bool:
        """Return whether `candidate` is one number within one of `bands`."""
        return not candidate.values.ndim and any(low <= candidate.values <= high for low, high in self.bands)

    def matches_candidate(self, candidate: Candidate) -> bool:
        """Return whether `candidate` has the entries of one of `targets`."""
        values, errors = candidate.values.ravel(), candidate.precision.ravel()
        return any(
            (np.abs(values - target.ravel()) <= errors + self.atol + self.rtol * np.abs(target.ravel())).all()
            for target in self.targets
            if target.size == values.size
        )


@dataclass(frozen=True)
class QuestionScope:
    """What an item asks for, whichever way its answer is compared."""

    keywords: Keywords
    allows_literals: bool = False
    """Whether the answer may be worked out on paper and typed in."""
    list_unread_files: Callable[[], list[str]] = list
    """Gives the data files that the answer depends on, if the run has read none of them."""
    unrelated_orders: Sequence[range] = ()
    """The sequence numbers of the programs that read only the data of other items."""
    list_other_answers: Callable[[], list[RubricAnswer]] = list
    """Gives the answers with which this one may have exchanged its label."""
    visible_evidence: Sequence[Candidate] = ()
    """In a hidden run, the values that gave the correct answer in the visible one."""
    must_report: bool = False
    """Whether a correct value earns nothing while it is only in memory."""
    entry_keywords: Keywords | None = None
    """For one of an item's several numbers, the words that tell it from `list_other_answers`."""


@dataclass(frozen=True)
class ValueQuery:
    question: QuestionScope
    get_target: Callable[[Any], Array]
    """Gives a result of the reference in the shape that a student's would have."""
    compare: Callable[[Any, Array, Array], Mask]
    """A comparer with its tolerance bound: (expected, stacked values, rounding errors) to a mask."""
    describe_difference: Callable[[Any, Array], str | None]
    """Gives a note for staff on (expected, values)."""
    diagnose: Callable[[Any, Candidate], str | None]
    """Gives a sentence for the student on how a candidate relates to the expected result."""

    def accepts(self, expected: Any, values: Array, rounding_errors: Array) -> bool:
        """Return whether one candidate's `values` equal `expected`."""
        has_shape = values.shape == self.get_target(expected).shape
        return has_shape and bool(self.compare(expected, values[None], rounding_errors[None])[0])

    def matches_any(self, expected: NamedValues, candidate: Candidate, margin: float = 0.0) -> bool:
        """Return whether `candidate` equals one of `expected`, with `margin` added to its rounding error."""
        return any(
            self.accepts(value, candidate.values, candidate.precision + margin) for _, value in expected
        )
