"""What a check concludes. The rubric turns it into points."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from autograder.model.candidate import Candidate
from autograder.model.report import Comparison

HARDCODED = "pasted"
"""The id of the mistake of a result that stays the same when the inputs change."""


@dataclass(frozen=True)
class Verdict:
    outcome: Literal["right", "wrong", "doubt"]
    reason: str = ""
    """Shown to the student, so it holds no expected value."""
    mistake: str | None = None
    reading: str | None = None
    credit: float = 0.0
    """The share of the points that a wrong answer earns, unless `partial_credit` has its mistake."""
    expected: Any = None
    found: Any = None
    file: str | None = None
    line: int | None = None
    page: int | None = None
    note: str | None = None
    """For staff only."""
    comparison: Comparison | None = None
    evidence: list[Candidate] = field(default_factory=list)
    """The student's values that the verdict rests on. Correct ones that never change are hardcoded."""
    untested: frozenset[str] = frozenset()
    """Mistakes that give the same result on these inputs. Hidden runs go on until none is left."""
    must_vary: bool = False
    """Whether `evidence` proves nothing unless it changes on a hidden run, as for a random result."""

    def __post_init__(self) -> None:
        if not 0 <= self.credit <= 1:
            raise ValueError(f"credit must be between 0 and 1, got {self.credit}")


class CheckAborted(Exception):
    """Ends a check early with `verdict`, as when a call does not return."""

    def __init__(self, verdict: Verdict, raised: Collection[str] = ()) -> None:
        super().__init__(verdict.reason)
        self.verdict = verdict
        self.raised = raised
        """If the student's function raised an exception: the names of its class and that class's bases."""

    def add_staff_note(self, note: str) -> Verdict:
        """Return the verdict with `note` appended to its staff note."""
        return replace(self.verdict, note=" ".join(filter(None, [self.verdict.note, note])))


def right(reason: str = "", /, **details: Any) -> Verdict:
    """Return a correct verdict. `details` are fields of `Verdict`."""
    return Verdict("right", reason, **details)


def wrong(reason: str = "", /, **details: Any) -> Verdict:
    """Return an incorrect verdict. The student sees `reason`."""
    return Verdict("wrong", reason, **details)


def doubt(reason: str = "", /, **details: Any) -> Verdict:
    """Return a verdict that leaves the item to a TA. The student sees `reason`."""
    return Verdict("doubt", reason, **details)


def get_source_details(found: Candidate) -> dict[str, Any]:
    """Return the keywords of a `Verdict` that show staff the values and the location of `found`."""
    return {"found": found.values, "file": found.file, "line": found.line}
