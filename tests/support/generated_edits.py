"""Seeded edits of a submission, for the three properties that grading must have."""

import ast
import builtins
import itertools
import json
import random
import re

from autograder.authoring.code_edits import CodeEdit, apply_edits, iterate_code_blocks
from autograder.authoring.mutants import select_mutants
from autograder.intake.programs import inspect_sources, select_programs
from autograder.rubric.source_files import get_loaded_names, iterate_bound_names

EXPERIMENTS = (
    """\
darts = extra_np.random.default_rng(11).uniform(-1, 1, (400, 2))
print("estimate of pi:", 4 * extra_np.mean((darts**2).sum(axis=1) < 1))
""",
    """\
toy_grid = extra_np.linspace(0, 3, 40)
toy_values = extra_np.cos(toy_grid) + extra_np.random.default_rng(12).normal(0, 0.2, 40)
toy_line = extra_np.polyfit(toy_grid, toy_values, 2)
print("toy problem:", toy_line, extra_np.mean((extra_np.polyval(toy_line, toy_grid) - toy_values) ** 2))
""",
    """\
import matplotlib.pyplot as extra_plt
toy_figure, toy_axes = extra_plt.subplots()
toy_axes.plot(extra_np.random.default_rng(13).normal(size=50).cumsum())
toy_axes.set_title("A random walk")
extra_plt.show()
extra_plt.close(toy_figure)
""",
    """\
toy_matrix = extra_np.random.default_rng(14).normal(size=(5, 3))
print("toy spectrum:", extra_np.linalg.svd(toy_matrix)[1])
""",
)
PRINTS = (
    'print("Started on 12 March at 09:41")\n',
    'print("elapsed:", 0.4213, "seconds")\n',
    'print("=" * 20, "NumPy", extra_np.__version__)\n',
)
FILE_WRITES = (
    'extra_np.savetxt("scratch.txt", extra_np.arange(6) / 7)\n',
    'extra_np.save("scratch.npy", extra_np.eye(3) / 7)\n',
)
EXTRA_FILES = {
    "notes.txt": b"To do: tidy the plots. The last attempt took 0.73 seconds.\n",
    "timings.csv": b"size,seconds\n10,0.013\n100,0.092\n",
}
_PURE_CALL = re.compile(
    r"(np|numpy|math)\.(?!random|load|save|gen|set|fill|put)[\w.]+|len|range|float|int|abs"
)


def add_mistake(files, seed):
    """Return `files` with one mutant's edit, and a description of it."""
    mutants = select_mutants(files, 1, seed)
    texts = [f"{mutant.edit.location}: `{mutant.mutated}` for `{mutant.original}`" for mutant in mutants]
    return apply_edits(files, [mutant.edit for mutant in mutants]), "".join(texts)


def add_unrelated_work(files, seed):
    """Return `files` with an experiment, a print, a written file and a submitted file, and a description."""
    rng = random.Random(seed)
    programs = select_programs(inspect_sources(files))
    blocks = [block for block in iterate_code_blocks(files) if block.path in programs[:1]]
    snippets = [rng.choice(choices) for choices in (EXPERIMENTS, PRINTS, FILE_WRITES)]
    code, name = f"\nimport numpy as extra_np\n{''.join(snippets)}", rng.choice(sorted(EXTRA_FILES))
    can_prepend = not any("__future__" in block.text or block.text.startswith("%%") for block in blocks[:1])
    is_prepended = can_prepend and rng.random() < 0.5
    if is_prepended:
        files = apply_edits(files, [CodeEdit(block, 0, 0, code) for block in blocks[:1]])
    elif blocks:
        files = {**files, blocks[-1].path: _append_code(files[blocks[-1].path], blocks[-1], code)}
    description = f"{name}, and at the {'start' if is_prepended else 'end'}: {code!r}"
    return {**files, name: EXTRA_FILES[name]}, description


def _append_code(content, last_block, code):
    if last_block.cell_number is None:
        return (last_block.text + code).encode()
    # Code at the end of an existing cell would hide that cell's result.
    notebook = json.loads(content)
    cells = notebook.get("worksheets", [notebook])[-1]["cells"]
    cells.append(
        {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": [], "source": code}
    )
    return json.dumps(notebook).encode()


def refactor_program(files, seed):
    """Return `files` with variables renamed and independent statements swapped, and a description."""
    rng = random.Random(seed)
    swaps = [edit for block in iterate_code_blocks(files) for edit in _iterate_swaps(block, rng)]
    files = apply_edits(files, swaps)
    blocks = list(iterate_code_blocks(files))
    names = sorted(_find_renamable_names(blocks))
    rng.shuffle(names)
    new_names = {name: f"q{index}_" for index, name in enumerate(names)}
    renames = [
        CodeEdit(block, *block.get_span(node), new_names[node.id])
        for block in blocks
        for node in ast.walk(block.tree)
        if isinstance(node, ast.Name) and node.id in new_names
    ]
    return apply_edits(files, renames), f"{len(names)} variables renamed, {len(swaps) // 2} pairs swapped"


def _find_renamable_names(blocks):
    """Return the assigned names that occur only as `ast.Name` nodes, and not as class attributes."""
    assigned, fixed = set(), set(vars(builtins))
    for block in blocks:
        fixed.update(re.findall(r"\w+", " ".join(re.findall(r"(?m)^\s*[%!].*", block.text))))
        if re.search(r"\b(globals|locals|eval|exec)\(|import \*", block.text):
            return set()
        for node in ast.walk(block.tree):
            if isinstance(node, ast.Name):
                assigned.update(iterate_bound_names(node))
            elif isinstance(node, ast.ClassDef):
                fixed.update(
                    [node.name, *(name for child in node.body for name in iterate_bound_names(child))]
                )
            elif not isinstance(node, ast.Constant):
                fields = [getattr(node, field, None) for field in ("name", "asname", "arg", "attr", "rest")]
                fixed.update([*fields, *(node.names if isinstance(node, (ast.Global, ast.Nonlocal)) else [])])
    return {name for name in assigned - fixed if not name.startswith("_")}


def _iterate_swaps(block, rng):
    for body in (getattr(node, "body", None) for node in ast.walk(block.tree)):
        last_swapped = None
        for first, second in itertools.pairwise(body if isinstance(body, list) else []):
            if first is not last_swapped and _are_independent(first, second) and rng.random() < 0.8:
                last_swapped, spans = second, [block.get_span(first), block.get_span(second)]
                for span, (start, end) in zip(spans, reversed(spans), strict=True):
                    yield CodeEdit(block, *span, block.text[start:end])


def _are_independent(first, second):
    if not (_is_pure_assignment(first) and _is_pure_assignment(second)):
        return False
    written = [set(iterate_bound_names(statement)) for statement in (first, second)]
    return not (written[0] & (written[1] | get_loaded_names(second)) or written[1] & get_loaded_names(first))


def _is_pure_assignment(statement):
    if not isinstance(statement, ast.Assign):
        return False
    targets = [node for target in statement.targets for node in ast.walk(target)]
    calls = [node for node in ast.walk(statement) if isinstance(node, ast.Call)]
    return not any(isinstance(node, (ast.Subscript, ast.Attribute)) for node in targets) and all(
        _PURE_CALL.fullmatch(ast.unparse(call.func)) for call in calls
    )
