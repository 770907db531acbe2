"""The Python code of scripts and notebooks, as syntax trees whose line numbers are the recorder's."""

import ast
import re
from collections.abc import Iterator

from autograder.guest.recorder.notebook import parse_notebook
from autograder.intake.programs import is_notebook
from autograder.model.python_source import parse_python
from autograder.tables.decode import decode_text

_MAGIC = re.compile(r"(?m)^([ \t]*)[%!].*")


def parse_source(text: str) -> ast.Module | None:
    """Return the tree of `text` with IPython's magics as `pass`, or None if it is not valid Python."""
    return parse_python(text) or parse_python(_MAGIC.sub(r"\1pass", text))


def parse_program(path: str, content: bytes) -> ast.Module:
    """Return the statements of the script or notebook `content`, without any cell that does not parse."""
    if not is_notebook(path, content):
        return parse_source(decode_text(content)) or ast.Module()
    cells = ((parse_source(cell.source), cell.first_line) for cell in parse_notebook(content).cells)
    trees = [ast.increment_lineno(tree, first_line - 1) for tree, first_line in cells if tree]
    return ast.Module([statement for tree in trees for statement in tree.body])


def iterate_bound_names(node: ast.AST) -> Iterator[str]:
    """Yield each name that `node` assigns, defines or imports in its own scope."""
    match node:
        case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
            yield name
        case ast.alias(name, alias):
            yield alias or name.partition(".")[0]
        case ast.Lambda() | ast.comprehension():
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from iterate_bound_names(child)


def get_loaded_names(node: ast.AST) -> set[str]:
    """Return the names that `node` reads, in any scope."""
    names = (child for child in ast.walk(node) if isinstance(child, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}
