"""The items of a class and the answers to one item, as data for the app's scripts and templates."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from autograder.model.report import ItemResult
from autograder.reports.formatting import format_names, get_student_feedback
from autograder.results.decisions import Decision, Decisions
from autograder.results.gradebook import Gradebook, GradebookRow


def list_items(rows: Mapping[str, GradebookRow]) -> list[dict[str, Any]]:
    """Return each item with the counts of its answers, and the sum of their scores."""
    items: dict[str, dict[str, Any]] = {}
    for row in rows.values():
        for item in row.report.items:
            if item.id not in items:
                items[item.id] = {
                    "id": item.id,
                    "title": item.title,
                    "max": item.max_score,
                    "counts": Counter(),
                }
            counts = items[item.id]["counts"]
            counts["all"] += 1
            counts["pending"] += item.score is None
            counts["decided"] += item.decided is not None and not item.decided.stale
            counts["stale"] += item.decided is not None and bool(item.decided.stale)
            counts["points"] += item.score or 0
    return list(items.values())


def list_entries(gradebook: Gradebook, item_id: str) -> list[dict[str, Any]]:
    """Return the current rubric entries of the item `item_id`, each with its number key."""
    report, item = gradebook.find_current_item(item_id)
    return [
        {"number": number, "id": entry.id, "comment": entry.comment, "deduction": entry.deduction}
        for number, entry in Decisions.load(gradebook.output_directory).get_catalog(item, report).values()
    ]


def list_answers(gradebook: Gradebook, rows: Iterable[GradebookRow], item_id: str) -> list[dict[str, Any]]:
    """Return the answer to `item_id` of each of `rows` that has the item."""
    decisions = Decisions.load(gradebook.output_directory)
    return [
        {
            "student": row.report.student,
            "name": format_names(row.report.identity),
            "etag": row.entries[item_id].etag,
            "workEtag": row.entries[item_id].work_etag,
            "groupKey": row.entries[item_id].group_key,
            "groupReason": row.entries[item_id].reason,
            "score": item.score,
            "max": item.max_score,
            "automatic": item.decided.automatic.score if item.decided else item.score,
            "feedback": "" if item.score is None else get_student_feedback(item),
            "decision": _describe_decision(
                item, decisions.get_latest(row.report.student, item.id, item.title)
            ),
        }
        for row in rows
        for item in row.report.items
        if item.id == item_id
    ]


def _describe_decision(item: ItemResult, logged: Decision | None) -> dict[str, Any] | None:
    """Return the decision on `item`. If the item's points changed, `score` keeps its share of them."""
    if item.decided is None:
        return None
    score = item.decided.score
    if logged and logged.max_score not in (0, item.max_score):
        score = round(item.max_score * score / logged.max_score, 4)
    return {
        "score": min(score, item.max_score),
        "comment": item.decided.comment,
        "entries": [entry.id for entry in item.decided.entries],
        "scoreOffset": item.decided.score_offset,
        "feedback": item.decided.feedback,
        "by": item.decided.by,
        "stale": item.decided.stale,
    }
