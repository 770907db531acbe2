"""Adds and withdraws adjustments to a student's total."""

import math
import uuid

from autograder.model.errors import UsageError
from autograder.model.report import Adjustment
from autograder.model.timestamps import get_later_time
from autograder.results.amendments import Amendment, append_amendments
from autograder.results.output_directory import OutputDirectory
from autograder.results.publish import read_current_report


def add_adjustment(
    output_directory: OutputDirectory, student: str, points: float, comment: str, by: str
) -> bool:
    """Log an adjustment of `points` for `student`. The caller publishes the report.

    If one with equal `points` and `comment` is in force, it is confirmed for the current submission and the
    result is False, so that a repeated command counts once.
    """
    if not math.isfinite(points) or points == 0:
        raise UsageError(f"POINTS must be a finite number other than 0, not {points:g}.")
    with output_directory.get_lock("adjustments"):
        report, comment = read_current_report(output_directory, student), comment.strip()
        equal = next(
            (a for a in report.active_adjustments if (a.points, a.comment) == (points, comment)), None
        )
        adjustment = Adjustment(
            id=equal.id if equal else uuid.uuid4().hex,
            points=points,
            comment=comment,
            by=by,
            at=get_later_time(equal.at if equal else None),
            fingerprint=report.fingerprint,
        )
        append_amendments(output_directory, {student: [adjustment]})
    return equal is None


def withdraw_adjustments(
    output_directory: OutputDirectory, student: str, points: float | None, by: str
) -> None:
    """Withdraw the latest adjustment of `points` for `student`, or all of them if `points` is None."""
    with output_directory.get_lock("adjustments"):
        selected = read_current_report(output_directory, student).active_adjustments
        if points is not None:
            selected = [adjustment for adjustment in selected if adjustment.points == points][-1:]
        if not selected:
            amount = "" if points is None else f" of {points:+g}"
            raise UsageError(f"{student!r} has no adjustment{amount} to withdraw.")
        withdrawals: list[Amendment] = [
            adjustment.model_copy(update={"withdrawn": True, "by": by, "at": get_later_time(adjustment.at)})
            for adjustment in selected
        ]
        append_amendments(output_directory, {student: withdrawals})
