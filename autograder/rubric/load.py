"""Reads a rubric and everything that it names. Each error is found here, before anything runs."""

import math
from pathlib import Path
from types import SimpleNamespace

from autograder.model.errors import UsageError
from autograder.rubric.assignment import Assignment
from autograder.rubric.contents import PRIVATE_DATA_MARKER, read_directory_files, read_program_files
from autograder.rubric.data import normalize_data, normalize_replacement
from autograder.rubric.document import YamlDocument
from autograder.rubric.dry_run import dry_run_reference
from autograder.rubric.key_names import check_key_names
from autograder.rubric.model import Rubric
from autograder.rubric.reference import KeyDataPerturbation, bind_solution, import_reference
from autograder.rubric.rubric_names import check_rubric_names
from autograder.rubric.solution import ModelSolution
from autograder.rubric.solution_dependencies import add_solution_dependencies


def load_assignment(
    path: Path, data_directory: Path | None = None, timeout: float | None = None
) -> Assignment:
    document = YamlDocument(path)
    rubric = document.validate_model(Rubric, document.content)
    if timeout is not None:
        if not math.isfinite(timeout):
            raise UsageError(f"--timeout must be a number of seconds, not {timeout}.")
        rubric = rubric.model_copy(update={"limits": rubric.limits.model_copy(update={"seconds": timeout})})
    data = _read_data(document, rubric, data_directory)
    if rubric.support and not (path.parent / rubric.support).is_dir():
        raise document.make_error(["support"], f"the directory {rubric.support} was not found.")
    if rubric.support and path.resolve().is_relative_to((path.parent / rubric.support).resolve()):
        raise document.make_error(["support"], "programs can read `support`, so it cannot hold the rubric.")
    solution = _read_solution(document, rubric, data)
    reference = import_reference(document, rubric, solution)
    if solution:
        bind_solution(document, rubric, reference, solution)
        rubric = add_solution_dependencies(rubric, solution)
    elif rubric.data and not hasattr(reference, "hidden_data"):
        vars(reference)["hidden_data"] = KeyDataPerturbation(rubric)
    check_rubric_names(document, rubric, reference)
    if rubric.starter and not any((path.parent / rubric.starter).glob("*")):
        raise document.make_error(["starter"], f"the starter directory {rubric.starter} is missing or empty.")
    if model := getattr(reference, "Parameters", None):
        parameters = document.validate_model(model, rubric.parameters, ["parameters"])
    else:
        parameters = SimpleNamespace(**rubric.parameters)
    has_private_data = bool(data_directory and data) or (path.parent / PRIVATE_DATA_MARKER).exists()
    assignment = Assignment(path.resolve(), rubric, reference, parameters, data, has_private_data)
    assignment.solution = solution if solution and solution.expressions else None
    dry_run_reference(document, assignment)
    check_key_names(document, assignment)
    return assignment


def _read_solution(document: YamlDocument, rubric: Rubric, data: dict[str, bytes]) -> ModelSolution | None:
    if rubric.solution is None:
        return None
    path = document.path.parent / rubric.solution
    if not path.exists():
        raise document.make_error(["solution"], f"the model solution {path} was not found.")
    if document.path.resolve().is_relative_to(path.resolve()):
        message = "`solution` must name the solution's own file or directory, not the rubric's."
        raise document.make_error(["solution"], message)
    if rubric.starter and path.resolve().is_relative_to((document.path.parent / rubric.starter).resolve()):
        raise document.make_error(["solution"], "the model solution is part of the starter.")
    support = read_directory_files(document.path.parent / rubric.support) if rubric.support else {}
    solution = ModelSolution(rubric, read_program_files(path), data, support)
    if not solution.programs:
        raise document.make_error(["solution"], f"{path} holds no Python script or notebook.")
    return solution


def _read_data(document: YamlDocument, rubric: Rubric, directory: Path | None) -> dict[str, bytes]:
    replacements = {path.name.lower(): path for path in directory.iterdir()} if directory else {}
    names = [Path(relative).name for relative in rubric.data]
    if len({name.lower() for name in names}) < len(names):
        raise document.make_error(["data"], "programs load data by bare name, so no two files can share one.")
    if directory and names and not any(name.lower() in replacements for name in names):
        raise UsageError(f"{directory} holds none of the rubric's data files: {', '.join(names)}.")
    data = {}
    for name, relative in zip(names, rubric.data, strict=True):
        path = replacements.get(name.lower(), document.path.parent / relative)
        if not path.is_file():
            raise document.make_error(["data"], f"the data file {path} was not found.")
        if (original := document.path.parent / relative).is_file() and original != path:
            data[name] = normalize_replacement(name, path.read_bytes(), original.read_bytes())
        else:
            data[name] = normalize_data(name, path.read_bytes())
    return data
