"""Writes an imported notebook as an assignment, and tries its tests on the model solution."""

import base64
import importlib.metadata
import json
import shutil
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from autograder.authoring.importing.model import ImportedItem, ImportedNotebook, Notice
from autograder.authoring.importing.names import classify_names, find_imported_packages, find_obstacle
from autograder.authoring.importing.nbgrader import is_nbgrader_notebook, read_nbgrader_notebook
from autograder.authoring.importing.otter import is_otter_notebook, read_otter_notebook
from autograder.authoring.importing.support_files import collect_support_files
from autograder.checks.notebook.runner import run_notebook_tests
from autograder.checks.notebook.spec import CellTest, NotebookTests, Question, dump_yaml
from autograder.execution.run_cache import open_run_cache
from autograder.grading.grader import SubmissionGrader
from autograder.model.errors import UsageError
from autograder.model.report import Identity
from autograder.model.submission import Submission
from autograder.rubric.contents import read_directory_files
from autograder.rubric.load import load_assignment
from autograder.sandbox import Sandbox
from autograder.tables.decode import decode_text
from autograder.trace.run import VISIBLE

TESTS_FILE, NOTICES_FILE = "tests.yaml", "not-imported.txt"
_PROVIDED_PACKAGES = {"numpy", "scipy", "matplotlib", "mpl_toolkits", "pylab", "IPython", "otter", "nose", ""}


def import_notebook(path: Path, directory: Path, confined: bool) -> ImportedNotebook:
    """Write the assignment for the notebook at `path` to `directory`, which must be empty or absent.

    The model solution runs once, in the sandbox if `confined`. A TA grades each test that it does not pass.
    """
    if directory.exists() and any(directory.iterdir()):
        raise UsageError(f"{directory} is not empty. Name a new directory.")
    document = _read_document(path)
    if is_otter_notebook(document.cells):
        notebook = read_otter_notebook(document.cells, path.parent)
    elif is_nbgrader_notebook(document.cells):
        notebook = read_nbgrader_notebook(document.cells)
    else:
        raise UsageError(f"{path} has neither nbgrader's cell metadata nor otter's `# BEGIN QUESTION` cells.")
    id_counts = Counter(item.id for item in notebook.items)
    if not id_counts or max(id_counts.values()) > 1:
        raise UsageError(
            f"{path} must have graded cells with distinct ids, got {list(id_counts.elements())}."
        )
    writer = AssignmentWriter(notebook, path, directory)
    try:
        writer.write_notebooks(document)
        writer.write_rubric()
        writer.verify_tests(confined)
        writer.write_rubric()
    except BaseException:
        shutil.rmtree(directory, ignore_errors=True)
        raise
    return notebook


def _read_document(path: Path) -> NotebookNode:
    try:
        with warnings.catch_warnings(action="ignore"):
            document: NotebookNode = nbformat.convert(nbformat.reader.reads(path.read_text("utf-8-sig")), 4)  # type: ignore[no-untyped-call]
        for cell in document.cells:
            cell.source = cell.source.replace("\r\n", "\n")
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise UsageError(f"{path} is not a notebook in UTF-8: {str(error)[:200]}") from error
    language = document.metadata.get("kernelspec", {}).get("language") or "python"
    if not language.lower().startswith("python"):
        raise UsageError(f"{path} is a notebook for {language}. Only Python notebooks can be imported.")
    return document


class AssignmentWriter:
    """Writes `notebook`, which was read from `path`, as an assignment in `directory`."""

    def __init__(self, notebook: ImportedNotebook, path: Path, directory: Path) -> None:
        self._notebook, self._path, self._directory = notebook, path, directory
        self._names = classify_names(notebook.code)
        self._files, self._hidden_files = collect_support_files(notebook, path.parent)
        self._packages = self._list_packages()
        for item in notebook.items:
            for index, (_, test) in enumerate(item.tests):
                if reason := test.unsupported or find_obstacle(test.code, self._names.definitions):
                    self._mark_unsupported(item, index, reason)

    def _mark_unsupported(self, item: ImportedItem, index: int, reason: str) -> None:
        cell_number, test = item.tests[index]
        item.tests[index] = cell_number, test.model_copy(update={"unsupported": reason})
        self._notebook.notices.append(Notice(cell_number, f"A TA grades this test of {item.id}. {reason}"))

    def _write_file(self, name: str, content: bytes) -> None:
        (self._directory / name).parent.mkdir(parents=True, exist_ok=True)
        (self._directory / name).write_bytes(content)

    def write_notebooks(self, document: NotebookNode) -> None:
        notebook = self._notebook
        # Other metadata may hold widget state or otter's tests.
        metadata = {
            key: document.metadata[key] for key in ("kernelspec", "language_info") if key in document.metadata
        }
        for name, cells in (("starter", notebook.starter_cells), ("solution", notebook.solution_cells)):
            numbered = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells, 1)]
            content = {"cells": numbered, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
            self._write_file(f"{name}/{self._path.name}", json.dumps(content, indent=1).encode() + b"\n")
        for name, data in self._files.items():
            self._write_file(f"support/{name}", data)
            self._write_file(f"starter/{name}", data)

    def _build_tests(self) -> NotebookTests:
        questions = {
            item.id: Question(
                tests=tuple(CellTest.model_validate(dict(test)) for _, test in item.tests),
                all_or_nothing=item.all_or_nothing,
            )
            for item in self._notebook.items
            if item.is_automatic
        }
        return NotebookTests(
            format=self._notebook.format,
            hidden_files={name: base64.b64encode(data) for name, data in self._hidden_files.items()},
            definitions=self._names.definitions,
            student_names=self._names.student_names,
            questions=questions,
            **self._notebook.settings,
        ).keep_used_names()

    def _list_siblings(self) -> dict[str, dict[str, str]]:
        """Return rubric files for the other notebooks of an nbgrader assignment, which are handed in too."""
        paths = sorted(self._path.parent.glob("*.ipynb")) if self._notebook.format == "nbgrader" else []
        return {path.name: {"path": path.name} for path in paths if path != self._path}

    def _list_packages(self) -> list[str]:
        """Return the distributions that the notebook, its tests and its helper modules import."""
        files = self._files | self._hidden_files
        excluded = _PROVIDED_PACKAGES | {Path(name).parts[0].removesuffix(".py") for name in files}
        sources = [test.code for item in self._notebook.items for _, test in item.tests]
        sources += [decode_text(content) for name, content in files.items() if name.endswith(".py")]
        distributions = importlib.metadata.packages_distributions()
        # A test may also import a module that the student writes.
        test_packages = find_imported_packages(sources) & distributions.keys()
        packages = find_imported_packages(source for _, source in self._notebook.code) | test_packages
        return [distributions.get(package, [package])[0] for package in sorted(packages - excluded)]

    def write_rubric(self) -> None:
        notebook = self._notebook
        rubric = {
            "title": str(notebook.title or self._path.stem),
            "files": {"notebook": {"path": self._path.name, "role": "program"}} | self._list_siblings(),
            "starter": "starter",
            "support": self._files and "support",
            "packages": self._packages,
            "verify": {"solution": "solution"},
            "items": list(map(_build_item, notebook.items)),
        }
        self._write_file("rubric.yaml", dump_yaml({key: value for key, value in rubric.items() if value}))
        self._write_file(
            TESTS_FILE, dump_yaml(self._build_tests().model_dump(mode="json", exclude_defaults=True))
        )
        notebook.notices.sort()
        if notebook.notices:
            self._write_file(
                NOTICES_FILE, "".join(f"Cell {n}: {text}\n" for n, text in notebook.notices).encode()
            )

    def verify_tests(self, confined: bool) -> None:
        assignment = load_assignment(self._directory / "rubric.yaml")
        solution = Submission("solution", Identity(), read_directory_files(self._directory / "solution"))
        with Sandbox(private=assignment.private_paths, confined=confined) as sandbox:
            cache = open_run_cache(assignment.rubric, sandbox, confined)
            grader = SubmissionGrader(assignment, solution, cache)
            with warnings.catch_warnings(action="ignore"):
                verdicts = run_notebook_tests(
                    grader.get_case(VISIBLE), self._build_tests(), grader.get_launcher(VISIBLE)
                )
        for item in (item for item in self._notebook.items if item.is_automatic):
            for index, verdict in enumerate(verdicts[item.id]):
                if verdict.outcome != "right" and not item.tests[index][1].unsupported:
                    details = verdict.note or f"It shows {verdict.found!r}, not {verdict.expected!r}."
                    reason = f"The model solution does not pass it. {verdict.reason} {details}"
                    self._mark_unsupported(item, index, " ".join(reason.split())[:600])


def _build_item(item: ImportedItem) -> dict[str, Any]:
    points = int(item.points) if item.points == int(item.points) else item.points
    entry = {"id": item.id, "title": item.id, "points": points}
    if item.is_automatic:
        return entry | {"check": {"kind": "notebook", "path": TESTS_FILE, "question": item.id}}
    model_answer = item.model_answer or "\n\n".join(test.code for _, test in item.tests)
    return entry | {"check": {"kind": "manual", "file": "notebook"}, "model_answer": model_answer or None}
