"""Picks the random stream of the first hidden run, so that one run can tell a choice from a constant.

The streams derive from the secret, and only their order depends on the submission. An incorrect prediction
costs further runs and cannot change a verdict, since the checks judge only runs that were really made.
"""

import random
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from autograder.checks.case import Case
from autograder.graph.forecast import compute_choices, predict_choices
from autograder.guest.seeds import hash_seed
from autograder.rubric.assignment import Assignment
from autograder.rubric.jobs import RandomSeeds
from autograder.trace.draws import DrawStream
from autograder.trace.run import VISIBLE, Run

type Generator = np.random.Generator | np.random.RandomState
type GeneratorFactory = Callable[[RandomSeeds], Generator]
"""Returns the generator that a program gets in the run that has the given seeds."""

FIRST_HIDDEN = VISIBLE + 1
MAX_SEED_LITERALS = 64
_SAMPLERS = frozendict(uniform="random", normal="standard_normal", exponential="standard_exponential")


def choose_first_stream(assignment: Assignment, visible: Case) -> int:
    """Return the index of the first hidden stream that is predicted to change the choices in `visible`.

    Return `FIRST_HIDDEN` if there is none, or if the program's draws cannot be predicted.
    """
    binding, settings = visible.binding, assignment.rubric.runs
    has_choices = any(step.choose for step in binding.graph.declared.values())
    if not has_choices or assignment.get_inputs(FIRST_HIDDEN) is not visible.inputs:
        return FIRST_HIDDEN
    make_generator, streams = _identify_generator(visible.run, assignment.derive_random_seeds(VISIBLE))
    choices = compute_choices(binding.graph, binding.hypothesis)
    for index in range(FIRST_HIDDEN, settings.max_hidden_runs + 1) if streams else ():
        generator = make_generator(assignment.derive_random_seeds(index))
        predicted = predict_choices(binding, [_replay_stream(generator, stream) for stream in streams])
        if all(choice != choices.get(name) for name, choice in predicted.items()):
            return index
    return FIRST_HIDDEN


def _identify_generator(run: Run, seeds: RandomSeeds) -> tuple[GeneratorFactory, list[DrawStream]]:
    """Return a NumPy generator, and those of the first streams of `run` that it reproduces under `seeds`."""
    for make_generator in _iterate_generator_factories(run) if run.draws else ():
        generator, streams = make_generator(seeds), []
        for stream in run.draws:
            if stream.family not in _SAMPLERS:
                break
            if not np.abs(_replay_stream(generator, stream).values - stream.values).max() < 1e-9:
                break
            streams.append(stream)
        if streams:
            return make_generator, streams
    return _make_global_generator, []


def _replay_stream(generator: Generator, stream: DrawStream) -> DrawStream:
    return stream._replace(values=getattr(generator, _SAMPLERS[stream.family])(stream.values.shape))


def _iterate_generator_factories(run: Run) -> Iterator[GeneratorFactory]:
    """Yield the generators that `run` may have used: unseeded, or seeded with an integer in its source."""
    if not run.seeded:
        yield from (_make_global_generator, _make_unseeded_generator)
        return
    integers = (
        int(literal)
        for literal in run.source_literals.values.tolist()
        if 0 <= literal < 2**32 and not literal % 1
    )
    seeds = list(dict.fromkeys(integers))[:MAX_SEED_LITERALS]
    for constructor in (np.random.default_rng, np.random.RandomState):
        yield from (partial(_make_seeded_generator, constructor, seed) for seed in seeds)


def _make_seeded_generator(
    constructor: Callable[[int], Generator], seed: int, seeds: RandomSeeds
) -> Generator:
    return constructor(seed if seeds.salt is None else hash_seed(seeds.salt, seed))


def _make_global_generator(seeds: RandomSeeds) -> Generator:
    return np.random.RandomState(random.Random(seeds.entropy).getrandbits(32))


def _make_unseeded_generator(seeds: RandomSeeds) -> Generator:
    # The first 64 bits seed the global generators of NumPy and of `random`.
    return _make_seeded_generator(
        np.random.default_rng, random.Random(seeds.entropy).getrandbits(192) >> 64, seeds
    )
