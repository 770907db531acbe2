"""The lines between the items and the final score: the late penalty and the adjustments."""

from datetime import datetime
from typing import NamedTuple

from autograder.model.report import Report
from autograder.reports.formatting import format_count, format_points


class TotalLine(NamedTuple):
    label: str
    points: str
    """With a sign."""
    reason: str
    """Safe to show the student."""

    def __str__(self) -> str:
        return f"{self.label} ({self.points}). {self.reason}".strip()


def list_total_lines(report: Report) -> list[TotalLine]:
    """Return the late penalty of `report`, if the work is late under its policy, and each adjustment."""
    lines = []
    policy, submitted_at, due_at = report.late_policy, report.submitted_at, report.due_at
    if policy and submitted_at and due_at and (count := policy.count_intervals(submitted_at - due_at)):
        reason = (
            f"Submitted {format_time(submitted_at.astimezone(due_at.tzinfo))}, due {format_time(due_at)}: "
            f"{format_count(count, f'started {policy.interval_name}')} "
            f"at {policy.percent_per_interval:g}% of {format_points(report.max_score)} points."
        )
        if report.late_penalty < round(count * policy.percent_per_interval * report.max_score / 100, 6):
            reason += f" The penalty takes no score below {policy.floor_percent:g}%."
        lines.append(TotalLine("Late penalty", format_points(0.0 - report.late_penalty), reason))
    return lines + [
        TotalLine("Adjustment", f"{adjustment.points:+g}", adjustment.comment)
        for adjustment in report.active_adjustments
    ]


def format_time(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M:%S %:z}".strip()
