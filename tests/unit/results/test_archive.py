"""An output directory holds one assignment, and each student once."""

import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.model.errors import UsageError
from autograder.results.archive import GradingRequest, prepare_output_directory
from autograder.results.gradebook import Gradebook
from autograder.results.output_directory import OutputDirectory
from autograder.results.student_changes import SubmissionSignature
from tests.support.synthetic_reports import make_item, make_report, publish_reports

FIRST_CLASS = {"s1": "one", "s2": "two", "s3": "three"}
NEXT_CLASS = {"s1": "four", "s2": "five"}
FIRST_SCORES = {"s1": 0, "s2": 4, "s3": 4}


class Course:
    def __init__(self, root):
        self.root, self.output_directory, self.messages = root, OutputDirectory(root / "grades"), ""

    def grade_class(self, fingerprints, title="First", rubric="1.yaml", path="1", item_id="a", choice=None):
        """Grade the students in `fingerprints` with full marks. Return each stored student's score."""
        reports = [
            make_report(student, [make_item(item_id, 4.0)], fingerprint).model_copy(
                update={"assignment": title}
            )
            for student, fingerprint in fingerprints.items()
        ]
        signatures = {report.student: SubmissionSignature.of(report) for report in reports}
        request = GradingRequest(
            title, frozenset([f"Item {item_id}"]), self.root / rubric, self.root / path, lambda: signatures
        )
        self.messages = "\n".join(prepare_output_directory(self.output_directory, request, choice))
        publish_reports(self.output_directory.root, reports)
        return self.read_scores()

    def read_scores(self):
        return {report.student: report.items[0].score for report in self.output_directory.read_reports()}


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    course.grade_class(FIRST_CLASS)
    Gradebook(course.output_directory).decide_item("a", {"s1": None}, 0.0, "", "ta1")
    return course


@pytest.mark.parametrize(
    "changes",
    [
        {"title": "Second", "item_id": "b"},
        {"title": "Second", "rubric": "2.yaml", "path": "2"},
        {"title": "Second"},
        {"rubric": "2.yaml", "path": "2"},
        {"path": "2", "choice": "new"},
    ],
)
def test_next_homework_archives_the_last_and_both_come_back(course, changes):
    first_reports = list(course.output_directory.read_reports())
    assert course.grade_class(NEXT_CLASS, **changes) == {"s1": 4, "s2": 4}
    assert "Moved the results of 'First'" in course.messages
    assert "s3" not in (course.output_directory.root / "grades.csv").read_text()
    (archive_path,) = (course.output_directory.root / "earlier").iterdir()
    assert list(OutputDirectory(archive_path).read_reports()) == first_reports

    assert course.grade_class(FIRST_CLASS) == FIRST_SCORES
    assert "Brought back" in course.messages and not archive_path.exists()
    assert list(course.output_directory.read_reports()) == first_reports
    assert course.grade_class(NEXT_CLASS, **changes | {"choice": None}) == {"s1": 4, "s2": 4}
    assert "Brought back" in course.messages


def test_ambiguous_assignment_is_refused_until_chosen(course):
    with pytest.raises(UsageError, match="--assignment new"):
        course.grade_class(NEXT_CLASS, path="2")
    assert course.read_scores() == FIRST_SCORES
    assert course.grade_class(NEXT_CLASS, path="2", choice="same") == FIRST_SCORES | {"s1": None}


@pytest.mark.parametrize(
    ("fingerprints", "changes", "changed_scores"),
    [
        ({"s1": "one", "s2": "two"}, {"title": "Edited", "rubric": "moved.yaml"}, {}),
        ({"s1": "one", "s2": "two"}, {"item_id": "b"}, {"s1": None}),
        ({"s4": "late"}, {"path": "late"}, {"s4": 4}),
        ({"s4": "late"}, {"path": "late", "title": "Edited"}, {"s4": 4}),
        ({"s4": "one"}, {"path": "late"}, {"s4": 4}),
        ({"s1": "resubmitted"}, {"path": "late"}, {"s1": None}),
    ],
)
def test_edits_and_late_submissions_keep_the_directory(course, fingerprints, changes, changed_scores):
    assert course.grade_class(fingerprints, **changes) == FIRST_SCORES | changed_scores
    assert not (course.output_directory.root / "earlier").exists()


def test_late_submission_finds_its_archived_assignment(course):
    course.grade_class(NEXT_CLASS, rubric="2.yaml", path="2")
    assert course.grade_class({"s4": "late"}, path="late") == FIRST_SCORES | {"s4": 4}


def test_renamed_students_keep_their_decisions(course):
    assert course.grade_class({"x": "one", "s2": "two", "s3": "three"}) == {"x": 0, "s2": 4, "s3": 4}
    assert "s1 is now x" in course.messages
    assert course.grade_class({"p": "one", "q": "two", "r": "three"}, path="2") == {"p": 0, "q": 4, "r": 4}
    assert len(list((course.output_directory.root / "feedback").iterdir())) == 3


@pytest.mark.parametrize("added", [{"x": "changed"}, {"x": "one", "y": "one"}])
def test_uncertain_rename_needs_review_and_can_be_merged(course, added):
    assert course.grade_class({"s2": "two", "s3": "three"} | added) == FIRST_SCORES | dict.fromkeys(added)
    assert "grade rename s1 x" in course.messages
    result = CliRunner().invoke(main, ["rename", "s1", "x", "--out", str(course.output_directory.root)])
    assert result.exit_code == 0
    assert "s1" not in course.read_scores()
    assert course.read_scores()["x"] == (0 if added["x"] == "one" else None)


@pytest.mark.parametrize("deleted", [["s1"], list(FIRST_CLASS)])
def test_rename_after_deleting_the_report_needs_review(course, deleted):
    for student in deleted:
        course.output_directory.delete_student(student)
    assert course.grade_class({"x": "one", "s2": "two", "s3": "three"}) == {"x": None, "s2": 4, "s3": 4}
    assert "x has the files of s1" in course.messages


def test_student_stored_under_two_names_is_reported(course):
    course.grade_class({"x": "one"}, path="late")
    course.grade_class({"x": "one", "s2": "two", "s3": "three"})
    assert "grade rename s1 x" in course.messages
