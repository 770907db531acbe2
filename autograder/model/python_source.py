"""Reads Python source without running it."""

import ast
import symtable
import warnings


def parse_python(text: str) -> ast.Module | None:
    """Return the syntax tree of `text`, or None if it is invalid or too deeply nested. Nothing warns."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None


def list_global_symbols(statement: ast.stmt) -> list[symtable.Symbol]:
    """Return the global symbols of the top-level `statement`, and of each scope inside it."""
    return _collect_global_symbols(symtable.symtable(ast.unparse(statement), "<statement>", "exec"))


def _collect_global_symbols(table: symtable.SymbolTable) -> list[symtable.Symbol]:
    nested = (symbol for child in table.get_children() for symbol in _collect_global_symbols(child))
    return [*(symbol for symbol in table.get_symbols() if symbol.is_global()), *nested]
