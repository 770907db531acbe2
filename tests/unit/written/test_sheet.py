import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.written_answers import find_bundled_answers


@pytest.mark.parametrize(
    "sheet",
    [
        "q1.weight: 2/5",
        b"\xef\xbb\xbfq1.weight: 0.4\r\nq1.mmse: 3.2\r\n",
        "q1.weight: 0.4\n".encode("utf-16"),
        "\tq1.weight:\t0.4\t# by hand\nq1.mmse: 3.2",
        "q1.weight=0.4",
        "```yaml\nq1.weight: 0.4\n```",
        "q1.weight:0.4",
        "Q1_Weight = 0,4",
        "---\nname: Student One\nq1:\n  weight: 0.4X",
        "q1.weight: \u201cw* = 2/5 = 0.40\u201d",
        "q1.weight: 0.4\nq1.weight: 2/5",
        r"q1.weight: $\frac{2}{5}$",
        "q1.weight: sqrt(4) * 5**-1",
        "q1.weight: 4e-1",
    ],
)
def test_sheet_formatting_variants_parse(sheet):
    answer = find_bundled_answers(sheet)["q1.weight"]
    assert (answer.is_certain, answer.source, answer.page) == (True, "answers.yaml", None)
    assert answer.values == pytest.approx(0.4)


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("q1.weight: 0.4\nq1.weight: 0.5", "disagree"),
        ("q1.weight: 1,234", "decimal with a point"),
        ("q1.weight: 2:5", "not a number"),
        ("q1.weight: 0.4 or 0.5", "disagree"),
        ("q1.weight: 5w = 2", "label"),
        ("q1.weight: 1/2sqrt(3)", "two things"),
        ("q1.weight: 1/0", "finite"),
        ("q1.weight: 1e999", "finite"),
        ("q1.weight: 9**9**9**9", "finite"),
        ("q1.weight: .nan", "no number"),
        ("q1.weight: see my notes", "no number"),
        ("q1.weight: (1).real", "not a number"),
        ("q1.weight: " + "1+" * 200 + "1", "longer than 200"),
        ("q1.weight: " + "1" * 2000, "more than 1000"),
        ("q1.weight: " + "(" * 100 + "1" + ")" * 100, "nested"),
        ("q1.weight: " + "[" * 5000, "nested"),
        ("a: &a [1, 1]\nb: &b [*a, *a]\nq1.weight: *b", "alias"),
        ("q1.weight: [0.4\nq1.mmse: 3.2", "line 2"),
        ("q1.wieght: 0.4", "q1.wieght"),
        ("0.4", "`id: answer`"),
        ("#" * 20_000, "16 KB"),
        (bytes(range(1, 9)), "plain text"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_ambiguous_sheet_reports_the_cause(sheet, cause):
    answer = find_bundled_answers(sheet)["q1.weight"]
    assert not answer.is_certain
    assert cause in answer.review_reason


@pytest.mark.parametrize("sheet", ["", "# nothing yet", "q1.weight:\nq1.mmse: ~"])
def test_blank_entry_gives_no_answer(sheet):
    assert find_bundled_answers(sheet) == {}


@pytest.mark.parametrize(
    ("answer_text", "precision", "whole"),
    [
        ("14.67", 0.005, False),
        ("14.70", 0.005, False),
        ("44/3", 0, False),
        ("14", 0, True),
        ("~15", 0.5, True),
        ("1.467e1", 0.005, False),
        ("14.66...", 0.01, False),
        ("2*7.33", 0.01, False),
    ],
)
def test_precision_follows_the_digits(answer_text, precision, whole):
    answer = find_bundled_answers(f"store.bayes_1h: {answer_text}")["store.bayes_1h"]
    assert (answer.is_certain, answer.whole) == (True, whole)
    assert answer.precision == pytest.approx(precision)


@pytest.mark.parametrize(
    "answer_text",
    [
        "[6.71, 3.86, 1.43]",
        "6.71 3.86 1.43",
        "6,71; 3,86; 1,43",
        "\n- 6.71\n- 3.86\n- 1.43",
        "\n  lambda2: 3.86\n  lambda1: 6.71\n  lambda3: 1.43",
    ],
)
def test_list_notations_parse(answer_text):
    answer = find_bundled_answers(f"q2.eigenvalues: {answer_text}")["q2.eigenvalues"]
    assert answer.is_certain
    assert answer.values.tolist() == [6.71, 3.86, 1.43]
    assert answer.numbered == ("lambda" in answer_text)


@pytest.mark.parametrize(
    ("answer_text", "transposable"),
    [
        ("(1, 2, 3), (4, 5, 6), (7, 8, 9)", False),
        ("[1, 2, 3], [4, 5, 6], [7, 8, 9]", False),
        ("\n  e1: [1, 2, 3]\n  e2: 1/2 * [8, 10, 12]\n  e3: (7, 8, 9)", False),
        ("[[1, 4, 7], [2, 5, 8], [3, 6, 9]]", True),
        ("\n  - [1, 4, 7]\n  - [2, 5, 8]\n  - [3, 6, 9]", True),
        ("[1 4 7; 2 5 8; 3 6 9]", True),
    ],
)
def test_vector_notations_parse(answer_text, transposable):
    answer = find_bundled_answers(f"q2.eigenvectors: {answer_text}")["q2.eigenvectors"]
    assert (answer.is_certain, answer.transposable) == (True, transposable)
    np.testing.assert_array_equal(answer.values, [[1, 2, 3], [4, 5, 6], [7, 8, 9]])


def test_element_reference_requires_numbered_entries():
    numbered = find_bundled_answers("q2.eigenvalues: λ1 = 1.43, λ2 = 3.86, λ3 = 6.71\nq2.mse: lambda_1")[
        "q2.mse"
    ]
    assert (numbered.is_certain, numbered.values) == (True, 1.43)
    assert not find_bundled_answers("q2.eigenvalues: [1.43, 3.86, 6.71]\nq2.mse: lambda_3")[
        "q2.mse"
    ].is_certain


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\uff0d0.596", -0.596),
        ("\ufe630.596", -0.596),
        ("\u20110.596", -0.596),
        ("\uff10\uff0e\uff14", 0.4),
        ("\uff08\uff11\uff0b\uff11\uff09\uff0f\uff15", 0.4),
        ("\U0001d7ce.\U0001d7d2", 0.4),
        ("w\u2009\uff1d\u30000.4", 0.4),
        ("⅖", 0.4),
        ("2\u20445", 0.4),
    ],
    ids=ascii,
)
def test_compatibility_forms_parse_like_ascii(text, expected):
    answer = find_bundled_answers(f"q1.weight\uff1a{text}")["q1.weight"]
    assert (answer.is_certain, answer.values) == (True, pytest.approx(expected))


def test_full_width_minus_signs_are_kept_in_vectors():
    sheet = (
        "q2.eigenvectors:\n  e1: [\uff0d1, 2, \ufe633]\n  e2: \uff3b4\uff0c5\uff0c6\uff3d\n  e3: [7, 8, 9]"
    )
    answer = find_bundled_answers(sheet)["q2.eigenvectors"]
    assert (answer.is_certain, answer.values.tolist()) == (True, [[-1, 2, -3], [4, 5, 6], [7, 8, 9]])


@pytest.mark.parametrize(
    "text", ["2²", "4*10⁻¹", "0.4¹", "0.4₂", "14⅔", "14 ⅔", "14 2\u20443", "½5", "①.5"], ids=ascii
)
def test_scripts_and_mixed_numbers_are_not_merged_into_digits(text):
    assert not find_bundled_answers(f"q1.weight: {text}")["q1.weight"].is_certain


TOKENS = [*"0129.,;:=≈+-*/^()[]{}√ \n\t'eXλ_\u0305²٣", "sqrt", "1e308", "0.5", "^T", " is ", "..."]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(TOKENS), max_size=14).map("".join))
def test_any_text_gives_a_value_of_the_right_shape_or_a_reason(answer_text):
    shapes = {"q1.weight": (), "q2.mse": (), "q2.eigenvalues": (3,), "q2.eigenvectors": (3, 3)}
    for item, answer in find_bundled_answers("".join(f"{item}: {answer_text}\n" for item in shapes)).items():
        if answer.is_certain:
            assert answer.values.shape == answer.precision.shape == shapes[item]
            assert np.isfinite(answer.values).all()
        else:
            assert answer.review_reason
