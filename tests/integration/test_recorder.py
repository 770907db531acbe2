"""Recorded programs behave as uninstrumented ones do, and their values are recorded in every scope."""

import random

import numpy as np
import pytest

from autograder.execution.run_cache import RunCache
from autograder.grading.grader import SubmissionGrader
from autograder.model.report import Identity
from autograder.model.submission import Submission
from tests.support.grading import encode_files


@pytest.fixture
def record_run(grader):
    def record_source(program, run_index=0, **modules):
        files = encode_files(
            {"q3/regression.py": program, **{f"q3/{name}.py": text for name, text in modules.items()}}
        )
        runs = RunCache(grader.worker.sandbox, True, [], b"")
        result = SubmissionGrader(grader.worker.assignment, Submission("s", Identity(), files), runs).get_run(
            run_index
        )
        assert result.problems == []
        return result

    return record_source


def contains_array(run, expected):
    return any(np.array_equal(value.array, expected) for value in run.arrays)


LANGUAGE = '''
"""Docstring."""
from __future__ import annotations
import dataclasses, enum, typing
count = 0
def bump():
    "Documented."
    if True:
        global count
    count += 1
def evens():
    def inner():
        nonlocal n
        n += 2
    n = 0
    while n < 400:
        yield n
        inner()
class Base:
    def size(self): return 1
@dataclasses.dataclass(slots=False)
class Child(Base):
    limit: typing.ClassVar[int] = 3
    __hidden: list[int] = dataclasses.field(default_factory=list)
    def size(self): return super().size() + len(self.__hidden)
class Kind(enum.Enum):
    ONE = abs(-1)
for _ in range(200):
    bump()
else:
    first, *rest = (n for n in evens())
match rest[:2]:
    case [2, second]: pass
squares = [last := abs(n) ** 2 for n in range(100)]
assert (count, first, second, last, Child().size(), len(Kind)) == (200, 0, 4, 9801, 1, 1)
assert (bump.__doc__, __doc__, __name__) == ("Documented.", "Docstring.", "__main__")
assert f"{count + 1=:>{2 + 3}}" == "count + 1=  201" and "%d" % count == "200"
assert all(name.isidentifier() for name in globals())
'''


def test_the_language_is_unchanged(record_run):
    assert record_run(LANGUAGE).sources.keys() == {"q3/regression.py"}


NEWEST_LANGUAGE = """
lazy import numpy as np
lazy from matplotlib import pyplot
type Row[T = int] = list[T]
def twice[T](x: Undefined) -> T:
    return 2 * x
assert [*range(n) for n in range(100)][-1] == 98
assert {**dict(a=abs(n)) for n in range(100)} == {"a": 99}
assert sum(*[abs(n)] for n in range(100)) == 4950
template = t"{twice(1) + 1:>4}"
assert (template.values, template.interpolations[0].expression) == ((3,), "twice(1) + 1")
try:
    int("x")
except TypeError, ValueError:
    table = frozendict(weights=np.array([1.5, 2.5]))
pyplot.plot(table["weights"])
frozen = frozendict(zip("ab", [3.25, 4.25]))
"""


def test_the_newest_language_is_unchanged(record_run):
    run = record_run(NEWEST_LANGUAGE)
    assert contains_array(run, [1.5, 2.5]) and len(run.panels) == 1
    assert {3.25, 4.25} <= set(run.scalars.tolist())


def test_values_are_recorded_in_hot_loops_objects_and_modules(record_run):
    program = """
import helper
grown, box = [], {}
def add(x):
    grown.append(x / 2)
for i in range(1000):
    add(i)
class Model:
    def fit(self):
        self.weights = [0.0, 0.0]
        for _ in range(5000):
            self.weights[1] += 1
Model().fit()
helper.work()
"""
    run = record_run(program, helper="def work():\n    inside = {'pair': (1.5, 2.5)}\n")
    assert contains_array(run, np.arange(1000) / 2)
    assert contains_array(run, [0, 5000])
    assert contains_array(run, [1.5, 2.5])


@pytest.mark.parametrize(
    "draw",
    [
        "np.random.seed(SEED) or np.random.rand()",
        "np.random.RandomState(SEED).rand()",
        "np.random.default_rng(SEED).random()",
        "np.random.Generator(np.random.PCG64(SEED)).random()",
        "random.seed(SEED) or random.random()",
        "random.Random(SEED).random()",
    ],
)
def test_random_streams_depend_on_seed_and_run_index(record_run, draw):
    def record_draws(seed, run_index):
        program = "import random, numpy as np\n" + f"print({draw.replace('SEED', seed)})\n" * 2
        return record_run(program, run_index).printed.values.tolist()

    expected = eval(draw.replace("SEED", "7"), {"np": np, "random": random})
    assert record_draws("7", 0) == [expected, expected]
    hidden = record_draws("7", 1)
    assert hidden[0] == hidden[1] != expected
    assert record_draws("None", 0) == record_draws("None", 0) != record_draws("None", 1)


@pytest.mark.parametrize("run_index", [0, 1])
def test_saved_figures_are_valid_files(record_run, run_index):
    program = """
import matplotlib.pyplot as plt
from PIL import Image
plt.semilogy([1, 2], [3, 4]); plt.tight_layout()
for name in ("a.png", "a.jpg", "a.pdf", "a.svg", "b"):
    plt.savefig(name, dpi=300, bbox_inches="tight")
assert [Image.open(name).format for name in ("a.png", "a.jpg", "b.png")] == ["PNG", "JPEG", "PNG"]
assert open("a.pdf", "rb").read(4) == b"%PDF" and "<svg" in open("a.svg").read()
"""
    run = record_run(program, run_index)
    assert [series.rows.tolist() for panel in run.panels for series in panel.series] == [[[1, 3], [2, 4]]]
    assert len(run.pictures) == (run_index == 0)
