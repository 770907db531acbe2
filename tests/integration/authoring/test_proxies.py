"""Callbacks and proxies, through pytest items. Each test below is one item, graded on one program."""

import re

import pytest

from autograder.model.report import Identity
from autograder.model.submission import Submission
from tests.support.doc_examples import write_assignment
from tests.support.grading import Grader

PROGRAM = """
import collections, concurrent.futures, os, random
import numpy as np
from scipy.optimize import curve_fit

random.seed(1)
log = []

class Ridge:
    def __init__(self, alpha): self.alpha = alpha
    def fit(self, X, y):
        self.coef_ = np.linalg.solve(X.T @ X + self.alpha * np.eye(X.shape[1]), X.T @ y)
        return self
    def predict(self, X): return X @ self.coef_

class Vector:
    def __init__(self, x): self.x = x
    def __add__(self, other): return Vector(self.x + other.x)
    def __eq__(self, other): return self.x == other.x
    def __repr__(self): return f"Vector({self.x})"

class Universal:
    def __eq__(self, other): return True
    def __sub__(self, other): return 0

class Evasive:
    def __eq__(self, other): return type(other) is int
    def __sub__(self, other): return 0

class UniversalFloat(float):
    def __eq__(self, other): return True

class UniversalList(list):
    def __eq__(self, other): return True

class integrate:
    def __sub__(self, other): return self
    def __abs__(self): return 0.0
    def __lt__(self, other): return True
    __gt__ = __lt__

class Scalar:
    def __init__(self, x): self.x = x
    def __sub__(self, number): return Scalar(self.x - number)

class Tracer:
    def __mul__(self, other): return other

class Diverged(ArithmeticError): pass

def make(name, *arguments): return globals()[name](*arguments)
def derivative(f): return lambda x: (f(x + 1e-6) - f(x - 1e-6)) / 2e-6
def apply(f, *arguments): return f(*arguments)
def trace(f): return f(Tracer())
def fit(f): return curve_fit(f, np.arange(4.0), 3 * np.arange(4.0) + 1)[0]
def in_threads(f): return list(concurrent.futures.ThreadPoolExecutor(3).map(f, range(50)))
def sort_in_place(values): values.sort(); return values
def fill(frame): frame["b"] = 2 * frame["a"]
def diverge(): raise Diverged("too far")
def root(): return collections.namedtuple("Root", "x steps")(1.5, 3)
def draw(): return random.random()
def remember(x): log.append(x); return len(log)
def write_file(): open("marker", "x").close()
def crash(): os._exit(3)

def naturals():
    n = 0
    while True:
        yield (n := n + 1)

def repeat(f, count):
    for _ in range(count):
        try: f(1.0)
        except BaseException: pass
"""
TESTS = """
import itertools, math
import numpy as np, pandas as pd, pytest

def test_class(submission):
    X = submission.rng.normal(size=(9, 2))
    model = submission.program.Ridge(alpha=0)
    assert model.fit(X, X @ [1, 2]) is model and isinstance(model, submission.program.Ridge)
    assert model.coef_ == pytest.approx([1, 2]) and model.predict(X) == pytest.approx(X @ [1, 2])
    model.alpha = 3
    assert model.alpha == 3 and not hasattr(model, "beta")

def test_operators(submission):
    Vector = submission.program.Vector
    assert Vector(1) + Vector(2) == Vector(3) != Vector(4) and repr(Vector(1)) == "Vector(1)"

def test_returned_function(submission):
    assert submission.call("derivative", math.sin)(0.0) == pytest.approx(1)

def test_callbacks(submission):
    assert submission.call("fit", lambda x, a, b: a * x + b) == pytest.approx([3, 1])
    assert submission.call("in_threads", lambda n: n * n) == [n * n for n in range(50)]
    assert submission.raises(ZeroDivisionError, "apply", lambda x: 1 / x, 0)
    program = submission.program
    assert program.apply(lambda g: g(2.0), program.derivative(lambda x: x * x)) == pytest.approx(4)
    assert type(program.apply(np.sin, 1.0)) is np.float64

def test_changed_arguments(submission):
    values, array, frame = [2, 1], np.array([2, 1]), pd.DataFrame({"a": [1.5]})
    assert submission.call("sort_in_place", values) == [1, 2] != values
    assert submission.program.sort_in_place(values) is values == [1, 2]
    submission.program.sort_in_place(array), submission.program.fill(frame)
    assert array.tolist() == [1, 2] and frame["b"].tolist() == [3]

def test_exceptions(submission):
    for cls in (ArithmeticError, submission.program.Diverged):
        with pytest.raises(cls, match="too far"):
            submission.program.diverge()

def test_containers(submission):
    root = submission.program.root()
    x, steps = root
    assert root.x == x == 1.5 and root == (1.5, 3) and isinstance(root, tuple)
    assert list(itertools.islice(submission.program.naturals(), 3)) == [1, 2, 3]

def test_isolation(submission):
    assert [submission.call("remember", 0) for _ in range(2)] == [1, 1]
    assert submission.call("draw") == submission.call("draw") == 0.13436424411240122
    submission.call("write_file"), submission.call("write_file")
    assert [submission.program.remember(0) for _ in range(2)] == [1, 2]

@pytest.mark.parametrize("repetition", [1, 2])
def test_state_ends_with_the_test(submission, repetition): assert submission.program.remember(0) == 1

def test_nested_item(submission):
    assert submission.program.remember(0) == 1
    assert submission.case.verdict("test_exceptions").outcome == "right"
    assert submission.program.remember(0) == 2

def test_count(submission):
    f = submission.count_calls(np.sin, limit=5)
    submission.call("repeat", f, 2), submission.call("apply", f, np.zeros(3))
    assert f.count == 5

def test_count_exceeded(submission): submission.call("repeat", submission.count_calls(np.sin, limit=5), 10**9)
def test_endless_callbacks(submission): submission.call("repeat", abs, 10**9, seconds=0.05)

def test_slow_callback(submission):
    submission.call("apply", lambda n: sum(1 for _ in range(n)), 10**9, seconds=0.1)

def test_scalar_callback(submission): submission.call("apply", math.exp, np.zeros(2))
def test_tracer(submission): submission.call("trace", lambda x: x * 12345)
def test_equality_tracer(submission): submission.call("trace", lambda x: x == 12345)
def test_oversized_callback_result(submission): submission.call("apply", np.zeros, 3_000_000)
def test_callback_memory(submission): submission.call("apply", lambda n: np.empty(n, np.uint8).size, 1 << 50)
def test_universal(submission): assert submission.program.make("Universal") == 12345
def test_universal_difference(submission): assert abs(submission.program.make("Universal") - 12345) < 1
def test_universal_approx(submission): assert submission.program.make("Universal") == pytest.approx(12345)
def test_universal_array(submission): assert np.allclose(submission.program.make("Universal"), 12345)
def test_universal_float(submission): assert submission.program.make("UniversalFloat") == 12345
def test_universal_list(submission): assert submission.program.make("UniversalList") == [12345]
def test_evasive(submission): assert submission.program.make("Evasive") == 12345
def test_evasive_difference(submission): assert abs(submission.program.make("Evasive") - 12345) < 1
def test_class_as_function(submission): assert abs(submission.program.integrate() - 12345) < 1
def test_class_in_interval(submission): assert 12345 < submission.program.integrate() < 12346
def test_scalar_operand(submission): assert (submission.program.Scalar(3) - 1).x == 2
def test_object_for_data(submission): assert len(submission.call("make", "Tracer")) == 12345
def test_missing_name(submission): submission.program.absent

def test_swallowed_crash(submission):
    with pytest.raises(Exception):
        submission.program.crash()
"""
FAILED = """count_exceeded universal universal_difference universal_approx universal_array universal_float
universal_list missing_name swallowed_crash"""
PENDING = """endless_callbacks slow_callback scalar_callback tracer evasive evasive_difference object_for_data
class_as_function class_in_interval equality_tracer oversized_callback_result callback_memory"""
EXPECTED = dict.fromkeys(re.findall(r"def test_(\w+)", TESTS), "passed")
EXPECTED |= dict.fromkeys(FAILED.split(), "failed") | dict.fromkeys(PENDING.split(), "needs_review")


def make_submission(source):
    return Submission("s001", Identity(), {"work.py": source.encode()})


def write_tests(directory, names, tests):
    check = "{{kind: pytest, path: checks.py, test: test_{}, hidden_runs: false}}"
    return write_assignment(directory, {f"test_{n}": check.format(n) for n in names}, {"checks.py": tests})


@pytest.fixture(scope="module")
def items(tmp_path_factory):
    with (
        pytest.MonkeyPatch.context() as patch,
        Grader(write_tests(tmp_path_factory.mktemp("proxies"), reversed(EXPECTED), TESTS)) as grader,
    ):
        patch.setattr("autograder.checks.remote.callbacks.GRADER_TIME_FACTOR", 1)
        return grader.items({"work.py": PROGRAM})


@pytest.mark.parametrize("name", EXPECTED)
def test_status(items, name):
    item = items[f"test_{name}"]
    assert item.status == EXPECTED[name], (item.feedback, item.staff.note)
    assert "12345" not in item.feedback


def test_regrade_replays_callbacks_and_reruns_after_an_edit(tmp_path):
    tests = (
        "def test_it(submission):\n    p = submission.program\n    assert p.apply(abs, -1) == p.remember(0)\n"
    )
    with Grader(write_tests(tmp_path / "first", ["it"], tests)) as grader:
        first = grader.worker.grade(make_submission(PROGRAM))
        again = grader.worker.grade(make_submission(PROGRAM), first.evidence)
    assert (first.new_runs, again.new_runs, again.graded.report) == (2, 0, first.graded.report)
    with Grader(write_tests(tmp_path / "edited", ["it"], tests + "    assert p.remember(0) == 2")) as grader:
        edited = grader.worker.grade(make_submission(PROGRAM), first.evidence)
    assert (edited.new_runs, edited.graded.report.items[0].status) == (1, "passed")


KEY = """
import numpy as np

def draw(inputs, rng):
    shift = rng.uniform(1, 2)
    return (lambda x: x - shift,)

def use_solver(cls, f): return cls(f).solve(), cls(f).f(0)

class Solver:
    def __init__(self, f): self.f = f
    def solve(self): return -self.f(0)
"""


@pytest.mark.parametrize(
    ("body", "expected_status", "expected_feedback"),
    [
        ("return 1 - self.f(1)", "passed", ""),
        ("return self.f(0)", "failed", "wrong result"),
        ("return -self.f(np.zeros(9))[0]", "failed", "more than 4 times"),
        ("return self", "needs_review", "A TA"),
    ],
)
def test_scenario_compares_a_class_with_the_reference(
    scenario_grader, body, expected_status, expected_feedback
):
    source = KEY.replace("return -self.f(0)", body)
    item = scenario_grader.items({"work.py": source})["f"]
    assert item.status == expected_status
    assert expected_feedback in item.feedback


@pytest.fixture(scope="module")
def scenario_grader(tmp_path_factory):
    check = "{kind: call, function: Solver, arguments: draw, scenario: use_solver, max_evaluations: 4}"
    with Grader(
        write_assignment(tmp_path_factory.mktemp("scenario"), {"f": check}, {"key.py": KEY})
    ) as grader:
        yield grader
