"""The values of a run that may state one item's answer, whether or not they are correct."""

import re
from functools import cached_property

import numpy as np

from autograder.matching.data_flow import get_values
from autograder.matching.evidence import RunEvidence, is_plausible_result
from autograder.matching.labels import find_last_keyword
from autograder.matching.query import QuestionScope
from autograder.matching.search import NEIGHBOURHOOD
from autograder.model.candidate import Candidate
from autograder.trace.run import Array

MIN_ALTERNATIVES = 2
"""A value among this many similar ones, with nothing to tell them apart, is a candidate and not an answer."""
MAX_COMPARED_ALTERNATIVES = 50
MAX_PRINT_DISTANCE = 4
"""Alternatives are among this many earlier and later prints of the same line."""
_QUOTING_WORDS = ("expect", "should", "handout", "reference", "textbook", "true", "target", "desired")
_TRAILING_NUMBERS = re.compile(r"(?:[\W\d_]|np\.float\d+|(?<=\d)e)*$")


class Statements:
    """`target` has the shape and magnitude of the answer. Literals count only if `includes_literals`."""

    def __init__(
        self, evidence: RunEvidence, question: QuestionScope, target: Array, includes_literals: bool = False
    ) -> None:
        self.evidence = evidence
        self.question = question
        self.keywords = question.keywords
        self.target = target
        self._includes_literals = includes_literals
        self._search = evidence.get_search(target.shape, np.iscomplexobj(target))

    @cached_property
    def reported(self) -> list[Candidate]:
        """The last printed and plotted values that have the answer's shape."""
        return list(self._search.list_candidates(reported=True))

    @cached_property
    def internal(self) -> list[Candidate]:
        """The last in-memory values that have the answer's shape."""
        return list(self._search.list_candidates(reported=False))

    @cached_property
    def labelled_reports(self) -> list[Candidate]:
        """The reported results under the item's labels that are no item's answer."""
        # A plot's caption does not make each of its coordinates a result.
        return self._filter_labelled([c for c in self.reported if c.channel != "plotted" or self.target.ndim])

    @cached_property
    def labelled_variables(self) -> list[Candidate]:
        """The in-memory results under the item's labels that are no item's answer."""
        labelled = filter(self._is_final_result, self._filter_labelled(self.internal))
        return [c for c in labelled if self.target.ndim or not self.evidence.flow.is_in_series(c)]

    def get_final_value(self, variable: Candidate) -> Candidate:
        """Return `variable` with the last number that its line assigns to it, as in a search for the best."""
        if (
            variable.channel != "assigned"
            or variable.values.ndim
            or self.evidence.flow.is_in_series(variable)
        ):
            return variable
        values, orders, _ = self.evidence.list_site_numbers(variable)
        return (
            variable._replace(values=values[-1]) if len(values) and orders[-1] > variable.order else variable
        )

    @cached_property
    def unidentified_reports(self) -> list[Candidate]:
        """The printed results that belong to no item, and have the answer's shape and magnitude."""
        return [
            candidate
            for candidate in self.reported
            if candidate.channel == "printed"
            and self.is_result(candidate)
            and not self.keywords.is_excluded(candidate.label)
            and not self.evidence.is_attributed(candidate, self.keywords)
            and not self.evidence.flow.is_part_of_array(candidate)
        ]

    @cached_property
    def unidentified_variables(self) -> list[Candidate]:
        """The variables that belong to no item, and have the answer's shape and magnitude."""
        return [
            c
            for c in filter(self.is_final_variable, self.internal)
            if not self.evidence.is_attributed(c, self.keywords)
        ]

    def is_final_variable(self, candidate: Candidate) -> bool:
        """Return whether `candidate` is a plausible result in a variable, and no step of an iteration."""
        is_variable = candidate.channel in ("assigned", "saved")
        return is_variable and self.is_result(candidate) and self._is_final_result(candidate)

    def is_labelled(self, candidate: Candidate) -> bool:
        """Return whether the words or the name of `candidate` announce the item's answer."""
        return self.keywords.is_labelled(candidate.label)

    def is_result(self, candidate: Candidate) -> bool:
        """Return whether `candidate` is admissible, and has the form and the magnitude of the answer."""
        is_plausible = is_plausible_result(candidate, self.target) and self.is_admissible(candidate)
        return is_plausible and not self.evidence.flow.is_library_output(candidate)

    def is_unrelated(self, candidate: Candidate) -> bool:
        """Return whether `candidate` comes from a program that reads only the data of other items."""
        return any(candidate.order in orders for orders in self.question.unrelated_orders)

    def is_admissible(self, candidate: Candidate) -> bool:
        """Return whether `candidate` is computed, or is a literal that the student gives as an answer."""
        if not self.evidence.flow.is_literal(candidate):
            return not self.is_unrelated(candidate)
        is_reported = candidate.channel in ("printed", "plotted", "saved", "shown")
        return (
            self._includes_literals
            and (is_reported or (candidate.channel == "assigned" and self.is_labelled(candidate)))
            and not find_last_keyword(candidate.label, _QUOTING_WORDS)
            and not self.evidence.is_in_starter_text(candidate)
        )

    def is_other_quantity(self, candidate: Candidate, answer: Candidate) -> bool:
        """Return whether data flow shows that `candidate` is not a second value for `answer`.

        It is the same formula on other parameters, or it comes with another item's answer that `answer` does
        not use, as the cost after training comes with the weights.
        """
        if self.evidence.flow.is_reevaluation(answer, candidate):
            return True
        own = {answer.values.tobytes(), candidate.values.tobytes()}
        return bool(self._list_used_answers(candidate) - self._list_used_answers(answer) - own)

    def is_one_of_several(self, candidate: Candidate) -> bool:
        """Return whether one source line gives `candidate` among similar numbers, none of them singled out.

        The first and the last value that a loop prints are singled out by their position.
        """
        if self.evidence.flow.is_intermediate(candidate):
            return True
        if candidate.values.ndim or candidate.channel == "plotted":
            return False
        values, orders, indices = self.evidence.list_site_numbers(candidate)
        distances = np.abs(values - candidate.values)
        is_similar = (distances <= NEIGHBOURHOOD * abs(candidate.values)) & (distances > candidate.precision)
        if len(orders) and candidate.order in (orders[0], orders[-1]):
            is_similar &= orders == candidate.order
        elif candidate.channel == "printed":
            # A function that prints one result may be called again by a later experiment.
            ranks = np.unique(orders, return_inverse=True)[1]
            is_similar &= (
                np.abs(ranks - np.unique(orders).searchsorted(candidate.order)) <= MAX_PRINT_DISTANCE
            )
        alternatives = set()
        for position in is_similar.nonzero()[0][-MAX_COMPARED_ALTERNATIVES:].tolist():
            other = candidate._replace(values=values[position], order=orders[position])
            if candidate.channel == "printed":
                other = self.evidence.get_printed_number(indices[position])
            if _has_same_label(candidate, other) and not self.evidence.is_answer_entry(other):
                alternatives.add(float(values[position]))
        return len(alternatives) >= MIN_ALTERNATIVES

    def find_nearest(self, candidates: list[Candidate]) -> Candidate | None:
        """Return the last of `candidates` among those that are nearest to the answer."""
        return min(reversed(candidates), key=lambda c: np.abs(c.values - self.target).max(), default=None)

    def _filter_labelled(self, candidates: list[Candidate]) -> list[Candidate]:
        return [
            candidate
            for candidate in candidates
            if self.keywords.is_announced(candidate.label)
            and self.is_result(candidate)
            and (not self.evidence.is_known(candidate) or self._shares_only_first_entry(candidate))
        ]

    def _shares_only_first_entry(self, printed: Candidate) -> bool:
        """Return whether `printed` is a whole array that starts like the answer, and is no item's answer."""
        if printed.channel != "printed" or printed.values.size == 1:
            return False
        if abs(printed.values.flat[0] - self.target.flat[0]) > printed.precision.flat[0] * (1 + 1e-9):
            return False
        shown = (get_values(record).ravel() for record in self.evidence.flow.list_shown_records(printed))
        return any(
            (np.abs(array - printed.values.ravel()) <= printed.precision.ravel() * (1 + 1e-9)).all()
            and not self.evidence.is_answer_array(array)
            for array in shown
            if array.size == printed.values.size
        )

    def _is_final_result(self, variable: Candidate) -> bool:
        """Return False for a counter, and for a step of an iteration, whose result is recorded after it."""
        is_counter = not variable.values.ndim and not variable.values.real % 1 and bool(self.target.real % 1)
        return not is_counter and not self.evidence.flow.is_one_of_many(variable)

    def _list_used_answers(self, candidate: Candidate) -> set[bytes]:
        """Return the arrays that answer an item, among the operands and results of what gave `candidate`."""
        flow = self.evidence.flow
        if (producer := flow.find_producer(candidate)) is None:
            return set()
        arrays = map(get_values, [*flow.list_operands(producer), *flow.list_neighbours(producer)])
        return {
            array.tobytes() for array in arrays if array.size > 1 and self.evidence.is_answer_array(array)
        }


def _has_same_label(one: Candidate, other: Candidate) -> bool:
    """The entries of one printed list differ only in the numbers before them."""
    if one.order != other.order:
        return one.label == other.label
    return _TRAILING_NUMBERS.sub("", one.label, 1) == _TRAILING_NUMBERS.sub("", other.label, 1)
