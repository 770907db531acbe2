"""One question of an imported notebook."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import Field

from autograder.checks.base import Check
from autograder.checks.case import Case
from autograder.model.verdict import Verdict, right
lazy from autograder.checks.notebook.runner import run_notebook_tests
lazy from autograder.checks.notebook.spec import Question, load_notebook_tests


class NotebookCheck(Check):
    kind: Literal["notebook"]
    path: str = Field(description="The file of tests that `grade import` wrote, relative to the rubric")
    question: str = Field(description="A key of that file's `questions`")
    hidden_runs: Literal[False] = False

    def load_question(self, directory: Path) -> Question:
        """Return the question from the file in `directory`. Raise an exception if either is invalid."""
        questions = load_notebook_tests(directory / self.path).questions
        if self.question not in questions:
            raise ValueError(f"it has no question `{self.question}`, only {', '.join(questions)}")
        return questions[self.question]

    def judge(self, case: Case) -> Verdict:
        verdicts = case.once(_run_tests, self.path)[self.question]
        return combine_verdicts(self.load_question(case.assignment.directory), verdicts)


def _run_tests(case: Case, path: str) -> dict[str, list[Verdict]]:
    return run_notebook_tests(
        case, load_notebook_tests(case.assignment.directory / path), case.remote.launcher
    )


def combine_verdicts(question: Question, verdicts: Sequence[Verdict]) -> Verdict:
    """Return the verdict of `question`, whose tests have `verdicts` and earn their own points."""
    results = list(zip(question.tests, verdicts, strict=True))
    total_points = sum(test.points for test in question.tests)
    if total_points and not question.all_or_nothing:
        results = [(test, verdict) for test, verdict in results if test.points]
    failures = [(test, verdict) for test, verdict in results if verdict.outcome == "wrong"]
    pending = [verdict for _, verdict in results if verdict.outcome == "doubt"]
    lost_points = sum(test.points * (1 - verdict.credit) for test, verdict in failures)
    notes = [verdict.note for _, verdict in results if verdict.outcome != "right" and verdict.note]
    if pending and not (failures and question.all_or_nothing):
        if len(question.tests) > 1:
            notes.insert(0, f"{len(pending)} tests are undecided. The others lose {lost_points:g} points.")
        return replace(pending[0], note="\n".join(notes))
    if not failures:
        return right()
    reasons = [
        " ".join(filter(None, [verdict.reason, None if test.hidden else test.failure_message]))
        for test, verdict in failures
    ]
    credit = 0 if question.all_or_nothing or not total_points else max(0, 1 - lost_points / total_points)
    return replace(
        failures[0][1], reason=" ".join(dict.fromkeys(reasons)), credit=credit, note="\n".join(notes)
    )
