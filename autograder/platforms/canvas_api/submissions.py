"""Canvas's submission records, and the identity of the work that they describe."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from pydantic import AwareDatetime, BaseModel, ConfigDict

from autograder.model.report import Identity, Member
from autograder.platforms.uploads import ANONYMOUS_NAME


class _CanvasModel(BaseModel):
    model_config = ConfigDict(from_attributes=True, coerce_numbers_to_str=True)


class CanvasFile(_CanvasModel):
    id: str
    display_name: str = ""
    size: int | None = None
    url: str = ""


class CanvasComment(_CanvasModel):
    id: int
    comment: str | None = None
    attachments: list[CanvasFile] = []


class CanvasUser(_CanvasModel):
    sortable_name: str | None = None
    sis_user_id: str | None = None
    login_id: str | None = None


class CanvasGroup(_CanvasModel):
    id: str | None = None
    name: str | None = None


class CanvasSubmission(_CanvasModel):
    """One student's record for an assignment. Each member of a group has one."""

    user_id: str | None = None
    anonymous_id: str | None = None
    user: CanvasUser = CanvasUser()
    group: CanvasGroup = CanvasGroup()
    attempt: int | None = None
    submission_type: str | None = None
    submitted_at: AwareDatetime | None = None
    cached_due_date: AwareDatetime | None = None
    late: bool = False
    seconds_late: float = 0
    late_policy_status: str | None = None
    excused: bool | None = None
    score: float | None = None
    entered_score: float | None = None
    """The score before Canvas's own late deduction."""
    grade_matches_current_submission: bool = True
    body: str | None = None
    url: str | None = None
    attachments: list[CanvasFile] = []
    submission_comments: list[CanvasComment] = []

    @property
    def platform_id(self) -> str:
        return self.user_id or self.anonymous_id or ""

    @property
    def name(self) -> str:
        return (self.user.sortable_name or "") if self.user_id else ANONYMOUS_NAME

    @property
    def attachment_ids(self) -> tuple[str, ...]:
        return tuple(sorted(attachment.id for attachment in self.attachments))

    @property
    def delay(self) -> timedelta:
        """The lateness for which Canvas's own policy deducts."""
        return timedelta(seconds=self.seconds_late if self.late else 0)

    @property
    def has_manual_delay(self) -> bool:
        """Whether staff entered `delay` in Canvas. A manual delay of 0 is what a push leaves behind."""
        return self.late_policy_status == "late" and self.seconds_late > 0

    @property
    def due_at(self) -> datetime | None:
        """The student's due date, moved to agree with a status that staff set in Canvas."""
        if self.submitted_at and (self.excused or self.late_policy_status in ("none", "extended")):
            return max(self.submitted_at, self.cached_due_date or self.submitted_at)
        if self.submitted_at and self.has_manual_delay:
            return self.submitted_at - timedelta(seconds=self.seconds_late)
        return self.cached_due_date


def group_submissions(submissions: Iterable[CanvasSubmission]) -> list[list[CanvasSubmission]]:
    """Return the `submissions` that hold work, with the records of a group's shared work in one list."""
    groups = defaultdict(list)
    for submission in sorted(submissions, key=lambda s: (len(s.platform_id), s.platform_id)):
        if submission.submitted_at:
            owner = (
                ("group", submission.group.id) if submission.group.id else ("user", submission.platform_id)
            )
            groups[owner, submission.attachment_ids, submission.body, submission.url].append(submission)
    return list(groups.values())


def build_identity(group: Sequence[CanvasSubmission]) -> Identity:
    """Return the identity of the work that the records in `group` share. The latest due date counts."""
    members = [
        Member(
            name=s.name, platform_id=s.platform_id, institution_id=s.user.sis_user_id, email=s.user.login_id
        )
        for s in group
    ]
    submitted_at = min(s.submitted_at for s in group if s.submitted_at)
    due_dates = [s.due_at for s in group if s.due_at and not s.excused] or [
        s.due_at for s in group if s.due_at
    ]
    due_at = max(due_dates, default=None)
    return Identity(
        members=members,
        late=due_at is not None and submitted_at > due_at,
        submitted_at=submitted_at,
        due_at=due_at,
        attachment_ids=list(group[0].attachment_ids),
    )
