"""Converts what goes wrong in the student's process to verdicts and exceptions.

Student code has seen the arguments, so each reason is a fixed text. Text from the process goes only to staff.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from autograder.guest import call_protocol
from autograder.model.verdict import CheckAborted, Verdict, doubt, wrong
from autograder.sandbox import SandboxResult
from autograder.sandbox.result import describe_exit
from autograder.trace.parse import parse_errors
from autograder.trace.run import Run

_LIMIT_NAMES = {"cpu": "time", "memory": "memory", "output": "output", "processes": "process", "disk": "disk"}
_MAX_CLASS_COUNT = 20


class NameNotDefined(CheckAborted, AttributeError):
    """The program does not define a name. Another program of the submission may define it."""


class StudentError(CheckAborted):
    """The student's code raised an exception. Each instance also has that exception's classes as bases."""


@dataclass
class Caveats:
    """What the calls of one item imply for its verdict, whatever the test concludes."""

    if_wrong: Verdict | None = None
    """Replaces a wrong verdict, because the grader may have caused it."""
    if_right: Verdict | None = None
    """Replaces a correct verdict, because the test has ignored a failure or relied on the student's word."""

    def add_referral(self, referral: Verdict | None) -> None:
        self.if_wrong = self.if_wrong or referral

    def abort_check(self, verdict: Verdict) -> CheckAborted:
        """Return the exception for `verdict`. The item cannot pass, even if the test catches it."""
        self.if_right = self.if_right or verdict
        if verdict.outcome == "doubt":
            self.add_referral(verdict)
        return CheckAborted(verdict)

    def withhold_credit(self, reason: str) -> None:
        """Leave the item to a TA, for `reason`, if the test passes."""
        self.if_right = self.if_right or doubt(reason)

    def apply_to(self, verdict: Verdict) -> Verdict:
        if verdict.outcome == "right":
            verdict = self.if_right or verdict
        if verdict.outcome != "wrong" or self.if_wrong is None:
            return verdict
        note = " ".join(filter(None, [self.if_wrong.note, verdict.reason, verdict.note]))
        return replace(verdict, outcome="doubt", reason=self.if_wrong.reason, mistake=None, note=note)


def get_error_details(run: Run) -> dict[str, Any]:
    """Return the staff's details of the last error in `run`."""
    for error in run.problems[-1:]:
        return {"note": run.format_error(error), "file": error.file or None, "line": error.line}
    return {}


def find_referral(run: Run) -> Verdict | None:
    """Return a pending verdict if the grader's environment may have disturbed `run`."""
    details = get_error_details(run)
    match run.disturbance:
        case "missing_package":
            return doubt("The grading machine lacks a package that the program imports.", **details)
        case "environment_issue":
            note = " ".join(issue.detail for issue in run.environment_issues[:1])
            return doubt("The program needs something that the grader's environment lacks.", note=note)
        case "wall_time":
            return doubt("The program was still waiting when its time ran out.", **details)
        case None:
            return None


def judge_exit(result: SandboxResult, subject: str | None) -> Verdict:
    """Return the verdict for a process that ended during a call of `subject`, or the import if None."""
    run = parse_errors(result)
    details = get_error_details(run)
    if result.detail == describe_exit(call_protocol.KILLED_STATUS):
        return doubt("The program was killed, perhaps from outside.", **details)
    if referral := find_referral(run):
        return referral
    if limit := next((_LIMIT_NAMES[e.kind] for e in run.problems if e.kind in _LIMIT_NAMES), None):
        action = f"The call of {subject}" if subject else "Importing the program"
        return wrong(f"{action} passed its {limit} limit.", **details)
    phase = f"before {subject} returned" if subject else "while it was imported"
    return wrong(f"The program ended {phase}.", **details)


@functools.lru_cache(maxsize=1024)
def get_exception_class(class_names: tuple[str, ...]) -> type[Exception]:
    """Return the test's class for the student's exception class. `class_names` lists it and its bases."""
    library_class = call_protocol.find_exception_class(class_names[:1])
    if library_class is not Exception or len(class_names) <= 3:
        return library_class
    name = class_names[0].rpartition(":")[2].replace("\0", "")
    return type(name, (get_exception_class(class_names[1:_MAX_CLASS_COUNT]),), {})


def make_student_error(verdict: Verdict, class_names: Sequence[str], message: str) -> StudentError:
    """Return an exception that ends a check with `verdict`, and that a test can catch by its class."""
    cls = get_exception_class(tuple(class_names))
    try:
        # The library's `__str__` may read attributes that only its constructor sets.
        error_class: Any = type(cls.__name__, (StudentError, cls), {"__str__": lambda _: message})
        error: StudentError = error_class.__new__(error_class)
    except TypeError:
        error = StudentError(verdict)
    error.args, error.verdict = (message,), verdict
    error.raised = [name.rpartition(":")[2] for name in class_names]
    return error
