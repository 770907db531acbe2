"""The numbers in printed text, and their labels."""

import numpy as np
import pytest

from tests.support.runs import make_run


@pytest.mark.parametrize(
    ("text", "expected", "rounding_error"),
    [
        ("1.6*10^4", 16_000, 500),
        ("cond = 1.6 x 10**(-4)", 1.6e-4, 5e-6),
        (r"$1.6 \times 10^{4}$", 16_000, 500),
        ("1.6\u00d710⁻⁴", 1.6e-4, 5e-6),
        ("(1.25-0.75j)", 1.25 - 0.75j, 0.005 * 2**0.5),
        ("[-1.25 +0.j ]", -1.25, 0.005 * 2**0.5),
        ("1.2500 + 2.0e-03i", 1.25 + 0.002j, 0.00005 * 2**0.5),
        ("[ 21 / 250 ]", 0.084, 0),
        ("-2.5j", -2.5j, 0.05),
    ],
)
def test_notation_is_one_number(text, expected, rounding_error):
    printed = make_run(text).printed
    assert printed.values + 1j * printed.imaginary == pytest.approx([expected])
    assert printed.precision == pytest.approx([rounding_error])


@pytest.mark.parametrize(
    "lines",
    [
        ["degree\ttrain MSE\ttest MSE", *["3\t0.1250\t0.5000"] * 20, "9\t0.2500\t0.7500"],
        ["| degree | train MSE | test MSE |", "|---|---|---|", "| 9 | 0.2500 | 0.7500 |"],
        ["   degree  train_MSE  test_MSE", "0       9     0.2500    0.7500"],
        ["degree,train MSE,test MSE", "9,0.2500,0.7500"],
        ["train_MSE test_MSE", "0.2500 0.7500"],
    ],
)
def test_table_cell_has_its_column_header(lines):
    printed = make_run(*lines).printed
    train, test = (printed.get_label(np.flatnonzero(printed.values == value)[0]) for value in (0.25, 0.75))
    assert "train" in train and "test" not in train
    assert "test" in test and "train" not in test


def test_label_of_an_earlier_result_is_not_inherited():
    printed = make_run("cost:", "0.693", "cost: 0.203", "0.776").printed
    assert [printed.get_label(index) for index in range(3)] == ["cost:", "cost:", ""]
