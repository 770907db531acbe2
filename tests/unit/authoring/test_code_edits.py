import contextlib
import io
import json

import pytest

from autograder.authoring.code_edits import apply_edits, iterate_code_blocks
from autograder.authoring.mutants import select_mutants
from tests.support.generated_edits import refactor_program
from tests.support.grading import encode_files, make_notebook

PROGRAM = """\
import numpy as np
rng = np.random.default_rng(7)
size = 5
λ = 0.5; offset = 2
def scale(values, factor=λ):
    scaled = factor * values
    return scaled
x = scale(rng.normal(size=size)) + offset  # a comment
assert len(x) == 5
print(f"mean: {x.mean():.3f}", round(x[1:].sum(), 3))
"""
FILES = encode_files({"work.py": PROGRAM})


def get_output(source):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(source, {})
    return output.getvalue()


def test_each_mutant_is_valid_python_and_changes_one_line():
    mutants = select_mutants(FILES, 1000)
    pairs = {(mutant.original, mutant.mutated) for mutant in mutants}
    assert {
        ("λ = 0.5", "λ = 1.0"),
        ("x.mean()", "x.sum()"),
        ("factor * values", "values"),
        ("offset = 2", "offset = 3"),
    } <= pairs
    for mutant in mutants:
        source = apply_edits(FILES, [mutant.edit])["work.py"].decode()
        compile(source, "work.py", "exec")
        lines = enumerate(zip(PROGRAM.splitlines(), source.splitlines(), strict=True), 1)
        assert [f"work.py, line {number}" for number, (old, new) in lines if old != new] == [
            mutant.edit.location
        ]


def test_seeds_assertions_and_rounding_are_not_mutated():
    mutants = select_mutants(FILES, 1000)
    assert not {mutant.edit.location for mutant in mutants} & {"work.py, line 2", "work.py, line 9"}
    assert not [mutant for mutant in mutants if "round" in mutant.original]


def test_selection_is_repeatable_and_covers_lines_first():
    def list_selection(count):
        return [(mutant.edit.location, mutant.mutated) for mutant in select_mutants(FILES, count)]

    assert list_selection(5) == list_selection(1000)[:5]
    assert len({location for location, _ in list_selection(5)}) == 5


def test_notebook_mutant_changes_only_its_cell_and_keeps_magics():
    files = encode_files({"work.ipynb": make_notebook("", "%matplotlib inline\nx = 4", "%%bash\nls -l /")})
    [mutant] = select_mutants(files, 10)
    cells = json.loads(apply_edits(files, [mutant.edit])["work.ipynb"])["cells"]
    assert mutant.edit.location == "work.ipynb, cell 2, line 2"
    assert ["".join(cell["source"]) for cell in cells] == [
        "",
        "%matplotlib inline\nx = (5)",
        "%%bash\nls -l /",
    ]


def test_windows_line_endings_and_byte_order_mark_give_the_same_blocks():
    saved = {"work.py": PROGRAM.replace("\n", "\r\n").encode("utf-8-sig")}
    assert [block.text for block in iterate_code_blocks(saved)] == [PROGRAM]


@pytest.mark.parametrize("seed", range(5))
def test_refactoring_keeps_the_output(seed):
    source = refactor_program(FILES, seed)[0]["work.py"].decode()
    assert "offset" not in source
    assert get_output(source) == get_output(PROGRAM)
