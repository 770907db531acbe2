"""Imports the reference module, and lets the model solution supply the names that it lacks."""

import ast
import builtins
import hashlib
import importlib.util
import sys
import threading
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from autograder.checks.call import CallCheck
from autograder.graph.reference_values import GraphInputs
from autograder.graph.structure import find_steps
from autograder.model.answer import Inputs
from autograder.model.errors import UsageError
from autograder.rubric.document import YamlDocument, YamlPath, suggest_name
from autograder.rubric.model import Rubric
from autograder.rubric.perturbation import perturb_data
from autograder.rubric.solution import ModelSolution, SolutionInputs
from autograder.rubric.solution_definitions import find_global_reads

SOLUTION_MODULE = "solution"
"""The name under which a reference module imports the model solution's functions."""
_UPGRADE_STEP = (
    "If `grade init --from` of numgrade 0.1 made this assignment, its key is outdated. Run that command "
    "again in a new directory, copy your own edits to the new rubric, and grade into the same output "
    "directory with `--assignment same`. Your decisions are kept."
)

_import_lock = threading.Lock()


def import_reference(document: YamlDocument, rubric: Rubric, solution: ModelSolution | None) -> ModuleType:
    """Return the reference module of `rubric`, or an empty module if it names none."""
    if rubric.reference is None:
        return ModuleType("numgrade_reference")
    path = document.path.parent / rubric.reference
    file = (path / "__init__.py" if path.is_dir() else path).resolve()
    name = "numgrade_reference_" + hashlib.sha256(bytes(file)).hexdigest()[:12]
    spec = importlib.util.spec_from_file_location(name, file)
    if not file.is_file() or spec is None or spec.loader is None:
        raise document.make_error(["reference"], f"the reference module {path} was not found.")
    # A package that is loaded again must import its submodules again, or it would lack them as attributes.
    for submodule in [loaded for loaded in sys.modules if loaded.startswith(f"{name}.")]:
        del sys.modules[submodule]
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    with _import_lock:  # The threads of a cluster's worker load assignments at the same time.
        try:
            if solution:
                sys.modules[SOLUTION_MODULE] = solution.make_module()
            spec.loader.exec_module(module)
            find_steps(module)
        except Exception as error:
            message = f"the reference module fails: {describe_exception(error)}"
            if isinstance(error, ImportError) and str(error.name).startswith(
                ("autograder.api", "reference.")
            ):
                message += f". {_UPGRADE_STEP}"
            raise document.make_error(["reference"], message) from error
        finally:
            if solution:
                del sys.modules[SOLUTION_MODULE]
    return module


def describe_exception(error: BaseException) -> str:
    """Return the class and message of `error`, with the innermost line that is not a library's."""
    if isinstance(error, UsageError):
        return str(error)
    frames = [f for f in traceback.extract_tb(error.__traceback__) if "site-packages" not in f.filename]
    location = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{'' if isinstance(error, SyntaxError) else location}"


class KeyDataPerturbation:
    """The `hidden_data` of a key that defines none, in a `rubric` without a model solution.

    Nothing shows that such a key, or a correct program, works on other data. So the data stays unchanged
    if an answer raises an exception on it, and the hidden run serves only to expose hardcoded results.
    """

    def __init__(self, rubric: Rubric) -> None:
        functions = (function for item in rubric.items for function in item.check.list_functions())
        self._answers = [name for key, name in functions if key == "answer"]

    def __call__(self, inputs: Inputs, rng: np.random.Generator) -> dict[str, Any]:
        changed = perturb_data(inputs.data, rng)
        hidden = GraphInputs(inputs.reference, inputs.parameters, {**inputs.data, **changed}, inputs.readings)
        try:
            for answer in self._answers:
                hidden.get_correct_values(answer)
        except Exception:
            return {}
        return changed


def bind_solution(
    document: YamlDocument, rubric: Rubric, reference: ModuleType, solution: ModelSolution
) -> None:
    """Add to `reference` each name that `rubric` uses and only `solution` defines.

    A `reference` without `hidden_data` gets one that perturbs the data files.
    """
    defined_names = {*vars(reference), *find_steps(reference)}
    functions: dict[str, Callable[..., Any]] = {}
    if rubric.data:
        functions["hidden_data"] = lambda inputs, rng: perturb_data(inputs.data, rng)
    for index, item in enumerate(rubric.items):
        for key, name in item.check.list_functions():
            location: YamlPath = ["items", index, "check", key]
            if name in defined_names:
                continue
            if key == "answer":
                _check_expression(document, location, name, solution.variable_names, defined_names)
                functions[name] = partial(_evaluate_answer, name, solution)
                solution.expressions.append(name)
            elif key == "arguments":
                _check_expression(document, location, name, {"rng", *solution.function_names}, defined_names)
                functions[name] = partial(_draw_arguments, name, solution)
            elif isinstance(item.check, CallCheck) and key != "scenario":
                _check_expression(document, location, name, set(solution.function_names), defined_names)
                if item.check.hidden_runs:
                    message = (
                        f"`hidden_runs` needs `{name}` in a reference module, since it sees no hidden data."
                    )
                    raise document.make_error(location, message)
                functions[name] = partial(_call_function, name, solution)
    fallback = getattr(reference, "__getattr__", partial(object.__getattribute__, reference))
    # Plain attributes would be globals of the module, and could shadow a built-in that it uses.
    vars(reference)["__getattr__"] = lambda name: functions.get(name) or fallback(name)


def _check_expression(
    document: YamlDocument, location: YamlPath, expression: str, names: set[str], reference_names: set[str]
) -> None:
    try:
        read_names = find_global_reads(ast.Expr(ast.parse(f"({expression})", mode="eval").body))
    except SyntaxError as error:
        raise document.make_error(
            location, f"`{expression}` is not a Python expression: {error.msg}."
        ) from None
    implicit_names = set() if expression.isidentifier() else {"np", *vars(builtins)}
    for name in sorted(read_names - names - implicit_names):
        candidates = [known_name for known_name in names | reference_names if not known_name.startswith("_")]
        message = f"`{name}` is not defined by the model solution. {suggest_name(name, candidates)}"
        raise document.make_error(location, message)


def _evaluate_answer(expression: str, solution: ModelSolution, inputs: Inputs) -> Any:
    # Other `Inputs` belong to no run. They only record which data files an answer looks up.
    result = inputs.run_solution() if isinstance(inputs, SolutionInputs) else solution.visible_result
    return result.get_value(expression)


def _call_function(name: str, solution: ModelSolution, /, *arguments: Any, **keywords: Any) -> Any:
    return solution.get_function(name)(*arguments, **keywords)


def _draw_arguments(expression: str, solution: ModelSolution, _: Inputs, rng: np.random.Generator) -> Any:
    functions = {name: partial(_call_function, name, solution) for name in solution.function_names}
    arguments = eval(f"({expression})", functions | {"np": np, "rng": rng})
    return arguments if isinstance(arguments, tuple) else (arguments,)
