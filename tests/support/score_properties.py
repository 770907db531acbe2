"""The three properties of scores under edits of a submission."""

import dataclasses
from typing import NamedTuple

from tests.support.generated_edits import add_mistake, add_unrelated_work, refactor_program

EDITS = {"mistake": add_mistake, "addition": add_unrelated_work, "refactoring": refactor_program}


class PropertyResult(NamedTuple):
    kind: str
    description: str
    files: dict
    violations: list
    """The items whose change breaks the property, as text."""
    referrals: list
    """The items that a harmless edit made pending, or that a mistake took from pending to passed."""


def check_properties(worker, submission, seed, kinds=tuple(EDITS)):
    """Yield a `PropertyResult` for one edit of `submission` of each of `kinds`."""
    original_items = worker.grade(submission).graded.report.items
    for kind in kinds:
        files, description = EDITS[kind](submission.files, f"{submission.student} {seed}")
        items = worker.grade(dataclasses.replace(submission, files=files)).graded.report.items
        yield PropertyResult(kind, description, files, *compare_items(kind, original_items, items))


def compare_items(kind, original_items, edited_items):
    """Return the violations and the referrals between the items before and after an edit of `kind`."""
    pairs = list(zip(original_items, edited_items, strict=True))
    decided = [(old, new) for old, new in pairs if None not in (old.score, new.score)]
    violations = [(old, new) for old, new in pairs if "error" in (old.status, new.status)]
    if kind == "mistake":
        # An error is penalized once, so a new one may move a deduction between items. The total counts.
        if sum(new.score - old.score for old, new in decided) > 1e-9:
            violations += [(old, new) for old, new in decided if new.score > old.score]
        referrals = [(old, new) for old, new in pairs if old.score is None and new.status == "passed"]
    else:
        violations += [(old, new) for old, new in decided if new.score < old.score]
        referrals = [
            (old, new) for old, new in pairs if old.score is not None and new.status == "needs_review"
        ]
    return [[_format_change(*pair) for pair in group] for group in (violations, referrals)]


def _format_change(old, new):
    details = new.staff.note.splitlines()[-1] if new.status == "error" else new.feedback
    return f"{old.id}: {old.status} {old.score} -> {new.status} {new.score}. {details}".strip()
