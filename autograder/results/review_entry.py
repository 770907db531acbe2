"""One student's answer to one item, and which answers one decision may settle together."""

import hashlib
import json
from dataclasses import dataclass

from autograder.model.report import ItemResult, Report
from autograder.results.decisions import remove_decision


@dataclass(frozen=True, slots=True)
class ReviewEntry:
    work_etag: str
    """Changes with the work or the automatic result."""
    etag: str
    """Changes with those or the decision. A decision with an outdated etag is refused."""
    group_key: str
    """Equal within a group."""
    reason: str
    """What a group of such answers has in common. Empty for an ungrouped answer."""

    @staticmethod
    def from_item(report: Report, item: ItemResult) -> ReviewEntry:
        decided = item.decided
        reason, shared = _get_group_criteria(report, item)
        # Answers with different current results are never grouped.
        current_result = (
            item.title,
            item.status,
            item.score,
            item.max_score,
            decided
            and (decided.score, decided.comment, decided.stale, decided.entries, decided.score_offset),
        )
        automatic = remove_decision(item).model_dump_json(exclude={"staff": {"entries"}})
        work_etag = _compute_digest(report.fingerprint, automatic)
        return ReviewEntry(
            work_etag=work_etag,
            etag=_compute_digest(work_etag, decided and decided.at),
            group_key=_compute_digest(reason, shared, current_result),
            reason=reason,
        )


def _get_group_criteria(report: Report, item: ItemResult) -> tuple[str, object]:
    staff, ungrouped = item.staff, ("", report.student)
    status = item.decided.automatic.status if item.decided else item.status
    # A note with nothing to look at means that the work could not be opened, not that there is none.
    if status == "error" or (report.notes and not report.attachments):
        return ungrouped
    # An answer that the grader did not find may be in any file, even in a comment.
    same_files = (
        "Identical files" if report.attachments else "No files",
        (
            report.fingerprint,
            [attachment.blob for attachment in report.attachments if attachment.kind == "code"],
            item.feedback,
        ),
    )
    if item.manual:
        return ungrouped if staff.source else same_files
    if item.mistake:
        return f"Same mistake: {item.mistake}", None
    if _is_truncated(staff.found):
        return ungrouped
    if staff.found not in (None, "", [], {}):
        # Students have their own data, so one value may be right for one and wrong for another.
        # And one value may be in doubt for different causes, which call for different scores.
        return "Same answer", (staff.found, staff.expected, status == "needs_review" and item.feedback)
    if staff.source is None and (status == "failed" or (status == "needs_review" and not report.attachments)):
        return same_files
    return ungrouped


def _is_truncated(found: object) -> bool:
    """Return True if `found` holds only the start of a list, after which two answers may differ."""
    return '"..."' in json.dumps(found)


def _compute_digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:24]
