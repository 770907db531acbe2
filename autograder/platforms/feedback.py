"""The students' feedback pages, in one zip."""

import io
import zipfile
from collections import defaultdict
from dataclasses import dataclass

from autograder.platforms import moodle
from autograder.reports.pages import render_feedback_page
from autograder.results.current_grades import read_current_reports
from autograder.results.output_directory import OutputDirectory

PENDING = "Pages that show pending points"
NO_MOODLE_ID = "Pages that Moodle's upload skips, because the submission has no Moodle id"


@dataclass(frozen=True)
class FeedbackZip:
    content: bytes
    page_count: int
    is_for_moodle: bool
    notices: dict[str, list[str]]


def build_feedback_zip(output_directory: OutputDirectory) -> FeedbackZip:
    """Return newly rendered pages. One for a Moodle submission is in the directory that Moodle expects."""
    content, notices, page_count = io.BytesIO(), defaultdict(list), 0
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for report in read_current_reports(output_directory):
            directory = moodle.get_feedback_directory(report.identity)
            archive.writestr(f"{directory}{report.student}.html", render_feedback_page(report))
            page_count += 1
            if not directory:
                notices[NO_MOODLE_ID].append(report.student)
            if report.pending:
                notices[PENDING].append(report.student)
    if not (is_for_moodle := len(notices[NO_MOODLE_ID]) < page_count):
        del notices[NO_MOODLE_ID]
    return FeedbackZip(content.getvalue(), page_count, is_for_moodle, notices)
