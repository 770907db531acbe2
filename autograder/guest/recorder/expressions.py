"""Describes where the value of an expression comes from, by its syntax alone."""

import ast
import zlib

from autograder.guest.records import Expression

COPY = Expression("copy", "", 0, ())
OPERATION = Expression("operation", "", 0, ())
MAX_OPERANDS = 16
# These calls return the numbers that they receive.
_CONVERSIONS = {"array", "asarray", "matrix", "mat", "Series", "DataFrame", "list", "tuple", "copy", "tolist"}
_CONVERSIONS |= {"float", "float64", "complex", "item", "reshape", "ravel", "flatten", "squeeze", "transpose"}
_CONVERSIONS |= {"round", "around"}
_SIZE_ATTRIBUTES = {"shape", "size", "ndim"}
_REFERENCES = (ast.Name, ast.Attribute, ast.Subscript)


def get_callee_name(call: ast.Call) -> str:
    """Return the last name in the function of `call`, or "" if it has none."""
    return getattr(call.func, "attr", None) or getattr(call.func, "id", None) or ""


def describe_expression(node: ast.expr, is_conditional: bool) -> Expression:
    """Return the description of `node`. If it `is_conditional`, control flow may have selected its value."""
    callee = get_callee_name(node) if isinstance(node, ast.Call) else ""
    if not is_conditional and _is_copy(node, allows_variables=False):
        return Expression("literal", callee, 0, ())
    operands, operators = _split_expression(node)
    if _is_copy(node, allows_variables=True):
        return Expression("selection" if is_conditional else "copy", callee, 0, operands)
    formula = zlib.crc32(" ".join(operators).encode()) if len(operators) > 1 else 0
    return Expression("call" if isinstance(node, ast.Call) else "operation", callee, formula, operands)


def _is_copy(node: ast.expr | None, allows_variables: bool) -> bool:
    """Return whether `node` only rearranges constants or, if it `allows_variables`, stored values."""
    parts: list[ast.expr]
    match node:
        case ast.Constant() | ast.UnaryOp(ast.USub() | ast.UAdd(), ast.Constant()) | None:
            return True
        case ast.BinOp(left, ast.Add() | ast.Sub(), ast.Constant(complex())):
            parts = [left]
        case ast.Name():
            return allows_variables
        case ast.Attribute(value, attribute) if attribute not in _SIZE_ATTRIBUTES:
            parts = [value]
        case ast.Subscript(value, index) if _is_copy(index, allows_variables=False):
            parts = [value]
        case ast.Slice(lower, upper, step):
            parts = list(filter(None, [lower, upper, step]))
        case ast.List(elements) | ast.Tuple(elements) | ast.Dict(values=elements):
            parts = elements
        case ast.Call(function, arguments) if get_callee_name(node) in _CONVERSIONS:
            receiver = getattr(function, "value", None)
            # A plain name before the dot may be a module, as in `np.array`.
            is_module_call = receiver is None or (isinstance(receiver, ast.Name) and bool(arguments))
            is_reshaping = get_callee_name(node) in ("reshape", "round", "transpose")
            parts = arguments[:1] if is_module_call and not is_reshaping else [receiver or function]
            parts += arguments[:1] if is_reshaping else []
        case _:
            return False
    return all(_is_copy(part, allows_variables) for part in parts)


def _split_expression(node: ast.expr) -> tuple[tuple[str, ...], list[str]]:
    """Return the variables that `node` reads, and its operators and function names."""
    operands: dict[str, None] = {}
    operators = []
    pending: list[ast.AST] = [node]
    while pending:
        current = pending.pop()
        if isinstance(current, ast.Call):
            operators.append(get_callee_name(current))
            pending += [*current.args, *current.keywords]
            pending += [current.func.value] if isinstance(current.func, ast.Attribute) else []
        elif not isinstance(current, ast.Lambda):
            if isinstance(current, _REFERENCES):
                operands[getattr(current, "id", None) or getattr(current, "attr", "")] = None
            elif isinstance(current, ast.operator):
                operators.append(type(current).__name__)
            pending += ast.iter_child_nodes(current)
    return tuple(filter(None, operands))[:MAX_OPERANDS], operators
