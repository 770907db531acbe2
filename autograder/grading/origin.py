"""Finds the line that computed a value which the program later printed, plotted or saved."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from autograder.model.report import SourceLine
from autograder.reports.values import estimate_rounding_error
from autograder.trace.run import Array, RecordedArray, RecordedScalar, Run, has_fraction

MAX_RELATIVE_ROUNDING = 0.005
"""A value with fewer digits matches too many others."""
FLOAT_TOLERANCE = 1e-11
_ROUNDING_SAMPLE_SIZE = 20
_COMPUTING_ROLES = ("assigned", "returned", "computed")


def find_origin(runs: Iterable[Run], found: Any) -> SourceLine | None:
    """Return the first line of `runs` that held `found` in memory, or None if no single value matches."""
    try:
        values = np.asarray(found)
    except ValueError:
        return None
    if (
        values.dtype.kind != "f"
        or not values.size
        or not np.isfinite(values).all()
        or not has_fraction(values)
    ):
        return None
    rounding_error = estimate_rounding_error(values.ravel()[:_ROUNDING_SAMPLE_SIZE].tolist())
    scale = np.abs(values).max()
    tolerance = FLOAT_TOLERANCE * scale + (
        rounding_error if rounding_error <= MAX_RELATIVE_ROUNDING * scale else 0
    )
    targets = [values]
    # Of a plotted curve the program computes the y, and of a band the half-width.
    if values.shape[1:] == (2,):
        targets.append(values[:, 1])
    elif values.shape[1:] == (3,):
        targets.append((values[:, 2] - values[:, 1]) / 2)
    for run in runs:
        for target in targets:
            if record := _find_first_record(run, target.ravel(), tolerance):
                return SourceLine(source=record.file, line=record.line)
    return None


def _find_first_record(run: Run, target: Array, tolerance: float) -> RecordedArray | RecordedScalar | None:
    matches: list[tuple[RecordedArray | RecordedScalar, Array]] = [
        (record, record.array.ravel())
        for record in run.arrays
        if record.array.size == target.size and np.abs(record.array.ravel() - target).max() <= tolerance
    ]
    if target.size == 1:
        indices = np.flatnonzero(np.abs(run.scalars - target) <= tolerance)
        matches += [(run.numbers[index], run.scalars[index : index + 1]) for index in indices]
    matches = [match for match in matches if match[0].role in _COMPUTING_ROLES and match[0].line]
    spread = np.ptp([values for _, values in matches], axis=0).max() if matches else np.inf
    if spread > 2 * FLOAT_TOLERANCE * np.abs(target).max():
        return None
    return min((record for record, _ in matches), key=lambda record: record.order)
