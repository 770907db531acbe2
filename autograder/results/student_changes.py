"""Moves a student's results and decisions when the student's name changes."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from autograder.model.report import Identity, Report
from autograder.model.submission import Submission, compute_fingerprint
from autograder.results.amendments import append_amendments, apply_amendments, list_amendments
from autograder.results.decisions import Decision, Decisions, ItemKey, append_derived_decisions
from autograder.results.item_changes import get_item_keys, move_decisions
from autograder.results.output_directory import OutputDirectory
from autograder.results.publish import publish_student, read_report, republish_student
from autograder.results.recovery import restore_decisions

EMPTY_FINGERPRINT = compute_fingerprint({})


class SubmissionSignature(NamedTuple):
    """What identifies a submission apart from the student's name."""

    fingerprint: str
    platform_ids: frozenset[str]

    @staticmethod
    def of(source: Submission | Report) -> SubmissionSignature:
        return SubmissionSignature(source.fingerprint, _get_platform_ids(source.identity))

    def is_same_student(self, other: SubmissionSignature) -> bool:
        """Return True for equal platform ids or, if either lacks them, for equal, non-empty files."""
        if self.platform_ids and other.platform_ids:
            return self.platform_ids == other.platform_ids
        return self.fingerprint == other.fingerprint != EMPTY_FINGERPRINT


type Signatures = Mapping[str, SubmissionSignature]
"""By student."""


def follow_renamed_students(
    output_directory: OutputDirectory, stored: Signatures, incoming: Signatures, is_same_path: bool
) -> Iterator[str]:
    """Rename the `stored` students that `incoming` has under a new name, and yield a message for each.

    `is_same_path` says whether both come from one path. A late submission that is graded alone may equal
    a classmate's, so equal files prove a rename only in a regrade of the class.
    """
    absent, added = sorted(stored.keys() - incoming.keys()), sorted(incoming.keys() - stored.keys())
    pairs = [(old, new) for old in absent for new in added if stored[old].is_same_student(incoming[new])]
    counts = Counter(student for pair in pairs for student in pair)
    returning_count = len(stored) - len(absent)
    recognized_count = returning_count + len({old for old, _ in pairs})
    is_class_regrade = is_same_path or (len(incoming) > 1 and 2 * recognized_count > len(stored) > 1)
    for old, new in pairs:
        has_platform_ids = stored[old].platform_ids and incoming[new].platform_ids
        if counts[old] == counts[new] == 1 and (is_class_regrade or has_platform_ids):
            rename_student(output_directory, old, new)
            yield f"{old} is now {new}. Moved the report and the decisions."
        else:
            yield _flag_possible_rename(output_directory, old, new, is_class_regrade)
    absent, added = ([student for student in names if student not in counts] for names in (absent, added))
    if len(absent) == len(added) == 1 and returning_count and 2 * (recognized_count + 1) > len(stored):
        old, new = absent[0], added[0]
        if not (stored[old].platform_ids and incoming[new].platform_ids):
            yield _flag_possible_rename(output_directory, old, new, is_class_regrade)
    if is_class_regrade:  # An earlier regrade may have stored one student under both names.
        for old, new in itertools.product(absent, sorted(stored.keys() & incoming.keys())):
            if stored[old].is_same_student(incoming[new]):
                yield _flag_possible_rename(output_directory, old, new, copy_decisions=False)
    yield from _adopt_orphaned_decisions(output_directory, stored, {new: incoming[new] for new in added})


def _adopt_orphaned_decisions(
    output_directory: OutputDirectory, stored: Signatures, added: Signatures
) -> Iterator[str]:
    """Give each `added` student stale copies of the decisions on equal files whose report was deleted."""
    claimed = {EMPTY_FINGERPRINT, *(signature.fingerprint for signature in stored.values())}
    for old, decisions in Decisions.load(output_directory).by_student.items():
        if old in stored or old in added:
            continue
        fingerprints = {decision.students[old] for decision in decisions.values()} - claimed
        for new in (new for new, signature in added.items() if signature.fingerprint in fingerprints):
            derive = partial(_derive_copies, old, new, {}, _format_stale_reason(old, new))
            append_derived_decisions(output_directory, derive)
            yield f"{new} has the files of {old}, who has no report. Their decisions need another look."


def rename_student(output_directory: OutputDirectory, old: str, new: str) -> None:
    """Move the decisions and amendments of `old` to `new` and delete the results of `old`.

    If `new` has a report, it is kept, and so are its newer decisions.
    """
    report = _copy_decisions(output_directory, old, new)
    append_amendments(output_directory, {new: list_amendments(apply_amendments(output_directory, report))})
    if output_directory.get_report_path(new).exists():
        new_report = read_report(output_directory, new)
        append_derived_decisions(
            output_directory, lambda decisions: move_decisions(get_item_keys(report), new_report, decisions)
        )
        republish_student(output_directory, new)
    else:
        if output_directory.get_evidence_path(old).exists():
            output_directory.get_evidence_path(old).replace(output_directory.get_evidence_path(new))
        publish_student(output_directory, report.model_copy(update={"student": new}))
    output_directory.delete_student(old)


def _flag_possible_rename(output_directory: OutputDirectory, old: str, new: str, copy_decisions: bool) -> str:
    if copy_decisions:
        _copy_decisions(output_directory, old, new, _format_stale_reason(old, new))
    return f"{old} and {new} may be one student. If so, run `grade rename {old} {new}`."


def _copy_decisions(
    output_directory: OutputDirectory, old: str, new: str, stale: str | None = None
) -> Report:
    """Copy the decisions of `old` to `new`, marked with `stale`. Return the stored report of `old`."""
    report = read_report(output_directory, old)
    restore_decisions(output_directory, report)
    keys = {key.id: key for key in get_item_keys(report)}
    append_derived_decisions(output_directory, partial(_derive_copies, old, new, keys, stale))
    return report


def _derive_copies(
    old: str, new: str, keys: Mapping[str, ItemKey], stale: str | None, decisions: Decisions
) -> list[Decision]:
    """Return the decisions of `old` as log lines for `new`. `keys` supplies missing titles by item id."""
    copies = []
    for key, decision in decisions.get_all(old).items():
        target = keys.get(key.id, key) if key.title is None else key
        existing = decisions.get_all(new).get(target) or decisions.get_all(new).get(ItemKey(key.id, None))
        is_superseded = existing is not None and decision.is_older_than(existing.at)
        if not is_superseded and not (stale and decision.score is None):
            copy = decision.copy_to(old, target, stale)
            copies.append(copy.model_copy(update={"students": {new: decision.students[old]}}))
    return copies


def _format_stale_reason(old: str, new: str) -> str:
    return f"This decision was made for {old}, who may be {new}."


def _get_platform_ids(identity: Identity) -> frozenset[str]:
    return frozenset(member.platform_id for member in identity.members if member.platform_id)
