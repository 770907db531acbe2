"""A recorded value that may be a student's answer."""

from typing import NamedTuple

lazy import numpy as np
lazy from numpy.typing import NDArray


class Candidate(NamedTuple):
    values: NDArray[np.float64]
    precision: NDArray[np.float64]
    """The rounding error of each entry: half a unit of its last printed digit, or 0 for a value in memory."""
    order: int
    """The sequence number of its record in the trace."""
    file: str
    line: int
    label: str
    """The text printed before it, or the name of its variable."""
    channel: str
    """`printed`, `plotted`, `written`, or the role of an in-memory value."""
