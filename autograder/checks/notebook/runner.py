"""Runs a student's notebook cell by cell, and each question's tests at the cell where they belong."""

import ast
import contextlib
import random
import re
import symtable
import tempfile
import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from autograder.checks.case import Case
from autograder.checks.notebook.cell_test import run_cell_test
from autograder.checks.notebook.namespace import CellNamespace
from autograder.checks.notebook.spec import LOCATION_COMMENT, CellTest, NotebookTests
from autograder.checks.remote.connection import Connection
from autograder.checks.remote.outcomes import Caveats
from autograder.checks.remote.program import Launcher, RemoteProgram
from autograder.guest import call_protocol
from autograder.guest.peer_modules import install_peer_modules
from autograder.guest.recorder.notebook import Cell
from autograder.model.verdict import CheckAborted, Verdict, doubt

MAX_FATAL_CELLS = 3
"""Each cell that ends the process costs another run of the cells before it."""

_process_lock = threading.RLock()
"""Test cells use the working directory, `sys.stdout` and the global generators, which threads share."""


def run_notebook_tests(case: Case, spec: NotebookTests, launcher: Launcher) -> dict[str, list[Verdict]]:
    """Return the verdict of each test of `spec` on the notebook that `launcher` starts, by question."""
    program = RemoteProgram(launcher, "notebook tests")
    program.seconds = spec.seconds
    with _isolate_process_state(case, spec, launcher) as directory, contextlib.closing(program):
        return _NotebookRunner(program, spec, directory).run_questions()


@contextlib.contextmanager
def _isolate_process_state(case: Case, spec: NotebookTests, launcher: Launcher) -> Iterator[Path]:
    """Enter a directory with the data files, and seed the global generators from the secret."""
    install_peer_modules()
    with _process_lock, tempfile.TemporaryDirectory() as directory, contextlib.chdir(directory):
        for name, content in (launcher.read_course_files() | spec.hidden_files).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
        random_state = call_protocol.encode_random_state()
        _seed_generators(case.assignment.derive_seed("notebook tests", case.run_index) % 2**32)
        try:
            with np.printoptions():
                yield Path(directory)
        finally:
            call_protocol.restore_random_state(random_state)


def _seed_generators(seed: int) -> None:
    np.random.seed(seed)
    random.seed(seed)


def locate_questions(spec: NotebookTests, cells: list[tuple[int, Cell]]) -> dict[str, int]:
    """Return the index of the cell at which each question is tested. One without a cell is left out."""
    locations: dict[str, int] = {}
    for question_id, question in spec.questions.items():
        if spec.format == "otter":
            call = rf"^[^#\n]*\.check\(\s*[\"']{re.escape(question_id)}[\"']"
            pattern = re.compile(f"{call}|^{re.escape(LOCATION_COMMENT.format(question_id))}", re.MULTILINE)
            indices = [index for index, cell in cells if pattern.search(cell.source)]
        else:
            # A copied cell keeps the id, and some editors drop it, so the source counts too.
            code = question.tests[0].public_code.split()
            tagged = [index for index, cell in cells if cell.grade_id == question_id]
            equal = [
                index
                for index, cell in cells
                if code and cell.source.split() == code and cell.grade_id in ("", question_id)
            ]
            unclaimed = [index for index in equal if index not in locations.values()]
            indices = [index for index in tagged if index in equal] or tagged or unclaimed[:1]
        if indices:
            locations[question_id] = indices[-1]
    return locations


class _NotebookRunner:
    def __init__(self, program: RemoteProgram, spec: NotebookTests, directory: Path) -> None:
        self._program, self._spec, self._directory = program, spec, directory
        self._notebook = program.launcher.read_cells()
        self._connection: Connection | None = None
        self._namespace: CellNamespace | None = None
        self._finished_cells: list[tuple[int, str | None]] = []
        self._fatal_cell_count = 0
        self._referral: Verdict | None = None
        self._public_names: set[str] = set()

    def run_questions(self) -> dict[str, list[Verdict]]:
        spec, cells = self._spec, self._notebook[1] if self._notebook else []
        locations = locate_questions(spec, cells)
        id_counts = Counter(cell.grade_id for _, cell in cells)
        verdicts: dict[str, list[Verdict]] = {}
        for index, cell in cells:
            if len(verdicts) == len(spec.questions):
                break
            question_ids = [name for name, location in locations.items() if location == index]
            is_replaced = spec.format == "nbgrader" and any(
                not spec.questions[name].tests[0].unsupported for name in question_ids
            )
            if not is_replaced:
                source = spec.locked_cells.get(cell.grade_id) if id_counts[cell.grade_id] == 1 else None
                self._run_cell(index, source)
            verdicts |= {name: self._run_question(name) for name in question_ids}
            if is_replaced and (source := _extract_definitions(spec.questions[question_ids[0]].tests[0])):
                self._run_cell(index, source)
        for name in spec.questions:
            if name not in verdicts:
                verdicts[name] = self._run_question(name)
                if spec.format == "nbgrader":
                    verdicts[name] = list(map(_refer_misplaced_test, verdicts[name]))
        return verdicts

    def _get_connection(self) -> Connection:
        """Return the student's process. If it has ended, start another and run the finished cells again."""
        if self._connection is not None and self._connection.is_open:
            return self._connection
        if self._fatal_cell_count >= MAX_FATAL_CELLS:
            raise CheckAborted(doubt("The notebook ends its process in several cells."))
        path = self._notebook[0] if self._notebook else self._program.launcher.list_programs("")[0]
        connection = self._connection = self._program.open_connection(path)
        connection.shares_random_state = True
        try:
            connection.load_code("load_notebook" if self._notebook else "import")
            for index, source in self._finished_cells:
                self._apply_seed(connection)
                connection.load_code("run_cell", index, source)
        except CheckAborted:
            self._fatal_cell_count += 1
            raise
        if self._namespace is not None:
            self._namespace.connection = connection
            self._namespace.end_cell(self._public_names)
        return connection

    def _apply_seed(self, connection: Connection) -> None:
        if self._spec.seed is None:
            return
        if self._spec.seed_variable:
            connection.run_operation("set_name", (self._spec.seed_variable, self._spec.seed))
        else:
            _seed_generators(self._spec.seed)

    def _run_cell(self, index: int, source: str | None) -> None:
        try:
            connection = self._get_connection()
            self._apply_seed(connection)
            connection.load_code("run_cell", index, source)
            self._finished_cells.append((index, source))
        except CheckAborted as failure:
            self._fatal_cell_count += 1
            if failure.verdict.outcome == "doubt":
                self._referral = self._referral or failure.verdict

    def _run_question(self, question_id: str) -> list[Verdict]:
        tests = self._spec.questions[question_id].tests
        return [self._run_test(test, is_first=not index) for index, test in enumerate(tests)]

    def _run_test(self, test: CellTest, is_first: bool) -> Verdict:
        if test.unsupported:
            return doubt("A TA grades this.", note=f"{test.unsupported}\n{test.code}")
        is_nbgrader = self._spec.format == "nbgrader"
        caveats = Caveats(if_wrong=self._referral)
        try:
            connection = self._get_connection()
            connection.caveats = caveats
            caveats.add_referral(connection.load_referral)
            if is_first:
                self._apply_seed(connection)
        except CheckAborted as failure:
            return failure.verdict
        # nbgrader's tests share the notebook's globals. Each of otter's gets a copy.
        if self._namespace is None or not is_nbgrader:
            self._namespace = CellNamespace(self._spec, connection, self._directory)
        verdict = run_cell_test(test, self._namespace, scores_result=is_nbgrader)
        if verdict.credit and caveats.if_right:
            verdict = caveats.if_right
        verdict = caveats.apply_to(verdict)
        public_names = _find_bound_names(test.public_code) if is_nbgrader else set()
        self._public_names |= public_names
        with contextlib.suppress(CheckAborted):
            self._namespace.end_cell(public_names)
        return verdict


def _find_bound_names(code: str) -> set[str]:
    try:
        return {
            symbol.get_name()
            for symbol in symtable.symtable(code, "", "exec").get_symbols()
            if symbol.is_local()
        }
    except SyntaxError:
        return set()


def _extract_definitions(test: CellTest) -> str:
    """Return the public imports, functions and classes of `test`, which the student's later cells may use."""
    try:
        statements = ast.parse(test.public_code).body
    except SyntaxError:
        return ""
    return "\n".join(
        ast.unparse(node)
        for node in statements
        if isinstance(node, (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef))
        or (isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda))
    )


def _refer_misplaced_test(verdict: Verdict) -> Verdict:
    """Return `verdict`, or a referral if it is wrong: later cells may have changed what the test reads."""
    if verdict.outcome != "wrong":
        return verdict
    reason = f"The notebook lacks this test's cell, so the test ran after the last cell. {verdict.reason}"
    return replace(verdict, outcome="doubt", reason=reason)
