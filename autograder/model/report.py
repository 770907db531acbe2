"""The report: one JSON file per student."""

import hashlib
from datetime import datetime, timedelta
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, JsonValue, computed_field, field_serializer

from autograder.model.late_policy import LatePolicy

Status = Literal["passed", "partial", "failed", "needs_review", "error"]
Visibility = Literal["visible", "after_due_date", "after_published", "hidden"]
AttachmentKind = Literal["code", "output", "figure", "document"]


class _Model(BaseModel):
    model_config = ConfigDict(populate_by_name=True, serialize_by_alias=True, defer_build=True)


class Member(_Model):
    """One person, as the course platform names them."""

    name: str | None = None
    email: str | None = None
    platform_id: str | None = Field(None, description="Canvas user id, or Moodle participant id")
    institution_id: str | None = None


class Identity(_Model):
    members: list[Member] = []
    late: bool | None = None
    submitted_at: datetime | None = None
    due_at: datetime | None = Field(None, description="The student's own due date on the platform")
    attachment_ids: list[str] = Field([], description="Canvas's ids of the submitted files")


class RecordedTimes(_Model):
    """A student's row of the file given with `--times`."""

    submitted_at: AwareDatetime | None = None
    due_at: AwareDatetime | None = None
    at: AwareDatetime = Field(description="When the row was stored")
    fingerprint: str = Field(description="The submission's fingerprint at that time")


class Adjustment(_Model):
    """Points that staff added to the total, or removed from it."""

    id: str = Field(description="Of two adjustments with one id, the later replaces the earlier")
    points: float = Field(allow_inf_nan=False)
    comment: str = ""
    by: str
    at: AwareDatetime
    fingerprint: str = Field(description="The submission's fingerprint at that time")
    withdrawn: bool = False


class Comparison(_Model):
    """The student's curve and the reference's, drawn when a page is viewed."""

    x: list[float]
    expected: list[float]
    found: list[float]
    found_x: list[float] | None = Field(
        None, description="The x of `found`. With it, points are joined in order"
    )


class RubricEntry(_Model):
    """A comment with a deduction, which TAs apply to any number of answers to one item."""

    id: str
    comment: str
    deduction: float = Field(ge=0, allow_inf_nan=False)
    edited_at: datetime | None = Field(None, description="When a TA created or last edited it")


class SourceLine(_Model):
    """A line of a submitted file, counted in the stored text of that file."""

    source: str
    line: int


class StaffDetails(_Model):
    """Never shown to the student."""

    expected: JsonValue = None
    found: JsonValue = None
    source: str | None = Field(None, description="The file that the finding rests on")
    line: int | None = Field(None, description="Its line, counted in the stored text of that file")
    page: int | None = Field(None, description="Its page, from 1")
    origin: SourceLine | None = Field(None, description="The line that computed the found value")
    note: str | None = None
    model_answer: str | None = None
    comparison: Comparison | None = None
    entries: list[RubricEntry] = Field([], description="The item's entries in the rubric")
    problem: int | None = Field(None, description="The handout's number for the item's problem")
    part: str | None = Field(None, description="The handout's letter for the item's part")


class AutomaticResult(_Model):
    """The result of the item without the TA's decision."""

    status: Status
    score: float | None


class AppliedDecision(_Model):
    """A TA's decision on one item."""

    score: float
    comment: str = ""
    by: str
    at: datetime
    automatic: AutomaticResult
    stale: str | None = Field(None, description="Why the decision needs another look")
    entries: list[RubricEntry] = []
    score_offset: float = Field(0, description="Added to the points that `entries` leave")

    @property
    def feedback(self) -> str:
        """The text for the student: one line for each entry, then the comment."""
        lines = [f"{e.comment} (-{e.deduction:g})" if e.deduction else e.comment for e in self.entries]
        return "\n".join(filter(None, [*lines, self.comment]))


class Withdrawal(_Model):
    """The withdrawal of a decision on one item."""

    by: str
    at: datetime


class ItemResult(_Model):
    id: str
    title: str
    status: Status
    score: float | None
    max_score: float
    mistake: str | None = None
    reading: str | None = Field(None, description="The valid reading that the student took")
    feedback: str = ""
    manual: bool = False
    extra_credit: bool = Field(False, description="The item's points are not part of the report's maximum")
    visibility: Visibility = "after_published"
    staff: StaffDetails = StaffDetails()
    decided: AppliedDecision | None = None


class Attachment(_Model):
    """A file for staff to view, stored under `files/` in the output directory."""

    kind: AttachmentKind
    name: str
    blob: str

    @staticmethod
    def for_content(kind: AttachmentKind, name: str, suffix: str, content: bytes) -> Attachment:
        """Return the attachment `name`, whose blob holds `content` and ends in `suffix`."""
        return Attachment(kind=kind, name=name, blob=make_blob_name(content, suffix))


class Report(_Model):
    schema_version: Literal[1, 2] = Field(
        1, alias="schema", description="2 with a late policy, recorded times, an adjustment or extra credit"
    )
    student: str
    assignment: str
    identity: Identity = Identity()
    fingerprint: str = Field(description="Changes when the submission does")
    sandboxed: bool = True
    items: list[ItemResult]
    files: dict[str, list[str]] = Field({}, description="The files taken for each file of the rubric")
    notes: list[str] = []
    missing_packages: list[str] = []
    attachments: list[Attachment] = []
    withdrawals: dict[str, Withdrawal] = Field({}, description="The withdrawn decisions, by item id")
    mistakes: dict[str, str] = Field({}, description="The rubric's hint for each mistake of the items")
    readings: dict[str, str] = Field({}, description="The rubric's sentence for each reading of the items")
    uses_grader_stream: bool = Field(False, description="The program drew random numbers without a seed")
    unseeded_values: list[float] = Field(
        [], description="Numbers in the student's saved output that their unseeded program does not reproduce"
    )
    late_policy: LatePolicy | None = None
    times: RecordedTimes | None = None
    adjustments: list[Adjustment] = []

    @field_serializer("schema_version")
    def _get_schema_version(self, _stored: int) -> Literal[1, 2]:
        """A reader of version 1 takes the totals for plain sums of the items, so it must reject the rest."""
        has_extra_credit = any(item.extra_credit for item in self.items)
        return 2 if self.late_policy or self.times or self.adjustments or has_extra_credit else 1

    @property
    def submitted_at(self) -> datetime | None:
        return self.identity.submitted_at or (self.times.submitted_at if self.times else None)

    @property
    def due_at(self) -> datetime | None:
        extension = self.times.due_at if self.times else None
        return extension or self.identity.due_at or (self.late_policy.due if self.late_policy else None)

    @property
    def delay(self) -> timedelta | None:
        """The time from the due date to the submission, or None if either is unknown."""
        return self.submitted_at - self.due_at if self.submitted_at and self.due_at else None

    @property
    def is_late(self) -> bool | None:
        return self.identity.late if self.delay is None else self.delay > timedelta()

    @property
    def active_adjustments(self) -> list[Adjustment]:
        return [adjustment for adjustment in self.adjustments if not adjustment.withdrawn]

    @computed_field(description="The sum of the items' scores")  # type: ignore[prop-decorator]
    @property
    def item_score(self) -> float:
        return round(sum(item.score or 0.0 for item in self.items), 6)

    @computed_field(description="The points deducted for lateness")  # type: ignore[prop-decorator]
    @property
    def late_penalty(self) -> float:
        if self.late_policy is None or self.delay is None:
            return 0.0
        return self.late_policy.compute_penalty(self.delay, self.item_score, self.max_score)

    @computed_field(description="The sum of the adjustments in force")  # type: ignore[prop-decorator]
    @property
    def adjustment(self) -> float:
        return round(sum((adjustment.points for adjustment in self.active_adjustments), 0.0), 6)

    @computed_field(description="item_score - late_penalty + adjustment, and at least 0")  # type: ignore[prop-decorator]
    @property
    def score(self) -> float:
        return max(0.0, round(self.item_score - self.late_penalty + self.adjustment, 6))

    @computed_field  # type: ignore[prop-decorator]
    @property
    def max_score(self) -> float:
        return round(sum((item.max_score for item in self.items if not item.extra_credit), 0.0), 6)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def pending(self) -> float:
        return round(sum((item.max_score for item in self.items if item.score is None), 0.0), 6)


def make_blob_name(content: bytes, suffix: str) -> str:
    """Return a file name that consists of the hash of `content` and `suffix`."""
    return hashlib.sha256(content).hexdigest()[:32] + suffix


def get_status(score: float, max_score: float) -> Status:
    """Return the status of an item that earns `score` of `max_score`."""
    return "passed" if score >= max_score else "partial" if score > 0 else "failed"
