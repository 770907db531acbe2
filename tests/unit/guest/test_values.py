"""`extract_numbers` finds numbers without running student code or warning."""

import dataclasses
import warnings
from collections import deque, namedtuple
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from autograder.guest.recorder.values import extract_numbers

SPECIAL_METHODS = """
    __getattribute__ __getattr__ __float__ __int__ __index__ __len__ __iter__ __getitem__ __bool__ __str__
    __repr__ __format__ __array__ __array_ufunc__ __array_function__ __eq__ items keys
"""


def extract_lists(value):
    return {label: np.asarray(numbers).tolist() for label, numbers in extract_numbers(value, "x", 1000)}


def create_spy_class(base, calls, **attributes):
    """Return a student's subclass of `base`. It and its metaclass append each method call to `calls`."""

    def create_method(name):
        def log_call(*_, **__):
            calls.append(name)
            raise AttributeError(name)

        return log_call

    methods = {name: create_method(name) for name in SPECIAL_METHODS.split()}
    properties = {name: property(create_method(name)) for name in ("__class__", "size", "dtype", "real")}
    metaclass = type("Meta", (type,), {name: create_method(name) for name in ("__getattr__", "__eq__")})
    namespace = {**methods, **properties, "__module__": "__main__", "__hash__": lambda _: 1}
    return metaclass("Spy", (base,), namespace | attributes)


@pytest.mark.parametrize(
    ("base", "arguments", "expected"),
    [
        (object, (), {}),
        (str, ("a",), {}),
        (float, (1.5,), {"x": 1.5}),
        (int, (2,), {"x": 2}),
        (list, ([1.0, 2.0],), {"x": [1, 2]}),
        (tuple, ([1.0, 2.0],), {"x": [1, 2]}),
        (deque, ([1.0, 2.0],), {"x": [1, 2]}),
        (dict, ({"k": 1.0},), {"x[k]": 1}),
        (np.ndarray, (2, float, np.ones(2)), {"x": [1, 1]}),
    ],
)
def test_subclass_methods_are_not_called(base, arguments, expected):
    calls = []
    value = create_spy_class(base, calls)(*arguments)
    calls.clear()
    assert extract_lists(value) == expected
    for container in ([value], [1.0, value], [[1.0, 2.0], value], {value: 1.0}, [(1.0, value)] * 70):
        extract_lists(container)
    assert calls == []


@pytest.mark.parametrize("attributes", [{}, {"__slots__": ("weight", "unset")}])
def test_stored_attributes_are_read_directly(attributes):
    calls = []
    value = create_spy_class(object, calls, **attributes)()
    value.weight = 2.5
    assert (extract_lists(value), calls) == ({"x.weight": 2.5}, [])


def test_dataclass_property_is_not_called():
    cls = dataclasses.make_dataclass("Fit", ["weight", "error"], module="__main__")
    value = cls(1.5, 2.5)
    cls.error = property(lambda _: pytest.fail("the property was called"))
    assert extract_lists(value) == {"x.weight": 1.5, "x.error": 2.5}


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ([1, 2.5, np.float32(3), Fraction(1, 2), True], {"x": [1, 2.5, 3, 0.5, 1]}),
        ([[1.0, 2.0], (3, 4)], {"x": [[1, 2], [3, 4]]}),
        ([[1.0, 2.0], [3.0]], {"x[0]": [1, 2], "x[1]": 3}),
        ([np.ones(2), pd.Series([2, 3])], {"x": [[1, 1], [2, 3]], "x[0]": [1, 1], "x[1]": [2, 3]}),
        (namedtuple("Row", "name error")("a", 0.5), {"x[error]": 0.5}),
        ([("a", 0.5)] * 70, {"x[1]": [0.5] * 70}),
        ({0.1: 1, True: 2, (1, 2): 3, "big": 10**400}, {"x[0.1]": 1, "x[True]": 2, "x[?]": 3}),
        (pd.DataFrame({"a": [1, 2], "b": ["u", "v"]}), {"x[a]": [1, 2]}),
        ([1.0, np.complex128(2 + 1j)], {"x": [1, 2 + 1j]}),
        ({"z": 2 - 1j, "real": np.array([1 + 1e-17j, 2])}, {"x[z]": 2 - 1j, "x[real]": [1, 2]}),
        (np.ma.array([1.0, 2.0], mask=[0, 1]), {"x": [1, 2]}),
    ],
)
def test_numbers_are_extracted_without_warnings(value, expected):
    with warnings.catch_warnings(action="error"), np.errstate(all="raise"):
        assert extract_lists(value) == expected


def test_overflowing_cast_does_not_raise():
    value = np.full(2, np.finfo(np.longdouble).max)
    with np.errstate(all="raise"):
        assert min(extract_lists(value)["x"]) >= np.finfo(float).max


@pytest.mark.parametrize("last_record", [("fold", 99, 49.5), ("fold", 99, 49.5, "longer")])
def test_long_list_of_tuples_gives_its_numeric_columns(last_record):
    records = [*(("fold", index, index / 2) for index in range(99)), last_record]
    assert extract_lists(records) == {"x[1]": list(range(100)), "x[2]": [index / 2 for index in range(100)]}
