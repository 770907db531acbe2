"""Restores a deleted or truncated decision log from the copies of the decisions in the reports."""

import logging
import re
from collections.abc import Iterator
from functools import partial

from autograder.model.report import ItemResult, Report
from autograder.results.decisions import (
    Decision,
    Decisions,
    ItemKey,
    LogLine,
    append_derived_decisions,
    get_decisions_path,
)
from autograder.results.output_directory import OutputDirectory
from autograder.results.rubric_entries import EntryRevision

_POSSIBLY_WITHDRAWN = "The report did not have this decision, so it may have been withdrawn."


def restore_decisions(output_directory: OutputDirectory, stored_report: Report) -> None:
    """Append to the log each decision, withdrawal and entry revision that only `stored_report` has."""
    derive = partial(_find_missing_decisions, output_directory, stored_report)
    if restored := append_derived_decisions(output_directory, derive):
        logging.getLogger(__name__).warning(
            "%s was incomplete. Restored %s from the report of %r.",
            get_decisions_path(output_directory).name,
            ", ".join(repr(decision.item) for decision in restored),
            stored_report.student,
        )


def apply_current_decisions(output_directory: OutputDirectory, stored_report: Report) -> Report:
    """Return `stored_report` with the decisions of the log and those that the log lost. Writes nothing."""
    decisions = Decisions.load(output_directory)
    missing = _find_missing_decisions(output_directory, stored_report, decisions)
    return decisions.with_decisions(missing).apply_to(stored_report)


def _find_missing_decisions(
    output_directory: OutputDirectory, report: Report, decisions: Decisions
) -> list[LogLine]:
    return [
        *_find_lost_revisions(report, decisions),
        *_compare_with_log(report, decisions),
        *_find_lost_withdrawals(output_directory, report, decisions),
    ]


def _compare_with_log(report: Report, decisions: Decisions) -> Iterator[Decision]:
    for item in report.items:
        if not (published := item.decided or report.withdrawals.get(item.id)):
            continue
        # If the log lost the lines that followed an id change, it has this decision under the former id.
        former_key = next(
            (
                key
                for key, decision in decisions.get_all(report.student).items()
                if decision.at == published.at and not _is_published(report, decision)
            ),
            None,
        )
        logged = decisions.get_latest(report.student, item.id, item.title)
        is_misplaced = former_key is not None and logged is not None and logged.title is None
        if logged is None or logged.is_older_than(published.at) or is_misplaced:
            yield Decision(
                item=item.id,
                title=item.title,
                score=item.decided.score if item.decided else None,
                max_score=_get_original_max_score(item),
                comment=item.decided.comment if item.decided else "",
                entries=tuple(item.decided.entries) if item.decided else (),
                score_offset=item.decided.score_offset if item.decided else 0,
                by=published.by,
                at=published.at,
                students={report.student: report.fingerprint},
                stale=item.decided.stale if item.decided else None,
                moved_from=former_key,
            )


def _find_lost_revisions(report: Report, decisions: Decisions) -> Iterator[EntryRevision]:
    """Yield a revision for each entry that `report` has in a later version than the log."""
    for item in report.items:
        if item.decided is None:
            continue
        for entry in item.decided.entries:
            logged_times = (r.entry.edited_at for r in decisions.revisions if r.entry.id == entry.id)
            if entry.edited_at and not any(time and time >= entry.edited_at for time in logged_times):
                original = next((listed for listed in item.staff.entries if listed.id == entry.id), None)
                yield EntryRevision(
                    item=item.id, title=item.title, entry=entry, by=item.decided.by, replaces=original
                )


def _is_published(report: Report, decision: Decision) -> bool:
    """Return True if `report` has `decision` on the item that the decision names."""
    for item in report.items:
        if item.id == decision.item and decision.title in (None, item.title):
            published = item.decided or report.withdrawals.get(item.id)
            return published is not None and published.at == decision.at
    return False


def _get_original_max_score(item: ItemResult) -> float:
    """Return the points that `item` had when it was decided. A report has them only in `stale`."""
    if item.decided is None:
        return item.max_score
    change = re.search(r"points changed from ([\d.]+) to", item.decided.stale or "")
    return max(float(change[1]) if change else item.max_score, item.decided.score)


def _find_lost_withdrawals(
    output_directory: OutputDirectory, report: Report, decisions: Decisions
) -> Iterator[Decision]:
    """Mark as stale each decision that predates `report` and is absent from it.

    This applies only to a report without the `withdrawals` key, which cannot confirm a withdrawal.
    """
    if "withdrawals" in report.model_fields_set:
        return
    for item in report.items:
        logged = decisions.get_latest(report.student, item.id, item.title)
        if item.decided or logged is None or logged.score is None or logged.title is not None:
            continue
        if logged.at.timestamp() < output_directory.get_report_path(report.student).stat().st_mtime:
            yield logged.copy_to(report.student, ItemKey(item.id, item.title), _POSSIBLY_WITHDRAWN)
