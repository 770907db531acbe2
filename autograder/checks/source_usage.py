"""Finds the constructs and library names that a program, or one function of it, uses. Nothing is run."""

import ast
import builtins
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

lazy from IPython.core.inputtransformer2 import TransformerManager

from autograder.guest.recorder.notebook import parse_notebook

MAX_SOURCE_BYTES = 1_000_000
_NODE_CONSTRUCTS: dict[type, tuple[str, ...]] = {
    ast.For: ("for", "loop"),
    ast.AsyncFor: ("for", "loop"),
    ast.While: ("while", "loop"),
    ast.comprehension: ("comprehension", "loop"),
    ast.Lambda: ("lambda",),
    ast.If: ("if",),
    ast.IfExp: ("if",),
    ast.Try: ("try",),
    ast.ClassDef: ("class",),
    ast.Global: ("global",),
    ast.Yield: ("yield",),
    ast.YieldFrom: ("yield",),
    ast.MatMult: ("@",),
    ast.Pow: ("**",),
}
_HIDDEN_LOOPS = ("map", "numpy.vectorize", "numpy.frompyfunc", "numpy.apply_along_axis", "functools.reduce")
_DYNAMIC_NAMES = {"eval", "exec", "__import__", "globals", "vars", "importlib.import_module", "sys.modules"}
_USUAL_ALIASES = {"np": "numpy", "sp": "scipy", "pd": "pandas", "plt": "matplotlib.pyplot", "pylab": "numpy"}
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_BODY_MAGICS = ("%%time", "%%capture", "%%prun")


class UnreadableSource(ValueError):
    """A file cannot be parsed. The message completes a sentence for the student."""


class Use(NamedTuple):
    file: str
    line: int
    is_certain: bool = True


@dataclass
class Usage:
    uses: dict[str, Use] = field(default_factory=dict)
    """The first use of each construct, dotted name and `.attribute`."""
    dynamic_use: Use | None = None
    """Where the code looks up a name that is known only when it runs."""

    def find_construct(self, construct: str) -> Use | None:
        """Return a use of `construct` or, for a dotted name, of anything inside it."""
        root, dot, rest = construct.partition(".")
        name = _USUAL_ALIASES.get(root, root) + dot + rest
        for used, use in self.uses.items():
            if used == name or used.startswith(f"{name}."):
                return use
        # A library often exports one function under several paths.
        package, last = name.partition(".")[0], name.rpartition(".")[2]
        similar = [used for used in self.uses if used.startswith(f"{package}.") and used.endswith(f".{last}")]
        candidates = _HIDDEN_LOOPS if construct == "loop" else similar if package else ()
        return next(
            (self.uses[used]._replace(is_certain=False) for used in candidates if used in self.uses), None
        )


@dataclass
class _Module:
    path: str
    statements: list[ast.stmt]
    aliases: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The dotted names for which each name may stand. `*` has the modules of star imports."""
    bindings: dict[str, list[ast.AST]] = field(default_factory=lambda: defaultdict(list))
    """The definitions and assigned expressions of each global name."""


def find_usage(files: Mapping[str, bytes], programs: Sequence[str], function: str | None) -> Usage | None:
    """Return what `function` of `programs` uses, or all their code if it is None. Return None for no code."""
    finder = _UsageFinder(files)
    modules = [finder.load_module(path) for path in programs]
    roots: list[tuple[_Module, ast.AST]]
    if function is None:
        roots = [(module, node) for module in modules for node in module.statements]
    else:
        roots = [root for module in modules for root in finder.find_definitions(module, function)]
    if all(_is_stub(node) for _, node in roots):
        return None
    try:
        for module, node in roots:
            finder.visit_definition(module, node, ())
    except RecursionError:
        raise UnreadableSource("its code is nested too deeply") from None
    return finder.usage


def _is_stub(node: ast.AST) -> bool:
    match node:
        case ast.FunctionDef(body=body) | ast.ClassDef(body=body):
            return all(map(_is_stub, body))
        case (
            ast.Expr(ast.Constant())
            | ast.Return(None | ast.Constant())
            | ast.Assign(value=ast.Constant(builtins.Ellipsis))
        ):
            return True
    return isinstance(node, (ast.Pass, ast.Raise, ast.Import, ast.ImportFrom))


def _parse_statements(path: str, content: bytes) -> list[ast.stmt]:
    """Return the statements of a script or a notebook, with the line numbers that runs report."""
    try:
        with warnings.catch_warnings(action="ignore"):
            if not content.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"{"):
                return _parse_code(path, content, 1)
            statements = []
            for cell in parse_notebook(content).cells:
                source = f"#{cell.source}" if cell.source.startswith(_BODY_MAGICS) else cell.source
                blank_line_count = len(source) - len(source.lstrip("\n"))
                code = TransformerManager().transform_cell(source[: MAX_SOURCE_BYTES + 1])  # type: ignore[no-untyped-call]
                statements += _parse_code(path, code, cell.first_line + blank_line_count)
            return statements
    except UnreadableSource:
        raise
    except Exception as error:
        raise UnreadableSource(f"{path} is not valid Python") from error


def _parse_code(path: str, code: str | bytes, first_line: int) -> list[ast.stmt]:
    if len(code) > MAX_SOURCE_BYTES:
        raise UnreadableSource(f"{path} has more than {MAX_SOURCE_BYTES:,} bytes of code")
    return ast.increment_lineno(ast.parse(code), first_line - 1).body


def _walk_global_scope(statements: Sequence[ast.AST]) -> Iterator[ast.AST]:
    for statement in statements:
        yield statement
        if not isinstance(statement, _DEFINITIONS):
            children = ast.iter_child_nodes(statement)
            yield from _walk_global_scope([child for child in children if not isinstance(child, ast.expr)])


def _find_local_names(node: ast.AST) -> set[str]:
    if not isinstance(node, (*_DEFINITIONS, ast.Lambda)):
        return set()
    nodes = list(ast.walk(node))
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return stored | {n.arg for n in nodes if isinstance(n, ast.arg)}


class _UsageFinder:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.usage = Usage()
        self._files = files
        self._helper_paths = {PurePosixPath(path).stem: path for path in files if path.endswith(".py")}
        self._modules: dict[str, _Module] = {}
        self._visited: set[ast.AST] = set()

    def load_module(self, path: str) -> _Module:
        if path in self._modules:
            return self._modules[path]
        module = self._modules[path] = _Module(path, _parse_statements(path, self._files[path]))
        for node in (node for statement in module.statements for node in ast.walk(statement)):
            match node:
                case ast.Import(names):
                    for alias in names:
                        root = alias.name.partition(".")[0]
                        module.aliases[alias.asname or root].add(alias.name if alias.asname else root)
                case ast.ImportFrom(str() as source, names):
                    for alias in names:
                        target = source if alias.name == "*" else f"{source}.{alias.name}"
                        module.aliases[alias.asname or alias.name].add(target)
                case ast.Assign([ast.Name(name)], ast.Name() | ast.Attribute() as value):
                    module.aliases[name] |= self._resolve_imported_names(module, value)
        for node in _walk_global_scope(module.statements):
            match node:
                case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                    # A later definition at the top level replaces an earlier attempt.
                    earlier = [] if node in module.statements else module.bindings[name]
                    module.bindings[name] = [*earlier, node]
                case ast.Assign([ast.Name(name)], expression):
                    module.bindings[name].append(expression)
        return module

    def find_definitions(self, module: _Module, name: str) -> list[tuple[_Module, ast.AST]]:
        """Return the code that the global `name` of `module` stands for, there or in a submitted helper."""
        found = [(module, node) for node in module.bindings.get(name, ())]
        for dotted_name in sorted(self._resolve_names(module, ast.Name(name))):
            found += self._find_helper_definitions(dotted_name)
        if not found and module.aliases.get(name):  # It is imported from a library.
            return [(module, ast.Name(name, lineno=0, col_offset=0))]
        return found

    def _find_helper_definitions(self, dotted_name: str) -> list[tuple[_Module, ast.AST]]:
        *_, stem, name = "", *dotted_name.split(".")
        if stem not in self._helper_paths:
            return []
        helper = self.load_module(self._helper_paths[stem])
        for target in sorted(helper.aliases.get(name, ())):
            self.usage.uses.setdefault(target, Use(helper.path, 0))
        return [(helper, node) for node in helper.bindings.get(name, ())]

    def _resolve_imported_names(self, module: _Module, node: ast.expr) -> set[str]:
        """Like `_resolve_names`, but only if `node` starts with an imported name."""
        root = next(child for child in reversed(list(ast.walk(node))) if isinstance(child, ast.expr))
        is_imported = isinstance(root, ast.Name) and module.aliases.get(root.id)
        return self._resolve_names(module, node) if is_imported else set()

    def _resolve_names(self, module: _Module, node: ast.AST) -> set[str]:
        """Return the dotted names for which the expression `node` may stand."""
        match node:
            case ast.Name(name) if module.aliases.get(name):
                return module.aliases[name]
            case ast.Name(name) if name not in module.bindings:
                sources = {_USUAL_ALIASES.get(source, source) for source in module.aliases.get("*", ())}
                return {_USUAL_ALIASES.get(name, name), *(f"{source}.{name}" for source in sources)}
            case ast.Attribute(value, name) | ast.Call(
                ast.Name("getattr"), [value, ast.Constant(str(name)), *_]
            ):
                return {f"{base}.{name}" for base in self._resolve_names(module, value)}
        return set()

    def visit_definition(self, module: _Module, root: ast.AST, callers: tuple[ast.AST, ...]) -> None:
        """Record the uses in `root`, and in the submitted code that it refers to."""
        if root in self._visited:
            return
        self._visited.add(root)
        local_names, line = _find_local_names(root), 0
        for node in ast.walk(root):
            line = getattr(node, "lineno", line)
            use = Use(module.path, line)
            constructs = [*_NODE_CONSTRUCTS.get(type(node), ())]
            is_local = (
                isinstance(node, ast.Name) and node.id in local_names and not module.aliases.get(node.id)
            )
            if isinstance(node, ast.Attribute):
                constructs.append(f".{node.attr}")
            if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)) and _calls_itself(node):
                constructs.append("recursion")
            if not is_local and not isinstance(getattr(node, "ctx", None), ast.Store):
                constructs += self._follow_reference(module, node, (*callers, root), use)
            for construct in constructs:
                self.usage.uses.setdefault(construct, use)

    def _follow_reference(
        self, module: _Module, node: ast.AST, callers: tuple[ast.AST, ...], use: Use
    ) -> list[str]:
        """Visit the submitted code that `node` refers to, and return the names that `node` uses."""
        names = sorted(self._resolve_names(module, node))
        is_dynamic = (
            isinstance(node, ast.Call) and self._resolve_names(module, node.func) == {"getattr"} and not names
        )
        if is_dynamic or _DYNAMIC_NAMES.intersection(names) or getattr(node, "attr", "") == "__dict__":
            self.usage.dynamic_use = self.usage.dynamic_use or use
        targets = [target for name in names for target in self._find_helper_definitions(name)]
        if isinstance(node, ast.Name) and node.id in module.bindings:
            names += [] if hasattr(builtins, node.id) else [node.id]
            targets += [(module, target) for target in module.bindings[node.id]]
        for target_module, target in targets:
            if target in callers[:-1] and isinstance(target, ast.FunctionDef):
                names.append("recursion")
            self.visit_definition(target_module, target, callers)
        return names


def _calls_itself(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    for node in ast.walk(function):
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(ast.Name("self"), name)) if name == function.name:
                return True
    return False
