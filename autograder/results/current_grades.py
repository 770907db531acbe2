"""The current grades of the class, with the TAs' decisions applied."""

from collections.abc import Iterator
from dataclasses import dataclass

from autograder.model.errors import UsageError
from autograder.model.report import Identity, Report
from autograder.reports.formatting import format_points, get_student_feedback
from autograder.reports.summary import Summary
from autograder.reports.totals import list_total_lines
from autograder.results.output_directory import OutputDirectory
from autograder.results.publish import read_current_report


@dataclass(frozen=True)
class Grade:
    summary: Summary
    comment: str
    """Safe to show the student."""
    warnings: list[str]
    """The result of `list_total_warnings`."""
    penalty_doubt: str
    """Why the late penalty is not final, or "" if it is."""
    score_before_penalty: float
    platform_identity: Identity
    """As the platform gave it, without the times file and the rubric's due date."""


def read_current_reports(output_directory: OutputDirectory) -> Iterator[Report]:
    if not (students := output_directory.list_students()):
        raise UsageError(
            f"Nothing to export from {output_directory.root}. Grade the class first, or pass --out."
        )
    return (read_current_report(output_directory, student) for student in students)


def read_current_grades(output_directory: OutputDirectory) -> list[Grade]:
    grades = [
        Grade(
            Summary.from_report(report),
            _format_comment(report),
            list_total_warnings(report),
            _describe_penalty_doubt(report),
            max(0.0, report.item_score + report.adjustment),
            report.identity,
        )
        for report in read_current_reports(output_directory)
    ]
    rubrics = {(grade.summary.assignment, grade.summary.max_score): grade.summary.student for grade in grades}
    if len(rubrics) > 1:
        description = "; ".join(
            f"{student}: {title!r}, {max_score:g} points" for (title, max_score), student in rubrics.items()
        )
        raise UsageError(
            f"The reports in {output_directory.root} come from different rubrics ({description}). "
            "Grade them all again, or delete the old ones from reports/."
        )
    return grades


def list_total_warnings(report: Report) -> list[str]:
    """Return a heading for each reason why staff should check the late penalty or adjustments of `report`."""
    conditions = {
        "No known submission time, so no late penalty (see --times)": (
            report.late_policy and not report.submitted_at
        ),
        "No known due date, so no late penalty": report.late_policy and not report.due_at,
        "Penalized, although Canvas does not mark the work late (for an extension, see --times)": (
            report.late_penalty and report.identity.late is False and not report.identity.submitted_at
        ),
        "The files changed after their time was recorded, and that time still counts (see --times)": (
            _has_stale_submission_time(report)
        ),
        "Penalized, but the export does not say whether there is an extension (give `due` with --times)": (
            _may_have_unknown_extension(report)
        ),
        "The files changed after an adjustment, which still counts (repeat or withdraw it)": any(
            adjustment.fingerprint != report.fingerprint for adjustment in report.active_adjustments
        ),
    }
    return [heading for heading, holds in conditions.items() if holds]


def _describe_penalty_doubt(report: Report) -> str:
    if report.late_policy and _has_stale_submission_time(report):
        return "the files changed after their time was recorded (give `submitted_at` with --times)"
    if _may_have_unknown_extension(report):
        return "the late penalty ignores any extension (give `due` with --times)"
    return ""


def _has_stale_submission_time(report: Report) -> bool:
    """Return whether the submission time of `report` comes from `--times`, and is that of other files."""
    times = None if report.identity.submitted_at else report.times
    return bool(times and times.submitted_at and times.fingerprint != report.fingerprint)


def _may_have_unknown_extension(report: Report) -> bool:
    """Return whether `report` is penalized by a platform's time, without the student's own due date."""
    identity = report.identity
    # Canvas's `late` accounts for extensions.
    is_due_date_known = identity.due_at or identity.late is not None or (report.times and report.times.due_at)
    return bool(report.late_penalty and identity.submitted_at and not is_due_date_known)


def _format_comment(report: Report) -> str:
    """Return the totals, and the feedback on each visible item that lost points or has a TA's comment."""
    lines = [f"Score {format_points(report.score)} / {format_points(report.max_score)}."]
    lines += map(str, list_total_lines(report))
    for item in report.items:
        has_comment = item.decided and item.decided.feedback
        if item.visibility != "hidden" and (item.score != item.max_score or has_comment):
            score = (
                "pending"
                if item.score is None
                else f"{format_points(item.score)} / {format_points(item.max_score)}"
            )
            lines.append(f"{item.title} ({score}). {get_student_feedback(item)}".strip())
    return "\n".join(lines)
