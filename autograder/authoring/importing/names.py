"""Decides which names in the tests are the instructor's and which are the student's."""

import ast
import builtins
import re
import symtable
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

lazy from IPython.core.inputtransformer2 import TransformerManager

from autograder.authoring.importing.model import CellRole
from autograder.model.python_source import list_global_symbols

# The tests must see the student's own figures.
_STATEFUL_PACKAGES = ("matplotlib", "otter")
_PYLAB_IMPORTS = "import numpy as np\nfrom numpy import *"


class NotebookNames(NamedTuple):
    definitions: dict[str, str]
    student_names: tuple[str, ...]


def _parse_cell(source: str) -> ast.Module:
    source = re.sub(r"(?m)^%pylab\b.*", _PYLAB_IMPORTS, re.sub(r"\A%%(?:time|capture)\b.*", "", source))
    try:
        code = TransformerManager().transform_cell(source)  # type: ignore[no-untyped-call]
        symtable.symtable(code, "", "exec")  # It rejects more than the parser does.
        return ast.parse(code)
    except SyntaxError:
        return ast.Module([], [])


def _list_imports(tree: ast.Module) -> Iterator[tuple[str, str, str]]:
    """Yield the bound name, the package and the source of each import in `tree`."""
    for node in ast.walk(tree):
        for alias in node.names if isinstance(node, (ast.Import, ast.ImportFrom)) else ():
            module = getattr(node, "module", alias.name) or ""
            statement = (
                ast.Import([alias]) if isinstance(node, ast.Import) else ast.ImportFrom(module, [alias], 0)
            )
            yield (
                alias.asname or alias.name.partition(".")[0],
                module.partition(".")[0],
                ast.unparse(statement),
            )


def _is_immutable_literal(node: ast.expr) -> bool:
    try:
        hash(ast.literal_eval(node))
    except ValueError, TypeError:
        return False
    return ast.literal_eval(node) is not ...


def _get_trusted_name(statement: ast.stmt, role: CellRole) -> str | None:
    """Return the name that `statement` binds, if the tests can have a copy of their own of it."""
    match statement:
        case ast.FunctionDef(name, decorator_list=[]) if role != "solution":
            return None if any(isinstance(node, ast.Global) for node in ast.walk(statement)) else name
        case ast.Assign([ast.Name(name)], value) if role == "locked" and _is_immutable_literal(value):
            return name
    return None


def classify_names(code: Sequence[tuple[CellRole, str]]) -> NotebookNames:
    """Classify the global names of `code`, the notebook's cells other than tests."""
    imports: dict[str, list[str]] = {}
    helpers: dict[str, str] = {}
    read_names, binding_counts = set[str](), Counter[str]()
    for role, source in code:
        tree = _parse_cell(source)
        for name, package, statement in _list_imports(tree):
            if package not in _STATEFUL_PACKAGES:
                imports.setdefault(name, []).append(statement)
        for node in tree.body:
            symbols = list_global_symbols(node)
            binding_counts.update({symbol.get_name() for symbol in symbols if symbol.is_assigned()})
            read_names |= {symbol.get_name() for symbol in symbols}
            if helper_name := _get_trusted_name(node, role):
                helpers[helper_name] = ast.unparse(node)
    definitions = {
        name: "\n".join(dict.fromkeys(s)) for name, s in imports.items() if not binding_counts[name]
    }
    definitions |= {name: source for name, source in helpers.items() if binding_counts[name] == 1}
    # A name that is only read may come from a test cell, unless a star import provides it.
    inherited = set() if "*" in imports else read_names - vars(builtins).keys()
    student_names = (binding_counts.keys() | inherited) - definitions.keys()
    return NotebookNames(definitions, tuple(sorted(student_names)))


def find_imported_packages(sources: Iterable[str]) -> set[str]:
    """Return the top-level packages outside the standard library that the cells `sources` import."""
    packages = {package for source in sources for _, package, _ in _list_imports(_parse_cell(source))}
    return packages - sys.stdlib_module_names


def find_obstacle(code: str, definitions: dict[str, str]) -> str | None:
    """Return why the test `code` cannot do its work outside the student's process, or None."""
    try:
        tree = ast.parse(code)
    except SyntaxError as error:
        return f"Line {error.lineno} is not plain Python: {error.msg}."
    modules = {*definitions, *(name for name, *_ in _list_imports(tree))}
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(value, _, ast.Store() | ast.Del()) if (
                ast.unparse(value).split(".")[0] in modules
            ):
                return f"It replaces `{ast.unparse(node)}`, which the student's process would not see."
            case ast.Name("patch" | "getsource" as name) | ast.Attribute(_, "patch" | "getsource" as name):
                return f"It uses `{name}`, which cannot reach the student's code. Try `kind: source`."
    if not any(isinstance(node, ast.Name) for node in ast.walk(tree)):
        return "It uses no name, so every notebook would pass it."
    return None
