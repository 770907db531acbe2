import contextlib
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from autograder.tables.numbers import MAX_MB, AmbiguousNumbers, UnreadableNumbers, read_numbers

SEEDED_SETTINGS = settings(derandomize=True, database=None, deadline=None, max_examples=200)
tables = arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=4), elements=st.floats(-1e9, 1e9))
formats = st.sampled_from(["%.18e", "%r", "%.3f", "%g", "%.0f"])


def read_values(text, encoding="utf-8"):
    return read_numbers(text.encode(encoding)).values


@pytest.mark.parametrize(
    "text",
    [
        "0.5\n-1.25\n3\n",
        "0.5 -1.25 3",
        "0.5,-1.25,3,\n",
        "\ufeff0.5\r\n-1.25\r\n\r\n3\r\n",
        "[ 0.5  -1.25\n  3.  ]",
        "[[0.5], [-1.25], [3]]",
        "array([ 5.0e-01, -1.25e+00,  3.0e+00])",
        "[np.float64(0.5), np.float64(-1.25), np.float64(3.0)]",
        "# alpha = 0.1\n0.5\n\u22121.25\n3",
        "Coefficients für degree 2\n0.5\n-1.25\n3",
        "w0,w1,w2\n0.5,-1.25,3",
        "w0 = 0.5\nw1 = -1.25\nw2 = 3",
        "```text\n0.5\n-1.25\n3\n```",
        "w: [0.5, -1.25, 3]",
        ",0\n0,0.5\n1,-1.25\n2,3\n",
        "0,5;-1,25;3\n;;\n",
        '"0,5","-1,25","3"',
    ],
)
def test_the_same_numbers_however_they_are_written(text):
    assert read_values(text).ravel().tolist() == [0.5, -1.25, 3]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    assert read_values("Größe\n\u20131.5\n2\n", encoding).ravel().tolist() == [-1.5, 2]


@pytest.mark.parametrize(
    ("text", "kind", "cause"),
    [
        ("", UnreadableNumbers, "empty"),
        ("to do", UnreadableNumbers, "no numbers"),
        ("nan\n1\n", UnreadableNumbers, "'nan' on line 1 is not a finite"),
        ("1\n1e999\n", UnreadableNumbers, "line 2 is not a finite"),
        ("1,5\n2,5\n", AmbiguousNumbers, "decimal comma"),
        ("1 2\n3\n", AmbiguousNumbers, "differ in length"),
        ("1\n2\nMSE 0.1\n", AmbiguousNumbers, "line 3"),
        ("alpha: 0.1\n1\n2\n", AmbiguousNumbers, "label"),
        ("w1 = 1\nw0 = 2\n", AmbiguousNumbers, "out of order"),
        ("w2,w1,w0\n1.5,2,3\n", AmbiguousNumbers, "out of order"),
        ("w0,w1,w2\n,1.5,2\n", AmbiguousNumbers, "line 2 has an empty cell"),
        ("w0,w1\n1.5,two\n", AmbiguousNumbers, "line 2"),
        ("0.5x\n1\n", AmbiguousNumbers, "line 1"),
        ("[1, 2, ..., 9]", AmbiguousNumbers, "not a number"),
    ],
)
def test_unreadable_text_names_its_cause(text, kind, cause):
    with pytest.raises(UnreadableNumbers, match=cause) as raised:
        read_values(text)
    assert raised.type is kind


def test_file_above_the_size_limit_is_refused():
    with pytest.raises(UnreadableNumbers, match=f"{MAX_MB} MB"):
        read_numbers(b"1" * ((MAX_MB << 20) + 1))


def format_table(table, form, delimiter, mark="."):
    cells = [[form % value for value in row] for row in table.tolist()]
    text = "\n".join(delimiter.join(cell.replace(".", mark) for cell in row) for row in cells)
    return text, np.array(cells, dtype=float)


@SEEDED_SETTINGS
@given(
    tables, formats, st.sampled_from([" ", "\t", ", ", ";"]), st.sampled_from(["", "Results\n", "# 1 2\n"])
)
def test_a_table_with_decimal_points_is_read_to_its_precision(table, form, delimiter, heading):
    text, expected = format_table(table, form, delimiter)
    numbers = read_numbers((heading + text).encode())
    assert np.array_equal(numbers.values, expected)
    assert np.all(np.abs(numbers.values - table) <= numbers.precision + np.spacing(np.abs(table)))


@SEEDED_SETTINGS
@given(tables, formats, st.sampled_from([(",", "."), (";", ","), ("\t", ","), (" ", ",")]))
def test_commas_are_read_correctly_or_refused(table, form, marks):
    text, expected = format_table(table, form, *marks)
    with contextlib.suppress(AmbiguousNumbers):
        assert np.array_equal(read_values(text), expected)


@SEEDED_SETTINGS
@given(tables)
def test_numpy_output_is_read(table):
    saved = io.StringIO()
    np.savetxt(saved, table, delimiter=",", header="a header")
    for text in (saved.getvalue(), str(table.tolist())):
        assert np.array_equal(read_values(text), table)
    for text in (str(table), repr(table)):
        assert np.allclose(read_values(text), table, rtol=1e-7, atol=1e-8)


@settings(SEEDED_SETTINGS, max_examples=1000)
@given(st.binary(max_size=30) | st.text("01.,;e-[]()\"' \t\n#=:wna", max_size=14).map(str.encode))
def test_any_content_gives_finite_numbers_or_a_cause(content):
    with contextlib.suppress(UnreadableNumbers):
        values = read_numbers(content).values
        assert values.ndim == 2 and values.size and np.isfinite(values).all()
