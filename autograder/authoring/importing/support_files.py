"""Finds the files beside an imported notebook, and separates those that only hidden tests use."""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from autograder.authoring.importing.model import ImportedNotebook, Notice
from autograder.rubric.contents import read_directory_files

_FILE_NAME = re.compile(r"[\w./-]+\.\w+")
_STRING_LITERAL = re.compile(r"""["']([^"'\n]{1,200})["']""")
_IMPORT = re.compile(r"(?m)(?:^|[;:])[ \t]*(?:from +(\w+)[\w.]* +import\b|import +([\w., ]+))")


class SupportFiles(NamedTuple):
    """Contents by path, relative to the notebook."""

    public: dict[str, bytes]
    hidden: dict[str, bytes]
    """The files that only hidden tests name. Students must not get them."""


def collect_support_files(notebook: ImportedNotebook, directory: Path) -> SupportFiles:
    """Return the files in `directory` that `notebook` lists or, for nbgrader, that its cells name.

    A file that cannot be copied adds to `notebook.notices`.
    """
    if notebook.format == "otter":
        return SupportFiles(dict(_read_files(notebook, directory, notebook.files)), {})
    source = "\n".join(cell.source for cell in notebook.solution_cells)
    names = sorted(
        name
        for name in _find_file_names(source) | _find_module_files(source)
        if not name.endswith(".ipynb") and os.path.isfile(directory / name)
    )
    code = [cell.source for cell in notebook.starter_cells if cell.cell_type == "code"]
    public_code = "\n".join([*code, *(cell_source for _, cell_source in notebook.code)])
    public_text = "\n".join([public_code, *(cell.source for cell in notebook.starter_cells)])
    public_paths = _find_file_names(public_text) | _find_module_files(public_code)
    public_names = {PurePosixPath(path).name for path in public_paths}
    files = SupportFiles({}, {})
    for path, content in sorted(_read_files(notebook, directory, names)):
        (files.public if PurePosixPath(path).name in public_names else files.hidden)[path] = content
    return files


def _find_file_names(text: str) -> set[str]:
    """Return the words with a suffix and the string literals in `text`, any of which may be a path."""
    return {*_FILE_NAME.findall(text), *_STRING_LITERAL.findall(text)}


def _find_module_files(code: str) -> set[str]:
    """Return the `.py` file name of each top-level module that `code` imports."""
    clauses = (clause for match in _IMPORT.findall(code) for clause in "".join(match).split(","))
    return {f"{name}.py" for clause in clauses for name in re.findall(r"\w+", clause)[:1]}


def _read_files(notebook: ImportedNotebook, directory: Path, names: list[str]) -> Iterator[tuple[str, bytes]]:
    """Yield the relative path and the content of each of `names`, and of each file in one of them."""
    for name in names:
        path = directory / name
        if not path.exists() or not path.resolve().is_relative_to(directory.resolve()):
            notebook.notices.append(Notice(1, f"{name} is missing, or outside the notebook's directory."))
            continue
        relative = path.resolve().relative_to(directory.resolve()).as_posix()
        contents = read_directory_files(path) if path.is_dir() else {"": path.read_bytes()}
        yield from ((f"{relative}/{inner}".rstrip("/"), content) for inner, content in contents.items())
