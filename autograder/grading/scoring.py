"""Turns a verdict into a report's item, by the rubric's points and hints."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from autograder.grading.curves import build_comparison
from autograder.model import report
from autograder.model.verdict import Verdict
from autograder.rubric.model import RubricItem

MAX_SHOWN_NUMBERS = 40
MAX_TEXT_LENGTH = 2000


def get_credit(item: RubricItem, verdict: Verdict) -> float:
    """Return the share of the points of `item` that the incorrect `verdict` earns."""
    return item.partial_credit.get(verdict.mistake or "", verdict.credit)


def score_item(item: RubricItem, verdict: Verdict, hints: Mapping[str, str]) -> report.ItemResult:
    points: float | None = None
    status: report.Status = "needs_review"
    if verdict.outcome == "right":
        points, status = item.points, "passed"
    elif verdict.outcome == "wrong":
        share = get_credit(item, verdict)
        points, status = round(item.points * share, 2), report.get_status(share, 1)
    feedback = " ".join(filter(None, [verdict.reason.strip(), hints.get(verdict.mistake or "")]))
    staff = report.StaffDetails(
        expected=to_json(verdict.expected, MAX_SHOWN_NUMBERS),
        found=to_json(verdict.found, MAX_SHOWN_NUMBERS),
        source=_truncate_text(verdict.file),
        line=verdict.line or None,
        page=verdict.page,
        note=_truncate_text(verdict.note),
        model_answer=item.model_answer,
        comparison=verdict.comparison or build_comparison(verdict.expected, verdict.found),
    )
    if not feedback and status != "passed":
        feedback = f"This looks like a known mistake: {verdict.mistake}." if verdict.mistake else "Not right."
    return _make_result(
        item, status, points, _truncate_text(feedback) or "", staff, verdict.mistake, verdict.reading
    )


def make_error_item(item: RubricItem, details: str) -> report.ItemResult:
    feedback = "The grader failed on this item, through no fault of yours. A TA will grade it."
    staff = report.StaffDetails(
        note=_truncate_text(details[-MAX_TEXT_LENGTH:]), model_answer=item.model_answer
    )
    return _make_result(item, "error", None, feedback, staff, None, None)


def _make_result(
    item: RubricItem,
    status: report.Status,
    points: float | None,
    feedback: str,
    staff: report.StaffDetails,
    mistake: str | None,
    reading: str | None,
) -> report.ItemResult:
    review_details = {
        "entries": [report.RubricEntry(id=key, **dict(entry)) for key, entry in item.entries.items()],
        "problem": item.problem or (item.written and item.written.problem),
        "part": item.part or (item.written and item.written.part),
    }
    return report.ItemResult(
        id=item.id,
        title=item.title,
        status=status,
        score=points,
        max_score=item.points,
        mistake=mistake,
        reading=reading,
        feedback=feedback,
        manual=item.manual,
        visibility=item.visibility,
        extra_credit=item.extra_credit,
        staff=staff.model_copy(update=review_details),
    )


def _truncate_text(text: str | None) -> str | None:
    return text[:MAX_TEXT_LENGTH].encode(errors="replace").decode() if text else None


def to_json(value: Any, max_length: int | None = None) -> Any:
    """Return `value` as JSON data, with each list truncated to `max_length` entries."""
    if isinstance(value, np.ndarray) and value.ndim:
        value = value[: max_length and max_length + 1]
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): to_json(element, max_length) for key, element in value.items()}
    if isinstance(value, (list, tuple)):
        return [to_json(element, max_length) for element in value[:max_length]] + (
            ["..."] if max_length and len(value) > max_length else []
        )
    if isinstance(value, float):
        return float(f"{value:.12g}") if math.isfinite(value) else str(value)
    return value if value is None or isinstance(value, (int, str)) else str(value)
