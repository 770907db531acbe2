"""Generic relations and edits name an unlisted mistake, and never one that is not there."""

import numpy as np
import pytest

from autograder.graph.diagnosis import diagnose_value
from autograder.graph.edits import list_edited_forms
from autograder.graph.steps import Form

VECTOR = np.array([3.217, 1.934, 7.482, 5.661, 2.058])
MATRIX = np.outer(VECTOR, VECTOR[::-1] + 1)


@pytest.mark.parametrize(
    ("found", "expected", "phrase"),
    [
        (-VECTOR, VECTOR, "sign is reversed"),
        (MATRIX.T, MATRIX, "rows and columns"),
        (VECTOR[::-1], VECTOR, "reverse order"),
        (VECTOR**0.5, VECTOR, "square root is taken"),
        (3.217**2, 3.217, "squared"),
        (np.trunc(VECTOR), VECTOR, "truncated to integers"),
        (VECTOR[:-1], VECTOR, "last entry is missing"),
        (np.roll(VECTOR, 1), VECTOR, "shifted by one"),
        (np.r_[0, VECTOR[1:]], VECTOR, "first entry differs"),
        (np.sort(VECTOR), VECTOR, "another order"),
        (7.3 * VECTOR, VECTOR, "constant factor"),
        (VECTOR + 0.4, VECTOR, "constant offset"),
        (np.degrees(0.7123), 0.7123, "radians"),
        (1.2345 - 2.125j, 1.2345 + 2.125j, "conjugate"),
    ],
)
def test_relation_is_named_without_numbers(found, expected, phrase):
    diagnosis = diagnose_value(found, expected)
    assert phrase in diagnosis
    assert not any(map(str.isdigit, diagnosis))


def test_rounding_decides_whether_a_relation_is_proven():
    assert "square root" in diagnose_value(1.7936, 3.217, 5e-5)
    assert diagnose_value(1.8, 3.217, 0.05) is None


@pytest.mark.parametrize(
    ("found", "expected"),
    [(VECTOR, VECTOR), (4, 2), (0 * VECTOR, VECTOR), (7.3 * 3.217, 3.217), (np.nan, 1.5)],
)
def test_trivial_relation_is_not_stated(found, expected):
    assert diagnose_value(found, expected) is None


def test_unrelated_values_get_no_diagnosis():
    rng = np.random.default_rng(0)
    for shape in [(), (2,), (3,), (3, 3)] * 50:
        assert diagnose_value(rng.normal(size=shape), rng.normal(size=shape)) is None


def average_squares(values, power=1):
    return np.mean(values**2, axis=0) ** power


def compute_error(matrix, weights, targets):
    return average_squares(matrix @ weights - targets)


@pytest.mark.parametrize(
    ("value", "phrase"),
    [
        (np.sum((MATRIX @ VECTOR - VECTOR) ** 2), "a sum is taken in place of a mean"),
        (np.mean(((MATRIX @ VECTOR)[:, None] - VECTOR) ** 2, axis=0), "broadcasting"),
        (np.mean((MATRIX * VECTOR - VECTOR) ** 2, axis=0), "`*` is used"),
        (np.mean((MATRIX @ VECTOR + VECTOR) ** 2), "wrong sign"),
    ],
)
def test_edit_reproduces_the_mistake_even_in_a_callee(value, phrase):
    arguments = {"matrix": MATRIX, "weights": VECTOR, "targets": VECTOR}
    results = [
        (form.name, form.function(**arguments))
        for form in list_edited_forms(Form("correct", None, compute_error))
    ]
    matching = [
        text for text, x in results if x is not None and np.array_equal(np.round(x, 6), np.round(value, 6))
    ]
    assert len(matching) == 1
    assert phrase in matching[0]


def take_share(count, total):
    return np.arange(count * count / total)


def halve_until_small(value):
    while value > 1:
        value = value - value / 2
    return value


def fill_difference(high, low):
    return np.zeros(high - low)


@pytest.mark.parametrize("size", [10**6, 10**15], ids=["large result", "MemoryError"])
def test_edit_that_needs_too_much_memory_gives_no_value(size):
    forms = list_edited_forms(Form("correct", None, fill_difference))
    assert {form.function(high=size + 1, low=size) for form in forms} == {None}


def test_edits_cannot_exhaust_memory_or_loop_forever():
    forms = list_edited_forms(Form("correct", None, take_share))
    assert max(len(form.function(count=100, total=100)) for form in forms) == 100 * 100
    assert list_edited_forms(Form("correct", None, halve_until_small)) == []
