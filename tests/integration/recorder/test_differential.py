"""Recorded programs print what they print under plain Python."""

from importlib.util import find_spec

import pytest

from tests.support.language_tests import DEBIAN_TEST_DIRECTORY, find_differences, run_test_files
from tests.support.recorded_process import run_plain, run_recorded

QUICK_MODULES = ["scope", "class", "named_expressions", "with"]

RUNTIME = """
import inspect, multiprocessing, pickle, sys
def get_leaf():
    return [[abs(-1.5)], {"a": (1, 2)}]
def descend(depth):
    return descend(depth - 1) if depth else get_leaf()
def square(x):
    return x * x
if __name__ == "__main__":
    print(sys.getrecursionlimit(), descend(995))
    try:
        descend(-1)
    except RecursionError:
        print("overflow")
    sys.setrecursionlimit(300)
    print(sys.getrecursionlimit(), descend(295))
    print(inspect.getsource(descend), pickle.loads(pickle.dumps(square))(3))
    for method in ("fork", "spawn"):
        with multiprocessing.get_context(method).Pool(1) as pool:
            print(pool.map(square, range(3)))
"""

LIBRARY_PROGRAMS = {
    "joblib": """
from joblib import Parallel, delayed
def scale(factor):
    def multiply(x):
        return sum(abs(x) * factor for _ in range(2))
    return multiply
first, second = lambda x: abs(x) + 1, lambda x: abs(x) + 2
print(Parallel(n_jobs=2)(delayed(function)(3) for function in (scale(2), first, second)))
""",
    "numba": """
import numba, numpy as np
from numba import njit as compile_fast
def total(values):
    result = 0.0
    for value in values:
        result += abs(value)
    return result
@compile_fast
def draw():
    np.random.seed(3)
    return np.random.rand()
print(total(np.ones(2)), numba.njit(total)(np.arange(5.0)), draw(), numba.njit(lambda x: abs(x) + 1)(2))
""",
    "jax": """
import jax, jax.numpy as jnp
def get_loss(w):
    terms = [1.0, w[0] * 2]
    for i in range(3):
        terms.append(jnp.sin(w[1]) * i)
    return sum(terms)
w = jnp.array([1.0, 2.0])
print(jax.jit(get_loss)(w), jax.grad(get_loss)(w), jax.jit(jax.grad(get_loss))(w))
""",
}


def assert_same_output(source, directory):
    path = directory / "program.py"
    path.write_text(source)
    assert run_recorded(path) == run_plain(path) != ""


def test_recursion_source_and_processes_are_unchanged(tmp_path):
    assert_same_output(RUNTIME, tmp_path)


@pytest.mark.parametrize("library", LIBRARY_PROGRAMS)
def test_library_that_compiles_or_ships_functions_works(library, tmp_path):
    if find_spec(library) is None:
        pytest.skip(f"{library} is not installed")
    assert_same_output(LIBRARY_PROGRAMS[library], tmp_path)


@pytest.mark.skipif(
    not (DEBIAN_TEST_DIRECTORY / "test_scope.py").exists(), reason="libpython3.11-testsuite is not installed"
)
def test_cpython_language_tests_have_the_same_outcomes():
    paths = [DEBIAN_TEST_DIRECTORY / f"test_{name}.py" for name in QUICK_MODULES]
    for outcomes in run_test_files(paths).values():
        assert "passed" in outcomes["plain"].values()
        assert find_differences(outcomes) == {}
