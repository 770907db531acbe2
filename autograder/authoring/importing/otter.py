# mypy: allow-untyped-calls
"""Reads an otter assign notebook."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.authoring.importing.model import ImportedItem, ImportedNotebook, Notice
from autograder.authoring.importing.nbgrader import replace_regions
from autograder.checks.notebook.spec import LOCATION_COMMENT, CellTest
from autograder.model.errors import UsageError

_BOUNDARY = re.compile(
    r"\s*#\s*(?:(BEGIN|END)\s+(QUESTION|PROMPT|SOLUTION|TESTS)|(ASSIGNMENT CONFIG))\b", re.I
)
_FENCED_BOUNDARY = re.compile(r"\s*```otter\s*\n(.*?)```\s*", re.DOTALL)
_TEST_CONFIG = re.compile(
    r"\A\s*(?:\"\"\"|''')\s*# BEGIN TEST CONFIG(.*?)(?:\"\"\"|''');?\s*# END TEST CONFIG", re.S | re.I
)
_HIDDEN_COMMENT = re.compile(r"\A\s*#.*\bhidden\b.*", re.I)
_IGNORED_CELL = re.compile(r"\s*#+\s*ignore\s*#*\s*$", re.I | re.M)
_SOLUTION_LINE = re.compile(r"(\s*(?:[\w.]+(?:\[[^=]*\])*(?:, *)?)+ *=(?!=))?(\s*).*# ?SOLUTION")
_REMOVED_SUFFIXES = ("# SOLUTION NO PROMPT", "# BEGIN PROMPT", "# END PROMPT", "# SEED")
_TEXT_PROMPT = "_Type your answer here, replacing this text._"
_UNSUPPORTED_SETTINGS = (
    "plugins",
    "save_environment",
    "grade_from_log",
    "points",
    "score_threshold",
    "points_possible",
)


@dataclass
class _OpenQuestion:
    cell_number: int
    config: dict[str, Any]
    tests: list[tuple[int, CellTest, Any]] = field(default_factory=list)
    """Each test with the number of its cell, and the points that it states."""
    solution_sources: list[str] = field(default_factory=list)
    has_prompt: bool = False


def _get_boundary_text(cell: NotebookNode) -> str | None:
    fenced = _FENCED_BOUNDARY.fullmatch(cell.source) if cell.cell_type == "markdown" else None
    text = fenced[1] if fenced else cell.source if cell.cell_type == "raw" else ""
    return text if _BOUNDARY.match(text) else None


def is_otter_notebook(cells: Sequence[NotebookNode]) -> bool:
    return any(map(_get_boundary_text, cells))


def _parse_config(text: str, cell_number: int) -> dict[str, Any]:
    try:
        config = yaml.safe_load(text) or {}
    except yaml.YAMLError as error:
        raise UsageError(f"Cell {cell_number} is not valid YAML: {error}") from error
    if not isinstance(config, dict):
        raise UsageError(f"Cell {cell_number} must hold YAML keys, got {config!r}.")
    return config


def read_otter_notebook(cells: Sequence[NotebookNode], directory: Path) -> ImportedNotebook:
    """Read `cells`. The paths in their configuration are relative to `directory`."""
    reader = _OtterReader(directory)
    for number, cell in enumerate(cells, 1):
        if text := _get_boundary_text(cell):
            reader.read_boundary(text, number)
        elif not _IGNORED_CELL.match(cell.source):
            reader.read_cell(cell, number)
    if reader.question:
        raise UsageError(
            f"The question that begins in cell {reader.question.cell_number} has no END QUESTION."
        )
    return reader.notebook


class _OtterReader:
    def __init__(self, directory: Path) -> None:
        self.notebook = ImportedNotebook("otter")
        self.question: _OpenQuestion | None = None
        self._directory = directory
        self._block: str | None = None
        self._uses_doctests = True
        self._student_seed: tuple[str, Any] | None = None

    def read_boundary(self, text: str, number: int) -> None:
        edge, block, is_config = (part and part.upper() for part in (_BOUNDARY.findall(text)[0]))
        if is_config:
            self._read_config(_parse_config(text, number), number)
        elif (edge, block, self.question) == ("BEGIN", "QUESTION", None):
            self.question = _OpenQuestion(number, _parse_config(text, number))
        elif self.question and (edge, block, self._block) == ("END", "QUESTION", None):
            self._end_question(self.question)
            self.question = None
        elif self.question and edge == "BEGIN" and block != "QUESTION" and self._block is None:
            self._block = block
            self.question.has_prompt |= block == "PROMPT"
        elif (edge, block) == ("END", self._block):
            self._block = None
        else:
            raise UsageError(f"Cell {number} has {edge} {block}, which does not fit the blocks before it.")

    def _read_config(self, config: dict[str, Any], number: int) -> None:
        if name := config.get("config_file"):
            config = _parse_config((self._directory / name).read_text("utf-8-sig"), number) | config
        sections = {key: value for key, value in config.items() if isinstance(value, dict)}
        generate, seed, tests = (sections.get(key, {}) for key in ("generate", "seed", "tests"))
        notebook = self.notebook
        notebook.title, notebook.files = config.get("name"), list(config.get("files") or ())
        self._uses_doctests = tests.get("ok_format", True)
        notebook.settings["seed"] = seed.get("autograder_value", generate.get("seed"))
        notebook.settings["seed_variable"] = seed.get("variable", generate.get("seed_variable"))
        if "student_value" in seed:
            self._student_seed = seed["variable"], seed["student_value"]
        for key in (*_UNSUPPORTED_SETTINGS, "autograder_files"):
            if config.get(key) or generate.get(key):
                notebook.notices.append(
                    Notice(number, f"The setting `{key}` has no counterpart, and is ignored.")
                )

    def read_cell(self, cell: NotebookNode, number: int) -> None:
        source = (
            replace_regions(cell.source, "IGNORE", None, number)
            if "# BEGIN IGNORE" in cell.source
            else cell.source
        )
        question, is_code = self.question, cell.cell_type == "code"
        if is_code:
            source = "\n".join(line for line in source.split("\n") if not line.rstrip().endswith("# IGNORE"))
        if "# BEGIN PLUGIN" in source:
            self.notebook.notices.append(Notice(number, "Its otter plugin is not called."))
        if question and self._block == "TESTS":
            if is_code and source.strip():
                question.tests.append(self._read_test(cell, source, number))
            return
        is_solution = self._block == "SOLUTION"
        starter_source = self._make_starter_code(source, number) if is_code else source
        if question and is_solution:
            question.solution_sources.append(source)
            if not is_code and "otter_include" not in cell.metadata.get("tags", ()):
                if not question.has_prompt:
                    self.notebook.add_cell(new_markdown_cell(), _TEXT_PROMPT, None)
                question.has_prompt = True
                return self.notebook.add_cell(cell, None, source)
        is_prompt = self._block == "PROMPT"
        self.notebook.add_cell(cell, starter_source, None if is_prompt and is_code else source)
        if is_code and not is_prompt:
            self.notebook.code.append(
                ("solution" if is_solution or starter_source != source else "locked", source)
            )

    def _make_starter_code(self, source: str, number: int) -> str:
        source = re.sub(r"(?ms)^[ \t]*# BEGIN SOLUTION NO PROMPT.*?# END SOLUTION[^\n]*\n?", "", source)
        lines = []
        for line in replace_regions(source, "SOLUTION", "...", number).split("\n"):
            if line.rstrip().endswith(_REMOVED_SUFFIXES):
                continue
            if solution := _SOLUTION_LINE.match(line):
                line = f"{solution[1]} ..." if solution[1] else f"{solution[2]}..."
            elif self._student_seed and (
                seed := re.match(rf"\s*{re.escape(self._student_seed[0])}\s*=(?!=)", line)
            ):
                line = f"{seed[0]} {self._student_seed[1]}"
            lines.append(line)
        return "\n".join(lines)

    def _read_test(self, cell: NotebookNode, source: str, number: int) -> tuple[int, CellTest, Any]:
        is_hidden = bool(_HIDDEN_COMMENT.match(source))
        source = _HIDDEN_COMMENT.sub("", source)
        header = _TEST_CONFIG.match(source)
        config = _parse_config(header[1], number) if header else {}
        code = _TEST_CONFIG.sub("", source).strip("\n")
        output = "".join(
            "".join(output.get("text") or output.get("data", {}).get("text/plain", ""))
            for output in cell.outputs
        )
        test = CellTest.model_construct(
            code=code if self._uses_doctests else _make_test_call(code),
            hidden=bool(config.get("hidden", is_hidden)),
            output=output if self._uses_doctests else None,
            failure_message=config.get("failure_message") and str(config["failure_message"]),
        )
        return number, test, config.get("points")

    def _end_question(self, question: _OpenQuestion) -> None:
        config, number, notices = question.config, question.cell_number, self.notebook.notices
        if "name" not in config:
            raise UsageError(f"The question in cell {number} has no `name`.")
        points = config.get("points")
        item = ImportedItem(str(config["name"]), 0, all_or_nothing=bool(config.get("all_or_nothing")))
        self.notebook.items.append(item)
        if config.get("manual") or not question.tests:
            item.points = points if isinstance(points, (int, float)) else 1
            item.model_answer = "\n\n".join(question.solution_sources) or None
            notices += [
                Notice(cell, f"{item.id} is manual, so this test does not run.")
                for cell, *_ in question.tests
            ]
            if not config.get("manual"):
                notices.append(Notice(number, f"{item.id} has no tests, so a TA grades it."))
            return
        shares = _resolve_points(points, [stated for *_, stated in question.tests], number)
        item.points = round(sum(shares), 5)
        for (cell_number, test, _), share in zip(question.tests, shares, strict=True):
            item.tests.append((cell_number, test.model_copy(update={"points": share})))
        comment = LOCATION_COMMENT.format(item.id) + " Keep this cell. `grade check` runs the public ones."
        self.notebook.add_cell(new_code_cell(), comment, comment)


def _make_test_call(code: str) -> str:
    """Return the test function in `code`, and a call with the student's global of each parameter's name."""
    try:
        function = ast.parse(code).body[0]
    except SyntaxError, IndexError:
        return code
    if not isinstance(function, ast.FunctionDef):
        return code
    arguments = ["globals()" if argument.arg == "env" else argument.arg for argument in function.args.args]
    return f"{ast.get_source_segment(code, function)}\n\n{function.name}({', '.join(arguments)})"


def _resolve_points(total: Any, stated: list[Any], cell_number: int) -> list[float]:
    """Return the points of each test. `total` is the question's, and `stated` has None for a test without."""
    if isinstance(total, dict):
        total = total.get("each", 1) * len(stated)
    elif isinstance(total, list):
        if len(total) != len(stated):
            raise UsageError(f"Cell {cell_number} lists {len(total)} point values for {len(stated)} tests.")
        total, stated = None, total
    if not all(isinstance(value, int | float | None) for value in (total, *stated)):
        raise UsageError(
            f"The points of the question in cell {cell_number} must be numbers, got {total!r} and {stated}."
        )
    stated_sum = sum(filter(None, stated))
    remainder = total - stated_sum if total is not None else 0 if stated_sum else 1
    if remainder < -1e-9:
        raise UsageError(
            f"The tests of cell {cell_number}'s question have {stated_sum:g} of {total:g} points."
        )
    return [max(remainder, 0) / stated.count(None) if value is None else value for value in stated]
