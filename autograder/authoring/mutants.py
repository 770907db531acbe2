"""Small incorrect edits of a program, each of which imitates a common error."""

import ast
import copy
import itertools
import random
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from autograder.authoring.code_edits import CodeBlock, CodeEdit, iterate_code_blocks
from autograder.graph.edits import iterate_node_edits
from autograder.rubric.source_files import parse_source

CONSTANT_FACTORS = (2, 1.005)
"""A float is replaced by a clearly different one, and by one that only a tight tolerance can tell apart."""
# A handout leaves the arguments of these functions to the student.
_FREE_CALL = re.compile(
    r"seed|default_rng|RandomState|round|around|figure|(add_)?subplots?|savefig|set_\w+|[xyz]lim|legend|view_init"
)
_FREE_KEYWORDS = {
    "alpha",
    "s",
    "lw",
    "linewidth",
    "ms",
    "markersize",
    "capsize",
    "seed",
    "random_state",
    "label",
}
_INCREMENT = re.compile(r"(?<![\w.])\d+ \+ 1\b")
_SWAPPED_COMPARISONS: dict[type, ast.cmpop] = {
    ast.Lt: ast.Gt(),
    ast.LtE: ast.GtE(),
    ast.Gt: ast.Lt(),
    ast.GtE: ast.LtE(),
    ast.Eq: ast.NotEq(),
    ast.NotEq: ast.Eq(),
}


class Mutant(NamedTuple):
    edit: CodeEdit
    original: str
    mutated: str
    """The expression or statement before and after `edit`, on one line."""


def select_mutants(files: Mapping[str, bytes], count: int, seed: str = "") -> list[Mutant]:
    """Return up to `count` mutants of the code in `files`. They cover as many lines as possible.

    The result depends only on the arguments, and a smaller `count` gives a prefix of it.
    """
    rng = random.Random(seed)
    mutants = [mutant for block in iterate_code_blocks(files) for mutant in _iterate_mutants(block)]
    rng.shuffle(mutants)
    mutants_by_line: dict[str, list[Mutant]] = {}
    for mutant in mutants:
        mutants_by_line.setdefault(mutant.edit.location, []).append(mutant)
    rounds = itertools.zip_longest(*mutants_by_line.values())
    valid = (mutant for round_ in rounds for mutant in round_ if mutant and _is_valid(mutant.edit))
    return list(itertools.islice(valid, count))


def _is_valid(edit: CodeEdit) -> bool:
    text = edit.block.text
    return parse_source(text[: edit.start] + edit.replacement + text[edit.end :]) is not None


def _iterate_mutants(block: CodeBlock) -> Iterator[Mutant]:
    for node, parent in _iterate_mutable_nodes(block.tree, block.tree):
        original = ast.unparse(node)
        replacements = [*(edited for _, edited in iterate_node_edits(node)), *_iterate_program_edits(node)]
        for text in dict.fromkeys(map(ast.unparse, replacements)):
            # `9 + 1` would repeat the mutant that replaces the constant with `10`.
            if text != original and _INCREMENT.findall(text) == _INCREMENT.findall(original):
                needs_parentheses = isinstance(node, ast.expr) and not isinstance(node, ast.Slice)
                edit = CodeEdit(block, *block.get_span(node), f"({text})" if needs_parentheses else text)
                # A bare number does not tell which of those on a line is meant.
                start, end = block.get_span(parent if isinstance(node, ast.Constant) else node)
                mutated = block.text[start : edit.start] + text + block.text[edit.end : end]
                yield Mutant(edit, " ".join(block.text[start:end].split()), " ".join(mutated.split()))


def _iterate_mutable_nodes(node: ast.AST, parent: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Yield `node` and its descendants with their parents, except assertions, seeds and figure styling."""
    match node:
        case ast.Assert() | ast.Raise() | ast.Compare(ast.Name("__name__")):
            return
        case ast.keyword(name) if name in _FREE_KEYWORDS:
            return
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if _FREE_CALL.fullmatch(name):
            # The first argument of `round` is a result.
            for argument in node.args[:1] if name.endswith("round") else ():
                yield from _iterate_mutable_nodes(argument, node)
            return
    yield node, parent
    for child in ast.iter_child_nodes(node):
        yield from _iterate_mutable_nodes(
            child, node if isinstance(node, (ast.expr, ast.keyword, ast.Assign)) else child
        )


def _iterate_program_edits(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the replacements of `node` that apply to a whole program, and not to a single formula."""
    match node:
        case ast.Constant(float() as value) if value:
            yield from (ast.Constant(float(f"{value * factor:.6g}")) for factor in CONSTANT_FACTORS)
        case ast.Constant(value) if type(value) is int:
            yield ast.Constant(value + 1)
        case ast.BinOp(left, ast.Mult(), right):
            yield from (left, right)
        case ast.Compare(left, [operator], operands) if type(operator) in _SWAPPED_COMPARISONS:
            yield ast.Compare(left, [_SWAPPED_COMPARISONS[type(operator)]], operands)
        case ast.AugAssign(op=ast.Add() | ast.Sub() as operator):
            yield copy.replace(node, op=ast.Sub() if isinstance(operator, ast.Add) else ast.Add())
