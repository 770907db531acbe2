"""What a check is given: the inputs of one run, and the trace of the student's program on those inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Protocol

from autograder.checks.data_files import list_data_tables, list_unread_files, list_unrelated_orders
from autograder.checks.remote.connection import CALL_SECONDS
from autograder.checks.remote.program import ModuleProxy, RemoteProgram
from autograder.graph.binding import Binding
from autograder.matching.evidence import RunEvidence
from autograder.matching.labels import Keywords
from autograder.matching.query import QuestionScope, RubricAnswer
from autograder.matching.search import Search
from autograder.model.answer import Inputs, Memoizing
from autograder.model.submission import FileMatch, Submission
from autograder.model.verdict import Verdict
from autograder.trace.run import REPEAT, VISIBLE, Run


class RubricItemView(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def deciding_check(self) -> Any: ...
    @property
    def written(self) -> object: ...
    @property
    def partial_credit(self) -> Mapping[str, float]: ...


class RubricView(Protocol):
    @property
    def items(self) -> Sequence[RubricItemView]: ...


class AssignmentView(Protocol):
    """The part of an `Assignment` that checks read. It is the same for every student, and starts no run."""

    has_private_data: bool

    @property
    def rubric(self) -> RubricView: ...
    @property
    def directory(self) -> Path: ...
    @property
    def test_files(self) -> tuple[str, ...]: ...
    def derive_seed(self, purpose: str, run_index: int) -> int: ...
    def get_inputs(self, run_index: int) -> Inputs: ...
    def get_handout_path(self, file: str) -> str: ...
    def get_known_numbers(self, run_index: int) -> list[float]: ...


class CaseProvider(Protocol):
    """What `grading` supplies on demand for one submission, for the documented members of `Case`."""

    def get_case(self, run_index: int) -> Case: ...
    def get_run(self, run_index: int) -> Run: ...
    def get_verdict(self, item_id: str, run_index: int) -> Verdict: ...
    def get_remote_program(self, run_index: int) -> RemoteProgram: ...


class Case(Memoizing):
    """One run of one submission. `starter` is the starter's visible case, or None for the starter itself."""

    def __init__(
        self,
        assignment: AssignmentView,
        submission: Submission,
        file_matches: Mapping[str, FileMatch],
        run_index: int,
        provider: CaseProvider,
        starter: Case | None,
    ) -> None:
        super().__init__()
        self.assignment = assignment
        self.submission = submission
        self.file_matches = file_matches
        self.run_index = run_index
        self.starter = starter or self
        self._provider = provider

    @property
    def inputs(self) -> Inputs:
        return self.assignment.get_inputs(self.run_index)

    @property
    def parameters(self) -> Any:
        return self.inputs.parameters

    @property
    def run(self) -> Run:
        return self._provider.get_run(self.run_index)

    @property
    def hidden(self) -> bool:
        return self.run_index > VISIBLE

    @property
    def visible(self) -> Case:
        return self._provider.get_case(VISIBLE)

    @property
    def repeated(self) -> Case:
        return self._provider.get_case(REPEAT)

    @cached_property
    def evidence(self) -> RunEvidence:
        starter = None if self.starter is self else self.starter.evidence
        is_private = self.assignment.has_private_data
        tables = list_data_tables(self.inputs)
        return RunEvidence(
            self.run, self._list_known_numbers, starter, self._list_rubric_answers, is_private, tables
        )

    @cached_property
    def binding(self) -> Binding:
        """The student's value of each step of the reference in this run."""
        visible = self.visible.binding if self.hidden else None
        return Binding(self.inputs, lambda: self.run, not self.assignment.has_private_data, visible)

    def _list_known_numbers(self) -> list[float]:
        return self.assignment.get_known_numbers(self.run_index) + self.binding.list_confirmed_numbers()

    def _list_rubric_answers(self) -> list[RubricAnswer]:
        checks = (item.deciding_check for item in self.assignment.rubric.items)
        return [
            check.build_rubric_answer(self.inputs)
            for check in checks
            if hasattr(check, "build_rubric_answer")
        ]

    def build_question(self, check: object, keywords: Keywords, answer: str) -> QuestionScope:
        """Return what `check` asks of this run: the step or function `answer`, announced by `keywords`."""
        items = self._list_items(check)
        visible = [self.visible.verdict(item.id) for item in items if self.hidden]
        return QuestionScope(
            keywords,
            any(item.written for item in items),
            partial(list_unread_files, self.inputs, answer, self.run),
            list_unrelated_orders(self.inputs, answer, self.run),
            lambda: [other for other in self.evidence.rubric_answers if other.keywords is not keywords],
            [
                candidate
                for verdict in visible
                if verdict.outcome == "right"
                for candidate in verdict.evidence
            ],
        )

    def _list_items(self, check: object) -> list[RubricItemView]:
        return [item for item in self.assignment.rubric.items if item.deciding_check is check]

    def search(self, shape: tuple[int, ...]) -> Search:
        """Return the search over this run's values of `shape`, which all items share."""
        return self.evidence.get_search(shape)

    def get_case(self, run_index: int) -> Case:
        """Return the case for `run_index`: 0 is the visible run, and hidden runs count from 1."""
        return self._provider.get_case(run_index)

    def verdict(self, item_id: str) -> Verdict:
        """Return the verdict of the item `item_id` on this same run, to carry its errors forward."""
        return self._provider.get_verdict(item_id, self.run_index)

    def call(self, function: str, /, *arguments: Any, seconds: float = CALL_SECONDS, **keywords: Any) -> Any:
        """Return the result of the student's `function`. Raise `CheckAborted` if it does not return."""
        return self.remote.call_function(function, arguments, keywords, seconds)

    @property
    def program(self) -> Any:
        """The student's program as a module. Its functions, classes and objects are proxies."""
        return ModuleProxy(self.remote)

    @property
    def remote(self) -> RemoteProgram:
        """The processes that serve the calls of the item being graded."""
        return self._provider.get_remote_program(self.run_index)

    def handed_in(self, file: str) -> tuple[str, bytes] | None:
        """Return the path and content of what was submitted as the rubric's `file`."""
        paths = self.file_matches[file].paths
        return (paths[0], self.submission.files[paths[0]]) if paths else None

    def combine_parts(self, check: object, verdicts: Sequence[Verdict]) -> Verdict:
        """Return one verdict of `check` for `verdicts` on parts of its answer, which earn equal shares.

        A mistake's credit is for the whole item. It holds if it explains every incorrect part, and is
        otherwise an upper limit, so that a second error never raises the score.
        """
        correct = [verdict for verdict in verdicts if verdict.outcome == "right"]
        undecided = [verdict for verdict in verdicts if verdict.outcome == "doubt"]
        incorrect = [verdict for verdict in verdicts if verdict.outcome == "wrong"]
        incorrect.sort(key=lambda verdict: verdict.mistake is not None)
        first, credit = (undecided or incorrect or correct)[0], len(correct) / len(verdicts)
        if len(mistakes := {verdict.mistake for verdict in incorrect}) > 1:
            items = self._list_items(check)
            limits = (x for item in items for name, x in item.partial_credit.items() if name in mistakes)
            first, credit = replace(first, mistake=None), min([credit, *limits])
        return replace(
            first,
            credit=credit,
            evidence=[candidate for verdict in correct for candidate in verdict.evidence],
            untested=frozenset.intersection(*(verdict.untested for verdict in verdicts)),
        )
