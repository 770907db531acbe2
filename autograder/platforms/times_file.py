"""The file given with `--times`: submission times and extensions, matched to students and logged."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo
from pathlib import Path
from typing import NamedTuple

from autograder.model.errors import UsageError
from autograder.model.report import Identity, Member, RecordedTimes
from autograder.model.timestamps import MissingTimeZoneError, get_later_time, parse_time
from autograder.platforms import moodle
from autograder.platforms.sheet import Row, Sheet, normalize_title, read_sheet
from autograder.platforms.student_matching import StudentIndex, StudentRow
from autograder.results.amendments import (
    Amendment,
    append_amendments,
    apply_amendments,
    get_logged_times,
)
from autograder.results.output_directory import OutputDirectory
from autograder.results.publish import republish_student

NO_SUBMISSION = "In the times file, with no submission"
PLATFORM_TIME = "The platform's submission time is used, not the times file's"
EARLIER_ROW = "Not in this times file, so the times from an earlier one are kept"

_MOODLE_TIME_TITLE = "Last modified (submission)"
_SUBMITTED_TITLES = ("submitted_at", _MOODLE_TIME_TITLE)
_DUE_TITLES = ("due", "due_at", "due date")
_TIME_TITLE = re.compile(r"due|deadline|exten|submitted")
_EMPTY_CELLS = ("", "-", "na", "n/a", "none", "null")


class TimesRow(NamedTuple):
    label: str
    submitted_at: datetime | None
    due_at: datetime | None


class KnownSubmission(NamedTuple):
    identity: Identity
    fingerprint: str


@dataclass(frozen=True)
class TimesFile:
    path: Path
    rows: list[TimesRow]
    has_due_column: bool
    worksheet_rows: list[StudentRow] | None
    """The student of each of `rows`, if the file is Moodle's grading worksheet."""


def read_times_file(path: Path, default_zone: tzinfo | None) -> TimesFile:
    """Read the CSV file `path`. Raises UsageError for a time that has more or less than one meaning."""
    sheet = read_sheet(path, _is_header, "the columns student, and submitted_at or due")
    worksheet_rows = None
    if sheet.find_column("student") is None:
        worksheet_rows = moodle.read_worksheet(path, None, None).students
        labelled = [(str(student), student.cells) for student in worksheet_rows]
    else:
        _reject_unknown_time_columns(sheet)
        labelled = [(" ".join(sheet.make_getter("student")(cells).split()), cells) for cells in sheet.rows]

    def parse_cell(label: str, cells: Row, titles: tuple[str, ...]) -> datetime | None:
        if (cell := sheet.make_getter(*titles)(cells)).casefold() in _EMPTY_CELLS:
            return None
        if not label:
            raise UsageError(f"{path} has a row with the time {cell!r} and no student.")
        try:
            return parse_time(cell, default_zone)
        except ValueError as error:
            advice = ", or pass --time-zone" if isinstance(error, MissingTimeZoneError) else ""
            raise UsageError(f"{path}, {titles[0]} of {label!r}, is {cell!r}: {error}{advice}.") from None

    rows = [
        TimesRow(label, parse_cell(label, cells, _SUBMITTED_TITLES), parse_cell(label, cells, _DUE_TITLES))
        for label, cells in labelled
    ]
    return TimesFile(path, rows, sheet.find_column(*_DUE_TITLES) is not None, worksheet_rows)


def record_times(
    output_directory: OutputDirectory, times_file: TimesFile, incoming: Mapping[str, KnownSubmission]
) -> dict[str, list[str]]:
    """Log the rows of `times_file` for the `incoming` submissions and the stored ones, and return notices.

    A stored report that is not about to be replaced is published again.
    """
    submissions: dict[str, KnownSubmission] = {}
    previous = {student: get_logged_times(output_directory, student) for student in incoming}
    for student in output_directory.list_students():
        with contextlib.suppress(ValueError):  # The regrade replaces a corrupt report.
            report = apply_amendments(output_directory, output_directory.read_report(student))
            submissions[student] = KnownSubmission(report.identity, report.fingerprint)
            previous[student] = report.times
    submissions |= incoming
    matches = _match_rows(times_file, {student: known.identity for student, known in submissions.items()})
    if not matches:
        raise UsageError(
            f"No row of {times_file.path} matches a submission. Use ids such as {min(submissions)!r}."
        )
    matched_rows = {row for rows in matches.values() for row in rows}
    notices = {
        NO_SUBMISSION: [
            row.label
            for row in times_file.rows
            if row not in matched_rows and (row.submitted_at or row.due_at)
        ],
        EARLIER_ROW: [
            student for student in sorted(previous) if previous[student] and student not in matches
        ],
        PLATFORM_TIME: [],
    }
    changes: dict[str, list[Amendment]] = {}
    for student, rows in matches.items():
        (identity, fingerprint), old = submissions[student], previous[student]
        new = _combine_rows(times_file, rows, old, fingerprint)
        if old is None or new.model_copy(update={"at": old.at}) != old:
            changes[student] = [new]
        if identity.submitted_at and any(
            row.submitted_at not in (None, identity.submitted_at) for row in rows
        ):
            notices[PLATFORM_TIME].append(student)
    append_amendments(output_directory, changes)
    for student in changes.keys() - incoming.keys():
        republish_student(output_directory, student)
    return notices


def _is_header(cells: Row, _below: Row) -> bool:
    titles = set(map(normalize_title, cells))
    has_times = not titles.isdisjoint(map(normalize_title, (*_SUBMITTED_TITLES, *_DUE_TITLES)))
    return ("student" in titles and has_times) or {
        "identifier",
        normalize_title(_MOODLE_TIME_TITLE),
    } <= titles


def _reject_unknown_time_columns(sheet: Sheet) -> None:
    """Raise UsageError if `sheet` has a column that looks like one of times, and would be ignored."""
    used_columns = sheet.find_column(*_SUBMITTED_TITLES), sheet.find_column(*_DUE_TITLES)
    for column, title in enumerate(sheet.header):
        if column not in used_columns and _TIME_TITLE.search(normalize_title(title)):
            raise UsageError(
                f"{sheet.path} has the column {title!r}, but only submitted_at and due are read. "
                "Rename or remove it."
            )


def _match_rows(times_file: TimesFile, identities: Mapping[str, Identity]) -> dict[str, list[TimesRow]]:
    """Return the rows of `times_file` for each student in `identities` who has any."""
    matches: dict[str, list[TimesRow]] = defaultdict(list)
    if times_file.worksheet_rows is not None:
        index = StudentIndex(times_file.worksheet_rows, {})
        times_rows = dict(zip(times_file.worksheet_rows, times_file.rows, strict=True))
        for student, identity in identities.items():
            for worksheet_row in index.match_submission(student, identity).rows:
                matches[student].append(times_rows[worksheet_row])
        return matches
    members = [
        StudentRow(
            [student], m.name or "", m.platform_id or "", m.institution_id or "", student, m.email or ""
        )
        for student, identity in identities.items()
        for m in identity.members or [Member(name=student)]
    ]
    index = StudentIndex(members, {})
    for row in times_file.rows:
        students = sorted({member.cells[0] for member in index.find_by_label(row.label)})
        if row.label in identities:
            students = [row.label]
        if len(students) > 1:
            raise UsageError(
                f"In {times_file.path}, {row.label!r} could be {' or '.join(map(repr, students))}."
            )
        for student in students:
            matches[student].append(row)
    return matches


def _combine_rows(
    times_file: TimesFile, rows: list[TimesRow], previous: RecordedTimes | None, fingerprint: str
) -> RecordedTimes:
    """Return the times of one submission from its `rows`, with what they omit taken from `previous`.

    Each member of a group can have a row, and the latest due date counts.
    """
    submission_times = {row.submitted_at for row in rows if row.submitted_at}
    due_dates = {(row.label.casefold(), row.due_at) for row in rows if row.due_at}
    if len(submission_times) > 1 or len(dict(due_dates)) < len(due_dates):
        labels = " and ".join(dict.fromkeys(repr(row.label) for row in rows))
        raise UsageError(f"{times_file.path} has rows with different times for one submission: {labels}.")
    submitted_at, due_at = min(submission_times, default=None), max(dict(due_dates).values(), default=None)
    if previous and submitted_at is None:
        submitted_at, fingerprint = previous.submitted_at, previous.fingerprint
    if previous and not times_file.has_due_column:
        due_at = previous.due_at
    at = get_later_time(previous.at if previous else None)
    return RecordedTimes(submitted_at=submitted_at, due_at=due_at, at=at, fingerprint=fingerprint)
