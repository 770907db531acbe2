import contextlib
import itertools
from decimal import Decimal
from fractions import Fraction

import msgpack
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from scipy import sparse

from autograder.checks.call_results import CallTolerance, describe_difference, truncate_repr
from autograder.guest.codec import NotSerializable, decode_value, encode_value

EXACT = CallTolerance(1e-6, 1e-12)
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary()
LEAVES |= st.complex_numbers(max_magnitude=1e9)
LEAVES |= arrays.arrays(st.sampled_from("?ifd"), arrays.array_shapes(min_dims=0, min_side=0, max_side=3))
VALUES = st.recursive(
    LEAVES,
    lambda inner: (
        st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.text() | st.integers(), inner)
    ),
    max_leaves=8,
)
seeded_settings = settings(derandomize=True, deadline=None, database=None, max_examples=60)


@seeded_settings
@given(VALUES)
def test_values_survive_a_round_trip(value):
    copy = decode_value(encode_value(value))
    assert repr(copy) == repr(value)
    assert describe_difference(value, copy, EXACT) is None


@seeded_settings
@given(VALUES, VALUES)
def test_any_two_values_can_be_compared(expected, actual):
    with np.errstate(all="ignore"):
        assert describe_difference(expected, actual, EXACT) != ""
    assert len(truncate_repr(actual)) <= 600


@seeded_settings
@given(VALUES, st.integers(0), st.integers(0, 255))
def test_corrupt_bytes_are_decoded_or_rejected(value, index, byte):
    content = bytearray(encode_value(value))
    content[index % len(content)] = byte
    with contextlib.suppress(NotSerializable):
        assert truncate_repr(decode_value(bytes(content)))


def test_unbounded_and_oversized_values_are_rejected():
    cyclic_list = []
    cyclic_list.append(cyclic_list)
    for value in (cyclic_list, itertools.count(), ["x" * 10**6] * 100, dict.fromkeys(range(10_001))):
        with pytest.raises(NotSerializable, match="over"):
            encode_value(value)


@pytest.mark.parametrize(
    "node",
    [("array", "|O", (1,), bytes(8)), ("array", "<f8", (1, 10**12, 0), b""), ("pickle", b""), {"a": 1}],
)
def test_forged_values_are_rejected(node):
    with pytest.raises(NotSerializable):
        decode_value(msgpack.packb(node))


@pytest.mark.parametrize(
    ("expected", "actual", "is_equal"),
    [
        ((np.eye(2), 3), [[[1, 0], [0, 1]], 3.0], True),
        ({"a": 1.0, "b": "x"}, {"b": "x", "a": 1 + 1e-9}, True),
        (10**7, 10**7 + 1, False),
        ([1.0, 1.0], 1.0, False),
        (np.inf, 1e308, False),
        ({"a": 1}, {"a": 1, "b": 2}, False),
        (None, 0, False),
        ("1", 1, False),
    ],
)
def test_comparison_ignores_container_types(expected, actual, is_equal):
    assert (describe_difference(expected, actual, EXACT) is None) == is_equal


@pytest.mark.parametrize(
    "value",
    [
        [
            np.float64(1.5),
            np.int8(2),
            np.True_,
            Fraction(1, 3),
            Decimal("0.10"),
            {1, 2},
            range(3),
            slice(1, None),
        ],
        [np.array(["a", "bc"]), np.array([None, 1]), np.array(["2020-01-01"], "M8[D]"), np.dtype("f4"), ...],
        sparse.csr_array(np.eye(2)),
        pd.Series([1.5, None], ["a", "b"], name="x"),
        pd.DataFrame({"a": ["x", None], "b": pd.Categorical(["u", "u"]), "c": pd.array([1, None], "Int64")}),
        pd.DataFrame({"a": [1, 1], "b": ["x", "y"], "c": [0.5, 2]}).groupby(["a", "b"]).sum(),
    ],
)
def test_exact_encoding_keeps_types(value):
    copy = decode_value(encode_value(value, exact=True))
    assert (type(copy), repr(copy)) == (type(value), repr(value))
    assert repr(getattr(copy, "dtypes", None)) == repr(getattr(value, "dtypes", None))
