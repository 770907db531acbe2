"""Generic edits of a step's source code, each of which imitates a common programming error."""

import ast
import copy
import functools
import inspect
import sys
import textwrap
from collections.abc import Iterator
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from autograder.graph.steps import Form, Function, Step

MAX_CALL_DEPTH = 3
MAX_EDITS = 120
MAX_BROADCAST_LENGTH = 2000
MAX_RESULT_BYTES = 4_000_000
_BROADCAST = "<broadcast>"
_LIBRARIES = sys.stdlib_module_names | {"autograder", "matplotlib", "numpy", "pandas", "scipy", "sklearn"}
_DIVISOR_MULTIPLIES = "a divisor multiplies"
_REPLACED_FUNCTIONS = {
    "mean": [
        ("sum", "a sum is taken in place of a mean"),
        ("median", "a median is taken in place of a mean"),
    ],
    "sum": [("mean", "a mean is taken in place of a sum")],
    "var": [("std", "a standard deviation is taken in place of a variance")],
    "std": [("var", "a variance is taken in place of a standard deviation")],
    "argmin": [("argmax", "the largest entry is chosen in place of the smallest")],
    "argmax": [("argmin", "the smallest entry is chosen in place of the largest")],
    "log": [(name, "the logarithm has another base") for name in ("log10", "log2")],
    "log10": [("log", "the logarithm has another base")],
    "log2": [("log", "the logarithm has another base")],
    "dot": [("multiply", "`*` is used in place of a matrix product")],
}
_REPLACED_OPERATORS: dict[type, list[tuple[ast.operator, str]]] = {
    ast.MatMult: [(ast.Mult(), "`*` is used in place of a matrix product")],
    ast.Add: [(ast.Sub(), "a term has the wrong sign")],
    ast.Sub: [(ast.Add(), "a term has the wrong sign")],
    ast.Div: [(ast.FloorDiv(), "a division is truncated to an integer"), (ast.Mult(), _DIVISOR_MULTIPLIES)],
}


@functools.lru_cache(256)
def list_edited_forms(form: Form) -> list[Form]:
    """Return a form of kind `unlisted` for each edit of `form`. Its name describes the error."""
    edits = list_edited_functions(form.function)
    return [Form("unlisted", description, _guard_function(function)) for description, function in edits]


def list_edited_functions(function: Function, depth: int = MAX_CALL_DEPTH) -> list[tuple[str, Function]]:
    """Return copies of `function` with one edit each, after a clause that describes the error.

    The edit may be in a function that `function` calls, if that is the author's and not a library's.
    """
    definition = _parse_definition(function)
    if definition is None:
        return []
    namespace = {
        **function.__globals__,
        **inspect.getclosurevars(function).nonlocals,
        _BROADCAST: _subtract_outer,
    }
    edited = []
    for index, node in enumerate(ast.walk(definition)):
        for description, replacement in iterate_node_edits(node):
            if description == _DIVISOR_MULTIPLIES:
                continue  # It can square an array size, and edited steps run outside the sandbox.
            tree = copy.deepcopy(definition)
            target = list(ast.walk(tree))[index]
            edited.append(
                (
                    description,
                    _compile_function(_Replacer(target, replacement).visit(tree), function, namespace),
                )
            )
    for name, attribute, callee in _find_callees(definition, namespace) if depth > 1 else ():
        for description, edited_callee in list_edited_functions(callee, depth - 1):
            owner = (
                SimpleNamespace({**vars(namespace[name]), attribute: edited_callee}) if attribute else None
            )
            edited.append(
                (
                    description,
                    _compile_function(definition, function, namespace | {name: owner or edited_callee}),
                )
            )
    return edited[:MAX_EDITS]


def _parse_definition(function: Function) -> ast.FunctionDef | None:
    """Return the source of `function` without decorators, defaults and annotations, if it may be edited."""
    if not isinstance(function, FunctionType) or function.__module__.partition(".")[0] in _LIBRARIES:
        return None
    try:
        definition = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    except OSError, SyntaxError:
        return None
    if not isinstance(definition, ast.FunctionDef) or definition.name != function.__code__.co_name:
        return None
    # An edit could keep a loop or a recursion from ending.
    if (
        any(isinstance(node, ast.While) for node in ast.walk(definition))
        or definition.name in function.__code__.co_names
    ):
        return None
    definition.decorator_list, definition.returns, arguments = [], None, definition.args
    arguments.defaults, arguments.kw_defaults = [], [None] * len(arguments.kwonlyargs)
    for argument in (child for child in ast.walk(arguments) if isinstance(child, ast.arg)):
        argument.annotation = None
    return definition


def _compile_function(definition: ast.FunctionDef, original: Function, namespace: dict[str, Any]) -> Function:
    module = ast.fix_missing_locations(ast.Module([definition], []))
    defined: dict[str, Any] = {}
    exec(compile(module, "<edited reference>", "exec"), namespace, defined)
    function: Function = defined[definition.name]
    function.__defaults__, function.__kwdefaults__ = original.__defaults__, original.__kwdefaults__
    return function


def _find_callees(
    definition: ast.FunctionDef, namespace: dict[str, Any]
) -> Iterator[tuple[str, str, Function]]:
    """Yield the global name, the attribute of it or "", and the function, for each distinct callee."""
    callees = (ast.unparse(node.func) for node in ast.walk(definition) if isinstance(node, ast.Call))
    for name, _, attribute in (callee.partition(".") for callee in dict.fromkeys(callees)):
        value = namespace.get(name)
        if attribute:
            value = vars(value).get(attribute) if isinstance(value, ModuleType) else None
        if isinstance(value, (Step, FunctionType)):
            yield name, attribute, value.forms[0].function if isinstance(value, Step) else value


class _Replacer(ast.NodeTransformer):
    def __init__(self, target: ast.AST, replacement: ast.AST) -> None:
        self._target, self._replacement = target, replacement

    def visit(self, node: ast.AST) -> Any:
        return self._replacement if node is self._target else self.generic_visit(node)


def iterate_node_edits(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    """Yield each replacement of `node`, after a clause that describes the error."""
    match node:
        case ast.BinOp():
            yield from _edit_operation(node)
        case ast.Call():
            yield from _edit_call(node)
        case ast.UnaryOp(ast.USub(), operand):
            yield "a minus sign is missing", operand
        case ast.Attribute(value, "T"):
            yield "a transpose is missing", value
        case ast.keyword("axis", ast.Constant(0 | 1 as axis)):
            yield "the other axis is used", ast.keyword("axis", ast.Constant(1 - axis))
        case ast.Slice(lower, upper, stride):
            slices = [ast.Slice(shifted, upper, stride) for shifted in _shift_by_one(lower)]
            slices += [ast.Slice(lower, shifted, stride) for shifted in _shift_by_one(upper)]
            yield from (("an index is off by one", shifted) for shifted in slices)


def _edit_operation(node: ast.BinOp) -> Iterator[tuple[str, ast.AST]]:
    for operator, description in _REPLACED_OPERATORS.get(type(node.op), []):
        yield description, ast.BinOp(node.left, operator, node.right)
    match node:
        case ast.BinOp(left, ast.Sub(), right):
            call = ast.Call(ast.Name(_BROADCAST, ast.Load()), [left, right], [])
            yield "broadcasting turns a column (n, 1) minus a vector (n,) into an (n, n) matrix", call
            yield "a subtracted term is missing", left
        case ast.BinOp(left, ast.Add(), right):
            yield from (("an added term is missing", term) for term in (left, right))
        case ast.BinOp(left, ast.Div(), right):
            yield "a division is missing", left
            for divisor in _shift_by_one(right):
                yield "a divisor is off by one", ast.BinOp(left, ast.Div(), divisor)
        case ast.BinOp(left, ast.Pow(), ast.Constant(2)):
            yield "a square is missing", left
            yield "an absolute value is taken in place of a square", _make_call("abs", left)
        case ast.BinOp(left, ast.Pow(), ast.Constant(0.5)):
            yield "a square root is missing", left


def _edit_call(node: ast.Call) -> Iterator[tuple[str, ast.AST]]:
    name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
    if isinstance(node.func, ast.Attribute):
        for other_name, description in _REPLACED_FUNCTIONS.get(name, []):
            yield description, copy.replace(node, func=copy.replace(node.func, attr=other_name))
    if name in ("sqrt", "abs") and len(node.args) == 1:
        yield f"{'a square root' if name == 'sqrt' else 'an absolute value'} is missing", node.args[0]
    if name in ("var", "std", "cov"):
        keywords = [keyword for keyword in node.keywords if keyword.arg != "ddof"]
        for ddof in (0, 1):
            edited = copy.replace(node, keywords=[*keywords, ast.keyword("ddof", ast.Constant(ddof))])
            yield "the divisors n and n - 1 are confused", edited
    if name in ("range", "arange") and node.args:
        stop_index = min(len(node.args) - 1, 1)
        for stop in _shift_by_one(node.args[stop_index]):
            arguments = [*node.args[:stop_index], stop, *node.args[stop_index + 1 :]]
            yield "a range is off by one", copy.replace(node, args=arguments)


def _shift_by_one(node: ast.expr | None) -> list[ast.expr]:
    return [ast.BinOp(node, operator, ast.Constant(1)) for operator in (ast.Add(), ast.Sub())] if node else []


def _make_call(name: str, argument: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), [argument], [])


def _subtract_outer(left: Any, right: Any) -> Any:
    if np.shape(left) != np.shape(right) or np.ndim(left) != 1 or len(left) > MAX_BROADCAST_LENGTH:
        raise ValueError(f"shapes {np.shape(left)} and {np.shape(right)} do not broadcast to a square matrix")
    return np.subtract.outer(left, right)


def _guard_function(function: Function) -> Function:
    """Return a wrapper of the edited `function` that gives None where the edit makes it invalid."""

    @functools.wraps(function)
    def call_guarded(**arguments: Any) -> Any:
        try:
            result = function(**arguments)
            result = next(result, None) if inspect.isgenerator(result) else result
        except Exception:  # That includes MemoryError, at the grading process's memory limit.
            return None
        parts = result if isinstance(result, (tuple, list)) else [result]
        # Results are cached, so oversized ones would exhaust memory later, outside this guard.
        return result if sum(getattr(part, "nbytes", 0) for part in parts) <= MAX_RESULT_BYTES else None

    return call_guarded
