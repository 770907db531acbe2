"""Makes the model solution's functions callable in the grader, without running the rest of its code."""

import ast
import builtins
import contextlib
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath
from types import ModuleType
from typing import Any

from autograder.model.python_source import list_global_symbols
from autograder.rubric.source_files import iterate_bound_names

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_ASSIGNMENTS = (ast.Assign, ast.AnnAssign)

type ValueGetter = Callable[[str, str], Any]
"""Returns the final value of a variable, given the file's path and the name, or raises `KeyError`."""


def find_global_reads(statement: ast.stmt) -> set[str]:
    """Return the global names that the top-level `statement` reads, also inside functions."""
    return {symbol.get_name() for symbol in list_global_symbols(statement) if symbol.is_referenced()}


def find_captured_variables(tree: ast.Module) -> set[str]:
    """Return the top-level variables of `tree` that its functions and classes read."""
    functions = (node for node in tree.body if isinstance(node, (*_DEFINITIONS, *_ASSIGNMENTS)))
    read_names = {
        name
        for node in functions
        if isinstance(node, _DEFINITIONS) or isinstance(node.value, ast.Lambda)
        for name in find_global_reads(node)
    }
    statements = (node for node in tree.body if not isinstance(node, _DEFINITIONS))
    return read_names & {name for node in statements for name in iterate_bound_names(node)}


class DefinitionModule(ModuleType):
    """The file `path` of the solution. Each attribute is defined on first access, with what it depends on.

    `trees` are all of the solution's files by path, so that they can import each other.
    """

    def __init__(self, path: str, trees: Mapping[str, ast.Module], get_value: ValueGetter) -> None:
        super().__init__(PurePosixPath(path).stem)
        self.__path, self.__trees, self.__get_value = path, trees, get_value
        self.__requested_names: set[str] = set()
        # The solution's `print` calls would otherwise reach the grader's terminal.
        replacements = {"__import__": self.__import_module, "print": lambda *_, **__: None}
        vars(self)["__builtins__"] = vars(builtins) | replacements
        for node in trees[path].body:
            if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
                self.__execute(node)

    def __getattr__(self, name: str) -> Any:
        self.__define(name)
        if name not in vars(self):
            raise AttributeError(f"the model solution {self.__path} does not define `{name}`", name=name)
        return vars(self)[name]

    def __define(self, name: str) -> None:
        if name in self.__requested_names:
            return
        self.__requested_names.add(name)
        statements = [node for node in self.__trees[self.__path].body if name in iterate_bound_names(node)]
        if statements and not isinstance(statements[-1], _DEFINITIONS):
            with contextlib.suppress(KeyError):
                vars(self)[name] = self.__get_value(self.__path, name)
                return
        for statement in statements:
            if isinstance(statement, (*_DEFINITIONS, *_ASSIGNMENTS)):
                for dependency in sorted(find_global_reads(statement)):
                    self.__define(dependency)
                self.__execute(statement)

    def __execute(self, statement: ast.stmt) -> None:
        exec(compile(ast.Module([statement]), self.__path, "exec"), vars(self))

    def __import_module(self, name: str, *arguments: Any) -> Any:
        for path in self.__trees:
            if path.endswith(".py") and PurePosixPath(path).stem == name and path != self.__path:
                module = DefinitionModule(path, self.__trees, self.__get_value)
                for defined_name in iterate_bound_names(self.__trees[path]) if arguments[2] == ("*",) else ():
                    module.__define(defined_name)
                return module
        return builtins.__import__(name, *arguments)
