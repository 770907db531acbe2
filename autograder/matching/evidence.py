"""One run, indexed for the searches that all items of a rubric share."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from autograder.matching.candidates import MAX_LIST_LENGTH, Shape
from autograder.matching.data_flow import DataFlow, RecordedValue
from autograder.matching.labels import PART_LETTER, Keywords, find_last_keyword
from autograder.matching.query import RubricAnswer
from autograder.matching.search import Search, is_in_source
from autograder.model.candidate import Candidate
from autograder.trace.run import Array, Run

type Indices = NDArray[np.int_]
type _Sites = dict[tuple[str, int, str, str], list[tuple[float, int, int]]]
"""For each file, line, channel and variable: the value, order and printed index of its numbers."""

MAX_RELATIVE_ROUNDING = 0.02
"""A rounded answer must be known to this share of its size: two digits for most values."""
MAX_IDENTIFYING_RTOL = 1e-3
"""Within a wider tolerance, a value is an item's answer only under that item's labels."""
MAX_DATA_ROUNDING = 1e-5
MAX_MAGNITUDE_RATIO = 100
MAX_PRINTED_RESULT_SIZE = 16
MAX_LINE_LENGTH = 500
MIN_TELLING_COUNT = 5
_PARSING_FUNCTIONS = ("eval", "literal_eval", "loads", "fromstring", "loadtxt", "Decimal", "Fraction")
_ANNOUNCES_UNCERTAINTY = re.compile(r"(?:\+/?-|±|\\pm)[\s$]*$")
_ANNOUNCES_RESULT = re.compile(r"(?:[:=≈]|->|\bis|\bare)[\s\[(]*(?:array[\[(]+)?$")


class RunEvidence:
    """`get_known_numbers` gives the numbers that answer some item, and `get_rubric_answers` those items.

    `starter` is the starter's evidence. If the run `has_private_data`, feedback quotes nothing from it.
    `data_tables` are the arrays in the data files.
    """

    def __init__(
        self,
        run: Run,
        get_known_numbers: Callable[[], list[float]],
        starter: RunEvidence | None,
        get_rubric_answers: Callable[[], list[RubricAnswer]] = list,
        has_private_data: bool = False,
        data_tables: Sequence[Array] = (),
    ) -> None:
        self.run = run
        self.flow = DataFlow(run)
        self.starter = starter or self
        self.has_private_data = has_private_data
        self._data_tables = data_tables
        self._get_known_numbers = get_known_numbers
        self._get_rubric_answers = get_rubric_answers
        self._searches: dict[tuple[Shape, bool], Search] = {}
        self._headed: dict[int, Candidate] = {}

    @cached_property
    def rubric_answers(self) -> list[RubricAnswer]:
        return self._get_rubric_answers()

    def get_search(self, shape: Shape, is_complex: bool = False) -> Search:
        """Return the search over all real candidates of `shape`, and the complex ones if `is_complex`."""
        if (shape, is_complex) not in self._searches:
            self._searches[shape, is_complex] = Search(self.run, shape, is_complex)
        return self._searches[shape, is_complex]

    def get_printed_number(self, index: int) -> Candidate:
        """Return the printed number `index`, or its real part."""
        printed = self.run.printed
        line = printed.get_line(index)
        source = line.order, line.file, line.line, printed.get_label(index), "printed"
        return Candidate(printed.values[index], printed.precision[index], *source)

    def get_headed_number(self, index: int) -> Candidate:
        """Return the printed number `index`, with the headings of its table or paragraph in its label."""
        if index not in self._headed:
            candidate = self.get_printed_number(index)
            # A line that has its own part letter stands under no heading.
            if not PART_LETTER.search(candidate.label):
                candidate = candidate._replace(label=self.run.printed.get_headed_label(index))
            self._headed[index] = candidate
        return self._headed[index]

    def list_site_numbers(self, candidate: Candidate) -> tuple[Array, Indices, Indices]:
        """Return the values and orders of all numbers from the source line and variable of `candidate`.

        For a printed `candidate`, the third array has their indices among the printed numbers.
        """
        name = "" if candidate.channel == "printed" else candidate.label
        site = candidate.file, candidate.line, candidate.channel, name
        sites = self._printed_sites if candidate.channel == "printed" else self._internal_sites
        values, orders, indices = np.array(sites.get(site, []), dtype=float).reshape(-1, 3).T
        return values, orders.astype(int), indices.astype(int)

    def is_known(self, candidate: Candidate) -> bool:
        """Return whether `candidate` is a number of any item's answer, or a printed row starting with one."""
        if candidate.values.size <= MAX_PRINTED_RESULT_SIZE and any(
            answer.matches_candidate(candidate)
            for answer in self.rubric_answers
            if answer.rtol <= MAX_IDENTIFYING_RTOL or answer.keywords.is_labelled(candidate.label)
        ):
            return True
        if candidate.values.size > 1 and candidate.channel != "printed":
            return False
        known, first = self._known_numbers, abs(candidate.values.flat[0])
        return bool((np.abs(known - first) <= candidate.precision.flat[0] + 1e-6 * known).any())

    def is_answer_entry(self, candidate: Candidate) -> bool:
        """Return whether `candidate` is known, or starts with any entry of a short answer."""
        entries, margins = self._answer_entries
        distances = np.abs(entries - abs(candidate.values.flat[0]))
        return self.is_known(candidate) or bool((distances <= margins + candidate.precision.flat[0]).any())

    def is_answer_array(self, array: Array) -> bool:
        """Return whether `array` is some item's answer."""
        candidate = Candidate(array, np.zeros(array.shape), 0, "", 0, "", "assigned")
        return any(answer.matches_candidate(candidate) for answer in self.rubric_answers)

    def is_attributed(self, candidate: Candidate, keywords: Keywords) -> bool:
        """Return whether `candidate` is input data, an answer, or meant for an item without `keywords`."""
        if self.is_answer_entry(candidate) or self.is_input_data(candidate):
            return True
        others = [answer for answer in self.rubric_answers if answer.keywords is not keywords]
        if any(answer.keywords.is_announced(candidate.label) for answer in others):
            return True
        if candidate.channel != "printed":
            return False
        own = next((answer for answer in self.rubric_answers if answer.keywords is keywords), None)
        if (
            own
            and own.bands
            and not own.is_in_band(candidate)
            and any(x.is_in_band(candidate) for x in others)
        ):
            return True
        # A bare print has the name of the variable that it shows.
        names = [record.name for record in self.flow.list_shown_records(candidate)]
        return not any(map(keywords.is_labelled, names)) and any(
            answer.keywords.is_labelled(name) for answer in others for name in names
        )

    def has_other_answer(self, keywords: Keywords) -> bool:
        """Return whether the run reports the answer of an item that does not have `keywords`."""
        others = (answer for answer in self.rubric_answers if answer.keywords is not keywords)
        search = self.get_search(())
        return any(
            all(
                search.find_number(x, answer.rtol, answer.atol).reported for x in target.real.ravel().tolist()
            )
            for answer in others
            for target in answer.targets
            if 0 < target.size <= MAX_PRINTED_RESULT_SIZE
        )

    def is_only_count(self, candidate: Candidate, keywords: Keywords) -> bool:
        """Return whether `candidate` is the one integer that the run prints, beside other items' answers."""
        if (
            candidate.channel != "printed"
            or candidate.values.ndim
            or abs(candidate.values) < MIN_TELLING_COUNT
        ):
            return False
        printed = self.run.printed
        integers = printed.values[(printed.precision == 0.5) & (printed.values % 1 == 0)]
        return integers.tolist() == [candidate.values] and self.has_other_answer(keywords)

    def mentions_labels(self, keywords: Keywords) -> bool:
        """Return whether the program's text has one of the labels of `keywords`, or there are none."""
        lines = (line[:MAX_LINE_LENGTH] for text in self.run.sources.values() for line in text.split("\n"))
        return not keywords.labels or any(find_last_keyword(line, keywords.labels) for line in lines)

    def is_input_data(self, candidate: Candidate) -> bool:
        """Return whether `candidate` equals numbers in the data files, to too many digits for chance."""
        data, values = self._sorted_data, candidate.values.real.ravel()
        margins = candidate.precision.ravel() * (1 + 1e-9) + 1e-12 * np.abs(values)
        if not len(data) or margins.max() > MAX_DATA_ROUNDING * np.abs(values).max():
            return False
        return bool(
            (data.searchsorted(values - margins) < data.searchsorted(values + margins, "right")).all()
        )

    @cached_property
    def _sorted_data(self) -> Array:
        return np.unique(np.concatenate([np.empty(0), *(table.ravel() for table in self._data_tables)]))

    def is_in_starter_text(self, candidate: Candidate) -> bool:
        """Return whether all numbers of `candidate` stand in the starter's source."""
        literals = np.abs(self.starter.run.source_literals.values)
        return bool(np.isin(np.abs(candidate.values), literals).all())

    def is_hardcoded(self, candidates: list[Candidate]) -> bool:
        """Return whether `candidates` are literals, or stand in the program's text to three digits."""
        if not candidates:
            return False
        if all(map(self.flow.is_literal, candidates)):
            return True
        # A self-test may quote a value that the program also computes.
        return not all(map(self._is_computed, candidates)) and is_in_source(self.run, candidates)

    def may_recur(self, candidates: list[Candidate]) -> bool:
        """Return whether `candidates` are computed numbers of two digits, which any run may hold."""
        values = (value for candidate in candidates for value in np.abs(candidate.values).flat)
        is_round = all(value == float(f"{value:.2g}") for value in values)
        return is_round and not any(map(self.flow.is_literal, candidates))

    def _is_computed(self, candidate: Candidate) -> bool:
        """Return whether an expression that reads variables gives `candidate`."""
        producer = self.flow.find_producer(candidate)
        if not producer or not producer.expression or self.flow.is_literal(candidate):
            return False
        is_call = producer.expression.kind == "call" and producer.expression.callee not in _PARSING_FUNCTIONS
        return is_call or not all(map(self.flow.is_literal_record, self.flow.list_operands(producer)))

    @cached_property
    def _printed_sites(self) -> _Sites:
        sites: _Sites = defaultdict(list)
        for index, value in enumerate(self.run.printed.values.tolist()):
            line = self.run.printed.get_line(index)
            sites[line.file, line.line, "printed", ""].append((value, line.order, index))
        return sites

    @cached_property
    def _internal_sites(self) -> _Sites:
        sites: _Sites = defaultdict(list)
        for number in self.run.numbers:
            sites[number.file, number.line, number.role, number.name].append((number.value, number.order, 0))
        for record in self.run.arrays:
            if record.array.size <= MAX_LIST_LENGTH:
                entries = ((entry, record.order, 0) for entry in record.array.ravel().tolist())
                sites[record.file, record.line, record.role, record.name] += entries
        return sites

    @cached_property
    def _answer_entries(self) -> tuple[Array, Array]:
        """The magnitude of each entry of each short answer, with its tolerance."""
        pairs = [
            (entry, answer.atol + answer.rtol * entry)
            for answer in self.rubric_answers
            for target in answer.targets
            if target.size <= MAX_LIST_LENGTH
            for entry in np.abs(target).ravel().tolist()
        ]
        entries, margins = np.array(pairs, dtype=float).reshape(-1, 2).T
        return entries, margins

    @cached_property
    def computes_nothing(self) -> bool:
        """Whether every number of the run is a literal, and nothing is plotted."""
        run = self.run
        records = chain[RecordedValue](run.numbers, run.arrays, run.complex_values)
        printed = map(self.get_printed_number, range(len(run.printed.values)))
        return (
            not run.panels
            and all(map(self.flow.is_literal_record, records))
            and all(map(self.flow.is_literal, printed))
        )

    @cached_property
    def _known_numbers(self) -> Array:
        return np.array(list(map(abs, self._get_known_numbers())), dtype=float)

    @cached_property
    def orders_near_answers(self) -> set[int]:
        """The `order` of each printed line that holds or adjoins a proven correct answer."""
        search, orders = self.get_search(()), sorted({line.order for line in self.run.lines})
        with_answer = {
            candidate.order
            for number in set(self._known_numbers.tolist())
            if number % 1
            for candidate in search.find_number(number).reported
            if candidate.channel == "printed"
        }
        windows = (orders[max(i - 1, 0) : i + 2] for i, order in enumerate(orders) if order in with_answer)
        return {order for window in windows for order in window}

    @cached_property
    def matches_starter(self) -> bool:
        """Whether the program computes and prints only what the starter does."""
        return self._contents <= self.starter._contents

    @cached_property
    def _contents(self) -> set[object]:
        arrays = {value.array.tobytes() for value in self.run.distinct_arrays + self.run.complex_values}
        return {*self.run.scalars.tolist(), *arrays, *(line.text for line in self.run.lines)}


def is_plausible_result(candidate: Candidate, target: Array) -> bool:
    """Return False for a placeholder, a number in a caption, or another magnitude than `target`."""
    size, expected_size = np.abs(candidate.values).max(), np.abs(target).max()
    # A long array is recognized by its shape, whatever its values.
    if target.size > MAX_PRINTED_RESULT_SIZE:
        return candidate.channel != "printed" and bool(size)
    if (
        expected_size
        and not expected_size / MAX_MAGNITUDE_RATIO <= size <= expected_size * MAX_MAGNITUDE_RATIO
    ):
        return False
    if target.size > 1 and (candidate.values == candidate.values.flat[0]).all():
        return False
    return candidate.channel != "printed" or is_printed_as_result(candidate)


def is_printed_as_result(candidate: Candidate) -> bool:
    """Return whether `candidate` is printed with decimals, or after a sign such as `=`, but not `±`."""
    if _ANNOUNCES_UNCERTAINTY.search(candidate.label):
        return False
    size = candidate.values.size
    has_decimals = size == 1 and candidate.precision.max() < 0.5
    return bool(
        has_decimals or (size <= MAX_PRINTED_RESULT_SIZE and _ANNOUNCES_RESULT.search(candidate.label))
    )


def is_precise(candidate: Candidate) -> bool:
    """Return whether the rounding error of `candidate` is at most `MAX_RELATIVE_ROUNDING` of its size."""
    return bool(candidate.precision.max() <= MAX_RELATIVE_ROUNDING * np.abs(candidate.values).max())
