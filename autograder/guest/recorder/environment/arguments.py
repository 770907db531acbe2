"""Detects a script that ends normally, without doing its work, for lack of a command-line argument."""

import ast
import re
from collections.abc import Iterable, Sequence
from types import SimpleNamespace

_EXIT_STATEMENT = re.compile(r"(?:return|raise)\b|(?:\w+\.)?_?(?:exit|quit)\(")
_MESSAGE_STATEMENT = re.compile(r"[\w.]*(?:print|write|usage|help)\w*\(", re.I)


def find_argument_check(source: str, argv: Sequence[str]) -> int | None:
    """Return the line of a check in `source` that rejects the command line `argv`, if there is one."""
    try:
        nodes = ast.walk(ast.parse(source)) if "argv" in source else ()
    except SyntaxError, ValueError, RecursionError:
        return None
    for node in nodes:
        if isinstance(node, ast.If) and _rejects_arguments(node, argv):
            return node.lineno
        if isinstance(node, ast.Try) and any(_is_usage_block(handler.body) for handler in node.handlers):
            indexes = re.findall(r"\bargv\[(\d+)\]", "\n".join(map(ast.unparse, node.body)))
            if any(int(index) >= len(argv) for index in indexes):
                return node.lineno
    return None


def _rejects_arguments(node: ast.If, argv: Sequence[str]) -> bool:
    test = ast.unparse(node.test)
    if "argv" not in test:
        return False
    try:
        names = {"__builtins__": {"len": len}, "argv": argv, "sys": SimpleNamespace(argv=argv)}
        taken, skipped = (node.body, node.orelse) if eval(test, names) else (node.orelse, node.body)
    except Exception:  # The test depends on the program's variables.
        return False
    if taken:
        return _is_usage_block(taken)
    only_sets_options = all(isinstance(statement, ast.Assign) for statement in skipped)
    return not only_sets_options and not _is_usage_block(skipped)


def _is_usage_block(block: Iterable[ast.stmt]) -> bool:
    """Return whether `block` exits, or only prints."""
    statements = [ast.unparse(statement) for statement in block]
    return any(map(_EXIT_STATEMENT.match, statements)) or all(map(_MESSAGE_STATEMENT.match, statements))
