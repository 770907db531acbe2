"""Whole files, through the real sandbox."""

import io

import numpy as np
import pytest
from PIL import Image

from autograder.written import render_page
from tests.support.pdfs import make_blank_pdf, make_scanned_pdf, read_fixture_pdf
from tests.support.written_answers import find_bundled_answers


def test_correct_pdfs_give_sure_answers(read_pdf):
    files = {"q1": "q1.pdf", "q2": "q2.pdf", "report": "store.pdf"}
    found = find_bundled_answers(**{name: read_pdf(read_fixture_pdf(file)) for name, file in files.items()})
    assert len(found) == 9
    assert all(answer.is_certain and answer.page == 1 for answer in found.values())
    scalars = {item: float(answer.values) for item, answer in found.items() if answer.values.ndim == 0}
    assert scalars == pytest.approx(
        {"q1.weight": 0.4, "q1.mmse": 3.2, "q2.mse": 1.4288}
        | {"store.bayes_1h": 44 / 3, "store.map_1h": 43 / 3, "store.bayes_2h": 88 / 3, "store.map_2h": 86 / 3}
    )
    values, vectors = found["q2.eigenvalues"], found["q2.eigenvectors"]
    assert (values.numbered, vectors.numbered, vectors.transposable) == (True, True, False)
    rebuilt = vectors.values.T @ np.diag(values.values) @ vectors.values
    np.testing.assert_allclose(rebuilt, [[4, -1, 2], [-1, 5, -1], [2, -1, 3]], atol=1e-3)
    np.testing.assert_allclose(vectors.precision, 0.00005)


def test_a_wrong_box_is_read_as_written(read_pdf):
    found = find_bundled_answers(
        q1=read_pdf(read_fixture_pdf("q1-wrong-mmse.pdf")),
        q2=read_pdf(read_fixture_pdf("q2-wrong-vector.pdf")),
    )
    assert (found["q1.mmse"].is_certain, found["q1.mmse"].values) == (True, 4)
    assert (found["q2.eigenvectors"].is_certain, found["q2.eigenvectors"].values[1, 1]) == (True, -0.7708)


def test_items_without_a_document_are_omitted(read_pdf):
    assert set(find_bundled_answers(q1=read_pdf(read_fixture_pdf("q1.pdf")))) == {"q1.weight", "q1.mmse"}


def test_the_sheet_and_the_boxes_must_agree(read_pdf):
    found = find_bundled_answers("q1.weight: 0.40\nq1.mmse: 4", q1=read_pdf(read_fixture_pdf("q1.pdf")))
    assert found["q1.weight"].is_certain
    assert not found["q1.mmse"].is_certain
    assert "disagree, in answers.yaml and q1.pdf" in found["q1.mmse"].review_reason


def test_sheet_supplies_answers_for_a_scanned_pdf(read_pdf):
    found = find_bundled_answers("q1.weight: 2/5", q1=read_pdf(make_scanned_pdf(read_fixture_pdf("q1.pdf"))))
    assert found["q1.weight"].is_certain
    assert not found["q1.mmse"].is_certain
    assert "scanned" in found["q1.mmse"].review_reason


def test_unboxed_answer_is_suggested_for_review(read_pdf, compile_latex):
    answer = find_bundled_answers(q1=read_pdf(compile_latex("Problem 1", "(a) Hence $w = 2/5 = 0.4$.")))[
        "q1.weight"
    ]
    assert (answer.is_certain, answer.values, answer.page) == (False, 0.4, 2)
    assert "not in a box" in answer.review_reason


def test_an_invisible_text_layer_is_not_read(read_pdf, compile_latex):
    layer = compile_latex(r"\thispagestyle{empty}\pdfliteral{3 Tr} (a) $\boxed{w = 0.4}$")
    assert "scanned" in read_pdf(layer).problem


def test_unreadable_pdf_reports_the_cause(read_pdf):
    assert "encrypted" in read_pdf(read_fixture_pdf("encrypted.pdf")).problem
    assert "damaged" in read_pdf(read_fixture_pdf("q1.pdf")[:3000]).problem
    assert "damaged" in read_pdf(b"").problem
    assert "more than 60 pages" in read_pdf(make_blank_pdf(61)).problem


def test_too_many_boxes_are_refused(read_pdf, compile_latex):
    assert "more than 200 boxes" in read_pdf(compile_latex(r"\fbox{1} " * 201)).problem


def test_a_page_is_rendered(pdf_sandbox):
    png, pages = render_page(pdf_sandbox, read_fixture_pdf("q2.pdf"), 1)
    image = Image.open(io.BytesIO(png)).convert("L")
    assert (pages, image.height, image.getextrema()) == (1, 1600, (0, 255))
    assert render_page(pdf_sandbox, make_blank_pdf(3), 3)[1] == 3


@pytest.mark.parametrize(
    ("file", "page"), [("q1.pdf", 0), ("q1.pdf", 2), ("encrypted.pdf", 1), ("q1.tex", 1)]
)
def test_render_failure_returns_none(pdf_sandbox, file, page):
    assert render_page(pdf_sandbox, read_fixture_pdf(file), page) is None
