"""The model solution as a source of reference values and functions."""

import ast
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from itertools import product
from pathlib import PurePosixPath
from types import ModuleType
from typing import Any, NamedTuple

from autograder.graph.reference_values import GraphInputs
from autograder.guest import codec
from autograder.intake.programs import inspect_sources, normalize_program, select_programs
from autograder.model.errors import UsageError
from autograder.rubric.jobs import RandomSeeds, build_recorder_job
from autograder.rubric.model import Rubric
from autograder.rubric.solution_definitions import DefinitionModule, find_captured_variables
from autograder.rubric.source_files import iterate_bound_names, parse_program
from autograder.sandbox.trusted import use_trusted_sandbox
from autograder.trace.parse import parse_call_outcome, parse_runs

_ENTRY = "autograder.guest.recorder.solution:evaluate_expressions"


class ProgramResult(NamedTuple):
    """The outcome of each expression after one program of the solution."""

    encoded_values: dict[str, bytes]
    errors: dict[str, str]
    encoded_variables: dict[str, bytes]
    """The top-level variables that the program's functions read, with their exact types."""


class SolutionResult(NamedTuple):
    """The outcome of one run of the solution."""

    programs: dict[str, ProgramResult]
    """By path."""
    is_random: bool
    """Whether the solution drew random numbers or seeded a generator."""

    def get_value(self, expression: str) -> Any:
        """Return the value of `expression` in the first program that has one, or raise `UsageError`."""
        for result in self.programs.values():
            if expression in result.encoded_values:
                return codec.decode_value(result.encoded_values[expression])
        error = min((result.errors[expression] for result in self.programs.values()), key=_is_name_error)
        raise UsageError(f"`{expression}` has no value in the model solution: {error}")


class SolutionInputs(GraphInputs):
    """`Inputs` on which the model solution can run. `run_solution` is called at most once."""

    def __init__(
        self,
        reference: ModuleType,
        parameters: Any,
        data: Mapping[str, Any],
        readings: frozenset[str],
        run_solution: Callable[[], SolutionResult],
    ) -> None:
        super().__init__(reference, parameters, data, readings)
        self.run_solution = cache(run_solution)


def _is_name_error(error: str) -> bool:
    return error.startswith(NameError.__name__)


class ModelSolution:
    """Runs `files` like a submission to `rubric`, and evaluates the rubric's `answer` expressions in it.

    `data` holds the visible data files, and `support` the files of the rubric's `support` directory.
    The solution is the instructor's code, so it is not confined.
    """

    def __init__(
        self,
        rubric: Rubric,
        files: Mapping[str, bytes],
        data: Mapping[str, bytes],
        support: Mapping[str, bytes],
    ) -> None:
        self._rubric = rubric
        self._data = data
        self._modules: dict[str, DefinitionModule] = {}
        self.expressions: list[str] = []
        """The rubric's `answer` values that the reference module does not define."""
        sources = {path: source for path, source in inspect_sources(files).items() if not source.obstacle}
        self._files = {**files, **{path: normalize_program(files[path]) for path in sources}}
        self.programs = select_programs(sources)
        self.trees = {path: parse_program(path, self._files[path]) for path in [*self.programs, *sources]}
        for program, (name, content) in product(self.programs, support.items()):
            self._files[path := str(PurePosixPath(program).parent / name)] = content
            if name.endswith(".py"):
                self.trees[path] = parse_program(path, content)

    @cached_property
    def function_names(self) -> dict[str, str]:
        """The path of the file that defines each top-level function or class, by name."""
        return {
            name: path
            for path, tree in reversed(self.trees.items())
            for node in tree.body
            if isinstance(node, (ast.FunctionDef, ast.ClassDef))
            or isinstance(getattr(node, "value", None), ast.Lambda)
            for name in iterate_bound_names(node)
        }

    @cached_property
    def variable_names(self) -> set[str]:
        """The names that the solution binds, at the top level or in a function."""
        statements = (node for tree in self.trees.values() for node in ast.walk(tree))
        return {
            name for node in statements if isinstance(node, ast.stmt) for name in iterate_bound_names(node)
        }

    @cached_property
    def visible_result(self) -> SolutionResult:
        """The run on the visible data. Its seed is fixed, so that it needs no secret."""
        return self.run(self._data, RandomSeeds(entropy=1))

    def repeat_visible_run(self) -> SolutionResult:
        """Return a run on the visible data in which unseeded generators give other streams."""
        result = self.visible_result
        return self.run(self._data, RandomSeeds(entropy=2)) if result.is_random else result

    def get_function(self, name: str) -> Any:
        """Return the top-level function `name`, from whichever file defines it."""
        return self._get_definition(self.function_names[name], name)

    def make_module(self) -> ModuleType:
        """Return a module whose attributes are the solution's functions, classes and constants."""
        module = ModuleType("solution")

        def get_attribute(name: str) -> Any:
            return self._get_definition(self.function_names.get(name, self.programs[0]), name)

        vars(module)["__getattr__"] = get_attribute
        return module

    def _get_definition(self, path: str, name: str) -> Any:
        if path not in self._modules:
            self._modules[path] = DefinitionModule(path, self.trees, self._get_captured_value)
        return getattr(self._modules[path], name)

    def run(self, data: Mapping[str, bytes], seeds: RandomSeeds) -> SolutionResult:
        """Run the solution on `data` with `seeds`. Raise `UsageError` if it fails."""
        files = {path: data.get(PurePosixPath(path).name, content) for path, content in self._files.items()}
        for program in self.programs:
            files |= {str(PurePosixPath(program).with_name(name)): content for name, content in data.items()}
        rubric, results, is_random = self._rubric, {}, False
        answers = [
            name for item in rubric.items for key, name in item.check.list_functions() if key == "answer"
        ]
        with use_trusted_sandbox() as sandbox:
            for program in self.programs:
                variables = sorted(find_captured_variables(self.trees[program]))
                job = build_recorder_job(rubric, program, files[program], data, seeds)
                job |= {"expressions": answers, "variables": variables, "largest_array": 1}
                result = sandbox.run(_ENTRY, job, files, rubric.limits.to_sandbox_limits())
                run, (_, content) = parse_runs([result]), parse_call_outcome(result)
                if run.problems or not isinstance(content, bytes):
                    cause = run.format_error(run.problems[0]) if run.problems else f"{program} exits early"
                    raise UsageError(f"the model solution fails: {cause.rstrip('.')}")
                if run.mapped_paths:
                    location = run.format_location(*run.mapped_paths[0])
                    raise UsageError(f"the model solution must load data by bare name: {location}")
                results[program] = ProgramResult(*codec.decode_value(content))
                is_random |= run.seeded or bool(run.draws)
                files |= result.written
        return SolutionResult(results, is_random)

    def _get_captured_value(self, path: str, name: str) -> Any:
        if path not in self.programs or name not in find_captured_variables(self.trees[path]):
            raise KeyError(name)
        return codec.decode_value(self.visible_result.programs[path].encoded_variables[name])
