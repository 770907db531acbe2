"""Builds a class of distinct regression submissions. A student's number decides all their choices."""

import contextlib
import io
import json
import os
import random
import re
import warnings
from collections.abc import Sequence
from pathlib import Path

import jinja2

from autograder.results.output_directory import write_atomically
from benchmarks.speed_parts.bench import ROOT

PROGRAM = "q3/regression.py"
MISTAKES = (
    "rmse",
    "descending-order",
    "best-by-training-mse",
    "wrong-split",
    "last-model-saved",
    "alpha-rescaled",
    "sum-of-squares",
    "wrong-signal",
)
# A repeated choice is a more common one.
_STYLE_CHOICES: dict[str, Sequence[object]] = {
    "structure": ("flat", "flat", "functions", "functions", "class"),
    "generator": ("rng", "np.random"),
    "sampling": ("np.linspace(0, 1, 1000)", "{}.uniform(0, 1, 1000)", "np.sort({}.uniform(0, 1, 1000))"),
    "noise": ("np.sqrt(0.1)", "0.1"),
    "design": ("np.vander(t, d + 1, increasing=True)", "np.column_stack([t**k for k in range(d + 1)])"),
    "solver": (
        *["np.linalg.solve({A}, {b})"] * 3,
        "np.linalg.inv({A}) @ ({b})",
        "np.linalg.pinv({A}) @ ({b})",
        "scipy.linalg.solve({A}, {b})",
    ),
    "digits": (4, 6, 6, 8),
    "size": ("", "figsize=(8, 5)", "figsize=(10, 6)"),
    "scatter": (True, False),
    "degree_axes": ("plot", "semilogy"),
    "alpha_axes": ("plot", "semilogx", "semilogx"),
    "alpha_label": ('"alpha"', r'r"$\alpha$"'),
    "finishing": ((), ("plt.grid(True)",), ("plt.tight_layout()",), ("plt.grid(True)", "plt.tight_layout()")),
    "saving": (
        "",
        "",
        "",
        ", dpi=150",
        ", dpi=150",
        ', bbox_inches="tight"',
        ', dpi=300, bbox_inches="tight"',
    ),
    "closing": ("", "plt.close()", "plt.show()"),
}
_TEMPLATE = jinja2.Template(
    Path(__file__).with_name("regression.py.jinja").read_text(),
    trim_blocks=True,
    undefined=jinja2.StrictUndefined,
)


def get_mistake(number: int) -> str | None:
    """Return the mistake of student `number`. Every third student has one."""
    return None if number % 3 else MISTAKES[(number // 3 - 1) % len(MISTAKES)]


def render_program(number: int, draws_figures: bool = True) -> str:
    rng = random.Random(number)
    style = {name: rng.choice(choices) for name, choices in _STYLE_CHOICES.items()}
    seed = "" if rng.random() < 0.15 else number
    source: str = _TEMPLATE.render(
        style, number=number, seed=seed, mistake=get_mistake(number), draws=draws_figures
    )
    return source


def write_student(directory: Path, number: int, draws_figures: bool = True) -> Path:
    student = directory / f"s{number:04}"
    write_atomically(student / PROGRAM, render_program(number, draws_figures).encode())
    # Without its figures, the program makes the coeff.txt to hand in within milliseconds.
    previous_directory = Path.cwd()
    os.chdir(student / "q3")
    try:
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            exec(render_program(number, draws_figures=False), {"__name__": "__main__"})
    finally:
        os.chdir(previous_directory)
    return student


def write_class(directory: Path, count: int) -> Path:
    for number in range(1, count + 1):
        write_student(directory, number)
    return directory


def add_pdfs(student: Path) -> None:
    """Add three PDFs to the directory `student`, each with a unique trailing comment to defeat caching."""
    for name in ("q1/q1.pdf", "q2/q2.pdf", "q3/q3.pdf"):
        content = (ROOT / "submissions/s001" / name).read_bytes()
        write_atomically(student / name, content + f"% {student.name}\n".encode())


def convert_to_notebook(student: Path) -> None:
    """Replace the script of `student` with a notebook that has one cell per unindented paragraph."""
    script = student / PROGRAM
    sources = re.split(r"\n\n+(?=\S)", script.read_text())
    cells = [make_code_cell(source, f"cell-{index}") for index, source in enumerate(sources)]
    script.with_suffix(".ipynb").write_bytes(make_notebook(cells))
    script.unlink()


def make_code_cell(source: str, name: str, **metadata: object) -> dict[str, object]:
    empty_cell: dict[str, object] = {"cell_type": "code", "execution_count": None, "outputs": []}
    return empty_cell | {"id": name, "source": source, "metadata": metadata}


def make_notebook(cells: Sequence[dict[str, object]]) -> bytes:
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells}).encode()
