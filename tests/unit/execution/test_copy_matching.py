"""Writing other data into a student's copy, in the copy's form."""

import io

import numpy as np
import pytest

from autograder.execution.copy_formats import read_npy, read_npz, read_text_table
from autograder.execution.copy_matching import list_columns, substitute_data

SOURCE = list_columns({"xy.csv": np.array([[1.25, 10.5], [2.5, 30.5], [4.75, 20.5]])})
TARGET = list_columns({"xy.csv": np.array([[7.5, 0.5], [8.5, 1.5], [9.5, 3.5]])})


@pytest.mark.parametrize(
    ("copy", "decimal_mark", "expected"),
    [
        (
            b",0,1\r\n0,1.25,10.5\r\n1,2.5,30.5\r\n2,4.75,20.5",
            ".",
            b",0,1\r\n0,7.5,0.5\r\n1,8.5,1.5\r\n2,9.5,3.5",
        ),
        (b"0,1\n1.25,10.5\n2.5,30.5\n4.75,20.5\n", ".", b"0,1\n7.5,0.5\n8.5,1.5\n9.5,3.5\n"),
        (b"y;x\n10,5;1,25\n30,5;2,5\n20,5;4,75\n", ",", b"y;x\n0,5;7,5\n1,5;8,5\n3,5;9,5\n"),
        (b"x 1.2 2.5 4.8\nbias 1 1 1\n", ".", b"x 7.5 8.5 9.5\nbias 1 1 1\n"),
    ],
)
def test_only_the_data_cells_change(copy, decimal_mark, expected):
    table = read_text_table(copy, decimal_mark)
    assert table.replace_values(substitute_data(table.values, SOURCE, TARGET)) == expected


@pytest.mark.parametrize(
    "copy", [[1.25, 2.5, 4.65], [[1.25, 1.5625], [2.5, 6.25], [4.75, 22.5625]], [1, 1, 1]]
)
def test_changed_or_derived_numbers_are_not_a_copy(copy):
    assert substitute_data(np.array(copy), SOURCE, TARGET) is None


def test_pickled_truncated_and_oversized_arrays_are_not_read():
    pickled, numeric, oversized = io.BytesIO(), io.BytesIO(), io.BytesIO()
    np.save(pickled, np.array([{}]))
    np.save(numeric, np.ones(100))
    np.savez_compressed(oversized, np.zeros(17 << 20, np.uint8))
    assert read_npy(pickled.getvalue()) is None
    assert read_npy(numeric.getvalue()[:200]) is None
    assert read_npz(oversized.getvalue()) is None
