import io
import re

import pytest
from rich.console import Console

from autograder.model.errors import UsageError
from autograder.model.report import Attachment, Comparison
from autograder.reports.pages import render_feedback_page, render_staff_page
from autograder.reports.plot import build_plot
from autograder.reports.summary import Summary, build_score_histogram
from autograder.reports.terminal import print_class, print_report
from autograder.results.gradebook import Gradebook
from autograder.results.output_directory import OutputDirectory
from tests.support.synthetic_reports import add_attachment, make_item, make_report, publish_reports


def capture_output(function, shown):
    console = Console(file=io.StringIO(), width=200)
    function(shown, console)
    return console.file.getvalue()


def test_the_staff_page_has_the_evidence_and_the_feedback_page_none_of_it(tmp_path):
    code = add_attachment(OutputDirectory(tmp_path), "code", "main.py", b"one\n\x0ctwo\nthird line\nfour\n")
    staff = {"expected": 0.123456, "found": 7.65432, "source": "main.py", "line": 3, "note": "private note"}
    staff |= {"model_answer": "the key", "comparison": Comparison(x=[0, 1], expected=[1, 2], found=[2, 1])}
    items = [
        make_item("a", 0.0, staff=staff, feedback="Check the sign."),
        make_item("unseen", 0.0, visibility="hidden", feedback="Concealed words."),
    ]
    publish_reports(tmp_path, [make_report(items=items, attachments=[code]), make_report("s002")])
    for_staff, feedback = ((tmp_path / part / "s001.html").read_text() for part in ("students", "feedback"))
    for private in (
        "0.123456",
        "7.65432",
        "<mark>third line",
        "private note",
        "the key",
        "<polyline",
        "unseen",
        "Concealed",
    ):
        assert private in for_staff
        assert private not in feedback
    assert "Check the sign." in feedback
    assert not re.search("href=|src=|s002", feedback)


def test_feedback_drops_the_graders_words_when_a_ta_overrules_them(tmp_path):
    output_directory = publish_reports(
        tmp_path, [make_report(items=[make_item("a", 0.0, feedback="Wrong sign.", mistake="sign")])]
    )
    Gradebook(output_directory).decide_item("a", {"s001": None}, 4.0, "", "ta1")
    assert "Wrong sign." not in (tmp_path / "feedback/s001.html").read_text()
    assert ">sign<" not in (tmp_path / "index.html").read_text()


def test_a_late_submission_graded_alone_joins_the_class(tmp_path):
    publish_reports(tmp_path, [make_report("s001"), make_report("s.002")])
    publish_reports(tmp_path, [make_report("s003")])
    for name in ("index.html", "grades.csv"):
        assert all(student in (tmp_path / name).read_text() for student in ("s001", "s.002", "s003"))


def test_unchanged_files_are_left_alone(tmp_path):
    def read_inodes():
        publish_reports(tmp_path, [make_report()])
        return {path: path.stat().st_ino for path in tmp_path.rglob("*.*") if path.is_file()}

    assert read_inodes() == read_inodes()


def test_a_damaged_report_is_named(tmp_path):
    publish_reports(tmp_path, [make_report()]).get_report_path("s001").write_text("{")
    with pytest.raises(UsageError, match=r"s001\.json is not a report"):
        publish_reports(tmp_path, [make_report("s002")])


def test_a_document_that_a_browser_would_run_is_not_linked(tmp_path):
    page = add_attachment(OutputDirectory(tmp_path), "document", "answer.html", b"<script></script>", ".html")
    publish_reports(
        tmp_path, [make_report(items=[make_item(staff={"source": "answer.html"})], attachments=[page])]
    )
    assert page.blob not in (tmp_path / "students/s001.html").read_text()


@pytest.mark.parametrize(
    "found", [[1, 1, 1], [1e-9, 1, 1e9], [-1.7e308, 0, 1.7e308], [float("nan"), float("inf"), 2]]
)
def test_any_curve_is_drawn_inside_the_frame(found):
    drawn = build_plot(Comparison(x=[0, 1, 2], expected=[1, 1, 1], found=found))
    points = [tuple(map(float, pair.split(","))) for pair in f"{drawn.found} {drawn.expected}".split()]
    assert all(64 <= x <= 410 and 24 <= y <= 170 for x, y in points)


def test_the_distribution_counts_each_student_once():
    summaries = [
        Summary.from_report(make_report(items=[make_item(score=score, max_score=3)]))
        for score in (0, 0.3, 2.9, 3)
    ]
    assert [students for _, students in build_score_histogram(summaries)] == [1, 1, 0, 0, 0, 0, 0, 0, 0, 2]


def test_the_closing_table_names_scores_mistakes_and_packages():
    items = [make_item("a", 1.0, mistake="sign"), make_item("b", 0.0, mistake="sign"), make_item("c")]
    text = capture_output(
        print_class, [Summary.from_report(make_report(items=items, missing_packages=["extra"]))]
    )
    assert re.search(r"s001 +1 / 12 +4 +sign", text)
    assert re.search(r"\n +sign +1", text)
    assert "extra (1 student)" in text


def test_a_large_class_gets_a_digest():
    text = capture_output(
        print_class, [Summary.from_report(make_report(f"s{number}")) for number in range(3000)]
    )
    assert "3000 students" in text
    assert len(text.splitlines()) < 25


def test_students_text_is_inert_in_the_terminal():
    text = "[/bold]:smile:\x1b]0;x\x07\x9b2J\r\u202e"
    hostile = make_report(
        text,
        [make_item("a", 0.0, feedback=text, staff={"found": text, "source": text})],
        notes=[text],
        missing_packages=[text],
    )
    for output in (
        capture_output(print_report, hostile),
        capture_output(print_class, [Summary.from_report(hostile)]),
    ):
        assert "[/bold]:smile:" in output
        assert output.replace("\n", "").isprintable()


def test_readings_are_sentences():
    items = [make_item("a", 4.0, reading="grid, unlisted")]
    html = render_feedback_page(make_report(items=items, readings={"grid": "The points are evenly spaced."}))
    assert "Your reading of the task: The points are evenly spaced. unlisted." in html


def test_the_staff_page_announces_each_figure_that_it_lacks(tmp_path):
    figures = [("Figure 1", ".png"), ("Figure 2", ".figure"), ("Figure 3 cannot be drawn.", ".txt")]
    attachments = [Attachment.for_content("figure", name, suffix, b"") for name, suffix in figures]
    html = render_staff_page(tmp_path, make_report(attachments=attachments))
    assert html.count("<img") == 1
    assert "Not drawn yet: Figure 2." in html
    assert "--figures all" in html
    assert "Figure 3 cannot be drawn." in html


@pytest.mark.parametrize("applies", [True, False])
def test_the_staff_page_says_where_the_values_come_from(tmp_path, applies):
    staff = {"expected": 1.5, "found": 2.5, "note": "On hidden inputs: no." if applies else None}
    report = make_report(items=[make_item("a", 0.0, staff=staff)], uses_grader_stream=applies)
    html = render_staff_page(tmp_path, report)
    assert ("from the hidden run" in html) == ("grader's random stream" in html) == applies


def test_the_staff_page_shows_the_computing_line_and_the_printing_line(tmp_path):
    output_directory = OutputDirectory(tmp_path)
    code = add_attachment(output_directory, "code", "main.py", b"mse = f()\n" + b"pass\n" * 9 + b"print(mse)")
    staff = {"found": 0.5, "source": "main.py", "line": 11, "origin": {"source": "main.py", "line": 1}}
    report = make_report(items=[make_item("a", 0.0, staff=staff)], attachments=[code])
    html = render_staff_page(output_directory.blob_directory, report)
    assert re.search(r"Computed in main.py, line 1<.*<mark>mse = f\(\).*<mark>print\(mse\)", html, re.DOTALL)
