"""Written answers from the student's files to the score, through the default rubric."""

import pytest

from tests.support.pdfs import make_blank_pdf, make_scanned_pdf, read_fixture_pdf

Q1 = ("q1.weight", "q1.mmse")
Q2 = ("q2.eigenvalues", "q2.eigenvectors", "q2.mse")
E1, E2, E3 = "-0.596, 0.635, -0.492", "0.534, 0.771, 0.347", "0.599, -0.056, -0.798"
DESCENDING = r"\lambda_1 = 6.714, \lambda_2 = 3.857, \lambda_3 = 1.429"
ASCENDING = r"\lambda_1 = 1.429, \lambda_2 = 3.857, \lambda_3 = 6.714"
BY_ROWS = r"\begin{bmatrix}" + r"\\".join((E1, E2, E3)).replace(",", "&") + r"\end{bmatrix}"
ROWS = r"$\boxed{\begin{gathered}%s\end{gathered}}$"


def get_statuses(items, ids):
    return [items[item].status for item in ids]


def format_vectors(*rows):
    return ", ".join(f"e_{number} = ({row})" for number, row in enumerate(rows, 1))


@pytest.fixture
def grade_boxes(grader, compile_latex):
    """The items for one problem's PDF, which has a box in each of the given parts."""

    def grade_problem(problem, **parts):
        body = "".join(rf"\par ({part}) {ROWS % box}" for part, box in parts.items())
        return grader.items({f"q{problem}/q{problem}.pdf": compile_latex(f"Problem {problem}{body}")})

    return grade_problem


def test_correct_boxes_earn_full_points(grader):
    items = grader.items({"q1/q1.pdf": read_fixture_pdf("q1.pdf"), "q2/q2.pdf": read_fixture_pdf("q2.pdf")})
    assert [items[item].score for item in Q1 + Q2] == [4, 4, 4, 4, 3]
    assert (items["q1.mmse"].staff.source, items["q1.mmse"].staff.page) == ("q1/q1.pdf", 1)
    assert items["q1.proof"].status == "needs_review"


def test_incorrect_box_loses_points_despite_correct_derivation(grader):
    files = {
        "q1/q1.pdf": read_fixture_pdf("q1-wrong-mmse.pdf"),
        "q2/q2.pdf": read_fixture_pdf("q2-wrong-vector.pdf"),
    }
    items = grader.items(files)
    assert get_statuses(items, Q1 + Q2) == ["passed", "partial", "passed", "failed", "passed"]
    assert (items["q1.mmse"].staff.found, items["q1.mmse"].staff.expected) == (4, pytest.approx(3.2))
    assert "3.2" not in items["q1.mmse"].feedback


def test_a_known_mistake_is_named(grade_boxes):
    items = grade_boxes(1, a=r"w = \frac12", b="MMSE = 4")
    assert [(items[item].mistake, items[item].score) for item in Q1] == [("x-and-y-swapped", 2)] * 2


@pytest.mark.parametrize(
    ("box", "status"),
    [
        ("3.20", "passed"),
        (r"\frac{16}{5}", "passed"),
        ("-3.2", "failed"),
        ("4.8", "failed"),
        ("3.2100", "needs_review"),
        (r"\frac{16}{5} \approx 3", "passed"),
        ("3", "needs_review"),
    ],
)
def test_a_scalar_is_judged_by_its_digits(grade_boxes, box, status):
    assert grade_boxes(1, a="w = 0.4", b=f"MMSE = {box}")["q1.mmse"].status == status


def test_box_with_unknown_label_passes_or_needs_review(grade_boxes):
    assert get_statuses(grade_boxes(1, a="c = 0.4", b="D = 4"), Q1) == ["passed", "needs_review"]


def test_incorrect_weight_is_penalized_once(grade_boxes):
    assert get_statuses(grade_boxes(1, a="w = 0.1", b="MMSE = 3.65"), Q1) == ["failed", "needs_review"]


def test_too_few_digits_need_review(grade_boxes):
    values = r"\lambda_1 \approx 7, \lambda_2 \approx 4, \lambda_3 \approx 1"
    items = grade_boxes(
        2, a=f"{values}, {format_vectors('-0.6, 0.6, -0.5', '0.5, 0.8, 0.3', '0.6, -0.1, -0.8')}"
    )
    assert get_statuses(items, Q2[:2]) == ["needs_review"] * 2
    assert all("Too few digits" in items[item].feedback for item in Q2[:2])


@pytest.mark.parametrize(
    ("box", "status"),
    [
        (format_vectors(E2, "0.596, -0.635, 0.492", E3), "passed"),
        (rf"{ASCENDING}\\{format_vectors(E3, E2, E1)}", "passed"),
        (r"V = \begin{bmatrix}.599&.534&.596\\-.056&.771&-.635\\-.798&.347&.492\end{bmatrix}", "passed"),
        (rf"{ASCENDING}\\{format_vectors(E1, E2, E3)}", "needs_review"),
        (format_vectors("1.212, -1.290, 1", "1.539, 2.220, 1", "-0.751, 0.070, 1"), "needs_review"),
        (f"V = {BY_ROWS}", "needs_review"),
        (rf"\text{{in the rows of }} V = {BY_ROWS}", "passed"),
        (format_vectors(E1, E2, E2), "failed"),
        (format_vectors("0.596, 0.635, 0.492", E2, E3), "failed"),
    ],
    ids=["sign", "order", "matrix", "mispaired", "not unit", "rows", "said rows", "repeated", "signs lost"],
)
def test_eigenvector_notations_get_expected_status(grade_boxes, box, status):
    assert grade_boxes(2, a=box)["q2.eigenvectors"].status == status


@pytest.mark.parametrize(
    ("values", "mse", "status"),
    [
        (DESCENDING, r"\lambda_3", "passed"),
        (ASCENDING, r"\lambda_1", "passed"),
        (ASCENDING, r"\lambda_3 = 6.714", "failed"),
        (ASCENDING, r"\lambda_3", "needs_review"),
        (r"\lambda_1 = 7, \lambda_2 = 3, \lambda_3 = 2", r"\lambda_3", "passed"),
        (r"\lambda_1 = 7, \lambda_2 = 3, \lambda_3 = 2", "2", "passed"),
        (r"\lambda_1 = 7, \lambda_2 = 3, \lambda_3 = 2", r"\lambda_2", "failed"),
        (r"\text{See the table}", r"\lambda_3", "needs_review"),
    ],
)
def test_symbolic_mse_resolves_to_the_students_eigenvalue(grade_boxes, values, mse, status):
    assert grade_boxes(2, a=values, e=f"MSE = {mse}")["q2.mse"].status == status


def test_the_sheet_is_graded_beside_a_scan(grader):
    sheet = f"q1.weight: 2/5\nq2.eigenvalues: [6.71, 3.86, 2.43]\nq2.eigenvectors: ({E1}), ({E2}), ({E3})"
    scan = make_scanned_pdf(read_fixture_pdf("q1.pdf"))
    items = grader.items({"answers.yaml": sheet, "q1/q1.pdf": scan, "q2/q2.pdf": scan})
    assert get_statuses(items, Q1 + Q2) == ["passed", "needs_review", "failed", "passed", "needs_review"]
    assert items["q1.weight"].staff.source == "answers.yaml"


def test_correct_sheet_with_incorrect_box_needs_review(grader):
    items = grader.items({"answers.yaml": "q1.mmse: 3.2", "q1/q1.pdf": read_fixture_pdf("q1-wrong-mmse.pdf")})
    assert items["q1.mmse"].status == "needs_review"


@pytest.mark.parametrize("problem", ["scanned", "damaged", "encrypted", "more than 60 pages"])
def test_unreadable_pdf_is_reported_and_other_items_are_graded(grader, problem):
    content = {
        "scanned": make_scanned_pdf(read_fixture_pdf("q1.pdf")),
        "damaged": read_fixture_pdf("q1.pdf")[:3000],
        "encrypted": read_fixture_pdf("encrypted.pdf"),
        "more than 60 pages": make_blank_pdf(61),
    }[problem]
    items = grader.items({"q1/q1.pdf": content, "q2/q2.pdf": read_fixture_pdf("q2.pdf")})
    assert get_statuses(items, Q1 + Q2) == ["needs_review"] * 2 + ["passed"] * 3
    assert problem in items["q1.weight"].feedback


def test_only_absent_work_loses_its_points(grader):
    files = {"README.md": "Homework 3"}
    assert get_statuses(grader.items(files), Q2) == ["failed"] * 3
    assert (
        get_statuses(grader.items(files | {"q1/q1.pdf": read_fixture_pdf("q1.pdf")}), Q2)
        == ["needs_review"] * 3
    )
    assert get_statuses(grader.items(files | {"photo.jpg": b"\xff\xd8"}), Q2) == ["needs_review"] * 3
