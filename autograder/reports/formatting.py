"""Formats scores, values and feedback for pages and the terminal."""

import json
from collections.abc import Mapping

from pydantic import JsonValue

from autograder.model.report import Identity, ItemResult, Status

STATUS: dict[Status, str] = {
    "passed": "passed",
    "partial": "partial",
    "failed": "failed",
    "needs_review": "pending",
    "error": "grader error",
}


def format_points(score: float | None) -> str:
    return "?" if score is None else f"{score:g}"


def format_count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def format_names(identity: Identity) -> str:
    return ", ".join(member.name for member in identity.members if member.name)


def format_value(value: JsonValue) -> str:
    """Format `value`, with one line for each row of a matrix or entry of a mapping."""
    if isinstance(value, dict):
        return "\n".join(f"{key}: {_format_inline(entry)}" for key, entry in value.items())
    if isinstance(value, list) and value and all(isinstance(row, list | dict) for row in value):
        rows = [format_value(row) for row in value]
        return ("\n\n" if "\n" in rows[0] else "\n").join(rows)
    return _format_inline(value)


def _format_inline(value: JsonValue) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, list):
        return f"[{', '.join(map(_format_inline, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_format_inline(entry)}" for key, entry in value.items()) + "}"
    return value if isinstance(value, str) else json.dumps(value)


def describe_readings(item: ItemResult, sentences: Mapping[str, str]) -> str:
    """Return the rubric's sentence for each reading of `item`, or its name if `sentences` has none."""
    names = item.reading.split(", ") if item.reading else []
    return " ".join(sentences.get(name) or f"{name}." for name in names)


def get_student_feedback(item: ItemResult) -> str:
    """Return the feedback on `item`. A TA's reason for another score replaces the automatic one."""
    decided = item.decided
    if decided is None:
        return item.feedback
    if decided.stale:
        return "A TA will look at this again."
    is_only_reason = (
        decided.automatic.status in ("partial", "failed") and item.status != "passed" and not decided.feedback
    )
    automatic_feedback = item.feedback if is_only_reason or item.score == decided.automatic.score else ""
    return "\n".join(filter(None, [automatic_feedback, decided.feedback])) or "Graded by a TA."
