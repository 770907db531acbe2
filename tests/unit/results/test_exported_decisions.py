import zipfile
from datetime import UTC, datetime

from autograder.results.decisions import Decision, append_decision
from autograder.results.publish import publish_student
from tests.support.gradebooks import CANVAS, MOODLE, Course, make_graded_report

COMMENTS = "Feedback comments"


def test_pending_points_wait_for_a_decision_that_still_holds(tmp_path):
    course = Course(tmp_path, make_graded_report("bo", None), make_graded_report("cy", 0.0))
    assert course.export_canvas() == course.export_moodle() == {"103": "0.00"}
    assert "(102): 10 pending" in course.output
    assert course.export_canvas(CANVAS, "--include-pending")["102"] == "0.00"

    course.run("override", "bo", "a", "6", "--comment", "See me")
    assert course.export_canvas()["102"] == "6.00"
    assert "See me" in course.export_moodle(column=COMMENTS)["102"]

    publish_student(
        course.output_directory,
        make_graded_report("bo", 10.0).model_copy(update={"fingerprint": "resubmitted"}),
    )
    assert "102" not in course.export_canvas()
    assert "the decision on a is out of date" in course.output


def test_a_decision_that_was_stored_but_not_published_counts(tmp_path):
    course = Course(tmp_path, make_graded_report("bo", None))
    when, seen = datetime.now(UTC), {"bo": "first"}
    append_decision(
        course.output_directory, Decision(item="a", score=4, max_score=10, by="ta", at=when, students=seen)
    )
    assert course.export_canvas() == {"102": "4.00"}
    course.run("export", "feedback")
    assert b"4 / 10" in zipfile.ZipFile(course.out / "exports/feedback.zip").read("bo.html")


def test_comments_are_inert_and_hold_nothing_for_staff(tmp_path):
    reports = [
        make_graded_report("bo", 1.0, feedback="<script>;=1+1", staff={"expected": "SECRET"}),
        make_graded_report("cy", 1.0, feedback="SECRET", visibility="hidden"),
    ]
    comments = Course(tmp_path, *reports).export_moodle(column=COMMENTS)
    assert comments == {
        "102": "Score 1 / 10.<br>Item a (1 / 10). &lt;script&gt;;'=1+1",
        "103": "Score 1 / 10.",
    }


def test_a_comment_in_the_sheet_is_replaced_on_request_only(tmp_path):
    course, sheet = Course(tmp_path, make_graded_report("cy", 10.0)), MOODLE.rstrip() + "Well done\n"
    assert course.export_moodle(sheet, column=COMMENTS) == {"103": "Well done"}
    assert course.export_moodle(sheet, "--replace-comments", column=COMMENTS) == {"103": "Score 10 / 10."}


def test_the_bundle_holds_the_feedback_pages_and_nothing_else(tmp_path):
    course = Course(
        tmp_path, make_graded_report("añ", None), make_graded_report("bo", staff={"expected": "SECRET"})
    )
    assert "pending points: 1\n  añ" in course.run("export", "feedback", "--to", tmp_path / "pages.zip")
    with zipfile.ZipFile(tmp_path / "pages.zip") as bundle:
        pages = {name: bundle.read(name) for name in bundle.namelist()}
    assert pages == {path.name: path.read_bytes() for path in (course.out / "feedback").iterdir()}
    assert b"SECRET" not in pages["bo.html"]


def test_empty_output_directory_is_a_usage_error(tmp_path):
    assert "Grade the class first" in Course(tmp_path).run("export", "feedback", status=2)
