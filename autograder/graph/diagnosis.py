"""Explains how a student's value relates to the expected one, without revealing the expected value."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from autograder.trace.run import Array

MIN_SIGNIFICANCE = 2e-3
"""A relation is stated only if a random value would satisfy it with at most about this probability."""
RTOL = 1e-7
MIN_FREE_ENTRIES = 3
"""A relation with a fitted constant needs at least this many entries."""


def diagnose_value(found: ArrayLike, expected: ArrayLike, rounding_error: ArrayLike = 0.0) -> str | None:
    """Return a sentence for the student on how `found` derives from `expected`, or None if no relation holds.

    `rounding_error` is half a unit of the last printed digit of `found`. A relation is stated only if `found`
    has enough digits to prove it. The sentence holds no number.
    """
    found_array, expected_array = np.asarray(found), np.asarray(expected)
    if not found_array.size or not (np.isfinite(found_array).all() and np.isfinite(expected_array).all()):
        return None
    error = np.broadcast_to(rounding_error, found_array.shape).squeeze()
    values, target = found_array.squeeze() + 0.0, expected_array.squeeze() + 0.0
    tolerance = error * (1 + 1e-9) + RTOL * np.abs(values).max()

    def is_equal(derived: Array) -> bool:
        return derived.shape == values.shape and bool((np.abs(values - derived) <= tolerance).all())

    if is_equal(target) or not _is_significant(values, error):
        return None
    with np.errstate(all="ignore"):
        return next((text for text, derived in _derive_values(target, values) if is_equal(derived)), None)


def _is_significant(values: Array, rounding_error: Array) -> bool:
    """Return False for values that match a relation by chance: few digits, zeros or one small integer."""
    magnitudes = np.abs(values)
    is_integer = (values.real % 1 == 0) & (values.imag == 0)
    errors = np.where(is_integer, np.maximum(rounding_error, 0.5), rounding_error)[magnitudes > 0]
    chances = np.minimum(errors / magnitudes[magnitudes > 0], 1)
    return bool(chances.size and chances.prod() <= MIN_SIGNIFICANCE)


def _derive_values(expected: Array, found: Array) -> Iterator[tuple[str, Array]]:
    """Yield each generic relation, the most specific first, with the value that it gives."""
    yield "Its sign is reversed.", -expected
    if expected.ndim == 2:
        yield "Its rows and columns are exchanged.", expected.T
    for axis in range(expected.ndim):
        yield "Its entries are in reverse order.", np.flip(expected, axis)
    if np.iscomplexobj(expected):
        yield "It is the complex conjugate of the result.", expected.conj()
        yield "It is only the real part of the result.", expected.real
    else:
        yield "A square root is taken that does not belong, or a square is missing.", np.sqrt(expected)
        yield "Its entries are truncated to integers, as in an array of an integer type.", np.trunc(expected)
    yield "It is squared, or a square root is missing.", expected**2
    yield "Its signs are lost.", np.abs(expected)
    yield "It is the reciprocal of the result.", 1 / expected
    if expected.ndim:
        yield from _derive_rearrangements(expected, found)
    for factor in (180 / math.pi, math.pi / 180):
        yield "Degrees and radians are confused.", factor * expected
    for factor in (2, 0.5, 10, 0.1, 100, 0.01, 1000, 0.001, *_fit_factor(expected, found)):
        yield "It is off by a constant factor.", factor * expected
    if expected.shape == found.shape and expected.size >= MIN_FREE_ENTRIES and np.ptp(np.abs(expected)):
        yield "It is off by a constant offset.", expected + (found - expected).mean()


def _derive_rearrangements(expected: Array, found: Array) -> Iterator[tuple[str, Array]]:
    yield "Its first entry is missing, as when an index is off by one.", expected[1:]
    yield "Its last entry is missing, as when an index is off by one.", expected[:-1]
    if expected.shape != found.shape or len(expected) < MIN_FREE_ENTRIES:
        return
    shifted = "Its entries are shifted by one position, as when an index is off by one."
    yield shifted, np.concatenate([expected[1:], found[-1:]])
    yield shifted, np.concatenate([found[:1], expected[:-1]])
    yield (
        "Only its first entry differs. Check where the loop starts and ends.",
        np.r_[found[:1], expected[1:]],
    )
    yield (
        "Only its last entry differs. Check where the loop starts and ends.",
        np.r_[expected[:-1], found[-1:]],
    )
    if expected.ndim == 1:
        yield "It has the right entries in another order.", np.sort(expected)[found.argsort().argsort()]


def _fit_factor(expected: Array, found: Array) -> list[float]:
    if expected.shape != found.shape or np.count_nonzero(expected) < MIN_FREE_ENTRIES:
        return []
    return [np.vdot(expected, found) / np.vdot(expected, expected)] if np.ptp(np.abs(expected)) else []
