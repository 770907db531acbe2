"""Random draws are logged at their source, within bounds, and no stream changes."""

import contextlib
import io
import random

import numpy as np
import pytest

from autograder.guest.recorder.draws import MAX_CALLS
from tests.support.recording import record_program

SAMPLERS = """
import copy, pickle, random
import numpy as np
from scipy import stats
np.random.seed(1); random.seed(2)
rng, legacy, standard = np.random.default_rng(3), np.random.RandomState(4), random.Random(5)
class Holder:
    sample = random.random
    normal = np.random.normal
results = [
    rng.normal(3, 2, 40),
    np.random.normal(loc=np.arange(40), scale=0.5),
    legacy.uniform(-1, 1, (20, 2)),
    [standard.gauss(0, 0.1) for _ in range(40)],
    [random.uniform(2, 5) for _ in range(40)],
    stats.norm(1, 2).rvs(40),
    np.random.Generator(np.random.PCG64(6)).integers(1, 6, 40, endpoint=True),
    random.choices([-1, 1], k=40),
    rng.choice(["a", "b"], 3), rng.permutation(5), random.sample(range(9), 3), random.randrange(0, 9, 2),
    Holder().sample(), Holder().normal(), rng.random(2, dtype=np.float32), rng.normal(0, 0, 2),
    pickle.loads(pickle.dumps(rng)).random(), copy.deepcopy(rng).random(), rng.spawn(1)[0].random(),
    isinstance(rng.spawn(1)[0], np.random.Generator), np.random.default_rng(rng) is rng, str(rng),
]
for result in results:
    print(np.asarray(result).tolist())
"""


@pytest.fixture(scope="module")
def run(grader):
    return record_program(grader, {"work.py": SAMPLERS})


def test_results_equal_those_of_plain_python(run):
    states = np.random.get_state(), random.getstate()
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(SAMPLERS, {})
    np.random.set_state(states[0])
    random.setstate(states[1])
    assert [line.text for line in run.lines] == output.getvalue().splitlines()


def test_each_sampler_gives_one_stream_with_its_parameters(run):
    streams = [
        (stream.family, stream.values.shape, stream.line, stream.parameters[1]) for stream in run.draws[:8]
    ]
    assert streams == [
        ("normal", (1, 40), 11, 2),
        ("normal", (1, 40), 12, 0.5),
        ("uniform", (1, 20, 2), 13, 2),
        ("normal", (40,), 14, 0.1),
        ("uniform", (40,), 15, 3),
        ("normal", (1, 40), 16, 1),
        ("integers", (1, 40), 17, 7),
        ("choice", (1, 40), 18, 1),
    ]
    np.testing.assert_allclose(run.draws[0].values[0], np.random.default_rng(3).standard_normal(40))
    np.testing.assert_allclose(run.draws[1].values[0], np.random.RandomState(1).standard_normal(40))


def test_loops_are_logged_whole_and_by_caller_until_the_limit(grader):
    program = f"""
import random
def simulate():
    return [(random.random(),
             random.random()) for _ in range(10_000)]
first = simulate()
second = simulate()
for _ in range({MAX_CALLS}):
    random.random()
print(type(random.random).__name__, second[-1][1])
"""
    run = record_program(grader, {"work.py": program})
    assert [len(stream.values) for stream in run.draws] == [10_000] * 4 + [MAX_CALLS - 40_000]
    assert run.lines[0].text == f"builtin_function_or_method {run.draws[3].values[-1]}"
