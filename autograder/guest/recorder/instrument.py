"""Rewrites a syntax tree so that the values that it computes pass through the recording hooks.

Each loop body, function body and lambda is compiled twice, instrumented and uninstrumented. After
`hooks.RECORDED_ITERATIONS` executions it switches to the uninstrumented copy, so a hot loop costs one
test per iteration. docs/contributor/instrumentation.md gives the reasons and the limits.
"""

import ast
import contextlib
import copy
from collections.abc import Callable, Iterator
from typing import Any

from autograder.guest.recorder import hooks, original_code
from autograder.guest.recorder.expressions import COPY, OPERATION, describe_expression, get_callee_name
from autograder.guest.records import Expression

# Annotations and type parameters can be read back as text, and patterns cannot contain calls.
_UNINSTRUMENTED_FIELDS = {
    "annotation", "returns", "decorator_list", "bases", "type_params", "pattern", "ctx",
}  # fmt: skip
_JIT_DECORATOR_KEYWORDS = ("jit", "numba", "vectorize")
_OUTPUT_FUNCTIONS = {"print", "pprint", "format", "display", "write", "info", "debug", "warning", "round"}
_OUTPUT_FUNCTIONS |= {"str", "tabulate", "to_string", "writerow", "array2string", "around"}
_ORDERING_FUNCTIONS = {"min", "max", "argmin", "argmax", "nanargmin", "nanargmax", "amin", "idxmin", "idxmax"}
_ORDERING_FUNCTIONS |= {"sorted", "sort", "argsort", "sort_values", "nsmallest", "nlargest", "lexsort"}
_SCOPE_STATEMENTS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_BLOCK_FIELDS = ("body", "orelse", "finalbody", "handlers", "cases")
_NON_NUMERIC_NODES = (ast.JoinedStr, ast.Starred, ast.GeneratorExp, ast.Slice)


def instrument_tree[Node: ast.AST](tree: Node, file: str) -> Node:
    """Return an instrumented copy of `tree`, whose records name `file`. `tree` is not modified."""
    original_code.register_tree(tree, file)
    return _Instrumenter(file).copy_node(tree)


class _Instrumenter:
    """Builds new nodes and never mutates its input, which the uninstrumented copies share."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.is_conditional = False
        """Whether the current node is in a loop or a branch, so that the data may decide if it runs."""

    @contextlib.contextmanager
    def enter_branch(self) -> Iterator[None]:
        was_conditional, self.is_conditional = self.is_conditional, True
        yield
        self.is_conditional = was_conditional

    def copy_node[Node: ast.AST](self, node: Node, **overrides: Any) -> Node:
        """Copy `node`, taking fields from `overrides` and instrumenting the others."""
        for field, child in ast.iter_fields(node):
            if field not in overrides:
                overrides[field] = child if field in _UNINSTRUMENTED_FIELDS else self.visit_field(child)
        return ast.copy_location(type(node)(**overrides), node)

    def visit_field(self, node: Any) -> Any:
        """Instrument the field value `node`. A statement may become a list of statements."""
        if isinstance(node, list):
            results = map(self.visit_field, node)
            return [new for result in results for new in (result if isinstance(result, list) else [result])]
        if not isinstance(node, ast.AST) or not node._fields:
            return node
        if isinstance(node, (ast.Name, ast.Constant, ast.TypeAlias)):
            return node
        visit: Callable[[Any], Any] = getattr(self, f"visit_{type(node).__name__}", self.copy_node)
        return visit(node)

    def wrap_in_record_call(
        self, node: ast.expr, original: ast.expr, role: str, name: str = "", call: str = ""
    ) -> ast.expr:
        """Wrap `node`, the instrumented copy of `original`, in the record hook, at a new site."""
        is_selected = self.is_conditional and role in ("assigned", "returned")
        expression = describe_expression(original, is_selected)
        site = hooks.add_site((self.file, node.lineno, role, name, call), expression)
        return _make_hook_call(hooks.RECORD, node, site, node)

    def instrument_value(self, node: ast.expr, role: str, name: str = "", call: str = "") -> ast.expr:
        """Instrument `node` so that its value is recorded once, with `role`, `name` and `call`."""
        if isinstance(node, _NON_NUMERIC_NODES) or isinstance(
            getattr(node, "value", 0), (str, bool, type(None))
        ):
            return self.visit_field(node)  # type: ignore[no-any-return]
        if isinstance(node, ast.Call):
            return self.wrap_in_record_call(
                self.instrument_arguments(node), node, role, name, call or get_callee_name(node)
            )
        if isinstance(node, ast.BinOp):
            return self.wrap_in_record_call(self.instrument_operands(node, True), node, role, name, call)
        inner = self.copy_node(node) if isinstance(node, ast.Subscript) else self.visit_field(node)
        return self.wrap_in_record_call(inner, node, role, name or _get_label(node), call)

    def visit_Call(self, node: ast.Call | ast.BinOp) -> ast.expr:
        return self.instrument_value(node, "computed")

    visit_BinOp = visit_Call

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        return (
            self.instrument_value(node, "picked") if isinstance(node.ctx, ast.Load) else self.copy_node(node)
        )

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.expr:
        return self.copy_node(node, value=self.instrument_value(node.value, "shown"))

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        if not isinstance(node.ops[0], (ast.Lt, ast.LtE, ast.Gt, ast.GtE)):
            return self.copy_node(node)
        left, *others = (self.instrument_value(side, "compared") for side in [node.left, *node.comparators])
        return self.copy_node(node, left=left, comparators=others)

    def instrument_arguments(self, node: ast.Call) -> ast.expr:
        callee = get_callee_name(node)
        role = (
            "shown"
            if callee in _OUTPUT_FUNCTIONS
            else "compared"
            if callee in _ORDERING_FUNCTIONS
            else "argument"
        )
        if isinstance(node.func, ast.Attribute) and role != "argument":
            function = self.copy_node(
                node.func, value=self.instrument_value(node.func.value, role, call=callee)
            )
        else:
            function = self.visit_field(node.func)
        arguments = [self.instrument_value(argument, role, call=callee) for argument in node.args]
        keywords = [
            self.copy_node(k, value=self.instrument_value(k.value, "argument", k.arg or "", callee))
            for k in node.keywords
        ]
        return self.copy_node(node, func=function, args=arguments, keywords=keywords)

    def instrument_operands(self, node: ast.BinOp, is_outermost: bool) -> ast.expr:
        if isinstance(node.op, ast.Mod) and isinstance(node.left, ast.Constant):
            return self.copy_node(node, right=self.instrument_value(node.right, "shown"))

        def instrument_operand(side: ast.expr) -> Any:
            if not isinstance(side, ast.BinOp):
                return self.visit_field(side)
            inner = self.instrument_operands(side, False)
            is_term = is_outermost and isinstance(node.op, (ast.Add, ast.Sub))
            return (
                self.wrap_in_record_call(inner, side, "computed")
                if is_term or isinstance(side.op, ast.MatMult)
                else inner
            )

        return self.copy_node(node, left=instrument_operand(node.left), right=instrument_operand(node.right))

    def visit_Assign(self, node: ast.Assign | ast.AnnAssign) -> list[ast.stmt]:
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        if node.value is None:
            return [node]
        if isinstance(target, (ast.Tuple, ast.List)):
            expression = describe_expression(node.value, self.is_conditional)
            return [self.copy_node(node), *self.make_snapshot(node, expression, *target.elts)]
        assign = self.copy_node(node, value=self.instrument_value(node.value, "assigned", _get_label(target)))
        return (
            [assign, *self.make_snapshot(node, COPY, target)]
            if isinstance(target, ast.Subscript)
            else [assign]
        )

    visit_AnnAssign = visit_Assign

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        expression = describe_expression(ast.BinOp(node.target, node.op, node.value), self.is_conditional)
        return [self.copy_node(node), *self.make_snapshot(node, expression, node.target)]

    def visit_Expr(self, node: ast.Expr) -> list[ast.stmt]:
        call = node.value
        if not isinstance(call, ast.Call):
            return [self.copy_node(node)]
        # A call statement may mutate its receiver (sort) or its first argument (shuffle).
        mutated = [call.func.value] if isinstance(call.func, ast.Attribute) else []
        mutated += call.args[:1] if get_callee_name(call) in ("shuffle", "fill_diagonal") else []
        if get_callee_name(call) == "append":
            mutated = []
        return [
            self.copy_node(node, value=self.instrument_arguments(call)),
            *self.make_snapshot(node, COPY, *mutated),
        ]

    def make_snapshot(self, node: ast.stmt, expression: Expression, *targets: ast.expr) -> list[ast.stmt]:
        """Return the statements that record the root variables of `targets`, which `expression` has set."""
        names = tuple(dict.fromkeys(filter(None, map(_get_root_name, targets))))
        if not names:
            return []
        site = hooks.add_site((self.file, node.lineno, "assigned", "", ""), expression)
        return [ast.copy_location(ast.Expr(_make_hook_call(hooks.SNAPSHOT, node, site, names)), node)]

    def visit_Return(self, node: ast.Return) -> ast.stmt:
        return self.copy_node(node, value=node.value and self.instrument_value(node.value, "returned"))

    def visit_For(self, node: ast.For | ast.While) -> list[ast.stmt]:
        # The test of a `while` runs in every iteration, so it is not instrumented.
        overrides = {"test": node.test} if isinstance(node, ast.While) else {}
        with self.enter_branch():
            loop = self.copy_node(node, body=[self.instrument_body(node.body)], **overrides)
        return [loop, *self.make_snapshot(node, OPERATION, *_find_modified_targets(node))]

    visit_While = visit_For

    def visit_If(self, node: ast.If) -> ast.stmt:
        match node.test:
            case ast.Compare(ast.Name("__name__")):
                return self.copy_node(node)
        with self.enter_branch():
            return self.copy_node(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
        decorators = " ".join(map(ast.unparse, node.decorator_list))
        if any(keyword in decorators for keyword in _JIT_DECORATOR_KEYWORDS):
            return node
        return self.copy_node(node, body=[*_get_docstring_statements(node), self.instrument_body(node.body)])

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.stmt:
        # Without the declaration, hooks are looked up in the namespace that a metaclass may supply.
        declaration = ast.copy_location(ast.Global(list(hooks.HOOK_NAMES)), node.body[0])
        docstring = _get_docstring_statements(node)
        return self.copy_node(
            node, body=[*docstring, declaration, *self.visit_field(node.body[len(docstring) :])]
        )

    def instrument_body(self, body: list[ast.stmt]) -> ast.stmt:
        """Return a statement that runs `body`, instrumented until its counter reaches zero."""
        instrumented = self.visit_field(body)
        # A declaration holds for its whole scope, and repeating it after the name's use is a syntax error.
        uninstrumented = [_remove_declarations(statement) for statement in body]
        return ast.copy_location(ast.If(_make_counter_test(body[0]), instrumented, uninstrumented), body[0])

    def instrument_repeated(self, node: ast.expr) -> ast.expr:
        """Return an expression that evaluates `node`, instrumented until its counter reaches zero."""
        if isinstance(node, ast.Starred):
            return self.copy_node(node, value=self.instrument_repeated(node.value))
        if not any(isinstance(inner, (ast.Call, ast.MatMult, ast.JoinedStr)) for inner in ast.walk(node)):
            return node
        return ast.copy_location(ast.IfExp(_make_counter_test(node), self.visit_field(node), node), node)

    def visit_Lambda(self, node: ast.Lambda) -> ast.expr:
        return self.copy_node(node, body=self.instrument_repeated(node.body))

    def visit_ListComp(self, node: ast.ListComp | ast.GeneratorExp | ast.SetComp) -> ast.expr:
        return self.copy_node(
            node, elt=self.instrument_repeated(node.elt), generators=self.instrument_clauses(node.generators)
        )

    visit_GeneratorExp = visit_SetComp = visit_ListComp

    def visit_DictComp(self, node: ast.DictComp) -> ast.expr:
        # `{**mapping for ...}` has no value.
        value = node.value and self.instrument_repeated(node.value)
        return self.copy_node(
            node, key=node.key, value=value, generators=self.instrument_clauses(node.generators)
        )

    def instrument_clauses(self, clauses: list[ast.comprehension]) -> list[ast.comprehension]:
        return [
            ast.comprehension(c.target, self.instrument_repeated(c.iter), c.ifs, c.is_async) for c in clauses
        ]


def _make_hook_call(name: str, location: ast.AST, *arguments: Any) -> ast.expr:
    """Build a call of the hook `name`, positioned at `location`. `arguments` are nodes or constants."""
    nodes = [
        argument if isinstance(argument, ast.expr) else ast.copy_location(ast.Constant(argument), location)
        for argument in arguments
    ]
    function = ast.copy_location(ast.Name(name, ast.Load()), location)
    return ast.copy_location(ast.Call(function, nodes, []), location)


def _make_counter_test(location: ast.AST) -> ast.expr:
    """Build `counters[index] and decrement(index)` for a new counter, positioned at `location`."""
    index = hooks.add_counter()
    remaining = ast.Subscript(ast.Name(hooks.COUNTERS, ast.Load()), ast.Constant(index), ast.Load())
    test = ast.BoolOp(ast.And(), [remaining, _make_hook_call(hooks.DECREMENT, location, index)])
    return ast.fix_missing_locations(ast.copy_location(test, location))


def _get_docstring_statements(node: ast.FunctionDef | ast.ClassDef) -> list[ast.stmt]:
    return node.body[:1] if ast.get_docstring(node, clean=False) is not None else []


def _get_label(node: ast.expr) -> str:
    if isinstance(node, ast.Subscript):
        key = getattr(node.slice, "value", None)
        return _get_label(node.value) + (f"[{key}]" if isinstance(key, str) else "")
    return getattr(node, "attr", None) or getattr(node, "id", None) or ""


def _get_root_name(node: ast.expr) -> str | None:
    while isinstance(node, (ast.Subscript, ast.Attribute, ast.Starred)):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def _find_modified_targets(loop: ast.AST) -> Iterator[ast.expr]:
    for node in ast.walk(loop):
        if isinstance(node, ast.expr) and isinstance(getattr(node, "ctx", None), ast.Store):
            yield node
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            yield node.func.value


def _remove_declarations(node: ast.stmt) -> ast.stmt:
    """Copy `node` with `pass` for each `global` and `nonlocal` statement outside nested scopes."""
    if isinstance(node, (ast.Global, ast.Nonlocal)):
        return ast.copy_location(ast.Pass(), node)
    fields = [field for field in _BLOCK_FIELDS if field in node._fields]
    if not fields or isinstance(node, _SCOPE_STATEMENTS):
        return node
    blocks: dict[str, Any] = {
        field: list(map(_remove_declarations, getattr(node, field))) for field in fields
    }
    return copy.replace(node, **blocks)
