"""The random numbers that a program drew, as the recorder logged them at their source."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from autograder.guest.records import DrawsRecord

MAX_DRAW_STREAMS = 1000


class DrawStream(NamedTuple):
    """All results of one sampler that was called with one shape, from one call stack."""

    family: str
    """The name of the method of NumPy's `Generator` that draws from the same distribution."""
    parameters: tuple[float, float]
    """Location and scale for uniform, normal and exponential draws. NaN if it differs between draws."""
    values: NDArray[np.float64]
    """One call along the first axis. Those three families are standardized to location 0 and scale 1."""
    file: str
    line: int


def parse_draw_stream(record: DrawsRecord) -> DrawStream:
    """Return the stream in `record`. Raise ValueError or TypeError if its shape does not fit its content."""
    values = np.frombuffer(record.content).reshape(-1, *record.shape)
    if not values.size:
        raise ValueError(f"a stream of draws must have values, got shape {values.shape}")
    parameters = record.first_parameter, record.second_parameter
    return DrawStream(record.family[:40], parameters, values, record.file[:300], record.line)
