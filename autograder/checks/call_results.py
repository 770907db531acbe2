"""Compares a function's result with the expected one, regardless of container types."""

import re
import reprlib
from typing import Any, NamedTuple

import numpy as np

OBJECT_ADDRESS = re.compile(r" at 0x[0-9a-f]+")
"""Removed from notes, which must be identical between gradings."""
_SEQUENCES = (list, tuple, np.ndarray)


class CallTolerance(NamedTuple):
    rtol: float
    atol: float
    near_miss_fraction: float = 0.0
    """Extra tolerance, relative to the largest entry. If it is set, axes of length 1 are ignored."""


def describe_difference(expected: Any, found: Any, tolerance: CallTolerance) -> str | None:
    """Return a staff message on how `found` differs from `expected`, or None if within `tolerance`."""
    if (expected_array := _to_numeric_array(expected)) is not None and (
        found_array := _to_numeric_array(found)
    ) is not None:
        return _describe_array_difference(expected_array, found_array, tolerance)
    if isinstance(expected, dict) and isinstance(found, dict):
        if expected.keys() != found.keys():
            return f"The keys are {truncate_repr(list(found))}, not {truncate_repr(list(expected))}."
        parts = [(key, value, found[key]) for key, value in expected.items()]
    elif _is_sequence(expected) and _is_sequence(found):
        if len(expected) != len(found):
            return f"The length is {len(found)}, not {len(expected)}."
        parts = list(zip(range(len(expected)), expected, found, strict=True))
    elif not isinstance(expected, _SEQUENCES) and not isinstance(found, _SEQUENCES) and expected == found:
        return None
    else:
        return f"{truncate_repr(found)} is not {truncate_repr(expected)}."
    for key, expected_part, found_part in parts:
        if difference := describe_difference(expected_part, found_part, tolerance):
            return f"[{key!r}] {difference}"
    return None


def _is_sequence(value: Any) -> bool:
    return isinstance(value, _SEQUENCES) and getattr(value, "ndim", 1) > 0


def _to_numeric_array(value: Any) -> Any:
    """Return `value` as an array if it is a number or a rectangular nesting of numbers, or else None."""
    if not _contains_only_numbers(value):
        return None
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array if array.dtype.kind in "biufc" else None


def _contains_only_numbers(value: Any) -> bool:
    """Return False if `value` contains a string or a dict. NumPy would pad all to the longest string."""
    if isinstance(value, (list, tuple)):
        return all(map(_contains_only_numbers, value))
    return not isinstance(value, (str, bytes, dict))


def _describe_array_difference(expected_array: Any, found_array: Any, tolerance: CallTolerance) -> str | None:
    if tolerance.near_miss_fraction:
        expected_array, found_array = expected_array.squeeze(), found_array.squeeze()
    if expected_array.shape != found_array.shape:
        return f"The shape is {found_array.shape}, not {expected_array.shape}."
    if expected_array.dtype.kind in "biu" and found_array.dtype.kind in "biu":
        is_close, rule = expected_array == found_array, "whole numbers must be equal"
    else:
        largest = np.abs(expected_array[np.isfinite(expected_array)]).max(initial=0)
        atol = tolerance.atol + tolerance.near_miss_fraction * largest
        is_close = np.isclose(found_array, expected_array, tolerance.rtol, atol, equal_nan=True)
        rule = f"rtol {tolerance.rtol:g}, atol {tolerance.atol:g}"
    if np.all(is_close):
        return None
    first_index = tuple(np.argwhere(~np.asarray(is_close))[0].tolist())
    position = f", at {list(first_index)}," if first_index else ""
    return (
        f"{np.count_nonzero(~is_close)} of {expected_array.size} entries differ ({rule}). "
        f"The first{position} is {found_array[first_index]}, not {expected_array[first_index]}."
    )


class _TruncatingRepr(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel, self.maxstring = 3, 80

    def repr_ndarray(self, array: Any, _: int) -> str:
        start = ", ".join(map(str, array.flat[:8])) + (", ..." if array.size > 8 else "")
        return f"array([{start}], shape={array.shape})"

    def repr_instance(self, value: Any, level: int) -> str:
        # The default representation of a function holds its address, which differs between gradings.
        return (
            f"<function {getattr(value, '__name__', '')}>"
            if callable(value)
            else super().repr_instance(value, level)
        )

    def repr_int(self, number: int, level: int) -> str:
        bits = number.bit_length()
        return super().repr_int(number, level) if bits < 1000 else f"an integer of {bits} bits"


def truncate_repr(value: Any) -> str:
    """Return a representation of `value` that has at most 600 characters."""
    return _TruncatingRepr().repr(value)[:600]
