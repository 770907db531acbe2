"""Grades a bundled assignment's classes in the test's own process, which costs less than the command."""

from autograder.authoring.labels import PASSED, satisfies_label
from autograder.authoring.lint import find_undetectable_mistakes
from autograder.authoring.verify import load_samples
from autograder.intake import list_submissions, load_submission
from autograder.model.report import Identity
from autograder.model.submission import Submission
from autograder.rubric.contents import read_directory_files


def grade_class(grader, directory):
    """Return the report of each submission in `directory`, by student."""
    entries = list_submissions(directory, grader.worker.assignment.file_specs, kind="class").entries
    reports = (grader.worker.grade(load_submission(entry)).graded.report for entry in entries)
    return {report.student: report for report in reports}


def list_verification_failures(grader, stored_runs):
    """Return the lint warnings, and the unexpected verdicts of the starter, samples and solution.

    `stored_runs` holds the runs by student. It is read and updated.
    """
    assignment = grader.worker.assignment
    samples, labels = load_samples(assignment)
    solution = Submission("solution", Identity(), read_directory_files(assignment.directory / "solution"))
    starter_items = grader.items(read_directory_files(assignment.directory / "starter")).values()
    failures = list(find_undetectable_mistakes(assignment))
    failures += [
        ("starter", item.id, item.status)
        for item in starter_items
        if item.status == "error" or (item.score and item.id not in ("files", "runs"))
    ]
    for sample in [*samples, solution]:
        result = grader.worker.grade(sample, stored_runs.get(sample.student, b""))
        stored_runs.setdefault(sample.student, result.evidence)
        for item in result.graded.report.items:
            label = labels.get(sample.student, {}).get(item.id, "any" if item.manual else PASSED)
            if not satisfies_label(item, label):
                failures.append((sample.student, item.id, item.status, item.mistake, item.feedback))
    return failures
