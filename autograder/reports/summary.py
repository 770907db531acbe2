"""What the class-wide pages and tables need of each report."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.model.report import Identity, ItemResult, Report, Status

MAX_CAUSE_LENGTH = 200
_SENTENCE_END = re.compile(r"(?<=[.!?])\s")


class ItemSummary(NamedTuple):
    id: str
    title: str
    status: Status
    score: float | None
    max_score: float
    mistake: str | None
    stale: bool
    cause: str = ""
    """Why points were lost. It is the rubric's hint if the item has a mistake."""
    extra_credit: bool = False

    @property
    def lost_points(self) -> float:
        return 0 if self.score is None else max(0, round(self.max_score - self.score, 6))


@dataclass(frozen=True)
class Summary:
    """The scores of one report, without staff data."""

    student: str
    assignment: str
    identity: Identity
    """With the times that the late penalty rests on, whatever their source."""
    score: float
    max_score: float
    pending: float
    items: tuple[ItemSummary, ...]
    missing_packages: tuple[str, ...]
    sandboxed: bool
    late_penalty: float | None = None
    """None if the rubric has no late policy."""
    adjustment: float | None = None
    """None if no adjustment is in force."""
    stat_signature: tuple[int, ...] = field(default=(), compare=False)
    """The stat signature of the report file when it was summarized."""

    @staticmethod
    def from_report(report: Report, stat_signature: tuple[int, ...] = ()) -> Summary:
        return Summary(
            report.student,
            report.assignment,
            report.identity.model_copy(
                update={"late": report.is_late, "submitted_at": report.submitted_at, "due_at": report.due_at}
            ),
            report.score,
            report.max_score,
            report.pending,
            tuple(_summarize_item(item, report.mistakes) for item in report.items),
            tuple(report.missing_packages),
            report.sandboxed,
            report.late_penalty if report.late_policy else None,
            report.adjustment if report.active_adjustments else None,
            stat_signature,
        )

    @property
    def mistakes(self) -> list[str]:
        return list(dict.fromkeys(item.mistake for item in self.items if item.mistake))


def _summarize_item(item: ItemResult, hints: Mapping[str, str]) -> ItemSummary:
    mistake = None if item.status == "passed" else item.mistake
    stale = bool(item.decided and item.decided.stale)
    cause = hints.get(mistake, "") if mistake else _describe_cause(item)
    return ItemSummary(
        item.id, item.title, item.status, item.score, item.max_score, mistake, stale, cause, item.extra_credit
    )


def _describe_cause(item: ItemResult) -> str:
    """Return a text that students who lost points for the same reason share."""
    if item.score is None or item.status == "passed":
        return ""
    cause, decided = "", item.decided
    if decided:
        cause = " ".join(entry.comment for entry in decided.entries if entry.deduction) or decided.comment
    if not cause and (not decided or decided.automatic.score is not None):
        # Later sentences hold the student's own values and line numbers.
        cause = _SENTENCE_END.split(item.feedback, maxsplit=1)[0]
    return cause[:MAX_CAUSE_LENGTH] or "Graded by a TA, without a comment."


def count_mistakes(summaries: Sequence[Summary]) -> list[tuple[str, int]]:
    """Return each mistake with the number of students who made it, the most frequent first."""
    return Counter(mistake for summary in summaries for mistake in summary.mistakes).most_common()


def count_missing_packages(summaries: Sequence[Summary]) -> list[tuple[str, int]]:
    return Counter(package for summary in summaries for package in summary.missing_packages).most_common()


def build_score_histogram(summaries: Sequence[Summary]) -> list[tuple[str, int]]:
    """Return the number of students in each tenth of the full score."""
    tenths = Counter(min(9, int(round(10 * s.score / (s.max_score or 1), 6))) for s in summaries)
    return [(f"{10 * tenth}-{10 * tenth + 9 + (tenth == 9)}%", tenths[tenth]) for tenth in range(10)]


def count_item_statuses(summaries: Sequence[Summary]) -> list[tuple[ItemSummary, Counter[Status]]]:
    rows: dict[str, tuple[ItemSummary, Counter[Status]]] = {}
    for summary in summaries:
        for item in summary.items:
            if item.id not in rows:
                rows[item.id] = item, Counter()
            rows[item.id][1][item.status] += 1
    return list(rows.values())
