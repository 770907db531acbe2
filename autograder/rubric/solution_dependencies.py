"""Derives from the model solution's code which items build on earlier ones."""

import ast
from collections import defaultdict
from collections.abc import Iterable

from autograder.checks.base import ComparisonCheck
from autograder.rubric.model import Rubric
from autograder.rubric.solution import ModelSolution
from autograder.rubric.source_files import get_loaded_names, iterate_bound_names

_BINDING_STATEMENTS = (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.FunctionDef)


def add_solution_dependencies(rubric: Rubric, solution: ModelSolution) -> Rubric:
    """Return `rubric` with a `follows` entry for each earlier answer that `solution` uses in a later one."""
    reads = _map_read_names(solution.trees.values())
    items, earlier_answers = [], dict[str, str]()
    for item in rubric.items:
        check = item.check
        if isinstance(check, ComparisonCheck) and check.answer in solution.expressions and item.in_code:
            sources = _find_sources(get_loaded_names(ast.parse(f"({check.answer})")), reads)
            follows = {key: () for key, answer in earlier_answers.items() if answer in sources}
            check = check.model_copy(update={"follows": follows | check.follows})
            earlier_answers[item.id] = check.answer
        items.append(item.model_copy(update={"check": check}))
    return rubric.model_copy(update={"items": tuple(items)})


def _map_read_names(trees: Iterable[ast.Module]) -> dict[str, set[str]]:
    """Return, for each name that `trees` assign or define, the names that those statements read."""
    reads: dict[str, set[str]] = defaultdict(set)
    for node in (node for tree in trees for node in ast.walk(tree) if isinstance(node, _BINDING_STATEMENTS)):
        subscripts = (
            x for x in ast.walk(node) if isinstance(x, ast.Subscript) and isinstance(x.ctx, ast.Store)
        )
        updated = (name for subscript in subscripts for name in get_loaded_names(subscript.value))
        for name in {*iterate_bound_names(node), *(() if isinstance(node, ast.FunctionDef) else updated)}:
            reads[name] |= get_loaded_names(node)
    return reads


def _find_sources(names: set[str], reads: dict[str, set[str]]) -> set[str]:
    """Return `names`, and all names from which `reads` leads to them."""
    pending = list(names)
    for name in pending:
        pending += reads.get(name, set()).difference(pending)
    return set(pending)
