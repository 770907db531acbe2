"""Gives uninstrumented bytecode to libraries that compile a function or send it to another interpreter.

Reading `function.__code__` raises an audit event before the attribute is fetched. If the reader is such a
library, the audit hook first replaces the attribute with code compiled from the original syntax tree.
"""

import __future__

import ast
import sys
import warnings
from collections.abc import Iterator
from functools import cache
from types import CodeType, FunctionType
from typing import Any

from autograder.guest.recorder.hooks import HOOK_NAMES

_BYTECODE_READERS = frozenset({"numba", "cloudpickle", "dill"})
_BYTECODE_READER_CLIENTS = frozenset({"joblib", "loky", "dask", "multiprocess", "pathos"})

_trees: list[tuple[str, ast.Module | ast.Expression]] = []


def register_tree(tree: ast.AST, file: str) -> None:
    """Keep `tree`, the uninstrumented source of `file`, so that its functions can be compiled again."""
    if isinstance(tree, (ast.Module, ast.Expression)):
        _trees.append((file, tree))
        # An audit hook slows down every call of `id`, so only programs that may need it get one.
        if any(map(_may_use_bytecode_reader, ast.walk(tree))):
            _install_audit_hook()


def _may_use_bytecode_reader(node: ast.AST) -> bool:
    """Return True if `node` imports a bytecode reader or its client, or names scikit-learn's `n_jobs`."""
    match node:
        case ast.alias(name=name) | ast.ImportFrom(module=str(name)) | ast.Constant(value=str(name)):
            package = name.partition(".")[0]
            return package in _BYTECODE_READERS or package in _BYTECODE_READER_CLIENTS or name == "n_jobs"
        case ast.keyword(arg="n_jobs"):
            return True
    return False


@cache
def _install_audit_hook() -> None:
    sys.addaudithook(_handle_audit_event)


def _handle_audit_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "object.__getattr__" or arguments[1] != "__code__" or type(arguments[0]) is not FunctionType:
        return
    # joblib bundles its own cloudpickle, so any component of the module name counts.
    if not _BYTECODE_READERS.isdisjoint((sys._getframemodulename(1) or "").split(".")):
        function = arguments[0]
        if original := _find_original_code(function.__code__):
            function.__code__ = original


def _find_original_code(instrumented: CodeType) -> CodeType | None:
    """Return the uninstrumented equivalent of `instrumented`, or None if it calls no hook."""
    if not any(name in code.co_names for code in _walk_code(instrumented) for name in HOOK_NAMES):
        return None
    flags = instrumented.co_flags & __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    identity = _get_identity(instrumented)
    for file, tree in reversed(_trees):
        if instrumented.co_filename.endswith("/" + file) or instrumented.co_filename == file:
            for code in _compile_all_scopes(tree, instrumented.co_filename, flags):
                if _get_identity(code) == identity:
                    return code
    return None


@cache
def _compile_all_scopes(tree: ast.Module | ast.Expression, filename: str, flags: int) -> list[CodeType]:
    mode = "exec" if isinstance(tree, ast.Module) else "eval"
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(_walk_code(compile(tree, filename, mode, flags, dont_inherit=True)))
    except SyntaxError:
        # A notebook cell that does not compile has defined no function.
        return []


def _walk_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _walk_code(constant)


def _get_identity(code: CodeType) -> tuple[object, ...]:
    """Return a key that is unique in a file and equal for instrumented and uninstrumented `code`."""
    # Lambdas on one line differ only in where their bodies start.
    starts = [(line, column) for line, _, column, end in code.co_positions() if line and end]
    body_start = min(starts, default=None) if code.co_name == "<lambda>" else None
    return code.co_qualname, code.co_firstlineno, code.co_freevars, body_start
