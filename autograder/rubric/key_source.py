"""Finds the names of mistakes, readings and items in the source of a reference module or pytest file."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from autograder.rubric.source_files import get_loaded_names, iterate_bound_names

type NameKind = Literal["mistake", "reading", "item"]

_API_FUNCTIONS = {"Answer", "Verdict", "doubt", "fail", "right", "step", "wrong"}
_KINDS_BY_KEYWORD: dict[str, NameKind] = {
    "mistake": "mistake",
    "mistakes": "mistake",
    "otherwise": "mistake",
    "untested": "mistake",
    "reading": "reading",
    "readings": "reading",
}
_KINDS_BY_METHOD: dict[str, NameKind] = {"mistake": "mistake", "reading": "reading", "verdict": "item"}


class NameUse(NamedTuple):
    kind: NameKind
    name: str
    location: str | None = None
    """The file and line of the string literal, if the name is one."""
    siblings: frozenset[str] = frozenset()
    """The names of the same kind that are given together with this one."""


class KeySource:
    """The top-level statements of the Python files `paths`."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._statements = [(path, node) for path in paths for node in ast.parse(path.read_bytes()).body]

    def find_literal(self, text: str) -> str | None:
        """Return the file and line of the first string literal `text`."""
        literals = ((path, node) for path, statement in self._statements for node in ast.walk(statement))
        for path, node in literals:
            if isinstance(node, ast.Constant) and node.value == text:
                return f"{path}, line {node.lineno}"
        return None

    def find_name_uses(self, roots: Iterable[str] | None, carried: Sequence[str] = ()) -> Iterator[NameUse]:
        """Yield the literal names in the definitions `roots` and all that they refer to, or in every one.

        `carried` names the functions whose second parameter maps item ids to the student's values.
        """
        for path, statement in self._statements if roots is None else self._find_reachable(set(roots)):
            groups = [group for node in ast.walk(statement) for group in _find_name_expressions(node)]
            if isinstance(statement, ast.FunctionDef) and statement.name in carried:
                groups += [("item", key) for key in _find_item_keys(statement)]
            for kind, expression in groups:
                literals = list(_iterate_literals(expression))
                siblings = frozenset(name for name, _ in literals)
                yield from (NameUse(kind, name, f"{path}, line {line}", siblings) for name, line in literals)

    def _find_reachable(self, names: set[str]) -> list[tuple[Path, ast.stmt]]:
        reachable: list[tuple[Path, ast.stmt]] = []
        pending = [(path, node, set(iterate_bound_names(node))) for path, node in self._statements]
        while found := [(path, node) for path, node, bound_names in pending if bound_names & names]:
            pending = [entry for entry in pending if not entry[2] & names]
            reachable += found
            for _, statement in found:
                attributes = (node.attr for node in ast.walk(statement) if isinstance(node, ast.Attribute))
                names = {*names, *get_loaded_names(statement), *attributes}
        return reachable


def _find_name_expressions(node: ast.AST) -> Iterator[tuple[NameKind, ast.expr]]:
    match node:
        case ast.Call(ast.Attribute(attr=method), [argument, *_]) if method in _KINDS_BY_METHOD:
            yield _KINDS_BY_METHOD[method], argument
        case ast.Call(ast.Name(function) | ast.Attribute(attr=function)) if function in _API_FUNCTIONS:
            for keyword in node.keywords:
                if keyword.arg in _KINDS_BY_KEYWORD:
                    yield _KINDS_BY_KEYWORD[keyword.arg], keyword.value
        case ast.Compare(ast.Attribute(attr="mistake"), _, [operand]):
            yield "mistake", operand
        case ast.Compare(operand, [ast.In() | ast.NotIn()], [ast.Attribute(attr="readings")]):
            yield "reading", operand


def _find_item_keys(function: ast.FunctionDef) -> Iterator[ast.expr]:
    parameter = [argument.arg for argument in function.args.args][1:2]
    for node in ast.walk(function):
        match node:
            case (
                ast.Subscript(ast.Name(name), key)
                | ast.Call(ast.Attribute(ast.Name(name), "get"), [key, *_])
                | ast.Compare(key, [ast.In() | ast.NotIn()], [ast.Name(name)])
            ) if [name] == parameter:
                yield key


def _iterate_literals(node: ast.expr | None) -> Iterator[tuple[str, int]]:
    """Yield the text and line of each string that `node` can evaluate to, or holds as a key or element."""
    match node:
        case ast.Constant(str() as text):
            yield text, node.lineno
        case ast.IfExp(_, first, second):
            yield from (literal for child in (first, second) for literal in _iterate_literals(child))
        case ast.Dict(children):
            yield from (literal for child in children for literal in _iterate_literals(child))
        case (
            ast.Set(elements)
            | ast.List(elements)
            | ast.Tuple(elements)
            | ast.Call(ast.Name("frozenset"), elements)
        ):
            yield from (literal for child in elements for literal in _iterate_literals(child))
