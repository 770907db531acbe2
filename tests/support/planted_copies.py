"""Disguised copies of the model-written sample programs."""

import ast
import builtins
import random

from autograder.rubric.contents import read_directory_files
from autograder.similarity.pairs import Work, select_sources
from tests.support.grading import ROOT, make_notebook

DISGUISES = [("renamed",), ("reordered",), ("notebook",), ("renamed", "reordered", "padded", "notebook")]


def read_samples(assignment):
    """Return the files of each sample of `assignment`, and the starter's code."""
    directory = ROOT / "assignments" / assignment
    samples = {path.name: read_directory_files(path) for path in sorted((directory / "samples").iterdir())}
    return samples, select_sources(read_directory_files(directory / "starter"))


def make_work(student, files, unseeded_values=(), wrong_values=()):
    return Work(student, select_sources(files), frozenset(unseeded_values), frozenset(wrong_values))


def parse_program(files):
    """Return all code in `files` as one module, without IPython's commands."""
    lines = "\n".join(select_sources(files).values()).split("\n")
    return ast.parse("\n".join(line for line in lines if not line.startswith(("%", "!"))))


def rename_identifiers(module, rng):
    """Rename the variables, parameters, functions and classes of `module`, and rewrite its strings."""
    nodes = list(ast.walk(module))
    chosen = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    chosen |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    chosen |= {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    new_names = {
        name: f"v{rng.getrandbits(32):x}" for name in sorted(chosen - {"self", "__init__", *dir(builtins)})
    }
    for node in nodes:
        for field in ("id", "arg", "name"):
            if getattr(node, field, None) in new_names:
                setattr(node, field, new_names[getattr(node, field)])
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = node.value.upper()


def shuffle_statements(module, rng):
    for node in ast.walk(module):
        if isinstance(getattr(node, "body", None), list):
            rng.shuffle(node.body)


def plant_copy(files, disguises, seed=0):
    """Return a copy of `files` with `disguises` among `renamed`, `reordered`, `padded` and `notebook`."""
    module, rng = parse_program(files), random.Random(seed)
    if "renamed" in disguises:
        rename_identifiers(module, rng)
    if "padded" in disguises:
        module.body += ast.parse(
            "\n".join(f"unused = {rng.random()} * {n} + {rng.random()}" for n in range(60))
        ).body
    if "reordered" in disguises:
        shuffle_statements(module, rng)
    if "notebook" in disguises:
        return {"mine.ipynb": make_notebook("%matplotlib inline", *map(ast.unparse, module.body)).encode()}
    return {"mine.py": ast.unparse(module).encode()}
