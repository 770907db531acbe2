"""Builds the students' zip: the starter, the data, and a rubric that has only the public checks."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from autograder.checks.layout import LayoutCheck
from autograder.checks.notebook.check import NotebookCheck
from autograder.checks.notebook.spec import BEGIN_HIDDEN, dump_yaml, load_notebook_tests
from autograder.checks.pytest_check import PytestCheck
from autograder.checks.source import SourceCheck
from autograder.model.errors import UsageError
from autograder.rubric.assignment import Assignment
from autograder.rubric.contents import read_directory_files, read_program_files, read_support_files
from autograder.rubric.model import Rubric
from autograder.rubric.secret import get_secret_path

CHECKS_DIRECTORY = ".checks"
_INSTRUCTIONS = """\
To check your work before you hand it in, install numgrade and the course's packages, and run this command in
the directory that holds your files:

    grade check

It tells you whether your files have the right names, whether your program runs as the grader will run it, and
whether the public tests pass. The grader also runs tests that are not included here.
"""


def build_handout(assignment: Assignment) -> dict[str, bytes]:
    """Return the handout's files by path. Raise `UsageError` if one of them would reveal an answer."""
    rubric = assignment.rubric
    if assignment.has_private_data:
        raise UsageError(f"The data of {assignment.path} is private, so it cannot be handed out.")
    files = read_directory_files(assignment.directory / rubric.starter) if rubric.starter else {}
    files = {path: content for path, content in files.items() if ".ipynb_checkpoints/" not in path}
    programs = [PurePosixPath(rubric.files[name].path) for name in rubric.get_file_names("program")]
    starter_names = {PurePosixPath(path).name for path in files}
    for name, content in assignment.data.items():
        files[f"{CHECKS_DIRECTORY}/data/{name}"] = content
        if name not in starter_names:
            files[str(programs[0].with_name(name)) if programs else name] = content
    for name, content in read_support_files(assignment).items():
        files[f"{CHECKS_DIRECTORY}/support/{name}"] = content
        files.setdefault(str(programs[0].parent / name) if programs else name, content)
    files |= {f"{CHECKS_DIRECTORY}/{name}": content for name, content in _build_checks(assignment).items()}
    files["HOW-TO-CHECK.txt"] = _INSTRUCTIONS.encode()
    _reject_private_content(assignment, files)
    return files


def _build_checks(assignment: Assignment) -> dict[str, bytes]:
    """Return the public rubric and its test files. Only the keys that are named here reach students."""
    rubric, files, items = assignment.rubric, dict[str, bytes](), []
    for item in rubric.items:
        if check := _build_public_check(assignment, item.check, files):
            items.append({"id": item.id, "title": item.title, "points": 1, "check": check})
    general_items = [
        {"id": f"_{check['kind']}", "title": title, "points": 1, "check": check}
        for title, check in _list_general_checks(rubric)
    ]
    public_text = b"\n".join(files.values())
    public_rubric = rubric.model_dump(mode="json", include={"title", "files", "packages", "limits"}) | {
        "data": [f"data/{name}" for name in assignment.data],
        "support": "support" if read_support_files(assignment) else None,
        "runs": rubric.runs.model_dump(mode="json", exclude_defaults=True) | {"hidden": 0, "most_hidden": 0},
        "mistakes": {name: hint for name, hint in rubric.mistakes.items() if name.encode() in public_text},
        "items": general_items + items,
    }
    return files | {"rubric.yaml": dump_yaml(public_rubric)}


def _list_general_checks(rubric: Rubric) -> Iterator[tuple[str, dict[str, Any]]]:
    required = [
        name for item in rubric.items if isinstance(item.check, LayoutCheck) for name in item.check.require
    ]
    required = required or [
        name for name, file in rubric.files.items() if file.role not in ("output", "other")
    ]
    if required:
        yield "The files have the right names", {"kind": "layout", "require": list(dict.fromkeys(required))}
    if rubric.get_file_names("program"):
        yield "The program runs", {"kind": "runs"}


def _build_public_check(
    assignment: Assignment, check: object, files: dict[str, bytes]
) -> dict[str, Any] | None:
    """Return the student's version of `check`, or None if it is private. Add its test file to `files`."""
    if isinstance(check, SourceCheck):
        return check.model_dump(mode="json", exclude={"only_if"}, exclude_unset=True)
    if isinstance(check, NotebookCheck):
        tests = load_notebook_tests(assignment.directory / check.path).remove_hidden_tests()
        if check.question not in tests.questions:
            return None
        content = dump_yaml(tests.model_dump(mode="json", exclude_defaults=True))
    elif isinstance(check, PytestCheck) and check.public:
        content = (assignment.directory / check.path).read_bytes()
        _require_public_file(assignment.rubric, check.path, content)
    else:
        return None
    path = "tests/" + "_".join(part for part in PurePosixPath(check.path).parts if part not in ("/", ".."))
    files[path] = content
    return check.model_dump(mode="json", exclude_unset=True) | {"path": path}


def _require_public_file(rubric: Rubric, path: str, content: bytes) -> None:
    for item in rubric.items:
        check = item.check
        if isinstance(check, PytestCheck) and Path(check.path) == Path(path) and not check.public:
            raise UsageError(
                f"{path} is public, but the item {item.id} uses it without `public: true`. Students get the "
                "whole file, so move the hidden tests to another."
            )
    if b".reference" in content or b"\nfrom ." in b"\n" + content:
        raise UsageError(f"{path} is public, but uses the reference module, which students do not get.")


def _read_private_files(assignment: Assignment) -> Iterator[tuple[str, bytes]]:
    """Yield the name and content of each file that holds the key or hidden tests."""
    rubric = assignment.rubric
    hidden_tests = [
        i.check.path for i in rubric.items if isinstance(i.check, PytestCheck) and not i.check.public
    ]
    for name in filter(None, [assignment.path.name, rubric.reference, *hidden_tests]):
        yield from ((name, content) for content in read_program_files(assignment.directory / name).values())
    for name in rubric.notebook_test_files:
        tests = load_notebook_tests(assignment.directory / name).questions.values()
        if any(test.public_code != test.code.strip("\n") for question in tests for test in question.tests):
            yield name, (assignment.directory / name).read_bytes()


def _reject_private_content(assignment: Assignment, files: dict[str, bytes]) -> None:
    paths_by_content = {content: path for path, content in files.items() if content.strip()}
    for name, content in _read_private_files(assignment):
        if content in paths_by_content:
            raise UsageError(
                f"The handout's {paths_by_content[content]} is a copy of {name}, which is private."
            )
    for name in filter(None, [assignment.rubric.solution, assignment.rubric.verify.solution]):
        path = assignment.directory / name
        contents = list(filter(bytes.strip, read_program_files(path).values())) if path.exists() else []
        if contents and all(content in paths_by_content for content in contents):
            raise UsageError(f"The starter holds the whole model solution, {name}.")
    markers = {BEGIN_HIDDEN.encode(): "hidden tests", b"BEGIN SOLUTION": "a solution"}
    if get_secret_path(assignment.path).exists():
        markers[assignment.secret] = "the assignment's secret"
    for file_path, content in files.items():
        for marker, description in markers.items():
            if marker in content:
                raise UsageError(
                    f"The handout's {file_path} holds {description}. Remove that from the starter."
                )
