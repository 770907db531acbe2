"""Where a run's values come from: from the program's text alone, or from which other recorded values.

Each recorded value names its expression. A copy has the origin of an equal value, and a printed number has
that of the value that was formatted for it. A value without an expression counts as computed.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from operator import attrgetter

import numpy as np

from autograder.model.candidate import Candidate
from autograder.trace.run import Array, RecordedArray, RecordedScalar, Run

type RecordedValue = RecordedScalar | RecordedArray

MAX_TRACED_SIZE = 256
"""The entries of larger arrays are not traced."""
MAX_SHOWN_PER_PRINT = 256
MAX_RECORDS_PER_EXPRESSION = 32
MAX_LISTED_RESULTS = 16
MAX_LISTED_SCALARS = 4
MIN_ITERATIONS = 8
"""An expression with this many distinct values belongs to an iteration or a search."""
_INDEX = re.compile(r"\[\d+\]")
_OUTPUT_WORD = re.compile(r"print|write|disp(?!\W*[=:])|show|info|debug|warn|log\b", re.IGNORECASE)
_COMPUTING_KINDS = ("call", "operation", "selection")
_ROUNDING_FUNCTIONS = ("round", "around")
_DEFINITION = re.compile(r"\b(?:def|function(?: *[\w\[\], ]{1,200}=)?) +(\w+)|\b(\w{1,80}) *= *lambda\b")
_get_order = attrgetter("order")


def get_values(record: RecordedValue) -> Array:
    """Return the number or the array of `record`."""
    return np.asarray(record[0])


class DataFlow:
    def __init__(self, run: Run) -> None:
        self._run = run

    def is_literal(self, candidate: Candidate) -> bool:
        """Return whether `candidate` comes only from the program's text."""
        if candidate.channel == "printed":
            return self._is_printed_literal(candidate)
        record = self._get_record(candidate.order) if candidate.channel != "plotted" else None
        if record and get_values(record).size == candidate.values.size:
            return self.is_literal_record(record)
        return self._is_literal_value(candidate.values, record)

    def is_literal_record(self, record: RecordedValue) -> bool:
        """Return whether the value of `record` comes only from the program's text."""
        return self._is_literal_value(get_values(record), record)

    def is_reevaluation(self, first: Candidate, second: Candidate) -> bool:
        """Return whether one formula gives `first` and `second` on different parameters."""
        one, other = self.find_producer(first), self.find_producer(second)
        if not (one and other and one.expression and other.expression):
            return False
        is_same_function = one.expression.callee == other.expression.callee in self._function_names
        if not is_same_function and not one.expression.formula == other.expression.formula != 0:
            return False
        if is_same_function and self._passes_other_function(one, other):
            return True
        inputs = [
            {get_values(operand).tobytes(): operand for operand in self.list_operands(x)}
            for x in (one, other)
        ]
        changed = [(inputs[0] | inputs[1])[key] for key in inputs[0].keys() ^ inputs[1].keys()]
        # Another constant in the same formula is a second attempt at the same quantity.
        return any(get_values(operand).size > 1 or not self.is_literal_record(operand) for operand in changed)

    def _passes_other_function(self, one: RecordedValue, other: RecordedValue) -> bool:
        """Return whether the calls `one` and `other` receive different functions of the program."""
        operands = [set(record.expression.operands if record.expression else ()) for record in (one, other)]
        return not self._function_names.isdisjoint(operands[0] ^ operands[1])

    def find_producer(self, candidate: Candidate) -> RecordedValue | None:
        """Return the latest call or operation, up to `candidate`, whose result holds its values."""
        values, margin = candidate.values.flat[0], candidate.precision.flat[0] * (1 + 1e-9)
        entries, indices = self._computed_entries
        for index in indices[np.abs(entries - values) <= margin][::-1].tolist():
            record: RecordedValue = self._records[index]
            is_selection = record.expression and record.expression.kind == "selection"
            if record.order <= candidate.order and not is_selection:
                return record
        return None

    def list_operands(self, record: RecordedValue) -> list[RecordedValue]:
        """Return the latest recorded value of each variable that the expression of `record` reads."""
        operands: list[RecordedValue] = []
        for name in record.expression.operands if record.expression else ():
            named = self._records_by_variable.get(name, [])
            end = bisect_left(named, record.order, key=_get_order)
            latest = named[max(end - MAX_RECORDS_PER_EXPRESSION, 0) : end]
            # A container gives one record for each of its parts.
            operands += {other.name: other for other in latest if other.line == latest[-1].line}.values()
        return operands

    def list_neighbours(self, record: RecordedValue) -> list[RecordedValue]:
        """Return the values recorded just around `record` on its line: its terms, and its other results."""
        index = bisect_left(self._records, record.order, key=_get_order)
        window = self._records[
            max(index - MAX_RECORDS_PER_EXPRESSION, 0) : index + MAX_RECORDS_PER_EXPRESSION
        ]
        return [
            other
            for other in window
            if (other.file, other.line) == (record.file, record.line)
            and (other.order < record.order or other.expression is record.expression)
        ]

    def derives_from(self, candidate: Candidate, source: Candidate, depth: int = 2) -> bool:
        """Return whether at most `depth` formulas lead from the in-memory value `source` to `candidate`."""
        producer = self.find_producer(candidate)
        if not producer or not producer.expression or producer.expression.callee in self._function_names:
            return False
        terms = (
            x for x in self.list_neighbours(producer) if x.role == "computed" and x.order < producer.order
        )
        for record in chain(self.list_operands(producer), terms):
            if (values := get_values(record)).size == source.values.size:
                if np.array_equal(values.ravel(), source.values.ravel()):
                    return True
                if depth > 1 and self.derives_from(make_candidate(record), source, depth - 1):
                    return True
        return False

    def is_intermediate(self, candidate: Candidate) -> bool:
        """Return whether the in-memory `candidate` is neither the first nor the last of an iteration."""
        if (record := self._get_iterated_record(candidate)) is None:
            return False
        identities = self._identities_by_expression[id(record.expression), record.name]
        first_identity = min(identities, key=identities.__getitem__)
        return _get_identity(record) not in (first_identity, next(reversed(identities)))

    def is_one_of_many(self, candidate: Candidate) -> bool:
        """Return whether the in-memory `candidate` is a step of an iteration or an entry of a long list."""
        record = self._get_record(candidate.order)
        if record is None:
            return False
        # A list of arrays gives one record for each, named by its index.
        later_name, index_count = _INDEX.subn(f"[{MAX_LISTED_RESULTS}]", record.name, 1)
        is_element = index_count > 0 and (id(record.expression), later_name) in self._identities_by_expression
        is_entry = get_values(record).size > max(MAX_LISTED_RESULTS, candidate.values.size)
        return is_entry or is_element or self._get_iterated_record(candidate) is not None

    def _get_iterated_record(self, candidate: Candidate) -> RecordedValue | None:
        """Return the record of the in-memory `candidate`, if its expression takes many distinct values."""
        record = self._get_record(candidate.order)
        if candidate.channel in ("printed", "plotted", "saved") or not record or not record.expression:
            return None
        is_iterated = (
            len(self._identities_by_expression[id(record.expression), record.name]) >= MIN_ITERATIONS
        )
        return record if is_iterated else None

    def is_library_output(self, printed: Candidate) -> bool:
        """Return whether a library printed `printed`, such as an optimizer's log, and not the student."""
        if printed.channel != "printed" or not self._has_expressions:
            return False
        if not printed.line:
            return not printed.file
        statement = self._source_lines.get(printed.file, [])[printed.line - 1 : printed.line]
        is_library_call = bool(statement) and not _OUTPUT_WORD.search(statement[0][:1000])
        return is_library_call and not self.list_shown_records(printed)

    def is_part_of_array(self, printed: Candidate) -> bool:
        """Return whether the program prints `printed` only as a part of a long array or table."""
        arrays = (getattr(record, "array", None) for record in self.list_shown_records(printed))
        sizes = [1 if array is None else array.size for array in arrays]
        if not sizes and self._has_expressions and not self._list_shown_before(printed):
            # A library has formatted the text, as for a classification report.
            sizes = [self._count_group_numbers(printed)]
        return bool(sizes) and min(sizes) > max(MAX_LISTED_RESULTS, printed.values.size)

    def _list_shown_before(self, printed: Candidate) -> list[RecordedValue]:
        """Return the in-memory values that the statement of `printed` formats."""
        orders, starts = self._print_groups
        start = starts[max(bisect_right(orders, printed.order) - 1, 0)] if orders else 0
        shown = self._shown_records
        end = bisect_right(shown, printed.order, key=_get_order)
        return shown[max(bisect_right(shown, start, key=_get_order), end - MAX_SHOWN_PER_PRINT) : end]

    def list_shown_records(self, printed: Candidate) -> list[RecordedValue]:
        """Return the in-memory values that the program formatted for the text of `printed`."""
        first, margin = printed.values.flat[0], printed.precision.flat[0] * (1 + 1e-9)
        # A percentage is read as a fraction, whichever of the two the program formatted.
        return [
            record
            for record in self._list_shown_before(printed)
            if any((np.abs(get_values(record) * scale - first) <= margin).any() for scale in (1, 0.01))
        ]

    def find_unrounded_value(self, printed: Candidate) -> Array | None:
        """Return the one number that the program formatted as `printed`, if it has more digits."""
        shown = np.concatenate(
            [[], *(get_values(record).ravel() for record in self.list_shown_records(printed))]
        )
        values = np.unique(shown[np.abs(shown - printed.values) <= printed.precision * (1 + 1e-9)])
        is_rounded = len(values) == 1 and abs(values[0] - printed.values) > 1e-9 * abs(values[0])
        return np.asarray(values[0]) if is_rounded else None

    def spans_other_arrays(self, printed: Candidate) -> bool:
        """Return whether the several numbers of `printed` begin in a printed array of another size."""
        sizes = {get_values(record).size for record in self.list_shown_records(printed)}
        return printed.values.size > 1 and bool(sizes) and sizes.isdisjoint((1, printed.values.size))

    def is_in_series(self, number: Candidate) -> bool:
        """Return whether `number` is an entry of a vector, or of a loop's long output."""
        if number.channel != "printed":
            record = self._get_record(number.order)
            return record is not None and get_values(record).size > MAX_LISTED_SCALARS
        sizes = [get_values(record).size for record in self.list_shown_records(number)]
        return (
            min(sizes, default=0) > MAX_LISTED_SCALARS
            or self._count_group_numbers(number) > MAX_LISTED_RESULTS
        )

    def _count_group_numbers(self, printed: Candidate) -> int:
        """Return how many numbers the line of `printed` prints before another line prints."""
        return self._print_number_counts[bisect_right(self._print_groups[0], printed.order)]

    def _is_printed_literal(self, candidate: Candidate) -> bool:
        if shown := self.list_shown_records(candidate):
            return all(map(self.is_literal_record, shown))
        tokens, source = np.abs(candidate.values).ravel(), self._run.source_literals
        if not np.isin(tokens, self._source_magnitudes).all():
            return False
        is_same_token = (np.hypot(source.values, source.imaginary) == tokens[0]) & (
            source.precision == candidate.precision.flat[0]
        )
        lines = (source.get_line(index) for index in is_same_token.nonzero()[0].tolist())
        if any((line.file, line.line) == (candidate.file, candidate.line) for line in lines):
            return True
        return self._has_expressions and bool(is_same_token.any()) and not self.find_producer(candidate)

    def _is_literal_value(self, values: Array, record: RecordedValue | None) -> bool:
        if record and record.expression and record.expression.kind == "literal":
            return True
        if not self._has_expressions or (record and self._is_computed(record)):
            return False
        if not np.isin(np.abs(values), self._source_magnitudes).all():
            return False
        return not np.isin(values, self._computed_literals).all()

    def _is_computed(self, record: RecordedValue) -> bool:
        """Return whether the expression of `record` makes a new value, and does not pass one on."""
        if not record.expression or record.expression.kind not in _COMPUTING_KINDS:
            return False
        is_student_call = record.expression.callee in self._function_names
        return not (is_student_call and get_values(record).tobytes() in self._returned_copies)

    def _get_record(self, order: int) -> RecordedValue | None:
        index = bisect_left(self._records, order, key=_get_order)
        return next((record for record in self._records[index : index + 1] if record.order == order), None)

    @cached_property
    def _records(self) -> list[RecordedValue]:
        return sorted([*self._run.numbers, *self._run.arrays, *self._run.complex_values], key=_get_order)

    @cached_property
    def _has_expressions(self) -> bool:
        return any(record.expression for record in self._records) or not self._records

    @cached_property
    def _shown_records(self) -> list[RecordedValue]:
        # The argument of `round` is shown too, and it tells where the rounded value comes from.
        return [
            record
            for record in self._records
            if record.role == "shown"
            and not (record.expression and record.expression.callee in _ROUNDING_FUNCTIONS)
        ]

    @cached_property
    def _print_groups(self) -> tuple[list[int], list[int]]:
        """The order at which each series of prints from one line starts, and that of the print before it."""
        orders, starts = [], []
        location, last_order = None, 0
        for line in self._run.lines:
            if (line.file, line.line) != location:
                location = line.file, line.line
                orders.append(line.order)
                starts.append(last_order)
            last_order = line.order
        return orders, starts

    @cached_property
    def _print_number_counts(self) -> Counter[int]:
        """How many numbers each of `_print_groups` holds, by its index plus 1."""
        printed, orders = self._run.printed, self._print_groups[0]
        return Counter(bisect_right(orders, printed.get_line(i).order) for i in range(len(printed.values)))

    @cached_property
    def _records_by_variable(self) -> dict[str, list[RecordedValue]]:
        records = defaultdict(list)
        for record in self._records:
            if record.name:
                records[record.name.partition("[")[0].partition(".")[0]].append(record)
        return records

    @cached_property
    def _identities_by_expression(self) -> dict[tuple[int, str], dict[float, int]]:
        """The distinct values of each expression and name, the latest last, each with its first order."""
        identities: dict[tuple[int, str], dict[float, int]] = defaultdict(dict)
        for record in self._records:
            distinct = identities[id(record.expression), record.name]
            distinct[_get_identity(record)] = distinct.pop(_get_identity(record), record.order)
        return identities

    @cached_property
    def _source_lines(self) -> dict[str, list[str]]:
        return {file: text.split("\n") for file, text in self._run.sources.items()}

    @cached_property
    def _function_names(self) -> set[str]:
        matches = chain.from_iterable(map(_DEFINITION.finditer, self._run.sources.values()))
        return {match[1] or match[2] for match in matches}

    @cached_property
    def _source_magnitudes(self) -> Array:
        source = self._run.source_literals
        return np.unique(np.hypot(source.values, source.imaginary))

    @cached_property
    def _returned_copies(self) -> set[bytes]:
        """The values that functions return without computing them, and that stand in the program's text."""
        returned = (
            get_values(record)
            for record in self._records
            if record.role == "returned" and record.expression
            if record.expression.kind not in _COMPUTING_KINDS
        )
        magnitudes = set(self._source_magnitudes.tolist())
        return {x.tobytes() for x in returned if abs(x.flat[0]) in magnitudes and x.size <= MAX_TRACED_SIZE}

    @cached_property
    def _computed_entries(self) -> tuple[Array, np.ndarray]:
        """Each computed number, with the index of its record in `_records`."""
        pairs = list(self._iterate_computed_entries())
        entries = np.array(list(chain.from_iterable(values for _, values in pairs)))
        return entries, np.repeat([index for index, _ in pairs], [len(values) for _, values in pairs])

    def _iterate_computed_entries(self) -> Iterator[tuple[int, list[float]]]:
        for index, record in enumerate(self._records):
            if isinstance(record, RecordedScalar):
                if self._is_computed(record):
                    yield index, [record.value]
            elif record.array.size <= MAX_TRACED_SIZE and self._is_computed(record):
                yield index, record.array.ravel().tolist()

    @cached_property
    def _computed_literals(self) -> Array:
        """The computed numbers that also stand in the program's text."""
        entries = self._computed_entries[0]
        return np.unique(entries[np.isin(np.abs(entries), self._source_magnitudes)])


def _get_identity(record: RecordedValue) -> float:
    """Return a key that is equal for equal values. The parser gives equal real arrays as one object."""
    return record.value if isinstance(record, RecordedScalar) else id(record.array)


def make_candidate(record: RecordedValue) -> Candidate:
    """Return the in-memory value `record` as a candidate."""
    values = get_values(record)
    return Candidate(
        values, np.zeros(values.shape), record.order, record.file, record.line, record.name, record.role
    )
