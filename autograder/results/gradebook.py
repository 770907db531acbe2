"""A graded class, as the review app and the commands read and change it."""

import contextlib
import difflib
import logging
import statistics
import threading
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from autograder.model.errors import UsageError
from autograder.model.report import AppliedDecision, ItemResult, Report, RubricEntry
from autograder.model.timestamps import get_later_time
from autograder.reports.formatting import format_count
from autograder.reports.summary import Summary
from autograder.results.amendments import apply_amendments
from autograder.results.decisions import Decision, Decisions, ItemKey, append_decision
from autograder.results.output_directory import OutputDirectory, get_stat_signature
from autograder.results.publish import publish_class, read_current_report, read_report, republish_student
from autograder.results.recovery import apply_current_decisions, restore_decisions
from autograder.results.review_entry import ReviewEntry
from autograder.results.rubric_entries import EntryRevision, compute_score, find_free_number


class DecisionConflict(UsageError):
    """An answer changed after it was shown to the TA who decides it."""


@dataclass(frozen=True)
class ItemAssessment:
    """What a TA gives an answer. With neither `score` nor `entry_ids`, it withdraws the decision."""

    score: float | None
    """Ignored if there are entries, from which the score is computed."""
    comment: str = ""
    entry_ids: tuple[str, ...] = ()
    score_offset: float = 0
    stale: str | None = None
    """Why the decision needs another look, to restore one that did."""


@dataclass(frozen=True)
class GradebookRow:
    report: Report
    summary: Summary
    entries: dict[str, ReviewEntry]
    """By item id."""
    logged: dict[ItemKey, Decision]
    """The student's decisions in the log when the row was read."""
    revision_count: int
    """The number of entry revisions in the log when the row was read."""

    def get_decision(self, item_id: str) -> AppliedDecision | None:
        return next((item.decided for item in self.report.items if item.id == item_id), None)

    def is_outdated(self, decisions: Decisions) -> bool:
        """Return True if `decisions` has lines for this student that the row does not reflect."""
        revised_ids = {revision.entry.id for revision in decisions.revisions[self.revision_count :]}
        return self.logged != decisions.get_all(self.report.student) or bool(
            revised_ids and any(e.id in revised_ids for d in self.logged.values() for e in d.entries)
        )


class Gradebook:
    def __init__(self, output_directory: OutputDirectory) -> None:
        if not output_directory.list_students():
            raise UsageError(
                f"There are no reports in {output_directory.root}. Run `grade PATH` first, or pass --out."
            )
        self.output_directory = output_directory
        self.write_lock = threading.RLock()
        self.warning: str | None = None
        """Why the pages lack stored decisions, if they do."""
        self._rows: dict[str, GradebookRow] = {}
        self._unpublished: set[str] = set()

    def read_report(self, student: str) -> Report:
        """Return the report of `student` with all decisions applied. Raises UsageError if there is none."""
        self._check_student(student)
        return read_current_report(self.output_directory, student)

    def read_rows(self) -> dict[str, GradebookRow]:
        """Return a row for each student, including the changes of other processes."""
        decisions, students = Decisions.load(self.output_directory), self.output_directory.list_students()
        self._rows = rows = {student: self._read_row(student, decisions) for student in students}
        return rows

    def read_row(self, student: str) -> GradebookRow:
        """Return the row of `student`. Raises UsageError if there is no report."""
        self._check_student(student)
        return self._read_row(student, Decisions.load(self.output_directory))

    def publish_class(self) -> None:
        """Write each stored decision to the reports and pages that lack it, and to grades.csv."""
        with self.write_lock:
            summaries = {student: row.summary for student, row in self.read_rows().items()}
            for student in sorted(self._unpublished & summaries.keys()):
                summaries[student] = republish_student(self.output_directory, student)
                self._unpublished.remove(student)
            publish_class(self.output_directory, list(summaries.values()))

    def decide_item(
        self, item_id: str, etags: Mapping[str, str | None], score: float | None, comment: str, by: str
    ) -> None:
        """Store a decision without entries, as `store_decision` does, and update the class's pages."""
        self.store_decision(item_id, etags, ItemAssessment(score, comment), by)
        self.update_pages()

    def store_decision(
        self, item_id: str, etags: Mapping[str, str | None], assessment: ItemAssessment, by: str
    ) -> None:
        """Store one decision for the students in `etags`. Their pages wait for `update_pages`.

        `etags` maps each student to the `ReviewEntry.etag` that was shown, or to None to skip that check.
        OSError means that the decision was not stored.
        """
        with self._lock_log("decision"):
            append_decision(self.output_directory, self._make_decision(item_id, etags, assessment, by))

    def revise_entry(self, item_id: str, old: RubricEntry | None, new: RubricEntry | None, by: str) -> None:
        """Replace the entry `old` of `item_id` with `new`, which re-scores everyone who has it.

        `old` is None to create an entry, and `new` is None to delete one that nobody has.
        Raises DecisionConflict if `old` is not the current version.
        """
        entry = new or old
        assert entry is not None
        with self._lock_log("entry"):
            report, item = self.find_current_item(item_id)
            catalog = Decisions.load(self.output_directory).get_catalog(item, report)
            current = catalog.get(entry.id)
            if _get_content(current.entry if current else None) != _get_content(old):
                raise DecisionConflict("Another TA or a regrade changed this entry meanwhile.")
            students = [
                student
                for student, row in self.read_rows().items()
                if (decided := row.get_decision(item_id)) and any(e.id == entry.id for e in decided.entries)
            ]
            if new is None and students:
                raise UsageError(f"Take the entry off {format_count(len(students), 'answer')} to delete it.")
            if new and (new.deduction > item.max_score or not new.comment):
                raise UsageError(f"An entry needs a comment and a deduction from 0 to {item.max_score:g}.")
            original = next((listed for listed in item.staff.entries if listed.id == entry.id), None)
            revision = EntryRevision(
                item=item_id,
                title=item.title,
                entry=entry.model_copy(
                    update={"edited_at": get_later_time(current and current.entry.edited_at)}
                ),
                by=by,
                number=None if original else current.number if current else find_free_number(catalog, item),
                replaces=original,
                deleted=new is None,
            )
            append_decision(self.output_directory, revision)

    def update_pages(self) -> None:
        """Call `publish_class`. A failure is logged and sets `warning`."""
        with self.write_lock:
            try:
                self.publish_class()
                self.warning = None
            except (OSError, UsageError) as error:
                self.warning = (
                    "The decision was stored and exports include it, but the pages and grades.csv are out of "
                    f"date until the next `grade review` or regrade: {error}"
                )
                logging.getLogger(__name__).warning("%s", self.warning)

    def find_current_item(self, item_id: str) -> tuple[Report, ItemResult]:
        """Return a report with the item `item_id` in the version that most students have, and that item."""
        reports = [row.report for row in self.read_rows().values()]
        pairs = [(report, item) for report in reports for item in report.items if item.id == item_id]
        if not pairs:
            raise _make_unknown_name_error(
                "item", item_id, {i.id for report in reports for i in report.items}
            )
        versions = [(item.title, item.max_score, *map(_get_content, item.staff.entries)) for _, item in pairs]
        return pairs[versions.index(statistics.mode(versions))]

    @contextlib.contextmanager
    def _lock_log(self, subject: str) -> Iterator[None]:
        try:
            with self.write_lock, self.output_directory.get_lock("decisions"):
                yield
        except OSError as error:
            raise OSError(f"The {subject} was not stored: {error}") from error

    def _make_decision(
        self, item_id: str, etags: Mapping[str, str | None], assessment: ItemAssessment, by: str
    ) -> Decision:
        fingerprints, versions, time = {}, set(), datetime.now(UTC)
        for student, etag in etags.items():
            report = self.read_report(student)
            item = find_item(report, item_id)
            if etag not in (None, ReviewEntry.from_item(report, item).etag):
                raise DecisionConflict("Another TA or a regrade changed this answer meanwhile.")
            catalog = Decisions.load(self.output_directory).get_catalog(item, report)
            if unknown := set(assessment.entry_ids) - catalog.keys():
                raise DecisionConflict(f"The report of {student} has no entry {min(unknown)!r} on {item_id}.")
            restore_decisions(self.output_directory, read_report(self.output_directory, student))
            fingerprints[student] = report.fingerprint
            versions.add((item.title, item.max_score))
            if previous := item.decided or report.withdrawals.get(item_id):
                time = max(time, get_later_time(previous.at))
        if len(versions) > 1:
            raise DecisionConflict(
                f"{item_id} has several titles or points in this group: {sorted(versions)}."
            )
        entries = [
            numbered.entry for numbered in catalog.values() if numbered.entry.id in assessment.entry_ids
        ]
        score = (
            compute_score(item.max_score, entries, assessment.score_offset) if entries else assessment.score
        )
        if score is not None and not 0 <= score <= item.max_score:
            raise UsageError(
                f"The score for {item_id} must be between 0 and {item.max_score:g}, not {score:g}."
            )
        return Decision(
            item=item_id,
            title=item.title,
            score=score,
            max_score=item.max_score,
            comment=assessment.comment.strip(),
            entries=tuple(entries),
            score_offset=assessment.score_offset if entries else 0,
            by=by,
            at=time,
            students=fingerprints,
            stale=assessment.stale,
        )

    def _check_student(self, student: str) -> None:
        if student not in self._rows and student not in (students := self.output_directory.list_students()):
            raise _make_unknown_name_error("student", student, students)

    def _read_row(self, student: str, decisions: Decisions) -> GradebookRow:
        stat_signature = get_stat_signature(self.output_directory.get_report_path(student))
        row = self._rows.get(student)
        if row is None or row.summary.stat_signature != stat_signature or row.is_outdated(decisions):
            stored_report = read_report(self.output_directory, student)
            report = apply_current_decisions(self.output_directory, stored_report)
            report = apply_amendments(self.output_directory, report)
            with contextlib.suppress(OSError):  # On a full disk, `report` is still correct.
                restore_decisions(self.output_directory, stored_report)
            if dict(report) != dict(stored_report):
                self._unpublished.add(student)
            entries = {item.id: ReviewEntry.from_item(report, item) for item in report.items}
            summary = Summary.from_report(report, stat_signature)
            row = GradebookRow(report, summary, entries, decisions.get_all(student), len(decisions.revisions))
            self._rows[student] = row
        return row


def find_item(report: Report, item_id: str) -> ItemResult:
    """Return the item `item_id` of `report`. Raises UsageError if there is none."""
    items = {item.id: item for item in report.items}
    if item_id not in items:
        raise _make_unknown_name_error("item", item_id, items)
    return items[item_id]


def _get_content(entry: RubricEntry | None) -> tuple[str, str, float] | None:
    return (entry.id, entry.comment, entry.deduction) if entry else None


def _make_unknown_name_error(kind: str, name: str, known_names: Iterable[str]) -> UsageError:
    suggestions = difflib.get_close_matches(name, list(known_names), cutoff=0.4)
    hint = f" Nearest: {', '.join(map(repr, suggestions))}." if suggestions else ""
    return UsageError(f"There is no {kind} {name!r}.{hint}")
