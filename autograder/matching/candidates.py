"""Everything in a run that has a given shape, and so could be the answer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from autograder.guest.records import IMAGINARY_NOISE_RTOL
from autograder.matching import plot_data
from autograder.trace.run import Array, RecordedArray, RecordedScalar, Run

Shape = tuple[int, ...]

MAX_LIST_LENGTH = 64
"""A number is also looked for inside arrays and plotted series of up to this size."""
MAX_PLOTTED_RESULTS = 12
MAX_TABLE_WIDTH = 8
MAX_PRINTED_ENTRIES = 2_000_000
REPORTING_ROLES = ("shown", "saved")
BAND_CENTRE, BAND_HALF_WIDTH = "band centre", "band half width"
"""The labels of what a band, or a set of error bars, shows."""


class Origin(NamedTuple):
    order: int
    file: str
    line: int
    label: str
    channel: str
    """`printed`, `plotted`, or a value's role."""


@dataclass(frozen=True)
class CandidateBatch:
    values: Array
    """One candidate along the first axis."""
    precision: Array
    origin: Callable[[int], Origin]


def collect_printed(run: Run, shape: Shape, is_complex: bool) -> Iterator[CandidateBatch]:
    """Numbers printed one after another or, for a list, down a column of a table."""
    numbers, size = run.printed, prod(shape)

    if is_complex:
        entries = numbers.values + 1j * numbers.imaginary
    else:
        is_real = np.abs(numbers.imaginary) <= IMAGINARY_NOISE_RTOL * np.abs(numbers.values)
        entries = np.where(is_real, numbers.values, np.nan)

    def get_origin(index: int, is_row: bool) -> Origin:
        # A row of a table lies under several headers.
        label = numbers.get_preceding_text(index) if is_row else numbers.get_label(index)
        line = numbers.get_line(index)
        return Origin(line.order, line.file, line.line, label, "printed")

    for step in range(1, MAX_TABLE_WIDTH + 1 if len(shape) == 1 and size > 2 else 2):
        span = (size - 1) * step + 1
        origin = partial(get_origin, is_row=size > 1 and step == 1)
        if span <= len(numbers.values) and (len(numbers.values) - span) * size <= MAX_PRINTED_ENTRIES:
            values, precision = (
                sliding_window_view(array, span)[:, ::step] for array in (entries, numbers.precision)
            )
            yield CandidateBatch(values.reshape(-1, *shape), precision.reshape(-1, *shape), origin)
            if len(shape) == 2:
                values, precision = (array.reshape(-1, *shape[::-1]) for array in (values, precision))
                yield CandidateBatch(values.swapaxes(1, 2), precision.swapaxes(1, 2), origin)


def collect_plotted(run: Run, shape: Shape) -> Iterator[CandidateBatch]:
    candidates = []
    for panel in run.panels:
        for series in panel.series:
            origin = Origin(panel.order, panel.file, panel.line, series.label or panel.caption, "plotted")
            if series.kind == "points":
                whole = [series.rows] if len(shape) == 2 else []
                heights = series.rows[:, -1]
                # The middle of a long curve, such as a cost history, singles out no number.
                is_curve = not shape and MAX_PLOTTED_RESULTS < len(heights) <= MAX_LIST_LENGTH
                candidates += [
                    (array, origin) for array in [heights[[0, -1]] if is_curve else heights, *whole]
                ]
        for rows in plot_data.get_ranges(panel, shape[0]) if len(shape) == 1 else ():
            for label, doubled in (
                (BAND_CENTRE, rows[:, 2] + rows[:, 1]),
                (BAND_HALF_WIDTH, rows[:, 2] - rows[:, 1]),
            ):
                candidates.append(
                    (doubled / 2, Origin(panel.order, panel.file, panel.line, label, "plotted"))
                )
    return _stack_candidates(candidates, shape)


def collect_internal(run: Run, shape: Shape, is_complex: bool) -> Iterator[CandidateBatch]:
    """The values that the program held. Their roles tell which of them it also showed or saved."""
    if not shape and run.numbers:
        yield CandidateBatch(
            run.scalars, np.zeros(len(run.scalars)), lambda index: _get_origin(run.numbers[index])
        )
    sizes = range(MAX_LIST_LENGTH + 1) if not shape else (prod(shape),)
    for records in [run.arrays, run.complex_values] if is_complex else [run.arrays]:
        yield from _stack_candidates(
            [(value.array, _get_origin(value)) for value in records if value.array.size in sizes], shape
        )


def _get_origin(value: RecordedScalar | RecordedArray) -> Origin:
    return Origin(value.order, value.file, value.line, value.name, value.role)


def _stack_candidates(candidates: list[tuple[Array, Origin]], shape: Shape) -> Iterator[CandidateBatch]:
    arrays, origins = [], []
    for array, origin in candidates:
        if shape:
            squeezed = array.squeeze()
            forms = [squeezed, squeezed.T] if squeezed.ndim == 2 else [squeezed]
            fitting = [
                form.reshape(1, *shape) for form in forms if form.shape == tuple(n for n in shape if n > 1)
            ]
        else:
            fitting = [array.ravel()] if array.size <= MAX_LIST_LENGTH else []
        for form in fitting:
            arrays.append(form)
            origins += [origin] * len(form)
    if arrays:
        values = np.concatenate(arrays)
        yield CandidateBatch(values, np.zeros(values.shape), origins.__getitem__)
