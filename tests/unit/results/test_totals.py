"""Late penalties, adjustments and extra credit, in reports, exports and the log."""

import io
import json
import shutil
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from autograder.model.errors import UsageError
from autograder.model.late_policy import LatePolicy
from autograder.model.report import Identity, Member, RecordedTimes, Report
from autograder.results.archive import GradingRequest, prepare_output_directory
from autograder.results.publish import publish_student
from autograder.results.student_changes import SubmissionSignature
from tests.support.gradebooks import CANVAS, MOODLE, Course, make_upload_report, parse_csv
from tests.support.synthetic_reports import make_item, make_report

DUE = datetime(2027, 1, 4, 23, 59, tzinfo=UTC)
DAY = 86400
STUDENT = "Añ Student_101"


def make_late_report(seconds, score=8.0, **policy):
    members = [Member(name="Añ Student", platform_id="101")]
    identity = Identity(members=members, submitted_at=DUE + timedelta(seconds=seconds), due_at=DUE)
    late_policy = LatePolicy(due=DUE, **policy or {"percent_per_day": 10})
    return make_report(STUDENT, [make_item("a", score, 10.0)], identity=identity, late_policy=late_policy)


@pytest.mark.parametrize(
    ("seconds", "policy", "penalty"),
    [
        (-DAY, {}, 0),
        (0, {}, 0),
        (1, {}, 1),
        (DAY, {}, 1),
        (DAY + 1, {}, 2),
        (30 * DAY, {}, 8),
        (3601, {"percent_per_hour": 5}, 1),
        (900, {"percent_per_day": 10, "grace_minutes": 15}, 0),
        (901, {"percent_per_day": 10, "grace_minutes": 15}, 1),
        (30 * DAY, {"percent_per_day": 10, "floor_percent": 50}, 3),
        (30 * DAY, {"percent_per_day": 10, "floor_percent": 90}, 0),
    ],
)
def test_each_started_interval_costs_a_share_of_the_maximum(seconds, policy, penalty):
    report = make_late_report(seconds, **policy)
    assert (report.late_penalty, report.score) == (penalty, 8 - penalty)


@settings(derandomize=True, database=None, deadline=None)
@given(st.integers(-DAY, 20 * DAY), st.integers(0, DAY), st.integers(0, 9), st.integers(0, 100))
def test_later_or_worse_work_never_scores_more(seconds, more_seconds, score, floor):
    policy = {"percent_per_day": 15, "floor_percent": floor}
    report, better = (
        make_late_report(seconds + more_seconds, score, **policy),
        make_late_report(seconds, score + 1, **policy),
    )
    assert 0 <= report.score <= min(score, better.score)
    assert Report.model_validate_json(report.model_dump_json()).score == report.score


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"due": datetime(2027, 1, 4, 23, 59), "percent_per_day": 1}, "no zone"),
        ({"due": DUE.date(), "percent_per_day": 1}, "time of day"),
        ({"due": DUE}, "exactly one"),
        ({"percent_per_day": 1, "percent_per_hour": 1}, "exactly one"),
    ],
)
def test_incomplete_policy_is_rejected(fields, message):
    with pytest.raises(ValidationError, match=message):
        LatePolicy(**fields)


def test_schema_version_is_2_only_where_totals_are_not_plain_sums():
    bonus = make_report(items=[make_item("a", 4.0), make_item("b", 1.0, extra_credit=True)])
    reports = make_report(), bonus, make_late_report(0)
    assert [json.loads(report.model_dump_json())["schema"] for report in reports] == [1, 2, 2]
    assert (bonus.score, bonus.max_score) == (5, 4)


def test_penalty_and_adjustment_have_their_own_lines(tmp_path):
    course = Course(tmp_path, make_late_report(DAY + 1))
    assert "6 -> 5.5 of 10" in course.run("adjust", STUDENT, "-0.5", "--comment", "<b>No name</b>")
    (row,) = parse_csv((course.out / "grades.csv").read_bytes())
    assert [row[name] for name in ("late", "a", "late_penalty", "adjustment", "score")] == [
        "yes",
        "8",
        "2",
        "-0.5",
        "5.5",
    ]
    (moodle_row,) = parse_csv(course.export("moodle", MOODLE, "--late-penalty", "rubric"))
    assert moodle_row["Grade"] == "5.50"
    pages = [path.read_text() for path in course.output_directory.get_page_paths(STUDENT)]
    for text in (*pages, moodle_row["Feedback comments"]):
        assert "Late penalty" in text and "2 started days" in text and "&lt;b&gt;No name" in text
    assert "Late penalty (-2)" in course.run("show", STUDENT)


def test_canvas_sheet_needs_to_know_who_deducts(tmp_path):
    course = Course(tmp_path, make_late_report(1))
    assert course.export("canvas", CANVAS, status=2) is None
    assert "--late-penalty" in course.output
    assert course.export_canvas(CANVAS, "--late-penalty", "rubric") == {"101": "7.00"}
    assert course.export_canvas(CANVAS, "--late-penalty", "canvas") == {"101": "8.00"}


def test_moodle_sheet_needs_to_know_who_deducts(tmp_path):
    course = Course(tmp_path, make_late_report(1))
    assert course.export("moodle", MOODLE, status=2) is None
    assert "--late-penalty moodle" in course.output
    assert course.export_moodle(MOODLE, "--late-penalty", "rubric") == {"101": "7.00"}
    assert course.export_moodle(MOODLE, "--late-penalty", "moodle") == {"101": "8.00"}


def export_with_penalty(course, *options):
    return course.export_canvas(CANVAS, "--late-penalty", "rubric", *options)


@pytest.mark.parametrize(
    ("extension_days", "expected"), [(None, {}), (0, {"101": "7.00"}), (1, {"101": "8.00"})]
)
def test_penalty_without_the_students_own_due_date_is_not_exported(tmp_path, extension_days, expected):
    report = make_late_report(1)
    report.identity.due_at = None
    if extension_days is not None:
        report.times = RecordedTimes(due_at=DUE + timedelta(extension_days), at=DUE, fingerprint="other")
    course = Course(tmp_path, report)
    assert export_with_penalty(course) == expected
    assert ("ignores any extension" in course.output) == (not expected)
    assert export_with_penalty(course, "--include-pending") == (expected or {"101": "7.00"})


@pytest.mark.parametrize(
    ("fingerprint", "has_policy", "is_exported"),
    [("first", True, True), ("earlier", True, False), ("earlier", False, True)],
)
def test_resubmission_with_an_earlier_time_is_not_exported(tmp_path, fingerprint, has_policy, is_exported):
    report = make_late_report(0)
    report.identity.submitted_at = None
    report.times = RecordedTimes(submitted_at=DUE, at=DUE, fingerprint=fingerprint)
    report.late_policy = report.late_policy if has_policy else None
    course = Course(tmp_path, report)
    assert course.export_canvas() == ({"101": "8.00"} if is_exported else {})
    assert course.export_canvas(CANVAS, "--include-pending") == {"101": "8.00"}


def test_extra_credit_is_capped_for_moodle_only(tmp_path):
    report = make_upload_report("Añ Student", "101", 10.0)
    report.items.append(make_item("b", 2.0, extra_credit=True))
    course = Course(tmp_path, report)
    assert course.export_canvas() == {"101": "12.00"}
    assert course.export_moodle() == {"101": "10.00"}
    assert "Exported as the maximum" in course.output


@pytest.fixture
def course(tmp_path):
    course = Course(
        tmp_path, make_report("s1", [make_item("a", 2.0)]), make_report("s2", [make_item("a", 3.0)])
    )
    course.run("adjust", "s1", "1", "--comment", "Found a typo")
    return course


def get_score(course, student="s1"):
    return course.output_directory.read_report(student).score


def test_adjustments_add_up_and_a_repeated_command_counts_once(course):
    assert "already has" in course.run("adjust", "s1", "1", "--comment", "Found a typo")
    course.run("adjust", "s1", "0.5")
    assert get_score(course) == 3.5
    course.run("adjust", "s1", "-9")
    assert get_score(course) == 0
    course.run("adjust", "s1", "-9", "--withdraw")
    assert get_score(course) == 3.5
    course.run("adjust", "s1", "--withdraw")
    assert get_score(course) == 2


@pytest.mark.parametrize(
    "arguments", [("s1", "nan"), ("s1", "0"), ("s1",), ("s9", "1"), ("s2", "--withdraw")]
)
def test_invalid_adjustment_changes_nothing(course, arguments):
    before = (course.out / "amendments.jsonl").read_bytes()
    course.run("adjust", *arguments, status=2)
    assert (course.out / "amendments.jsonl").read_bytes() == before


@pytest.mark.parametrize(
    "lost_paths", [["amendments.jsonl", "reports/s1.json"], ["reports/s1.json", "amendments.jsonl"]]
)
def test_log_and_report_restore_each_other(course, lost_paths):
    for path in lost_paths:
        (course.out / path).unlink()
        publish_student(course.output_directory, make_report("s1", [make_item("a", 2.5)]))
        assert get_score(course) == 3.5


def test_older_copy_of_the_log_does_not_undo_a_withdrawal(course):
    older = (course.out / "amendments.jsonl").read_bytes()
    course.run("adjust", "s1", "--withdraw")
    (course.out / "amendments.jsonl").write_bytes(older)
    publish_student(course.output_directory, make_report("s1", [make_item("a", 2.0)]))
    assert get_score(course) == 2


def test_log_without_reports_does_not_reach_another_assignment(course):
    shutil.rmtree(course.out / "reports")

    def prepare_directory(fingerprint, choice=None):
        signatures = {"s1": SubmissionSignature(fingerprint, frozenset())}
        request = GradingRequest("Homework", frozenset(), course.root, course.root, lambda: signatures)
        return list(prepare_output_directory(course.output_directory, request, choice))

    assert prepare_directory("first") == prepare_directory("second", "same") == []
    with pytest.raises(UsageError, match="another assignment"):
        prepare_directory("second")


def test_corrupt_line_is_named(course):
    with open(course.out / "amendments.jsonl", "a") as file:
        file.write("{}\n")
    assert "amendments.jsonl, line 2" in course.run("export", "feedback", status=2)


def test_adjustment_follows_a_rename(course):
    course.run("rename", "s1", "s2")
    assert get_score(course, "s2") == 4


def test_adjustment_for_changed_files_is_listed_until_repeated(tmp_path):
    report = make_upload_report("Añ Student", "101")
    course = Course(tmp_path, report)
    course.run("adjust", STUDENT, "1")
    publish_student(course.output_directory, report.model_copy(update={"fingerprint": "second"}))
    for is_listed in (True, False):
        assert course.export_canvas() == {"101": "8.50"}
        assert ("files changed after an adjustment" in course.output) == is_listed
        course.run("adjust", STUDENT, "1")


def test_feedback_zip_uses_moodles_directories_for_moodle_submissions_only(tmp_path):
    reports = make_upload_report("~A_B", "77"), make_upload_report("bo", "102", late=False), make_report("s1")
    course = Course(tmp_path, *reports)
    assert "no Moodle id: 2" in course.run("export", "feedback")
    names = zipfile.ZipFile(io.BytesIO((course.out / "exports/feedback.zip").read_bytes())).namelist()
    assert names == ["bo_102.html", "s1.html", "A B_77_assignsubmission_file/~A_B_77.html"]
