"""Describes where a MATLAB value comes from, as `recorder.expressions` does for Python."""

import zlib
from collections.abc import Set

from autograder.guest.octave import syntax
from autograder.guest.octave.syntax import Token, remove_spaces
from autograder.guest.records import Expression

_ARITHMETIC = {"+", "-", "*", "/", "\\", "^", ".*", "./", ".\\", ".^", "<", ">", "<=", ">=", "==", "~="}
_CONVERSIONS = {"double", "single", "reshape", "transpose", "squeeze", "round"}


def describe_expression(tokens: list[Token], variables: Set[str], is_conditional: bool = False) -> Expression:
    """Return where the value of `tokens` comes from. A name that is not in `variables` is a function."""
    tokens = remove_spaces(tokens)
    names = [name for name in syntax.list_names(tokens) if name != "end"]
    operands = tuple(dict.fromkeys(name for name in names if name in variables))[:16]
    operators = [
        token.text
        for previous, token in zip([None, *tokens], tokens, strict=False)
        if (token.text in _ARITHMETIC and not _is_sign(previous, token, bool(names)))
        or (token.kind == "name" and token.text in names and token.text not in variables)
    ]
    callee = tokens[0].text if tokens and tokens[0].text in set(names) - variables else ""
    has_variable_index = any(t.text in variables and t.depth > tokens[0].depth for t in tokens)
    if _CONVERSIONS.issuperset(operators) and not (has_variable_index and tokens[0].text in operands):
        kind = "selection" if is_conditional else "copy" if operands else "literal"
        return Expression(kind, callee, 0, operands)
    is_call = callee and not any(t.text in _ARITHMETIC and t.depth == tokens[0].depth for t in tokens)
    formula = zlib.crc32(" ".join(operators).encode()) if len(operators) > 1 else 0
    return Expression("call" if is_call else "operation", callee if is_call else "", formula, operands)


def _is_sign(previous: Token | None, token: Token, has_names: bool) -> bool:
    """Return whether `token` is the sign of a constant. In `[1 -2]`, one follows another number."""
    if token.text not in ("+", "-") or has_names:
        return False
    return previous is None or previous.kind == "operator" or token.depth > 0
