"""Generates terminating programs that nest scopes, loops, declarations and exception handlers."""

import random
from textwrap import indent

_PRELUDE = """
events = []
a, b, c = 1, 2, 3
def trace(value):
    events.append(value)
    return value % 97
"""
_EXPRESSIONS = [
    "trace({0})",
    "({0} + {1}) % 101",
    "({0} * {1} - {0}) % 103",
    "({0} if {1} < {0} <= 50 else {1})",
    "({0} and {1} or trace(7))",
    "[{0}, {1}][trace(1)]",
    "sum(trace(k) + {0} for k in range(2))",
    "max([trace(k) * {0} for k in range(2)])",
    "(lambda k={0}: trace(k + {1}))()",
    "len(f'{{({0}):>3}}')",
    "{{k: abs({0}) for k in 'xy'}}['y']",
]
_SIMPLE_STATEMENTS = ["{name} = {0}", "{name} += {0}", "{name}, _ = {0}, {1}", "trace({name} := {0})"]
_COMPOUND_STATEMENTS = [
    "for _ in range(3):\n{body}\nelse:\n    trace({0})",
    "for _ in range(4):\n{body}\n    if {0} % 3 == 0:\n        break",
    "n{depth} = 0\nwhile (n{depth} := n{depth} + 1) < 3:\n{body}",
    "if {0} % 2:\n{body}\nelse:\n    trace({1})",
    "try:\n{body}\n    trace(1 // ({0} % 2))\nexcept ZeroDivisionError as error:\n"
    "    trace(error.__traceback__.tb_lineno)\nfinally:\n    trace({1})",
    "match {0} % 2:\n  case 0 if {1}:\n{body}\n  case other:\n    trace(other)",
]
_SCOPE_STATEMENTS = [
    "def f{depth}():\n{body}\n    return {0}\ntrace(f{depth}() + f{depth}())",
    "def g{depth}():\n{body}\n    yield {0}\n    yield sorted(locals())\nevents.extend(g{depth}())",
    "async def h{depth}():\n{body}\ntry:\n    h{depth}().send(None)\nexcept StopIteration:\n    pass",
]


def generate_program(seed):
    """Return the program for `seed`. Its list `events` logs values in evaluation order."""
    body = _generate_block(random.Random(seed), 4, None)
    return f"{_PRELUDE}for _ in range(3):\n{indent(body, '    ')}\nevents += a, b, c\n"


def _generate_expression(rng, depth=2):
    if depth == 0 or rng.random() < 0.3:
        return rng.choice(["a", "b", "c", str(rng.randrange(10))])
    return rng.choice(_EXPRESSIONS).format(*(_generate_expression(rng, depth - 1) for _ in range(2)))


def _generate_block(rng, depth, function_locals):
    """Return statements nested at most `depth` deep. `function_locals` is None at module level."""
    statements = []
    for _ in range(rng.randint(1, 2)):
        group = rng.choice([_COMPOUND_STATEMENTS, _SCOPE_STATEMENTS]) if depth else _SIMPLE_STATEMENTS
        group = _SIMPLE_STATEMENTS if rng.random() < 0.2 else group
        body = ""
        if group is _COMPOUND_STATEMENTS:
            body = _generate_block(rng, depth - 1, function_locals)
        elif group is _SCOPE_STATEMENTS:
            body = _generate_function_body(rng, depth - 1, function_locals or set())
        expressions = _generate_expression(rng), _generate_expression(rng)
        fields = {"name": rng.choice("abc"), "depth": depth, "body": indent(body, "    ")}
        statements.append(rng.choice(group).format(*expressions, **fields))
    return "\n".join(statements)


def _generate_function_body(rng, depth, enclosing_locals):
    lines, function_locals = [], set()
    for name in "abc":
        kind = rng.choice(["global", "local", "nonlocal" if name in enclosing_locals else "global"])
        statement = f"{name} = 5" if kind == "local" else f"{kind} {name}"
        lines.append(rng.choice(["{}", "if True:\n    {}", "for _ in range(2):\n    {}"]).format(statement))
        if kind != "global":
            function_locals.add(name)
    return "\n".join([*lines, _generate_block(rng, depth, function_locals)])
