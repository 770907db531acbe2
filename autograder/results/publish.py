"""Writes reports, pages and grades.csv, with the decisions and amendments applied."""

import contextlib
import zlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from filelock import FileLock

from autograder.model.errors import UsageError
from autograder.model.report import Report
from autograder.reports import pages
from autograder.reports.grades_csv import format_grades_csv
from autograder.reports.summary import Summary
from autograder.results.amendments import apply_amendments, restore_amendments
from autograder.results.decisions import Decisions, ItemKey, append_derived_decisions
from autograder.results.item_changes import get_item_keys, move_decisions
from autograder.results.output_directory import OutputDirectory, get_stat_signature, write_atomically
from autograder.results.recovery import apply_current_decisions, restore_decisions

_STUDENT_LOCK_COUNT = 64


def publish_student(output_directory: OutputDirectory, report: Report) -> Summary:
    """Replace the student's stored report with `report`, and carry the decisions over to its items."""
    with _get_student_lock(output_directory, report.student):
        old_keys: list[ItemKey] = []
        with contextlib.suppress(FileNotFoundError, ValueError):
            stored_report = output_directory.read_report(report.student)
            old_keys = get_item_keys(stored_report)
        if old_keys:
            restore_decisions(output_directory, stored_report)
            restore_amendments(output_directory, stored_report)
        append_derived_decisions(output_directory, partial(move_decisions, old_keys, report))
        return _write_student_files(output_directory, report)


def republish_student(output_directory: OutputDirectory, student: str) -> Summary:
    """Apply the log to the stored report of `student`. The lock keeps a concurrent regrade intact."""
    with _get_student_lock(output_directory, student):
        report = read_report(output_directory, student)
        restore_decisions(output_directory, report)
        restore_amendments(output_directory, report)
        return _write_student_files(output_directory, report)


def publish_class(output_directory: OutputDirectory, summaries: Sequence[Summary]) -> None:
    """Write grades.csv and index.html for all stored reports. `summaries` is a cache of unchanged ones."""
    cached = {summary.student: summary for summary in summaries}
    with output_directory.get_lock("class"):
        current = []
        for student in output_directory.list_students():
            summary = cached.get(student)
            stat_signature = get_stat_signature(output_directory.get_report_path(student))
            if summary is None or summary.stat_signature != stat_signature:
                summary = Summary.from_report(read_current_report(output_directory, student))
            current.append(summary)
        _write_if_changed(output_directory.root / "grades.csv", format_grades_csv(current))
        _write_if_changed(output_directory.root / "index.html", pages.render_index_page(current).encode())


def read_report(output_directory: OutputDirectory, student: str) -> Report:
    """Return the report of `student` as stored. Raises UsageError if it is corrupt."""
    try:
        return output_directory.read_report(student)
    except ValueError:
        path = output_directory.get_report_path(student)
        raise UsageError(f"{path} is not a report. Move it away, or grade that student again.") from None


def read_current_report(output_directory: OutputDirectory, student: str) -> Report:
    """Return the report of `student` with every decision and amendment applied, published or not."""
    report = apply_current_decisions(output_directory, read_report(output_directory, student))
    return apply_amendments(output_directory, report)


def _get_student_lock(output_directory: OutputDirectory, student: str) -> FileLock:
    return output_directory.get_lock(f"students-{zlib.crc32(student.encode()) % _STUDENT_LOCK_COUNT}")


def _write_student_files(output_directory: OutputDirectory, report: Report) -> Summary:
    """The caller holds the student's lock. Each writer of the log publishes afterwards, so none is missed."""
    report = apply_amendments(output_directory, Decisions.load(output_directory).apply_to(report))
    path = output_directory.get_report_path(report.student)
    staff_path, feedback_path = output_directory.get_page_paths(report.student)
    _write_if_changed(staff_path, pages.render_staff_page(output_directory.blob_directory, report).encode())
    _write_if_changed(feedback_path, pages.render_feedback_page(report).encode())
    # The report is written last, so an up-to-date report implies up-to-date pages.
    _write_if_changed(path, report.model_dump_json(indent=1).encode())
    return Summary.from_report(report, get_stat_signature(path))


def _write_if_changed(path: Path, content: bytes) -> None:
    if not path.exists() or path.read_bytes() != content:
        write_atomically(path, content)
