"""Runs one test cell in the grader, and converts its outcome to a verdict."""

import ast
import contextlib
import io
import re
import sys
import traceback
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.checks.call_results import OBJECT_ADDRESS, truncate_repr
from autograder.checks.notebook.namespace import TYPE_FUNCTION, CellNamespace
from autograder.checks.notebook.spec import CellTest
from autograder.checks.remote.callbacks import CallbackTimeout, limit_grader_time
from autograder.checks.remote.proxy import is_proxy
from autograder.guest import codec
from autograder.model.verdict import CheckAborted, Verdict, doubt, right, wrong

MAX_GRADER_SECONDS = 120
"""The CPU time of one test cell in the grader, where the student's values may make it loop."""
_FILE_NAME = "<test cell>"
_NUMPY_SCALAR = re.compile(r"np\.(?:(True|False)_|(?:float|u?int)\d+\(([^()]*)\))")


class _TypeCallRewriter(ast.NodeTransformer):
    """Makes `type(x)` give the type of the student's object, and not that of its proxy."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if isinstance(node.func, ast.Name) and node.func.id == "type" and len(node.args) == 1:
            node.func.id = TYPE_FUNCTION
        return self.generic_visit(node)


def run_cell_test(test: CellTest, namespace: CellNamespace, scores_result: bool) -> Verdict:
    """Return the verdict of `test`. If `scores_result`, a number as its last expression is partial credit."""
    output = io.StringIO()
    student_spans: list[tuple[int, int]] = []

    def write_student_text(text: str) -> None:
        if text and sys.stdout is output:  # Otherwise the test captures the output itself.
            student_spans.append((output.tell(), output.tell() + len(text)))
        sys.stdout.write(text)

    namespace.connection.on_print = write_student_text
    try:
        with contextlib.redirect_stdout(output), limit_grader_time(MAX_GRADER_SECONDS):
            result = _execute_code(test, namespace)
    except CallbackTimeout:
        return doubt("The test did not end on this notebook's values.")
    except codec.NotSerializable as error:
        return doubt("A TA will grade this.", note=f"The test passes a value that cannot be sent: {error}.")
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return _judge_error(test, error)
    finally:
        namespace.connection.on_print = None
    if test.output is not None:
        return _compare_output(test, output.getvalue(), student_spans)
    return _score_result(test, result) if scores_result else right()


def _execute_code(test: CellTest, namespace: CellNamespace) -> Any:
    """Run the code of `test`, and return the value of its last statement if that is an expression."""
    statements = _TypeCallRewriter().visit(ast.parse(test.code)).body
    if test.output is not None:
        return exec(compile(ast.Interactive(statements), _FILE_NAME, "single"), namespace)
    last = statements.pop() if statements and isinstance(statements[-1], ast.Expr) else None
    exec(compile(ast.Module(statements, []), _FILE_NAME, "exec"), namespace)
    return last and eval(compile(ast.Expression(last.value), _FILE_NAME, "eval"), namespace)


def _describe_failure(test: CellTest, line_number: int) -> str:
    """Return the student's message. It quotes only what the starter or the handout already shows."""
    if line := test.public_lines.get(line_number):
        return f"This test fails: `{line.strip()[:200]}`."
    return "A hidden test fails."


def _judge_error(test: CellTest, error: BaseException) -> Verdict:
    frames = traceback.walk_tb(error.__traceback__)
    line_numbers = [line for frame, line in frames if frame.f_code.co_filename == _FILE_NAME] or [0]
    # A helper's frame may belong to another cell, so only the outermost line is certainly this test's.
    line_number = line_numbers[0]
    reason = _describe_failure(test, line_number)
    location = f"Line {line_number} of the test, `{test.code.split('\n')[line_number - 1].strip()[:200]}`:"
    if isinstance(error, (MemoryError, ImportError)) and not isinstance(error, CheckAborted):
        note = f"{location} The grading machine cannot run the test: {type(error).__name__} {error}"
        return doubt("A TA will grade this.", note=note)
    if not isinstance(error, CheckAborted):
        message = OBJECT_ADDRESS.sub("", str(error)[:1000])
        if isinstance(error, NameError) and line_number in test.public_lines and len(line_numbers) == 1:
            reason += f" {error.name} is not defined."
        return wrong(reason, note=f"{location} {type(error).__name__} {message}".strip())
    verdict = error.verdict
    if verdict.outcome == "wrong":
        is_public = line_number in test.public_lines
        verdict = replace(verdict, reason=f"{reason} {verdict.reason}" if is_public else reason)
    return replace(verdict, note=f"{location} {error.verdict.reason} {verdict.note or ''}".strip())


def _normalize_output(text: str) -> str:
    """Return `text` without trailing spaces, and with NumPy scalars shown as the equal Python numbers."""
    text = _NUMPY_SCALAR.sub(lambda match: match[1] or match[2], text)
    return "\n".join(line.rstrip() for line in text.strip().split("\n"))


def _compare_output(test: CellTest, output: str, student_spans: list[tuple[int, int]]) -> Verdict:
    """Compare `output` with the expected text, with and without what student code printed at the spans."""
    bounds = [0, *(bound for span in student_spans for bound in span), len(output)]
    own_output = "".join(output[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True))
    if _normalize_output(test.output or "") in map(_normalize_output, (output, own_output)):
        return right()
    last_line = len(test.code.rstrip().split("\n"))
    return wrong(_describe_failure(test, last_line), expected=test.output, found=output[:1000])


def _score_result(test: CellTest, result: Any) -> Verdict:
    """Apply nbgrader's rule: a last expression from 0 to the test's points is the score."""
    if is_proxy(result) or not isinstance(result, (int, float, np.integer, np.floating)):
        return right()
    if isinstance(result, bool):  # nbgrader parses the displayed text, and `False` is not a number.
        return right()
    if result > test.points:
        return doubt("A TA will grade this.", note=f"The test gives {truncate_repr(result)} points.")
    if 0 <= result < test.points:
        return wrong("The test gives only part of the points.", credit=float(result) / test.points)
    return right()
