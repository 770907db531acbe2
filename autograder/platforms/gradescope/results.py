"""Gradescope's results.json. Nothing in it comes from an item's `staff`, and all of its text is plain."""

import json
from typing import Any

from autograder.model.report import ItemResult, Report
from autograder.reports.formatting import format_points
from autograder.reports.totals import list_total_lines

AWAITING = "Awaiting a TA"
DUE_DATE_KEY = "due_at"
_DELAYED_VISIBILITIES = ("hidden", "after_published", "after_due_date")


def format_results_json(report: Report, notice: str = "") -> bytes:
    """Return results.json for `report`, whose manual items are scored on Gradescope.

    Students see `notice` and the top-level text at once, so neither reveals a score.
    """
    items = [item.model_copy(update={"score": None}) if item.manual else item for item in report.items]
    report = report.model_copy(update={"items": items})
    automatic = [item for item in items if not item.manual]
    lines = [notice]
    if any(item.visibility != "visible" for item in automatic):
        lines.append("Some results are held back for now.")
    if manual := sum(item.max_score for item in items if item.manual):
        lines.append(f"A further {format_points(manual)} points are graded by hand.")
    results = {
        "score": report.score,
        "output": "\n".join(filter(None, lines)),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        # "Export Submissions" has no due dates, but it includes these results.
        "extra_data": {DUE_DATE_KEY: due_at.isoformat()} if (due_at := report.identity.due_at) else {},
        "tests": [_format_test(number, item) for number, item in enumerate(automatic, 1)]
        + _format_late_penalty(report, automatic),
    }
    return json.dumps(results, indent=1, allow_nan=False).encode()


def _format_late_penalty(report: Report, automatic: list[ItemResult]) -> list[dict[str, Any]]:
    """Return a test for the late penalty of `report`, if it has one.

    The penalty can equal the score, so it is held back for as long as any of the `automatic` items is.
    """
    visibilities = {item.visibility for item in automatic}
    remainder = _describe_remaining_penalty(report)
    return [
        {
            "name": f"{AWAITING}: {line.label}" if remainder else line.label,
            "score": 0.0 - report.late_penalty,
            "max_score": 0,
            "status": "failed",
            "output": "\n".join(filter(None, [line.reason, remainder])),
            "output_format": "text",
            "visibility": next((v for v in _DELAYED_VISIBILITIES if v in visibilities), "visible"),
            "extra_data": {"id": "late penalty", "status": "pending" if remainder else "failed"},
        }
        for line in list_total_lines(report)
    ]


def _describe_remaining_penalty(report: Report) -> str:
    """Return what a TA must deduct once the unscored items of `report` have scores, or "" if nothing."""
    if report.late_policy is None or report.delay is None:
        return ""
    policy, best_score = report.late_policy, report.item_score + report.pending
    remainder = round(
        policy.compute_penalty(report.delay, best_score, report.max_score) - report.late_penalty, 6
    )
    if not remainder:
        return ""
    floor = format_points(report.max_score * policy.floor_percent / 100)
    return (
        f"Once every item has a score, a TA deducts up to {format_points(remainder)} more, "
        f"but not below a total of {floor}."
    )


def _format_test(number: int, item: ItemResult) -> dict[str, Any]:
    pending = item.score is None
    suffix = ", extra credit" * item.extra_credit
    lines = [item.feedback]
    if pending:
        lines.append("This item has no score yet: the 0 stands in until a TA has looked.")
    if item.reading:
        lines.append(f"Your reading of the task: {item.reading}")
    return {
        "number": str(number),
        "name": f"{AWAITING + ': ' if pending else ''}{item.title} ({item.id}){suffix}",
        "score": item.score or 0.0,
        "max_score": 0 if item.extra_credit else item.max_score,
        # Gradescope has no third status, and without one it shows a score below the maximum as a failure.
        "status": "failed" if item.status in ("failed", "partial") else "passed",
        "output": _replace_unprintable("\n".join(filter(None, lines))),
        "output_format": "text",
        "visibility": item.visibility,
        "extra_data": {"id": item.id, "status": item.status},
    }


def _replace_unprintable(text: str) -> str:
    return "".join(
        character if character.isprintable() or character == "\n" else "\N{REPLACEMENT CHARACTER}"
        for character in text
    )


def format_staff_line(item: ItemResult) -> str:
    """Return a line about `item` for the entrypoint's output, which only staff see.

    A hidden test is no alternative, because it would also hide the student's total.
    """
    details = item.staff.model_dump(mode="json", exclude_none=True, exclude={"comparison"})
    points = f"{format_points(item.score)}/{format_points(item.max_score)}"
    return f"{item.id}: {item.status}, {points} {json.dumps(details)}"
