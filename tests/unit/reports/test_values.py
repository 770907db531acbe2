import numpy as np
import pytest

from autograder.grading.curves import MAX_POINTS, build_comparison
from autograder.grading.origin import find_origin
from autograder.grading.scoring import to_json
from autograder.reports.plot import build_plot
from autograder.reports.values import list_value_pairs
from tests.support.runs import make_run


def get_texts(rows):
    return [[cell.text for cell in row] for row in rows]


def list_marked(rows):
    return [cell.text for row in rows for cell in row if cell.differs]


@pytest.mark.parametrize(
    ("expected", "found", "marked"),
    [
        ([0.12345, 2.5, 3.14159], [0.123, 2.6, 3.142], ["2.6"]),
        ([0.3, 2.0], [0, 2], ["0"]),
        ([1e-17, 1.0], [-3e-16, 1.0], []),
        ([1e-9, 2e-9], [1e-9, 3e-9], ["3e-09"]),
        ([0, 0], [0, 1e-12], ["1e-12"]),
        ([1.0, "inf", "nan", "inf"], ["nan", "inf", "nan", 4.0], ["nan", "4"]),
        ([[1, 2], [3, 4]], [[1, 3], [2, 4]], ["3", "2"]),
        (0.25, 0.5, ["0.5"]),
    ],
)
def test_entries_that_differ_by_more_than_rounding_are_marked(expected, found, marked):
    [pair] = list_value_pairs(expected, found, True)
    assert list_marked(pair.found) == marked
    assert len(list_marked(pair.expected)) == len(marked)


def test_a_surplus_entry_is_marked():
    [pair] = list_value_pairs([0.5, -0.3], [0.5, 0.3, 0], True)
    assert (list_marked(pair.expected), list_marked(pair.found)) == (["-0.3"], ["0.3", "0"])


def test_a_passed_value_is_not_marked():
    [pair] = list_value_pairs([0.6, 0.8], [-0.6, -0.8], False)
    assert not list_marked(pair.found)


@pytest.mark.parametrize(
    ("expected", "found", "caption"),
    [
        ([1, 2, 3], [[1], [2], [3]], "0 of 3"),
        ([1, 2, 3], [[1, 2, 3]], "0 of 3"),
        ([[1, 2, 3], [4, 5, 6]], [[1, 4], [2, 5], [3, 6]], "transposed"),
        ([[1, 2], [3, 4]], [1, 2, 3, 4], "reshaped"),
        (to_json(np.arange(50), 40), to_json(np.arange(50)[None], 40), "Only the first"),
    ],
)
def test_found_takes_the_shape_of_expected(expected, found, caption):
    [pair] = list_value_pairs(expected, found, True)
    assert get_texts(pair.found) == get_texts(pair.expected)
    assert caption in pair.caption


def test_mappings_are_compared_by_key():
    pairs = list_value_pairs({"mean": [1, 2], "rank": 2}, {"rank": 3, "mean": [1, 2]}, True)
    assert [(pair.label, list_marked(pair.found)) for pair in pairs] == [("mean", []), ("rank", ["3"])]


@pytest.mark.parametrize("found", ["text", [], [[]], [[1], [2, 3]], [1, None], True, {"a": 1}, 10**400])
def test_any_other_value_is_text(found):
    [pair] = list_value_pairs([1, 2], found, True)
    assert isinstance(pair.found, str)


def test_a_long_curve_keeps_its_largest_difference():
    expected = np.linspace(0, 1, 5000)
    found = np.where(np.arange(5000) == 1234, 7.0, expected)
    comparison = build_comparison(expected, found)
    assert len(comparison.found) <= MAX_POINTS + 1
    assert comparison.found_x[comparison.found.index(7)] == 1234


def test_curves_keep_their_own_x_and_a_band_is_outlined():
    x = np.arange(10.0)
    assert build_comparison(np.c_[x, x], np.c_[x + 1, x][:5]).found_x == [1, 2, 3, 4, 5]
    band = build_comparison(np.c_[x, -x, x], np.c_[x, -x, 2 * x])
    assert band.found == [*-x, *2 * x[::-1]]
    assert len(build_plot(band).found.split()) == 20


@pytest.mark.parametrize("found", [None, 1.0, "text", [[1], [2, 3]], np.eye(9), [np.nan] * 9, {"a": 1}, []])
def test_other_values_are_not_curves(found):
    assert build_comparison(np.arange(9.0), found) is None


def test_the_origin_is_the_first_line_that_records_the_value():
    run = make_run(("a", 0.5), ("mse", 0.123456), ("copy", 0.123456), ("y", [0.25, 0.75]), "mse 0.1235")
    assert find_origin([run], 0.1235).line == 2
    assert find_origin([run], np.array([[1, 0.25], [2, 0.75]])).line == 4


@pytest.mark.parametrize("found", [0.1235, 0.3, 2.0, None, "text", [[1], [2, 3]]])
def test_an_ambiguous_value_has_no_origin(found):
    assert find_origin([make_run(("a", 0.12348), ("b", 0.12352), ("c", 0.31), ("d", 2))], found) is None
