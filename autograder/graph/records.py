"""Looks up the value of a step among the values that one run recorded."""

import bisect
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from autograder.graph.steps import Converter, Step
from autograder.matching.evidence import MAX_PRINTED_RESULT_SIZE
from autograder.matching.search import Search, make_tolerance_predicate
from autograder.model.candidate import Candidate
from autograder.trace.run import Array, RecordedArray, RecordedScalar, Run, has_fraction

type Shape = tuple[int, ...]

MAX_SEPARATE_ENTRIES = 4
MAX_SLICE_COUNT = 32
"""The rows or columns of a matrix are candidates if it has at most this many."""
MAX_SLICED_SIZE = 64
"""All rows of a matrix are candidates if they have at most this many entries."""
EXACT_RTOL = 1e-7
"""A scalar that agrees this closely is no chance match, however many forms are tried."""


class ValueSource(NamedTuple):
    """Where a value was recorded."""

    file: str
    line: int
    name: str = ""
    """The variable that holds the value, if any."""
    call: str = ""
    """The function that returned it or, if `role` is `argument`, received it."""
    role: str = ""
    order: int = 0


@dataclass(frozen=True, eq=False)
class Support:
    """The evidence that the program computed a value."""

    value: Any
    """The value with the student's own digits."""
    source: ValueSource
    identity: Hashable
    """Equal for the supports that rest on the same recorded numbers."""
    is_exact: bool = True
    """Whether it would be unlikely by chance even among thousands of attempts."""
    find_reported: Callable[[], Sequence[Candidate]] = tuple
    is_isolated: bool = False
    """Whether it says nothing about the parents: a sample, or a value far from the computed one."""

    @cached_property
    def reported(self) -> tuple[Candidate, ...]:
        """Each time that the value is printed, plotted or saved. The search runs on first use."""
        return tuple(self.find_reported())

    @cached_property
    def report_counts(self) -> Counter[str]:
        """How often the value is reported, by channel."""
        return Counter(candidate.channel for candidate in self.reported)


@dataclass(frozen=True, eq=False)
class RecordedStack:
    """The distinct recorded arrays of one shape: whole arrays first, then slices."""

    values: Array
    records: list[RecordedArray]
    whole_count: int

    @cached_property
    def flat_values(self) -> Array:
        return self.values.reshape(len(self.values), math.prod(self.values.shape[1:]))

    def find_by_last_entry(self, value: float, tolerance: float) -> list[int]:
        """Return, in order, the indices of the arrays whose last entry is within `tolerance` of `value`."""
        entries, indices = self._last_entries
        start, stop = (
            bisect.bisect_left(entries, value - tolerance),
            bisect.bisect(entries, value + tolerance),
        )
        return sorted(indices[start:stop])

    @cached_property
    def _last_entries(self) -> tuple[list[float], list[int]]:
        indices = self.flat_values[:, -1].argsort()
        return self.flat_values[indices, -1].tolist(), indices.tolist()


def to_array(value: Any) -> Array | None:
    """Return `value` as a squeezed real array, or None if it is not a rectangular array of real numbers."""
    if isinstance(value, (tuple, dict, str)) or value is None:
        return None
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array.astype(float, copy=False).squeeze() if array.size and array.dtype.kind in "biuf" else None


def get_identity(array: Array) -> bytes:
    """Return a key that is equal for arrays with the same entries, in any order and with any zero padding."""
    return np.sort(array[array != 0], axis=None).tobytes()


class RecordIndex:
    """The recorded values of `run`, indexed by shape.

    Equal lookups return the same `Support`, so that a value which is found again is not evaluated again.
    """

    def __init__(self, run: Run) -> None:
        self.run = run
        self._get_search = cache(partial(Search, run))
        self._stacks: dict[tuple[Shape, Converter | None], RecordedStack] = {}
        self._groups: dict[Converter | None, dict[Shape, list[tuple[Array, RecordedArray]]]] = {}
        self._supports: dict[Hashable, Support] = {}

    def get_stack(self, shape: Shape, convert: Converter | None = None) -> RecordedStack:
        """Return the finite recorded arrays of the squeezed `shape`, after `convert`."""
        if (shape, convert) not in self._stacks:
            groups = self._get_groups(convert)
            whole = groups.get(shape, [])
            if len(shape) == 2:
                whole = whole + [(array.T, record) for array, record in groups.get(shape[::-1], [])]
            first_records = {array.tobytes(): record for array, record in reversed(whole)}
            distinct = dict(sorted(first_records.items(), key=lambda entry: entry[1].order))
            for part, record in self._iterate_slices(shape):
                for array in convert(part) if convert else (part,):
                    if array.shape == shape:
                        distinct.setdefault(array.astype(float, copy=False).tobytes(), record)
            values = np.frombuffer(b"".join(distinct)).reshape(len(distinct), *shape)
            self._stacks[shape, convert] = RecordedStack(values, [*distinct.values()], len(first_records))
        return self._stacks[shape, convert]

    def find_uses(self, values: Array, rtol: float) -> list[RecordedArray]:
        """Return each recorded use of an array that has the entries of a row of `values`, within `rtol`."""
        if not (records := self._records_by_size.get(values.shape[1])):
            return []
        tolerance = rtol * np.abs(values)
        last_entries = np.array([record.array.item(-1) for record in records])
        is_near = (np.abs(values[:, -1] - last_entries[:, None]) <= tolerance[:, -1]).any(axis=1)
        return [
            record
            for record in itertools.compress(records, is_near.tolist())
            if (np.abs(values - record.array.ravel()) <= tolerance).all(axis=1).any()
        ]

    def get_vector_lengths(self) -> list[int]:
        """Return the lengths of the recorded vectors, longest first."""
        return sorted((shape[0] for shape in self._get_groups(None) if len(shape) == 1), reverse=True)

    def get_source(self, record: RecordedArray | RecordedScalar) -> ValueSource:
        """Return the location of `record`, with the first variable name that the same array has."""
        name = record.name
        if not name and isinstance(record, RecordedArray):
            name = self._array_names.get(id(record.array), "")
        return ValueSource(record.file, record.line, name, record.call, record.role, record.order)

    def find_support(self, step: Step, value: Any) -> Support | None:
        """Return the evidence that the run holds `value` within the tolerance of `step`, or None."""
        if isinstance(value, tuple):
            return self._find_all_parts(step, value)
        if isinstance(value, float):
            return self._find_scalar(value, value, step.atol + step.rtol * abs(value))
        expected = to_array(value)
        if expected is None or not math.isfinite(scale := float(np.abs(expected).max())):
            return None
        tolerance = step.atol + step.rtol * scale
        if not expected.ndim:
            return self._find_scalar(value, float(expected), tolerance)
        stack = self.get_stack(expected.shape, step.convert)
        if indices := stack.find_by_last_entry(expected.item(-1), tolerance):
            differences = np.abs(stack.flat_values[indices] - expected.ravel()).max(axis=1)
            if (smallest := differences.min()) <= tolerance:
                # The earliest record that is as close as any is where the value was computed.
                is_closest = differences <= min(tolerance, smallest + 1e-6 * tolerance)
                return self.get_support(value, stack, indices[is_closest.argmax()])
        return self._find_entries(value, expected, tolerance)

    def get_support(self, template: Any, stack: RecordedStack, index: int) -> Support:
        """Return the support that entry `index` of `stack` gives, in the shape and type of `template`."""
        template = np.asarray(template)
        key = stack, index, template.shape, template.dtype
        if key not in self._supports:
            array = stack.values[index].copy()
            is_distinctive = array.size > MAX_PRINTED_RESULT_SIZE or has_fraction(array)
            self._supports[key] = Support(
                _cast_like(array, template),
                self.get_source(stack.records[index]),
                get_identity(array),
                is_distinctive and bool((array != array.item(0)).any()),
                partial(self._find_reported, array),
            )
        return self._supports[key]

    def _find_reported(self, array: Array) -> list[Candidate]:
        if array.size > MAX_PRINTED_RESULT_SIZE:  # It is looked up only among the in-memory values.
            return []
        return self._get_search(array.shape).find_matches(make_tolerance_predicate(array, 0.0)).reported

    def get_scalar_records(self) -> list[RecordedScalar]:
        """Return the first record of each distinct scalar that is assigned or returned, in order."""
        results = (record for record in reversed(self.run.numbers) if record.role in ("assigned", "returned"))
        return sorted({record.value: record for record in results}.values(), key=lambda record: record.order)

    def _find_all_parts(self, step: Step, value: tuple[Any, ...]) -> Support | None:
        supports = []
        for part in value:
            if (support := self.find_support(step, part)) is None:
                return None
            supports.append(support)
        if not supports:
            return None
        key = type(value), *supports
        if key not in self._supports:
            parts = [support.value for support in supports]
            self._supports[key] = Support(
                value._make(parts) if hasattr(value, "_make") else tuple(parts),
                supports[0].source,
                tuple(support.identity for support in supports),
                any(support.is_exact for support in supports),
            )
        return self._supports[key]

    def _find_entries(self, value: Any, expected: Array, tolerance: float) -> Support | None:
        """Return the support of a short vector whose entries the program keeps in separate variables."""
        if expected.size > MAX_SEPARATE_ENTRIES or not self.run.numbers:
            return None
        if (np.abs(self.run.scalars - expected.reshape(-1, 1)).min(axis=1) > tolerance).any():
            return None
        found = (self._find_scalar(entry, entry, tolerance) for entry in expected.ravel().tolist())
        supports = [support for support in found if support and support.is_exact]
        if len(supports) < expected.size:
            return None
        array = np.array([support.value for support in supports])
        reported = supports[0].reported if all(support.reported for support in supports) else ()
        return Support(
            _cast_like(array, value), supports[0].source, get_identity(array), True, lambda: reported
        )

    def _find_scalar(self, value: Any, expected: float, tolerance: float) -> Support | None:
        # Most forms match nothing, and a binary search rejects them without a full search.
        scalars = self._sorted_scalars
        if (
            not math.isfinite(expected)
            or scalars[scalars.searchsorted(expected - tolerance)] > expected + tolerance
        ):
            return None
        matches = self._get_search(()).find_number(expected, 0.0, tolerance)
        internal = [
            candidate for candidate in [*matches.internal, *matches.reported] if not candidate.precision
        ]
        if not internal:
            return None
        closest = min(internal, key=lambda candidate: (abs(candidate.values - expected), candidate.order))
        own_value = float(closest.values)
        is_short_decimal = float(f"{own_value:.4g}") == own_value or not own_value % 1
        source = ValueSource(closest.file, closest.line, closest.label, "", closest.channel, closest.order)
        is_loose = abs(own_value - expected) > EXACT_RTOL * abs(expected)
        is_exact = not is_short_decimal and not is_loose
        own = _cast_like(np.array(own_value), value)
        return Support(own, source, own_value, is_exact, lambda: matches.reported, is_isolated=is_loose)

    @cached_property
    def _sorted_scalars(self) -> Array:
        arrays = [
            record.array.ravel()
            for record in self.run.distinct_arrays
            if record.array.size <= MAX_SLICED_SIZE
        ]
        plotted = [
            s.rows[:, -1] for axes in self.run.panels for s in axes.series if len(s.rows) <= MAX_SLICED_SIZE
        ]
        values = np.concatenate([self.run.scalars, *arrays, *plotted]).real
        return np.append(np.sort(values[np.isfinite(values)]), np.inf)

    @cached_property
    def _records_by_size(self) -> dict[int, list[RecordedArray]]:
        records = defaultdict(list)
        for record in self.run.arrays:
            records[record.array.size].append(record)
        return records

    @cached_property
    def _finite_arrays(self) -> list[tuple[Array, RecordedArray]]:
        records = (record for record in self.run.distinct_arrays if record.array.dtype.kind != "c")
        return [(record.array.squeeze(), record) for record in records if np.isfinite(record.array).all()]

    @cached_property
    def _array_names(self) -> dict[int, str]:
        named = (record for record in reversed(self.run.arrays) if record.role == "assigned" and record.name)
        return {id(record.array): record.name for record in named}

    def _get_groups(self, convert: Converter | None) -> dict[Shape, list[tuple[Array, RecordedArray]]]:
        if convert not in self._groups:
            groups = self._groups[convert] = defaultdict(list)
            for squeezed, record in self._finite_arrays:
                for array in convert(squeezed) if convert else (squeezed,):
                    groups[array.shape].append((array.astype(float, copy=False), record))
        return self._groups[convert]

    def _iterate_slices(self, shape: Shape) -> Iterator[tuple[Array, RecordedArray]]:
        """Yield the rows and columns of recorded tables, and vectors whose entry 0 is unused."""
        sliced_tables = set()
        for other_shape, entries in self._get_groups(None).items():
            if len(shape) == 1 and other_shape == (shape[0] + 1,):
                yield from ((array[1:], record) for array, record in entries if not array[0])
            for array, record in entries if shape in (other_shape[1:], other_shape[:-1]) else ():
                for table in (array, array.transpose(-1, *range(len(shape)))) if array.ndim else ():
                    is_small = len(table) <= MAX_SLICE_COUNT or math.prod(shape) <= MAX_SLICED_SIZE
                    parts = table[: 4 * MAX_SLICE_COUNT]
                    if table.shape[1:] == shape and is_small and parts.tobytes() not in sliced_tables:
                        sliced_tables.add(parts.tobytes())
                        yield from ((part, record) for part in parts)


def _cast_like(array: Array, template: Any) -> Any:
    """Return `array` in the shape of `template`, and in its type where that loses nothing."""
    reference = np.asarray(template)
    result = array.reshape(reference.shape) if array.size == reference.size else array
    if reference.dtype.kind in "biu" and np.array_equal(result, cast := result.astype(reference.dtype)):
        result = cast
    return result if result.ndim else result.item()
