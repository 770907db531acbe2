"""The file of notebook tests that `grade import` writes."""

import ast
import functools
from pathlib import Path
from typing import Any, Literal, Self

import yaml
from pydantic import Base64Bytes, Field, model_validator

from autograder.model.strict import Strict

BEGIN_HIDDEN, END_HIDDEN = "BEGIN HIDDEN TESTS", "END HIDDEN TESTS"
LOCATION_COMMENT = "# The tests of {} run here."
"""Marks the cell of an otter question in a notebook that has no `grader.check`."""


class CellTest(Strict):
    code: str
    points: float = Field(1, ge=0)
    hidden: bool = False
    output: str | None = Field(None, description="What the code must display, as in a doctest")
    failure_message: str | None = None
    unsupported: str | None = Field(None, description="Why a TA grades this test instead")

    @model_validator(mode="after")
    def _validate_code(self) -> Self:
        try:
            if not self.unsupported:
                ast.parse(self.code)
        except SyntaxError as error:
            raise ValueError(f"line {error.lineno} of the test's code: {error.msg}") from None
        return self

    @property
    def public_lines(self) -> dict[int, str]:
        """The lines that students may see, by their number in `code`."""
        lines, is_hidden = {}, False
        for number, line in enumerate([] if self.hidden else self.code.split("\n"), 1):
            is_hidden = is_hidden or BEGIN_HIDDEN in line
            if not is_hidden:
                lines[number] = line
            is_hidden = is_hidden and END_HIDDEN not in line
        return lines

    @property
    def public_code(self) -> str:
        return "\n".join(self.public_lines.values()).strip("\n")


class Question(Strict):
    tests: tuple[CellTest, ...] = Field(min_length=1)
    all_or_nothing: bool = False


class NotebookTests(Strict):
    format: Literal["nbgrader", "otter"]
    seconds: float = Field(30, gt=0, description="Processor time for each call")
    seed: int | None = Field(None, description="Seeds the global generators before each cell")
    seed_variable: str | None = Field(None, description="Set this variable to `seed` instead")
    hidden_files: dict[str, Base64Bytes] = Field({}, description="Files that only hidden tests read")
    definitions: dict[str, str] = Field(
        {}, description="The instructor's code for each name; `*` for star imports"
    )
    student_names: tuple[str, ...] = Field((), description="Global names that tests share with the solution")
    locked_cells: dict[str, str] = Field({}, description="The source of each read-only cell, by its id")
    questions: dict[str, Question]

    def keep_used_names(self) -> Self:
        """Return a copy without the `definitions` and `student_names` that no test needs."""
        used = {"*"}.union(*(find_names(t.code) for q in self.questions.values() for t in q.tests))
        for _ in self.definitions:
            used = used.union(*(find_names(self.definitions.get(name, "")) for name in used))
        definitions = {name: code for name, code in self.definitions.items() if name in used}
        student_names = tuple(name for name in self.student_names if name in used)
        return self.model_copy(update={"definitions": definitions, "student_names": student_names})

    def remove_hidden_tests(self) -> Self:
        """Return a copy that students may see. A question without a public test is left out."""
        questions = {}
        for question_id, question in self.questions.items():
            tests = [
                test.model_copy(update={"code": test.public_code})
                for test in question.tests
                if not test.unsupported and find_names(test.public_code)
            ]
            if tests:
                questions[question_id] = Question(tests=tuple(tests), all_or_nothing=True)
        changes = {"questions": questions, "seed": None, "hidden_files": {}}
        return self.model_copy(update=changes).keep_used_names()


def find_names(code: str) -> set[str]:
    """Return the identifiers that `code` uses as variables or as whole strings, as in `env["x"]`."""
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except SyntaxError:
        return set()
    strings = [node.slice for node in nodes if isinstance(node, ast.Subscript)]
    return {node.id for node in nodes if isinstance(node, ast.Name)} | {
        node.value for node in strings if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }


def load_notebook_tests(path: Path) -> NotebookTests:
    return _parse_tests(path.read_bytes())


@functools.lru_cache(maxsize=8)
def _parse_tests(content: bytes) -> NotebookTests:
    return NotebookTests.model_validate(yaml.safe_load(content))


class _BlockDumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


_BlockDumper.add_representer(str, _BlockDumper.represent_text)


def dump_yaml(content: Any) -> bytes:
    """Return `content` as YAML, with multi-line strings as blocks."""
    return yaml.dump(content, Dumper=_BlockDumper, sort_keys=False, allow_unicode=True, width=110).encode()
