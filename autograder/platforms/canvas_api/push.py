"""Posts grades and feedback. What is left to do follows from Canvas's records, so a push can be repeated."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from autograder.model.errors import UsageError
from autograder.model.late_policy import LatePolicy
from autograder.model.report import Identity
from autograder.platforms.canvas_api.client import FAILED, CanvasClient, CanvasRequestError
from autograder.platforms.canvas_api.submissions import CanvasSubmission, build_identity, group_submissions
from autograder.platforms.gradebook_writer import (
    ExportOptions,
    describe_pending_points,
    get_score_scale,
    list_total_notices,
)
from autograder.platforms.uploads import ANONYMOUS_NAME
from autograder.reports.formatting import format_points
from autograder.reports.pages import render_feedback_page
from autograder.results.current_grades import Grade, read_current_grades
from autograder.results.output_directory import OutputDirectory
from autograder.results.publish import read_current_report

NOT_FOUND = "Skipped: graded, but not a submission to this Canvas assignment"
NOT_GRADED = "Skipped: submitted, but not graded here"
RESUBMITTED = "Skipped: resubmitted since the download (pull and grade again)"
DUE_DATE_CHANGED = "Skipped: the due date or late status changed in Canvas (pull and grade again)"
UNVERIFIABLE = "Skipped: the report does not say which attempt was graded (pull and grade again)"
DUPLICATE = "Skipped: more than one report"
EXCUSED = "Skipped: excused in Canvas"
PENDING = "Skipped: points are pending (run `grade review`, or see --include-pending)"
MANUAL_DELAY = (
    "Skipped: Canvas would deduct another penalty than the rubric for lateness that staff entered there"
)
PROVISIONAL = "With pending points as 0"
CANVAS_DEDUCTS = "Canvas deducts its own late penalty, which the feedback does not show"
DELAY_CLEARED = "Set to 0 seconds late in Canvas, so that only the rubric's late policy counts"
OTHER_SCORE = "Check in Canvas: it shows another score than expected"
NO_ATTACHMENT = "Check in Canvas: the comment lacks the feedback page"

_POINT_GRADING_TYPES = ("points", "percent", "letter_grade", "gpa_scale")
_MARKER = re.compile(r"\(feedback ([0-9a-f]{8})\)")
_SCORE_TOLERANCE = 0.011


@dataclass(frozen=True)
class Update:
    """The state in which one student's record should be."""

    submission: CanvasSubmission
    entered_score: float
    final_score: float
    """What Canvas shows after its own deduction."""
    clears_delay: bool
    comment: str
    """Ends with a digest of the feedback, by which a later push recognizes it."""
    page: str | None

    def needs_score(self, current: CanvasSubmission) -> bool:
        is_entered = (
            current.entered_score is not None and abs(current.entered_score - self.entered_score) < 1e-3
        )
        return not is_entered or not current.grade_matches_current_submission or self.clears_delay

    def needs_comment(self, current: CanvasSubmission) -> bool:
        comments = sorted(current.submission_comments, key=lambda comment: comment.id)
        digests = [digest for comment in comments for digest in _MARKER.findall(comment.comment or "")]
        return digests[-1:] != _MARKER.findall(self.comment)[-1:]

    def __str__(self) -> str:
        before = "none" if self.submission.score is None else format_points(self.submission.score)
        score = f"{before} -> " * self.needs_score(self.submission) + format_points(self.final_score)
        if self.final_score != self.entered_score:
            score += f" (Canvas deducts from {format_points(self.entered_score)})"
        feedback = ", with feedback" * self.needs_comment(self.submission)
        return f"{_describe_student(self.submission)}: {score}{feedback}"


class CanvasPush:
    """Compares the grades in `output_directory` with Canvas's records. Only `send_update` writes."""

    def __init__(
        self, client: CanvasClient, output_directory: OutputDirectory, options: ExportOptions
    ) -> None:
        self._client, self._output_directory, self._options = client, output_directory, options
        if client.grading_type not in _POINT_GRADING_TYPES:
            raise UsageError(f"{client.url} is graded as {client.grading_type!r}, which takes no points.")
        grades = read_current_grades(output_directory)
        self._scale = get_score_scale(
            client.max_score, grades[0].summary.max_score, options.maximum, client.url
        )
        self.notices: dict[str, list[str]] = defaultdict(list)
        updates = [update for pair in self._match_grades(grades) for update in self._plan_updates(*pair)]
        self.updates = [u for u in updates if u.needs_score(u.submission) or u.needs_comment(u.submission)]
        self.unchanged_count = len(updates) - len(self.updates)

    def send_update(self, update: Update) -> bool:
        """Apply `update` and return True, or add a notice that says why not."""
        listed, label = update.submission, _describe_student(update.submission)
        try:
            current = self._client.get_submission(listed.platform_id, listed.user_id is None)
            if (current.attempt, current.submitted_at) != (listed.attempt, listed.submitted_at):
                self.notices[RESUBMITTED].append(label)
                return False
            changes = self._build_changes(update, current)
            stored = self._client.update_submission(current, changes) if changes else current
        except CanvasRequestError as error:
            self.notices[FAILED].append(f"{label}: {error}")
            return False
        if stored.score is None or abs(stored.score - update.final_score) > _SCORE_TOLERANCE:
            self.notices[OTHER_SCORE].append(f"{label}: {stored.score}, not {update.final_score:g}")
        comments = [c for c in stored.submission_comments if c.comment == update.comment]
        if update.page and comments and not any(comment.attachments for comment in comments):
            self.notices[NO_ATTACHMENT].append(label)
        return True

    @cached_property
    def _canvas_policy(self) -> LatePolicy | None:
        return self._client.get_late_policy()

    def _build_changes(self, update: Update, current: CanvasSubmission) -> dict[str, Any]:
        """Return the parameters of the one request that posts the score and the comment of `update`."""
        changes: dict[str, Any] = {}
        if update.needs_score(current):
            changes["prefer_points_over_scheme"] = True
            changes["submission"] = {"posted_grade": f"{update.entered_score:.2f}"}
            if update.clears_delay:
                changes["submission"] |= {"late_policy_status": "late", "seconds_late_override": 0}
        if update.needs_comment(current):
            changes["comment"] = {"text_comment": update.comment, "attempt": current.attempt}
            if update.page:
                changes["comment"]["file_ids"] = [
                    self._client.upload_feedback_page(current.platform_id, update.page)
                ]
        return changes

    def _list_submissions(self, grades: Sequence[Grade]) -> list[CanvasSubmission]:
        """Return Canvas's records under the kind of id that `grades` have."""
        members = [member for grade in grades for member in grade.summary.identity.members]
        anonymous_ids = [m.platform_id for m in members if m.platform_id and m.name == ANONYMOUS_NAME]
        if not anonymous_ids or self._client.is_anonymous:
            return self._client.list_submissions(is_anonymous=bool(anonymous_ids))
        # After the anonymity has ended, Canvas no longer lists the anonymous ids, but still takes them.
        return [self._client.get_submission(platform_id, is_anonymous=True) for platform_id in anonymous_ids]

    def _match_grades(self, grades: Sequence[Grade]) -> list[tuple[Grade, list[CanvasSubmission]]]:
        """Return each of `grades` that is for the work that Canvas has now, with that work's records."""
        groups = group_submissions(self._list_submissions(grades))
        indices = {s.platform_id: index for index, group in enumerate(groups) for s in group}
        current: dict[int, list[Grade]] = defaultdict(list)
        matched_indices: set[int] = set()
        for grade in grades:
            identity = grade.summary.identity
            found = sorted({indices[m.platform_id] for m in identity.members if m.platform_id in indices})
            matched_indices.update(found)
            if not found:
                self.notices[NOT_FOUND].append(grade.summary.student)
            for index in found:
                if heading := _compare_identities(grade.platform_identity, build_identity(groups[index])):
                    self.notices[heading].append(grade.summary.student)
                else:
                    current[index].append(grade)
        if not matched_indices:
            raise UsageError(
                f"No report in {self._output_directory.root} is of a submission to {self._client.url}."
            )
        for index, group in enumerate(groups):
            if index not in matched_indices:
                self.notices[NOT_GRADED] += map(_describe_student, group)
            elif len(current[index]) > 1:
                self.notices[DUPLICATE].append(", ".join(grade.summary.student for grade in current[index]))
        return [(found[0], groups[index]) for index, found in sorted(current.items()) if len(found) == 1]

    def _plan_updates(self, grade: Grade, group: list[CanvasSubmission]) -> Iterable[Update]:
        student = grade.summary.student
        if pending := describe_pending_points(grade):
            self.notices[PROVISIONAL if self._options.include_pending else PENDING].append(
                f"{student}: {pending}"
            )
            if not self._options.include_pending:
                return
        self.notices[EXCUSED] += [_describe_student(s) for s in group if s.excused]
        group = [submission for submission in group if not submission.excused]
        score, unpenalized = (
            round(s * self._scale, 2) for s in (grade.summary.score, grade.score_before_penalty)
        )
        # Canvas deducts from every entered score. Where it would not arrive at the rubric's result, it gets
        # the final score and no lateness to deduct for. A group's members share one entered score.
        times = grade.summary.identity
        is_penalty_known = grade.summary.late_penalty is not None and times.submitted_at and times.due_at
        lets_canvas_deduct = not is_penalty_known or all(
            abs(self._deduct_as_canvas(unpenalized, s) - score) < _SCORE_TOLERANCE for s in group
        )
        entered_score = unpenalized if lets_canvas_deduct else score
        report = read_current_report(self._output_directory, student)
        for submission in group:
            label, final_score = (
                _describe_student(submission),
                self._deduct_as_canvas(entered_score, submission),
            )
            clears_delay = not lets_canvas_deduct and bool(submission.delay)
            if clears_delay and submission.has_manual_delay:  # Clearing it would lose what staff entered.
                if final_score != entered_score:
                    self.notices[MANUAL_DELAY].append(label)
                    continue
                clears_delay = False
            if clears_delay:
                self.notices[DELAY_CLEARED].append(label)
                final_score = entered_score
            elif not is_penalty_known and final_score != score:
                self.notices[CANVAS_DEDUCTS].append(f"{label}: {final_score - score:g}")
            # The anonymous route takes no file, so its comment holds the feedback itself.
            page = render_feedback_page(report) if submission.user_id else None
            text = (
                f"{grade.comment.partition('\n')[0]} The attached page has the feedback."
                if page
                else grade.comment
            )
            digest = hashlib.sha256(f"{report.fingerprint}\n{page or text}".encode()).hexdigest()[:8]
            yield Update(
                submission, entered_score, final_score, clears_delay, f"{text}\n(feedback {digest})", page
            )
        for heading, line in list_total_notices(student, grade):
            self.notices[heading].append(line)

    def _deduct_as_canvas(self, score: float, submission: CanvasSubmission) -> float:
        """Return the score that Canvas shows for `submission` once `score` is entered."""
        if not submission.delay or self._canvas_policy is None:
            return score
        penalty = self._canvas_policy.compute_penalty(submission.delay, score, self._client.max_score or 0)
        return round(score - penalty, 2)


def _compare_identities(graded: Identity, current: Identity) -> str | None:
    """Return the heading that says why a report with the identity `graded` is not for the `current` work."""
    if not (graded.submitted_at or graded.attachment_ids):
        return UNVERIFIABLE
    if graded.attachment_ids != current.attachment_ids or graded.submitted_at not in (
        None,
        current.submitted_at,
    ):
        return RESUBMITTED
    return DUE_DATE_CHANGED if graded.submitted_at and graded.due_at != current.due_at else None


def _describe_student(submission: CanvasSubmission) -> str:
    return f"{submission.name} ({submission.platform_id})"
