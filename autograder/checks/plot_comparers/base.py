"""The interface between the `plot` check and one kind of plot."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from autograder.checks.comparers import Tolerance
from autograder.graph.diagnosis import diagnose_value
from autograder.matching.search import Mask
from autograder.trace.run import Array, PlotAxes


@dataclass(frozen=True)
class PlotComparer:
    """`rows` always stands for plotted data, and `table` for one result of `to_table`."""

    noun: ClassVar[str]
    """Names the kind of plot in feedback."""
    needs_label: ClassVar[bool] = True
    """Whether a complete plot with other values counts as the student's answer only under `labels`."""

    tolerance: Tolerance
    min_points: int | None
    x_shifts: tuple[float, ...]
    levels: tuple[float, ...]

    def to_table(self, answer: Any) -> Array:
        """Return the reference's result `answer` as a matrix."""
        return np.atleast_2d(np.asarray(answer, dtype=float))

    def list_candidates(self, panel: PlotAxes, table: Array) -> list[Array]:
        """Return the data in `panel` that could show `table`."""
        raise NotImplementedError

    def list_attempts(self, panel: PlotAxes, table: Array) -> list[Array]:
        """Return the data in `panel` that shows that the student drew this kind of plot."""
        return self.list_candidates(panel, table)

    def resembles_table(self, rows: Array, table: Array, is_labelled: bool) -> bool:
        """Return whether the attempt `rows` could be meant for `table`. `is_labelled` is about its axes."""
        return True

    def compare_tables(self, rows: Array, tables: Array, extra_rtol: float) -> Mask:
        """Return which of the stacked `tables` are shown by `rows`. A near miss has `extra_rtol` above 0."""
        return np.array([self.compare_table(rows, table, extra_rtol) for table in tables], dtype=bool)

    def compare_table(self, rows: Array, table: Array, extra_rtol: float) -> bool:
        """Return `compare_tables` for one `table`. A subclass overrides one of the two methods."""
        return bool(self.compare_tables(rows, table[None], extra_rtol)[0])

    def is_complete(self, rows: Array, table: Array) -> bool:
        """Return whether `rows` have the extent of a plot of `table`, whatever their values."""
        return len(rows) == len(table)

    def describe_difference(self, rows: Array, table: Array) -> str:
        """Return a sentence on which part of the complete `rows` differs. It holds no expected value."""
        raise NotImplementedError

    def find_omission(self, panels: list[PlotAxes], rows: Array) -> str | None:
        """Return a sentence on what `panels` lack beside the correct `rows`, or None."""
        return None

    def get_values(self, rows: Array) -> Array:
        """Return the entries of `rows` that must change with the inputs."""
        return rows[:, -1]


def describe_values(subject: str, found: Array, expected: Array, margin: Array | float) -> str:
    """Return a sentence on how `found`, which `subject` names, misses `expected` by more than `margin`."""
    count = int((np.abs(found - expected) > margin).sum())
    if not count:
        return ""
    diagnosis = diagnose_value(found, expected) or ""
    return f"The {subject} differs at {count} of {found.size} points. {diagnosis}".strip()
