"""The answer to one item that the student's documents and answer sheet give."""

from dataclasses import dataclass

lazy import numpy as np
lazy from numpy.typing import NDArray


@dataclass(frozen=True)
class WrittenAnswer:
    values: NDArray[np.float64] | None = None
    """In the item's shape, vectors as rows. Set if `is_certain`, and otherwise a candidate for the TA."""
    precision: NDArray[np.float64] | None = None
    """Half a unit of the last digit shown, for each value. It is 0 for exact fractions and roots. It is
    0 for a bare integer too (see `whole`), unless that follows an approximately-equal sign: then 0.5."""
    is_certain: bool = False
    is_likely: bool = False
    """True if the only uncertainty is which quantity the box gives. A correct value resolves it."""
    review_reason: str = ""
    text: str = ""
    """The answer as it was read. This is the student's text."""
    source: str = ""
    page: int | None = None
    transposable: bool = False
    """A square matrix was given, so the vectors may be the columns of `values` instead."""
    oriented: bool = False
    """A typeset matrix, whose vectors are its columns unless the text speaks of rows."""
    numbered: bool = False
    """True if the student numbered the entries: `values[k]` is their entry k + 1. If two answers are
    both numbered, their entries correspond by index."""
    whole: bool = False
    """True if a value is a bare integer. It may be rounded, so an error of up to 0.5 is inconclusive."""
