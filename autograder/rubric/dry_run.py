"""Evaluates the reference once, so that an error in it is reported before any submission runs."""

from typing import Any

import numpy as np
import yaml

from autograder.checks.base import ComparisonCheck
from autograder.checks.call import CallCheck
from autograder.checks.notebook.check import NotebookCheck
from autograder.checks.pytest_check import PytestCheck
from autograder.checks.value import ValueCheck
from autograder.graph.reference_values import ReferenceValues
from autograder.graph.structure import GraphError
from autograder.guest import codec
from autograder.model.errors import UsageError
from autograder.rubric.assignment import Assignment
from autograder.rubric.document import YamlDocument, YamlPath, suggest_name
from autograder.rubric.reference import describe_exception
from autograder.trace.run import VISIBLE
lazy from autograder.checks.pytest_suite import get_suite


def dry_run_reference(document: YamlDocument, assignment: Assignment) -> None:
    """Evaluate each step, answer and call of `assignment`, and collect its tests. Raise `UsageError`."""
    for check in (
        _check_solution,
        _check_steps,
        _check_answers,
        _check_calls,
        _check_tests,
        _check_notebook_tests,
    ):
        check(document, assignment)


def _check_steps(document: YamlDocument, assignment: Assignment) -> None:
    try:
        assignment.get_inputs(VISIBLE).once(ReferenceValues).evaluate_all_forms()
    except GraphError as error:
        raise document.make_error(["reference"], f"{error}.") from error
    except Exception as error:
        raise document.make_error(["reference"], f"a step fails: {describe_exception(error)}") from error


def _check_solution(document: YamlDocument, assignment: Assignment) -> None:
    if assignment.solution is None:
        return
    try:
        results = [assignment.solution.visible_result, assignment.solution.repeat_visible_run()]
    except UsageError as error:
        raise document.make_error(["solution"], f"{error}.") from error
    for index, item in enumerate(assignment.rubric.items):
        check = item.deciding_check
        at: YamlPath = ["items", index, "check", "answer"]
        if not isinstance(check, ComparisonCheck) or check.answer not in assignment.solution.expressions:
            continue
        try:
            first, second = (result.get_value(check.answer) for result in results)
        except UsageError as error:
            raise document.make_error(at, f"{error}.") from error
        if not _is_repeatable(first, second, check):
            raise document.make_error(
                at,
                f"`{check.answer}` depends on unseeded random numbers, so no student can reproduce it. Fix "
                "the seed in the handout, loosen `rtol`, or write the computation as steps with `draws`.",
            )


def _is_repeatable(first: Any, second: Any, check: ComparisonCheck) -> bool:
    if codec.encode_value(first) == codec.encode_value(second):
        return True
    if isinstance(check, ValueCheck):
        target = check.get_target(second)
        return target.shape == check.get_target(first).shape and check.accepts(first, target, 0 * target.real)
    return np.shape(first) == np.shape(second) and np.allclose(first, second, check.rtol, check.atol)


def _check_answers(document: YamlDocument, assignment: Assignment) -> None:
    inputs = assignment.get_inputs(VISIBLE)
    for index, item in enumerate(assignment.rubric.items):
        if name := dict(item.check.list_functions()).get("answer"):
            at: YamlPath = ["items", index, "check", "answer"]
            try:
                values = inputs.get_correct_values(name)
                for _, value in values:
                    item.check.summarize_answer(value)
            except Exception as error:
                raise document.make_error(at, f"`{name}` fails: {describe_exception(error)}") from error
            if not values:
                raise document.make_error(at, f"`{name}` gives no value under the rubric's `readings`.")


def _check_calls(document: YamlDocument, assignment: Assignment) -> None:
    for index, item in enumerate(assignment.rubric.items):
        if isinstance(item.check, CallCheck):
            try:
                item.check.try_reference(assignment.get_inputs(VISIBLE))
            except Exception as error:
                message = f"a trial call of the reference fails: {describe_exception(error)}"
                raise document.make_error(["items", index, "check"], message) from error


def _check_tests(document: YamlDocument, assignment: Assignment) -> None:
    """This is pytest's one start: workers that are forked later inherit what it collects."""
    for index, item in enumerate(assignment.rubric.items):
        if not isinstance(check := item.check, PytestCheck):
            continue
        at: YamlPath = ["items", index, "check"]
        suite = get_suite(assignment.reference, assignment.path.parent, assignment.rubric.test_files)
        if not (assignment.path.parent / check.path).is_file():
            raise document.make_error([*at, "path"], f"the pytest file {check.path} was not found.")
        if error := suite.collection_errors.get(check.path):
            raise document.make_error(
                [*at, "path"], f"{check.path} cannot be collected: {describe_exception(error)}"
            )
        if not (names := suite.list_test_names(check.path)):
            raise document.make_error([*at, "path"], f"{check.path} holds no test.")
        if check.test is not None and check.test not in names:
            message = f"`{check.test}` is not a test of {check.path}. {suggest_name(check.test, names)}"
            raise document.make_error([*at, "test"], message)


def _check_notebook_tests(document: YamlDocument, assignment: Assignment) -> None:
    for index, item in enumerate(assignment.rubric.items):
        if isinstance(check := item.check, NotebookCheck):
            try:
                check.load_question(assignment.directory)
            except (OSError, ValueError, yaml.YAMLError) as error:
                message = f"{check.path} cannot be used: {error}"
                raise document.make_error(["items", index, "check"], message) from error
