"""Converts the results of a rubric's pytest files to verdicts."""

import functools
import traceback
from dataclasses import replace
from pathlib import Path
from types import ModuleType

import pytest

from autograder.checks.call_results import OBJECT_ADDRESS
from autograder.checks.case import Case
from autograder.checks.pytest_fixture import DEFAULT_REASONS
from autograder.checks.pytest_session import PytestResult, PytestSession
from autograder.model.verdict import CheckAborted, Verdict

_GRADER_PACKAGES = ("autograder", "reference")


@functools.cache
def get_suite(reference: ModuleType, directory: Path, paths: tuple[str, ...]) -> PytestSuite:
    return PytestSuite(reference, directory, paths)


class PytestSuite:
    def __init__(self, reference: ModuleType, directory: Path, paths: tuple[str, ...]) -> None:
        self._start_session = functools.partial(PytestSession, reference, directory, paths)
        self._reference = reference
        self._idle_sessions = [self._start_session()]
        self.collection_errors = self._idle_sessions[0].collection_errors
        self._names = {
            path: list(map(_get_test_name, tests)) for path, tests in self._idle_sessions[0].tests.items()
        }

    def list_test_names(self, path: str) -> set[str]:
        """Return every value that the rubric key `test` may have for the file `path`."""
        return {selector for name in self._names[path] for selector in _list_selectors(name)}

    def judge(self, path: str, test: str | None, case: Case) -> Verdict:
        """Run the tests of `path` that `test` selects (all if None) on `case`, and combine their verdicts."""
        # A session is busy while its test asks for another verdict, and is discarded after an exception.
        try:
            session = self._idle_sessions.pop()
        except IndexError:
            session = self._start_session()
        selected_items = [
            item
            for item in session.tests[path]
            if test is None or test in _list_selectors(_get_test_name(item))
        ]
        results = [session.run_test(item, case) for item in selected_items]
        self._idle_sessions.append(session)
        return _combine_verdicts(
            [self._to_verdict(item, result) for item, result in zip(selected_items, results, strict=True)]
        )

    def _to_verdict(self, item: pytest.Item, result: PytestResult) -> Verdict:
        outcome, noted_verdict = result.report["outcome"], result.submission.noted_verdict
        if outcome == "passed":
            return noted_verdict
        stages = [result.report.get(stage, {}) for stage in ("setup", "call", "teardown")]
        text = next((stage["longrepr"] for stage in stages if "longrepr" in stage), "")
        if outcome in ("skipped", "xfailed"):
            note = f"{item.nodeid} was skipped: {result.errors[0] if result.errors else text}"
            return replace(noted_verdict, outcome="doubt", reason=DEFAULT_REASONS["doubt"], note=note)
        for error in result.errors or [RuntimeError(text)]:
            if not self._is_student_failure(error, item):
                raise RuntimeError(f"The test {item.nodeid} itself fails: {text}") from error
        error = result.errors[0]
        if isinstance(error, CheckAborted):
            details = {key: value for key, value in vars(error.verdict).items() if value}
            return replace(noted_verdict, **details)
        frames = traceback.walk_tb(error.__traceback__)
        lines = [f", line {line}" for frame, line in frames if frame.f_code.co_filename == str(item.path)]
        note = f"{item.nodeid}{''.join(lines[-1:])}: {OBJECT_ADDRESS.sub('', text).strip()}"
        return replace(noted_verdict, outcome="wrong", reason=DEFAULT_REASONS["wrong"], note=note)

    def _is_student_failure(self, error: BaseException, item: pytest.Item) -> bool:
        if not isinstance(error, AssertionError):
            return isinstance(error, (CheckAborted, pytest.fail.Exception))
        # An assertion inside the grader or the reference is an internal error.
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        in_test = frame.f_code.co_filename == str(item.path)
        return in_test or package not in (*_GRADER_PACKAGES, self._reference.__name__)


def _get_test_name(item: pytest.Item) -> str:
    return item.nodeid.partition("::")[2]


def _list_selectors(name: str) -> set[str]:
    """Return the test's `name`, `name` without parameters, and the names of its enclosing classes."""
    parts = name.partition("[")[0].split("::")
    return {name, *("::".join(parts[: depth + 1]) for depth in range(len(parts)))}


def _combine_verdicts(verdicts: list[Verdict]) -> Verdict:
    """Return the worst of `verdicts`.

    Partial credit requires that all failures name the same mistake and that no test is undecided.
    """
    failures = [verdict for verdict in verdicts if verdict.outcome == "wrong"]
    undecided = [verdict for verdict in verdicts if verdict.outcome == "doubt"]
    worst = min(failures, key=lambda verdict: (verdict.credit, bool(verdict.mistake)), default=None)
    if worst is None or (undecided and (worst.mistake or worst.credit)):
        return (undecided or verdicts)[0]
    if any(verdict.mistake != worst.mistake for verdict in failures):
        return replace(worst, mistake=None)
    return worst
