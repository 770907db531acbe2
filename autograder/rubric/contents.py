"""The files that make up an assignment, for grading it on another machine."""

import posixpath
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from autograder.model.errors import UsageError
from autograder.rubric.assignment import Assignment

PRIVATE_DATA_MARKER = ".numgrade/private-data"
"""Marks a copy of an assignment whose data files came through --data."""
_IGNORED_NAMES = {".numgrade", ".git", ".venv", "__pycache__", ".pytest_cache", ".mypy_cache", ".DS_Store"}


def collect_assignment_files(assignment: Assignment) -> dict[str, bytes]:
    """Every file that grading needs, by its path relative to the rubric. The secret is not among them."""
    rubric, directory = assignment.rubric, assignment.path.parent
    files = {assignment.path.name: assignment.path.read_bytes()}
    for named in filter(
        None,
        [
            rubric.reference,
            rubric.solution,
            rubric.starter,
            rubric.support,
            *rubric.test_files,
            *rubric.notebook_test_files,
        ],
    ):
        relative = _require_relative_path(named, assignment)
        path = directory / relative
        if path.is_dir():
            files |= {str(relative / name): content for name, content in read_directory_files(path).items()}
        elif path.is_file():
            files[str(relative)] = path.read_bytes()
        else:
            raise UsageError(f"{assignment.path} names {named}, which was not found.")
    for named in rubric.data:
        relative = _require_relative_path(named, assignment)
        files[str(relative)] = assignment.data[relative.name]
    return files | ({PRIVATE_DATA_MARKER: b""} if assignment.has_private_data else {})


def read_directory_files(directory: Path, without: Collection[str] = ()) -> dict[str, bytes]:
    """A directory's files by relative path, less secrets, caches and its own entries named in `without`."""
    files: dict[str, bytes] = {}
    for entry in sorted(directory.iterdir()):
        if entry.name in _IGNORED_NAMES or entry.name in without:
            continue
        if entry.is_dir():
            files |= {
                f"{entry.name}/{name}": content for name, content in read_directory_files(entry).items()
            }
        elif entry.is_file():
            files[entry.name] = entry.read_bytes()
    return files


def read_support_files(assignment: Assignment) -> dict[str, bytes]:
    """Return the files of the rubric's `support` directory, by relative path."""
    support = assignment.rubric.support
    return read_directory_files(assignment.directory / support) if support else {}


def read_program_files(path: Path) -> dict[str, bytes]:
    """Return the files of the directory `path` or, if it is a file, that one file under its name."""
    return read_directory_files(path) if path.is_dir() else {path.name: path.read_bytes()}


def _require_relative_path(named: str, assignment: Assignment) -> PurePosixPath:
    if posixpath.isabs(named) or ".." in PurePosixPath(named).parts:
        raise UsageError(
            f"{assignment.path} names {named}, which leaves the rubric's directory and so cannot be copied "
            "with it. Move it into that directory, and name it by a path without `..`."
        )
    return PurePosixPath(named)
