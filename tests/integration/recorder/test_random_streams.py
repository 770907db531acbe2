"""Seeded streams are plain Python's in the visible run, and differ from them in hidden runs."""

import json

import pytest

from tests.support.recorded_process import run_plain, run_recorded

# The generators in each group give equal streams under plain Python.
SEEDED = [
    ["default_rng(7)", "default_rng([7])", "default_rng([7, 0])", "default_rng(np.uint32([7]))"],
    ["default_rng(8)", "default_rng(SeedSequence(8))", "Generator(PCG64(np.int64(8)))"],
    ["default_rng([1, 2])", "default_rng(np.array([1, 2]))", "default_rng(np.uint32([1, 2]))"],
    ["default_rng(2**127 + 1)"],
    ["default_rng(range(9))"],
    ["default_rng(7).spawn(2)[0]", "default_rng(SeedSequence(7, spawn_key=(0,)))"],
    ["default_rng(7).spawn(2)[1]", "default_rng(SeedSequence(7).spawn(2)[1])"],
    ["Generator(Philox(key=7))", "Generator(Philox(key=[7, 0]))", "clone(Generator(Philox(key=7)))"],
    ["Generator(Philox(key=7, counter=5))"],
    ["Generator(Philox(key=7).jumped())"],
    ["Generator(Philox(7))"],
    ["Generator(SFC64(7))"],
    ["RandomState(MT19937(7))"],
    [
        "RandomState(7)",
        "RandomState(np.array([7]))",
        "np.random.seed(7) or np.random",
        "clone(RandomState(7))",
    ],
    ["RandomState([1, 2])", "RandomState(np.uint32([1, 2]))"],
    ["Random(7)", "Random(-7)", "Random(7.0)", "random.seed(7) or random"],
    ["Random('text')", "Random(b'text')", "Random(bytearray(b'text'))"],
    ["Random(10**5000)"],
]
UNSEEDED = ["default_rng()", "default_rng().spawn(1)[0]", "RandomState()", "Random()", "Generator(Philox())"]
UNSEEDED += ["default_rng(time.time_ns())", "Random(time.time())", "default_rng([int(time.time()), 1])"]
INVALID = ["RandomState(-1)", "np.random.seed(1.5)", "default_rng(-1)", "Random([1])", "Philox(1, key=1)"]

PROGRAM = f"""
import json, multiprocessing, pickle, time
import numpy as np
from numpy.random import *
import random
from random import Random

def clone(value):
    return pickle.loads(pickle.dumps(value))

def get_error(expression):
    try:
        eval(expression)
    except Exception as error:
        return repr(error)

def draw_in_child():
    context = multiprocessing.get_context("fork")
    queue = context.SimpleQueue()
    context.Process(target=lambda: queue.put([default_rng().random(), random.random()])).start()
    return queue.get()

class Subclass(RandomState):
    pass

now = int(time.time())
print(json.dumps(dict(
    errors=[get_error(expression) for expression in {INVALID}],
    seeded=[[eval(expression).random() for expression in group] for group in {SEEDED}],
    unseeded=[eval(expression).random() for expression in {UNSEEDED}] + draw_in_child() + draw_in_child(),
    clock=[default_rng(now).random(), default_rng(now).random()],
    types=[
        isinstance(np.random.mtrand._rand, RandomState), isinstance(RandomState(1), Subclass),
        isinstance(Subclass(1), RandomState), clone(RandomState) is RandomState,
        Philox(1).state["bit_generator"],
    ],
)))
"""


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    path = tmp_path_factory.mktemp("streams") / "program.py"
    path.write_text(PROGRAM)
    outputs = {
        "plain": run_plain(path),
        "visible": run_recorded(path),
        "visible again": run_recorded(path),
        "hidden": run_recorded(path, entropy=2, salt=1),
        "other hidden": run_recorded(path, entropy=3, salt=2),
    }
    return {name: json.loads(output) for name, output in outputs.items()}


def test_visible_run_keeps_seeded_streams(runs):
    assert runs["visible"]["seeded"] == runs["plain"]["seeded"]


@pytest.mark.parametrize("index", range(len(SEEDED)), ids=[group[0] for group in SEEDED])
def test_hidden_runs_change_the_stream_and_keep_equal_seeds_equal(runs, index):
    draws = [set(runs[name]["seeded"][index]) for name in ("plain", "hidden", "other hidden")]
    assert [len(values) for values in draws] == [1, 1, 1]
    assert len(set.union(*draws)) == 3


def test_different_seeds_give_different_streams(runs):
    assert len({group[0] for group in runs["hidden"]["seeded"]}) == len(SEEDED)


def test_unseeded_streams_are_reproducible_and_distinct(runs):
    assert runs["visible"] == runs["visible again"]
    draws = runs["visible"]["unseeded"] + runs["hidden"]["unseeded"]
    assert len(set(draws)) == len(draws)


@pytest.mark.parametrize("name", ["visible", "hidden"])
def test_errors_types_and_reused_clock_seeds_match_plain_python(runs, name):
    assert runs[name]["errors"] == runs["plain"]["errors"] and all(runs["plain"]["errors"])
    assert runs[name]["types"] == runs["plain"]["types"]
    assert len(set(runs[name]["clock"])) == 1
